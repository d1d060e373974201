import { setTimeout as pause } from 'node:timers/promises';
import { type Command, runInterleaved, timeBareNode } from './command.js';
import {
  FIND_QUERY_LENGTH,
  MAX_MEGABYTES,
  measureIdlePane,
  timeEditToContext,
  timeFindLetters,
  timeFirstFrame,
  timeKeys,
  timeKeysWhileIndexing,
  waitUntilIdle,
  withIdlePane,
} from './pane.js';
import { createReviewGroups } from './pane-review-rows.js';
import { readResidentBytes, trackPeakMemory } from './process-tree.js';
import type { BenchProject } from './project.js';
import { type BenchmarkGroups, median, p95, type ReportRow, type Sample, toMegabytes } from './report.js';
import type { Terminal } from './terminal.js';

const EDITS = 5000;
/** The size of each batch of saves in the `leak` benchmark. Only the last file is picked, and its edit is awaited. */
const SAVE_BATCH_SIZE = 4;
/** Long enough for the pane to release the resources that it holds only during a run of edits. */
const REST_MS = 3000;

/** Creates the benchmarks of a running pane. */
export function createPaneGroups(
  project: BenchProject,
  fixedList: Command,
  { runs }: { runs: number },
): BenchmarkGroups {
  /** Runs `work` on a warm pane, and adds the pane's peak memory to the rows that it returns. */
  async function withWarmPane(
    work: (terminal: Terminal) => Promise<ReportRow[]>,
    folder?: string,
  ): Promise<ReportRow[]> {
    await project.prepare(folder);
    return withIdlePane(project.warmCommand(), async (terminal) => {
      const peak = trackPeakMemory(terminal.pid);
      const rows = await work(terminal);
      const peakBytes = peak();
      return rows.map((row) => ({ ...row, ours: row.ours && { ...row.ours, peakBytes } }));
    });
  }

  async function measureEdits(label: string, count: number, gapMs: number): Promise<ReportRow> {
    const edit = () => pause(gapMs).then(() => timeEditToContext(project));
    const bare = () => pause(100).then(() => timeBareNode(project.root));
    const [ours, theirs] = (await runInterleaved(count, [edit, bare])).map(median);
    return { label, ours, against: ['node -e 0', theirs], max: 1.5 };
  }

  return {
    ...createReviewGroups(project, fixedList, { runs }),

    async edit() {
      const usual = await withWarmPane(async () => [
        await measureEdits('Save to new `context.md`', runs * 8, 100),
        await measureEdits(`The same after ${REST_MS / 1000} s of rest`, runs, REST_MS),
      ]);
      return [
        ...usual,
        ...(await withWarmPane(async () => [await measureEdits('The same with the root picked', runs * 5, 100)], '.')),
      ];
    },

    async frame() {
      await project.prepare();
      const jobs = [
        () => timeFirstFrame(project.coldCommand()),
        () => timeFirstFrame(project.warmCommand()),
        () => timeFirstFrame(fixedList),
      ];
      const [cold, warm, theirs] = (await runInterleaved(runs * 3, jobs)).map(median);
      return [
        { label: 'First frame with a tree, no index', ours: cold, against: ['fixed list', theirs], max: 1.5 },
        { label: 'First frame with a tree, indexed', ours: warm, against: ['fixed list', theirs], max: 1.5 },
      ];
    },

    async keys() {
      await project.prepare();
      const [idle, indexing, theirs]: [Sample[], Sample[], Sample[]] = [[], [], []];
      for (let run = 0; run < runs; run++) {
        idle.push(...(await withIdlePane(project.warmCommand(), (terminal) => timeKeys(terminal, 80))));
        theirs.push(...(await withIdlePane(fixedList, (terminal) => timeKeys(terminal, 80))));
        indexing.push(...(await timeKeysWhileIndexing(project.coldCommand(), 80)));
      }
      return [
        { label: 'Key to paint, p95', ours: p95(idle), against: ['fixed list', p95(theirs)], max: 1.25 },
        {
          label: 'Key to paint while indexing, p95',
          ours: p95(indexing),
          against: ['fixed list', p95(theirs)],
          max: 2,
        },
      ];
    },

    find: () =>
      withWarmPane(async (terminal) => {
        const letters = await timeFindLetters(terminal, project, Math.ceil((runs * 80) / FIND_QUERY_LENGTH));
        const theirs = p95(await withIdlePane(fixedList, (list) => timeKeys(list, runs * 80)));
        const against = ['fixed list', theirs] satisfies ReportRow['against'];
        return [
          { label: 'Letter to matches in find, p95', ours: p95(letters), against, max: 3 },
          {
            label: "The same in a pane's first query, median",
            ours: median(letters.slice(0, FIND_QUERY_LENGTH)),
            against,
          },
        ];
      }),

    /** Starts cold, because a pane that has built an index uses more memory than one that found it on disk. */
    async idle() {
      await project.prepare();
      return withIdlePane(project.coldCommand(), async (terminal) => {
        await timeKeys(terminal, 10);
        await timeEditToContext(project);
        return measureIdlePane(terminal, 'Idle pane');
      });
    },

    leak: () =>
      withWarmPane(async (terminal) => {
        const others = project.sources.filter((path) => path !== project.subject).slice(0, 100);
        const sizes: number[] = [];
        for (let edit = 1; edit <= EDITS; edit++) {
          if (edit % SAVE_BATCH_SIZE > 0) {
            project.addDeclaration(others[edit % others.length] as string, `benchSave${edit}`);
            continue;
          }
          await timeEditToContext(project);
          sizes.push(readResidentBytes(terminal.pid));
        }
        await waitUntilIdle(terminal);
        const getMeanOfFifth = (index: number) => {
          const part = sizes.slice((index * sizes.length) / 5, ((index + 1) * sizes.length) / 5);
          return toMegabytes(part.reduce((sum, bytes) => sum + bytes) / part.length);
        };
        return [
          {
            label: 'Mean memory, edits 4,001–5,000',
            ours: getMeanOfFifth(4),
            against: ['edits 1,001–2,000', getMeanOfFifth(1)],
            max: 1.1,
          },
          {
            label: 'Memory at rest after 5,000 edits',
            ours: toMegabytes(readResidentBytes(terminal.pid)),
            max: MAX_MEGABYTES,
          },
        ];
      }),
  };
}
