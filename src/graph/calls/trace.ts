import type { Reference, SymbolKind } from '../../languages/facts.js';
import { type Certainty, type Declaration, isCallable } from './declaration.js';
import { sourcesFirst } from './file-order.js';
import type { Names } from './names.js';
import { refOf, type SymbolRef } from './symbol-ref.js';
import { unreadFilesNaming } from './unread.js';
import { callsIn, isCall, type Use, usesOf } from './uses.js';

/** The far end of a call: the caller in `callers`, the callee in `callees`. */
export interface CallEdge {
  /** Null for the top level of a file, whose `qualified_name` is its path. */
  name: string | null;
  qualified_name: string;
  kind: SymbolKind | 'file';
  file: string;
  /** Where that symbol starts. */
  start_line: number;
  /** The lines of the calls, in the calling file. */
  lines: number[];
  use: Reference['kind'];
  resolution: Certainty;
  /** The qualified name at the near end. */
  of: string;
  /** 1 for a direct call. */
  depth: number;
  /** The member that the call names, when that is a base member or an implementation of this one. */
  via?: string;
}

export interface Callers {
  /** Every symbol that the name matched. */
  symbols: SymbolRef[];
  callers: CallEdge[];
  /** Uses that are not calls: passed as a value, extended, or named as a type. */
  references: CallEdge[];
  /** For a symbol without callers: files that hold its name in text whose calls are not indexed. */
  unread: { of: string; files: string[] }[];
  /**
   * For each of `symbols`, how many direct callers and references it has, whatever the limit left out.
   * `extends_library` marks a method that a library may call, through a base type of its own.
   */
  counts: { of: string; callers: number; references: number; extends_library?: true }[];
  /** How many edges the limit left out. */
  omitted: number;
}

export interface Callees {
  symbols: SymbolRef[];
  callees: CallEdge[];
  /** Called names that the project does not declare, and those that too many of its symbols share. */
  others: { of: string; external: string[]; unresolved: string[] }[];
  omitted: number;
}

export interface TraceOptions {
  depth: number;
  limit: number;
}

export function callersOf(names: Names, targets: readonly Declaration[], { depth, limit }: TraceOptions): Callers {
  const edges = walk(targets, { depth, limit }, (target, level) => {
    const uses = usesOf(names, target).filter((use) => level === 1 || isCall(use));
    return sourcesFirst(uses, ({ path }) => path).map((use) => ({ use, far: use.user }));
  });
  const [callers, references] = [true, false].map((wanted) =>
    edges.filter(({ use }) => isCall({ kind: use }) === wanted),
  ) as [CallEdge[], CallEdge[]];
  const symbols = targets.map(refOf);
  const counts = symbols.map(({ qualified_name: of }, at) => ({
    of,
    callers: callers.filter((edge) => edge.of === of).length,
    references: references.filter((edge) => edge.of === of).length,
    ...(extendsLibrary(names, targets[at] as Declaration) && { extends_library: true as const }),
  }));
  const unread = targets
    .filter((target, at) => counts[at]?.callers === 0 && isCallable(target))
    .map((target) => ({ of: refOf(target).qualified_name, files: unreadFilesNaming(names.catalog, target) }))
    .filter(({ files }) => files.length > 0);
  const kept = fairShare(callers, limit);
  const keptReferences = fairShare(references, limit - kept.length);
  const omitted = edges.length - kept.length - keptReferences.length;
  return { symbols, callers: kept, references: keptReferences, unread, counts, omitted };
}

export function calleesOf(names: Names, sources: readonly Declaration[], options: TraceOptions): Callees {
  const others: Callees['others'] = [];
  const edges = walk(sources, options, (source, level) => {
    const { calls, external, unresolved } = callsIn(names, source);
    if (level === 1) others.push({ of: refOf(source).qualified_name, external, unresolved });
    return calls.map((use) => ({ use, far: use.target }));
  });
  const callees = fairShare(edges, options.limit);
  return { symbols: sources.map(refOf), callees, others, omitted: edges.length - callees.length };
}

function extendsLibrary({ hierarchy }: Names, member: Declaration): boolean {
  return member.symbol.kind === 'method' && hierarchy.holdersOf(member).some((type) => hierarchy.reachesOutside(type));
}

/** Breadth first. A match by name is listed but not followed, since doubt would multiply with each step. */
function walk(
  start: readonly Declaration[],
  { depth, limit }: TraceOptions,
  stepsFrom: (near: Declaration, level: number) => { use: Use; far: Declaration | undefined }[],
): CallEdge[] {
  const edges = new Map<string, CallEdge>();
  const queue = new Map(start.map((near) => [near.key, { near, level: 1 }]));
  for (const { near, level } of queue.values()) {
    if (level > 1 && edges.size > limit) break;
    for (const { use, far } of stepsFrom(near, level)) {
      const edge = edgeOf(use, near, far, level);
      const id = [edge.of, edge.qualified_name, isCall(use), edge.resolution, edge.via].join('\0');
      const known = edges.get(id) ?? edge;
      if (!known.lines.includes(use.line)) known.lines.push(use.line);
      edges.set(id, known);
      if (far && level < depth && isCall(use) && use.certainty === 'resolved' && !queue.has(far.key))
        queue.set(far.key, { near: far, level: level + 1 });
    }
  }
  const doubt = ({ resolution }: CallEdge): number => Number(resolution === 'by name');
  return [...edges.values()].sort((a, b) => a.depth - b.depth || doubt(a) - doubt(b));
}

function edgeOf(use: Use, near: Declaration, far: Declaration | undefined, depth: number): CallEdge {
  const { name = null, qualified_name = use.path, kind, file = use.path, start_line = 1 } = far ? refOf(far) : {};
  return {
    name,
    qualified_name,
    kind: kind ?? 'file',
    file,
    start_line,
    lines: [use.line],
    use: use.kind,
    resolution: use.certainty,
    of: refOf(near).qualified_name,
    depth,
    ...(use.via && { via: refOf(use.via).qualified_name }),
  };
}

/** The first edges of each symbol in turn, so that one with many does not crowd out its namesakes. */
function fairShare(edges: readonly CallEdge[], limit: number): CallEdge[] {
  const taken = new Map<string, number>();
  const turns = edges.map((edge) => {
    const turn = taken.get(edge.of) ?? 0;
    taken.set(edge.of, turn + 1);
    return { edge, turn };
  });
  const first = turns.sort((a, b) => a.edge.depth - b.edge.depth || a.turn - b.turn).slice(0, limit);
  const kept = new Set(first.map(({ edge }) => edge));
  return edges.filter((edge) => kept.has(edge));
}
