/** The total length of the paths on one command line. macOS allows 1 MiB, and a character can take three bytes. */
const MAX_ARGUMENT_CHARACTERS = process.platform === 'win32' ? 24_000 : 280_000;

/** Splits paths into batches that each fit on one command line. */
export function batchPathsForCommandLine(paths: readonly string[]): Generator<string[]> {
  return batchBySize(paths, MAX_ARGUMENT_CHARACTERS, (path) => path.length + 5);
}

/** Splits items into consecutive batches. A batch ends as soon as its total size reaches `maxSize`. */
export function* batchBySize<Item>(
  items: readonly Item[],
  maxSize: number,
  getSize: (item: Item) => number,
): Generator<Item[]> {
  let [batch, size]: [Item[], number] = [[], 0];
  for (const item of items) {
    batch.push(item);
    size += getSize(item);
    if (size < maxSize) continue;
    yield batch;
    [batch, size] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
