import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import { renderToString } from 'ink';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { Screen } from '../../components/App.js';
import { KEY_TABLE } from '../../components/keys/table.js';
import { computeLayout } from '../../components/state/layout.js';
import { wrapLine } from '../../components/text/fit.js';
import { paintLine } from '../../components/text/paint.js';
import { createTheme } from '../../components/text/theme.js';
import { escapeControlCharacters } from '../../src/base/control-characters.js';
import { createChangesView, createFakePane } from './fake-engine.js';

const SEED = { seed: 20_260_101 };
const files = ['設計/設計書類設計書類設計.ts', 'a/b/c/d/e/f/deep.ts', 'red\x1b[31m.ts', 'two\nlines.ts', '🙂 a.ts'];
const awkwardText = fc.string({ unit: fc.constantFrom(...'ab /\t\n\x1b設🙂', 'e\u0301', '👨‍👩‍👧'), maxLength: 80 });
const size = fc.record({ columns: fc.integer({ min: 1, max: 150 }), rows: fc.integer({ min: 1, max: 36 }) });
const keys = KEY_TABLE.flatMap(({ bindings }) => bindings.flatMap((binding) => binding.keys));
const outcome = fc.oneof(
  fc.record({ error: awkwardText }),
  fc.record({
    suggestions: fc.array(
      fc.record({
        path: awkwardText,
        level: fc.constant('map'),
        lines: fc.constant([]),
        reasons: fc.array(awkwardText),
      }),
    ),
  }),
  fc.constant({ open: { kind: 'output', serial: 1 } }),
);
const step = fc.oneof(
  { weight: 12, arbitrary: fc.constantFrom(...keys, '設').map((key) => ({ type: 'key', key })) },
  { weight: 4, arbitrary: fc.constant({ type: 'answer' }) },
  fc.record({
    type: fc.constant('mouse'),
    action: fc.constantFrom('press', 'drag', 'wheelUp', 'wheelDown'),
    x: fc.nat(60),
    y: fc.nat(20),
  }),
  fc.constant({ type: 'idle' }),
  size.map((next) => ({ type: 'resize', size: next })),
  awkwardText.map((text) => ({ type: 'paste', text })),
  outcome.map((result) => ({ type: 'finish', outcome: result })),
);
const run = fc.record({
  mode: fc.constantFrom('pane', 'select'),
  size,
  errors: fc.array(awkwardText, { maxLength: 2 }),
  texts: fc.array(awkwardText, { maxLength: 12 }),
  hasAgent: fc.boolean(),
  steps: fc.array(step, { maxLength: 60, size: 'max' }),
});

function play({ mode, size, errors, texts, hasAgent, steps }) {
  const agent = {
    conversationCount: texts.length % 5,
    collapsedLines: texts.map((text) => [{ text }]),
    entries: texts.map((text) => ({ line: [{ text }], row: text })),
  };
  const picks = texts.map((text) => ({ id: text, label: text, kind: 'file', mark: 'whole' }));
  const kinds = ['file', 'hunk', undefined, 'removed', 'added', 'note'];
  const lines = texts.map((text, at) => ({
    ...{ text: escapeControlCharacters(text), path: 'a.ts', kind: kinds[at % 6], number: at % 6 > 1 ? at : undefined },
    file: at % 6 === 0 ? { counts: [{ text: '+1' }], isRead: false, version: '' } : undefined,
  }));
  const document = ({ kind }) => ({ title: texts[0] ?? '', diff: kind === 'diff' ? 'diff:turn' : undefined, lines });
  const pane = createFakePane({
    files,
    mode,
    ...size,
    status: { errors },
    view: hasAgent
      ? { agent, changes: createChangesView(texts, { problems: texts.slice(5), checks: texts.slice(8) }), picks }
      : {},
    document,
  });
  for (const event of steps) {
    if (event.type === 'answer') pane.answer();
    else if (event.type === 'finish') pane.finish(event.outcome);
    else pane.store.dispatch(event);
  }
  pane.answer();
  return pane.store.getState();
}

test('after random input at any size, the frame fills the terminal exactly and has no control characters', () => {
  const property = fc.property(run, (script) => {
    const state = play(script);
    const frame = renderToString(<Screen state={state} />, { columns: 200 });
    const rows = stripVTControlCharacters(frame).split('\n');
    expect(rows).toHaveLength(state.size.rows);
    expect(Math.max(...rows.map((row) => stringWidth(row)))).toBeLessThanOrEqual(state.size.columns);
    expect(rows.join('')).not.toMatch(/\p{Cc}/u);
  });
  fc.assert(property, { ...SEED, numRuns: 150 });
});

test('after random input, every panel has a row and no key stays queued once the engine has answered', () => {
  const property = fc.property(run, (script) => {
    const state = play(script);
    for (const { height } of computeLayout(state).flat()) expect(height).toBeGreaterThan(0);
    const isWaiting =
      state.overlay?.kind === 'loadingSuggestions' || state.pendingActions.some(({ blocksRowKeys }) => blocksRowKeys);
    if (!isWaiting) expect(state.typeahead).toEqual([]);
  });
  fc.assert(property, { ...SEED, numRuns: 600 });
});

test('a painted line is exactly the requested width', () => {
  const property = fc.property(fc.array(awkwardText), fc.integer({ min: 0, max: 60 }), (texts, width) => {
    const line = texts.map((text) => ({ text, tone: 'dim' }));
    expect(stringWidth(paintLine(line, { width, theme: createTheme('rgb', {}, 'dark') }))).toBe(width);
  });
  fc.assert(property, SEED);
});

test('wrapping loses nothing but spaces, and every row fits', () => {
  const property = fc.property(awkwardText, fc.integer({ min: 4, max: 40 }), (text, width) => {
    const rows = wrapLine([{ text }], width).map((line) =>
      paintLine(line, { width, theme: createTheme('none', {}, 'dark') }),
    );
    expect(rows.join('').replaceAll(' ', '')).toBe(
      paintLine([{ text }], { width: 400, theme: createTheme('none', {}, 'dark') }).replaceAll(' ', ''),
    );
  });
  fc.assert(property, SEED);
});

test('a slash command is not broken after its slash', () => {
  const rows = wrapLine([{ text: 'For another base: /codebase branch' }], 20, 0);
  expect(rows.map((line) => paintLine(line, { width: 20, theme: createTheme('none', {}, 'dark') }).trim())).toEqual([
    'For another base:',
    '/codebase branch',
  ]);
});
