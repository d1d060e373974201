import type { TextIndexFile } from '../../store/text/text-reader.js';
import type { ParsedTask } from '../task.js';
import type { RankingSignal } from './signal.js';

const AUXILIARY_FOLDER = /(?:^|\/)(examples?|docs?|bench\w*|playgrounds?|samples?|demos?|fixtures?|scripts?|deps)\//;
const ABOUT_TESTS = /\b(tests?|specs?|flaky|coverage)\b/i;
const ABOUT_OTHERS = /\b(docs?|documentation|readme|changelog|ci|workflows?|dockerfile|translations?)\b/i;

/** Scores each file by what makes it likely to change regardless of its words: size, folder and role. */
export function computePriorSignals(
  { title }: ParsedTask,
  files: readonly TextIndexFile[],
): Record<'size' | 'auxiliaryFolder' | 'notSource', RankingSignal> {
  const createSignal = (getStrength: (file: TextIndexFile) => number): RankingSignal => ({
    strengths: new Map(files.map((file) => [file, getStrength(file)])),
  });
  const penalties = { source: 0, test: ABOUT_TESTS.test(title) ? 0.3 : 1, other: ABOUT_OTHERS.test(title) ? 0.3 : 1.3 };
  return {
    size: createSignal(({ length }) => Math.log(10 + Math.min(length, 20_000))),
    auxiliaryFolder: createSignal(({ path, role }) => Number(role === 'source' && AUXILIARY_FOLDER.test(path))),
    notSource: createSignal(({ role }) => penalties[role]),
  };
}
