import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { findMainRoot } from '../../agents/worktree.js';
import type { TurnOwner } from '../../review/history/turn-log.js';
import { isOwnedBy } from '../agent/conversations.js';
import type { PaneModel } from '../model.js';
import type { ActionOutcome } from '../protocol/actions.js';

/** Moves the pane to the worktree that the agent works in, or back to the main checkout. */
export function switchToAgentCheckout({ agents, session }: PaneModel): ActionOutcome {
  const mainRoot = findMainRoot(session.root);
  const root = agents.latestConversation?.worktree ?? mainRoot;
  if (root === session.root || !existsSync(root)) return { message: 'The agent is not working in another checkout.' };
  const message = root === mainRoot ? 'Back in the main checkout.' : `Now in ${basename(root)}. W goes back.`;
  return { moveTo: { root, session: session.name }, message };
}

/** Shows a conversation's latest turn, in the checkout where it works. Without `to`, it is the next conversation. */
export async function switchConversation(
  { agents, changes, session }: PaneModel,
  to?: TurnOwner,
): Promise<ActionOutcome> {
  const { conversations, conversation: shown } = agents;
  const at = conversations.findIndex(({ owner }) => shown && isOwnedBy(shown, owner));
  const next = to
    ? conversations.find((each) => isOwnedBy(each.activity, to))
    : conversations[(at + 1) % conversations.length];
  if (!next) return { message: 'There is no other recent conversation.' };
  const { owner, root } = next;
  if (root !== session.root) return { moveTo: { root, session: session.name, conversation: owner } };
  changes.selectedConversation = owner;
  await changes.refresh();
  return {};
}
