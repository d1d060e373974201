import { expect, onTestFinished, test, vi } from 'vitest';
import { requestFromServer } from '../../src/agents/server.js';
import { AnswerPriority } from '../../src/base/answer-priority.js';
import { TIMING } from '../../src/base/timing.js';
import { Host } from '../../src/operations/host.js';
import { makeProject } from '../support/project.js';

function createPriority() {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  return { priority: new AnswerPriority(), work: vi.fn() };
}

test('background work runs at once, unless a command was just answered', async () => {
  const { priority, work } = createPriority();
  priority.runInBackground(work);
  expect(work).toHaveBeenCalledTimes(1);
  await priority.runAnswer(async () => priority.runInBackground(work));
  priority.runInBackground(work);
  vi.advanceTimersByTime(TIMING.answerQuiet - 1);
  expect(work).toHaveBeenCalledTimes(1);
  vi.advanceTimersByTime(1);
  expect(work).toHaveBeenCalledTimes(2);
});

test('an answer that never ends postpones background work only for a limited time', () => {
  const { priority, work } = createPriority();
  void priority.runAnswer(() => new Promise(() => {}));
  priority.runInBackground(work);
  expect(work).not.toHaveBeenCalled();
  vi.advanceTimersByTime(TIMING.longestDelay);
  expect(work).toHaveBeenCalledTimes(1);
});

test('a hook gets the current context while its rewrite is postponed', async () => {
  const project = makeProject({ 'tax.ts': 'export const rate = 7;\n' });
  const host = new Host(project.root);
  onTestFinished(() => host.close());
  const session = await host.session();
  await session.enable([{ name: 'tax.ts', level: 'whole' }]);
  await host.watch();
  await host.idle();
  vi.spyOn(host.project.priority, 'runInBackground').mockImplementation(() => {});
  project.write({ 'tax.ts': 'export const rate = 19;\n' });
  await requestFromServer(session.file.paths.folder, 'revision', null);
  expect(project.context()).toContain('rate = 19');
});
