import { byCodeUnit } from '../base/paths.js';

type Adjacency = readonly (readonly number[])[];

/**
 * Shortest cycles that between them show every file that is in one. All cycles of a tangle would be
 * exponentially many. Each chain starts at its first path in order.
 */
export function findCycles(paths: readonly string[], importsOf: (path: string) => string[]): string[][] {
  const numbers = new Map(paths.map((path, at) => [path, at]));
  const next = paths.map((path) =>
    importsOf(path)
      .flatMap((to) => numbers.get(to) ?? [])
      .sort((a, b) => a - b),
  );
  const component = stronglyConnected(next);
  const shown = new Set<number>();
  const cycles: string[][] = [];
  for (let start = 0; start < paths.length; start++) {
    const cycle = shown.has(start) ? undefined : shortestCycle(start, next, component);
    if (!cycle) continue;
    for (const node of cycle) shown.add(node);
    const first = cycle.indexOf(cycle.reduce((a, b) => Math.min(a, b)));
    cycles.push([...cycle.slice(first), ...cycle.slice(0, first)].map((node) => paths[node] as string));
  }
  return cycles.sort((a, b) => a.length - b.length || byCodeUnit(a.join('\0'), b.join('\0')));
}

/** The number of each node's component, by Tarjan's method with a stack of its own, as import chains can be long. */
function stronglyConnected(next: Adjacency): Int32Array {
  const order = new Int32Array(next.length);
  const low = new Int32Array(next.length);
  const component = new Int32Array(next.length).fill(-1);
  const open: number[] = [];
  let visited = 0;
  for (let start = 0; start < next.length; start++) {
    const trail = order[start] ? [] : [{ node: start, edge: 0 }];
    for (let step = trail.at(-1); step; step = trail.at(-1)) {
      const { node } = step;
      if (!order[node]) {
        order[node] = low[node] = ++visited;
        open.push(node);
      }
      const to = next[node]?.[step.edge];
      if (to === undefined) {
        trail.pop();
        if (low[node] === order[node])
          for (const member of open.splice(open.lastIndexOf(node))) component[member] = node;
      } else if (!order[to]) trail.push({ node: to, edge: 0 });
      else {
        if (component[to] === -1) low[node] = Math.min(low[node] as number, low[to] as number);
        step.edge++;
      }
    }
  }
  return component;
}

function shortestCycle(start: number, next: Adjacency, component: Int32Array): number[] | undefined {
  const cameFrom = new Map<number, number | undefined>([[start, undefined]]);
  for (const node of cameFrom.keys()) {
    for (const to of next[node] ?? []) {
      if (to === start) {
        const chain: number[] = [];
        for (let at: number | undefined = node; at !== undefined; at = cameFrom.get(at)) chain.push(at);
        return chain.reverse();
      }
      if (component[to] === component[start] && !cameFrom.has(to)) cameFrom.set(to, node);
    }
  }
  return undefined;
}
