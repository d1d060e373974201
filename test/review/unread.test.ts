import { describe, expect, test } from 'vitest';
import { changes } from '../../src/operations/review/changes.js';
import { openReview, reopenReview } from './support.js';

const LONG = Array.from({ length: 20 }, (_, at) => `line ${at + 1}\n`).join('');
const FILES = { 'a.md': 'a\n', 'b.md': 'b\n', 'long.md': LONG };
const markAsRead = async (review, ...paths) =>
  review.markAsRead((await review.getDiff('diff:unreviewed')).files.filter(({ path }) => paths.includes(path)));

/** Clones the project as its `origin`, and returns a function that makes a colleague's commit there. */
function addOrigin({ sh }) {
  sh('git clone -q . "$PWD-origin"; git remote add origin "$PWD-origin"; git fetch -q; git branch -qu origin/main');
  return (script) => sh(`cd "$PWD-origin"; ${script}; git add -A; git commit -qm colleague`);
}

describe.each([true, false])('marks, with git: %s', (git) => {
  test('unread changes survive later turns and a restart, and a read file shows only newer changes', async () => {
    const { root, sh, prompt, review } = openReview(FILES, { git });
    await prompt();
    sh('echo 1 >> a.md; echo 1 >> b.md');
    await markAsRead(review, 'a.md');
    expect(await review.getProgress()).toMatchObject({
      turn: { files: [{ path: 'a.md' }, { path: 'b.md' }] },
      unreviewed: { files: [{ path: 'b.md' }] },
    });
    await prompt();
    sh('echo 2 >> a.md');
    expect(await reopenReview(root).lines('diff:unreviewed')).toEqual({ 'a.md': ['+2'], 'b.md': ['+1'] });
  });

  test('a mark applies to the text that was shown, and marks are undone one by one', async () => {
    const { sh, prompt, review, lines } = openReview(FILES, { git });
    await prompt();
    sh('echo 1 >> a.md');
    const shown = (await review.getDiff('diff:unreviewed')).files;
    sh('echo 2 >> a.md');
    await review.markAsRead(shown);
    expect(await lines('diff:unreviewed')).toEqual({ 'a.md': ['+2'] });
    await markAsRead(review, 'a.md');
    expect(await lines('diff:unreviewed')).toEqual({});
    await review.undoLastMark(shown);
    expect(await lines('diff:unreviewed')).toEqual({ 'a.md': ['+2'] });
    await review.undoLastMark(shown);
    expect(await lines('diff:unreviewed')).toEqual({ 'a.md': ['+1', '+2'] });
  });

  test("a mark in one turn's diff leaves an earlier turn's change to that file unread", async () => {
    const { sh, prompt, review, lines } = openReview(FILES, { git });
    await prompt();
    sh('sed -i 1ifirst long.md');
    await prompt();
    sh('echo second >> long.md');
    const { files } = await review.getDiff('diff:turn');
    await review.markAsRead(files);
    expect([review.isRead(files[0]), await lines('diff:unreviewed')]).toEqual([true, { 'long.md': ['+first'] }]);
  });

  test('deletions and renames can be marked', async () => {
    const { sh, prompt, review, lines } = openReview(FILES, { git });
    await prompt();
    sh('rm a.md; mv b.md moved.md');
    await markAsRead(review, 'a.md', 'moved.md');
    expect(await lines('diff:unreviewed')).toEqual({});
  });

  test('unread work follows a file that the user edits and moves, and ends where the user undoes it', async () => {
    const { sh, prompt, endTurn, lines } = openReview(FILES, { git });
    await prompt();
    sh('echo agent >> long.md; echo agent >> a.md; echo agent > new.md');
    await endTurn();
    sh('sed -i 1imine long.md; mv long.md moved.md; echo a > a.md; rm new.md');
    expect(await lines('diff:unreviewed')).toEqual({ 'moved.md': ['+agent'] });
  });
});

