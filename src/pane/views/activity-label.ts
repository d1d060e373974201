import type { ConversationActivity } from '../../agents/activity.js';
import { sumBy } from '../../base/collections.js';
import { memoizeByObject, memoizeLast } from '../../base/memoize.js';
import { listAncestorFolders } from '../../base/paths.js';
import type { DiffFile } from '../../review/review.js';
import type { PaneModel } from '../model.js';
import { dim, renderLineCounts, type StyledLine } from '../styled-line.js';

type LineCountsByPath = ReadonlyMap<string, { added: number; removed: number }>;

/** Renders what the agent did to a file or folder, such as `+12 −3` or `read`. */
export function renderActivityLabel(
  { agents, changes: { progress } }: PaneModel,
  path: string,
): StyledLine | undefined {
  const turnCounts = countTurnLines(progress?.turn.files);
  const earlierCounts = countEarlierLines(progress?.unreviewed.files, turnCounts);
  const counts = [turnCounts, earlierCounts].flatMap((each) => each.get(path) ?? []);
  if (counts.length > 0)
    return renderLineCounts({
      added: sumBy(counts, ({ added }) => added),
      removed: sumBy(counts, ({ removed }) => removed),
    });
  const file = indexByPath(agents.files).get(path);
  return file && [dim(file.edited ? 'edited' : 'read')];
}

/** Sums the added and removed lines for each file and for each folder above it. */
function countLinesByPath(files: readonly DiffFile[] = []): LineCountsByPath {
  const counts = new Map<string, { added: number; removed: number }>();
  for (const file of files) {
    counts.set(file.path, file);
    for (const folder of listFoldersOfFile(file)) {
      const { added = 0, removed = 0 } = counts.get(folder) ?? {};
      counts.set(folder, { added: added + file.added, removed: removed + file.removed });
    }
  }
  return counts;
}

const countTurnLines = memoizeLast(countLinesByPath);
/** A file that is in both diffs gets the turn's counts. */
const countEarlierLines = memoizeLast((unread: readonly DiffFile[] | undefined, turnCounts: LineCountsByPath) =>
  countLinesByPath(unread?.filter(({ path }) => !turnCounts.has(path))),
);
const indexByPath = memoizeByObject(
  (files: ConversationActivity['files']) => new Map(files.map((file) => [file.path, file])),
);
const listFoldersOfFile = memoizeByObject(({ path }: DiffFile) => listAncestorFolders(path));
