import { EventEmitter } from 'node:events';
import type { Stats } from 'node:fs';
import { resolve } from 'node:path';
import { getErrorMessage } from '../base/errors.js';
import { getParentFolder, isWithin, leavesRoot } from '../base/paths.js';
import { SerialTask } from '../base/serial-task.js';
import { tryOrUndefined } from '../base/try-or-undefined.js';
import type { ContextParts } from '../context/part.js';
import type { RenderedContext } from '../context/rendered-context.js';
import { computeStamp, tryLstat } from '../files/entry.js';
import { removeIfSpecialFile } from '../files/state-folder.js';
import { replaceFile } from '../files/write.js';
import { type ContextPick, getPickPath } from '../picks/picks.js';
import { ContextBuilder } from './context-builder.js';
import { listPicksAndNoteSubjects } from './notes.js';
import type { SessionStore } from './store.js';

interface ContextWriterEvents {
  /** A write has ended, whether or not it succeeded. */
  write: [];
  /** After a successful write: the absolute paths of the context's inputs that the project's watcher does not cover. */
  extraInputs: [paths: readonly string[]];
}

/** A file that keeps changing is sent as it was at the last attempt. */
const MAX_RENDER_ATTEMPTS = 3;
const MAX_WATCHED_PATHS = 200;

/** Renders a session's context, and writes it to context.md and context.json unless it is one conversation's own. */
export class ContextWriter extends EventEmitter<ContextWriterEvents> {
  /** The last context that was rendered. */
  rendered: RenderedContext | undefined;
  /** Why the last write failed. */
  writeError: string | undefined;
  #isStale = false;
  #lastWrite: { session: string | undefined; stamps: string; revision: string } | undefined;
  /** The file sizes of the contexts from other processes that this revision has already overwritten. */
  readonly #repairedSizes = new Set<string>();
  readonly #writtenPicks = new WeakMap<RenderedContext, readonly ContextPick[]>();
  readonly #builder: ContextBuilder;
  readonly #writes = new SerialTask(() => this.#write());

  constructor(readonly store: SessionStore) {
    super();
    this.#builder = new ContextBuilder(store.model);
  }

  /** Renders the context without writing it. Waits at most `timeoutMs` for the index. */
  async render(timeoutMs: number = Number.POSITIVE_INFINITY): Promise<RenderedContext> {
    this.rendered = await this.#builder.build(timeoutMs, this.store.file);
    return this.rendered;
  }

  /** Renders and writes the context, for the files as of the last scan. */
  write(): Promise<RenderedContext> {
    return this.#writes.run();
  }

  /** Records that an input has changed, for a caller that does not `write` at once. */
  markStale(): void {
    this.#isStale = true;
  }

  /** Returns the written context. Rewrites it if it is stale, or has inputs that a scan does not check. */
  async getCurrent(): Promise<RenderedContext> {
    const { rendered } = this;
    const unscanned = [rendered?.watched ?? [], this.#listUnlistedInputs(), this.store.model.unscannedResourcePicks];
    const isCurrent = rendered && !this.#isStale && unscanned.every(({ length }) => length === 0) && this.isWritten();
    return isCurrent ? rendered : this.write();
  }

  /** Returns the picks that a context was rendered from, if `write` has returned it. */
  getWrittenPicks(context: RenderedContext): readonly ContextPick[] | undefined {
    return this.#writtenPicks.get(context);
  }

  /** Whether the last write succeeded, matches the current session.json, and is still in both output files. */
  isWritten(): boolean {
    return this.#matchesSessionFile() && this.#lastWrite?.stamps === this.#getOutputStamps();
  }

  /**
   * Whether to rewrite after another process touched the files. Two processes with different options would overwrite
   * each other forever, so each revision overwrites the same foreign context only once.
   */
  needsRepair(): boolean {
    if (this.isWritten()) return false;
    const sizes = this.#statOutputFiles().map((stats) => stats?.size);
    if (!this.#matchesSessionFile() || sizes.includes(undefined)) return true;
    const isNew = !this.#repairedSizes.has(String(sizes));
    this.#repairedSizes.add(String(sizes));
    return isNew;
  }

  idle(): Promise<void> {
    return this.#writes.idle();
  }

  #matchesSessionFile(): boolean {
    const { file } = this.store;
    return (
      !this.writeError && tryOrUndefined(() => file.hasChanged) === false && this.#lastWrite?.session === file.text
    );
  }

  #getOutputStamps(): string {
    return String(this.#statOutputFiles().map((stats) => stats && computeStamp(stats)));
  }

  #statOutputFiles(): (Stats | undefined)[] {
    const { context, parts } = this.store.file.paths;
    return [context, parts].map(tryLstat);
  }

  /** Rendering is too slow to run under the lock, so it is repeated if the session or a file has changed since. */
  async #write(): Promise<RenderedContext> {
    const { file, isDraft, model } = this.store;
    const { project } = model;
    this.#isStale = false;
    try {
      for (let attempt = 1; ; attempt++) {
        await this.store.reload();
        const [{ text }, { picks, fixedConversation }] = [file, model.state];
        const rendered = await this.render(project.indexTimeoutMs);
        const hasStaleInputs = (): boolean =>
          attempt < MAX_RENDER_ATTEMPTS && project.reader.findStalePaths(rendered.inputs).length > 0;
        const publish = async (): Promise<boolean> =>
          !file.hasChanged && file.text === text && !hasStaleInputs() && this.#publish(rendered);
        if (isDraft || fixedConversation !== undefined || (await file.withLock(publish))) {
          this.#writtenPicks.set(rendered, picks);
          this.writeError = undefined;
          this.emit('extraInputs', [...new Set([...rendered.watched, ...this.#listUnlistedInputs()])]);
          return rendered;
        }
        await project.files.recheck(project.reader.findStalePaths(rendered.inputs).filter((path) => !leavesRoot(path)));
      }
    } catch (error) {
      this.writeError = getErrorMessage(error);
      throw error;
    } finally {
      this.emit('write');
    }
  }

  /** Lists the picked files and folders that the project's watcher does not cover, including missing ones. */
  #listUnlistedInputs(): string[] {
    const { root, state, outsideResourcePaths } = this.store.model;
    const picked = listPicksAndNoteSubjects(state.choices).flatMap((pick) => (pick.outside && getPickPath(pick)) || []);
    const inputs = this.rendered?.inputs.filter(leavesRoot) ?? [];
    const folders = inputs
      .map(getParentFolder)
      .filter((folder) => outsideResourcePaths.some((path) => isWithin(path, folder)));
    const paths = [...new Set([...picked, ...outsideResourcePaths, ...folders, ...inputs])];
    return paths.slice(0, MAX_WATCHED_PATHS).map((path) => resolve(root, path));
  }

  async #publish({ revision, tokens, parts, text }: RenderedContext): Promise<true> {
    const { file, model, renames } = this.store;
    const { state } = model;
    const { paths } = file;
    // A session that was copied or edited by hand has no backup yet.
    await (file.exists ? file.backUp() : file.save(state));
    for (const path of [paths.context, paths.parts]) removeIfSpecialFile(path);
    await replaceFile(paths.context, text, { durable: false });
    const json = JSON.stringify({ revision, tokens, parts, picks: [...state.enabledResources] } satisfies ContextParts);
    await replaceFile(paths.parts, json, { durable: false });
    if (revision !== this.#lastWrite?.revision) this.#repairedSizes.clear();
    this.#lastWrite = { session: file.text, revision, stamps: this.#getOutputStamps() };
    await renames.recordPickedPaths(state).catch(() => undefined);
    return true;
  }
}
