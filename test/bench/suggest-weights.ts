// Fits the weights of src/suggest/weights.ts, with and without history at once, and prints them.
// npm run measure -- suggest-weights [--back COMMITS] REPOSITORY[@COMMITS]…
import { gatherEvidence } from '../../src/suggest/evidence.js';
import { historyState } from '../../src/suggest/history/load.js';
import { openCorpus } from '../../src/suggest/open-corpus.js';
import { FITTED_WEIGHTS, type SignalName, WEIGHTS } from '../../src/suggest/weights.js';
import { type Example, fitWeights } from './suggest/fit.js';
import { isSource } from './suggest/replay.js';
import { type Trial, trialsOfCommandLine } from './suggest/trials.js';

const NAMES = Object.keys(FITTED_WEIGHTS) as SignalName[];
const SET_BY_HAND = (Object.keys(WEIGHTS) as SignalName[]).filter((name) => !NAMES.includes(name));
/** Most projects have a history. */
const SHARE_WITHOUT_HISTORY = 0.3;

const examples: Example[] = [];
for await (const trial of trialsOfCommandLine()) {
  examples.push(...(await examplesOf(trial, 1 - SHARE_WITHOUT_HISTORY)));
  trial.forgetHistory();
  examples.push(...(await examplesOf(trial, SHARE_WITHOUT_HISTORY)));
}
const weights = fitWeights(examples, NAMES.length);
for (const [at, name] of NAMES.entries()) console.log(`  ${name}: ${Number(weights[at]?.toFixed(2))},`);

async function examplesOf({ workspace, tasks }: Trial, share: number): Promise<Example[]> {
  const corpus = await workspace.query((index) => openCorpus(index, historyState(workspace.root)));
  return tasks.map(({ text, answer }) => {
    const { shortlist, signals } = gatherEvidence(text, corpus);
    return shortlist
      .filter(({ path }) => isSource(path))
      .map((file) => {
        const strengthOf = (name: SignalName): number => signals[name].strengths.get(file) ?? 0;
        return {
          strengths: NAMES.map(strengthOf),
          given: SET_BY_HAND.reduce((sum, name) => sum + WEIGHTS[name] * strengthOf(name), 0),
          credit: answer.includes(file.path) ? share / tasks.length / answer.length : 0,
        };
      });
  });
}
