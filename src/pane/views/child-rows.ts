import { groupBy } from '../../base/collections.js';
import { getErrorMessage } from '../../base/errors.js';
import { formatNumber, pluralize } from '../../base/format.js';
import { getBaseName } from '../../base/paths.js';
import type { QualifiedSymbol } from '../../languages/symbols.js';
import { type ContextPick, getPickFragment, isNonFilePick } from '../../picks/picks.js';
import { isLevelMark } from '../levels.js';
import type { PaneModel } from '../model.js';
import type { PaneRow } from '../protocol/rows.js';
import { ROOT_ROW_ID, type RowId, SKIPPED_ROW_ID, toChildRowId } from '../row-id.js';
import { parseRowSubject, toSymbolRowId } from '../row-subject.js';
import type { RowBuilder } from './row-builder.js';

/** The limit for lists of children other than a folder's. The omitted rows can still be reached through find. */
const MAX_ROWS = 2000;
/** Listing the skipped files reads every folder, so a larger project does it only when the row is unfolded. */
const MAX_FILES_TO_EXPLAIN = 1000;

/** Returns the children of a tree row. If they cannot be loaded, returns one row with the error. */
export function loadChildRows(model: PaneModel, rows: RowBuilder, parent: RowId): Promise<PaneRow[]> {
  return model.project
    .withIndex(() => buildChildRows(model, rows, parent), 'nothing')
    .catch((error) => [createRemarkRow(parent, getErrorMessage(error))]);
}

async function buildChildRows(model: PaneModel, rows: RowBuilder, parent: RowId): Promise<PaneRow[]> {
  const subject = parseRowSubject(parent);
  switch (subject.kind) {
    case 'folder': {
      const { folders, files } = model.folders.getContents(subject.path);
      const folderRows = folders.map((path) => buildFolderChainRow(model, rows, path));
      const children = [...folderRows, ...files.map((path) => rows.buildFileRow(path))];
      if (parent !== ROOT_ROW_ID) return children;
      return [...buildGroupRows(model, rows), ...children, ...buildSkippedHeading(model)];
    }
    case 'file':
    case 'fragment':
      return buildSymbolRows(model, rows, parent, subject.path);
    case 'group':
      return buildCappedRows(parent, await model.listSubjectFiles(subject), (path) => ({
        ...rows.buildFileRow(path),
        ...{ id: toChildRowId(parent, path), label: path, foldable: false },
      }));
    case 'skipped':
      return buildCappedRows(parent, model.getSkippedFiles(), ({ path, reason }) =>
        createSkippedRow(toChildRowId(parent, path), path, reason),
      );
    default:
      return [];
  }
}

/** Builds one row, such as `a/b/c/`, for a chain of folders that each contain only the next. */
function buildFolderChainRow({ folders }: PaneModel, rows: RowBuilder, path: string): PaneRow {
  const chain = folders.getSingleChildChain(path);
  const row = rows.buildFolderRow(chain.at(-1) ?? path);
  const hasDirectPick = chain.some((name) => rows.marks.findMatchingPick({ name, kind: 'path' }));
  const label = `${chain.map(getBaseName).join('/')}/`;
  return { ...row, label, isPickedDirectly: hasDirectPick && isLevelMark(row.mark) };
}

/** Builds the rows above the file tree: notes, diffs and texts, configured resources, then picks with no file row. */
function buildGroupRows({ session }: PaneModel, rows: RowBuilder): PaneRow[] {
  const { picks, coverage } = rows.marks;
  const configured = [...session.model.resources.keys()];
  const picksOutsideTree = picks.filter((pick) =>
    pick.kind === 'resource'
      ? !configured.includes(pick.name)
      : pick.kind === 'pattern' || pick.outside || coverage.missing.has(pick),
  );
  const resources = configured.map((name): ContextPick => ({ name, kind: 'resource' }));
  return [...picks.filter(isNonFilePick), ...resources, ...picksOutsideTree].map((pick) => rows.buildGroupRow(pick));
}

function buildSkippedHeading(model: PaneModel): PaneRow[] {
  const count = model.session.paths.length <= MAX_FILES_TO_EXPLAIN ? model.getSkippedFiles().length : undefined;
  if (count === 0) return [];
  const caption = model.session.paths.length === 0 ? 'unfold to see why' : undefined;
  const label = count ? pluralize(count, 'skipped path') : 'skipped paths';
  return [{ ...createSkippedRow(SKIPPED_ROW_ID, label, caption), foldable: true }];
}

/** Creates an unpickable row with a message, in place of rows that cannot be shown. */
function createRemarkRow(parent: RowId, text: string): PaneRow {
  return createSkippedRow(toChildRowId(SKIPPED_ROW_ID, parent, ''), text);
}

function createSkippedRow(id: RowId, label: string, caption?: string): PaneRow {
  return { id, label, caption, kind: 'skipped', mark: 'none' };
}

async function buildSymbolRows(model: PaneModel, rows: RowBuilder, parent: RowId, path: string): Promise<PaneRow[]> {
  const all = await model.loadSymbols(path);
  const children = all.filter((each) => (each.parent ? toSymbolRowId(path, each.parent) : path) === parent);
  // Overloads, and a type with its impl blocks, share a name and therefore a row.
  const symbolsByRowId = groupBy(children, (child) => toSymbolRowId(path, child));
  const symbols = buildCappedRows(parent, [...symbolsByRowId], ([id, group]) => {
    const { nodePath, parent: outer, symbol } = group[0] as QualifiedSymbol;
    const row = rows.buildFragmentRow(id, path, nodePath, all);
    const foldable = group.some((each) => each.symbol.children.length > 0);
    return { ...row, label: outer ? symbol.name : nodePath, caption: row.caption ?? symbol.kind, foldable };
  });
  if (parent !== path) return symbols;
  const symbolPaths = new Set(all.map(({ nodePath }) => nodePath));
  const rangesAndMissing = rows.marks
    .getFragmentPicks(path)
    .filter((pick) => !symbolPaths.has(getPickFragment(pick)))
    .map(async (pick) => ({
      ...rows.buildFragmentRow(toChildRowId(path, getPickFragment(pick)), path, getPickFragment(pick), all),
      ...(pick.kind === 'lines' && { label: await model.formatLinesLabel(pick) }),
    }));
  return [...(await Promise.all(rangesAndMissing)), ...symbols];
}

function buildCappedRows<Item>(parent: RowId, items: readonly Item[], toRow: (item: Item) => PaneRow): PaneRow[] {
  const rest = items.length - MAX_ROWS;
  const overflow = rest > 0 ? [createRemarkRow(parent, `and ${formatNumber(rest)} more`)] : [];
  return [...items.slice(0, MAX_ROWS).map(toRow), ...overflow];
}
