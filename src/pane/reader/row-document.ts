import { formatNumber, pluralize, pluralizeAbbreviated } from '../../base/format.js';
import { spansContainLine } from '../../context/spans.js';
import type { QualifiedSymbol } from '../../languages/symbols.js';
import { type ContextPick, getPickPath, isNonFilePick, type Level } from '../../picks/picks.js';
import type { DocumentLine, ReaderDocument, ReadTarget } from '../document.js';
import { isLevelMark } from '../levels.js';
import type { PaneModel } from '../model.js';
import type { PaneRow } from '../protocol/rows.js';
import { parseRowSubject, type RowSubject, toSubjectPick } from '../row-subject.js';
import { RowBuilder } from '../views/row-builder.js';
import { collectAnnotations, insertAnnotations } from './annotations.js';
import { createRemarkLine, toDisplayText, toNumberedLines } from './lines.js';

/** A reader document before it is paired with its request. */
export interface DocumentContent extends Omit<ReaderDocument, 'request'> {
  /** Returns the whole text that a numbered line is part of, to highlight it from. It stays in the engine. */
  getSourceText?(line: DocumentLine): string | undefined;
}

/** The secrets gate scans a whole file, and the preview must keep up with a held-down key. */
const MAX_PREVIEW_BYTES = 1024 * 1024;
const MAX_FILES = { preview: 16, reader: 500 };
const MAX_MULTI_FILE_LINES = 50_000;
const OVER_BUDGET_MESSAGE = 'Over the budget. Press + to raise it.';

/** Builds the document for a row: a file with its picked lines marked, or the text that any other row sends. */
export async function buildRowDocument(
  model: PaneModel,
  { row: id, line }: ReadTarget & { kind: 'row' },
  isPreview: boolean,
): Promise<DocumentContent> {
  const subject = parseRowSubject(id);
  const rows = await RowBuilder.create(model);
  const [row, rowPick] = [rows.buildById(id), toSubjectPick(subject)];
  if (!row || !rowPick) return buildUnpickableDocument(model, subject);
  const pick = rows.marks.findMatchingPick(rowPick) ?? rowPick;
  if (isNonFilePick(pick)) return buildContextPartDocument(model, pick, row);
  const path = getPickPath(pick);
  let caption = formatLevelAndTokens(row);
  // For a symbol or a range the reader shows the whole file, so its caption describes the file.
  if (subject.kind === 'fragment')
    caption = isPreview ? `${subject.fragment} ${caption}` : formatLevelAndTokens(rows.buildFileRow(subject.path));
  if (path === undefined || (pick.kind === 'path' && !model.project.reader.version(path))) {
    const paths = await model.listSubjectFiles(subject);
    const lines = await buildMultiFileLines(model, paths, row, isPreview);
    return { title: pick.name, caption: `${caption} · ${pluralize(paths.length, 'file')}`, lines };
  }
  if (isPreview && line === undefined && pick.kind === 'path' && row.mark === 'map')
    return { title: path, caption, lines: buildMapLines(path, await model.loadSymbols(path)) };
  const first = line ?? (pick.kind === 'path' ? undefined : (await model.locatePick(pick))[0]?.lines[0]);
  const lines = await buildFileLines(model, path, rows.marks.getFragmentPicks(path), isPreview);
  const last = lines.findLast(({ number }) => number)?.number ?? 0;
  const start = lines.findIndex(({ number, kind }) => (first ? number === Math.min(first, last) : kind === 'added'));
  const read = last > 0 ? model.readFileText(path) : undefined;
  const getSourceText = (): string | undefined => (read && 'text' in read ? read.text : undefined);
  return { title: path, caption, path, lines, start: Math.max(0, start), getSourceText };
}

/** Builds a document for text that is not a project file. It omits line numbers, which would suggest a file. */
export function buildTextDocument(title: string, text: string, caption?: string): DocumentContent {
  return { title, caption, language: 'markdown', lines: toNumberedLines(text).map(({ number: _, ...line }) => line) };
}

/** Shows an identity file's text, or the reason why a file is skipped. */
function buildUnpickableDocument(model: PaneModel, subject: RowSubject): DocumentContent {
  if (subject.kind === 'identity') {
    const file = model.project.identity.get(subject.name);
    return buildTextDocument(subject.name, file?.content ?? '', file?.source);
  }
  const skippedPath = subject.kind === 'skipped' && subject.path;
  const skipped = skippedPath ? model.getSkippedFiles().find(({ path }) => path === skippedPath) : undefined;
  const text = skipped
    ? `Skipped: ${skipped.reason}.`
    : 'Files that are not indexed or sent. Unfold this row to see why.';
  return { title: skipped?.path ?? 'skipped', lines: [createRemarkLine(text)] };
}

