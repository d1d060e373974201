// A path record describes a picked file or folder well enough to recognize it under another name. It holds no text.
import { readFileSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { sumBy } from '../base/collections.js';
import { hashContent, hashTextQuickly } from '../base/hash.js';
import { selectPathsWithin } from '../base/paths.js';
import { tryOrUndefined } from '../base/try-or-undefined.js';
import type { ProjectFiles } from '../files/project-files.js';
import { readGatedText } from '../files/read.js';

/** A sample of a file's lines or of a folder's files. Each has a hash and a weight, and `total` is the weight of all. */
const SketchSchema = z.object({ sample: z.array(z.tuple([z.number(), z.number()])), total: z.number() });

/** The state of a picked file or folder when it was last seen. */
export const PathRecordSchema = z.object({
  /** Stays the same when the file is moved or edited in place. */
  identity: z.string(),
  /** Absent for a folder. */
  stamp: z.optional(z.string()),
  size: z.number(),
  /** The hash of a small file. */
  content: z.optional(z.string()),
  sketch: z.optional(SketchSchema),
  /** The other files that had the same size, and so may be copies that are no rename. */
  sameSize: z.optional(z.array(z.string())),
  /** The paths from which renames brought it here, latest first. */
  formerPaths: z.optional(z.array(z.string())),
  /** When a file's record was made. It is 0 for a folder, whose record then stays the same from run to run. */
  at: z.number(),
});

export type PathRecord = z.infer<typeof PathRecordSchema>;
export type Sketch = z.infer<typeof SketchSchema>;

const MAX_BYTES = 1024 * 1024;
const SAMPLE_SIZE = 64;
const MAX_SAME_SIZE = 20;

/** Describes a listed file or folder. */
export function createPathRecord(files: ProjectFiles, path: string, stats: Stats): PathRecord {
  const stamp = files.entries.get(path)?.stamp;
  const content = hashSmallFile(join(files.root, path), stats);
  const sameSize: string[] = [];
  for (const [other, { size }] of content ? files.entries : [])
    if (size === stats.size && other !== path && sameSize.push(other) === MAX_SAME_SIZE) break;
  const sketch = createSketch(files, path);
  return {
    identity: getFileIdentity(stats),
    stamp,
    size: stats.size,
    content,
    sketch,
    sameSize,
    at: stamp ? Date.now() : 0,
  };
}

/** Inodes are soon reused, so the identity includes the creation time, or else the modification time. */
export function getFileIdentity({ ino, birthtimeMs, mtimeMs }: Stats): string {
  return `${ino} ${birthtimeMs || mtimeMs}`;
}

export function hashSmallFile(path: string, stats: Stats): string | undefined {
  if (!stats.isFile() || stats.size === 0 || stats.size > MAX_BYTES) return undefined;
  return tryOrUndefined(() => hashContent(readFileSync(path)));
}

/** Samples a listed file or folder. The items with the lowest hashes are a random sample that is always the same. */
export function createSketch(files: ProjectFiles, path: string): Sketch {
  const items = [...readItemWeights(files, path)].sort(([a], [b]) => a - b);
  return { sample: items.slice(0, SAMPLE_SIZE), total: sumBy(items, ([, weight]) => weight) };
}

/** Maps the hash of each distinct line of a file to its length, or of each file of a folder to a fixed weight. */
export function readItemWeights(files: ProjectFiles, path: string): Map<number, number> {
  const entry = files.entries.get(path);
  if (entry) {
    const read = entry.size <= MAX_BYTES ? readGatedText(files.root, path) : undefined;
    const lines = read && 'text' in read ? read.text.split('\n').map((line) => line.trim()) : [];
    return new Map(lines.filter(Boolean).map((line) => [hashTextQuickly(line), line.length]));
  }
  // Names alone weigh less than half, because many folders have the same ones.
  const items = selectPathsWithin(files.paths, path).flatMap((file): [number, number][] => [
    [hashTextQuickly(file.slice(path.length)), 4],
    [hashTextQuickly(`${file.slice(path.length)}\0${files.entries.get(file)?.size}`), 5],
  ]);
  return new Map(items);
}

/** Whether a listed file has changed since its record, and has kept less than a fifth of its lines. */
export function wasReplaced(files: ProjectFiles, path: string, record: PathRecord | undefined): boolean {
  const stamp = files.entries.get(path)?.stamp;
  if (!stamp || !record?.stamp || !record.sketch || record.stamp === stamp) return false;
  const { sample } = record.sketch;
  const items = readItemWeights(files, path);
  return sumBy(sample, ([hash, weight]) => (items.has(hash) ? weight : 0)) < sumBy(sample, ([, weight]) => weight) / 5;
}

/** Estimates the share of the larger side that a sketch and a result of `readItemWeights` have in common. */
export function estimateSimilarity({ sample, total }: Sketch, items: ReadonlyMap<number, number>): number {
  const kept = sumBy(sample, ([hash, weight]) => (items.has(hash) ? weight : 0));
  if (kept === 0) return 0;
  const common = (total * kept) / sumBy(sample, ([, weight]) => weight);
  return (
    common /
    Math.max(
      total,
      sumBy([...items.values()], (weight) => weight),
    )
  );
}
