// Compares the problems that `changes` reports with the verdicts of real compilers:
//   npm run measure -- problems [--states COUNT] [--commits COUNT] [--cache FOLDER] [--details] [--checks] LANGUAGE:FOLDER…
// FOLDER is a git repository, or the subfolder of one that the compiler should check. With --checks, the rejected
// states are played as turns with the proposed checks allowed, which use FOLDER's node_modules. --details prints the
// errors that the graph missed, and its problems in the states that the compiler accepted.
import { existsSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { hashContent } from '../../src/base/hash.js';
import { compareCodeUnits } from '../../src/base/paths.js';
import { getProjectDiffs } from '../../src/review/diffs.js';
import { computeFindings } from '../../src/review/findings/findings.js';
import type { Problem } from '../../src/review/findings/problem.js';
import type { OpenProblem } from '../../src/review/problems/open-problem.js';
import { Project } from '../../src/workspace/project.js';
import { CheckedTurns } from './problems/checked-turns.js';
import { COMPILERS } from './problems/compilers.js';
import { checkOut, Judge, type RepositoryState, runGit } from './problems/judge.js';

/** A commit with its parent and the source files that it changed. */
interface Commit {
  commit: string;
  parent: string;
  paths: string[];
}

const MAX_COMMIT_FILES = 20;
const MAX_STATES_PER_COMMIT = 3;
const MAX_TRIED_STATES = 100;
const MAX_SEARCHED_COMMITS = 1500;

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    states: { type: 'string', default: '20' },
    commits: { type: 'string', default: '40' },
    cache: { type: 'string', default: join(tmpdir(), 'codebase-tui-verdicts') },
    checks: { type: 'boolean', default: false },
    details: { type: 'boolean', default: false },
  },
});

for (const argument of positionals) {
  const [, language = '', path = ''] = /^(\w+):(.*)/.exec(argument) ?? [];
  const compiler = COMPILERS[language];
  if (!compiler) throw new Error(`Start "${argument}" with one of ${Object.keys(COMPILERS).join(', ')} and a colon.`);
  const folder = resolve(process.env.INIT_CWD ?? '.', path);
  const [top = '', subfolder = ''] = runGit(folder, 'rev-parse', '--show-toplevel', '--show-prefix').split('\n');
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'problems-')));
  process.env.CODEBASE_TUI_CACHE_DIR = join(scratch, 'cache');
  const clone = join(scratch, 'clone');
  runGit(scratch, 'clone', '-q', '--shared', top, clone);
  const project = new Project(clone, { graph: false });
  try {
    console.log(`${basename(top)} at ${runGit(clone, 'rev-parse', '--short', 'HEAD').trim()} (${language})`);
    const commits = listCommits(clone, subfolder, compiler.sources);
    const judge = new Judge(compiler, clone, subfolder, resolve(process.env.INIT_CWD ?? '.', values.cache, language));
    if (values.checks) {
      const states = listRejectedStates(judge, commits);
      linkDependencies(top, clone);
      await measureWithChecks(project, states, compiler.sources);
    } else {
      await measureRejectedStates(project, judge, commits);
      await measureWholeCommits(project, judge, commits);
    }
  } finally {
    await project.close();
    rmSync(scratch, { recursive: true });
  }
}

/** Lists the latest commits that changed source files, without merges. */
function listCommits(clone: string, subfolder: string, sources: RegExp): Commit[] {
  const options = ['--no-merges', '--min-parents=1', '--no-renames', '--name-only', '--format=%x00%H %P'];
  return runGit(clone, 'log', `-${MAX_SEARCHED_COMMITS}`, ...options)
    .split('\0')
    .flatMap((entry) => {
      const [ids = '', ...changed] = entry.split('\n');
      const [commit = '', parent = ''] = ids.split(' ');
      const paths = changed.filter((path) => path.startsWith(subfolder) && sources.test(path.slice(subfolder.length)));
      return paths.length > 0 ? { commit, parent, paths } : [];
    });
}

/** Chooses the files of a commit to put back. Ordering by hash picks the same ones in every run, without favoring a folder. */
function samplePaths(commit: string, paths: readonly string[]): string[] {
  if (paths.length < 2 || paths.length > MAX_COMMIT_FILES) return [];
  const shuffled = paths.toSorted((a, b) => compareCodeUnits(hashContent(commit + a), hashContent(commit + b)));
  return shuffled.slice(0, MAX_STATES_PER_COMMIT);
}

/** Returns the files whose old version the compiler rejects, by commit. These are the states that the graph is measured on. */
function listRejectedStates(judge: Judge, commits: readonly Commit[]): Map<string, string[]> {
  const states = new Map<string, string[]>();
  for (const { commit, parent, paths } of commits) {
    if ([...states.values()].flat().length >= Number(values.states)) break;
    const rejected = samplePaths(commit, paths).filter(
      (reverted) => judge.findNewErrors({ commit, reverted }, [commit, parent], paths).length > 0,
    );
    if (rejected.length > 0) states.set(commit, rejected);
  }
  return states;
}

