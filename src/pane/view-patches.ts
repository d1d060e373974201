// A review can have thousands of files. Its long lists are posted as patches, so that a change to one file posts only that file.
import type { DocumentLine } from './document.js';
import type { ListPatch, ViewPatches } from './protocol/messages.js';
import type { ChangedFile } from './protocol/rows.js';
import type { PaneView } from './protocol/views.js';

/** The lists that the next patches refer to. The engine and the screen each keep an equal copy. */
export interface PatchBases {
  lines?: readonly DocumentLine[];
  files?: readonly ChangedFile[];
}

/** Takes the long lists out of changed views, and describes them by the items that are the same objects as before. */
export function extractPatches(bases: PatchBases, views: PaneView): { changes: PaneView; patches: ViewPatches } {
  const [changes, patches]: [PaneView, ViewPatches] = [{ ...views }, {}];
  if (views.document?.diff && bases.lines) {
    patches.lines = createPatch(bases.lines, views.document.lines, ({ kind }) => kind === 'file');
    changes.document = { ...views.document, lines: [] };
  }
  if (views.changes && bases.files) {
    patches.files = createPatch(bases.files, views.changes.files, () => true);
    changes.changes = { ...views.changes, files: [] };
  }
  return { changes, patches };
}

/** Puts the lists back that `extractPatches` took out. */
export function applyPatches(bases: PatchBases, views: PaneView, { lines, files }: ViewPatches = {}): PaneView {
  return {
    ...views,
    ...(lines && views.document && { document: { ...views.document, lines: applyPatch(bases.lines, lines) } }),
    ...(files && views.changes && { changes: { ...views.changes, files: applyPatch(bases.files, files) } }),
  };
}

/** Returns the bases after these views have changed. A diff's lines outlive a document that is opened from it. */
export function updatePatchBases(bases: PatchBases, views: PaneView): PatchBases {
  const { document, changes } = views;
  const keepsLines = !('document' in views) || document?.request.isPreview === false;
  return {
    lines: document?.diff ? document.lines : keepsLines ? bases.lines : undefined,
    files: 'changes' in views ? changes?.files : bases.files,
  };
}

/** `canStartRange` limits the items that are looked up among the previous ones. */
function createPatch<Item>(
  previous: readonly Item[],
  items: readonly Item[],
  canStartRange: (item: Item) => boolean,
): ListPatch<Item> {
  const shorter = Math.min(previous.length, items.length);
  let [head, tail] = [0, 0];
  while (head < shorter && previous[head] === items[head]) head++;
  while (head + tail < shorter && previous[previous.length - 1 - tail] === items[items.length - 1 - tail]) tail++;
  const indexes = new Map<Item, number>();
  for (let at = head; at < previous.length - tail; at++)
    if (canStartRange(previous[at] as Item)) indexes.set(previous[at] as Item, at);
  const patch: ListPatch<Item>[number][] = [[0, head]];
  for (let at = head; at < items.length - tail; ) {
    const from = indexes.get(items[at] as Item);
    if (from === undefined) patch.push(items[at++] as Item);
    else {
      let to = from;
      for (; at < items.length - tail && items[at] === previous[to]; to++) at++;
      patch.push([from, to]);
    }
  }
  return [...patch, [previous.length - tail, previous.length]];
}

function applyPatch<Item>(previous: readonly Item[] | undefined, patch: ListPatch<Item>): Item[] {
  const items: Item[] = [];
  for (const piece of patch) {
    if (!Array.isArray(piece)) items.push(piece);
    else for (let at = piece[0]; at < piece[1]; at++) items.push(previous?.[at] as Item);
  }
  return items;
}
