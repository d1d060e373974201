import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '../base/limits.js';
import type { LineRange } from '../base/line-range.js';
import { leavesRoot } from '../base/paths.js';
import { tryOrUndefined } from '../base/try-or-undefined.js';
import { tryLstat } from '../files/entry.js';
import { resolveLinksIfPossible, toProjectPath } from '../files/project-path.js';
import type { TurnActivity } from '../review/history/turn-bounds.js';
import type { Turn } from '../review/history/turn-log.js';
import { followTranscript } from './conversation/follow-transcript.js';
import {
  type ConversationRecord,
  getRecordPath,
  listRecordFiles,
  readConversationRecord,
} from './conversation/records.js';
import { addLineRange, type ConversationState, EMPTY_CONVERSATION, type FileActivity } from './conversation/state.js';
import type { PendingToolCalls } from './conversation/transcript.js';
import type { TranscriptStatus } from './delivery/delivery-state.js';
import { getDeliveryPath } from './delivery/folder.js';
import { reconcileDeliveries } from './delivery/reconcile.js';
import { getSummaryResendTime } from './delivery/summary-resend.js';
import type { DeliveredHintFile } from './requests.js';
import { AGENTS } from './table.js';
import { findMainRoot } from './worktree.js';

/** A conversation's agent, location, working state and token use, and what it has read, edited and been sent. */
export interface ConversationActivity {
  agent: string;
  id: string;
  session: string;
  lastActive: Date;
  /** The project's root in the checkout where the agent works, if that is a different checkout. */
  worktree?: string;
  working: boolean;
  /** Whether its hooks have reported a prompt, and not yet the end of that turn. */
  isInTurn: boolean;
  /** How many turns in a row did not report their end. */
  unendedTurns: number;
  /** The revision of the context that the conversation holds, or '' if none. */
  revision: string;
  /** How many parts of that revision did not fit. */
  unsentParts: number;
  tokens: { used: number | null; window: number | null; delivered: number };
  /** The most recently used first. */
  files: FileActivity[];
  /** The files that the latest hint named. */
  hints: DeliveredHintFile[];
  transcript: TranscriptStatus | 'none';
}

/** A turn counts as ended after this much silence. No agent reports being killed, nor does Claude Code report Esc before an answer. */
const MAX_SILENCE_MS = { unanswered: 2 * 60_000, answered: 30 * 60_000 };
const MAX_WATCHED_TRANSCRIPTS = 8;

/** The records as far as this process has followed their transcripts, so that only new bytes are read. Never saved. */
const recordCache = new Map<string, { stamp: string; record?: ConversationRecord; calls: PendingToolCalls }>();
const lineCountCache = new Map<string, { stamp: string; lines: number }>();

/** Lists a project's conversations, most recent first. The main checkout also lists those of its worktrees. */
export function listConversations(root: string): ConversationActivity[] {
  return syncRecords(root).map(({ agent, record, lastActive }) => {
    const { id, session, conversation, heldContext, transcript, delivery } = reconcileDeliveries(record);
    const { usedTokens = null, windowTokens = null } = conversation;
    let files: FileActivity[] | undefined;
    return {
      agent,
      id,
      session,
      lastActive: new Date(lastActive),
      worktree: record.root === root ? undefined : record.root,
      working: isWorking(conversation, lastActive),
      isInTurn: record.runningTurn !== undefined,
      unendedTurns: record.unendedTurns ?? 0,
      revision: getSummaryResendTime(record) === record.summaryResendTime ? heldContext.revision : '',
      unsentParts: heldContext.unsentParts,
      tokens: { used: usedTokens, window: windowTokens, delivered: record.deliveredTokens },
      // Computed lazily, because it reads every file and most callers need the files of only one conversation.
      get files(): FileActivity[] {
        files ??= listFileActivity(record);
        return files;
      },
      hints: record.hints?.last ?? [],
      transcript: transcript ? delivery.transcript : 'none',
    };
  });
}

/** Lists the paths to watch for changes to `listConversations`: the delivery folder and the most recent transcripts. */
export function listActivityWatchPaths(root: string): string[] {
  const transcripts = syncRecords(root).flatMap(({ record }) => record.transcript?.path ?? []);
  return [getDeliveryPath(findMainRoot(root)), ...new Set(transcripts.slice(0, MAX_WATCHED_TRANSCRIPTS))];
}

