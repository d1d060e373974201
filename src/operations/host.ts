import { EventEmitter } from 'node:events';
import { computeEnvironmentKey } from '../files/environment-key.js';
import { GraphQueries } from '../graph/queries.js';
import type { OpenSession } from '../session/session.js';
import type { SessionRegistry } from '../session/sessions.js';
import { Project, type ProjectOptions } from '../workspace/project.js';
import type { CommandOutput, CommandRequest } from './delegate-command.js';
import { Tools, type ToolsOptions } from './tools/tools.js';

export interface HostOptions extends ProjectOptions, ToolsOptions {
  /** Runs the commands that other processes delegate while this host is watching. Without it, all are declined. */
  answerCommand?: CommandHandler;
}

/** Runs a command that another process delegated, on the given host. Returns null to decline. */
export type CommandHandler = (host: Host, request: CommandRequest) => Promise<CommandOutput | null>;

/** A delegated query that takes longer would stall the pane, so it is handed back to the calling process. */
const DELEGATED_QUERY_MS = 500;

/** Holds everything that one process has open for a project: the project, its sessions, and the code queries. */
export class Host extends EventEmitter<{ session: [OpenSession] }> {
  readonly project: Project;
  readonly graph: GraphQueries;
  readonly tools: Tools;
  #sessions: SessionRegistry | undefined;
  /** The function that stops each session's server. Set while watching. */
  #sessionServers: Map<OpenSession, Promise<() => void>> | undefined;
  /** The environment that a delegating process must share, and the host that runs its commands. Set while watching. */
  #delegation: { environmentKey: string; host: Host } | undefined;

  constructor(
    project: string | Project,
    private readonly options: HostOptions = {},
  ) {
    super();
    this.project = typeof project === 'string' ? new Project(project, options) : project;
    this.graph = new GraphQueries(async (query, extent) =>
      (await this.project.getCodeProject()).withIndex(query, extent),
    );
    this.tools = new Tools(() => this.project.getCodeProject(), options);
  }

  get openSessions(): OpenSession[] {
    return [...(this.#sessions?.openSessions.values() ?? [])];
  }

  /** Returns the session registry. It is imported on demand, because its schemas would slow down every quick query. */
  async loadSessions(): Promise<SessionRegistry> {
    const { SessionRegistry } = await import('../session/sessions.js');
    this.#sessions ??= new SessionRegistry(this.project, (session) => this.emit('session', session));
    return this.#sessions;
  }

  /** Opens a session by name. A new one starts as a copy of the session `from`, if that is given. */
  async session(name?: string, from?: string): Promise<OpenSession> {
    const session = await (await this.loadSessions()).getOrOpen(name, from);
    await this.#serve(session);
    return session;
  }

  /** Opens a copy of a session whose changes are not saved. */
  async openDraftSession(name?: string): Promise<OpenSession> {
    return (await this.loadSessions()).openDraft(name);
  }

  /** Keeps the index and the open sessions' contexts up to date until `close`. Does not wait for the first index. */
  async watch(): Promise<void> {
    this.#sessionServers ??= new Map();
    if (this.options.answerCommand)
      this.#delegation ??= {
        environmentKey: computeEnvironmentKey(),
        host: new Host(this.project, { queryMs: DELEGATED_QUERY_MS }),
      };
    await Promise.all([this.project.watch(), ...this.openSessions.map((session) => this.#serve(session))]);
  }

  /** Resolves when no background work is running. */
  async idle(): Promise<void> {
    await this.project.idle();
    for (const { writer } of this.openSessions) await writer.idle();
  }

  async close(): Promise<void> {
    const servers = [...(this.#sessionServers?.values() ?? [])];
    this.#sessionServers = undefined;
    await Promise.all([...servers.map(async (stop) => (await stop)()), this.project.close()]);
    await this.idle();
  }

  async #serve(session: OpenSession): Promise<void> {
    if (!this.#sessionServers) return;
    const { serveSession } = await import('./serve-session.js');
    // The host may have been closed, or the session served, during the import.
    if (!this.#sessionServers || this.#sessionServers.has(session)) return;
    const server = serveSession(session, (request) =>
      this.project.priority.runAnswer(() => this.#answerCommand(request)),
    );
    this.#sessionServers.set(session, server);
    await server;
  }

  /** Returns null on an error, or if the result might differ from the caller's. The caller then runs the command. */
  async #answerCommand(request: CommandRequest): Promise<CommandOutput | null> {
    const { project, options } = this;
    if (!this.#delegation || request.environmentKey !== this.#delegation.environmentKey) return null;
    if (!project.canServeOtherProcesses) return null;
    const output = await options.answerCommand?.(this.#delegation.host, request).catch(() => null);
    if (!output || !project.canServeOtherProcesses) return null;
    options.log?.(`Answered a command: ${request.words.join(' ')}`);
    return output;
  }
}
