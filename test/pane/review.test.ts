import { chmodSync, rmSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { LIMITS } from '../../src/base/limits.js';
import { formatLines, openTurn } from './open-turn.js';

const toText = (lines) => `${lines.join('\n')}\n`;
const numbered = (count, name = 'step') => Array.from({ length: count }, (_, at) => `${name}${at + 1}();`);
const listChanges = (pane) => formatLines(pane.view.document).filter((line) => /^[-+▸?]/.test(line));
const listHeadings = (pane) => pane.view.document.lines.filter(({ file }) => file);

describe('the files of a review', () => {
  test('come in the order source, tests, the rest', async () => {
    const files = { 'README.md': 'a\n', 'a.test.ts': 'a();\n', 'z.ts': 'z();\n' };
    const pane = await openTurn({}, files);
    expect(listHeadings(pane).map(({ path }) => path)).toEqual(['z.ts', 'a.test.ts', 'README.md']);
  });

  test('say what changed besides their lines', async () => {
    const pane = await openTurn({ 'a.sh': 'a\n', 'b.txt': 'b\n', 'c.txt': 'c\n' }, { 'b.txt': 'b\r\n', 'c.txt': 'c' });
    chmodSync(pane.project.path('a.sh'), 0o755);
    await expect
      .poll(() => listChanges(pane).filter((line) => line[0] === '?'))
      .toEqual(['?now executable', '?line ends changed from LF to CRLF', '?no longer ends with a newline']);
  });

  test('say when another conversation may have changed them', async () => {
    const pane = await openTurn({ 'a.ts': 'a();\n' }, {});
    await pane.prompt('meanwhile', 'other');
    pane.project.write({ 'a.ts': 'b();\n' });
    await expect.poll(() => listChanges(pane)[0]).toMatch(/^\?author uncertain/);
  });

  test('an earlier turn opens with its prompt', async () => {
    const pane = await openTurn({}, { 'a.ts': 'a();\n' });
    await pane.prompt('and b');
    pane.project.write({ 'b.ts': 'b();\n' });
    expect(await pane.read({ kind: 'diff', name: 'diff:turn:1' })).toMatchObject({
      title: 'Turn 1',
      prompt: 'change it',
    });
    expect(listChanges(pane)).toEqual(['+a();']);
  });

  test('a save posts only the lines of the saved file', async () => {
    const files = Object.fromEntries(numbered(30).map((line, at) => [`f${at}.txt`, `${line}\n`]));
    const pane = await openTurn({}, files);
    await expect.poll(() => listHeadings(pane)).toHaveLength(30);
    const before = pane.messages.length;
    pane.project.write({ 'f15.txt': 'saved\n' });
    await expect.poll(() => listChanges(pane)).toContain('+saved');
    const posted = pane.messages
      .slice(before)
      .flatMap(({ changes, patches }) => [
        ...(changes?.document?.lines ?? []),
        ...(patches?.lines ?? []),
        ...(patches?.files ?? []),
      ]);
    expect([...new Set(posted.flatMap(({ path }) => path ?? []))]).toEqual(['f15.txt']);
    expect(listChanges(pane)).toHaveLength(30);
  });

  test('show more lines on request, up to the whole file', async () => {
    const pane = await openTurn(
      { 'a.ts': toText(numbered(200)) },
      { 'a.ts': toText(numbered(200).with(99, 'other();')) },
    );
    const counts = [];
    for (const adjustment of ['lessContext', 'moreContext', 'moreContext', 'moreContext', 'lessContext']) {
      await pane.act({ kind: 'adjustDiff', path: 'a.ts', adjustment });
      counts.push(pane.view.document.lines.filter(({ oldNumber }) => oldNumber).length);
    }
    expect(counts).toEqual([6, 20, 60, 199, 60]);
  });

  test('list the unchanged callers of a changed signature under the function', async () => {
    const files = {
      'tax.ts': 'export function tax(net: number) {\n  return net;\n}\n',
      'cart.ts': "import { tax } from './tax.js';\ntax(1);\n",
    };
    const pane = await openTurn(files, { 'tax.ts': files['tax.ts'].replace('number', 'number, rate = 7') });
    await expect
      .poll(() => formatLines(pane.view.document).join('\n'))
      .toMatch(/\+export function tax.*\n←unchanged caller cart\.ts:2 {2}tax\(1\);/);
  });
});

test('the Changes panel names the files that were too large to check', async () => {
  const { checkedCharacters } = LIMITS;
  onTestFinished(() => void Object.assign(LIMITS, { checkedCharacters }));
  Object.assign(LIMITS, { checkedCharacters: 10 });
  const pane = await openTurn({ 'a.ts': 'export const a = 1;\n' }, { 'a.ts': 'export const a = 2;\n' });
  await expect.poll(() => JSON.stringify(pane.view.changes.notices)).toMatch(/too large to check in full.*in a\.ts/);
});

describe('an unchanged caller', () => {
  const TAX = 'export function tax(net: number) {\n  return net;\n}\n';
  const CART = "import { tax } from './tax.js';\ntax(1);\n";
  const WITH_RATE = TAX.replace('number', 'number, rate = 7');
  const listCallers = (pane) =>
    formatLines(pane.view.document).flatMap((line) => /^←.*?(\S+:\d+)/.exec(line)?.[1] ?? []);

  test('stays listed in a large review while its file is edited elsewhere, until the call itself is', async () => {
    const others = Object.fromEntries(numbered(30).map((line, at) => [`f${at}.txt`, line]));
    const pane = await openTurn({ 'tax.ts': TAX, 'cart.ts': CART }, { ...others, 'tax.ts': WITH_RATE });
    await expect.poll(() => listCallers(pane)).toEqual(['cart.ts:2']);
    pane.project.write({ 'cart.ts': `// Cart.\n${CART}` });
    await expect.poll(() => listCallers(pane)).toEqual(['cart.ts:3']);
    pane.project.write({
      'tax.ts': WITH_RATE.replace('7', '8'),
      'cart.ts': `${CART.replace('1', '1, 2')}\n\ntax(3);\n`,
    });
    await expect.poll(() => listCallers(pane)).toEqual([]);
  });

  test('stays listed when a later turn edits the unread function again', async () => {
    const pane = await openTurn({ 'tax.ts': TAX, 'cart.ts': CART }, { 'tax.ts': WITH_RATE });
    await pane.prompt('go on');
    pane.project.write({ 'tax.ts': `${WITH_RATE}// More.\n`, 'cart.ts': `// Cart.\n${CART}` });
    await expect.poll(() => listCallers(pane)).toEqual(['cart.ts:3']);
  });
});

describe('a fold', () => {
  const unfold = (pane, path) => pane.act({ kind: 'adjustDiff', path, adjustment: 'toggleFolds' });

  test('hides a lock file until it is unfolded', async () => {
    const pane = await openTurn({ 'yarn.lock': 'a 1\n' }, { 'yarn.lock': 'a 2\n' });
    expect(listChanges(pane)).toEqual(['▸2 changed lines (lock file)']);
    await unfold(pane, 'yarn.lock');
    expect(listChanges(pane)).toEqual(['-a 1', '+a 2']);
    await unfold(pane, 'yarn.lock');
    expect(listChanges(pane)).toHaveLength(1);
  });

  test('leaves only the new block when code is indented into it', async () => {
    const indented = toText(['if (ready) {', ...numbered(4).map((line) => `  ${line}`), '}']);
    const pane = await openTurn({ 'a.ts': toText(numbered(4)) }, { 'a.ts': indented });
    expect(listChanges(pane)).toEqual(['▸4 lines changed only in whitespace', '+if (ready) {', '+}']);
    expect(formatLines(pane.view.document)).toContain('   step1();');
    await unfold(pane, 'a.ts');
    expect(listChanges(pane)).toHaveLength(10);
  });

  test.each([
    ['a.ts', 'f(a,b);\n', 'f( a, b );\n\n', true],
    ['a.py', 'x=1\n', 'x = 1  \n', true],
    ['a.ts', "f('a b');\n", "f('a  b');\n", false],
    ['a.ts', 'x = a - -b;\n', 'x = a--b;\n', false],
    ['a.ts', 'x = /a, b/;\n', 'x = /a,b/;\n', false],
    ['a.py', 'if a:\n  b()\nc()\n', 'if a:\n  b()\n  c()\n', false],
    ['a.yml', 'a:\n  b: 1\n', 'a:\nb: 1\n', false],
    ['a.sh', 'rm -r /tmp/a\n', 'rm -r / tmp/a\n', false],
  ])('hides whitespace only where it has no meaning: %s %j', async (path, before, after, isFolded) => {
    const pane = await openTurn({ [path]: before }, { [path]: after });
    expect(listChanges(pane).map((line) => line[0])).toEqual(isFolded ? ['▸'] : ['-', '+']);
  });

  test('stands for moved code at both ends, but not for a line that changed on the way', async () => {
    const [kept, moved] = [numbered(20, 'kept'), numbered(8)];
    const files = { 'a.ts': toText([...moved, ...kept]), 'b.ts': 'b();\n' };
    const pane = await openTurn(files, {
      'a.ts': toText(kept),
      'b.ts': toText(['b();', ...moved.with(7, 'other();')]),
    });
    expect(listChanges(pane)).toEqual([
      '▸7 lines moved to b.ts:2: step1();',
      '-step8();',
      '▸7 lines moved here from a.ts:1: step1();',
      '+other();',
    ]);
  });
});

describe('marks', () => {
  const listShown = (pane) => listHeadings(pane).map(({ path, file }) => ({ path, version: file.version }));
  const listUnread = (pane) => listHeadings(pane).flatMap(({ path, file }) => (file.isRead ? [] : path));

  test('marking all covers only the versions that were shown, and u takes it back', async () => {
    const pane = await openTurn({}, { 'a.ts': 'a();\n', 'b.ts': 'b();\n' });
    const files = listShown(pane);
    await pane.act({ kind: 'markAllRead', files });
    expect(listUnread(pane)).toEqual([]);
    expect(await pane.act({ kind: 'undo' })).toEqual({ goToFile: 'a.ts' });
    expect(listUnread(pane)).toEqual(['a.ts', 'b.ts']);
    pane.project.write({ 'b.ts': 'b();\nlater();\n' });
    await expect.poll(() => listChanges(pane)).toContain('+later();');
    await pane.act({ kind: 'markAllRead', files });
    expect(listChanges(pane)).toEqual(['+later();']);
  });

  test('u undoes marks and notes in reverse order, and no marks outside the review', async () => {
    const pane = await openTurn({}, { 'a.ts': 'a();\n', 'b.ts': 'b();\n' });
    const [a, b] = listShown(pane);
    await pane.act({ kind: 'markRead', ...a, isRead: true });
    await pane.act({ kind: 'note', text: 'why?' });
    await pane.act({ kind: 'markRead', ...b, isRead: true });
    await pane.act({ kind: 'undo' });
    expect([listUnread(pane), pane.picks()]).toEqual([['b.ts'], ['note:1']]);
    await pane.act({ kind: 'undo' });
    expect([listUnread(pane), pane.picks()]).toEqual([['b.ts'], []]);
    await pane.subscribe({});
    await expect.poll(() => pane.view.document).toBeUndefined();
    expect(await pane.act({ kind: 'undo' })).toEqual({ message: 'Nothing to undo.' });
  });
});

describe('from a line', () => {
  const SHOP = {
    'tax.ts': 'export const RATE = 7;\nexport function tax(net: number) {\n  return net * RATE;\n}\n',
    'cart.ts':
      "import { RATE, tax } from './tax.js';\nexport function total() {\n  return tax(1);\n}\nexport const both = tax(RATE);\n",
    'main.ts': "import { total } from './cart.js';\ntotal();\n",
  };
  const onLine = (path, line) => ({ path, range: [line, line], firstLineText: SHOP[path].split('\n')[line - 1] });
  const follow = async (pane, kind, lines) => formatLines(await pane.read((await pane.act({ kind, lines })).read));

  test('one definition opens, and several are listed', async () => {
    const pane = await openTurn(SHOP, {});
    expect(await pane.act({ kind: 'goToDefinition', lines: onLine('cart.ts', 3) })).toEqual({
      read: { kind: 'row', row: 'tax.ts', line: 2 },
    });
    const listed = await follow(pane, 'goToDefinition', onLine('cart.ts', 5));
    expect(listed.filter((line) => line.includes('.ts:'))).toEqual([' tax  tax.ts:2', ' RATE  tax.ts:1']);
    expect((await pane.act({ kind: 'goToDefinition', lines: onLine('cart.ts', 4) })).message).toMatch(/^No name/);
  });

  test('a line of a deleted file still leads to what it called', async () => {
    const pane = await openTurn(SHOP, {});
    rmSync(pane.project.path('main.ts'));
    await expect.poll(() => listChanges(pane)).toContain('-total();');
    const lines = { path: 'main.ts', range: [1, 1], removed: 'total();' };
    expect(await follow(pane, 'goToDefinition', lines)).toContain(' total (by name)  cart.ts:2');
  });

  test('callers are those of the declared function, or else of the called and the enclosing one', async () => {
    const pane = await openTurn(SHOP, {});
    expect(await follow(pane, 'listCallers', onLine('cart.ts', 2))).toEqual([
      ' total: 1 caller',
      ' top level  main.ts:2',
      ' total();',
      ' ',
    ]);
    const lines = await follow(pane, 'listCallers', onLine('cart.ts', 3));
    expect(lines.filter((line) => line.includes('caller'))).toEqual([' tax: 2 callers', ' total: 1 caller']);
  });
});
