import { stripVTControlCharacters } from 'node:util';
import { render } from 'ink-testing-library';
import { onTestFinished } from 'vitest';
import { InputDecoder } from '../../commands/pane/input.js';
import { App } from '../../components/App.js';
import { createInitialState } from '../../components/state/state.js';
import { createPaneStore } from '../../components/state/store.js';
import { getParentRowId, listAncestorRowIds } from '../../src/pane/row-id.js';

const FILES = ['src/api/orders.ts', 'src/api/users.ts', 'src/db/pool.ts', 'test/orders.test.ts', 'README.md'];
const entry = (text, more) => ({ line: [{ text }], ...more });

const buildDocument = ({ row }) => ({
  title: row ?? 'diff',
  path: row,
  lines: [{ text: `text of ${row}`, number: 1 }],
});

/** Creates the Changes panel's data for turn 14, which modified these files and caused these problems. */
export function createChangesView(paths, { problems = [], checks = [] } = {}) {
  const readTarget = { kind: 'row', row: 'db/seed.ts' };
  return {
    turn: 14,
    prompt: entry('"add visit ids"', { id: 'turn', turn: 14, readTarget: { kind: 'diff', name: 'diff:turn:14' } }),
    problems: problems.map((text) => entry(`! ${text}`, { id: text, problemIds: [text], readTarget })),
    problemCount: problems.length,
    checks: checks.map((text) => [{ text }]),
    notices: [],
    files: paths.map((path, version) => ({ path, status: 'modified', added: 12, removed: 3, isRead: false, version })),
  };
}

/** Creates the real store with a fake engine, which serves a list of files and answers only on request. */
export function createFakePane({
  files = FILES,
  columns = 46,
  rows = 18,
  mode = 'pane',
  status = {},
  rowExtras = {},
  view = {},
  document = buildDocument,
} = {}) {
  const effects = [];
  let subscription = null;
  const store = createPaneStore(createInitialState(mode, { columns, rows }), {
    updateSubscription: (next) => {
      subscription = next;
    },
    perform: (effect) => effects.push(effect),
  });
  const buildRow = (id, label) => {
    const folder = id.endsWith('/');
    const kind = folder
      ? { kind: 'folder', defaultLevel: 'map', foldable: true }
      : { kind: 'file', defaultLevel: 'whole' };
    return { id, label, mark: 'none', tokens: 910, estimated: true, ...kind, ...rowExtras[id] };
  };
  const listChildRows = (parent) =>
    [...new Set(pane.files.flatMap((file) => [file, ...listAncestorRowIds(file)]))]
      .filter((id) => getParentRowId(id) === parent)
      .map((id) => buildRow(id, id.slice(parent.length)));
  const buildFindResults = (query) => {
    const matches = pane.files
      .filter((file) => file.includes(query))
      .map((file) => ({ row: buildRow(file, file), indexes: [file.indexOf(query)] }));
    return { query, matches, total: matches.length, isPartial: pane.isFindPartial };
  };
  const answerOnce = () =>
    store.dispatch({
      type: 'view',
      childRows: subscription.parentIds.map((parent) => [parent, listChildRows(parent)]),
      changes: {
        status: {
          project: 'shop',
          tokens: 19_400,
          budget: 32_000,
          picks: 0,
          notes: 0,
          reduced: 0,
          secrets: 0,
          errors: [],
          ...status,
        },
        graph: {
          collapsedLines: [[{ text: '214 files · 2 cycles' }], [{ text: 'entry src/main.ts' }]],
          entries: [
            entry('Entry points'),
            ...pane.files.map((file) => entry(file, { row: file, rowData: buildRow(file, file) })),
          ],
        },
        identity: {
          collapsedLines: [[{ text: 'SOUL.md' }]],
          entries: [entry('SOUL.md', { row: '/identity/SOUL.md', rightText: [{ text: '120' }] })],
        },
        document: subscription.document && {
          ...pane.document(subscription.document.target),
          request: subscription.document,
        },
        ...view,
        findResults: subscription.query ? buildFindResults(subscription.query) : undefined,
        page: subscription.page && {
          request: subscription.page,
          title: subscription.page.kind,
          entries: Array.from({ length: 50 }, (_, at) => entry(`line ${at + 1}`)),
        },
      },
    });

  const pane = {
    files,
    document,
    store,
    subscription: () => subscription,
    effects,
    actions: () => effects.filter(({ type }) => type === 'action').map(({ action }) => action),
    /** Answers the subscription until it stops changing. */
    answer() {
      for (let answered = ''; answered !== JSON.stringify(subscription); ) {
        answered = JSON.stringify(subscription);
        answerOnce();
      }
    },
    /** Finishes the latest action with this outcome. */
    finish: (outcome) => store.dispatch({ type: 'done', actionId: store.getState().nextActionId - 1, outcome }),
    /** Presses keys faster than the engine answers. */
    pressWithoutAnswer(...keys) {
      for (const key of keys) store.dispatch({ type: 'key', key });
    },
    press(...keys) {
      for (const key of keys) {
        pane.pressWithoutAnswer(key);
        pane.answer();
      }
    },
  };
  return pane;
}

/** Creates a fake pane and renders it with Ink. */
export function renderFakePane({ depth = 'indexed', ...options } = {}) {
  const pane = createFakePane(options);
  pane.answer();
  const app = () => <App store={pane.store} depth={depth} />;
  const ink = render(app());
  Object.defineProperty(ink.stdout, 'columns', { value: 400 });
  onTestFinished(() => ink.unmount());
  const styledScreen = () => {
    ink.rerender(app());
    return ink.lastFrame();
  };
  const screen = () => stripVTControlCharacters(styledScreen()).replace(/ +$/gm, '');
  const cursorLine = () => /^.*›.*$/m.exec(screen())?.[0];
  const stdin = new InputDecoder(pane.store.dispatch);
  /** Sends a mouse event at the first occurrence of this text on the screen. */
  const sendMouse = (action, text) => {
    const rows = screen().split('\n');
    const y = rows.findIndex((row) => row.includes(text));
    pane.store.dispatch({ type: 'mouse', action, x: rows[y].indexOf(text), y });
    pane.answer();
  };
  return Object.assign(pane, { stdin, styledScreen, screen, cursorLine, sendMouse });
}
