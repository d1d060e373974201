import { EventEmitter } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { type ConversationActivity, listActivityWatchPaths, listConversations } from '../../agents/activity.js';
import { type AgentStatus, listAgentStatuses, type OwnRevisions } from '../../agents/status.js';
import { findMainRoot } from '../../agents/worktree.js';
import { formatConversationId } from '../../base/conversation-id.js';
import { SerialTask } from '../../base/serial-task.js';
import type { TurnOwner } from '../../review/history/turn-log.js';
import type { OpenSession } from '../../session/session.js';
import { getOwnRevisions } from '../../session/tasks/prompt-context.js';
import { PathWatch } from '../path-watch.js';
import { ConversationLister, isOwnedBy, type ListedConversation } from './conversations.js';

interface AgentEvents {
  /** A conversation has advanced, or has received its context. */
  status: [];
  /** The shown conversation has read or edited other files. */
  files: [];
  /** The first agent was connected, or the last one disconnected. */
  connection: [];
}

/** Follows a session's agents and their conversations, by watching their records and transcripts. */
export class AgentTracker extends EventEmitter<AgentEvents> {
  /** Undefined until the context has been rendered, because an agent's state is relative to its revision. */
  statuses: readonly AgentStatus[] | undefined;
  ownRevisions: OwnRevisions = new Map();
  /** The files that the shown conversation has read or edited, latest first. */
  files: ConversationActivity['files'] = [];
  /** The session's recent conversations in all checkouts, or none unless there are several. */
  conversations: readonly ListedConversation[] = [];
  /** The conversation whose turn is on the screen. */
  shownOwner: TurnOwner | undefined;
  #isRunning = false;
  readonly #conversationLister = new ConversationLister();
  readonly #watch = new PathWatch(() => this.#refreshAndEmit());
  readonly #ownRevisionsTask = new SerialTask(() => this.#loadOwnRevisions());
  /** The context and the conversations for which `ownRevisions` was last computed. */
  #ownRevisionsInput: { rendered: unknown; ids: string } | undefined;

  /** Takes a getter, because the pane can switch sessions. */
  constructor(private readonly getSession: () => OpenSession) {
    super();
  }

  get isConnected(): boolean {
    return (this.statuses?.length ?? 0) > 0;
  }

  /** The most recently active conversation of any agent. */
  get latestConversation(): ConversationActivity | undefined {
    return this.#listLatestConversations().sort((a, b) => b.lastActive.getTime() - a.lastActive.getTime())[0];
  }

  /** The conversation that the pane shows. */
  get conversation(): ConversationActivity | undefined {
    const listed = this.conversations.find(({ activity }) => isOwnedBy(activity, this.shownOwner));
    return listed?.activity ?? this.latestConversation;
  }

  /** The files in the last hint, or none while hints are off. */
  get hints(): ConversationActivity['hints'] {
    return this.getSession().state.hints ? (this.conversation?.hints ?? []) : [];
  }

  start(): void {
    this.#isRunning = true;
    this.#refreshAndEmit();
  }

  stop(): Promise<void> {
    this.#isRunning = false;
    this.#watch.stop();
    return this.#ownRevisionsTask.idle();
  }

  refresh(): void {
    if (!this.#isRunning) return;
    const { root, name, rendered } = this.getSession();
    const [wasConnected, mainRoot] = [this.isConnected, findMainRoot(root)];
    this.#watch.setPaths(listActivityWatchPaths(mainRoot));
    this.statuses = rendered && listAgentStatuses(root, name, rendered.revision, this.ownRevisions);
    const inSession = listConversations(mainRoot).filter(({ session }) => session === name);
    this.conversations = this.#conversationLister.list(mainRoot, inSession);
    // A failure is reported by the prompt that needs the context.
    this.#ownRevisionsTask.run().catch(() => undefined);
    if (this.isConnected !== wasConnected) this.emit('connection');
    const files = this.conversation?.files ?? [];
    if (isDeepStrictEqual(files, this.files)) return;
    this.files = files;
    this.emit('files');
  }

  #refreshAndEmit(): void {
    this.refresh();
    this.emit('status');
  }

  #listLatestConversations(): ConversationActivity[] {
    return (this.statuses ?? []).flatMap(({ conversation }) => conversation ?? []);
  }

  async #loadOwnRevisions(): Promise<void> {
    const session = this.getSession();
    const all = [...this.#listLatestConversations(), ...this.conversations.map(({ activity }) => activity)];
    const inCheckout = all.filter(({ worktree }) => !worktree);
    const ids = [...new Set(inCheckout.map(({ agent, id }) => formatConversationId(agent, id)))].sort();
    const [last, input] = [this.#ownRevisionsInput, { rendered: session.rendered, ids: ids.join() }];
    if (last?.rendered === input.rendered && last?.ids === input.ids) return;
    this.#ownRevisionsInput = input;
    const revisions = await getOwnRevisions(session, ids);
    if (isDeepStrictEqual(revisions, this.ownRevisions)) return;
    this.ownRevisions = revisions;
    this.#refreshAndEmit();
  }
}
