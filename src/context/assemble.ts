import { digest } from '../base/digest.js';
import { byCodeUnit } from '../base/paths.js';
import { MAP_HEADING, TREE_HEADING } from './blocks.js';
import { headerOf, notesOf, type Shortfall } from './header.js';
import type { ContextPart } from './part.js';
import type { Plan } from './plan.js';
import type { Unit } from './units.js';

export const REVISION_LENGTH = 12;

export interface Assembly {
  revision: string;
  parts: ContextPart[];
  shortfall: Shortfall;
}

/** Puts a plan into the context's order: header, what leads, tree, map, whole files. */
export function assemble(
  lead: readonly ContextPart[],
  plan: Plan,
  units: readonly Unit[],
  folderLines: readonly { folder: string; line: string }[],
  known: Shortfall,
): Assembly {
  const files = [...plan.files].sort(([a], [b]) => byCodeUnit(a, b));
  const tree = [
    ...files.flatMap(([path, { contribution }]) =>
      contribution.treeLine ? { place: path, line: contribution.treeLine } : [],
    ),
    ...folderLines.map(({ folder, line }) => ({ place: `${folder}\uffff`, line })),
  ].sort((a, b) => byCodeUnit(a.place, b.place));
  const maps = files.flatMap(([, { contribution }]) => contribution.map ?? []);
  const body: ContextPart[] = [
    ...lead,
    ...(tree.length > 0
      ? [{ id: 'tree', title: 'the directory tree', text: `${TREE_HEADING}${tree.map(({ line }) => line).join('')}\n` }]
      : []),
    ...(maps.length > 0 ? [{ id: 'map', title: 'the heading of the repo map', text: MAP_HEADING }, ...maps] : []),
    ...files.flatMap(([, { contribution }]) => contribution.wholes),
  ];

  const shortfall = structuredClone(known);
  for (const unit of units) {
    const share = plan.shares.get(unit);
    const name = unit.isFragment ? unit.pick.name : unit.path;
    if (!share && !plan.files.has(unit.path)) shortfall.toFolder++;
    else if (plan.has(unit, unit.wanted)) continue;
    else
      (share?.excerpt ? shortfall.toExcerpt : share?.level === 'map' ? shortfall.toMap : shortfall.toTree).push(name);
  }
  for (const [
    path,
    {
      contribution: { unread, redactions },
    },
  ] of files) {
    if (unread)
      (unread.withheld ? shortfall.withheld : shortfall.leftOut).push(
        `${path} (${unread.problem.replace(/^withheld: /, '')})`,
      );
    for (const { line, rule } of redactions) shortfall.redacted.push(`${path}:${line} (${rule})`);
  }
  const notes = notesOf(shortfall);
  const revision = digest(notes + body.map(({ text }) => text).join(''), REVISION_LENGTH);
  return {
    revision,
    shortfall,
    parts: [{ id: 'header', title: 'the header', text: headerOf(revision, notes) }, ...body],
  };
}
