import { describe, expect, test } from 'vitest';
import { getCaretPosition } from '../../components/prompt-line.js';
import { usesMouse } from '../../components/state/state.js';
import { renderFakePane } from './fake-engine.js';

const MANY_FILES = Array.from({ length: 200 }, (_, at) => `f${String(at).padStart(3, '0')}.ts`);

describe('input', () => {
  test('fast typing is split into keys', async () => {
    const pane = renderFakePane({ files: MANY_FILES });
    pane.stdin.write('jjj \x1b[B\x1b[Bk\r');
    await expect.poll(pane.actions).toEqual([{ kind: 'toggle', row: 'f003.ts' }]);
    expect(pane.store.getState().overlay).toEqual({ kind: 'detail', row: 'f004.ts' });
  });

  test('pasted text is attached or inserted into the prompt, and never runs as keys', () => {
    const pane = renderFakePane();
    pane.stdin.write('\x1b[200~c q\x1b[201~');
    pane.stdin.write('s\x1b[200~TypeError\r  at total\x1b[201~\r');
    expect(pane.actions()).toEqual([
      { kind: 'attach', text: 'c q' },
      { kind: 'suggest', task: 'TypeError\n  at total' },
    ]);
  });

  test('keys are queued until the rows that they act on arrive', () => {
    const pane = renderFakePane();
    pane.pressWithoutAnswer('l', 'j', 'l', 'j', 'space', '/', ...'pool', 'enter', 'm');
    expect(pane.actions()).toEqual([]);
    pane.answer();
    expect(pane.actions()).toEqual([
      { kind: 'toggle', row: 'src/api/orders.ts' },
      { kind: 'cycleLevel', row: 'src/db/pool.ts' },
    ]);
  });

  test('Esc works even when another key follows it immediately', async () => {
    const pane = renderFakePane();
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

  test('Option with an arrow does nothing in the tree, instead of running the b or d command', () => {
    const pane = renderFakePane();
    pane.stdin.write('\x1bb\x1bd');
    expect(pane.effects).toEqual([]);
  });

  test('G goes to the end, and gg to the start with one rebuild', () => {
    const pane = renderFakePane({ files: MANY_FILES });
    pane.press('G');
    expect(pane.cursorLine()).toContain('f199.ts');
    pane.press('g');
    pane.finish({});
    pane.press('g');
    expect(pane.cursorLine()).toContain('f000.ts');
    expect(pane.screen()).not.toContain('Entry points');
    expect(pane.actions()).toEqual([{ kind: 'rebuild' }]);
  });

  test('Ctrl-C bypasses queued keys', () => {
    const pane = renderFakePane();
    pane.pressWithoutAnswer('l', 'j', 'ctrl-c');
    expect(pane.effects).toEqual([{ type: 'quit' }]);
  });
});

describe('tree', () => {
  test('Left moves to the parent, then folds it', () => {
    const pane = renderFakePane();
    pane.press('l', 'l', 'h');
    expect(pane.cursorLine()).toContain('▾ [ ] src/');
    pane.press('h');
    expect(pane.screen()).not.toContain('api/');
  });

  test('the cursor stays on its file and its screen row when files are added above', () => {
    const pane = renderFakePane({ files: MANY_FILES });
    pane.press('pgdn', 'pgdn', 'k');
    const before = pane.screen();
    pane.files = ['a.ts', 'b.ts', ...MANY_FILES];
    pane.answer();
    expect(pane.screen()).toBe(before);
  });

  test('the cursor returns to a file that is deleted and written again', () => {
    const pane = renderFakePane({ files: MANY_FILES });
    pane.press('j', 'j');
    pane.files = MANY_FILES.filter((file) => file !== 'f002.ts');
    pane.answer();
    pane.files = ['a.ts', ...MANY_FILES];
    pane.answer();
    expect(pane.cursorLine()).toContain('f002.ts');
  });

  test('a pick shows at once, and is reverted if it fails', () => {
    const pane = renderFakePane();
    pane.press('space');
    expect(pane.cursorLine()).toContain('[M] src/');
    pane.press('m');
    expect(pane.cursorLine()).toContain('[W] src/');
    for (const actionId of [1, 2]) pane.store.dispatch({ type: 'done', actionId, outcome: { error: 'not saved' } });
    expect(pane.cursorLine()).toContain('[ ] src/');
  });

  test('Enter on an entry point jumps to it', () => {
    const pane = renderFakePane();
    pane.press('tab', 'j', 'enter');
    expect(pane.cursorLine()).toMatch(/\[ \] users\.ts/);
  });
});

describe('the find line', () => {
  test('runs a command, with or without a second slash', () => {
    const pane = renderFakePane();
    for (const line of ['codebase enable src/*', '/codebase-memory refresh', 'graph'])
      pane.press('/', ...line, 'enter');
    expect(pane.actions()).toEqual([
      { kind: 'command', line: '/codebase enable src/*' },
      { kind: 'command', line: '/codebase-memory refresh' },
      { kind: 'rebuild' },
    ]);
  });

  test('still finds a file that is named like a command', () => {
    const pane = renderFakePane({ files: ['a.ts', 'graph.ts'] });
    pane.press('/', ...'graph', 'down', 'enter');
    expect(pane.cursorLine()).toContain('[ ] graph.ts');
  });

  test('can be edited at any caret position', () => {
    const pane = renderFakePane();
    pane.press('/', ...'one two🙂', 'backspace', 'home', 'delete', 'right', 'X', 'end', 'ctrl-w', 'y');
    expect(pane.screen()).toMatch(/\n\/nXe y {2}/);
  });
});

describe('typing', () => {
  const getPromptWithCaret = (pane) => `${pane.store.getState().prompt.before}|${pane.store.getState().prompt.after}`;

  test.each([
    ['\x1bb', 'fix cart.|größe'],
    ['\x1b[1;5D\x1b[1;3D', 'fix |cart.größe'],
    ['\x01\x1bf\x1b[1;5C', 'fix cart|.größe'],
    ['\x1b\x7f', 'fix cart.|'],
    ['\x17', 'fix |'],
    ['\x01\x1bd', '| cart.größe'],
    ['\x15\x19', 'fix cart.größe|'],
    ['\x1bx\x1b[15~\x1b[I\x1b]11;rgb:0/0/0\x07', 'fix cart.größe|'],
  ])('%j leaves %s', (bytes, line) => {
    const pane = renderFakePane();
    pane.stdin.write(`sfix cart.größe${bytes}`);
    expect(getPromptWithCaret(pane)).toBe(line);
  });

  test('Backspace erases a whole emoji, and the caret is positioned in cells', () => {
    const pane = renderFakePane();
    pane.stdin.write('/本棚👨‍👩‍👧\x7f\x1b[D');
    expect(getPromptWithCaret(pane)).toBe('本|棚');
    expect(getCaretPosition(pane.store.getState())).toEqual({ x: 3, y: 17 });
    pane.press('esc');
    expect(getCaretPosition(pane.store.getState())).toBeUndefined();
  });

  test('a task left with Esc, and a note that failed to save, are restored as drafts', () => {
    const pane = renderFakePane();
    pane.press('s', ...'half', 'esc', 's');
    expect(getPromptWithCaret(pane)).toBe('half|');
    pane.press('esc', 'n', ...'mine', 'enter');
    pane.finish({ error: 'not saved' });
    pane.press('n');
    expect(getPromptWithCaret(pane)).toBe('mine|');
  });

  test('a note in the tree is attached to the file only after Tab', () => {
    const pane = renderFakePane();
    pane.press('G', 'n', 'a', 'enter', 'n', 'tab', 'b', 'enter');
    expect(pane.actions().map(({ on }) => on)).toEqual([undefined, 'README.md']);
  });
});

describe('lists', () => {
  test('the a key picks the active list, and the whole project only in the tree', () => {
    const pane = renderFakePane({ files: ['a.ts', 'b.ts'] });
    pane.press('a', 'tab', 'a');
    expect(pane.actions()).toEqual([
      { kind: 'toggle', row: '' },
      { kind: 'toggleAll', rows: ['a.ts', 'b.ts'] },
    ]);
  });

  test('after a quick search, picking all waits for the full one, and the cursor is on its best match', () => {
    const pane = renderFakePane({ files: ['cart.ts'] });
    pane.isFindPartial = true;
    pane.press('/', 'a', 'shift-tab');
    expect(pane.actions()).toEqual([]);
    Object.assign(pane, { isFindPartial: false, files: ['a.ts', 'cart.ts'] }).answer();
    expect(pane.actions()).toEqual([{ kind: 'toggleAll', rows: ['a.ts', 'cart.ts'] }]);
    expect(pane.cursorLine()).toContain(' a.ts');
  });

  test('in find, Space types a space until the cursor has moved, and Shift-Tab picks all', () => {
    const pane = renderFakePane({ files: ['a b.ts', 'a b.md'] });
    pane.press('/', 'a', 'space', 'b', 'down', 'space', 'shift-tab');
    expect(pane.actions()).toEqual([
      { kind: 'toggle', row: 'a b.md' },
      { kind: 'toggleAll', rows: ['a b.ts', 'a b.md'] },
    ]);
  });

  test('closing the reader restores the find line and its cursor', () => {
    const pane = renderFakePane();
    pane.press('/', ...'orders', 'down', 'ctrl-v', 'j');
    expect(pane.screen()).toMatch(/›1 +text of test\/orders/);
    pane.press('q');
    expect(pane.screen()).toMatch(/› \[ \] test\/orders[\s\S]*\n\/orders/);
  });
});

describe('the mouse', () => {
  test('a press folds on the icon, picks on the checkbox, and selects and then opens on the name', () => {
    const pane = renderFakePane();
    pane.sendMouse('press', '▸ [ ] test/');
    pane.sendMouse('press', '[ ] README');
    expect(pane.actions()).toEqual([{ kind: 'toggle', row: 'README.md' }]);
    pane.sendMouse('press', 'orders.test');
    expect(pane.cursorLine()).toContain('orders.test.ts');
    pane.sendMouse('press', 'orders.test');
    expect(pane.cursorLine()).toContain('text of test/orders.test.ts');
  });

  test('the wheel scrolls, and a press on the top row does not scroll', () => {
    const pane = renderFakePane({ files: MANY_FILES });
    pane.sendMouse('wheelDown', 'f001');
    pane.sendMouse('press', 'f003');
    expect(pane.screen().split('\n')[2]).toMatch(/^›.*f003/);
  });

  test('a press on a panel enlarges it', () => {
    const pane = renderFakePane();
    pane.sendMouse('press', '214 files');
    expect(pane.screen()).toContain('Entry points');
  });

  test('capture is turned off by the config, and toggled by M', () => {
    const [usual, off] = [renderFakePane(), renderFakePane({ status: { mouse: false } })];
    const uses = () => [usual, off].map(({ store }) => usesMouse(store.getState()));
    expect(uses()).toEqual([true, false]);
    for (const pane of [usual, off]) pane.press('M');
    expect(uses()).toEqual([false, true]);
  });
});

describe('suggestions', () => {
  const suggestions = ['a.ts', 'b.ts', 'c.ts'].map((path) => ({
    path,
    level: 'whole',
    reasons: [`why ${path}`, 'more'],
    lines: [],
    tokens: 100,
    picks: [path],
  }));

  test('are edited, then accepted', () => {
    const pane = renderFakePane();
    pane.press('s', ...'fix', 'enter');
    pane.finish({ suggestions });
    expect(pane.screen()).toMatch(/3 files · 300.*\n.*\[W\] a\.ts +100\n +why a\.ts\n/);
    pane.press('space', 'j', 'm', 'enter');
    expect(
      pane
        .actions()
        .at(-1)
        .picks.map(({ path, level }) => `${path} ${level}`),
    ).toEqual(['b.ts tree', 'c.ts whole']);
  });

  test('show the total of the checked ones, and the a key checks all or none', () => {
    const pane = renderFakePane();
    pane.press('s', ...'fix', 'enter');
    pane.finish({ suggestions });
    const totals = ['space', 'a', 'a'].map((key) => {
      pane.press(key);
      return /\d files · \d+/.exec(pane.screen())[0];
    });
    expect(totals).toEqual(['2 files · 200', '3 files · 300', '0 files · 0']);
  });

  test('grow with +, and an unchecked one stays unchecked', () => {
    const pane = renderFakePane();
    pane.press('s', ...'fix', 'enter');
    pane.finish({ suggestions: suggestions.slice(0, 2) });
    pane.press('space', '+');
    pane.finish({ suggestions });
    expect(pane.screen()).toMatch(/\[ \] a\.ts[\s\S]*\[W\] c\.ts/);
    pane.press('+');
    pane.finish({ suggestions });
    expect(pane.actions().map(({ tokens }) => tokens)).toEqual([undefined, 8000, 16_000]);
    expect(pane.screen()).toContain('Nothing more matches');
  });

  test('keep a long reason to one line, and show no percentage', () => {
    const pane = renderFakePane({ columns: 40, rows: 8 });
    pane.press('s', ...'fix', 'enter');
    pane.finish({ suggestions: suggestions.map((each) => ({ ...each, reasons: ['word '.repeat(30)] })) });
    expect(pane.screen()).toMatch(/3 files · 300 tokens ─\n.*a\.ts.*\n +word.*…\n.*b\.ts/);
  });

  test('do not appear after Esc', () => {
    const pane = renderFakePane();
    pane.press('s', ...'fix', 'enter', 'esc');
    pane.finish({ suggestions });
    expect(pane.screen()).not.toContain('Suggestions');
  });
});

test('select confirms with Enter, leaves with Esc, and ignores the keys that would save a change', () => {
  const pane = renderFakePane({ mode: 'select' });
  pane.press('u', 'b', 'g', '+', 'C', 'enter', 'esc');
  expect(pane.actions()).toEqual([{ kind: 'saveSelection' }]);
  expect(pane.effects.at(-1)).toEqual({ type: 'quit', exitMessage: 'Nothing changed.' });
});

test('help can be read to its end at 30x8', () => {
  const pane = renderFakePane({ columns: 30, rows: 8 });
  pane.press('?');
  expect(pane.screen()).toMatch(/On this screen\n +space/);
  pane.press('end');
  expect(pane.screen()).toMatch(/100%[\s\S]*erased text\nesc back/);
});

test('help starts with the few keys of the screen from which it was opened', () => {
  const pane = renderFakePane();
  pane.press('p', '?');
  expect(pane.screen()).toMatch(
    /─ Help.*\n +On this screen\n +n +Save the current picks[\s\S]*\n +esc +Go back\n\n +Legend/,
  );
});
