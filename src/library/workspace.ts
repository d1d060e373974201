import { EventEmitter } from 'node:events';
import { findRoot } from '../base/root.js';
import type { GraphQueries } from '../graph/queries.js';
import type { IdentityManager } from '../identity/manager.js';
import { Host, type HostOptions } from '../operations/host.js';
import type { ChangesResult } from '../operations/review/changes.js';
import type { PreparedRevert, RevertResult, RevertTarget } from '../operations/review/revert.js';
import type { TurnSummary } from '../operations/review/turns.js';
import { Scope } from '../operations/scope.js';
import type { Tools } from '../operations/tools/tools.js';
import { deletePreset, listPresets, loadPreset, savePreset } from '../session/presets.js';
import type { OpenSession } from '../session/session.js';
import { type Checks, createChecks, createProblems, type Problems } from './problems.js';
import { CodeBaseService } from './service.js';
import type { Session } from './session.js';

/** The options of `openWorkspace`: config overrides, whether to build the import graph, logging and telemetry. */
export type WorkspaceOptions = Pick<HostOptions, 'config' | 'graph' | 'log' | 'telemetry'>;

/** Names the session whose latest turn is meant. */
type SessionOption = { session?: string };

interface WorkspaceEvents {
  /** The config, the identity files, the index or the notices changed. */
  change: [];
  /** A session's picks, context or notices changed. */
  session: [Session];
}

/** Opens the project at `root` and lists its files. Indexing starts when something needs the index. */
export async function openWorkspace(root: string, options: WorkspaceOptions = {}): Promise<Workspace> {
  const host = new Host(findRoot(root), options);
  const [{ resourceRegistry }] = await Promise.all([host.loadSessions(), host.project.scan()]);
  return new Workspace(host, new CodeBaseService(resourceRegistry, host.project.root), options);
}

/** The library's API for one project: its sessions, presets, graph queries, tools and watching. See docs/library.md. */
export class Workspace extends EventEmitter<WorkspaceEvents> {
  readonly root: string;
  readonly graph: GraphQueries;
  readonly tools: Tools;
  readonly problems: Problems;
  readonly checks: Checks;
  readonly presets = {
    list: () => listPresets(this.#host.project),
    save: (name: string, session: Session, options?: { description?: string }) =>
      savePreset(name, session as OpenSession, options),
    load: (name: string, session: Session, options?: { add?: boolean }) =>
      loadPreset(name, session as OpenSession, options),
    delete: (name: string, session: Session) => deletePreset(name, session as OpenSession),
  };
  readonly #host: Host;

  constructor(
    host: Host,
    readonly service: CodeBaseService,
    readonly options: WorkspaceOptions,
  ) {
    super();
    this.#host = host.on('session', (session) => this.emit('session', session));
    host.project.on('change', () => this.emit('change'));
    [this.root, this.graph, this.tools] = [host.project.root, host.graph, host.tools];
    [this.problems, this.checks] = [createProblems(host), createChecks(host)];
  }

  get identity(): IdentityManager {
    return this.#host.project.identity;
  }

  get notices(): string[] {
    return this.#host.project.notices;
  }

  session(name?: string, { from }: { from?: string } = {}): Promise<Session> {
    return this.#host.session(name, from);
  }

  /** Lists the agents' turns, latest first, as `turns --json` does. */
  async turns({ session, ...input }: SessionOption & { limit?: number } = {}): Promise<TurnSummary[]> {
    const { turns } = await import('../operations/review/turns.js');
    return (await turns(this.#createScope(session), input)).json.turns;
  }

  /** Reports a turn's changes, or those since a commit, as `changes --json` does. */
  async changes({ session, ...input }: SessionOption & { turn?: number; since?: string } = {}): Promise<ChangesResult> {
    const { changes } = await import('../operations/review/changes.js');
    return (await changes(this.#createScope(session), input)).json;
  }

  /** Marks the unread changes of these files as read, or all unread changes. Resolves to the paths that had any. */
  async markAsRead(paths?: readonly string[]): Promise<string[]> {
    const { markAsRead } = await import('../operations/review/marks.js');
    return markAsRead(this.#createScope(), paths);
  }

  /** Works out a revert without writing anything. Paths start at the root. */
  async planRevert({ session, ...target }: SessionOption & RevertTarget = {}): Promise<PreparedRevert> {
    const { prepareRevert, toRevertRequest } = await import('../operations/review/revert.js');
    const request = toRevertRequest(target);
    return prepareRevert(await this.#createScope(session).session({ lenient: true }), request);
  }

  /** Takes back an agent's work, as `revert --json` does. If the result has conflicts, nothing was written. */
  async revert({ reason, ...target }: SessionOption & RevertTarget & { reason?: string } = {}): Promise<RevertResult> {
    return (await this.planRevert(target)).apply({ reason });
  }

  refresh(options?: { force?: boolean }): Promise<void> {
    return this.#host.project.refresh(options);
  }

  watch(): Promise<void> {
    return this.#host.watch();
  }

  idle(): Promise<void> {
    return this.#host.idle();
  }

  close(): Promise<void> {
    return this.#host.close();
  }

  #createScope(session?: string): Scope {
    return new Scope({ caller: 'user', host: this.#host, cwd: this.root, session });
  }
}
