import { describe, expect, test } from 'vitest';
import { changes } from '../../../src/operations/review/changes.js';
import { revert as revertCommand } from '../../../src/operations/review/revert.js';
import { turns } from '../../../src/operations/review/turns.js';
import { makeLines, openRevertible } from './support.js';

const A = makeLines('a');

describe('a turn', () => {
  test('goes, and an earlier edit to the same file stays', async () => {
    const { runTurn, revert, read, runOperation, lines, sh } = openRevertible({ 'a.txt': A, 'b.txt': 'b\n' });
    await runTurn("sed -i 's/line 3$/good/' a.txt");
    const index = sh('cksum .git/index; git for-each-ref');
    await runTurn("sed -i 's/line 20$/bad/' a.txt; rm b.txt; mkdir -p new/deep new/unused; echo x > new/deep/c.txt");
    await runTurn('true');
    expect(await revert()).toMatchObject({
      turns: [2],
      applied: true,
      files: [
        { path: 'a.txt', action: 'restore' },
        { path: 'b.txt', action: 'recreate' },
        { path: 'new/deep/c.txt', action: 'remove' },
      ],
    });
    expect(read('a.txt')).toBe(A.replace('line 3\n', 'good\n'));
    expect(sh('ls')).toBe('a.txt\nb.txt\n');
    expect(sh('cksum .git/index; git for-each-ref')).toBe(index);
    expect(await lines('diff:unreviewed')).toEqual({ 'a.txt': ['-a line 3', '+a good'] });
    expect((await runOperation(changes, { turn: 2 })).json).toMatchObject({
      files: [],
      reverted: ['a.txt', 'b.txt', 'new/deep/c.txt'],
    });
    expect((await revert()).turns).toEqual([1]);
    await expect(revert()).rejects.toThrow('No turn has changes left to revert');
  });

  test('is passed over if its work was already undone by hand', async () => {
    const { runTurn, revert, sh } = openRevertible({ 'a.txt': A, 'b.txt': 'b\n' });
    await runTurn('echo 1 >> a.txt');
    await runTurn('echo 2 >> b.txt');
    sh('git checkout -q b.txt');
    expect(await revert({ turn: 2 })).toMatchObject({ files: [], conflicts: [] });
    expect((await revert()).turns).toEqual([1]);
  });

  test('keeps later edits, also in a renamed file', async () => {
    const { runTurn, revert, read, sh, listHunkIds } = openRevertible({ 'a.txt': A, 'b.txt': makeLines('b') });
    await runTurn("mv a.txt moved.txt; sed -i 's/line 3$/first/' moved.txt b.txt");
    await runTurn("sed -i 's/line 20$/second/' moved.txt; mv b.txt c.txt");
    sh("sed -i 's/line 4$/mine/' moved.txt");
    expect((await revert({ turn: 1 })).conflicts).toEqual([]);
    expect(read('a.txt')).toBe(A.replace('line 4\n', 'mine\n').replace('line 20\n', 'second\n'));
    expect(read('c.txt')).toBe(makeLines('b'));
    expect(sh('ls')).toBe('a.txt\nc.txt\n');
    expect(await listHunkIds(1)).toEqual([]);
    await revert({ turn: 2 });
    expect([read('a.txt'), read('b.txt')]).toEqual([A.replace('line 4\n', 'mine\n'), makeLines('b')]);
  });

  test.each([
    ['a last line without a line end', 'a', 'a\nfirst\n', 'a\nfirst\nsecond\n', 'a\nsecond\n'],
    ['a BOM', '\ufeffa\nb\n', '\ufeffA\nb\n', '\ufeffnew\nA\nb\n', '\ufeffnew\na\nb\n'],
    ['CRLF', 'a\r\nb', 'a\r\nb\r\nc\r\n', 'a\r\nb\r\nc\r\nd', 'a\r\nb\r\nd'],
    ['converted line ends', 'a\nb\n', 'A\nb\n', 'A\r\nB\r\n', 'a\r\nB\r\n'],
  ])('keeps a later neighboring line intact in a file with %s', async (_, start, first, second, expected) => {
    const { runTurn, revert, read, write } = openRevertible({ 'a.txt': start });
    await runTurn(() => write({ 'a.txt': first }));
    await runTurn(() => write({ 'a.txt': second }));
    await revert({ turn: 1 });
    expect(read('a.txt')).toBe(expected);
  });

  test.each([
    ["sed -i 's/line 3$/x/' a.txt", "sed -i 's/a x/a y/' a.txt", 'a.txt', 'later edits overlap'],
    ["sed -i '$d' a.txt", 'iconv -t utf-16 a.txt > t; mv t a.txt', 'a.txt', 'later edits overlap'],
    ['echo x >> a.txt', 'rm a.txt', 'a.txt', 'it has been deleted or moved since'],
    ['echo x > new.txt', 'echo mine >> new.txt', 'new.txt', 'it has been edited since, and would be deleted'],
    ['rm a.txt', 'echo mine > a.txt', 'a.txt', 'another file has been created there since'],
    ['rm a.txt', 'mkdir a.txt; echo mine > a.txt/b', 'a.txt', 'a folder with other files is there now'],
    ['rm a.txt', 'mkfifo a.txt', 'a.txt', 'something else is there now'],
    ['truncate -s 33M big.bin', 'true', 'big.bin', 'it is unreadable, or too large to back up'],
  ])('writes nothing after `%s` and then `%s`', async (script, later, path, reason) => {
    const { runTurn, sh, read, runOperation } = openRevertible({ 'a.txt': A, 'b.txt': 'b\n' });
    await runTurn(`${script}; echo 2 >> b.txt`);
    sh(later);
    const before = sh('ls -li --full-time');
    const { json, exitCode, text } = await runOperation(revertCommand);
    expect([exitCode, json.applied, json.conflicts]).toEqual([1, false, [{ path, reason }]]);
    expect(text).toContain(`${path}: ${reason}`);
    expect(sh('ls -li --full-time')).toBe(before);
    await runOperation(revertCommand, { paths: ['b.txt'] });
    expect(read('b.txt')).toBe('b\n');
  });

  test('does not restore a file whose content was not kept', async () => {
    const { runTurn, sh, revert } = openRevertible({ 'a.txt': A });
    sh('truncate -s 33M big.bin');
    await runTurn('echo small > big.bin');
    expect((await revert()).conflicts).toEqual([{ path: 'big.bin', reason: 'its content was not kept' }]);
  });

  test('leaves folders that were there before, or that hold something else', async () => {
    const { runTurn, sh, revert, tree } = openRevertible({ '.gitignore': '*.log\n' });
    sh('mkdir old');
    await runTurn(
      'mkdir -p old/made built private/unused; chmod 700 private; touch old/a old/made/b built/c built/c.log private/d',
    );
    const afterTurn = tree();
    const { warnings } = await revert();
    expect(Object.keys(tree()).sort()).toEqual(['.gitignore', 'built', 'built/c.log', 'old']);
    expect(warnings).toEqual(['Ignored files are not recorded, so these changes stay: built/c.log.']);
    await revert({ undo: true });
    expect(tree()).toEqual(afterTurn);
    expect(sh('stat -c %a private')).toBe('700\n');
  });

  test('can be reverted while it runs, without the revert becoming its work', async () => {
    const { prompt, endTurn, sh, revert, lines } = openRevertible({ 'a.txt': A });
    await prompt();
    sh("sed -i 's/line 3$/bad/' a.txt");
    expect(await revert()).toMatchObject({ agent_working: true, applied: true });
    sh("sed -i 's/line 20$/later/' a.txt");
    await endTurn();
    expect(await lines('diff:turn')).toEqual({ 'a.txt': ['-a line 20', '+a later'] });
    expect(await revert({ undo: true })).toMatchObject({ agent_working: false, applied: true });
    expect(await lines('diff:turn')).toEqual({ 'a.txt': ['-a line 3', '+a bad', '-a line 20', '+a later'] });
  });

  test.runIf(process.platform === 'linux')(
    'tells apart two names that differ only in how an accent is encoded',
    async () => {
      const [composed, decomposed, other] = ['\u00e9.txt', 'e\u0301.txt', 'a\u0301.txt'];
      const { runTurn, revert } = openRevertible({ 'a.txt': A });
      await runTurn(`echo 1 | tee ${composed} ${decomposed} ${other}`);
      const { files } = await revert({ paths: [decomposed, other.normalize()] });
      expect(files.map(({ path }) => path)).toEqual([other, decomposed]);
    },
  );

  test('says which turn changed a path that this one did not', async () => {
    const { runTurn, revert } = openRevertible({ 'lib/a.txt': A, 'b.txt': 'b\n' });
    await runTurn('echo 1 >> lib/a.txt');
    await runTurn('echo 2 >> b.txt');
    await expect(revert({ paths: ['lib'] })).rejects.toThrow('Turn 2 did not change lib. Turn 1 did: add `--turn 1`.');
    await expect(revert({ paths: ['../x'] })).rejects.toThrow('outside the project');
    await expect(revert({ turn: 9 })).rejects.toThrow('There is no turn 9');
    expect((await revert({ turn: 1, paths: ['lib/'] })).files).toEqual([{ path: 'lib/a.txt', action: 'restore' }]);
  });
});

