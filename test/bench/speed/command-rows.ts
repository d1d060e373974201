import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import type { ImpactReport } from '../../../src/graph/calls/impact.js';
import type { FileOutlineResult } from '../../../src/workspace/outlines.js';
import { type Command, runInterleaved, timeBareNode, timeCommand } from './command.js';
import { waitUntilIdle, withIdlePane } from './pane.js';
import { timePeer } from './peers.js';
import type { BenchProject } from './project.js';
import { type BenchmarkGroups, median, type ReportRow, type Sample, toMegabytes, toPeakMegabytes } from './report.js';
import type { Terminal } from './terminal.js';

/** Short commands are run this many times for each of `--runs`. */
const SHORT_RUNS = 7;

/** Creates the benchmarks that time a command from start to exit. */
export function createCommandGroups(
  project: BenchProject,
  { runs, peers }: { runs: number; peers: boolean },
): BenchmarkGroups {
  const { root } = project;
  const sourceFolder = ['packages', 'src'].find((folder) => existsSync(join(root, folder))) ?? '.';

  /** Times a warm command against `node -e 0`, after checking its JSON output with `isCorrect`. */
  async function compareWithBareNode(
    label: string,
    max: number,
    args: string[],
    isCorrect: (json: unknown) => boolean,
  ) {
    await project.runJson('index');
    if (!isCorrect(await project.runJson(...args)))
      throw new Error(`${args.join(' ')} did not find ${project.subject}`);
    const jobs = [() => timeCommand(project.warmCommand(...args)), () => timeBareNode(root)];
    const [ours, bare] = await runInterleaved(runs * SHORT_RUNS, jobs);
    return [{ label, ours: median(ours), against: ['node -e 0', median(bare)], max }] satisfies ReportRow[];
  }

  async function timeDependencyCruiser() {
    const flags = ['--no-config', '--ts-pre-compilation-deps', '-T', 'json'];
    const run = await timePeer(root, 'depcruise', ...flags, sourceFolder);
    if (JSON.parse(run.output).modules.length === 0) throw new Error('dependency-cruiser read no file');
    return run;
  }

  async function timeCodegraphInit() {
    try {
      return await timePeer(root, 'codegraph', 'init');
    } finally {
      rmSync(join(root, '.codegraph'), { recursive: true, force: true });
    }
  }

  /** Returns the subject's longest top-level name, which is the least likely to be ambiguous. */
  async function findSymbolName(): Promise<string> {
    const { symbols } = await project.runJson<FileOutlineResult>('outline', project.subject);
    const [longest] = symbols.map(({ name }) => name).sort((a, b) => b.length - a.length);
    if (!longest) throw new Error(`${project.subject} has no symbols`);
    return longest;
  }

  async function buildTask(): Promise<string> {
    return `Fix the error when ${await findSymbolName()} in ${basename(project.subject)} gets an empty value`;
  }

  /** Returns up to `count` files that something imports, each with one importer. The subject comes first. */
  async function findImportedFiles(count: number): Promise<{ target: string; importer: string }[]> {
    const found = [];
    for (const target of new Set([project.subject, ...project.sources])) {
      const { files } = await project.runJson<ImpactReport>('impact', target, '--depth', '1');
      const importer = files.findLast(({ resolution }) => resolution === 'resolved')?.file;
      if (importer && found.push({ target, importer }) === count) break;
    }
    if (found.length === 0) throw new Error('No source file is imported');
    return found;
  }

  /**
   * Writes a file and asks for `impact` at once, in a loop with no pause, as an agent would. Each file is a copy of an
   * importer, and the output must list it. The baseline is timed while the pane is idle, so the pane cannot slow it down.
   * The loop takes its targets in turn, and the pane remembers its text searches for fewer than `SHORT_RUNS` of them.
   */
  async function measureImpactOfNewFile(terminal: Terminal, label: string, targetCount: number): Promise<ReportRow> {
    const targets = await findImportedFiles(targetCount);
    let copies = 0;
    const timeImpact = async () => {
      const { target, importer } = targets[copies % targets.length] as (typeof targets)[number];
      const path = join(dirname(importer), `bench${copies++}of${targetCount}${extname(importer)}`);
      writeFileSync(join(root, path), readFileSync(join(root, importer)));
      const run = await timeCommand(project.warmCommand('impact', target, '--depth', '1', '--limit', '1000'));
      if (!run.output.includes(basename(path))) throw new Error(`impact did not show ${path}`);
      return run;
    };
    const [ours, bare]: [Sample[], Sample[]] = [[], []];
    for (let run = 0; run < runs; run++) {
      ours.push(...(await runInterleaved(SHORT_RUNS, [timeImpact])).flat());
      await waitUntilIdle(terminal);
      bare.push(...(await runInterleaved(SHORT_RUNS, [() => timeBareNode(root)])).flat());
    }
    return { label, ours: median(ours), against: ['node -e 0', median(bare)], max: 5 };
  }

  const mentionsSubject = (json: unknown) => JSON.stringify(json).includes(project.subject);

  return {
    async summary() {
      const [ours, theirs] = await runInterleaved(runs, [
        () => timeCommand(project.coldCommand('graph', 'summary')),
        peers ? timeDependencyCruiser : undefined,
      ]);
      const against = ['dependency-cruiser', median(theirs)] satisfies ReportRow['against'];
      return [{ label: 'Cold `graph summary`', ours: median(ours), against, max: 0.45 }];
    },

    async index() {
      const jobs = [() => timeCommand(project.warmingCommand('index')), peers ? timeCodegraphInit : undefined];
      const [ours, theirs] = (await runInterleaved(runs, jobs)).map(median);
      return [
        { label: 'Cold `index`', ours, against: ['codegraph init', theirs], max: 0.22 },
        { label: 'Cold `index`, peak memory', ours: toPeakMegabytes(ours), max: 500 },
        { label: 'Index on disk', ours: toMegabytes((await project.runJson<{ bytes: number }>('index')).bytes) },
      ];
    },

    symbol: async () => compareWithBareNode('Warm `symbol`', 5, ['symbol', await findSymbolName()], mentionsSubject),

    suggest: async () => compareWithBareNode('Warm `suggest`', 5, ['suggest', await buildTask()], mentionsSubject),

    async served() {
      await project.prepare();
      return withIdlePane(project.warmCommand(), async (terminal) => [
        ...(await compareWithBareNode(
          'Warm `symbol`, with a pane',
          2.5,
          ['symbol', await findSymbolName()],
          mentionsSubject,
        )),
        ...(await compareWithBareNode(
          'Warm `suggest`, with a pane',
          4,
          ['suggest', await buildTask()],
          mentionsSubject,
        )),
        await measureImpactOfNewFile(terminal, '`impact` of a new file, with a pane', 1),
        await measureImpactOfNewFile(terminal, 'The same, for another target each time', SHORT_RUNS),
      ]);
    },

    /** Each run attaches a different text, so that none is already stored. */
    async attach() {
      const formatLogLine = (n: number) =>
        `10:00:${n % 60} \x1b[32mINFO\x1b[0m served /api/items/${n} in ${n % 97} ms\n`;
      const log = Array.from({ length: 200_000 }, (_, n) => formatLogLine(n)).join('');
      const file = `${root}.log`;
      const timeWithLogAsInput = ({ argv, ...rest }: Command) => {
        writeFileSync(file, `${Math.random()} Error\n${log}`.slice(0, 8 * 1024 * 1024));
        return timeCommand({ ...rest, argv: ['/bin/sh', '-c', 'exec "$@" <"$0"', file, ...argv] });
      };
      const reader = { argv: [process.execPath, '-e', 'fs.readFileSync(0, "utf8").split("\\n")'], cwd: root };
      await project.runJson('index');
      const jobs = [
        () => timeWithLogAsInput(project.warmCommand('attach', 'log')),
        () => timeWithLogAsInput(reader),
        () => timeCommand(project.warmCommand('clear')),
      ];
      const [ours, read, change] = (await runInterleaved(runs * 3, jobs)).map(median);
      return [
        { label: '`attach` of 8 MiB', ours, against: ['Node reads its lines', read] },
        { label: '`attach` of 8 MiB', ours, against: ['Any other change', change] },
      ] satisfies ReportRow[];
    },

    /** Times the peers that have no equivalent among our commands. Each runs once, only to give a sense of scale. */
    async others() {
      const commands: Record<string, [string, ...string[]]> = {
        madge: ['madge', '--json', '--extensions', 'ts,tsx,js,jsx', sourceFolder],
        repomix: ['repomix', '--stdout'],
        'repomix --compress': ['repomix', '--stdout', '--compress'],
      };
      const rows: ReportRow[] = [];
      for (const [name, [executable, ...args]] of peers ? Object.entries(commands) : []) {
        const label = executable === 'madge' ? 'Imports only' : 'Pack everything';
        rows.push({ label, against: [name, median([await timePeer(root, executable, ...args)])] });
      }
      return rows;
    },
  };
}
