import { describe, expect, test } from 'vitest';
import { drawnPane } from './fake-engine.js';

const many = Array.from({ length: 200 }, (_, at) => `f${String(at).padStart(3, '0')}.ts`);

describe('input', () => {
  test('fast typing is split into keys', async () => {
    const pane = drawnPane({ files: many });
    pane.stdin.write('jjj \x1b[B\x1b[Bk\r');
    await expect.poll(pane.actions).toEqual([{ kind: 'toggle', row: 'f003.ts' }]);
    expect(pane.store.getState().overlay).toEqual({ kind: 'detail', row: 'f004.ts' });
  });

  test('pasted text is not taken as keys, but goes into a prompt', () => {
    const pane = drawnPane();
    pane.stdin.write('\x1b[200~c q\x1b[201~');
    expect(pane.effects).toEqual([]);
    expect(pane.screen()).toContain('Paste ignored');
    pane.stdin.write('s\x1b[200~TypeError\r  at total\x1b[201~\r');
    expect(pane.actions()).toEqual([{ kind: 'suggest', task: 'TypeError\n  at total' }]);
  });

  test('keys that outrun the engine wait for their rows', () => {
    const pane = drawnPane();
    pane.rush('l', 'j', 'l', 'j', 'space', '/', ...'pool', 'enter', 'm');
    expect(pane.actions()).toEqual([]);
    pane.answer();
    expect(pane.actions()).toEqual([
      { kind: 'toggle', row: 'src/api/orders.ts' },
      { kind: 'cycle', row: 'src/db/pool.ts' },
    ]);
  });

  test('Esc counts even when another key comes hard on its heels', async () => {
    const pane = drawnPane();
    pane.press('tab', '?');
    pane.stdin.write('\x1b');
    await expect.poll(pane.screen).toContain('Entry points');
    pane.press('?');
    pane.stdin.write('\x1b\x1bj');
    await expect.poll(pane.cursorLine).toContain('test/');
    pane.press('?');
    pane.stdin.write('\x1bk');
    await expect.poll(pane.cursorLine).toContain('src/');
  });

  test('Ctrl-C does not wait', () => {
    const pane = drawnPane();
    pane.rush('l', 'j', 'ctrl-c');
    expect(pane.effects).toEqual([{ type: 'quit' }]);
  });
});

describe('tree', () => {
  test('Left steps out, then folds', () => {
    const pane = drawnPane();
    pane.press('l', 'l', 'h');
    expect(pane.cursorLine()).toContain('▾ [ ] src/');
    pane.press('h');
    expect(pane.screen()).not.toContain('api/');
  });

  test('the cursor follows its path, on the same line of the screen', () => {
    const pane = drawnPane({ files: many });
    pane.press('pgdn', 'pgdn', 'k');
    const before = pane.screen();
    pane.files = ['a.ts', 'b.ts', ...many];
    pane.answer();
    expect(pane.screen()).toBe(before);
  });

  test('the cursor returns to a file that is deleted and written again', () => {
    const pane = drawnPane({ files: many });
    pane.press('j', 'j');
    pane.files = many.filter((file) => file !== 'f002.ts');
    pane.answer();
    pane.files = ['a.ts', ...many];
    pane.answer();
    expect(pane.cursorLine()).toContain('f002.ts');
  });

  test('a pick shows at once, and is taken back if it fails', () => {
    const pane = drawnPane();
    pane.press('space');
    expect(pane.cursorLine()).toContain('[M] src/');
    pane.press('m');
    expect(pane.cursorLine()).toContain('[W] src/');
    for (const ticket of [1, 2]) pane.store.dispatch({ type: 'done', ticket, outcome: { error: 'not saved' } });
    expect(pane.cursorLine()).toContain('[ ] src/');
  });

  test('Enter on an entry point jumps to it', () => {
    const pane = drawnPane();
    pane.press('tab', 'j', 'enter');
    expect(pane.cursorLine()).toMatch(/\[ \] users\.ts/);
  });
});

describe('the find line', () => {
  test('runs a command, with or without a second slash', () => {
    const pane = drawnPane();
    for (const line of ['codebase enable src/*', '/codebase-memory refresh', 'graph'])
      pane.press('/', ...line, 'enter');
    expect(pane.actions()).toEqual([
      { kind: 'command', line: '/codebase enable src/*' },
      { kind: 'command', line: '/codebase-memory refresh' },
      { kind: 'rebuild' },
    ]);
  });

  test('still finds a file that is named like a command', () => {
    const pane = drawnPane({ files: ['a.ts', 'graph.ts'] });
    pane.press('/', ...'graph', 'down', 'enter');
    expect(pane.cursorLine()).toContain('[ ] graph.ts');
  });

  test('can be edited anywhere', () => {
    const pane = drawnPane();
    pane.press('/', ...'one two🙂', 'backspace', 'home', 'delete', 'right', 'X', 'end', 'ctrl-w', 'y');
    expect(pane.screen()).toMatch(/\/nXe y$/);
  });
});

describe('suggestions', () => {
  const proposal = ['a.ts', 'b.ts', 'c.ts'].map((path) => ({ path, level: 'whole', reasons: [`why ${path}`] }));

  test('are edited, then accepted', () => {
    const pane = drawnPane();
    pane.press('s', ...'fix', 'enter');
    pane.finish({ proposal });
    expect(pane.screen()).toMatch(/\[W\] a\.ts\n +why a\.ts/);
    pane.press('space', 'j', 'm', 'enter');
    expect(
      pane
        .actions()
        .at(-1)
        .picks.map(({ path, level }) => `${path} ${level}`),
    ).toEqual(['b.ts tree', 'c.ts whole']);
  });

  test('do not appear after Esc', () => {
    const pane = drawnPane();
    pane.press('s', ...'fix', 'enter', 'esc');
    pane.finish({ proposal });
    expect(pane.screen()).not.toContain('Suggestions');
  });
});

test('select confirms with Enter, leaves with Esc, and has no key that saves', () => {
  const pane = drawnPane({ mode: 'select' });
  pane.press('u', 'b', 'g', '+', 'C', 'enter', 'esc');
  expect(pane.actions()).toEqual([{ kind: 'confirm' }]);
  expect(pane.effects.at(-1)).toEqual({ type: 'quit', farewell: 'Nothing changed.' });
});

test('help can be read to its end at 30x8', () => {
  const pane = drawnPane({ columns: 30, rows: 8 });
  pane.press('?');
  expect(pane.screen()).toContain('Move down');
  pane.press('end');
  expect(pane.screen()).toMatch(/100%[\s\S]*the text\nesc back/);
});