function formatLevelAndTokens({ mark, defaultLevel, tokens, estimated, isNote }: PaneRow): string {
  const size = tokens === undefined ? '' : `${estimated ? '~' : ''}${pluralizeAbbreviated(tokens, 'token')}`;
  if (isNote) return size;
  if (mark !== 'none' && mark !== 'off') return `${mark === 'mixed' ? 'partly picked' : mark}${size && `, ${size}`}`;
  return size ? `${size} if picked${defaultLevel === 'whole' ? '' : ` as ${defaultLevel}`}` : 'not picked';
}

function buildContextPartDocument({ session }: PaneModel, { name }: ContextPick, row: PaneRow): DocumentContent {
  const text = session.rendered?.parts.find(({ id }) => id === name)?.text;
  if (text !== undefined) return buildTextDocument(name, text.trimEnd(), formatLevelAndTokens(row));
  const reason = row.warning ?? (isLevelMark(row.mark) ? OVER_BUDGET_MESSAGE : 'Not in the context.');
  return { title: name, lines: [createRemarkLine(reason)] };
}

async function buildFileLines(
  model: PaneModel,
  path: string,
  picks: readonly ContextPick[],
  isPreview: boolean,
): Promise<DocumentLine[]> {
  if (isPreview && (model.project.reader.version(path)?.size ?? 0) > MAX_PREVIEW_BYTES)
    return [createRemarkLine('Too large to preview. Press v to view it.')];
  const read = model.readFileText(path);
  if ('problem' in read)
    return [
      createRemarkLine(`Not shown: ${read.problem}.${read.withheld ? ' To send it anyway, press x in the tree.' : ''}`),
    ];
  if (read.text === '') return [createRemarkLine('Empty file.')];
  const lines = toNumberedLines(read.text);
  const fullTextPicks = picks.filter(({ level }) => level !== 'map');
  const picked = (await Promise.all(fullTextPicks.map((pick) => model.locatePick(pick)))).flat();
  for (const line of picked.length > 0 ? lines : []) if (spansContainLine(picked, line.number ?? 0)) line.picked = true;
  for (const number of model.changes.findUnreadAddedLines(path, read.text))
    Object.assign(lines[number - 1] ?? {}, { kind: 'added' });
  // Use the indexed symbols, so that the text does not wait for a parser.
  for (const { symbol } of isPreview ? [] : model.getIndexedSymbols(path)) {
    const line = lines[symbol.startLine - 1];
    if (line && (symbol.endLine > symbol.startLine || lines.length < 100)) line.isLandmark = true;
  }
  return insertAnnotations(lines, (await collectAnnotations(model)).get(path));
}

/** Shows each file at the level at which it is sent, or would be sent if the row were picked. */
async function buildMultiFileLines(
  model: PaneModel,
  paths: readonly string[],
  { mark, defaultLevel }: PaneRow,
  isPreview: boolean,
): Promise<DocumentLine[]> {
  if (paths.length === 0)
    return [createRemarkLine(isLevelMark(mark) ? 'No files match. Space removes the pick.' : 'No files.')];
  const sent = isLevelMark(mark) || mark === 'mixed' ? model.session.rendered?.files : undefined;
  const listed = sent ? paths.filter((path) => sent.has(path)) : paths;
  if (listed.length === 0) return [createRemarkLine(OVER_BUDGET_MESSAGE)];
  const lines: DocumentLine[] = [];
  for (const [at, path] of listed.entries()) {
    if (at === MAX_FILES.reader) return [...lines, createRemarkLine(`and ${formatNumber(listed.length - at)} more`)];
    const hasRoom = (!isPreview || at < MAX_FILES.preview) && lines.length < MAX_MULTI_FILE_LINES;
    const body = hasRoom ? await buildLinesAtLevel(model, path, sent ? sent.get(path)?.sentLevel : defaultLevel) : [];
    lines.push({ ...toDisplayText(path), kind: 'heading', path, row: path, isLandmark: true });
    if (body.length > 0) lines.push(...body, createRemarkLine(''));
  }
  return lines;
}

/** `level` is undefined when only symbols or lines of the file are picked. */
async function buildLinesAtLevel(model: PaneModel, path: string, level: Level | undefined): Promise<DocumentLine[]> {
  if (level === 'tree') return [];
  if (level === 'map') return buildMapLines(path, model.getIndexedSymbols(path));
  const read = model.readFileText(path);
  const lines = 'text' in read ? toNumberedLines(read.text, path).slice(0, MAX_MULTI_FILE_LINES) : [];
  if (level === 'whole') return lines;
  const picks = (await model.getMarks()).getFragmentPicks(path);
  const spans = (await Promise.all(picks.map((pick) => model.locatePick(pick)))).flat();
  return lines.filter(({ number = 0 }) => spansContainLine(spans, number));
}

function buildMapLines(path: string, symbols: readonly QualifiedSymbol[]): DocumentLine[] {
  const getIndent = ({ parent }: QualifiedSymbol): string => (parent ? `${getIndent(parent)}  ` : '');
  return symbols.map((qualified) => {
    const { signature, name, startLine } = qualified.symbol;
    return { text: toDisplayText(getIndent(qualified) + (signature || name)).text, number: startLine, path };
  });
}
