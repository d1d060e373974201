import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { watch } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { findProjectStore } from '../../src/files/project-store.js';
import { HistoryStore } from '../../src/review/history/store.js';
import { runUnprivileged } from '../support/processes.js';
import { BIN, makeProject } from '../support/project.js';

const FILES = Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`f${at}.txt`, `file ${at}\n`]));
const toPayload = ({ root }, event) =>
  JSON.stringify({ hook_event_name: event, session_id: 'one', cwd: root, prompt: 'go' });
const fire = (project, event) => project.ok('hook', 'codex', { input: toPayload(project, event) });

function listUnreadLines(project) {
  project.ok('set', 'diff:unreviewed');
  return project.context().match(/^[+-]\w.*/gm) ?? [];
}

/** Checks SQLite's own structure, that each path's changes form a chain, and that every state has its bytes. */
function expectWholeHistory({ root }) {
  const store = new HistoryStore(findProjectStore(root));
  onTestFinished(() => store.database.close());
  expect(store.database.all('PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }]);
  for (const [path, { state }] of store.files.load()) {
    const { changes } = store.paths.get(path);
    expect([...changes.slice(1).map(({ before }) => before), state].slice(0, changes.length)).toEqual(
      changes.map(({ after }) => after),
    );
    for (const each of [state, ...changes.flatMap(({ before }) => before ?? [])])
      expect(store.readBytes(each)).toBeDefined();
  }
}

test('a kill at any write of a hook leaves the history whole, and loses no edit', async () => {
  const project = makeProject(FILES);
  fire(project, 'UserPromptSubmit');
  const expected = [];
  let kills = 0;
  for (const [round, writesBeforeKill] of [0, 1, 2, 3, 5, 8, 12, 18, 25, 35].entries()) {
    project.sh(`echo 'edit ${round}' >> f${round}.txt`);
    expected.push(`+edit ${round}`);
    // The hook has a process group of its own, because it does the work in a child.
    const hook = spawn(process.execPath, [BIN, 'hook', 'codex'], { cwd: project.root, detached: true });
    hook.stdin.end(toPayload(project, 'UserPromptSubmit'));
    let writes = 0;
    const watcher = watch(findProjectStore(project.root), () => {
      if (writes++ === writesBeforeKill && hook.exitCode === null) process.kill(-hook.pid, 'SIGKILL');
    });
    const [, signal] = await once(hook, 'close');
    watcher.close();
    if (signal) kills++;
    expectWholeHistory(project);
  }
  expect(kills).toBeGreaterThan(2);
  expect(listUnreadLines(project)).toEqual(expected);
});

test('a process that opens the history twice, as a pane with two conversations does, keeps sharing it', () => {
  const project = makeProject(FILES);
  fire(project, 'UserPromptSubmit');
  const store = new HistoryStore(findProjectStore(project.root));
  onTestFinished(() => store.database.close());
  new HistoryStore(findProjectStore(project.root)).database.close();
  // A connection that closes, and finds no other's lock, deletes the write-ahead log.
  const openAndClose = "const c = new (require('libsql'))(process.argv[1]); c.exec('SELECT * FROM turns'); c.close()";
  expect(spawnSync(process.execPath, ['-e', openAndClose, store.database.path]).status).toBe(0);
  store.turns.setEnded(store.turns.getLatest(), 1000);
  expect(project.json('turns').turns[0].ended).toBe('1970-01-01T00:00:01Z');
});

test('when the history cannot be written, the prompt goes on and says so, and the turn is added later', () => {
  const project = makeProject(FILES);
  fire(project, 'UserPromptSubmit');
  project.sh('echo first >> f0.txt');
  fire(project, 'Stop');
  // Our other files are smaller than this limit, and the history's are larger.
  const { status, stdout } = spawnSync(
    'bash',
    ['-c', 'ulimit -f 16; exec "$0" "$1" hook codex', process.execPath, BIN],
    {
      cwd: project.root,
      input: toPayload(project, 'UserPromptSubmit'),
      encoding: 'utf8',
    },
  );
  expect([status, JSON.parse(stdout).systemMessage]).toEqual([
    0,
    expect.stringMatching(/could not record the start of this turn.*not full/),
  ]);
  expectWholeHistory(project);
  project.sh('echo second >> f1.txt');
  fire(project, 'Stop');
  expect(project.json('turns').turns).toMatchObject([
    { id: 2, files: [{ path: 'f1.txt' }], note: expect.stringContaining('start of turn 2 was not recorded') },
    { id: 1, files: [{ path: 'f0.txt' }] },
  ]);
  expect(listUnreadLines(project)).toEqual(['+first', '+second']);
});

test.each(['open', 'closed'])('a read-only history that is %s elsewhere gives true answers', (state) => {
  const project = makeProject({ 'a.ts': 'export function a() {}\n', 'b.ts': "import { a } from './a.js';\n\na();\n" });
  fire(project, 'UserPromptSubmit');
  const folder = findProjectStore(project.root);
  if (state === 'open') {
    const { database } = new HistoryStore(folder);
    onTestFinished(() => database.close());
  } else {
    const close = "const c = new (require('libsql'))(process.argv[1]); c.exec('SELECT * FROM turns'); c.close()";
    spawnSync(process.execPath, ['-e', close, `${folder}/history.db`]);
  }
  project.sh(`sed -i 's/ a(/ renamed(/' a.ts; chmod -R a-w '${folder}'`);
  onTestFinished(() => void project.sh(`chmod -R u+rwX '${folder}'`));
  const run = (...args) => runUnprivileged(project, args);
  expect(run('changes')).toMatchObject({
    stderr: '',
    stdout: expect.stringMatching(/a\.ts \(\+1 -1\).*still calls a/s),
  });
  expect(run('turns').stdout).toMatch(/1 unread, running.*a\.ts/s);
  expect(run('problems').stdout).toMatch(/Turn 1.*b\.ts:3 still calls a/s);
  for (const args of [['revert'], ['problems', '--dismiss', 'all']])
    expect(run(...args)).toMatchObject({ status: 1, stderr: expect.stringContaining('is read-only for this process') });
  expect(project.read('a.ts')).toContain('renamed');
  project.sh(`chmod 0 '${folder}'`);
  expect(run('turns')).toMatchObject({ stdout: 'No turns can be shown.\n', stderr: expect.stringContaining(folder) });
});

test('a turn is recorded while the config is broken, and while the agent moves into a worktree', () => {
  const project = makeProject(FILES, { git: true });
  project.commit();
  fire(project, 'UserPromptSubmit');
  project.sh('git worktree add -q "$PWD-side"; echo side >> "$PWD-side/f0.txt"; echo "{" > codebase.config.json');
  const side = { root: `${project.root}-side` };
  project.ok('hook', 'codex', { input: toPayload(side, 'Stop') });
  const ended = { prompt: 'go', ended: expect.any(String) };
  expect(project.json('turns').turns).toMatchObject([{ ...ended, files: [{ path: 'codebase.config.json' }] }]);
  expect(project.json('-C', side.root, 'turns').turns).toMatchObject([{ ...ended, files: [{ path: 'f0.txt' }] }]);
});
