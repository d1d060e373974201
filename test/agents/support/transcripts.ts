// Writes transcripts as Claude Code and Codex do, and also tracks what the model would see.
import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createPatch } from 'diff';
import type { ConversationEntry, ModelEdit } from './reader.js';

const createPath = (name: string) =>
  join(mkdtempSync(join(process.env.TEST_SCRATCH as string, 'transcript-')), `${name}.jsonl`);
const append = (path: string, row: object) => appendFileSync(path, `${JSON.stringify(row)}\n`);

/** `seen` is what the model has: the pieces of each delivery, and its own edits. `turns` lists what can be undone. */
class Transcript<TurnStart> {
  id = randomUUID();
  path = createPath(this.id);
  seen: ConversationEntry[] = [];
  turns: (TurnStart & { seen: number })[] = [];

  get fields() {
    return { session_id: this.id, transcript_path: this.path };
  }

  /** Removes the last `count` turns, and returns where the first of them started. */
  protected removeTurns(count: number): TurnStart {
    const [turn] = this.turns.splice(-count);
    if (!turn) throw new Error('There is no turn to undo');
    this.seen.length = turn.seen;
    return turn;
  }
}

export class ClaudeTranscript extends Transcript<{ leaf: string | null }> {
  leaf: string | null = null;
  used = 0;

  add(row: object) {
    const uuid = randomUUID();
    append(this.path, { parentUuid: this.leaf, ...row, uuid, timestamp: new Date().toISOString() });
    this.leaf = uuid;
  }

  /** Writes the prompt, and the text that its hooks returned. */
  prompt(text: string, pieces: string[] = []) {
    this.turns.push({ leaf: this.leaf, seen: this.seen.length });
    this.add({ type: 'user', message: { role: 'user', content: text } });
    this.receive(pieces, 'UserPromptSubmit');
  }

  receive(pieces: string[], hookEvent: string) {
    for (const piece of pieces)
      this.add({ type: 'attachment', attachment: { type: 'hook_additional_context', content: [piece], hookEvent } });
    if (pieces.length > 0) this.seen.push(pieces);
  }

  answer(used = 1000) {
    this.used = used;
    const message = { content: [{ type: 'text', text: 'ok' }], usage: { input_tokens: used }, stop_reason: 'end_turn' };
    this.add({ type: 'assistant', message });
  }

  tool(name: string, input: object, toolUseResult: object) {
    const id = randomUUID();
    this.add({
      type: 'assistant',
      message: { content: [{ type: 'tool_use', id, name, input }], stop_reason: 'tool_use' },
    });
    this.add({ type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: id }] }, toolUseResult });
  }

  shell(command: string) {
    this.tool('Bash', { command }, { stdout: '' });
  }

  read(filePath: string, startLine: number, numLines: number) {
    this.tool('Read', {}, { type: 'text', file: { filePath, startLine, numLines } });
  }

  edit(root: string, edit: ModelEdit) {
    this.tool(
      'Edit',
      {},
      { filePath: join(root, edit.path), oldString: edit.old, newString: edit.new, structuredPatch: [] },
    );
    this.seen.push(edit);
  }

  /** Another hook has blocked the prompt. */
  block() {
    this.add({ type: 'system', subtype: 'informational' });
  }

  /** Esc during the answer. */
  interrupt() {
    this.add({ type: 'user', message: { content: [{ type: 'text', text: '[Request interrupted by user]' }] } });
  }

  /** Esc before the answer, or /rewind. Neither writes anything. */
  undoTurns(count = 1) {
    this.leaf = this.removeTurns(count).leaf;
  }

  compact() {
    this.leaf = null;
    this.add({ type: 'system', subtype: 'compact_boundary' });
    this.add({ type: 'user', isCompactSummary: true, message: { content: 'summary' } });
    [this.seen, this.turns] = [[], []];
  }

  fork() {
    const { leaf, used } = this;
    const fork = Object.assign(new ClaudeTranscript(), { leaf, used, seen: [...this.seen], turns: [...this.turns] });
    // The fork's file is written only after the hooks of its first prompt.
    const copy = readFileSync(this.path);
    fork.add = (row) => {
      writeFileSync(fork.path, copy);
      fork.add = ClaudeTranscript.prototype.add;
      fork.add(row);
    };
    return fork;
  }
}

export class CodexTranscript extends Transcript<{ ordinal: number }> {
  ordinal = 0;
  file = this.id;

  constructor(meta = {}, ordinal = 0) {
    super();
    this.ordinal = ordinal;
    this.add('session_meta', meta);
  }

  add(type: string, payload: object) {
    append(this.path, { ordinal: this.ordinal++, type, payload });
  }

  /** Codex starts the turn before it runs the hooks. */
  start() {
    this.turns.push({ ordinal: this.ordinal, seen: this.seen.length });
    this.add('event_msg', { type: 'task_started', turn_id: randomUUID() });
  }

  prompt(text: string, pieces: string[] = []) {
    this.add('response_item', { type: 'message', role: 'user', content: [{ text }] });
    this.receive(pieces);
  }

  receive(pieces: string[]) {
    for (const text of pieces) this.add('response_item', { type: 'message', role: 'developer', content: [{ text }] });
    if (pieces.length > 0) this.seen.push(pieces);
  }

  answer(used = 1000) {
    const info = { last_token_usage: { total_tokens: used }, model_context_window: 250_000 };
    this.add('response_item', { type: 'message', role: 'assistant', content: [{ text: 'ok' }] });
    this.add('event_msg', { type: 'token_count', info });
    this.add('event_msg', { type: 'task_complete' });
  }

  shell(command: string) {
    const item = { type: 'CommandExecution', command: ['/bin/bash', '-lc', command], exit_code: 0 };
    this.add('event_msg', { type: 'item_completed', item });
  }

  edit(root: string, edit: ModelEdit, before: string) {
    const patch = createPatch(
      '',
      before,
      before.replace(edit.old, () => edit.new),
    );
    const changes = { [join(root, edit.path)]: { type: 'update', unified_diff: patch.slice(patch.indexOf('@@')) } };
    this.add('event_msg', { type: 'item_completed', item: { type: 'FileChange', changes, status: 'completed' } });
    this.seen.push(edit);
  }

  block() {
    this.add('event_msg', { type: 'task_complete' });
  }

  undoTurns(count = 1) {
    const { ordinal } = this.removeTurns(count);
    const base = { thread_id: this.file, end_ordinal_exclusive: ordinal };
    this.file = randomUUID();
    Object.assign(this, { path: createPath(`${this.id}_${this.file}`), ordinal });
    this.add('session_meta', { history_base: base });
  }

  compact() {
    this.add('compacted', {});
    [this.seen, this.turns] = [[], []];
  }

  fork() {
    const base = { thread_id: this.file, end_ordinal_exclusive: this.ordinal };
    const fork = new CodexTranscript({ forked_from_id: this.id, history_base: base }, this.ordinal);
    return Object.assign(fork, { seen: [...this.seen], turns: [...this.turns] });
  }
}
