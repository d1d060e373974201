const HEADING = /^\[codebase-tui revision (\w+)(?:, piece (\d+) of (\d+)[^\]]*)?\] (.*)\n\n/;

/** What each piece says of itself in its first line. */
export function headingOf(piece) {
  const [line, revision, place = '1', count = '1', meaning] = HEADING.exec(piece);
  return {
    revision,
    place: Number(place),
    count: Number(count),
    afresh: !meaning.includes('update'),
    rest: piece.slice(line.length),
  };
}
