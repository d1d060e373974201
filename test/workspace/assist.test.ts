import { expect, test } from 'vitest';
import { openProject } from '../support/workspace.js';

const FILES = { 'src/url.py': 'def get_path(url):\n    pass\n', 'lib/url.ts': 'export function getPathname() {}\n' };
const PATIENT = { reason: 'empty', deadlineMs: 60_000 };

async function withTelemetry() {
  const events = [];
  return { events, ...(await openProject(FILES, { telemetry: (event) => events.push(event) })) };
}

test('a hit lists symbols of a like name, those in the searched paths first', async () => {
  const { tools, events } = await withTelemetry();
  const text = await tools.assistSearch({ ...PATIENT, pattern: 'getPath|zebra', paths: ['lib'] });
  expect(text.split('\n').slice(1)).toEqual([
    'lib/url.ts:1 function getPathname  export function getPathname()',
    'src/url.py:1-2 function get_path  def get_path(url)',
  ]);
  expect(events).toEqual([{ type: 'hit', matches: 2, durationMs: expect.any(Number) }]);
});

test('it adds nothing when it is late, has no match or fails, and says which', async () => {
  const { tools, events, workspace } = await withTelemetry();
  expect(await tools.assistSearch({ ...PATIENT, pattern: 'getPath', deadlineMs: 0 })).toBeUndefined();
  for (const pattern of ['{', 'path to nowhere'])
    expect(await tools.assistSearch({ ...PATIENT, pattern })).toBeUndefined();
  await workspace.close();
  expect(await tools.assistSearch({ ...PATIENT, pattern: 'getPath' })).toBeUndefined();
  expect(events.map(({ type, reason }) => reason ?? type)).toEqual(['deadline', 'no pattern', 'no match', 'error']);
});

test('a callback that throws costs no answer', async () => {
  const telemetry = () => JSON.parse('{');
  const { tools } = await openProject(FILES, { telemetry });
  expect(await tools.assistSearch({ ...PATIENT, pattern: 'get_path' })).toContain('get_path(url)');
});
