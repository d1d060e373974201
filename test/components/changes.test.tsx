import { afterEach, describe, expect, test, vi } from 'vitest';
import { USER_IDLE_MS } from '../../components/state/store.js';
import { createChangesView, renderFakePane } from './fake-engine.js';

const PATHS = ['src/api/orders.ts', 'src/api/users.ts', 'src/db/pool.ts'];
const manyPaths = (count) => Array.from({ length: count }, (_, at) => `src/file${at}.ts`);
const findRow = (pane, text) =>
  pane
    .screen()
    .split('\n')
    .findIndex((row) => row.includes(text));

/** Renders a pane whose engine data the test can change, through `view` and `status`. */
function renderWithChanges(changes, options) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const [view, status] = [{ changes, ...options?.view }, { turn: 14 }];
  return Object.assign(renderFakePane({ columns: 56, rows: 16, ...options, view, status }), { view, status });
}

afterEach(() => vi.useRealTimers());

describe('the first screen', () => {
  test('shows the prompt, the problems and the files above the tree, with the cursor on the first unread file', () => {
    const changes = createChangesView(PATHS, {
      problems: ['db/seed.ts:40  createOrder needs 2 arguments, got 1'],
      checks: ['✗ types 3 new errors', '✓ lint', '· unit-and-browser-tests not run'],
    });
    changes.files[0].isRead = true;
    expect(`\n${renderWithChanges(changes).screen()}`).toMatchInlineSnapshot(`
      "
      shop  ██████░░░░ 19.4k/32k tokens
      ─ Changes ────────────── turn 14 · 2 of 3 files unread ─
        "add visit ids"
        ! db/seed.ts:40  createOrder needs 2 arguments, got 1
        ✗ types 3 new errors   ✓ lint   · unit-and-browser-te…
        ✓ M src/api/orders.ts                          +12 −3
      › ● M src/api/users.ts                           +12 −3
        ● M src/db/pool.ts                             +12 −3
      ─ Resources ───────────────────────────────── no picks ─
        ▸ [ ] src/                                       ~910
        ▸ [ ] test/                                      ~910
          [ ] README.md                                  ~910

      ─ Graph ───────────────────────── 214 files · 2 cycles ─
      ─ Identity ─────────────────────────────────── SOUL.md ─
      enter read  r review  f mark read  X revert  ? help"
    `);
  });

  test('keeps the changes, the tree, the graph and identity in sight at 30x8', () => {
    const changes = createChangesView(manyPaths(25), { problems: ['one'] });
    expect(renderWithChanges(changes, { columns: 30, rows: 8 }).screen()).toMatch(
      /Changes.*! 1 problem.*\n› ● M src\/file0\.ts.*\n.*Resources.*\n.*src\/.*\n.*Graph.*\n.*Identity/,
    );
  });

  test('gives 25 files a row each in a tall pane, and says that a short one hides some', () => {
    const changes = createChangesView(manyPaths(25));
    expect(renderWithChanges(changes, { rows: 40 }).screen().match(/● M/g)).toHaveLength(25);
    expect(renderWithChanges(changes, { rows: 20 }).screen()).toMatch(/\n↓ ● M.*\n─ Resources/);
  });

  test('lists only the first of many problems, and Enter on the count opens them all', () => {
    const pane = renderWithChanges(createChangesView(PATHS, { problems: manyPaths(40) }), { rows: 24 });
    expect(pane.screen()).toMatch(/! and 37 more problems\n.*orders\.ts/);
    pane.press('k', 'enter');
    expect(pane.subscription().page).toEqual({ kind: 'problems' });
  });

  test('previews the diff under the cursor, and Enter reads it', () => {
    const pane = renderWithChanges(createChangesView(PATHS), { columns: 120 });
    const target = { kind: 'diff', name: 'diff:unreviewed', path: PATHS[1] };
    pane.press('j');
    expect(pane.subscription().document).toMatchObject({ target, isPreview: true });
    pane.press('enter');
    expect(pane.subscription().document).toMatchObject({ target, isPreview: false });
  });

  test('the cursor moves from the changes into the tree and back', () => {
    const pane = renderWithChanges(createChangesView(PATHS));
    pane.press('j', 'j', 'j');
    expect(pane.cursorLine()).toContain('[ ] src/');
    pane.press('k');
    expect(pane.cursorLine()).toContain('pool.ts');
  });

  test('Esc stays in the changes, and answers the offer in the header', () => {
    const pane = renderWithChanges(createChangesView(PATHS));
    pane.status.branchOffer = [{ text: 'esc keep' }];
    pane.answer();
    pane.press('esc');
    expect(pane.actions()).toEqual([{ kind: 'answerBranchOffer', answer: 'keep' }]);
    expect(pane.cursorLine()).toContain('orders.ts');
  });

  test("does not count other turns' files as the turn's", () => {
    const changes = createChangesView(PATHS);
    changes.files[2].otherTurn = 9;
    expect(renderWithChanges(changes, { columns: 70 }).screen()).toContain('turn 14 and others · 3 of 3 files unread');
  });

  test('f marks the version on screen and moves to the next unread file', () => {
    const changes = createChangesView(PATHS);
    changes.files[1].isRead = true;
    const pane = renderWithChanges(changes);
    pane.press('f');
    expect(pane.actions()).toEqual([{ kind: 'markChangedFiles', files: [changes.files[0]], isRead: true }]);
    expect(pane.cursorLine()).toContain('pool.ts');
  });

  test('X asks to revert the file in its own turn, and T the whole turn', () => {
    const changes = createChangesView(PATHS);
    changes.files[2].otherTurn = 9;
    const pane = renderWithChanges(changes);
    pane.press('T');
    expect(pane.subscription().document.target.subject).toEqual({ kind: 'turn', turn: 14 });
    pane.press('esc', 'G', 'X');
    expect(pane.subscription().document.target.subject).toEqual({ kind: 'turn', turn: 9, paths: [PATHS[2]] });
    expect(pane.actions()).toEqual([]);
  });

  test('at 50 columns, the footer has the keys to review, note, revert and check', () => {
    const pane = renderWithChanges(createChangesView(PATHS), { columns: 50, rows: 24 });
    pane.status.checkStep = 'allow';
    pane.answer();
    expect(pane.screen()).toMatch(/enter read +r review +f mark read +X revert\s+n note\s+E allow checks.*\? help$/);
  });

  test('the footer offers only the keys of the row under the cursor', () => {
    const pane = renderWithChanges(createChangesView(PATHS, { problems: ['one'] }), { columns: 150 });
    const footer = () => pane.screen().split('\n').at(-1);
    expect([footer().includes('f mark read'), footer().includes('D dismiss')]).toEqual([true, false]);
    pane.press('k');
    expect([footer().includes('f mark read'), footer().includes('D dismiss')]).toEqual([false, true]);
  });
});

