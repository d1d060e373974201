import stringWidth from 'string-width';
import { describe, expect, test } from 'vitest';
import { renderFakePane } from './fake-engine.js';

const toLines = (texts) => texts.map((text, at) => ({ text, number: at + 1 }));

function openInReader(lines, options) {
  const pane = renderFakePane({
    files: ['a.ts'],
    document: () => ({ title: 'a.ts', path: 'a.ts', lines }),
    ...options,
  });
  pane.press('v');
  return pane;
}

describe('a file', () => {
  const long = toLines(Array.from({ length: 10_000 }, (_, at) => (at % 4000 === 7 ? 'a Needle' : `line ${at + 1}`)));

  test('scrolls by screens and to either end, and requests colors for the visible block', () => {
    const pane = openInReader(long);
    pane.press('pgdn');
    expect(pane.screen()).not.toContain('line 10\n');
    pane.press('G');
    expect(pane.cursorLine()).toBe('›10000  line 10000');
    expect(pane.subscription().colorBlock).toBe(66);
    pane.press('g');
    expect(pane.cursorLine()).toBe('›    1  line 1');
    expect(pane.actions()).toEqual([]);
  });

  test('search wraps around, and n writes a note again once the search has ended', () => {
    const pane = openInReader(long);
    pane.press('/', ...'needle', 'enter', 'n');
    expect(pane.screen()).toMatch(/2 of 3 matches[\s\S]*› 4008/);
    pane.press('N', 'N');
    expect(pane.cursorLine()).toContain('8008');
    pane.press('esc', 'n');
    expect(pane.screen()).toMatch(/\nNote on a\.ts:8008:/);
    pane.press('esc', '/', ...'NEEDLE', 'enter');
    expect(pane.screen()).toContain('No matches for "NEEDLE".');
    pane.press('/', ...':77', 'enter');
    expect(pane.cursorLine()).toContain('line 77');
  });

  test('selected lines are picked, noted or copied, by keys or by a drag', () => {
    const pane = openInReader([...toLines(['one', 'two', 'three']), { text: '  four', source: '\tfour', number: 4 }]);
    pane.press('j', 'j', 'v', 'k', 'space', 'shift-down', 'n', 'x', 'enter');
    const lines = { path: 'a.ts', range: [2, 3], firstLineText: 'two' };
    expect(pane.actions()).toEqual([
      { kind: 'pickLines', lines },
      { kind: 'note', text: 'x', on: lines },
    ]);
    pane.sendMouse('press', 'three');
    pane.sendMouse('drag', 'four');
    pane.press('y');
    expect(pane.effects.at(-1)).toEqual({ type: 'copy', text: 'three\n\tfour\n' });
  });

  test('a line that is taller than the screen can be read to its end, and wide characters stay whole', () => {
    const text = Array.from({ length: 150 }, (_, at) => `棚${at}`).join('');
    const pane = openInReader(toLines([text, 'after']), { columns: 30, rows: 8 });
    const seen = new Set();
    while (!pane.cursorLine().includes('after')) {
      for (const row of pane.screen().split('\n').slice(2, 7)) seen.add(row.slice(2).trim());
      expect(
        Math.max(
          ...pane
            .screen()
            .split('\n')
            .map((row) => stringWidth(row)),
        ),
      ).toBeLessThanOrEqual(30);
      pane.press('j');
    }
    for (const row of pane.screen().split('\n').slice(2, 7)) seen.add(row.slice(2).trim());
    expect([...seen].join('')).toBe(`${text}after`);
  });

  test('stale colors are not applied to a line that has changed', () => {
    const colors = new Map([1, 2].map((number) => [`\n${number}`, { text: 'const a', runs: [[0, 5, 'keyword']] }]));
    const pane = openInReader(toLines(['const a', 'other b']), { view: { colors } });
    expect(pane.styledScreen()).toContain('\x1b[35mconst\x1b[0m a');
    expect(pane.styledScreen()).toContain(' other b');
  });

  test('closing the help restores the position in the file', () => {
    const pane = openInReader(long);
    pane.press('G', '?');
    expect(pane.screen()).toContain('Help');
    pane.press('esc');
    expect(pane.cursorLine()).toContain('line 10000');
  });
});

