export interface TrainingChoice {
  /** The value of each feature whose weight is being fitted. */
  strengths: number[];
  /** The part of the score that comes from weights that are not being fitted. */
  fixedScore: number;
  /** The reward for ranking this choice first. It is zero for a wrong choice. */
  credit: number;
}

/** The candidate files or passages of one task. */
export type TrainingExample = TrainingChoice[];

const STEPS = 300;
const LEARNING_RATE = 0.05;
/** The strength of the penalty on the squared weights, which keeps those of rare features small. */
const RIDGE = 1;
const BETA1 = 0.9;
const BETA2 = 0.99;

/** Uses Adam to find the weights that maximize the softmax likelihood of each example's correct choices. */
export function fitWeights(examples: readonly TrainingExample[], size: number): number[] {
  const state = Array.from({ length: size }, () => ({ weight: 0, mean: 0, square: 0 }));
  const weights = (): number[] => state.map(({ weight }) => weight);
  for (let step = 1; step <= STEPS; step++) {
    const gradient = computeGradient(weights(), examples);
    for (const [index, parameter] of state.entries()) {
      const slope = gradient[index] ?? 0;
      parameter.mean = BETA1 * parameter.mean + (1 - BETA1) * slope;
      parameter.square = BETA2 * parameter.square + (1 - BETA2) * slope ** 2;
      parameter.weight -=
        (LEARNING_RATE * parameter.mean) /
        (1 - BETA1 ** step) /
        (Math.sqrt(parameter.square / (1 - BETA2 ** step)) + 1e-9);
    }
  }
  return weights();
}

function computeGradient(weights: readonly number[], examples: readonly TrainingExample[]): number[] {
  const gradient = weights.map((weight) => RIDGE * weight);
  for (const choices of examples) {
    const odds = choices.map(({ strengths, fixedScore }) =>
      Math.exp(strengths.reduce((sum, strength, index) => sum + strength * (weights[index] ?? 0), fixedScore)),
    );
    const totalOdds = odds.reduce((sum, value) => sum + value, 0);
    const totalCredit = choices.reduce((sum, { credit }) => sum + credit, 0);
    choices.forEach(({ strengths, credit }, choice) => {
      const error = (totalCredit * (odds[choice] ?? 0)) / totalOdds - credit;
      strengths.forEach((strength, index) => {
        gradient[index] = (gradient[index] ?? 0) + error * strength;
      });
    });
  }
  return gradient;
}
