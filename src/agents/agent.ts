import type { SearchEvent } from './assist/search-call.js';
import type { SettingsFileSpec } from './connect/file-spec.js';
import type { LaunchCommands } from './connect/launch.js';
import type { ConversationEvent } from './conversation/events.js';
import type { TranscriptRowReader } from './conversation/transcript.js';
import type { AgentPayload } from './payload.js';

/** The adapter for one coding agent: what `connect` writes for it, its hook protocol and its transcript format. */
export interface Agent {
  /** The name that `connect` takes, which is also the name of the agent's executable. */
  name: string;
  label: string;
  /** Project paths whose presence shows that the agent is used in the project. */
  markerPaths: readonly string[];
  /** The project files that call our hook once the agent is connected. The first one calls it at each prompt. */
  hookFiles: readonly string[];
  /** The environment variable with the project's path, for an agent that runs hooks in its current folder. */
  projectVariable?: string;
  /** Whether the agent loads the main checkout's hooks when it is started in a linked worktree. */
  usesMainCheckoutHooks?: boolean;
  capacity: HookCapacity;
  /** Whether the agent reads context.md itself when it has no prompt hook, so that `connect` must create the file. */
  readsContextFile?: boolean;
  commandPrefix: '/' | '$';
  /** Lists the files that could define a slash command of this name, relative to the project or the home folder. */
  listCommandFiles?(name: string): string[];
  buildFileSpecs(launch: LaunchCommands, root: string): SettingsFileSpec[];
  /** What the user still has to do or know after `connect`. */
  advice: readonly string[];
  /** The oldest version of the agent that is safe to connect, and what goes wrong in older ones. */
  minimumVersion?: { version: string; reason: string };
  /** Parses the hook's input. Returns undefined for an event that needs no handling. */
  readEvent(payload: AgentPayload): HookEvent | undefined;
  readRow?: TranscriptRowReader;
  /** Converts a reply to the JSON value that the hook prints. */
  formatReply(reply: HookReply, payload: AgentPayload): unknown;
  /** Converts a notice to a JSON value that is printed before the reply, if the reply itself cannot carry one. */
  formatNotice?(notice: string): unknown;
}

/** How many hook outputs one prompt can carry, and the maximum length of each in UTF-16 units. */
export interface HookCapacity {
  pieces: number;
  pieceLength: number;
}

/** The capacity of an agent that takes the whole context from one hook. */
export const SINGLE_PIECE_CAPACITY: HookCapacity = { pieces: 1, pieceLength: 900_000 };

/** Why an agent called our hook: a step in a conversation, such as a prompt, or a tool call that may be a search. */
export type HookEvent = LifecycleEvent | TurnEndEvent | SearchEvent;

/** The conversation that called a hook: its id, working folder and transcript path, and any events in the payload. */
export interface ConversationRef {
  conversation: string;
  /** The agent's current working folder. */
  cwd?: string;
  transcript?: string;
  /** The id of the conversation that this one was forked from, if the hook's input names it. */
  forkOf?: string;
  /** The events that the payload itself reports. They are newer than everything in the transcript. */
  events?: ConversationEvent[];
}

/** A hook event for a prompt, model request, command, subagent, or a conversation's start, fork, reset or activity. */
export type LifecycleEvent =
  | PromptEvent
  | ModelRequestEvent
  /** The user typed something that may be a slash command. No context can be added. */
  | (ConversationRef & { kind: 'typed'; typed: string })
  /** The context can be resent at once after `compacted`, but not after `emptied`. `activity` only reports events. */
  | (ConversationRef & { kind: 'started' | 'compacted' | 'emptied' | 'activity' })
  /** A fork that does not name its parent, but only how many tokens the parent had in use. */
  | (ConversationRef & { kind: 'forked'; usedTokens?: number })
  /** A subagent with the id `conversation` runs in `parent`. It is briefed only once, unless it has lost the briefing. */
  | (ConversationRef & { kind: 'subagent'; parent?: string; needsNewBriefing?: boolean });

/** The main agent has stopped, and waits for the user. */
export interface TurnEndEvent extends ConversationRef {
  /**
   * `turnEnded` records the end, and then asks for feedback. A plugin whose agent does not wait for it sends the halves
   * separately, as `stopped` and `feedback`, so that a new prompt has to wait only for the first.
   */
  kind: 'turnEnded' | 'stopped' | 'feedback';
  /** False if the turn was interrupted or has failed, or if the agent would show a continuation as a failure. */
  canContinue: boolean;
  /** Set if a hook made the agent go on after it last stopped. */
  isContinuation?: boolean;
}

/** A prompt was submitted. Text that the hook adds stays in the conversation, so only changes are sent. */
export interface PromptEvent extends ConversationRef {
  kind: 'prompt';
  /** What the user typed. Undefined for a prompt that the agent wrote itself. */
  typed?: string;
  /** The agent's id for the turn. A prompt that joins a running turn repeats it. */
  turn?: string;
}

/** The agent is about to call its model. Text that the hook adds applies to this request only. */
export interface ModelRequestEvent extends Omit<PromptEvent, 'kind'> {
  kind: 'request';
  /** A value that changes when the start of the conversation is rewritten, as by compaction. */
  opening: string;
  /** Whether a message can be added at the end of the request. */
  canAppend: boolean;
  /** Whether the request starts differently from the main agent's, for an agent that does not label its subagents. */
  looksLikeSubagent?: boolean;
}

/** One output of a hook, for any agent: text for the model, a notice for the user, or a slash command's result. */
export interface HookReply {
  /** Text for the model. In a model request it goes first. */
  context?: string;
  /** Text for the model that goes at the end of a model request. */
  tail?: string;
  /** Text for the model at the end of a turn, which makes it go on working. */
  continuation?: string;
  /** Text for the user. */
  notice?: string;
  /** Set if the notice only says what was picked and sent. An agent that keeps every notice on its screen leaves that out. */
  isRoutine?: boolean;
  /** The output of one of our slash commands. It answers the prompt, so the model need not be called. */
  result?: string;
}
