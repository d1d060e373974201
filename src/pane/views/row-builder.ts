import { sumBy } from '../../base/collections.js';
import { truncate } from '../../base/format.js';
import { memoizeLast } from '../../base/memoize.js';
import { getBaseName, selectPathsWithin } from '../../base/paths.js';
import type { PickOutcome } from '../../context/rendered-context.js';
import { detectLanguage } from '../../languages/detect.js';
import type { QualifiedSymbol } from '../../languages/symbols.js';
import { type ContextPick, isNonFilePick, isSamePick, parseLineFragment } from '../../picks/picks.js';
import { getResourceLevel } from '../../picks/resources.js';
import { getWithholdReasonByName } from '../../secrets/gate.js';
import { estimateTokens } from '../../tokens/count.js';
import { isLevelMark } from '../levels.js';
import type { PaneModel } from '../model.js';
import type { PaneRow } from '../protocol/rows.js';
import { type RowId, toFolderRowId } from '../row-id.js';
import { parseRowSubject, toGroupRowId, toSubjectPick } from '../row-subject.js';
import { renderActivityLabel } from './activity-label.js';
import type { PickMarks } from './marks.js';

/** The approximate size of the heading and code fence around a file in the context, without its path. */
const HEADING_BYTES = 44;

/** Builds tree rows, with marks from the current picks and token counts from the last rendered context. */
export class RowBuilder {
  constructor(
    private readonly model: PaneModel,
    readonly marks: PickMarks,
  ) {}

  static async create(model: PaneModel): Promise<RowBuilder> {
    return new RowBuilder(model, await model.getMarks());
  }

  /** Returns undefined for a row that cannot be picked. */
  buildById(id: RowId): PaneRow | undefined {
    const subject = parseRowSubject(id);
    if (subject.kind === 'folder') return this.buildFolderRow(subject.path);
    if (subject.kind === 'file') return this.buildFileRow(subject.path);
    if (subject.kind === 'fragment') return this.buildFragmentRow(id, subject.path, subject.fragment);
    return subject.kind === 'group' ? this.buildGroupRow(subject.pick) : undefined;
  }

