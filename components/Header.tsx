import type { ReactElement } from 'react';
import { abbreviateNumber } from '../src/base/format.js';
import { AGENT_STATE_LABELS, renderActivity } from '../src/pane/agent-labels.js';
import type { PaneStatus } from '../src/pane/protocol/views.js';
import { bold, colorize, dim, joinSegments, plain, type StyledLine } from '../src/pane/styled-line.js';
import type { PaneState } from './state/state.js';
import { TextBlock } from './TextBlock.js';
import { renderBar } from './text/bar.js';
import { justifyLine, measureLineWidth, truncateLineBySegments, truncateLineEnd } from './text/fit.js';

/** What the header draws, from the widest layout to the narrowest. `name` and `bar` are widths. */
const HEADER_LAYOUTS = [
  { name: 32, bar: 20, unit: true, agents: 'activity' },
  { name: 20, bar: 10, unit: true, agents: 'activity' },
  { name: 12, bar: 6, unit: true, agents: 'activity' },
  { name: 12, bar: 0, unit: true, agents: 'activity' },
  { name: 8, bar: 0, unit: true, agents: 'activity' },
  { name: 12, bar: 6, unit: true, agents: 'names' },
  { name: 12, bar: 0, unit: true, agents: 'names' },
  { name: 12, bar: 6, unit: true, agents: 'worst state' },
  { name: 12, bar: 6, unit: false, agents: 'worst state' },
  { name: 0, bar: 6, unit: false, agents: 'worst state' },
  { name: 0, bar: 0, unit: false, agents: 'worst state' },
] as const;

type AgentDetail = (typeof HEADER_LAYOUTS)[number]['agents'];

/** Draws the context's size and each agent's delivery state and, on a second line, an error or an offer. */
export function Header({ state }: { state: PaneState }): ReactElement {
  const { status } = state.view;
  const width = state.size.columns;
  if (!status) return <TextBlock lines={[[bold('codebase-tui')]]} width={width} />;
  return <TextBlock lines={[renderStatusLine(status, width), ...renderNoticeLines(status, width)]} width={width} />;
}

function renderStatusLine(status: PaneStatus, width: number): StyledLine {
  const candidates = HEADER_LAYOUTS.filter(({ bar }) => bar <= width / 5).map(({ name, bar, unit, agents }) => ({
    left: joinSegments([renderProjectName(status, name), renderTokenUsage(status, bar, unit)], plain('  ')),
    right: renderAgentBadges(status, agents),
  }));
  const fitting = candidates.find(({ left, right }) => measureLineWidth(left) + measureLineWidth(right) + 2 <= width);
  const { left = [], right = [] } = fitting ?? candidates.at(-1) ?? {};
  return justifyLine(left, truncateLineEnd(right, width - measureLineWidth(left) - 1), width);
}

function renderProjectName({ project, session }: PaneStatus, width: number): StyledLine {
  return truncateLineEnd([bold(project), ...(session ? [colorize('accent', `:${session}`)] : [])], width);
}

function renderTokenUsage({ tokens, budget, reduced }: PaneStatus, width: number, withUnit: boolean): StyledLine {
  const used = plain(tokens === undefined ? '…' : abbreviateNumber(tokens));
  if (budget === 0) return [used, dim(withUnit ? ' tokens, no limit' : '')];
  const gauge = width > 0 ? [...renderBar(tokens ?? 0, budget, width, reduced > 0 ? 'warn' : 'good'), plain(' ')] : [];
  return [...gauge, used, dim(`/${abbreviateNumber(budget)}${withUnit ? ' tokens' : ''}`)];
}

function renderAgentBadges({ agents }: PaneStatus, detail: AgentDetail): StyledLine {
  const withNames = detail !== 'worst state';
  if (!agents) return [];
  if (agents.length === 0) return [colorize('accent', 'C'), dim(withNames ? ' connects an agent' : ' connect')];
  const badges = agents.map(({ name, state, isWorking }) =>
    joinSegments([
      [plain(`${name} `), AGENT_STATE_LABELS[state]],
      detail === 'activity' && isWorking !== undefined && renderActivity(isWorking),
    ]),
  );
  if (withNames) return joinSegments(badges, plain('  '));
  // With room for only one badge, show the worst state.
  const worst = Object.entries(AGENT_STATE_LABELS).find(([state]) => agents.some((agent) => agent.state === state));
  return worst ? [worst[1]] : [];
}

function renderNoticeLines(
  { errors: [first, ...rest], branchOffer, carryOffer }: PaneStatus,
  width: number,
): StyledLine[] {
  const offer = branchOffer ?? carryOffer;
  if (first === undefined) return offer ? [truncateLineBySegments(offer, width)] : [];
  return [justifyLine([colorize('bad', `! ${first}`)], rest.length > 0 ? [dim(`+${rest.length} more`)] : [], width)];
}