/** The link is above the clone, where Node finds it and git does not. */
function linkDependencies(top: string, clone: string): void {
  if (existsSync(join(top, 'node_modules'))) symlinkSync(join(top, 'node_modules'), join(clone, '..', 'node_modules'));
}

/** Counts the rejected states that have a problem, and the old errors that are reported as new after their lines moved. */
async function measureWithChecks(project: Project, states: Map<string, string[]>, sources: RegExp): Promise<void> {
  let [rejected, found, foundByCheck, oldErrors, reportedAsNew] = [0, 0, 0, 0, 0];
  for (const [commit, paths] of states) {
    const turns = await CheckedTurns.start(project, commit);
    for (const path of paths) {
      const problems = await turns.revertFile(path);
      rejected++;
      if (problems.length > 0) found++;
      if (problems.some(({ kind }) => kind === 'check')) foundByCheck++;
      else
        console.log(
          `  ${problems.length > 0 ? 'only the graph found' : 'missed'} ${commit.slice(0, 8)} without ${path}`,
        );
    }
    const falseProblems = await turns.moveLines(sources);
    oldErrors += turns.oldErrorCount;
    reportedAsNew += falseProblems.length;
    printProblems(`reported as new in ${commit.slice(0, 8)}`, falseProblems);
  }
  console.log(`  ${found} of ${rejected} rejected states have a problem, and ${foundByCheck} have one from a check`);
  console.log(`  ${states.size} commits with ${oldErrors} old errors: ${reportedAsNew} are reported as new`);
}

/** Puts back one file of a commit at a time, and counts the states that the compiler rejects and that have a problem. */
async function measureRejectedStates(project: Project, judge: Judge, commits: readonly Commit[]): Promise<void> {
  let [tried, rejected, found] = [0, 0, 0];
  for (const { commit, parent, paths } of commits) {
    if (rejected >= Number(values.states) || tried >= MAX_TRIED_STATES) break;
    let commitProblems: string[] | undefined;
    for (const reverted of samplePaths(commit, paths)) {
      tried++;
      const errors = judge.findNewErrors({ commit, reverted }, [commit, parent], paths);
      if (errors.length === 0 && !values.details) continue;
      const all = await findBreaks(project, { commit, reverted });
      if (all.length > 0) commitProblems ??= (await findBreaks(project, { commit })).map(({ text }) => text);
      const problems = all.filter(({ text }) => !commitProblems?.includes(text));
      const state = `${commit.slice(0, 8)} without ${reverted}`;
      if (errors.length > 0) rejected++;
      if (errors.length > 0 && problems.length > 0) found++;
      else if (problems.length > 0) printProblems(`not confirmed in ${state}`, problems);
      else if (errors.length > 0 && values.details) {
        console.log(`  missed in ${state}`);
        for (const { file, message } of errors.slice(0, 3)) console.log(`      ${file}: ${message.slice(0, 200)}`);
      }
    }
  }
  console.log(`  ${tried} states: ${found} of ${rejected} rejected ones have a problem`);
}

/** Replays whole commits. In one that adds no compiler error, every problem is false. */
async function measureWholeCommits(project: Project, judge: Judge, commits: readonly Commit[]): Promise<void> {
  let [compiling, withFalseProblem] = [0, 0];
  for (const { commit, parent, paths } of commits) {
    if (compiling >= Number(values.commits)) break;
    const compiles = judge.findNewErrors({ commit }, [parent], paths).length === 0;
    const problems = await findBreaks(project, { commit });
    if (compiles) compiling++;
    if (compiles && problems.length > 0) withFalseProblem++;
    printProblems(`${compiles ? 'false' : 'with new compiler errors'} in ${commit.slice(0, 8)}`, problems);
  }
  console.log(`  ${compiling} whole commits that compile: ${withFalseProblem} have a problem`);
}

/** Returns a state's problems since the commit's parent, except the kinds that are valid code. */
async function findBreaks(project: Project, state: RepositoryState): Promise<Problem[]> {
  checkOut(project.root, state);
  await project.scan();
  const { files } = await getProjectDiffs(project).read(`since:${state.commit}^`);
  await project.updateIndex();
  const { problems } = await computeFindings(project.index, files, { problemsOnly: true });
  return problems.filter(({ kind }) => !['cycle', 'test disabled'].includes(kind));
}

function printProblems(label: string, problems: readonly (Problem | OpenProblem)[]): void {
  for (const { kind, file, line, text } of problems.slice(0, 3))
    console.log(`  ${label}: ${kind}: ${file}:${line} ${text}`);
}
