import { sumBy } from '../../base/collections.js';
import { pluralize, pluralizeAbbreviated } from '../../base/format.js';
import { type ContextPick, getPickFragment, getPickPath } from '../../picks/picks.js';
import type { PaneModel } from '../model.js';
import type { PaneRow } from '../protocol/rows.js';
import type { ListEntry, PanePage } from '../protocol/views.js';
import { type RowId, toChildRowId, toFolderRowId } from '../row-id.js';
import { toGroupRowId } from '../row-subject.js';
import { dim, plain } from '../styled-line.js';
import { attachRowData, buildEntrySection, createPathEntry, createRemarkEntry } from './entries.js';
import { findEnclosingRowId } from './locations.js';
import { RowBuilder } from './row-builder.js';

/** More rows would push the tree off the screen. The Picked page lists them all. */
const MAX_PICK_ROWS = 12;

/** Builds the page that lists every pick, largest first, and then the files that folder and pattern picks include. */
export async function buildPickedPage(model: PaneModel): Promise<PanePage> {
  const { state, rendered } = model.session;
  const picks = state.picks.filter(({ level }) => level !== 'off');
  if (picks.length === 0)
    return { title: 'Picked', entries: [createRemarkEntry('Nothing is picked. Press Space on a file to pick it.')] };
  const rows = await RowBuilder.create(model);
  const toEntry = async (pick: ContextPick): Promise<ListEntry> => {
    const row = await findPickRowId(model, rows, pick);
    const label = pick.kind === 'note' ? rows.buildGroupRow(pick).label : await formatPickLabel(model, pick, row);
    return { line: [plain(label), dim(pick.task === undefined ? '' : '  this task')], row };
  };
  const getTokens = ({ rowData }: ListEntry): number => rowData?.tokens ?? 0;
  const entries = await attachRowData(model, await Promise.all(picks.map(toEntry)));
  entries.sort((a, b) => getTokens(b) - getTokens(a));
  const total = sumBy(entries, getTokens);
  const caption = pluralize(model.pickCount, 'pick') + (rendered ? ` · ${pluralizeAbbreviated(total, 'token')}` : '');
  const files = [...(rendered?.files ?? [])]
    .filter(([path]) => rows.marks.coverage.files.get(path)?.inBulk)
    .sort(([, a], [, b]) => b.tokens - a.tokens)
    .map(([path]) => createPathEntry(path));
  return { title: 'Picked', caption, entries: [...entries, ...buildEntrySection('Files in these picks', files)] };
}

/** Builds a row for each of the latest picks that lie in the file tree, so that the screen can show them above it. */
export async function buildPickRows(model: PaneModel, rows: RowBuilder): Promise<PaneRow[]> {
  const picks = rows.marks.picks.filter(
    (pick) => pick.level !== 'off' && !pick.dependencyOf && isInFileTree(rows, pick),
  );
  const pickRows = picks.slice(-MAX_PICK_ROWS).map(async (pick): Promise<PaneRow | undefined> => {
    const id = await findPickRowId(model, rows, pick);
    const row = rows.buildById(id);
    return (
      row && {
        ...row,
        label: await formatPickLabel(model, pick, id),
        foldable: false,
        isTaskItem: pick.task !== undefined,
      }
    );
  });
  return (await Promise.all(pickRows)).filter((row) => row !== undefined);
}

/** Returns the id of the tree row that represents a pick. */
export async function findPickRowId(model: PaneModel, rows: RowBuilder, pick: ContextPick): Promise<RowId> {
  if (!isInFileTree(rows, pick)) return toGroupRowId(pick);
  const path = getPickPath(pick) ?? '';
  if (pick.kind === 'path') return model.project.files.entries.has(path) ? path : toFolderRowId(path);
  const row =
    pick.kind === 'symbol' ? await findEnclosingRowId(model, { file: path, symbol: getPickFragment(pick) }) : path;
  return row === path ? toChildRowId(path, getPickFragment(pick)) : row;
}

function isInFileTree({ marks }: RowBuilder, pick: ContextPick): boolean {
  return !!getPickPath(pick) && !pick.outside && !marks.coverage.missing.has(pick);
}

async function formatPickLabel(model: PaneModel, pick: ContextPick, row: RowId): Promise<string> {
  if (pick.kind === 'lines') return `${pick.path}#${await model.formatLinesLabel(pick)}`;
  return row.endsWith('/') ? row : pick.name;
}
