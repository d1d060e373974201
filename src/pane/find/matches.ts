import { escapeRegExp } from '../../base/escape-regexp.js';
import { formatLineRange } from '../../base/line-range.js';
import { searchCode } from '../../graph/search/search-code.js';
import type { PaneModel } from '../model.js';
import type { FindMatch, FindResults } from '../protocol/views.js';
import type { RowId } from '../row-id.js';
import { colorize, plain, type StyledLine } from '../styled-line.js';
import { findEnclosingRowId, toLinesRowId } from '../views/locations.js';
import { RowBuilder } from '../views/row-builder.js';
import type { FuzzyFinder } from './fuzzy-finder.js';

const PATH_WITH_LINE = /^@?(.+?)(?::|#L)(\d+)(?:-L?(\d+))?(?::\d*){0,3}$/;
const QUOTED_QUERY = /^(["'])(.*?)\1?$/;
const MAX_TEXT_MATCHES = 200;
const MIN_TEXT_LENGTH = 3;
/** Limits the text before a match, so that the match stays visible in a narrow list. */
const MAX_CHARACTERS_BEFORE_MATCH = 12;

/** Finds the paths and symbols that match a query. For `PATH:LINE`, finds that line in each matching file. */
export async function findNameMatches(
  model: PaneModel,
  finder: FuzzyFinder,
  query: string,
  isQuick: boolean,
): Promise<FindResults> {
  if (QUOTED_QUERY.test(query)) return { query, matches: [], total: 0 };
  const [, path, first, last = first] = PATH_WITH_LINE.exec(query) ?? [];
  const rows = await RowBuilder.create(model);
  const nameQuery = (path ?? query.replace(/:$/, '')).replace(`${model.project.root}/`, '').replace(/^\.\//, '');
  const { hits, total } = await model.project
    .withIndex(() => finder.find(nameQuery, isQuick), 'nothing')
    .catch(() => ({ hits: [], total: 0 }));
  const [start, end] = [Math.max(1, Number(first)), Number(last)];
  const matches = hits.flatMap(({ row: hitRowId, label, indexes, symbol }): FindMatch | [] => {
    if (path && !model.project.files.entries.has(hitRowId)) return [];
    const id = path ? toLinesRowId(hitRowId, start, end) : hitRowId;
    const row = symbol ? rows.buildFragmentRow(id, symbol.path, symbol.nodePath, symbol.siblings) : rows.buildById(id);
    if (!row) return [];
    return path
      ? { row: { ...row, label: `${label}:${formatLineRange([start, end])}` }, indexes, line: start }
      : { row: { ...row, id, label }, indexes };
  });
  return { query, matches, total: path ? matches.length : total };
}

/** Returns the text to search file contents for, or undefined if the query is too short or is `PATH:LINE`. */
export function getTextQuery(query: string): string | undefined {
  const quoted = QUOTED_QUERY.exec(query)?.[2];
  if (quoted !== undefined) return quoted || undefined;
  return query.length >= MIN_TEXT_LENGTH && !PATH_WITH_LINE.test(query) ? query : undefined;
}

/** The lines that match a text search, each with the id of the row that picking it selects. */
export interface FindTextHits {
  total: number;
  hits: { id: RowId; file: string; line: number; text: StyledLine }[];
}

/** Searches file contents for literal text. The search is case-sensitive only if the text has a capital letter. */
export async function findTextHits(model: PaneModel, text: string): Promise<FindTextHits> {
  const ignoresCase = text === text.toLowerCase();
  const pattern = `${ignoresCase ? '(?i)' : ''}${escapeRegExp(text)}`;
  const search = { pattern, regex: true, paths: model.session.paths, context: 0, limit: MAX_TEXT_MATCHES };
  const result = await model.project
    .withIndex((index) => searchCode(index, search), 'nothing')
    .catch(() => ({ hits: [], total: 0 }));
  const hits = result.hits.map(async ({ file, line, text: lineText }) => {
    const content = lineText.trim().replaceAll('\t', ' ');
    const start = Math.max(0, (ignoresCase ? content.toLowerCase() : content).indexOf(text));
    const [before, end] = [content.slice(0, start), start + text.length];
    const isFarRight = start > MAX_CHARACTERS_BEFORE_MATCH;
    const prefix = isFarRight ? `…${[...before].slice(-MAX_CHARACTERS_BEFORE_MATCH).join('')}` : before;
    const spans = [plain(prefix), colorize('match', content.slice(start, end)), plain(content.slice(end))];
    return { id: await findEnclosingRowId(model, { file, line }), file, line, text: spans };
  });
  return { total: result.total, hits: await Promise.all(hits) };
}

/** Adds text matches after the name matches, which users want more often. */
export async function appendTextHits(model: PaneModel, byName: FindResults, found: FindTextHits): Promise<FindResults> {
  const rows = await RowBuilder.create(model);
  const matches = found.hits.flatMap(({ id, file, line, text }) => {
    const row = rows.buildById(id);
    return row ? { row: { ...row, label: file, caption: undefined }, indexes: [], line, text } : [];
  });
  return { query: byName.query, matches: [...byName.matches, ...matches], total: byName.total + found.total };
}
