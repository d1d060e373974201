import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { getLineId } from '../../src/pane/document.js';
import { computeDocumentColors } from '../../src/pane/reader/colors.js';
import { toNumberedLines } from '../../src/pane/reader/lines.js';
import { openEngine } from './open-engine.js';
import { formatLines } from './open-turn.js';

const TAX =
  'export function tax(net: number): number {\n  const rate = 7;\n  return net * rate;\n}\nexport const free = 0;\n';
const committed = { prepare: (project) => project.commit() };

describe('a file', () => {
  test('drops CR, expands tabs, escapes control characters and truncates long lines', async () => {
    const pane = await openEngine({ 'a.txt': `\tone\ttwo\r\n\x1b]0;title\x07\r\n${'x'.repeat(50_000)}\r\n` });
    const [first, second, third, ...rest] = (await pane.read({ kind: 'row', row: 'a.txt' })).lines;
    expect([first.text, second.text, rest]).toEqual(['  one   two', '\\x1b]0;title\\x07', []]);
    expect(third.text).toMatch(/^x{10000} … 40,000 more characters$/);
  });

  test('shows picked lines and notes at the current position of their text', async () => {
    const pane = await openEngine({ 'tax.ts': TAX });
    await pane.read({ kind: 'row', row: 'tax.ts' });
    await pane.act({ kind: 'pickLines', lines: { path: 'tax.ts', range: [2, 2], firstLineText: '  const rate = 7;' } });
    // The agent writes above while the user is still typing the note.
    pane.project.write({ 'tax.ts': `// Prices are net.\n${TAX}` });
    await expect.poll(() => pane.view.document.lines).toHaveLength(6);
    await pane.act({
      kind: 'note',
      text: 'round it',
      on: { path: 'tax.ts', range: [3, 3], firstLineText: '  return net * rate;' },
    });
    expect(formatLines(pane.view.document).slice(2, 5)).toEqual([
      '▌  const rate = 7;',
      '   return net * rate;',
      '»round it',
    ]);
    await pane.subscribe({ parentIds: ['', 'tax.ts'] });
    expect(pane.marks('tax.ts')[0]).toBe('L3 whole');
  });

  test('Space with no selection picks the symbol around the line, and unpicks it', async () => {
    const pane = await openEngine({ 'tax.ts': TAX });
    const action = { kind: 'toggleAround', lines: { path: 'tax.ts', range: [3, 3] } };
    await pane.act(action);
    expect(pane.picks()).toEqual(['tax.ts#tax']);
    await pane.act(action);
    expect(pane.picks()).toEqual([]);
  });

  test('its text is published before its colors', async () => {
    const pane = await openEngine({ 'tax.ts': TAX });
    await pane.read({ kind: 'row', row: 'tax.ts' });
    await expect.poll(() => pane.view.colors?.get('\n2').runs[0]).toEqual([2, 7, 'keyword']);
    const parts = pane.messages.flatMap(
      ({ changes = {} }) => ['document', 'colors'].filter((name) => changes[name]).join() || [],
    );
    expect(parts).toEqual(['document', 'colors']);
  });
});

describe('a diff', () => {
  const findHeading = (pane, path) => pane.view.document.lines.find((line) => line.file && line.path === path).file;

  test('a read mark covers only the displayed text, so a later edit stays unread', async () => {
    const pane = await openEngine({ 'tax.ts': TAX }, committed);
    pane.project.write({ 'tax.ts': TAX.replace('7', '19') });
    await pane.read({ kind: 'diff' });
    const { version } = findHeading(pane, 'tax.ts');
    pane.project.write({ 'tax.ts': TAX.replace('7', '19').replace('= 0', '= 1') });
    await expect.poll(() => formatLines(pane.view.document)).toContain('+export const free = 1;');
    await pane.act({ kind: 'markRead', path: 'tax.ts', version, isRead: true });
    expect(formatLines(pane.view.document).filter((line) => /^[+-]/.test(line))).toEqual([
      '-export const free = 0;',
      '+export const free = 1;',
    ]);
  });

  test('a file marked as read collapses to its heading, where it can be marked unread', async () => {
    const pane = await openEngine({ 'tax.ts': TAX }, committed);
    pane.project.write({ 'tax.ts': TAX.replace('7', '19') });
    await pane.read({ kind: 'diff' });
    const mark = { kind: 'markRead', path: 'tax.ts', version: findHeading(pane, 'tax.ts').version };
    await pane.act({ ...mark, isRead: true });
    expect(formatLines(pane.view.document).at(-1)).toBe('✓tax.ts');
    await pane.act({ ...mark, isRead: false });
    expect(formatLines(pane.view.document)).toContain('+  const rate = 19;');
  });

  test('a note on a deleted file quotes its lines', async () => {
    const pane = await openEngine({ 'tax.ts': TAX, 'b.ts': '' }, committed);
    rmSync(pane.project.path('tax.ts'));
    await pane.read({ kind: 'diff' });
    await pane.act({
      kind: 'note',
      text: 'still needed',
      on: { path: 'tax.ts', range: [1, 1], removed: 'const free = 0;' },
    });
    expect(pane.project.context()).toMatch(/tax\.ts, which is deleted: still needed[\s\S]*const free = 0;/);
  });

  test("a review's note on a whole file names the file without sending it", async () => {
    const pane = await openEngine({ 'tax.ts': TAX }, committed);
    await pane.act({ kind: 'note', text: 'split this', on: 'tax.ts', inReview: true });
    expect(pane.project.context()).toContain('tax.ts: split this');
    expect(pane.project.context()).not.toContain('const rate');
  });

  test('explains why there is no diff outside a git repository', async () => {
    const pane = await openEngine({ 'tax.ts': TAX }, { git: false });
    expect(formatLines(await pane.read({ kind: 'diff' }))[0]).toContain('not a git repository');
  });
});

