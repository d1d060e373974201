import { EventEmitter } from 'node:events';
import { UsageError } from '../base/errors.js';
import { LruCache } from '../base/lru-cache.js';
import type { RenderedContext } from '../context/rendered-context.js';
import { type ContextPick, isSamePick, type PickRequest, UNDELIVERED } from '../picks/picks.js';
import type { Project } from '../workspace/project.js';
import {
  applyBranchOfferAnswer,
  type BranchOffer,
  type BranchOfferAnswer,
  findBranchOffer,
  findBranchSwitch,
} from './branch-offer.js';
import { commitChange } from './commit.js';
import { ContextWriter } from './context-writer.js';
import { addPicks, removePicks } from './edits.js';
import type { ChoicesChange, SessionChoices } from './format.js';
import { loadSession } from './load.js';
import { SessionModel } from './model.js';
import type { NoteOptions } from './new-note.js';
import { buildAttachTextChange, getNoteId, listNotes, type NoteListing } from './notes.js';
import { buildPickListing, type PickListing } from './pick-listing.js';
import { type PickOptions, PickResolver } from './pick-resolver.js';
import type { SessionFile } from './session-file.js';
import type { CodeBaseState } from './state.js';
import { SessionStore, type StateMutation } from './store.js';
import { type CallingConversation, enterConversation, listItemsToCarry, needsEntering } from './tasks/ownership.js';
import { addTaskItems } from './tasks/visibility.js';

const MAX_CONVERSATION_VIEWS = 8;

/**
 * A session that this process has open, with every way to read and change it. A change is saved, and context.md is
 * rewritten, before it resolves to whether anything changed. Emits `change` when picks, context or notices may differ.
 */
export class OpenSession extends EventEmitter<{ change: [] }> {
  readonly project: Project;
  readonly name: string;
  readonly root: string;
  readonly state: CodeBaseState;
  readonly file: SessionFile;
  readonly writer: ContextWriter;
  readonly #store: SessionStore;
  readonly #conversationViews = new LruCache<OpenSession>(MAX_CONVERSATION_VIEWS);

  /** A draft lives in memory and is never written. `shared` is set by `forConversation`, and writes context.md. */
  constructor(
    readonly model: SessionModel,
    isDraft: boolean,
    private readonly shared?: OpenSession,
  ) {
    super();
    ({ project: this.project, name: this.name, root: this.root, state: this.state } = model);
    this.#store = new SessionStore(model, isDraft).on('save', () => this.emit('change'));
    this.file = this.#store.file;
    this.writer = new ContextWriter(this.#store).on('write', () => this.emit('change'));
  }

  /** The last context that was rendered. */
  get rendered(): RenderedContext | undefined {
    return this.writer.rendered;
  }

  /** The project's files, sorted. */
  get paths(): readonly string[] {
    return this.model.paths;
  }

  get budget(): number {
    return this.model.budget;
  }

  get sendsSummary(): boolean {
    return this.model.sendsSummary;
  }

  get notes(): NoteListing[] {
    return listNotes(this.state).filter(({ otherConversation }) => !(this.shared && otherConversation));
  }

  /** The task items that the conversation that prompted last has just started without. `carry` brings them along. */
  get carryOffer(): readonly ContextPick[] {
    return this.state.offersCarry && !this.shared ? listItemsToCarry(this.state) : [];
  }

  /** The session's current errors and warnings, as lines for the user. */
  get notices(): string[] {
    const all = [this.#store.saveError, this.writer.writeError, this.#store.startNotice, this.file.loadError];
    return [...new Set(all)].filter((notice) => notice !== undefined);
  }

  /** Set when the picks were last changed on another branch, and differ from those remembered for the current one. */
  get branchOffer(): BranchOffer | undefined {
    return findBranchOffer(this.model);
  }

  /** Like `branchOffer`, but also set when the current picks are the same as the branch's. */
  get branchSwitch(): BranchOffer | undefined {
    return findBranchSwitch(this.model);
  }

  async enable(requests: readonly PickRequest[], options?: PickOptions): Promise<boolean> {
    const resolver = await this.createPickResolver();
    const picks = await resolver.resolve(requests, options);
    return options?.forTask ? this.addTaskItems(picks) : this.addResolved(picks);
  }

  async disable(requests: readonly PickRequest[], { cwd }: PickOptions = {}): Promise<boolean> {
    const resolver = await this.createPickResolver();
    const removed = await resolver.resolveForRemoval(requests, cwd);
    const isDone = (pick: ContextPick): boolean => isNote(pick) && removed.some((other) => isSamePick(other, pick));
    return this.#apply(async () => {
      const picks = this.state.mergeVisiblePicks(await removePicks(this.state.picks, removed, this.model));
      // A note is done for all conversations at once.
      return this.state.choose({ picks: picks.filter((pick) => !isDone(pick)) });
    });
  }

