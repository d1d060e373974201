/** Lines of the file as it is now. Where lines were only removed, `count` is 0 and they stood after line `start`. */
export interface Hunk {
  start: number;
  count: number;
  /** The lines that were taken out or replaced. */
  removed: string[];
}

export interface FileChange {
  path: string;
  status: 'added' | 'changed' | 'renamed' | 'deleted' | 'untracked';
  /** The path before a rename. */
  from?: string;
  hunks: Hunk[];
}

const HUNK = /^@@ -\S+ \+(\d+)(?:,(\d+))?/;
const ESCAPES: Readonly<Record<string, string>> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };

/** Reads the output of `git diff --unified=0 --no-prefix`, in which every line of content opens with a sign. */
export function parsePatch(patch: string): FileChange[] {
  const changes = new Map<string, FileChange>();
  for (const section of `\n${patch}`.split('\ndiff --git ').slice(1)) {
    const change = parseSection(section);
    if (!change) continue;
    // A file that became a link, or the reverse, is shown as deleted and then as added.
    changes.set(change.path, changes.has(change.path) ? { ...change, status: 'changed' } : change);
  }
  return [...changes.values()];
}

function parseSection(section: string): FileChange | undefined {
  const [names = '', ...lines] = section.split('\n');
  // The two names are the same, except in a rename, which has lines of its own for them.
  const change: FileChange = { path: unquoted(names.slice((names.length + 1) / 2)), status: 'changed', hunks: [] };
  for (const line of lines) {
    const hunk = HUNK.exec(line);
    if (hunk) change.hunks.push({ start: Number(hunk[1]), count: Number(hunk[2] ?? 1), removed: [] });
    else if (change.hunks.length === 0) readHeader(line, change);
    else if (line.startsWith('-')) change.hunks.at(-1)?.removed.push(line.slice(1));
  }
  return lines.some(Boolean) ? change : undefined;
}

function readHeader(line: string, change: FileChange): void {
  const [, field, value = ''] = /^(new file|deleted file|rename from|rename to) (.*)/s.exec(line) ?? [];
  if (field === 'new file') change.status = 'added';
  else if (field === 'deleted file') change.status = 'deleted';
  else if (field === 'rename from') change.from = unquoted(value);
  else if (field === 'rename to') Object.assign(change, { status: 'renamed', path: unquoted(value) });
}

/** Git quotes a name that has a control character, a quote or a backslash, as C would. */
function unquoted(name: string): string {
  if (!name.startsWith('"')) return name;
  return name
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
}
