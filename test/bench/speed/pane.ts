// Drives a running pane, and measures how long it takes to respond.
import { watch } from 'node:fs';
import { basename, dirname } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { Command } from './command.js';
import { now } from './launch.js';
import { readCpuMs, readResidentBytes } from './process-tree.js';
import type { BenchProject } from './project.js';
import { type ReportRow, type Sample, toMegabytes } from './report.js';
import { SIZE, Terminal } from './terminal.js';

const [DOWN, UP, ESCAPE] = ['\x1b[B', '\x1b[A', '\x1b'];
/** Longer than Ink's frame throttle, so that the fixed list is never delayed by it. */
export const KEY_GAP_MS = 45;
export const FIND_QUERY_LENGTH = 6;
export const MAX_MEGABYTES = 270;
const IDLE_MS = 10_000;
const QUIET = { forMs: 2500, stepMs: 250, cpuMsPerStep: 20 };
const EDIT_TIMEOUT_MS = 60_000;
/** A row of the tree or a changed file, and its name. */
const ROW = /^[› ](?:[ ▸▾]*\[.\]| [●✓] [MADR]) (\S+)/;

let edits = 0;

/** Measures the time from process start until rows with a cursor are drawn. Then checks that a key moves the cursor. */
export function timeFirstFrame(command: Command): Promise<Sample> {
  return Terminal.with(command, async (terminal) => {
    const ms = (await waitForTree(terminal)) - terminal.startedAt;
    await pause(KEY_GAP_MS);
    await moveCursor(terminal, DOWN);
    return { ms };
  });
}

export function waitForTree(terminal: Terminal): Promise<number> {
  return terminal.waitFor('the tree', (lines) => getCursorName(lines) !== undefined);
}

/** Starts a pane, waits for its start-up work to finish, and runs `work`. */
export function withIdlePane<Result>(command: Command, work: (terminal: Terminal) => Promise<Result>) {
  return Terminal.with(command, async (terminal) => {
    await waitForTree(terminal);
    await waitUntilIdle(terminal);
    return work(terminal);
  });
}

/** Waits until the program has been idle for a while, and returns the time at which it was last busy. */
export async function waitUntilIdle(terminal: Terminal): Promise<number> {
  let [busyAt, usedCpuMs] = [now(), readCpuMs(terminal.pid)];
  while (now() - busyAt < QUIET.forMs) {
    await pause(QUIET.stepMs);
    const before = usedCpuMs;
    usedCpuMs = readCpuMs(terminal.pid);
    if (usedCpuMs === 0) throw new Error(`The pane ended:\n${terminal.lines.join('\n').trim()}`);
    if (usedCpuMs - before > QUIET.cpuMsPerStep || isIndexing(terminal.lines)) busyAt = now();
  }
  return busyAt;
}

/** Measures the output, CPU time and memory of an idle pane. */
export async function measureIdlePane(terminal: Terminal, name: string): Promise<ReportRow[]> {
  await waitUntilIdle(terminal);
  const before = { at: now(), bytes: terminal.bytesWritten, cpu: readCpuMs(terminal.pid) };
  await pause(IDLE_MS);
  const share = (100 * (readCpuMs(terminal.pid) - before.cpu)) / (now() - before.at);
  const written = { value: terminal.bytesWritten - before.bytes, unit: 'bytes' };
  return [
    { label: `${name}, output in ${IDLE_MS / 1000} s`, ours: written, max: 0 },
    { label: `${name}, share of one core`, ours: { value: share, unit: '%' }, max: 1 },
    { label: `${name}, memory`, ours: toMegabytes(readResidentBytes(terminal.pid)), max: MAX_MEGABYTES },
  ];
}

