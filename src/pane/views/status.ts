import { basename, sep } from 'node:path';
import { type AgentStatus, getAgentStatus } from '../../agents/status.js';
import { getAgent } from '../../agents/table.js';
import { sumBy } from '../../base/collections.js';
import { pluralize } from '../../base/format.js';
import { DEFAULT_SESSION } from '../../base/session-paths.js';
import { listPickNames } from '../../picks/picks.js';
import type { BranchOffer } from '../../session/branch-offer.js';
import { isConversationWorking, type ListedConversation } from '../agent/conversations.js';
import { getNextCheckStep } from '../changes/checks.js';
import { countPicks } from '../levels.js';
import type { PaneModel } from '../model.js';
import type { AgentBadge, PaneStatus } from '../protocol/views.js';
import { colorize, joinSegments, plain, type StyledLine } from '../styled-line.js';

/** Builds the data of the header: the project, the token count, the agents' states and any errors. */
export function buildPaneStatus(model: PaneModel): PaneStatus {
  const { project, session } = model;
  const { tokens, shortfall, picks } = session.rendered ?? {};
  const { progress } = model.changes;
  const notes = session.state.picks.filter(({ kind }) => kind === 'note').length;
  const offer = model.mode === 'pane' ? session.branchOffer : undefined;
  return {
    project: basename(project.root) || project.root,
    session: session.name === DEFAULT_SESSION ? undefined : session.name,
    tokens,
    budget: session.budget,
    picks: model.pickCount,
    notes,
    reduced: sumBy(picks?.values() ?? [], ({ reduced }) => reduced),
    secrets: shortfall ? shortfall.withheld.length + shortfall.redacted.length : 0,
    agents: model.agents.statuses?.map((status) => buildAgentBadge(model, status)),
    turn: progress && (progress.latestTurn?.id ?? 0),
    checkStep: getNextCheckStep(model.problems.checks),
    errors: collectPaneErrors(model),
    branchOffer: offer && renderBranchOffer(offer, model.pickCount + notes > 0),
    carryOffer: model.mode === 'pane' ? renderCarryOffer(listPickNames(session.carryOffer).length) : undefined,
    mouse: project.config.current.mouse,
    background: project.config.current.background,
    summaryOff: !session.sendsSummary,
  };
}

/** Returns whether a conversation holds its current context. It may work in any checkout. */
export function getDeliveryState(
  { session, agents: { ownRevisions } }: PaneModel,
  { activity, root }: ListedConversation,
): AgentBadge['state'] {
  const conversation = { ...activity, worktree: root === session.root ? undefined : root };
  return getAgentStatus(
    session.root,
    getAgent(activity.agent),
    session.rendered?.revision ?? '',
    conversation,
    ownRevisions,
  ).state;
}

/** An agent's badge is about the conversation that the pane shows, or else about its latest one. */
function buildAgentBadge(model: PaneModel, { agent, state, hookError, conversation }: AgentStatus): AgentBadge {
  const { conversations, conversation: shown } = model.agents;
  const listed = conversations.find(({ activity }) => activity === shown && activity.agent === agent);
  const activity = listed?.activity ?? conversation;
  return {
    name: agent,
    state: hookError ? 'error' : listed ? getDeliveryState(model, listed) : state,
    isWorking: activity && isConversationWorking(activity),
  };
}

/** Returns the errors for the header. Index warnings are omitted, because they do not make the context wrong. */
export function collectPaneErrors({
  project,
  session,
  agents: { statuses = [] },
  problems: { checkError },
}: PaneModel): string[] {
  const indexWarnings = project.index.warnings;
  return [
    ...session.notices,
    ...(checkError ? [checkError] : []),
    ...project.notices.filter((notice) => !indexWarnings.includes(notice)),
    ...statuses.flatMap(({ agent, hookError }) => (hookError ? `${agent}: ${hookError}` : [])),
  ].map((error) => stripRootFromMessage(project.root, error));
}

/** Makes the paths in a message relative to the root, so that it fits a narrow pane. */
export function stripRootFromMessage(root: string, message: string): string {
  return message.replaceAll(root + sep, '');
}

function renderBranchOffer({ branch, from, picks }: BranchOffer, hasPicks: boolean): StyledLine {
  return joinSegments([
    picks.length > 0 && renderKeyHint('B', `restore ${pluralize(countPicks(picks), 'pick')} of ${branch}`),
    hasPicks && renderKeyHint('c', picks.length > 0 ? 'clear' : `clear picks for ${branch}`),
    renderKeyHint('esc', picks.length > 0 ? 'keep' : `keep picks of ${from}`),
  ]);
}

function renderCarryOffer(count: number): StyledLine | undefined {
  if (count === 0) return undefined;
  return renderKeyHint('I', `brings along ${pluralize(count, 'task item')} of the last conversation`);
}

function renderKeyHint(key: string, label: string): StyledLine {
  return [colorize('accent', key), plain(` ${label}`)];
}
