import { appendToGroup } from '../../base/collections.js';
import { getParentFolder, listAncestorFolders } from '../../base/paths.js';
import type { PickCoverage } from '../../picks/coverage.js';
import type { ContextPick, Level } from '../../picks/picks.js';
import { getLevelRank, getPickFragment, getPickPath, isSamePick, LEVELS } from '../../picks/picks.js';
import type { PaneRow } from '../protocol/rows.js';

type RowMarkState = Pick<PaneRow, 'mark' | 'isPickedDirectly' | 'byAgent'>;

/** Counts of the picks below a folder. The per-level counts include only files picked by a resource or a pattern. */
type FolderPickCounts = Record<Level | 'picked' | 'fragments' | 'byAgent', number>;
const NO_PICKS: FolderPickCounts = { tree: 0, map: 0, whole: 0, picked: 0, fragments: 0, byAgent: 0 };

/** Derives each row's mark from the picks. It reads no files, so marks are ready before the context is rendered. */
export class PickMarks {
  readonly #picksByPath = new Map<string, ContextPick>();
  readonly #fragments = new Map<string, ContextPick[]>();
  readonly #countsByFolder = new Map<string, FolderPickCounts>();

  constructor(
    readonly picks: readonly ContextPick[],
    readonly coverage: PickCoverage,
  ) {
    for (const pick of picks) if (pick.kind === 'path') this.#picksByPath.set(getPickPath(pick) ?? '', pick);
    for (const [path, { level, pick }] of coverage.files) {
      const counts = this.#getOrCreateCounts(getParentFolder(path));
      counts.picked++;
      if (pick.kind !== 'path') counts[level]++;
      if (pick.by) counts.byAgent++;
    }
    for (const pick of coverage.fragments) {
      const path = pick.path ?? '';
      appendToGroup(this.#fragments, path, pick);
      this.#getOrCreateCounts(getParentFolder(path)).fragments++;
      if (pick.by) this.#getOrCreateCounts(getParentFolder(path)).byAgent++;
    }
    for (const [folder, own] of Array.from(this.#countsByFolder, ([path, counts]) => [path, { ...counts }] as const)) {
      for (const counts of listAncestorFolders(folder).map((above) => this.#getOrCreateCounts(above))) {
        for (const key of Object.keys(own) as (keyof FolderPickCounts)[]) counts[key] += own[key];
      }
    }
  }

  findMatchingPick(target: ContextPick): ContextPick | undefined {
    return this.picks.find((pick) => isSamePick(pick, target));
  }

  getFragmentPicks(path: string): readonly ContextPick[] {
    return this.#fragments.get(path) ?? [];
  }

  countPickedFiles(folder: string): number {
    return this.#countsByFolder.get(folder)?.picked ?? 0;
  }

  getFolderMark(path: string, fileCount: number): RowMarkState {
    const counts = this.#countsByFolder.get(path);
    const nearestPick = this.#findNearestPick(path);
    if (!counts) return { mark: nearestPick ? 'off' : 'none' };
    const byAgent = counts.byAgent > 0;
    if (nearestPick && nearestPick.level !== 'off')
      return { mark: nearestPick.level ?? 'map', isPickedDirectly: this.#picksByPath.has(path), byAgent };
    if (counts.tree + counts.map + counts.whole < fileCount) return { mark: 'mixed', byAgent };
    const mark = LEVELS.reduce((mostCommon, level) => (counts[level] > counts[mostCommon] ? level : mostCommon));
    return { mark, byAgent };
  }

  getFileMark(path: string): RowMarkState {
    const claim = this.coverage.files.get(path);
    const fragments = this.getFragmentPicks(path);
    const byAgent = [claim?.pick, ...fragments].some((pick) => pick?.by);
    if (claim) return { mark: claim.level, isPickedDirectly: claim.pick === this.#picksByPath.get(path), byAgent };
    return { mark: fragments.length > 0 ? 'mixed' : this.#findNearestPick(path) ? 'off' : 'none', byAgent };
  }

  /** Returns the highest level among the fragment's own pick, its enclosing symbols' picks and its file's pick. */
  getFragmentMark(path: string, fragment: string): RowMarkState {
    const fragments = this.getFragmentPicks(path);
    const own = fragments.find((pick) => getPickFragment(pick) === fragment);
    const enclosingPicks = fragments.filter((pick) => pick === own || fragment.startsWith(`${getPickFragment(pick)}.`));
    const levels = [this.coverage.files.get(path)?.level, ...enclosingPicks.map(({ level }) => level ?? 'whole')];
    const highestRank = Math.max(...levels.map(getLevelRank));
    const level = own || highestRank > getLevelRank('tree') ? LEVELS[highestRank - 1] : undefined;
    const containsPicks = fragments.some((pick) => getPickFragment(pick).startsWith(`${fragment}.`));
    const mark = level ?? (containsPicks ? 'mixed' : 'none');
    return { mark, isPickedDirectly: own !== undefined, byAgent: own?.by !== undefined };
  }

  #findNearestPick(path: string): ContextPick | undefined {
    return [path, ...listAncestorFolders(path)].map((candidate) => this.#picksByPath.get(candidate)).find(Boolean);
  }

  #getOrCreateCounts(folder: string): FolderPickCounts {
    const counts = this.#countsByFolder.get(folder) ?? { ...NO_PICKS };
    this.#countsByFolder.set(folder, counts);
    return counts;
  }
}
