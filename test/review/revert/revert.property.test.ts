// Runs random turns on files of every kind, reverts them in each way, and compares the disk with copies of the tree.
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openRevertible } from './support.js';

const PATHS = [
  'a.txt',
  'b.txt',
  'lib/c.txt',
  'lib/deep/d.txt',
  'lib',
  'a.txt/e.txt',
  'new/f.txt',
  '.env',
  'empty/g.txt',
];
const ENCODERS = {
  utf8: (text) => Buffer.from(text),
  bom: (text) => Buffer.from(`\ufeff${text}`),
  utf16le: (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  utf16be: (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  latin1: (text) => Buffer.from(text, 'latin1'),
  binary: (text) => Buffer.from(`\0\xff${text}`, 'latin1'),
};
const LINE_ENDS = {
  lf: () => '\n',
  crlf: () => '\r\n',
  cr: () => '\r',
  mixed: (line) => (line.length % 2 ? '\n' : '\r\n'),
};
const createSecretLine = (seed) => `token = "${'ghp'}_${`${seed}aB3dE5gH7jK9mN1pQ2sT4vW6yZ8bC0eF1hJ3k`.slice(0, 36)}"`;

const format = fc.record({
  encoding: fc.constantFrom('utf8', 'utf8', ...Object.keys(ENCODERS)),
  lineEnd: fc.constantFrom('lf', ...Object.keys(LINE_ENDS)),
  hasFinalNewline: fc.boolean(),
});
const action = fc.record({
  kind: fc.constantFrom(
    ...['insert', 'insert', 'replace', 'replace', 'cut', 'append', 'append', 'rotateSecret', 'changeLineEnds'],
    ...['changeEncoding', 'toggleFinalNewline', 'create', 'remove', 'rename', 'chmod', 'link'],
  ),
  pick: fc.nat(20),
  path: fc.constantFrom(...PATHS),
  line: fc.oneof(fc.constant(0), fc.nat(40)),
  format,
});
const history = fc.record({
  formats: fc.array(format, { minLength: 4, maxLength: 4 }),
  turns: fc.array(fc.array(action, { minLength: 3, maxLength: 9 }), { minLength: 2, maxLength: 4 }),
  order: fc.array(fc.nat(1000), { minLength: 40, maxLength: 40 }),
});

/** Edits a project's files. It keeps each one's lines and format, so that an edit changes nothing else. */
function createEditor(root) {
  const documents = new Map();
  let counter = 0;
  const save = (path, document) => {
    const { lines, encoding, lineEnd, hasFinalNewline } = document;
    const text = lines.map((line, at) =>
      at < lines.length - 1 || hasFinalNewline ? line + LINE_ENDS[lineEnd](line) : line,
    );
    fs.writeFileSync(join(root, path), ENCODERS[encoding](text.join('')));
    documents.set(path, document);
  };
  const remove = (path) => {
    fs.rmSync(join(root, path), { recursive: true, force: true });
    for (const other of documents.keys()) if (`${other}/`.startsWith(`${path}/`)) documents.delete(other);
  };
  /** Checkpoints hold no folders, so a folder that a turn empties is removed, as git does. */
  const removeFile = (path) => {
    remove(path);
    for (let folder = dirname(path); !['.', 'empty'].includes(folder); folder = dirname(folder))
      if (fs.readdirSync(join(root, folder)).length === 0) fs.rmdirSync(join(root, folder));
  };
  const makeRoom = (path) => {
    const [top] = path.split('/');
    if (top !== path && !fs.lstatSync(join(root, top), { throwIfNoEntry: false })?.isDirectory()) remove(top);
    remove(path);
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
  };
  const create = (path, newFormat) => {
    const name = `déjà ${++counter}`;
    const lines = Array.from({ length: 36 }, (_, at) =>
      at % 9 === 8 ? '}' : at === 20 ? createSecretLine(counter) : `${name} was là at ${at}`,
    );
    makeRoom(path);
    save(path, { ...newFormat, lines });
  };
  const run = ({ kind, pick, path: target, line, format: newFormat }) => {
    const path = [...documents.keys()].sort()[pick % documents.size];
    if (kind === 'create' || !path) return create(target, newFormat);
    const document = documents.get(path);
    const { lines } = document;
    const update = (changes) => save(path, { ...document, ...changes });
    const newLine = `edit ${++counter} à`;
    const isNested = `${path}/`.startsWith(`${target}/`) || target.startsWith(`${path}/`);
    return {
      insert: () => update({ lines: lines.toSpliced(line, 0, newLine, '}') }),
      replace: () => update({ lines: lines.toSpliced(line, 2, newLine) }),
      cut: () => update({ lines: lines.toSpliced(line, 3) }),
      append: () => update({ lines: [...lines, newLine] }),
      rotateSecret: () =>
        update({ lines: lines.map((each) => (each.startsWith('token') ? createSecretLine(counter) : each)) }),
      changeLineEnds: () => update({ lineEnd: newFormat.lineEnd }),
      changeEncoding: () => update({ encoding: newFormat.encoding }),
      toggleFinalNewline: () => update({ hasFinalNewline: !document.hasFinalNewline }),
      remove: () => removeFile(path),
      chmod: () => fs.chmodSync(join(root, path), [0o755, 0o600, 0o644][line % 3]),
      link: () => {
        makeRoom(target);
        fs.symlinkSync(`/dev/${'./'.repeat(counter)}null`, join(root, target));
      },
      rename: () => {
        if (isNested) return;
        makeRoom(target);
        save(target, document);
        fs.chmodSync(join(root, target), fs.statSync(join(root, path)).mode);
        removeFile(path);
      },
    }[kind]();
  };
  return { create, run };
}

test('reverts are exact, hunks add up to their turn, and an undo gives back the tree before', async () => {
  const counts = { turns: 0, hunks: 0, earlierTurns: 0 };
  const property = fc.asyncProperty(history, async ({ formats, turns, order }) => {
    const project = openRevertible({}, { git: false });
    const { tree, lines } = project;
    const editor = createEditor(project.root);
    for (const [at, each] of formats.entries()) editor.create(PATHS[at], each);
    fs.mkdirSync(project.path('empty'));
    const trees = [tree()];
    for (const actions of turns) {
      await project.runTurn(() => actions.forEach(editor.run));
      trees.push(tree());
    }
    const unread = await lines('diff:unreviewed');
    /** Reverts, and returns how many undos that takes. */
    const revert = async (target) => {
      const before = (await project.review.loadHistory()).reverts.list().length;
      expect((await project.revert(target)).conflicts).toEqual([]);
      return (await project.review.loadHistory()).reverts.list().length - before;
    };
    const undoAll = async () => {
      while ((await project.review.loadHistory()).reverts.list().length > 0) await revert({ undo: true });
      expect(tree()).toEqual(trees.at(-1));
    };

    await revert({ to: 1 });
    expect(tree()).toEqual(trees[0]);
    expect(await lines('diff:unreviewed')).toEqual({});
    await undoAll();
    expect(await lines('diff:unreviewed')).toEqual(unread);

    const undone = [];
    for (let turn = turns.length; turn > 0; turn--) {
      if (await revert({ turn })) undone.push(trees[turn]);
      expect(tree()).toEqual(trees[turn - 1]);
      counts.turns++;
    }
    for (const expected of undone.reverse()) {
      await revert({ undo: true });
      expect(tree()).toEqual(expected);
    }

    for (let turn = turns.length; turn > 0; turn--) {
      const ids = (await project.listHunkIds(turn)).map((id, at) => ({ id, rank: order[at % order.length] }));
      for (const { id } of ids.sort((a, b) => a.rank - b.rank)) await revert({ hunk: id });
      expect(tree()).toEqual(trees[turn - 1]);
      expect(await project.listHunkIds(turn)).toEqual([]);
      counts.hunks += ids.length;
    }
    await undoAll();
    expect(await lines('diff:unreviewed')).toEqual(unread);

    // An earlier turn either conflicts and changes nothing, or can be reverted and undone.
    const { conflicts } = await project.revert({ turn: 1 });
    if (conflicts.length > 0) expect(tree()).toEqual(trees.at(-1));
    else counts.earlierTurns++;
    await undoAll();

    const diff = await project.review.getDiff('diff:unreviewed', { audience: 'user', symbols: false });
    await revert({ kind: 'shown', diff, selections: diff.files.map((file) => ({ file })) });
    expect(tree()).toEqual(trees[0]);
    await undoAll();
  });
  await fc.assert(property, {
    seed: Number(process.env.SEED ?? 24),
    numRuns: Number(process.env.RUNS ?? 25),
    endOnFailure: true,
  });
  // The second of these histories deletes neighboring lines in three turns, which a merge aligns in two ways.
  await fc.assert(property, { seed: 11, numRuns: 2, endOnFailure: true });
  expect(counts.turns).toBeGreaterThan(50);
  expect(counts.hunks).toBeGreaterThan(200);
  expect(counts.earlierTurns).toBeGreaterThan(0);
}, 900_000);
