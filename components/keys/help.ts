import { renderMark } from '../../src/pane/levels.js';
import type { ListEntry, PanePage } from '../../src/pane/protocol/views.js';
import { bold, colorize, dim, plain, type StyledSpan } from '../../src/pane/styled-line.js';
import { READ_MARK, UNREAD_MARK } from '../changed-file-line.js';
import type { PaneState } from '../state/state.js';
import { getKeyContext, type KeyBinding, type KeyGroup } from './binding.js';
import { formatKeyName, getKeyHints } from './lookup.js';

type HelpRow = readonly [keys: StyledSpan, meaning: string];

const KEY_COLUMN_WIDTH = 11;
const MAX_MAIN_KEYS = 10;
const OTHER_CONTEXT_RANK = 100;

/** The symbols on the screen and their meanings, for the help page and docs/keys.md. */
export const LEGEND: readonly HelpRow[] = [
  [UNREAD_MARK, 'You have not read these changes yet'],
  [READ_MARK, 'You have read these changes'],
  [plain('M A D R'), 'The file was modified, added, deleted or renamed'],
  [colorize('bad', '!'), 'A problem that the changes caused'],
  [renderMark('whole'), 'Whole: the full text'],
  [renderMark('map'), 'Map: signatures, no bodies'],
  [renderMark('tree'), 'Tree: paths only'],
  [renderMark('mixed'), 'Something inside is picked'],
  [renderMark('off'), 'Excluded from a picked folder'],
  [colorize('warn', '↓map'), 'Reduced to this level to fit the budget'],
  [dim('this task'), 'Sent only to the conversation that first receives it'],
  [colorize('agent', 'agent'), 'Picked by the agent'],
  [colorize('accent', '•'), 'Recently changed on disk'],
  [plain('1.2k'), 'Tokens that it adds to the context'],
  [dim('~1.2k'), 'Estimated tokens if you pick it'],
  [colorize('good', '+12 −3'), "Lines that the agent's turn added and removed"],
  [dim('read'), 'The agent has read it'],
  [dim('window'), "Tokens in the agent's context window: used/total"],
  [colorize('whole', '▌'), 'In the reader: this line is picked'],
  [colorize('warn', '»'), 'One of your notes'],
];

/** Builds the help page: the few keys that matter most on the current screen, then the legend and all keys. */
export function buildHelpPage(table: readonly KeyGroup[], state: PaneState): PanePage {
  const [{ mode }, context] = [state, getKeyContext(state)];
  const hints = getKeyHints(table, state).filter(({ key }) => key !== '?');
  const mainRows = hints
    .slice(0, MAX_MAIN_KEYS)
    .map(({ key, description }): HelpRow => [colorize('accent', key), description]);
  const getRank = ({ contexts }: KeyGroup): number =>
    contexts.includes(context) ? contexts.length : OTHER_CONTEXT_RANK;
  const toRow = ({ keys, description }: KeyBinding): HelpRow => [
    colorize('accent', keys.map(formatKeyName).join(' ')),
    description,
  ];
  const isAvailable = ({ onlyInMode = mode }: KeyBinding): boolean => onlyInMode === mode;
  const entries = table
    .toSorted((a, b) => getRank(a) - getRank(b))
    .flatMap(({ title, bindings }) => buildHelpSection(title, bindings.filter(isAvailable).map(toRow)));
  const legend = buildHelpSection('Legend', LEGEND);
  const sections = [buildHelpSection('On this screen', mainRows), legend, entries];
  return { title: 'Help', entries: sections.flat().slice(0, -1) };
}

function buildHelpSection(title: string, rows: readonly HelpRow[]): ListEntry[] {
  if (rows.length === 0) return [];
  const entries = rows.map(([sign, meaning]) => ({
    line: [sign, plain(' '.repeat(Math.max(1, KEY_COLUMN_WIDTH - sign.text.length)) + meaning)],
    hangingIndent: KEY_COLUMN_WIDTH,
  }));
  return [{ line: [bold(title)] }, ...entries, { line: [] }];
}