describe('hunks and lines', () => {
  test('a hunk leaves the new name, the mode and a redacted value, which are one more hunk', async () => {
    const secret = (end) => `token = "${'ghp'}_aB3dE5gH7jK9mN1pQ2sT4vW6yZ8bC0eF1h${end}"\n`;
    const { runTurn, revert, tree, listHunkIds } = openRevertible({ 'a.txt': A + secret('J3') });
    const start = tree();
    await runTurn("mv a.txt b.txt; chmod 755 b.txt; sed -i 's/line 3$/x/; s/J3/K4/' b.txt");
    const [hunk, rest] = await listHunkIds(1);
    await revert({ hunk });
    expect(tree()).toEqual({ 'b.txt': `755 ${A}${secret('K4')}` });
    expect((await revert({ hunk })).files).toEqual([]);
    await revert({ hunk: rest });
    expect(tree()).toEqual(start);
    await expect(revert({ hunk: 'ffffffff' })).rejects.toThrow('No turn has a hunk ffffffff');
  });

  test('a hunk gets the line ends that the turn gave the file', async () => {
    const { runTurn, revert, read, listHunkIds } = openRevertible({ 'a.txt': A });
    await runTurn("sed -i 's/line 3$/x/; s/$/\\r/' a.txt");
    await revert({ hunk: (await listHunkIds(1))[0] });
    expect(read('a.txt')).toBe(A.replaceAll('\n', '\r\n'));
  });

  test.each([
    ['a\nb\nc\n', 'A\nB\nc\n', ['-b', '+B'], 'A\nb\nc\n'],
    ['a\nb\nc\n', 'A\nB\nc\n', ['-a', '+A'], 'a\nB\nc\n'],
    ['a\nb\nc\n', 'A\nB\nc\n', ['+A'], 'B\nc\n'],
    ['a\r\nb', 'a\r\nB\r\nC', ['-b'], 'a\r\nb\r\nB\r\nC'],
    ['\ufeffa\n', '\ufeffx\ny\na\n', ['+x'], '\ufeffy\na\n'],
  ])('selected lines: %j to %j without %j', async (before, after, selected, expected) => {
    const { runTurn, revertLines, read, write, revert } = openRevertible({ 'a.txt': before });
    await runTurn(() => write({ 'a.txt': after }));
    await revertLines('diff:turn', 'a.txt', (line) => selected.includes(line));
    expect(read('a.txt')).toBe(expected);
    await revert();
    expect(read('a.txt')).toBe(before);
  });

  test('an unread hunk is taken from each turn that had a part in it', async () => {
    const { runTurn, revertLines, revert, read, lines, runOperation } = openRevertible({ 'a.txt': A });
    await runTurn("sed -i 's/line 3$/one/; s/line 15$/kept/' a.txt");
    await runTurn("sed -i 's/a one/a two\\nmore/; s/line 28$/also kept/' a.txt");
    const turnDiffs = [await lines('diff:turn:1'), await lines('diff:turn:2')];
    expect((await revertLines('diff:unreviewed', 'a.txt', (line) => /line 3$|two|more/.test(line))).turns).toEqual([
      2, 1,
    ]);
    expect(read('a.txt')).toBe(A.replace('line 15\n', 'kept\n').replace('line 28\n', 'also kept\n'));
    expect(await lines('diff:turn:1')).toEqual({ 'a.txt': ['-a line 15', '+a kept'] });
    expect(await lines('diff:turn:2')).toEqual({ 'a.txt': ['-a line 28', '+a also kept'] });
    await revert({ undo: true });
    expect([await lines('diff:turn:1'), await lines('diff:turn:2')]).toEqual(turnDiffs);
    expect((await runOperation(turns)).json.turns.map(({ unread }) => unread)).toEqual([1, 1]);
  });

  test("an unread line of one turn leaves the other turn's neighboring line", async () => {
    const { runTurn, revertLines, lines } = openRevertible({ 'a.txt': A });
    await runTurn('echo one >> a.txt');
    await runTurn('echo two >> a.txt');
    expect((await revertLines('diff:unreviewed', 'a.txt', (line) => line === '+one')).turns).toEqual([1]);
    expect([await lines('diff:turn:1'), await lines('diff:turn:2')]).toEqual([{}, { 'a.txt': ['+two'] }]);
    expect(await lines('diff:unreviewed')).toEqual({ 'a.txt': ['+two'] });
  });

  test.each(['diff:turn', 'diff:unreviewed'])('a file that changed since %s showed it is a conflict', async (name) => {
    const { prompt, sh, review, prepare } = openRevertible({ 'a.txt': A });
    await prompt();
    sh('echo one >> a.txt');
    const diff = await review.getDiff(name, { audience: 'user' });
    sh('sed -i 1d a.txt');
    const { preview } = await prepare({ kind: 'shown', diff, selections: [{ file: diff.files[0] }] });
    expect(preview.conflicts).toEqual([{ path: 'a.txt', reason: 'it has changed since it was shown' }]);
  });

  test('a git diff cannot be reverted', async () => {
    const { runTurn, prepareLines } = openRevertible({ 'a.txt': A });
    await runTurn('echo one >> a.txt');
    await expect(prepareLines('diff:work', 'a.txt')).rejects.toThrow('this diff comes from git');
  });
});