describe('color', () => {
  async function highlight(document, block = 0) {
    let colors = new Map();
    for await (colors of computeDocumentColors(document, block));
    const get = (index) => colors.get(getLineId(document.lines[index], index));
    return {
      size: colors.size,
      listRuns: (index) => get(index).runs.map(([from, to, tone]) => `${tone} ${get(index).text.slice(from, to)}`),
      listWords: (index) => get(index).changedWords?.map((range) => get(index).text.slice(...range)),
    };
  }

  test('is computed only around the visible block', async () => {
    const colors = await highlight(
      { path: 'a.py', lines: toNumberedLines('def f():\n    return "x"\n\n'.repeat(3400)) },
      60,
    );
    expect(colors.listRuns(9001)).toEqual(['keyword return', 'string "x"']);
    expect(colors.size).toBe(450);
  });

  test.each([
    ['a template string', 'a.ts', 'const a = `', '`;', 'string'],
    ['a template string that a very long line opens', 'a.ts', `const a = \`${'x '.repeat(400)}`, '`;', 'string'],
    ['a comment', 'a.go', '/*', '*/', 'comment'],
    ['a docstring', 'a.py', '"""', '"""', 'string'],
  ])('of a hunk far inside %s comes from the whole file', async (_, path, opening, closing, tone) => {
    const toText = (word) => `${opening}\n${'if text\n\n'.repeat(400)}if ${word}\n${closing}\nreturn\n`;
    const pane = await openEngine({ [path]: toText('old') }, committed);
    pane.project.write({ [path]: toText('new') });
    await pane.read({ kind: 'diff' });
    const getRuns = (number) => pane.view.colors?.get(`${path}\n${number}`)?.runs;
    await expect
      .poll(() => [getRuns('-802'), getRuns(802), getRuns(804)])
      .toEqual([[[0, 6, tone]], [[0, 6, tone]], [[0, 6, 'keyword']]]);
  });

  test('Markdown keeps its lines, with the code in its fences colored', async () => {
    const lines = toNumberedLines('## Use\n- a **bold** `word`\n```sh\n# no heading\n```\n');
    const { listRuns } = await highlight({ path: 'a.md', lines });
    expect(listRuns(0)).toEqual(['dim ## ', 'heading Use']);
    expect(listRuns(1).filter((run) => !run.startsWith('dim'))).toEqual(['accent - ', 'strong bold', 'string word']);
    expect(listRuns(3)).toEqual(['comment # no heading']);
  });

  test('changed words are marked in a line that was changed, and not in one that was replaced', async () => {
    const lines = [
      { kind: 'removed', number: 1, text: 'return newOrder(cart, user);' },
      { kind: 'removed', number: 2, text: 'throw failure;' },
      { kind: 'added', number: 1, text: '// Orders are checked first.' },
      { kind: 'note', text: 'why?' },
      { kind: 'added', number: 2, text: 'return createOrder(cart, user);' },
    ];
    const { listWords } = await highlight({ lines });
    expect([0, 1, 2, 4].map(listWords)).toEqual([['newOrder'], undefined, undefined, ['createOrder']]);
  });
});
