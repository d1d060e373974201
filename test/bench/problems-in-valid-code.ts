// Checks every file of a project as if a change had just added it. In code that compiles, each problem is false:
//   npm run measure -- problems-in-valid-code FOLDER…
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { LIMITS } from '../../src/base/limits.js';
import { readGatedText } from '../../src/files/read.js';
import { SymbolCatalog } from '../../src/graph/calls/symbol-catalog.js';
import { getLanguageById } from '../../src/languages/detect.js';
import type { ParsedChange } from '../../src/review/diff/outlines.js';
import { findNewDiagnostics } from '../../src/review/findings/new-diagnostics.js';
import type { CodeIndex } from '../../src/store/code-index.js';
import { Project } from '../../src/workspace/project.js';

const HOUR_MS = 3_600_000;

const scratch = mkdtempSync(join(tmpdir(), 'valid-code-'));
process.env.CODEBASE_TUI_CACHE_DIR ??= scratch;
for (const folder of process.argv.slice(2)) {
  const project = new Project(realpathSync(resolve(process.env.INIT_CWD ?? '.', folder)), { graph: false });
  await project.scan();
  await project.updateIndex();
  const { index } = project;
  const records = [...index.records.values()].filter(({ language }) => getLanguageById(language)?.problems.loadChecker);
  let count = 0;
  for (const changes of splitIntoRuns(records.flatMap(({ path }) => describeAsAdded(index, path) ?? []))) {
    const { problems } = await findNewDiagnostics(new SymbolCatalog(index, performance.now() + HOUR_MS), changes);
    for (const { kind, file, line, text } of problems.filter((problem) => problem.kind !== 'test disabled')) {
      count++;
      console.log(`  ${kind}: ${file}:${line} ${text}`);
    }
  }
  const lines = records.reduce((total, { loc }) => total + loc, 0);
  console.log(`${folder}: ${count} problems in ${records.length} files with ${lines} lines`);
  await project.close();
}
rmSync(scratch, { recursive: true });

function describeAsAdded(index: CodeIndex, path: string): ParsedChange | undefined {
  const read = readGatedText(index.files.root, path);
  if (!('text' in read)) return undefined;
  const after = { id: path, text: read.text, redactions: read.redactions };
  return {
    file: { path, status: 'added', added: 0, removed: 0, edits: [], hunks: [], symbols: [], after },
    newOutline: index.getFacts(path),
  };
}

/** Groups the changes so that no group exceeds what one run checks. */
function splitIntoRuns(changes: readonly ParsedChange[]): ParsedChange[][] {
  const runs: ParsedChange[][] = [];
  let remaining = 0;
  for (const change of changes) {
    const size = change.file.after?.text?.length ?? 0;
    if (size >= remaining) {
      runs.push([]);
      remaining = LIMITS.checkedCharacters;
    }
    runs.at(-1)?.push(change);
    remaining -= size;
  }
  return runs;
}
