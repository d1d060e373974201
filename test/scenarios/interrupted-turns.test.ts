// Claude Code calls no hook at Esc, so only its transcript shows where the turn ended.
import { setTimeout as pause } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { findProjectStore } from '../../src/files/project-store.js';
import { HistoryStore } from '../../src/review/history/store.js';
import { startConversation } from '../agents/support/hooks.js';
import { ClaudeTranscript } from '../agents/support/transcripts.js';
import { startBinary } from '../support/processes.js';
import { makeProject } from '../support/project.js';

/** Longer than an interrupted command is given to exit. */
const THINKING_MS = 600;

function connect() {
  const project = makeProject({ 'a.md': 'a\n', 'mine.md': 'mine\n', 'old.md': 'old\n' });
  project.ok('connect', 'claude');
  const transcript = new ClaudeTranscript();
  const { fire } = startConversation(project.root, 'claude');
  return {
    ...project,
    transcript,
    async prompt() {
      await fire('UserPromptSubmit', { prompt: 'go', ...transcript.fields });
      transcript.prompt('go');
    },
    stop: () => fire('Stop', transcript.fields),
    editWithTool() {
      project.sh('echo agent >> a.md');
      transcript.edit(project.root, { path: 'a.md', old: 'a', new: 'a\nagent' });
    },
    editInShell() {
      transcript.shell('make');
      project.sh('echo agent >> a.md');
    },
    async editAsUser(script = 'echo 1 >> mine.md; rm old.md; echo 1 > new.md') {
      await pause(THINKING_MS);
      project.sh(script);
    },
    /** Lists the turns, oldest first. */
    listTurns: () =>
      project
        .json('turns')
        .turns.toReversed()
        .map(({ ended, files, note }) => [ended ? 'ended' : 'running', files.map(({ path }) => path).join(), note]),
  };
}

test.each(['a command', 'the next prompt'])("%s finds that the edits after Esc are the user's", async (finder) => {
  const { prompt, editWithTool, transcript, editAsUser, listTurns, json } = connect();
  await prompt();
  editWithTool();
  transcript.interrupt();
  await editAsUser();
  if (finder === 'the next prompt') await prompt();
  expect(listTurns()[0]).toEqual(['ended', 'a.md', undefined]);
  expect(json('changes', '--turn=1').between_turns).toEqual(['mine.md', 'new.md', 'old.md']);
});

test.each(['editWithTool', 'editInShell'])('a file that both may have written stays unread: %s', async (edit) => {
  const project = connect();
  await project.prompt();
  project[edit]();
  project.transcript.interrupt();
  await project.editAsUser('echo mine >> a.md');
  const warning = expect.stringMatching(/interrupted.*may be yours/);
  expect(project.listTurns()).toEqual([['ended', 'a.md', warning]]);
  expect(project.json('revert', '--dry-run', '--no-graph').warnings).toEqual([warning]);
});

test('a process that watches ends the turn at Esc, which also tells apart the edits to one file', async () => {
  const project = connect();
  startBinary(project, ['watch']);
  await expect.poll(() => project.read('.codebase/context.md')).toBeDefined();
  await project.prompt();
  project.editInShell();
  project.transcript.interrupt();
  const { turns, database } = new HistoryStore(findProjectStore(project.root));
  await expect.poll(() => turns.listRunning()).toEqual([]);
  database.close();
  project.sh('echo mine | tee -a a.md mine.md');
  expect(project.json('turns').turns).toMatchObject([{ files: [{ path: 'a.md', added: 1 }] }]);
});

test('a prompt that Esc withdrew has no changes', async () => {
  const { prompt, transcript, editAsUser, listTurns } = connect();
  await prompt();
  transcript.undoTurns();
  await editAsUser();
  await prompt();
  expect(listTurns()[0]).toEqual(['ended', '', undefined]);
});

test.each([
  ['a subagent runs in the background', (transcript) => transcript.tool('Agent', {}, {}), () => {}],
  ['a queued prompt follows', (transcript) => transcript.shell('ls'), (transcript) => transcript.prompt('queued')],
])('the turn goes on after Esc if %s', async (_, before, after) => {
  const { prompt, transcript, sh, listTurns } = connect();
  await prompt();
  before(transcript);
  transcript.interrupt();
  after(transcript);
  expect(listTurns()).toEqual([['running', '', undefined]]);
  sh('echo agent >> a.md');
  expect(listTurns()).toEqual([['running', 'a.md', undefined]]);
});

test("an end without a prompt hook takes only what was written after the transcript's prompt", async () => {
  const { prompt, stop, transcript, editInShell, editAsUser, listTurns } = connect();
  await prompt();
  transcript.answer();
  await stop();
  await editAsUser('echo 1 >> mine.md');
  await stop();
  expect(listTurns()).toEqual([['ended', '', undefined]]);
  await editAsUser('echo 1 > new.md; sleep 0.1');
  transcript.prompt('unreported');
  editInShell();
  await stop();
  expect(listTurns()[1]).toEqual(['ended', 'a.md', expect.stringContaining('was not recorded')]);
});