test('without a conversation the review starts at HEAD, and it continues after the first prompt', async () => {
  const { sh, prompt, review, lines } = openReview(FILES);
  sh('echo 1 | tee -a a.md b.md long.md');
  expect((await review.getProgress()).since).toBe('HEAD');
  await markAsRead(review, 'a.md', 'long.md');
  sh('echo 2 >> long.md');
  const unread = { 'b.md': ['+1'], 'long.md': ['+2'] };
  expect(await lines('diff:unreviewed')).toEqual(unread);
  await prompt();
  expect(await lines('diff:unreviewed')).toEqual(unread);
});

test.each([
  ['a commit', 'git commit -qam agent'],
  ['a new branch', 'git checkout -qb fix; git commit -qam agent'],
  [
    'a branch that is merged back',
    'git checkout -qb fix; git commit -qam agent; git checkout -q main; git merge -q fix',
  ],
  ['git clean and gc', 'git clean -qfdx; git reflog expire --expire=now --all; git gc -q --prune=now'],
  ['a stash', 'git stash -q; git stash pop -q'],
  ['rewritten history', 'git commit -qa --amend -m agent; git reflog expire --expire=now --all; git gc -q --prune=now'],
])('unread work survives %s, and a new conversation', async (_, script) => {
  const { sh, prompt, lines } = openReview(FILES);
  await prompt();
  sh(`echo 1 >> a.md; ${script}`);
  expect(await lines('diff:turn')).toEqual({ 'a.md': ['+1'] });
  await prompt('two');
  expect(await lines('diff:unreviewed')).toEqual({ 'a.md': ['+1'] });
});

describe.each(['the agent', 'the user'])('when %s', (actor) => {
  async function runAfterAgentEdit(prepare, script) {
    const project = openReview(FILES);
    prepare(addOrigin(project), project);
    await project.prompt();
    project.sh('echo agent >> long.md');
    if (actor === 'the user') await project.endTurn();
    project.sh(script);
    return project;
  }
  const commitUpstream = (commit) => commit('sed -i 1icolleague long.md; echo colleague >> b.md; echo c > c.md');

  test.each([
    ['pulls with a merge', 'git commit -qam agent; git pull -q --no-rebase --no-edit'],
    ['pulls with a rebase', 'git commit -qam agent; git pull -q --rebase'],
    ['pulls over a stash', 'git stash -q; git pull -q --ff-only; git stash pop -q'],
    ['pulls with autostash', 'git pull -q --rebase --autostash'],
    ['starts a merge', 'git commit -qam agent; git fetch -q; git merge -q --no-commit origin/main'],
    ['commits a merge', 'git commit -qam agent; git fetch -q; git merge -q --no-commit origin/main; git commit -qm m'],
  ])("%s, the colleague's lines are not the agent's", async (_, script) => {
    const { lines, runOperation } = await runAfterAgentEdit(commitUpstream, script);
    const own = { 'long.md': ['+agent'] };
    expect([await lines('diff:turn'), await lines('diff:unreviewed')]).toEqual([own, own]);
    expect((await runOperation(changes)).json.from_git).toBe('A checkout, pull, merge or rebase changed 3 files.');
  });

  test('leaves the branch, its unread work is counted, and returns with it', async () => {
    const script = 'git checkout -qb fix; git commit -qam agent; git checkout -q main';
    const { sh, review, lines, prompt } = await runAfterAgentEdit(() => {}, script);
    const { unreviewed } = await review.getProgress();
    expect([unreviewed.files, unreviewed.warnings]).toEqual([[], ['Unread on fix: 1 file. Switch back to review it.']]);
    await prompt();
    sh('git checkout -q fix');
    expect([await lines('diff:unreviewed'), await lines('diff:turn:2')]).toEqual([{ 'long.md': ['+agent'] }, {}]);
    sh('git checkout -q main');
    await review.markAllAsRead([]);
    expect((await review.getProgress()).unreviewed.warnings).toEqual([]);
    sh('git checkout -q fix');
    expect(await lines('diff:unreviewed')).toEqual({});
  });
});

