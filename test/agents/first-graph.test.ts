import { expect, test } from 'vitest';
import { renderWithFirstGraph } from '../../src/operations/agents/first-graph.js';

/** Returns the remarks of the last render, for an index whose graph is done once `graph` resolves. */
async function render({ progress, graph = Promise.resolve(), timeLeft = 60_000 }) {
  const index = { hasGraph: false, progress, updateGraph: () => graph.then(() => (index.hasGraph = true)) };
  const renderNow = async () => ({ shortfall: { remarks: index.hasGraph ? [] : ['no summary'] } });
  return (await renderWithFirstGraph({ project: { index } }, renderNow, () => timeLeft)).shortfall.remarks;
}

test.each([
  [{ phase: 'parsing', done: 40, total: 100 }, []],
  [{ phase: 'resolving', done: 0, total: 100 }, []],
  [{ phase: 'parsing', done: 10, total: 100 }, ['no summary']],
  [{ phase: 'waiting', done: 0, total: 0 }, ['no summary']],
])('a prompt waits for a graph only if it is nearly built: %o', async (progress, remarks) => {
  expect(await render({ progress })).toEqual(remarks);
});

test('a prompt goes on without a graph that is not built in time', async () => {
  const progress = { phase: 'resolving', done: 0, total: 1 };
  expect(await render({ progress, graph: new Promise(() => {}), timeLeft: 250 })).toEqual(['no summary']);
});