describe('a review', () => {
  const buildFileLines = (path) => [
    { text: path, kind: 'file', path, file: { counts: [{ text: '+1 −1' }], isRead: false, version: `of ${path}` } },
    { text: 'total', kind: 'hunk', path, anchorLine: 4 },
    { text: 'function total() {', number: 4, oldNumber: 3, path },
    { text: '  return 1;', kind: 'removed', number: 5, anchorLine: 5, path, isLandmark: true },
    { text: '  return 2;', kind: 'added', number: 5, path },
  ];
  const diff = { title: 'Unread', diff: 'diff:unreviewed', lines: ['a.ts', 'b.ts'].flatMap(buildFileLines) };

  function openReview(options) {
    const document = ({ kind, row }) =>
      kind === 'diff' ? diff : { title: row ?? kind, path: row, canRevert: true, lines: toLines(['whole']) };
    const pane = renderFakePane({ document, ...options });
    pane.press('r');
    return pane;
  }

  test('opens with r, and jumps between hunks and files', () => {
    const pane = openReview({ columns: 40, rows: 13 });
    pane.press(']', ']');
    expect(`\n${pane.screen()}`).toMatchInlineSnapshot(`
      "
      shop  ████░░ 19.4k/32k tokens
      ─ Unread ───────────────── file 2 of 2 ─
       ━ a.ts ━━━━━━━━━━━━━━━━━━━━━━━━━ +1 −1
       ── total ──────────────────────────────
       4  function total() {
       5−   return 1;
       5+   return 2;
       ━ b.ts ━━━━━━━━━━━━━━━━━━━━━━━━━ +1 −1
       ── total ──────────────────────────────
       4  function total() {
      ›5−   return 1;
       5+   return 2;
      ] hunk  r mark read  n note  ? help"
    `);
    pane.press('{', '{');
    expect(pane.cursorLine()).toContain('a.ts');
  });

  test('marking as read sends the displayed version, and moves to the next file', () => {
    const pane = openReview();
    pane.press(']', 'r');
    expect(pane.actions()).toEqual([{ kind: 'markRead', path: 'a.ts', version: 'of a.ts', isRead: true }]);
    expect(pane.cursorLine()).toContain('b.ts');
  });

  test('a note is attached to current lines, or quotes removed ones', () => {
    const pane = openReview();
    pane.press(']', 'n', 'x', 'enter', 'k', 'v', 'G', 'n', 'y', 'enter');
    expect(pane.actions().map(({ on }) => on)).toEqual([
      { path: 'a.ts', range: [5, 5], removed: '  return 1;' },
      { path: 'a.ts', range: [4, 5], firstLineText: 'function total() {' },
    ]);
  });

  test('Enter opens the whole file, and Esc returns to the same line', () => {
    const pane = openReview();
    pane.press('G', 'enter');
    expect(pane.subscription().document.target).toEqual({ kind: 'row', row: 'b.ts', line: 5 });
    pane.press('esc');
    expect(pane.screen()).toMatch(/b\.ts ━[\s\S]*›5\+ +return 2/);
  });

  test('a wide pane lists the files beside it, and a press goes to one', () => {
    const pane = openReview({ columns: 120 });
    pane.sendMouse('press', '  b.ts');
    expect(pane.screen()).toMatch(/0 of 2 files read[\s\S]*\n› +b\.ts[\s\S]*›━ b\.ts/);
  });

  test('from 160 columns on it is side by side, and the cursor keeps its line when that changes', () => {
    const pane = openReview({ columns: 159 });
    pane.press(']', ']');
    expect(pane.screen()).toMatch(/│›5− +return 1;\n/);
    pane.store.dispatch({ type: 'resize', size: { columns: 160, rows: 18 } });
    expect(pane.screen()).toMatch(
      /b\.ts ━.*\n.*\n.*│ 3 +function total\(\) \{ +│4 +function.*\n.*│›5− +return 1; +│5\+ +return 2;/,
    );
    pane.press('[');
    expect(pane.screen()).toMatch(/│›5−[\s\S]*b\.ts ━/);
    pane.press('v', 'y');
    expect(pane.effects.at(-1)).toEqual({ type: 'copy', text: '  return 1;\n  return 2;\n' });
    pane.press('|');
    expect(pane.screen()).toMatch(/│›5\+ +return 2;\n/);
  });

  test('R marks the displayed versions of all files', () => {
    const pane = openReview();
    pane.press('R');
    const files = ['a.ts', 'b.ts'].map((path) => ({ path, version: `of ${path}` }));
    expect(pane.actions()).toEqual([{ kind: 'markAllRead', files }]);
  });

  test('x asks about the hunk, and only Enter reverts it, with the typed reason', () => {
    const pane = openReview();
    pane.press(']', 'x', ...'qu', 'esc', 'X', 'backspace');
    expect([pane.actions(), pane.cursorLine()]).toEqual([[], expect.stringContaining('return 1')]);
    pane.pressWithoutAnswer('x', ...'quit', 'enter');
    const { serial, subject } = pane.subscription().document.target;
    expect([pane.actions(), subject]).toEqual([
      [],
      { kind: 'hunk', path: 'a.ts', version: 'of a.ts', side: 'old', line: 5 },
    ]);
    pane.answer();
    expect(pane.actions()).toEqual([{ kind: 'revert', serial, reason: 'quit' }]);
  });

  test('Esc cancels a revert whose consequences are still loading, even after Enter', () => {
    const pane = openReview();
    pane.pressWithoutAnswer('X', 'enter', 'esc');
    pane.answer();
    expect([pane.actions(), pane.cursorLine()]).toEqual([[], expect.stringContaining('a.ts')]);
  });

  test('x on a selection asks about its changed lines in every file', () => {
    const pane = openReview();
    pane.press(']', 'j', 'v', ']', 'x');
    expect(pane.subscription().document.target.subject.files).toMatchObject([
      { path: 'a.ts', removed: [], added: [5] },
      { path: 'b.ts', removed: [5], added: [] },
    ]);
  });

  test('d opens a definition, and Esc returns to the same line', () => {
    const pane = openReview();
    pane.press('G', 'd');
    expect(pane.actions()).toMatchObject([{ kind: 'goToDefinition', lines: { path: 'b.ts', range: [5, 5] } }]);
    pane.finish({ read: { kind: 'row', row: 'c.ts', line: 1 } });
    pane.answer();
    expect(pane.cursorLine()).toContain('whole');
    pane.press('esc');
    expect(pane.screen()).toMatch(/b\.ts ━[\s\S]*›5\+ +return 2/);
  });

  test('files of one name keep the folders that tell them apart', () => {
    const paths = ['apps/shop/src/components/forms/index.ts', 'apps/admin/src/components/forms/index.ts'];
    const pane = openReview({ columns: 110, document: () => ({ ...diff, lines: paths.flatMap(buildFileLines) }) });
    expect(pane.screen()).toMatch(/\n› +shop\/…\/index\.ts .*\n +admin\/…\/index\.ts /);
  });

  test.each(['indexed', 'rgb'])(
    'changed lines have a background and syntax colors on an unknown %s terminal',
    (depth) => {
      const colors = new Map([
        ['a.ts\n5', { text: '  return 2;', runs: [[2, 8, 'keyword']], changedWords: [[9, 10]] }],
      ]);
      const screen = openReview({ depth, view: { colors } }).styledScreen().replaceAll('\x1b', '');
      const [, line, word] = /\[(48;[\d;]+?);38;5;255;38;5;\d+mreturn.*?\[(48;[\d;]+?);38;5;255m2/.exec(screen);
      expect(word).not.toBe(line);
    },
  );

  test('changed lines are pale, with dark text, if an unreported background is said to be light', () => {
    const screen = openReview({ status: { background: 'light' } }).styledScreen();
    expect(screen).toContain('\x1b[48;5;194;38;5;234m   return 2;');
  });

  test('the footer offers only the keys that work on the current line', () => {
    const lines = [{ text: 'A warning.', kind: 'remark' }, ...buildFileLines('a.ts')];
    lines[1].file.isRead = true;
    const pane = openReview({ columns: 190, document: () => ({ ...diff, lines }) });
    const getFooter = () => pane.screen().split('\n').at(-1);
    expect(getFooter()).not.toMatch(/mark|all read|context|\} file/);
    pane.press('j');
    expect(getFooter()).toMatch(/r mark unread.*\+ context/);
  });

  test('at 30x8, a confirmation still says what it asks and which key does it', () => {
    const pane = openReview({ columns: 30, rows: 8 });
    pane.document = () => ({ title: 'Revert examples/body.mjs in turn 2', canRevert: true, lines: [] });
    pane.press('X');
    expect(pane.screen()).toMatch(/─ Revert .* enter reverts ─/);
  });

  test('without color, signs and underlines still show the change', () => {
    const colors = new Map([['a.ts\n5', { text: '  return 2;', runs: [], changedWords: [[9, 10]] }]]);
    const pane = openReview({ depth: 'none', view: { colors } });
    expect(pane.screen()).toMatch(/5− +return 1;\n 5\+ +return 2;/);
    expect(pane.styledScreen()).toContain('\x1b[1;4m2');
  });
});