test('unread work that a branch has in an earlier form is unread there', async () => {
  const { sh, prompt, lines } = openReview(FILES);
  await prompt();
  sh('echo first >> a.md; echo first > new.md; git add -A; git commit -qm first');
  await prompt();
  sh('git checkout -qb fix; echo second >> a.md; echo second > new.md; git commit -qam second; git checkout -q main');
  expect(await lines('diff:unreviewed')).toEqual({ 'a.md': ['+first'], 'new.md': ['+first'] });
  sh('git checkout -q fix');
  expect(await lines('diff:unreviewed')).toEqual({ 'a.md': ['+first', '+second'], 'new.md': ['+second'] });
});

test.each([
  ['added lines', 'echo first >> a.md', 'echo second >> a.md', { 'a.md': ['+first'] }],
  ['a new file', 'echo first > new.md', 'echo second >> new.md', { 'new.md': ['+first'] }],
  ['replaced lines', 'sed -i 3cfirst long.md', 'sed -i 4csecond long.md', { 'long.md': ['-line 3', '+first'] }],
  ['removed lines', 'sed -i 3d long.md', 'sed -i 3d long.md', { 'long.md': ['-line 3'] }],
])("the part of one turn's %s that a branch has is unread there", async (_, first, second, onMain) => {
  const { sh, prompt, endTurn, lines } = openReview(FILES);
  sh('git branch old');
  await prompt();
  sh(`${first}; git add -A; git commit -qm first; git checkout -qb fix; ${second}; git commit -qam second`);
  await endTurn();
  const onFix = await lines('diff:unreviewed');
  for (const [branch, unread] of Object.entries({ main: onMain, fix: onFix, old: {} }).concat([['main', onMain]])) {
    sh(`git checkout -q ${branch}`);
    expect(await lines('diff:unreviewed'), branch).toEqual(unread);
  }
});

test("another branch's lines in the same place are not unread, although they end in the same brace", async () => {
  const { sh, prompt, endTurn, lines } = openReview(FILES);
  sh("git checkout -qb other; printf 'theirs {\\n}\\n' >> a.md; git commit -qam theirs; git checkout -q main");
  await prompt();
  sh("printf 'ours {\\n}\\n' >> a.md; git commit -qam agent");
  await endTurn();
  sh('git checkout -q other');
  expect(await lines('diff:unreviewed')).toEqual({});
});

test('unread work that the agent stashes is unread again when the user brings it back', async () => {
  const { sh, prompt, endTurn, lines } = openReview(FILES);
  await prompt();
  sh('echo 1 >> a.md; echo 1 > new.md');
  await prompt();
  sh('git stash -qu');
  await endTurn();
  expect(await lines('diff:unreviewed')).toEqual({});
  sh('git stash pop -q');
  expect(await lines('diff:unreviewed')).toEqual({ 'a.md': ['+1'], 'new.md': ['+1'] });
});

test.each([
  ['no checkpoint has seen it', false],
  ['a checkpoint has seen it', true],
])('work that is written and stashed in one turn is unread when the user brings it back, if %s', async (_, isSeen) => {
  const { sh, prompt, endTurn, lines } = openReview({ ...FILES, '.gitignore': 'out.md\n' });
  sh('echo mine >> b.md');
  await prompt();
  sh('echo 1 >> a.md; echo 1 > new.md; echo 1 > out.md');
  if (isSeen) await lines('diff:turn');
  sh('git stash -qa -- a.md b.md new.md out.md');
  await endTurn();
  expect([await lines('diff:turn'), await lines('diff:unreviewed')]).toEqual([
    { 'b.md': ['-mine'] },
    { 'b.md': ['-mine'] },
  ]);
  sh('git stash pop -q');
  expect(await lines('diff:unreviewed')).toEqual({ 'a.md': ['+1'], 'new.md': ['+1'] });
});

test("what the user has stashed before a turn is not the agent's when it returns", async () => {
  const { sh, prompt, endTurn, lines } = openReview(FILES);
  await prompt();
  await endTurn();
  sh('echo mine >> a.md; git stash -q');
  await prompt();
  sh('echo 1 >> b.md; git commit -qam agent');
  await endTurn();
  sh('git stash pop -q');
  expect(await lines('diff:unreviewed')).toEqual({ 'b.md': ['+1'] });
});

