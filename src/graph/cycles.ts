import { compareCodeUnits } from '../base/paths.js';

type AdjacencyList = readonly (readonly number[])[];

/**
 * Finds a shortest import cycle through each file that is in one, since listing all cycles can take exponential time.
 * Shorter cycles come first, and each starts at its member that comes first in `paths`.
 */
export function findCycles(paths: readonly string[], getImports: (path: string) => string[]): string[][] {
  const nodeByPath = new Map<string, number>();
  for (const path of paths) nodeByPath.set(path, nodeByPath.size);
  const adjacency = paths.map((path) =>
    getImports(path)
      .map((to) => nodeByPath.get(to) ?? -1)
      .filter((node) => node !== -1),
  );
  const component = findStronglyConnectedComponents(adjacency);
  // Only the imports inside a component are part of a cycle, and most files have none.
  const cyclicImports = adjacency.map((nodes, from) => nodes.filter((to) => component[to] === component[from]));
  for (const nodes of cyclicImports) if (nodes.length > 1) nodes.sort((a, b) => a - b);
  const covered = new Set<number>();
  const cycles: string[][] = [];
  for (let start = 0; start < paths.length; start++) {
    const cycle = cyclicImports[start]?.length && !covered.has(start) && findShortestCycle(start, cyclicImports);
    if (!cycle) continue;
    for (const node of cycle) covered.add(node);
    const first = cycle.indexOf(cycle.reduce((a, b) => Math.min(a, b)));
    cycles.push([...cycle.slice(first), ...cycle.slice(0, first)].map((node) => paths[node] as string));
  }
  return cycles.sort((a, b) => a.length - b.length || compareCodeUnits(a.join('\0'), b.join('\0')));
}

/** Returns each node's component number, by Tarjan's algorithm. It is iterative, since import chains can be long. */
function findStronglyConnectedComponents(adjacency: AdjacencyList): Int32Array {
  const order = new Int32Array(adjacency.length);
  const lowLink = new Int32Array(adjacency.length);
  const component = new Int32Array(adjacency.length).fill(-1);
  const stack: number[] = [];
  let visited = 0;
  for (let start = 0; start < adjacency.length; start++) {
    const frames = order[start] ? [] : [{ node: start, edge: 0 }];
    for (let frame = frames.at(-1); frame; frame = frames.at(-1)) {
      const { node } = frame;
      if (!order[node]) {
        order[node] = lowLink[node] = ++visited;
        stack.push(node);
      }
      const to = adjacency[node]?.[frame.edge];
      if (to === undefined) {
        frames.pop();
        if (lowLink[node] === order[node])
          for (const member of stack.splice(stack.lastIndexOf(node))) component[member] = node;
      } else if (!order[to]) frames.push({ node: to, edge: 0 });
      else {
        if (component[to] === -1) lowLink[node] = Math.min(lowLink[node] as number, lowLink[to] as number);
        frame.edge++;
      }
    }
  }
  return component;
}

function findShortestCycle(start: number, adjacency: AdjacencyList): number[] | undefined {
  const cameFrom = new Map<number, number | undefined>([[start, undefined]]);
  for (const node of cameFrom.keys()) {
    for (const to of adjacency[node] ?? []) {
      if (to === start) {
        const chain: number[] = [];
        for (let at: number | undefined = node; at !== undefined; at = cameFrom.get(at)) chain.push(at);
        return chain.reverse();
      }
      if (!cameFrom.has(to)) cameFrom.set(to, node);
    }
  }
  return undefined;
}
