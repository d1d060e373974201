// Measures what the history of turns costs in time, memory and disk space, as it grows:
//   npm run measure -- history --repo DIR [--turns N,N] [--only first,turns] [--runs N] [--no-graph]
// Needs Linux and python3.
import { existsSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { runInterleaved, timeCommand } from './speed/command.js';
import { getScratchCopy, getStateFolder, listTrackedFiles, restoreCopy } from './speed/copy.js';
import { measureIdlePane, waitUntilIdle, withIdlePane } from './speed/pane.js';
import { readResidentBytes } from './speed/process-tree.js';
import { BenchProject } from './speed/project.js';
import { exitWithUsage, median, parseRuns, type ReportRow, runAndReport, toMegabytes } from './speed/report.js';
import type { Terminal } from './speed/terminal.js';

const EDITS_PER_TURN = 5;
/** The disk space that 200 turns may add. */
const MAX_MEGABYTES_PER_TURN = 10 / 200;

const { values } = parseArgs({
  options: {
    repo: { type: 'string' },
    only: { type: 'string' },
    turns: { type: 'string', default: '200,2000' },
    runs: { type: 'string', default: '5' },
    'no-graph': { type: 'boolean' },
  },
});
const runs = parseRuns(values.runs);
const turnCounts = values.turns.split(',').map(parseRuns);
const source = values.repo && resolve(process.env.INIT_CWD ?? '.', values.repo);
if (!source || !existsSync(source)) exitWithUsage('Name a folder to measure on: npm run measure -- history --repo DIR');

const project = new BenchProject(getScratchCopy(source));
const stateFolder = getStateFolder(project.root);
const graphFlags = values['no-graph'] ? ['--no-graph'] : [];
let edits = 0;

/** Times a Node process that reads `input`, started through a shell as an agent starts its hooks. */
function timeWithInput(argv: string[], input: object) {
  const file = `${project.root}.input`;
  writeFileSync(file, JSON.stringify(input));
  return timeCommand({ ...project.warmCommand(), argv: ['/bin/sh', '-c', 'exec "$@" <"$0"', file, ...argv] });
}

function fireHook(event: 'UserPromptSubmit' | 'Stop') {
  const payload = { hook_event_name: event, session_id: 'bench', cwd: project.root, prompt: 'Go on' };
  return timeWithInput(project.warmCommand('hook', 'codex').argv, payload);
}

function editFiles(): void {
  // A prime step spreads the edits over the project.
  for (let count = 0; count < EDITS_PER_TURN; count++)
    project.addDeclaration(project.sources[(++edits * 7919) % project.sources.length] as string, `benchEdit${edits}`);
}

function measureStateBytes(): number {
  const paths = readdirSync(stateFolder, { recursive: true, encoding: 'utf8' });
  return paths.reduce(
    (sum, path) => sum + (statSync(join(stateFolder, path), { throwIfNoEntry: false })?.size ?? 0),
    0,
  );
}

async function prepareProject(): Promise<void> {
  // The limits are raised, so that the history really holds every turn.
  const config = { history: { maxTurns: Math.max(...turnCounts) + 100 }, summary: graphFlags.length === 0 };
  writeFileSync(join(project.root, 'codebase.config.json'), JSON.stringify(config));
  await project.runJson('connect', 'codex');
  if (graphFlags.length === 0) await project.runJson('index');
  await project.runJson('set', project.subject, ...graphFlags);
}

/** Compares a project's first prompt with a later one, while nothing else is running. */
async function measureFirstCheckpoint(): Promise<ReportRow[]> {
  await prepareProject();
  const promptWithoutHistory = async () => {
    await fireHook('Stop');
    rmSync(stateFolder, { recursive: true });
    const sample = await fireHook('UserPromptSubmit');
    const { turns } = await project.runJson<{ turns: { note?: string }[] }>('turns');
    if (!turns[0] || turns[0].note)
      throw new Error("The first checkpoint did not finish within the prompt's deadline.");
    return sample;
  };
  const [first, later] = (await runInterleaved(runs, [promptWithoutHistory, () => fireHook('UserPromptSubmit')])).map(
    median,
  );
  const added = first && later && { value: (first.value - later.value) / 1000, unit: 's' };
  return [
    { label: 'The first prompt', ours: first, against: ['A later prompt', later] },
    { label: 'What the first checkpoint adds', ours: added, max: 2 },
  ];
}

async function measureAfterTurns(terminal: Terminal, count: number, startBytes: number): Promise<ReportRow[]> {
  const afterPause = (job: () => ReturnType<typeof fireHook>) => () => waitUntilIdle(terminal).then(job);
  const added = toMegabytes(measureStateBytes() - startBytes);
  const [start, end, bare] = (
    await runInterleaved(runs, [
      afterPause(() => fireHook('UserPromptSubmit').finally(editFiles)),
      afterPause(() => fireHook('Stop')),
      afterPause(() => timeWithInput([process.execPath, '-e', '0'], {})),
    ])
  ).map(median);
  const listing = await runInterleaved(runs, [() => timeCommand(project.warmCommand('turns', '--limit', '10'))]);
  return [
    { label: `After ${count} turns: a prompt`, ours: start, against: ['node -e 0', bare], max: 2.5 },
    { label: 'The end of a turn', ours: end, against: ['node -e 0', bare], max: 5 },
    { label: '`turns --limit 10`', ours: median(listing[0]) },
    { label: 'Disk space added', ours: added, max: count * MAX_MEGABYTES_PER_TURN },
    { label: "The pane's memory straight afterwards", ours: toMegabytes(readResidentBytes(terminal.pid)) },
    ...(await measureIdlePane(terminal, 'Idle pane')),
  ];
}

/** Runs turns of small edits beside a pane. Nobody marks them, so all of them stay unread. */
async function measureTurns(): Promise<ReportRow[]> {
  await prepareProject();
  return withIdlePane(project.warmCommand(...graphFlags), async (terminal) => {
    const startBytes = measureStateBytes();
    const rows: ReportRow[] = [{ label: 'Disk space of the first checkpoint', ours: toMegabytes(startBytes) }];
    for (const count of turnCounts) {
      while (edits < count * EDITS_PER_TURN) {
        await fireHook('UserPromptSubmit');
        editFiles();
        await fireHook('Stop');
      }
      rows.push(...(await measureAfterTurns(terminal, count, startBytes)));
    }
    return rows;
  });
}

const title = `${basename(source)}, ${listTrackedFiles(project.root).length} files`;
await runAndReport(title, { first: measureFirstCheckpoint, turns: measureTurns }, values.only, () =>
  restoreCopy(project.root),
);
