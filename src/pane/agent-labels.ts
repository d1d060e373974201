import type { AgentBadge } from './protocol/views.js';
import { colorize, dim, type StyledSpan } from './styled-line.js';

/** Whether an agent or a conversation has the current context. Ordered from the worst state to the best. */
export const AGENT_STATE_LABELS: Readonly<Record<AgentBadge['state'], StyledSpan>> = {
  error: colorize('bad', '! error'),
  pending: colorize('warn', '… pending'),
  sent: colorize('good', '✓ sent'),
  ready: colorize('good', '✓ ready'),
};

/** Renders whether a conversation is working, or waiting for the user's prompt. */
export function renderActivity(isWorking: boolean): StyledSpan {
  return isWorking ? colorize('accent', 'working') : dim('waiting');
}