describe('the consequences', () => {
  const FILES = {
    'db.ts': 'export function load() {}\n',
    'route.ts': "import { load } from './db';\n\nexport const get = () => load();\n",
  };
  const preview = async ({ runOperation, tree }, input) => {
    const before = tree();
    const report = await runOperation(revertCommand, { ...input, dryRun: true });
    expect(tree()).toEqual(before);
    return report;
  };

  test('name the call that would break, and nothing for the whole turn', async () => {
    const project = openRevertible(FILES);
    await project.runTurn(
      "echo 'export function saveVisit() {}' >> db.ts; sed -i 's/{ load }/{ load, saveVisit }/' route.ts; echo 'saveVisit();' >> route.ts",
    );
    const { json, text } = await preview(project, { paths: ['db.ts'] });
    expect(json.problems).toEqual([
      { kind: 'removed symbol', file: 'route.ts', line: 4, text: 'still calls saveVisit' },
    ]);
    expect(text).toContain('route.ts:4 would still call saveVisit');
    expect((await preview(project)).json).toMatchObject({ problems: [], warnings: [] });
    expect((await project.runOperation(changes)).json.problems).toEqual([]);
  });

  test.each([
    [
      'a removed file',
      "echo 'export const x = 1;' > x.ts; echo \"import './x';\" >> route.ts",
      'x.ts',
      /route.ts:4 would still import .\/x/,
    ],
    [
      'an old name',
      'mv db.ts store.ts; sed -i s/db/store/ route.ts',
      'store.ts',
      /route.ts:1 would still import .\/store/,
    ],
    [
      'an old import',
      'mv db.ts store.ts; sed -i s/db/store/ route.ts',
      'route.ts',
      /route.ts:1 would import .\/db, which does not exist/,
    ],
  ])('cover %s', async (_, script, path, expected) => {
    const project = openRevertible(FILES);
    await project.runTurn(script);
    expect((await preview(project, { paths: [path] })).text).toMatch(expected);
    expect((await preview(project)).json).toMatchObject({ problems: [], warnings: [] });
  });

  test('know that a function moves back to a restored file of its package', async () => {
    const project = openRevertible({
      'go.mod': 'module shop\n',
      'cart/a.go': 'package cart\n\nfunc Add() {}\n',
      'cart/b.go': 'package cart\n\nfunc Total() {}\n',
      'main.go': 'package main\n\nimport "shop/cart"\n\nfunc main() { cart.Total() }\n',
    });
    await project.runTurn("rm cart/b.go; echo 'func Total() {}' >> cart/a.go");
    expect((await preview(project)).json).toMatchObject({ problems: [], warnings: [] });
    expect((await preview(project, { paths: ['cart/a.go'] })).text).toContain('main.go:5 would still call Total');
  });
});
