// Another branch can hold some of the neighboring lines that one piece of work wrote. A merge sees only a conflict there.

/** A line without a letter or digit, such as a closing brace, says too little about where it comes from. */
export function hasWordCharacter(rawLine: string): boolean {
  return /[\w\x80-\xff]/.test(rawLine);
}

/**
 * Takes the part of some work out of `lines`, which stand where the work turned `withoutWork` into `withWork`.
 * Returns undefined if they have no part of it.
 */
export function removePartOfWork(
  lines: readonly string[],
  withWork: readonly string[],
  withoutWork: readonly string[],
): readonly string[] | undefined {
  const [oldLines, newLines] = [new Set(withoutWork), new Set(withWork)];
  const isAdded = (line: string): boolean => newLines.has(line) && !oldLines.has(line);
  const hasAddedLine = lines.some((line) => isAdded(line) && hasWordCharacter(line));
  const others = lines.filter((line) => !isAdded(line));
  const hasOnlyOldLines = others.every((line) => oldLines.has(line));
  if (hasOnlyOldLines && (hasAddedLine || (withWork.length === 0 && lines.length < withoutWork.length)))
    return withoutWork;
  return hasAddedLine ? others : undefined;
}