  /** Replaces all picks except the open notes. */
  async set(requests: readonly PickRequest[], options?: PickOptions): Promise<boolean> {
    const resolver = await this.createPickResolver();
    return this.replaceWithResolved(await resolver.resolve(requests, options));
  }

  /** Gives the conversation that prompted last the task items of the one before it, which keeps them too. */
  carry(): Promise<boolean> {
    const { state } = this;
    return this.#updateChoices(({ picks }) => ({
      picks: addTaskItems(picks, listItemsToCarry(state), state.conversation ?? UNDELIVERED),
    }));
  }

  /** Removes all picks, including the task items of every conversation. */
  clear(): Promise<boolean> {
    return this.#updateChoices(() => ({ picks: [] }));
  }

  /** Undoes the last change, whoever made it. */
  undo(): Promise<boolean> {
    return this.#scanAndApply(() => this.state.undo());
  }

  redo(): Promise<boolean> {
    return this.#scanAndApply(() => this.state.redo());
  }

  /** Sets the budget in tokens. 0 means no limit. */
  async setBudget(budget: number): Promise<boolean> {
    if (!Number.isSafeInteger(budget) || budget < 0)
      throw new UsageError(`${budget} is not a valid budget. Use a whole number of tokens, or 0 for no limit.`);
    return this.#updateChoices(() => ({ budget }));
  }

  setSummary(summary: boolean): Promise<boolean> {
    return this.#updateChoices(() => ({ summary }));
  }

  setHints(on: boolean): Promise<boolean> {
    return this.#updateChoices(() => ({ hints: on || undefined }));
  }

  /** Switches an identity file on or off for this session. */
  switchIdentity(name: string, on: boolean): Promise<boolean> {
    return this.#updateChoices(({ identityOff = [] }) => {
      const off = [...identityOff.filter((other) => other !== name), ...(on ? [] : [name])].sort();
      return { identityOff: off.length > 0 ? off : undefined };
    });
  }

  /** Adds a note and returns its id. */
  async addNote(text: string, options: NoteOptions = {}): Promise<string> {
    const { resolveNewNote } = await import('./new-note.js');
    const buildChange = await resolveNewNote(this.model, await this.createPickResolver(), text, options);
    let id = '';
    await this.#updateChoices(async (choices) => {
      const change = await buildChange(choices);
      id = getNoteId(change.notes?.at(-1)?.name ?? '');
      return change;
    });
    return id;
  }

  /** Stores a text and picks it as the task item `text:NAME`, replacing an earlier one of that name. */
  async attach(name: string, text: string): Promise<boolean> {
    const { storeAttachment } = await import('./attachments.js');
    const attached = await storeAttachment(this.root, name, text);
    return this.#updateChoices((choices) => buildAttachTextChange(choices, attached));
  }

  /** Answers `branchOffer`: restores this branch's picks, clears the picks, or keeps them. Notes and task items stay. */
  async answerBranchOffer(answer: BranchOfferAnswer): Promise<boolean> {
    await this.sync();
    return this.#apply(() => applyBranchOfferAnswer(this.model, answer));
  }

  /** Renders the context for the current state of the disk, without writing it. */
  async context(): Promise<RenderedContext> {
    await this.sync();
    return this.writer.render();
  }

  /** Renders the context for the current state of the disk, and writes it to context.md. */
  async writeContext(): Promise<RenderedContext> {
    await this.project.scan();
    return this.writer.write();
  }

  async list(): Promise<PickListing> {
    const context = await this.context();
    return buildPickListing(this.model, context);
  }

  /** Like `enable`, for picks that are already resolved. */
  addResolved(added: readonly ContextPick[]): Promise<boolean> {
    return this.#updatePicks((picks) => addPicks(picks, added, this.model));
  }

  /** Adds resolved picks as the task items of a conversation that is prompting, or else as undelivered ones. */
  addTaskItems(items: readonly ContextPick[], conversation?: string): Promise<boolean> {
    const { state } = this;
    return this.#apply(() => {
      const changed = state.choose({ picks: addTaskItems(state.choices.picks, items, conversation ?? UNDELIVERED) });
      if (changed && conversation !== undefined) state.showConversation(conversation);
      return changed;
    });
  }

  /** Saves what `enterConversation` changes, and returns the items that it dropped. It does not write the context. */
  async enterConversation(caller: CallingConversation): Promise<ContextPick[]> {
    let dropped: ContextPick[] = [];
    this.file.loadInto(this.state);
    if (!needsEntering(this.state, caller)) return dropped;
    await this.#store.save(() => {
      dropped = enterConversation(this.state, caller);
      return true;
    });
    return dropped;
  }

  /** Returns this session as one conversation sees it, with its task items and no others. Changes to it are saved. */
  async forConversation(conversation: string): Promise<OpenSession> {
    let view = this.#conversationViews.get(conversation);
    if (!view) {
      const model = new SessionModel(this.project, this.name, this.model.registry, conversation);
      view = new OpenSession(model, this.#store.isDraft, this);
      await view.load();
    }
    view.model.registry = this.model.registry;
    this.#conversationViews.set(conversation, view, 1);
    return view;
  }

  /** Like `set`, for picks that are already resolved. */
  replaceWithResolved(added: readonly ContextPick[]): Promise<boolean> {
    return this.#updatePicks((picks) => addPicks(picks.filter(isNote), added, this.model));
  }

  /** Brings the project's files and the session's state in sync with the disk. */
  async sync(): Promise<void> {
    await this.project.scan();
    await this.#store.reload();
  }

  /** Syncs with the disk, and returns a resolver that turns names into picks. */
  async createPickResolver(): Promise<PickResolver> {
    await this.sync();
    return new PickResolver(this.model);
  }

  /** Loads the saved session, or the picks that a new one starts with. */
  load(): Promise<void> {
    return loadSession(this.#store);
  }

  /** Copies another session's choices, unless this one has already been saved. */
  async copyFromIfNew(parent: OpenSession): Promise<void> {
    await this.#scanAndApply(() => {
      const isNew = !this.file.exists;
      if (isNew) this.state.transferStateFromParent(parent);
      else this.#store.startNotice = `Session ${this.name} already exists, so nothing was copied from ${parent.name}.`;
      return isNew;
    });
  }

  /** Does not scan, because resolving the picks has just done so. */
  #updatePicks(update: (picks: readonly ContextPick[]) => Promise<ContextPick[]>): Promise<boolean> {
    return this.#apply(async () =>
      this.state.choose({ picks: this.state.mergeVisiblePicks(await update(this.state.picks)) }),
    );
  }

  #updateChoices(update: (choices: SessionChoices) => ChoicesChange | Promise<ChoicesChange>): Promise<boolean> {
    return this.#scanAndApply(async () => this.state.choose(await update(this.state.choices)));
  }

  async #scanAndApply(change: StateMutation): Promise<boolean> {
    await this.project.scan();
    return this.#apply(change);
  }

  #apply(change: StateMutation): Promise<boolean> {
    return commitChange(this.writer, change, this.shared?.writer);
  }
}

function isNote({ kind }: ContextPick): boolean {
  return kind === 'note';
}