test("a colleague's commit is not the agent's when it merges its own branch that has pulled it", async () => {
  const project = openReview(FILES);
  addOrigin(project)('echo theirs > b.md');
  await project.prompt();
  project.sh(`git checkout -qb fix; echo 1 >> a.md; git commit -qam agent; git pull -q --no-rebase --no-edit origin main
    git checkout -q main; git merge -q fix`);
  const own = { 'a.md': ['+1'] };
  expect([await project.lines('diff:turn'), await project.lines('diff:unreviewed')]).toEqual([own, own]);
});

test('unread work stays unread when the user moves its file over another', async () => {
  const { sh, prompt, endTurn, lines } = openReview(FILES);
  await prompt();
  sh('echo 1 >> a.md');
  await endTurn();
  sh('mv a.md b.md');
  expect(await lines('diff:unreviewed')).toEqual({ 'b.md': ['+1'] });
});

test('committed work whose file the agent has deleted is unread when a checkout brings it back', async () => {
  const { sh, prompt, endTurn, lines } = openReview(FILES);
  sh('git branch other');
  await prompt();
  sh('echo 1 >> a.md; git commit -qam agent');
  await prompt();
  sh('rm a.md');
  await endTurn();
  sh('git checkout -qf other');
  expect(await lines('diff:unreviewed')).toEqual({});
  sh('git checkout -q main');
  expect(await lines('diff:unreviewed')).toEqual({ 'a.md': ['+1'] });
});

test('a conflict that the agent resolves is its work, and the rest of the merge is not', async () => {
  const project = openReview(FILES);
  addOrigin(project)('echo theirs > a.md; echo theirs > b.md');
  project.sh('echo ours > a.md; git commit -qam ours');
  await project.prompt();
  project.sh('git pull -q --no-rebase || true');
  expect(Object.keys(await project.lines('diff:turn'))).toEqual(['a.md']);
  project.sh('echo resolved > a.md; git commit -qam merge');
  expect(await project.lines('diff:turn')).toEqual({ 'a.md': ['-ours', '+resolved'] });
});

test("a pull is not the agent's work where git converts line ends", async () => {
  const project = openReview(FILES);
  addOrigin(project)('echo colleague >> b.md; echo c > c.md');
  project.sh('git config core.autocrlf true; rm *.md; git checkout -q .');
  await project.prompt();
  project.sh('git pull -q --ff-only');
  expect([project.read('c.md'), await project.lines('diff:unreviewed')]).toEqual(['c\r\n', {}]);
});

test("discarding the user's uncommitted edit before a pull is the agent's work", async () => {
  const project = openReview(FILES);
  addOrigin(project)('sed -i 1icolleague long.md');
  project.sh('echo mine >> long.md');
  await project.prompt();
  project.sh('git checkout -q .; git pull -q --ff-only');
  expect(await project.lines('diff:turn')).toEqual({ 'long.md': ['-mine'] });
});

describe('in a worktree that the agent creates', () => {
  const script =
    'git worktree add -q -b job "$PWD-job"; cd "$PWD-job"; echo 1 >> a.md; git commit -qam agent; echo 1 >> b.md';

  test('its work is unread at the first prompt there', async () => {
    const { root, sh, prompt, endTurn } = openReview(FILES);
    await prompt();
    sh(`sleep 0.02; ${script}`);
    await endTurn();
    const worktree = reopenReview(`${root}-job`);
    await worktree.prompt('two');
    expect(await worktree.lines('diff:unreviewed')).toEqual({ 'a.md': ['+1'], 'b.md': ['+1'] });
  });

  test.each(['merge', 'checkout', 'rebase'])(
    'its work is unread after it has removed it, and run git %s',
    async (verb) => {
      const { sh, prompt, lines } = openReview(FILES);
      await prompt();
      sh(`sleep 0.02; (${script}); git worktree remove -f "$PWD-job"; git ${verb} -q job`);
      expect(await lines('diff:unreviewed')).toEqual({ 'a.md': ['+1'] });
    },
  );
});