  buildFolderRow(path: string): PaneRow {
    const { model, marks } = this;
    const markState = marks.getFolderMark(path, selectPathsWithin(model.session.paths, path).length);
    const row: PaneRow = {
      ...{ id: toFolderRowId(path), label: `${getBaseName(path)}/`, kind: 'folder', defaultLevel: 'map' },
      ...markState,
      foldable: true,
      changed: model.isRecentlyChanged(path),
      activity: renderActivityLabel(model, path),
    };
    if (markState.mark === 'none' || markState.mark === 'off')
      return { ...row, tokens: model.mapTokens.getFolderTokens(path), estimated: true };
    if (!this.#isContextCurrent) return row;
    const { tokens = 0, unreducedFiles = 0, reducedFiles = 0 } = model.getFolderUsage(path) ?? {};
    const isReduced = reducedFiles > 0 || unreducedFiles < marks.countPickedFiles(path);
    return { ...row, tokens, reducedTo: isReduced ? 'some' : undefined };
  }

  buildFileRow(path: string): PaneRow {
    const { model, marks } = this;
    const { project, session } = model;
    const markState = marks.getFileMark(path);
    const hasLanguage =
      detectLanguage(path) !== undefined || (project.index.ready && !!project.index.records.get(path)?.language);
    const row: PaneRow = {
      ...{ id: path, label: getBaseName(path), kind: 'file', defaultLevel: 'whole' },
      ...markState,
      foldable: hasLanguage || marks.getFragmentPicks(path).length > 0,
      changed: model.isRecentlyChanged(path),
      activity: renderActivityLabel(model, path),
      warning: project.reader.allowsSecrets(path) ? 'secrets sent' : getWithholdReasonByName(path) && 'withheld',
    };
    if (markState.mark === 'none' || markState.mark === 'off')
      return { ...row, ...estimateFileTokens(model.folders.getTextSize(path), path) };
    const outcome = session.rendered?.files.get(path);
    if (!outcome) return this.#isContextCurrent ? { ...row, reducedTo: 'folder', tokens: 0 } : row;
    const { tokens, reduced, sentLevel: sent, withheld, redactions, problem } = outcome;
    return {
      ...row,
      tokens,
      reducedTo: reduced ? (sent && sent !== markState.mark ? sent : 'some') : undefined,
      warning: withheld ? 'withheld' : redactions > 0 ? 'redacted' : row.warning,
      caption: withheld ? undefined : problem,
    };
  }

  /** Builds the row of a symbol or a line range. Pass the file's `symbols` if they are already loaded. */
  buildFragmentRow(id: RowId, path: string, fragment: string, symbols?: readonly QualifiedSymbol[]): PaneRow {
    const rowPick = toSubjectPick({ kind: 'fragment', path, fragment });
    const pick = rowPick && this.marks.findMatchingPick(rowPick);
    const markState = this.marks.getFragmentMark(path, fragment);
    const row: PaneRow = { id, label: fragment, kind: 'symbol', defaultLevel: 'whole', ...markState };
    const outcome = this.#getRenderedFields(pick);
    // A pick inside a wider pick adds no tokens, so show its estimated size instead of 0.
    if (!outcome.warning && !outcome.tokens && !outcome.reducedTo)
      return { ...row, ...this.#estimateFragmentTokens(path, fragment, symbols) };
    return { ...row, ...outcome, caption: pick?.dependencyOf && 'dependency' };
  }

  /** Builds the top-level row of a pick that has no place in the file tree, such as a resource or a note. */
  buildGroupRow(rowPick: ContextPick): PaneRow {
    const { session } = this.model;
    const pick = this.marks.findMatchingPick(rowPick);
    const resource = rowPick.kind === 'resource' ? session.model.resources.get(rowPick.name) : undefined;
    const isBulk = rowPick.kind === 'pattern' || rowPick.name === '.';
    const defaultLevel = resource ? getResourceLevel(resource) : isBulk ? 'map' : 'whole';
    const missing = pick && this.marks.coverage.missing.get(pick);
    const mark = pick ? (pick.level ?? this.#findPickOutcome(pick)?.level ?? defaultLevel) : 'none';
    const isText = isNonFilePick(rowPick) || pick?.outside === true;
    const noteText =
      rowPick.kind === 'note' ? session.notes.find(({ id }) => rowPick.name === `note:${id}`)?.text : undefined;
    const label = noteText === undefined ? rowPick.name : `note  ${truncate(noteText.replace(/\s+/g, ' '), 200)}`;
    const description = missing || isText ? undefined : (resource?.options?.description ?? rowPick.kind);
    return {
      ...{ id: toGroupRowId(rowPick), label, kind: isText ? 'text' : 'group', mark, defaultLevel },
      isPickedDirectly: isLevelMark(mark),
      isNote: noteText !== undefined,
      isTaskItem: pick?.task !== undefined,
      byAgent: pick?.by !== undefined,
      foldable: !missing && !isText,
      caption: pick?.outside ? 'outside' : description,
      ...(missing ? { warning: missing } : this.#getRenderedFields(pick)),
    };
  }

  /** Estimates tokens from the fragment's share of the file's lines. Symbols of one name, such as overloads, add up. */
  #estimateFragmentTokens(path: string, fragment: string, loaded?: readonly QualifiedSymbol[]): Partial<PaneRow> {
    const { project, folders } = this.model;
    const symbols = loaded ?? this.#getIndexedSymbols(path);
    const range = parseLineFragment(fragment);
    const matchingSymbols = symbols.filter(({ nodePath }) => nodePath === fragment);
    const lines = range
      ? range[1] - range[0] + 1
      : sumBy(matchingSymbols, ({ symbol }) => symbol.endLine - symbol.startLine + 1);
    const indexed = project.index.ready ? project.index.records.get(path)?.loc : undefined;
    const total = symbols.reduce((last, { symbol }) => Math.max(last, symbol.endLine), indexed ?? 0);
    if (lines <= 0 || total === 0) return {};
    return estimateFileTokens((folders.getTextSize(path) ?? 0) * Math.min(1, lines / total), path);
  }

  readonly #getIndexedSymbols = memoizeLast((path: string) => this.model.getIndexedSymbols(path));

  /** Whether the last context was rendered from the current picks. If so, a picked file that it lacks was reduced. */
  get #isContextCurrent(): boolean {
    const { coverage } = this.marks;
    const rendered = this.model.session.rendered?.coverage;
    return rendered?.files.size === coverage.files.size && rendered.fragments.length === coverage.fragments.length;
  }

  #getRenderedFields(pick: ContextPick | undefined): Partial<PaneRow> {
    const outcome = pick && this.#findPickOutcome(pick);
    if (!outcome) return {};
    if (outcome.missing) return { warning: outcome.missing };
    return { tokens: outcome.tokens, reducedTo: outcome.reduced > 0 ? 'some' : undefined };
  }

  #findPickOutcome(pick: ContextPick): PickOutcome | undefined {
    const outcomes = this.model.session.rendered?.picks;
    return outcomes?.get(pick) ?? [...(outcomes ?? [])].find(([other]) => isSamePick(other, pick))?.[1];
  }
}

function estimateFileTokens(bytes: number | undefined, path: string): Partial<PaneRow> {
  return bytes === undefined ? {} : { tokens: estimateTokens(bytes + path.length + HEADING_BYTES), estimated: true };
}