/** Moves the cursor down and up the visible rows, and times each key. Stops early when `shouldContinue` is false. */
export async function timeKeys(terminal: Terminal, count: number, shouldContinue = () => true): Promise<Sample[]> {
  const steps = Math.min(20, terminal.lines.filter((line) => ROW.test(line)).length - 1);
  const samples: Sample[] = [];
  while (samples.length < count && shouldContinue()) {
    await pause(KEY_GAP_MS);
    samples.push({ ms: await moveCursor(terminal, samples.length % (2 * steps) < steps ? DOWN : UP) });
  }
  return samples;
}

/** Starts a pane, and times keys for as long as it shows that it is indexing. */
export function timeKeysWhileIndexing(command: Command, count: number): Promise<Sample[]> {
  return Terminal.with(command, async (terminal) => {
    await waitForTree(terminal);
    await terminal.waitFor('a sign of indexing', isIndexing);
    return timeKeys(terminal, count, () => isIndexing(terminal.lines));
  });
}

/** Types the first letters of file names into the find line, and times each letter until its matches are drawn. */
export async function timeFindLetters(terminal: Terminal, project: BenchProject, queries: number): Promise<Sample[]> {
  const start = new RegExp(`^[a-z]{${FIND_QUERY_LENGTH}}`, 'i');
  const names = project.sources.flatMap((path) => start.exec(basename(path))?.[0] ?? []);
  const samples: Sample[] = [];
  const findTitle = (lines: string[]) => lines.find((line) => line.startsWith('─ Find'));
  for (let query = 0; query < queries; query++) {
    await terminal.press('/', 'the find line', (lines) => findTitle(lines) !== undefined);
    for (const letter of names[Math.floor((names.length * query) / queries)] as string) {
      await pause(2 * KEY_GAP_MS);
      const before = captureMatches(terminal);
      const hasNewMatches = (lines: string[]) =>
        /\d match/.test(findTitle(lines) ?? '') && captureMatches(terminal) !== before;
      samples.push({ ms: await terminal.press(letter, 'new matches', hasNewMatches) });
    }
    await terminal.press(ESCAPE, 'the tree', (lines) => findTitle(lines) === undefined);
  }
  return samples;
}

/** Adds a new name to the subject, and measures the time until context.md contains it. */
export function timeEditToContext(project: BenchProject): Promise<Sample> {
  const name = `benchEdit${edits++}of${process.pid}`;
  const watcher = watch(dirname(project.contextFile));
  let timer: NodeJS.Timeout;
  return new Promise<Sample>((resolve, reject) => {
    timer = setTimeout(() => reject(new Error('An edit never reached context.md')), EDIT_TIMEOUT_MS);
    const savedAt = now();
    project.addDeclaration(project.subject, name);
    watcher.on('change', (_, file) => {
      const ms = now() - savedAt;
      if (file === basename(project.contextFile) && project.readContext().includes(name)) resolve({ ms });
    });
  }).finally(() => {
    clearTimeout(timer);
    watcher.close();
  });
}

function moveCursor(terminal: Terminal, key: string): Promise<number> {
  const before = getCursorName(terminal.lines);
  return terminal.press(key, 'the cursor to move', (lines) => ![undefined, before].includes(getCursorName(lines)));
}

/** Returns the name on the cursor's row. The row's mark and size are left out, as they can change without a key. */
function getCursorName(lines: string[]): string | undefined {
  return lines.find((line) => line.startsWith('›') && ROW.test(line))?.match(ROW)?.[1];
}

function isIndexing(lines: string[]): boolean {
  return lines.some((line) => /─ Graph ─+ indexing/.test(line));
}

/**
 * Returns the first matches on screen, without the preview. Colors are included, because one more letter may change
 * only the highlight.
 */
function captureMatches(terminal: Terminal): string {
  const { lines } = terminal;
  const top = lines.findIndex((line) => line.startsWith('─ Find'));
  const width = lines[top]?.includes('┬') ? lines[top].indexOf('┬') : SIZE.cols;
  return Array.from({ length: 10 }, (_, row) => terminal.getColoredText(top + row, width)).join('\n');
}
