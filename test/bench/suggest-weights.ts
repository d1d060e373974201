// Fits the weights of src/suggest/weights.ts, and prints them.
//   npm run measure -- suggest-weights [--tasks N] REPOSITORY[@COMMITS_BACK|=REPORTS.jsonl]…
import { parseArgs } from 'node:util';
import { withCorpus } from '../../src/operations/suggest/suggestions.js';
import type { Corpus } from '../../src/suggest/corpus.js';
import { gatherEvidence, type RankingEvidence } from '../../src/suggest/evidence.js';
import { splitFile } from '../../src/suggest/passages/candidate-file.js';
import { computePassageFeatures } from '../../src/suggest/passages/features.js';
import {
  FITTED_PASSAGE_WEIGHTS,
  FITTED_WEIGHTS,
  PASSAGE_WEIGHTS,
  type PassageFeatureName,
  SIGNAL_WEIGHTS,
  type SignalName,
} from '../../src/suggest/weights.js';
import { Project } from '../../src/workspace/project.js';
import { fitWeights, type TrainingExample } from './suggest/fit.js';
import { isSource, type SuggestTask } from './suggest/tasks.js';
import { prepareTrials, TRIAL_OPTIONS } from './suggest/trials.js';

const SIGNALS = Object.keys(FITTED_WEIGHTS) as SignalName[];
const FIXED_SIGNALS = (Object.keys(SIGNAL_WEIGHTS) as SignalName[]).filter((name) => !SIGNALS.includes(name));
const FEATURES = Object.keys(FITTED_PASSAGE_WEIGHTS) as PassageFeatureName[];

const { values, positionals } = parseArgs({ options: TRIAL_OPTIONS, allowPositionals: true });
const [fileExamples, passageExamples]: [TrainingExample[], TrainingExample[]] = [[], []];
for (const { kind, root, rounds } of prepareTrials(positionals, Number(values.tasks))) {
  const project = new Project(root);
  for (const { tasks } of rounds) {
    await withCorpus(project, (corpus) => {
      for (const { title, text, changedLines } of tasks) {
        // A report is used twice, so that it counts as much as a commit's subject and full message.
        for (const wording of kind === 'reports' ? [text, text] : new Set([title, text])) {
          const evidence = gatherEvidence(wording, corpus);
          fileExamples.push(buildFileExample(evidence, changedLines));
          passageExamples.push(...buildPassageExamples(evidence, changedLines, corpus));
        }
      }
    });
  }
  await project.close();
}
fitAndPrint('FITTED_WEIGHTS', SIGNALS, fileExamples);
fitAndPrint('FITTED_PASSAGE_WEIGHTS', FEATURES, passageExamples);

function buildFileExample(
  { scannedFiles, signals }: RankingEvidence,
  changedLines: SuggestTask['changedLines'],
): TrainingExample {
  return scannedFiles
    .filter(({ file }) => isSource(file.path))
    .map(({ file }) => {
      const getStrength = (name: SignalName): number => signals[name].strengths.get(file) ?? 0;
      return {
        strengths: SIGNALS.map(getStrength),
        fixedScore: FIXED_SIGNALS.reduce((sum, name) => sum + SIGNAL_WEIGHTS[name] * getStrength(name), 0),
        credit: file.path in changedLines ? 1 / Object.keys(changedLines).length : 0,
      };
    });
}

/** Builds one example for each changed file that was scanned. Its choices are the file's passages. */
function buildPassageExamples(
  { task, scannedFiles, namedLines }: RankingEvidence,
  changedLines: SuggestTask['changedLines'],
  corpus: Corpus,
): TrainingExample[] {
  return scannedFiles.flatMap((scanned) => {
    const changed = changedLines[scanned.file.path];
    if (!changed) return [];
    const file = splitFile(scanned, namedLines.get(scanned.file) ?? [], corpus);
    const features = computePassageFeatures(task, file);
    const isRight = file.passages.map(({ start, end }) => changed.some((line) => start <= line && line <= end));
    const credit = 1 / Object.keys(changedLines).length / isRight.filter(Boolean).length;
    const getStrengths = (index: number): number[] => FEATURES.map((name) => features[name][index] ?? 0);
    return [
      isRight.map((right, index) => ({
        strengths: getStrengths(index),
        fixedScore: PASSAGE_WEIGHTS.stackFrame * (features.stackFrame[index] ?? 0),
        credit: right ? credit : 0,
      })),
    ];
  });
}

function fitAndPrint(title: string, names: readonly string[], examples: readonly TrainingExample[]): void {
  const weights = fitWeights(examples, names.length);
  console.log(title);
  for (const [index, name] of names.entries()) console.log(`  ${name}: ${Number(weights[index]?.toFixed(2))},`);
}
