import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { makeProject } from '../support/project.js';
import { openProject } from '../support/workspace.js';

const generateSteps = (name) =>
  `import './${name}-setup';\n${Array.from({ length: 40 }, (_, at) => `export const step${at} = 1;\n`).join('')}`;
const FILES = {
  'src/draft.ts': generateSteps('draft'),
  'src/invoice.ts': generateSteps('invoice'),
  'src/one.ts': 'one\n',
};
const EDIT = "sed -i '1s/setup/start/'";

/** Opens a project with a note on a line of src/draft.ts. */
async function openWithNote({ git = false } = {}) {
  const project = await openProject(FILES, { git, graph: false });
  if (git) project.commit();
  await sleep(30);
  await project.session.addNote('wrong', { on: 'src/draft.ts#L21' });
  await sleep(30);
  const readHeading = async () =>
    /## Note 1 from the user, on (.*)/.exec((await project.session.writeContext()).text)[1];
  const listPicks = async () => {
    await project.session.sync();
    return project.session.state.picks.map(({ name }) => name);
  };
  return { ...project, readHeading, listPicks };
}

const GONE = 'src/draft.ts#L21 (that code is gone)';

test.each([
  [`mkdir lib; mv src/draft.ts lib; ${EDIT} lib/draft.ts`, 'lib/draft.ts:21'],
  [`mv src/draft.ts src/sketch.ts; sed -i 1d src/sketch.ts`, 'src/sketch.ts:20'],
  [`cp -r src lib; rm -r src; ${EDIT} lib/*`, 'lib/draft.ts:21'],
  [`mv src lib; sed -i '2,18d; 25,$d' lib/draft.ts`, 'lib/draft.ts:4'],
  [`rm src/draft.ts; ${EDIT} src/invoice.ts`, GONE],
  ['rm src/draft.ts; mv src/invoice.ts src/bill.ts', GONE],
  [`rm src/draft.ts; mkdir lib; mv src/invoice.ts lib; ${EDIT} lib/invoice.ts`, GONE],
  [`cp src/draft.ts a.ts; mv src/draft.ts b.ts; ${EDIT} a.ts b.ts`, GONE],
  ['sed -n 19,23p src/draft.ts > part.ts; rm src/draft.ts', GONE],
  [`mv src/draft.ts src/old.ts; echo "export * from './old';" > src/draft.ts`, 'src/old.ts:21'],
  [`sed 1d src/draft.ts > src/core.ts; echo "export * from './core';" > src/draft.ts`, 'src/core.ts:20'],
  ['mv src/draft.ts held; mv src/one.ts src/draft.ts; mv held src/one.ts', 'src/one.ts:21'],
  ['mv src/draft.ts src/old.ts; cp src/old.ts src/draft.ts', 'src/draft.ts:21'],
  ['mv src/draft.ts src/draft.ts.1; echo new > src/draft.ts', GONE],
  ['echo new > src/draft.ts', GONE],
])('after `%s`, a note is on %s', async (command, heading) => {
  const { sh, readHeading } = await openWithNote();
  sh(command);
  expect(await readHeading()).toBe(heading);
});

test('the new file at the path of a moved one can be picked', () => {
  const { ok, sh } = makeProject(FILES);
  ok('enable', 'src/draft.ts');
  sh('mv src/draft.ts src/old.ts; echo new > src/draft.ts');
  ok('enable', 'src/draft.ts');
  expect(
    ok('list')
      .match(/src\S+/g)
      .sort(),
  ).toEqual(['src/draft.ts', 'src/old.ts']);
});

test.each([
  [[`sed 1d src/draft.ts > new.ts`, 'rm src/draft.ts']],
  [['mv src/draft.ts .codebase/held', ': > new.ts', 'sed 1d .codebase/held > new.ts']],
  [[`mv src/draft.ts a.ts; ${EDIT} a.ts`, 'sed 1d a.ts > new.ts; rm a.ts']],
])('a running process follows a rename in the steps %j', async (steps) => {
  const { sh, readHeading } = await openWithNote();
  for (const step of steps) {
    sh(step);
    await readHeading();
  }
  expect(await readHeading()).toBe('new.ts:20');
});

test.each([
  [['sed 1d src/draft.ts > new.ts', 'rm src/draft.ts']],
  [['rm src/draft.ts', 'sed 1d src/invoice.ts > new.ts']],
])('a look-alike is no rename when prompts come between %j', (steps) => {
  const { ok, sh } = makeProject(FILES);
  ok('note', 'wrong', '--on', 'src/draft.ts:21');
  for (const step of steps) {
    sh(step);
    ok('enable', 'src/one.ts');
  }
  expect(ok('show')).toContain(GONE);
});

test.each(['mkdir lib; mv src/* lib', `cp -r src lib; rm -r src; ${EDIT} lib/draft.ts`])(
  'folder and pattern picks follow `%s`',
  async (command) => {
    const { sh, session, listPicks } = await openWithNote();
    await session.enable(['src', 'src/*.ts', 'src/one.ts']);
    await sleep(30);
    sh(command);
    expect(await listPicks()).toEqual(['note:1', 'lib', 'lib/*.ts', 'lib/one.ts']);
  },
);

describe('branches', () => {
  test('a note follows a rename back and forth, however much the file was edited since', async () => {
    const { sh, commit, readHeading } = await openWithNote({ git: true });
    sh(`git checkout -qb topic; git mv src/draft.ts new.ts; ${EDIT} new.ts`);
    expect(await readHeading()).toBe('new.ts:21');
    sh(`seq -f 'export const more%g = 2;' 200 >> new.ts`);
    commit();
    await readHeading();
    for (const [branch, heading] of [
      ['main', 'src/draft.ts:21'],
      ['topic', 'new.ts:21'],
    ]) {
      sh(`git checkout -q ${branch}`);
      expect(await readHeading()).toBe(heading);
    }
  });

  test("a branch's saved picks follow a rename that is merged into it", async () => {
    const { sh, commit, session, listPicks } = await openWithNote({ git: true });
    await session.set(['src/one.ts']);
    sh('git checkout -qb topic');
    await session.set(['src/invoice.ts']);
    sh('git mv src/one.ts two.ts');
    commit();
    await session.writeContext();
    sh('git branch -f main; git checkout -q main');
    await session.answerBranchOffer('restore');
    expect(await listPicks()).toEqual(['note:1', 'two.ts']);
  });

  test('recall leaves the notes as they are, and a new note does not cancel it', async () => {
    const { sh, ok, session, listPicks } = await openWithNote({ git: true });
    await session.set(['src/one.ts']);
    sh('git checkout -qb topic');
    await session.set(['src/invoice.ts']);
    await session.disable(['note:1']);
    sh('git checkout -q main');
    await session.addNote('later');
    ok('recall');
    expect(await listPicks()).toEqual(['note:2', 'src/one.ts']);
  });
});

test('a copied project gets its own backup, which survives a move and a cleared cache', () => {
  const { ok, sh } = makeProject({ 'p/a.txt': 'a\n' });
  ok('-C', 'p', 'note', 'keep the route');
  sh('cp -a p copy');
  ok('-C', 'copy', 'summary', 'on');
  sh('mv copy moved; rm -r moved/.codebase "$CODEBASE_TUI_CACHE_DIR"');
  expect(ok('-C', 'moved', 'note', 'list')).toContain('keep the route');
});