describe('new changes', () => {
  test('move nothing while the user presses keys, and leave the cursor in the tree afterwards', () => {
    const pane = renderWithChanges(undefined);
    pane.press('j');
    const before = pane.screen();
    pane.view.changes = createChangesView(PATHS);
    pane.answer();
    expect(pane.screen()).toBe(before);
    vi.advanceTimersByTime(USER_IDLE_MS - 1);
    pane.press('j');
    vi.advanceTimersByTime(USER_IDLE_MS - 1);
    expect(findRow(pane, 'Changes')).toBe(-1);
    vi.advanceTimersByTime(1);
    expect([findRow(pane, 'Changes'), pane.cursorLine()]).toEqual([1, expect.stringContaining('README.md')]);
  });

  test('take the cursor if no key was pressed since their turn began', () => {
    const pane = renderWithChanges(undefined);
    pane.press('j');
    vi.advanceTimersByTime(USER_IDLE_MS);
    pane.status.turn = 15;
    pane.view.changes = createChangesView(PATHS);
    pane.answer();
    expect(pane.cursorLine()).toContain('orders.ts');
  });

  test('show at once if they only change counts', () => {
    const pane = renderWithChanges(createChangesView(PATHS));
    pane.press('j');
    pane.view.changes = createChangesView(PATHS);
    pane.view.changes.files[1].added = 77;
    pane.answer();
    expect(pane.cursorLine()).toContain('+77');
  });
});

describe('a pick', () => {
  const pick = { id: PATHS[0], label: PATHS[0], kind: 'file', mark: 'whole', defaultLevel: 'whole' };

  test('in a folded folder is shown above the tree, where Space unpicks it and Right goes to it', () => {
    const pane = renderWithChanges(undefined, { view: { picks: [pick] } });
    expect(pane.screen()).toMatch(/Resources.*\n +\[W\] src\/api\/orders\.ts\n› ▸ \[ \] src\//);
    pane.press('k', 'space');
    expect(pane.actions()).toEqual([{ kind: 'toggle', row: PATHS[0] }]);
    pane.press('l');
    expect(pane.cursorLine()).toMatch(/^› {6}.*\] orders\.ts/);
  });

  test('of a visible row does not move the tree', () => {
    const pane = renderWithChanges(undefined);
    pane.press('l', 'j', 'l', 'j', 'space');
    const row = findRow(pane, '›');
    pane.view.picks = [pick];
    pane.answer();
    vi.advanceTimersByTime(USER_IDLE_MS);
    expect(findRow(pane, '›')).toBe(row);
  });
});
