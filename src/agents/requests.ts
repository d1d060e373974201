// The requests that a running pane, `watch` or MCP server answers. A caller that gets no answer does the work itself,
// so a request must be safe to run twice. To add one, add a row to `ServerRequests` and a handler to `serveSession`.
import type { LineRange } from '../base/line-range.js';
import type { ContextPartKind, ContextParts } from '../context/part.js';
import type { TurnEvent } from '../review/history/turn-events.js';
import type { CallingConversation } from '../session/tasks/ownership.js';

/** The version of the local socket protocol. Increase it when a message changes meaning, but not for an addition. */
export const PROTOCOL_VERSION = 6;

/** The request and answer types of each request on the local socket. */
export interface ServerRequests {
  /** Brings the context up to date with the disk, and returns its revision. */
  revision: { request: null; answer: string };
  prompt: { request: PromptRequest; answer: PromptAnswer };
  /** Records a step of a turn that comes without a prompt. */
  turn: { request: TurnRequest; answer: null };
  /** Looks for the problems that an ended turn has caused. The answer is null if the turn is not to be continued. */
  feedback: { request: FeedbackRequest; answer: Feedback | null };
  /** Runs a read-only command. The answer is null if the caller has to run the command itself. */
  command: { request: CommandRequest; answer: CommandOutput | null };
}

/** What a server knows about the process that sent a request. */
export interface ServerCaller {
  /** Whether the answer is no longer awaited. */
  hasLeft(): boolean;
  /** The scan of the disk that the caller asked for while it was loading. */
  earlyScan?: Promise<void>;
}

/** The functions with which a server answers each request. */
export type RequestHandlers = {
  [Name in keyof ServerRequests]: (
    request: ServerRequests[Name]['request'],
    caller: ServerCaller,
  ) => Promise<ServerRequests[Name]['answer']>;
};

/** A request to prepare the context for a delivery. An agent could forge it, so it has only an agent's permissions. */
export interface PromptRequest extends PromptDetails {
  /** When the prompt goes on without an answer, in milliseconds since the epoch. */
  deadline: number;
}

/** A request to record that a conversation's turn starts, resumes or ends. */
export interface TurnRequest extends Omit<TurnEvent, 'session' | 'prompt' | 'deadline'> {
  /** Where the caller keeps histories. An agent may start its MCP server with another environment, and so another folder. */
  stateFolder: string;
}

/** A request for the feedback on a conversation's turn, after its end has been recorded. */
export interface FeedbackRequest extends Pick<TurnRequest, 'agent' | 'conversation' | 'stateFolder'> {
  canContinue: boolean;
  /** When to stop waiting for the index and the checks, in milliseconds since the epoch. */
  deadline: number;
}

/** What an agent is told about the problems that it caused, and the one line that the user sees about that. */
export interface Feedback {
  text: string;
  notice: string;
}

/** What a hook knows about a prompt. */
export interface PromptDetails {
  /** For a subagent, the conversation that started it. */
  conversation: CallingConversation;
  /** The revision that the conversation already has in full. An answer with that revision and no hint has no `context`. */
  heldRevision?: string;
  /** Absent for a turn's later requests, a compaction and a subagent. */
  turn?: TurnRequest;
  /** What the user typed. It is passed only once per prompt. */
  text?: string;
  /** The agent's working folder, against which a path in `text` is resolved first. */
  cwd: string;
  /** With `text`: the files that the conversation has read or hints have named. No `lines` means the whole file. */
  knownFiles: { path: string; lines?: LineRange[] }[];
  /** Passed with `text`. */
  reverts?: RevertNoticeRequest;
}

/** What is needed to tell a conversation which of its changes are gone. */
export interface RevertNoticeRequest {
  /** The time up to which it has been told. By default, the start of its last turn. */
  since?: number;
  /** The files that it edited with its own tools in its last turn. */
  edited: { path: string; presence: EditPresence }[];
  /** Whether the agent reported the end of that turn. */
  hasEnded: boolean;
  /** The conversation that it was forked from, whose earlier turns it also remembers. */
  parent?: string;
}

/** Whether a file has all of the model's edits, lacks one, or cannot be checked. */
export type EditPresence = 'present' | 'missing' | 'unknown';

/** The result of preparing the context for a prompt: its revision, notices and warnings, and a hint of likely files. */
export interface PromptAnswer {
  /** The revision of the context, which reflects the disk and this prompt's mentions. */
  revision: string;
  /** The conversation's own context. context.json is no substitute, since another conversation may have prompted since. */
  context?: ContextParts;
  /** Short messages for the user about this prompt. */
  notices?: string[];
  /** What is wrong with the project or the session. Every answer repeats a warning until it is fixed. */
  warnings?: string[];
  /** Why the start of the turn could not be recorded. */
  turnError?: string;
  /** A short text for the model about this prompt: feedback, the `@@` names that were not sent, and a guess at its files. */
  hint?: {
    text: string;
    files: DeliveredHintFile[];
    /** Whether the text holds more than a guess, such as feedback, and so must be sent at any cost to the prompt cache. */
    isRequired?: boolean;
  };
  /** What to tell the model about its changes that are gone, if anything, and up to which time that is complete. */
  reverts?: { notice?: string; until: number };
  /** Set by the hook if no answer came by the deadline. It is sent in place of `context`. */
  readyContext?: ReadyContext;
}

/** The share of a context that was ready at a prompt's deadline. */
export interface ReadyContext extends ContextParts {
  /** The names of what it lacks, such as `diff:work`. */
  pendingNames: string[];
  /** The kinds of the parts that it lacks. A conversation keeps its earlier copies of those. */
  pendingKinds: ContextPartKind[];
}

/** A file that a hint named, with the symbols that it named in that file. */
export interface DeliveredHintFile {
  path: string;
  symbols: { name: string; lines: LineRange }[];
}

/** A read-only command line that a server is asked to run. */
export interface CommandRequest {
  words: readonly string[];
  cwd: string;
  session: string;
  /** Summarizes everything else about the caller that could change the result. It must equal the server's own. */
  environmentKey: string;
}

/** What a command printed, and its exit code. */
export interface CommandOutput {
  stdout: string;
  /** Lines for standard error. */
  warnings: string[];
  exitCode: number;
}
