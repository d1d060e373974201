import { basename, relative } from 'node:path';
import type { ConversationActivity } from '../../agents/activity.js';
import { abbreviateNumber, pluralize, pluralizeAbbreviated } from '../../base/format.js';
import { getBaseName } from '../../base/paths.js';
import { AGENT_STATE_LABELS, renderActivity } from '../agent-labels.js';
import type { PaneModel } from '../model.js';
import type { ListEntry, PaneView } from '../protocol/views.js';
import { bold, colorize, dim, joinSegments, joinWords, plain, type StyledLine } from '../styled-line.js';
import { getDeliveryState } from '../views/status.js';
import { buildAgentEntries } from './agent-entries.js';
import { isConversationWorking, type ListedConversation } from './conversations.js';

/** An agent that has used this share of its context window is about to compact. */
const NEARLY_FULL_WINDOW_RATIO = 0.8;

/** Builds the Agent panel's data: token usage, conversations, tests to run and hints. Undefined with no agent. */
export async function buildAgentView(model: PaneModel, withEntries: boolean): Promise<PaneView['agent']> {
  const { statuses, conversation, conversations, hints } = model.agents;
  if (!statuses?.length) return undefined;
  const usage = conversation ? renderAgentTokenUsage(conversation, statuses.length > 1) : [];
  const caption = joinSegments([conversations.length > 0 && [colorize('accent', 'w'), dim(' switches')], usage]);
  const summaryEntries: ListEntry[] = [
    ...conversations.map((each) => buildConversationEntry(model, each)),
    { line: renderTurnState(model) },
  ].filter(({ line }) => line.length > 0);
  const summary = summaryEntries.map(({ line }) => line);
  const hinted = joinSegments(hints.map(({ path }) => plain(getBaseName(path))));
  return {
    caption,
    titleSummary: caption,
    collapsedLines: hints.length > 0 ? [...summary, [dim('hints: '), ...hinted]] : summary,
    entries: withEntries ? [...summaryEntries, ...(await buildAgentEntries(model))] : undefined,
    conversationCount: conversations.length,
  };
}

/** Builds a row such as `▸ claude working ✓ sent "add visit ids"`. The arrow marks the conversation that the pane shows. */
function buildConversationEntry(model: PaneModel, listed: ListedConversation): ListEntry {
  const { activity, owner, root, firstTurn } = listed;
  const { conversation: shown, conversations } = model.agents;
  const state = AGENT_STATE_LABELS[getDeliveryState(model, listed)];
  const name = activity.agent.padEnd(Math.max(...conversations.map((each) => each.activity.agent.length)));
  const line = joinWords(
    activity === shown ? [colorize('accent', '▸ '), bold(name)] : plain(`  ${name}`),
    renderActivity(isConversationWorking(activity)),
    state,
    root !== model.session.root && colorize('warn', `in ${basename(root)}`),
    plain(`"${firstTurn.prompt}"`),
  );
  return { line, hangingIndent: 2, action: { kind: 'switchConversation', to: owner }, actionLabel: 'switch' };
}

/** Says what the Changes panel does not: where the agent works, that it has changed nothing, or which tests to run. */
function renderTurnState({ agents, changes, problems, session }: PaneModel): StyledLine {
  const { latestConversation, conversations } = agents;
  const { progress, list } = changes;
  if (latestConversation?.worktree && conversations.length === 0) {
    const location = [dim('works in '), colorize('warn', relative(session.root, latestConversation.worktree))];
    return joinSegments([location, [colorize('accent', 'W'), dim(' switches to it')]]);
  }
  if (!progress) return [];
  if (list.rows.length === 0)
    return [dim(progress.latestTurn ? 'this turn: no changes' : 'Changes appear here after the first prompt.')];
  const tests = problems.impact.tests.length;
  return tests > 0 ? [dim(`the changes reach ${pluralize(tests, 'test file')}`)] : [];
}

function renderAgentTokenUsage({ agent, tokens }: ConversationActivity, showsAgentName: boolean): StyledLine {
  const { used, window, delivered } = tokens;
  const isFull = used !== null && window !== null && used > NEARLY_FULL_WINDOW_RATIO * window;
  const size = `window ${abbreviateNumber(used ?? 0)}${window === null ? '' : `/${abbreviateNumber(window)}`} tokens`;
  const sent = `${pluralizeAbbreviated(delivered, 'token')} sent`;
  const usage = joinSegments([used !== null && colorize(isFull ? 'warn' : 'dim', size), dim(sent)]);
  return showsAgentName ? [dim(`${agent}: `), ...usage] : usage;
}
