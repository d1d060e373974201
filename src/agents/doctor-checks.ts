import { formatConversationId } from '../base/conversation-id.js';
import { getErrorMessage } from '../base/errors.js';
import { pluralize } from '../base/format.js';
import { DEFAULT_SESSION } from '../base/session-paths.js';
import { listConversations } from './activity.js';
import type { Agent } from './agent.js';
import { planConnect } from './connect/connect.js';
import { detectAgents, getConnectedSession, getVersionError } from './connect/detect.js';
import {
  describeMissingHooks,
  describeWorktreeWithoutHooks,
  listAgentsMissingInWorktree,
  listWorktreesWithoutHooks,
} from './connect/worktree-connections.js';
import { type AgentStatus, getAgentStatus } from './status.js';
import { AGENTS } from './table.js';

/** One line of the report of `doctor`: what was checked, its state (ok, note or problem), and the details. */
export interface DoctorCheck {
  subject: string;
  /** A `note` is worth knowing, but nothing is broken. */
  state: 'ok' | 'note' | 'problem';
  detail: string;
}

/** One turn without an end is no sign of a missing hook, because not every agent reports an interruption. */
const MAX_UNENDED_TURNS = 2;

/** Returns the revision of a session's context, as the conversation with this id would be sent it. */
type RevisionLoader = (session: string, conversation?: string) => Promise<string>;

/** Returns the `doctor` checks of each connected or detected agent. */
export async function checkAgents(root: string, getRevision: RevisionLoader): Promise<DoctorCheck[]> {
  const detected = detectAgents(root);
  const missing = listAgentsMissingInWorktree(root);
  const checks: DoctorCheck[] = [];
  for (const agent of AGENTS) {
    const subject = agent.name;
    const session = getConnectedSession(root, agent);
    try {
      if (session !== undefined) checks.push(...(await checkConnection(root, agent, session, getRevision)));
      else if (missing.includes(agent)) checks.push({ subject, state: 'problem', detail: describeMissingHooks(agent) });
      else if (detected.includes(agent))
        checks.push({ subject, state: 'note', detail: `Not connected. Run \`codebase-tui connect ${subject}\`.` });
    } catch (error) {
      checks.push({ subject, state: 'problem', detail: getErrorMessage(error) });
    }
  }
  if (checks.length > 0) return checks;
  return [{ subject: 'agents', state: 'note', detail: 'None found. Run `codebase-tui connect AGENT`.' }];
}

async function checkConnection(
  root: string,
  agent: Agent,
  session: string,
  getRevision: RevisionLoader,
): Promise<DoctorCheck[]> {
  const subject = agent.name;
  const conversation = listConversations(root).find((other) => other.agent === subject && other.session === session);
  const revision = await getRevision(session, conversation && formatConversationId(subject, conversation.id));
  const status = getAgentStatus(root, agent, revision, conversation);
  const hookError = status.hookError && `The last hook failed: ${status.hookError}`;
  const errors = [getVersionError(agent), hookError, describeOutdatedFiles(root, agent, session)];
  const checks = errors.flatMap((detail): DoctorCheck[] => (detail ? [{ subject, state: 'problem', detail }] : []));
  if (checks.length === 0)
    checks.push({
      subject,
      state: 'ok',
      detail: `Connected to session ${session}. ${describeDelivery(agent, status)}`,
    });
  const notes = listConnectionNotes(root, agent, status);
  return [...checks, ...notes.map((detail): DoctorCheck => ({ subject, state: 'note', detail }))];
}

/** Lists what limits a connection, although its files are as `connect` wrote them. */
function listConnectionNotes(root: string, agent: Agent, { state, conversation }: AgentStatus): string[] {
  const notes: string[] = [];
  if (conversation?.transcript === 'missing' || conversation?.transcript === 'unrecognized') {
    const cause = conversation.transcript === 'missing' ? 'was not found' : 'has an unrecognized format';
    notes.push(
      `The transcript of the last conversation ${cause}, so every delivery is assumed to have arrived. After Esc or a rewind, type ${agent.commandPrefix}codebase resend.`,
    );
  }
  if (state === 'ready')
    notes.push(
      'Without the plugin, no turn is recorded and no feedback is sent. Run opencode once online, and connect again.',
    );
  if ((conversation?.unendedTurns ?? 0) >= MAX_UNENDED_TURNS)
    notes.push(`The last turns did not report their end, so they got no feedback. ${agent.advice[0]}`);
  for (const worktree of listWorktreesWithoutHooks(root, agent))
    notes.push(describeWorktreeWithoutHooks(worktree, agent));
  return notes;
}

/** Names the agent's files that differ from what `connect` would write. Returns undefined if none does. */
function describeOutdatedFiles(root: string, agent: Agent, session: string): string | undefined {
  const changes = planConnect(root, agent, session).changes.filter(({ action }) => action !== 'keep');
  if (changes.length === 0) return undefined;
  const command = `codebase-tui connect ${agent.name}${session === DEFAULT_SESSION ? '' : ` --session ${session}`}`;
  return `Files differ from what connect would write: ${changes.map(({ path }) => path).join(', ')}. Run \`${command}\`.`;
}

function describeDelivery({ advice }: Agent, { state, unsentParts, conversation }: AgentStatus): string {
  if (state === 'ready') return 'It reads context.md at each prompt.';
  if (!conversation) return `No hook has run yet. ${advice[0]}`;
  if (unsentParts > 0)
    return `${pluralize(unsentParts, 'part')} did not fit in the last prompt. Lower the budget, or pick fewer files.`;
  return `The current revision is ${state}.${conversation.worktree ? ` It works in ${conversation.worktree}.` : ''}`;
}