/** Reads what a turn's conversation has edited since its last prompt, and whether it has stopped. */
export function readTurnActivity(root: string, turn: Turn): TurnActivity {
  const recordPath = getRecordPath(findMainRoot(root), turn.agent, turn.conversation);
  const [found] = syncRecords(root, recordPath);
  const { conversation = EMPTY_CONVERSATION } = found?.record ?? {};
  const lastActive = found?.lastActive ?? turn.started;
  // Without a transcript, only a long silence shows that the agent has stopped.
  const isIdle =
    conversation.turns.length > 0
      ? !isWorking(conversation, lastActive)
      : Date.now() - lastActive > MAX_SILENCE_MS.answered;
  const editedPaths = (conversation.editedInTurn ?? []).map((path) =>
    toProjectPath(root, resolveLinksIfPossible(path)),
  );
  const {
    turn: promptedAt,
    answered = 0,
    interrupted = 0,
    ranCommand = 0,
    ranInBackground = 0,
  } = conversation.lastTimes ?? {};
  const isInterrupted = interrupted >= Math.max(turn.started, answered) && ranInBackground < turn.started;
  return {
    editedPaths,
    hasRunCommand: ranCommand >= turn.started,
    isIdle,
    interruptedAt: isInterrupted ? interrupted : undefined,
    promptedAt,
    answeredAt: answered,
  };
}

function isWorking({ working, turns }: ConversationState, lastActive: number): boolean {
  return working && Date.now() - lastActive < MAX_SILENCE_MS[turns.at(-1)?.answered ? 'answered' : 'unanswered'];
}

/** Follows the transcripts of a project's conversations, or only that of the record at `onlyPath`. */
function syncRecords(
  root: string,
  onlyPath?: string,
): { agent: string; record: ConversationRecord; lastActive: number }[] {
  const mainRoot = findMainRoot(root);
  return AGENTS.flatMap((agent) =>
    listRecordFiles(mainRoot, agent.name).flatMap(({ path, writtenAt, inode }) => {
      if (onlyPath && path !== onlyPath) return [];
      const stamp = `${writtenAt} ${inode}`;
      const cached = recordCache.get(path);
      const entry =
        cached?.stamp === stamp ? cached : { stamp, record: readConversationRecord(mainRoot, path), calls: new Map() };
      recordCache.set(path, entry);
      if (!entry.record || (root !== mainRoot && entry.record.root !== root)) return [];
      const transcriptModifiedAt = entry.record.transcript && tryLstat(entry.record.transcript.path)?.mtimeMs;
      entry.record = followTranscript(agent, entry.record, undefined, entry.calls).record;
      return { agent: agent.name, record: entry.record, lastActive: Math.max(writtenAt, transcriptModifiedAt ?? 0) };
    }),
  ).sort((a, b) => b.lastActive - a.lastActive);
}

/** Lists the conversation's files inside the project, by project path, with ranges clamped to each file's length. */
function listFileActivity({ root, mainRoot, conversation }: ConversationRecord): FileActivity[] {
  const files = new Map<string, FileActivity>();
  for (const file of conversation.files.toReversed()) {
    const spellings = [file.path, resolveLinksIfPossible(file.path)];
    const candidates = [root, mainRoot].flatMap((base) => spellings.map((spelling) => toProjectPath(base, spelling)));
    const path = candidates.find((candidate) => !leavesRoot(candidate));
    const lineCount = path ? countFileLines(join(root, path)) : 0;
    if (!path || (lineCount === 0 && !file.edited)) continue;
    const { read = [], edited = false } = files.get(path) ?? {};
    const ranges = file.read
      .filter(([first]) => first <= lineCount)
      .map(([first, last]): LineRange => [first, Math.min(last, lineCount)]);
    files.set(path, { path, read: ranges.reduce(addLineRange, read), edited: edited || file.edited });
  }
  return [...files.values()];
}

/** Counts a file's lines, because many tools do not report where a file ended. Returns 0 only if it is unreadable. */
function countFileLines(path: string): number {
  const stats = tryLstat(path);
  if (!stats?.isFile() || stats.size > LIMITS.fileBytes) return 0;
  const stamp = `${stats.mtimeMs} ${stats.size}`;
  const cached = lineCountCache.get(path);
  if (cached?.stamp === stamp) return cached.lines;
  const lines = tryOrUndefined(() => readFileSync(path, 'latin1').replace(/\n$/, '').split('\n').length) ?? 0;
  if (lines > 0) lineCountCache.set(path, { stamp, lines });
  return lines;
}
