import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startConversation } from '../agents/support/hooks.js';
import { openEngine } from './open-engine.js';
import { formatLines, openTurn } from './open-turn.js';

const STEPS = Array.from({ length: 30 }, (_, at) => `step${at + 1}();\r\n`).join('');
const EDITED = STEPS.replace('step2(', 'first(').replace('step25();', 'second();\r\nthird();');

async function openEditedTurn(files = { 'a.ts': STEPS }, changes = { 'a.ts': EDITED }) {
  const pane = await openTurn(files, changes);
  const { lines } = pane.view.document;
  let serial = 0;
  return Object.assign(pane, {
    shown: (path) => ({ path, version: lines.find((line) => line.file && line.path === path).file.version }),
    ask: (subject) => pane.read({ kind: 'revert', serial: ++serial, subject }),
    confirm: (reason = '') => pane.act({ kind: 'revert', serial, reason }),
  });
}

test('a hunk is written only once it is confirmed, u brings it back, and the agent hears the reason', async () => {
  const pane = await openEditedTurn();
  const subject = { kind: 'hunk', ...pane.shown('a.ts'), side: 'new', line: 23 };
  const lines = formatLines(await pane.ask(subject));
  expect(lines.filter((line) => /^[-+]/.test(line))).toEqual(['-step25();', '+second();', '+third();']);
  expect(pane.project.read('a.ts')).toBe(EDITED);
  expect(await pane.confirm()).toEqual({ message: 'Reverted changes in a.ts. u undoes it.' });
  expect(pane.project.read('a.ts')).toBe(STEPS.replace('step2(', 'first('));
  expect(await pane.act({ kind: 'undo' })).toEqual({ message: 'Undid the revert in a.ts.' });
  expect(pane.project.read('a.ts')).toBe(EDITED);
  expect((await pane.confirm()).error).toMatch(/no longer open/);
  await pane.ask(subject);
  await pane.confirm('keep step 25');
  expect((await pane.prompt('go on')).text).toContain('keep step 25');
});

test('u undoes a revert from before the pane started, after the picks that came later', async () => {
  const pane = await openEngine(
    { 'a.ts': STEPS },
    {
      async prepare(project) {
        project.ok('connect', 'codex');
        await startConversation(project.root, 'codex').prompt('change it');
        project.write({ 'a.ts': EDITED });
        project.ok('revert', '--no-graph');
        project.ok('enable', 'a.ts');
      },
    },
  );
  await pane.act({ kind: 'undo' });
  expect([pane.picks(), pane.project.read('a.ts')]).toEqual([[], STEPS]);
  expect(await pane.act({ kind: 'undo' })).toEqual({ message: 'Undid the revert in a.ts.' });
  expect(pane.project.read('a.ts')).toBe(EDITED);
  expect(await pane.act({ kind: 'undo' })).toEqual({ message: 'Nothing to undo.' });
});

test('selected lines go, and their neighbors stay', async () => {
  const pane = await openEditedTurn();
  await pane.ask({ kind: 'lines', files: [{ ...pane.shown('a.ts'), removed: [], added: [26] }] });
  await pane.confirm();
  expect(pane.project.read('a.ts')).toBe(EDITED.replace('third();\r\n', ''));
});

test('the confirmation shows what would break, and the whole turn breaks nothing', async () => {
  const changes = {
    'save.ts': 'export function save() {}\n',
    'route.ts': "import { save } from './save.js';\nsave();\n",
  };
  const pane = await openEditedTurn({ 'route.ts': '' }, changes);
  const ofFile = formatLines(await pane.ask({ kind: 'file', ...pane.shown('save.ts') })).join('\n');
  expect(ofFile).toMatch(/!route\.ts:1 [\s\S]*delete +save\.ts/);
  const ofTurn = await pane.ask({ kind: 'lastTurnOfFile', path: 'save.ts' });
  expect(ofTurn).toMatchObject({ title: 'Revert turn 1', prompt: 'change it', canRevert: true });
  expect(formatLines(ofTurn).filter((line) => line[0] === '!')).toEqual([]);
  await pane.confirm();
  expect([existsSync(pane.project.path('save.ts')), pane.project.read('route.ts')]).toEqual([false, '']);
});

test('a file that was saved after it was shown is a conflict, before or after the confirmation opens', async () => {
  const pane = await openEditedTurn();
  const subject = { kind: 'file', ...pane.shown('a.ts') };
  await pane.ask(subject);
  pane.project.write({ 'a.ts': `${EDITED}later();\r\n` });
  expect((await pane.confirm()).error).toMatch(/^Nothing was changed\. a\.ts: /);
  expect(await pane.ask(subject)).toMatchObject({ title: 'Cannot revert a.ts', canRevert: false });
  expect((await pane.confirm()).error).toBeDefined();
  expect(pane.project.read('a.ts')).toBe(`${EDITED}later();\r\n`);
});
