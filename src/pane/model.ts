import { formatLineRange } from '../base/line-range.js';
import { memoizeLast } from '../base/memoize.js';
import { listAncestorFolders, selectPathsWithin } from '../base/paths.js';
import { tryOrUndefined } from '../base/try-or-undefined.js';
import type { RenderedContext } from '../context/rendered-context.js';
import { FileSource } from '../context/sources/file.js';
import type { PickedSpan } from '../context/spans.js';
import type { SkippedFile } from '../files/list.js';
import type { FileReadResult } from '../files/read.js';
import type { ImportGraph } from '../graph/import-graph.js';
import { getImportGraph } from '../graph/queries.js';
import { flattenSymbols, type QualifiedSymbol } from '../languages/symbols.js';
import type { Host } from '../operations/host.js';
import type { Report } from '../operations/scope.js';
import { listPickFiles, type PickCoverage } from '../picks/coverage.js';
import { type ContextPick, getPickFragment, getPickPath } from '../picks/picks.js';
import type { OpenSession } from '../session/session.js';
import type { Project } from '../workspace/project.js';
import { AgentTracker } from './agent/agent-tracker.js';
import { ChangeTracker } from './changes/change-tracker.js';
import { ProblemTracker } from './changes/problem-tracker.js';
import { countPicks } from './levels.js';
import type { PageRequest, PaneMode } from './protocol/requests.js';
import type { PanePage } from './protocol/views.js';
import type { RowSubject } from './row-subject.js';
import { UndoStack } from './undo-stack.js';
import { FolderTree } from './views/folder-tree.js';
import { MapTokenCounter } from './views/map-token-counter.js';
import { PickMarks } from './views/marks.js';

/** Runs a slash command typed in the find line. The front end supplies it, because it owns the parser. */
export type CommandLineRunner = (
  line: string,
  scope: { root: string; session: string; host: Host; caller: 'user' },
) => Promise<Pick<Report, 'text' | 'exitCode' | 'hits'>>;

/** The "recently changed" badge is limited by count, not by age, so that an idle pane needs no timer. */
const MAX_RECENT_FILES = 12;

/** Totals for the files below a folder in the rendered context. */
interface FolderTokenUsage {
  tokens: number;
  unreducedFiles: number;
  reducedFiles: number;
}

/** The project and session that the pane shows, with caches for the data that views derive from them. */
export class PaneModel {
  readonly project: Project;
  readonly folders: FolderTree;
  readonly mapTokens: MapTokenCounter;
  readonly agents: AgentTracker = new AgentTracker(() => this.session);
  readonly changes: ChangeTracker = new ChangeTracker(() => this.session, this.agents);
  readonly problems: ProblemTracker;
  readonly undoStack: UndoStack = new UndoStack(() => this.session);
  /** The page that the last action produced. */
  outputPage: { serial: number; page?: PanePage } = { serial: 0 };
  #recentFiles: readonly string[] = [];
  #recentPaths: ReadonlySet<string> = new Set();

  constructor(
    readonly host: Host,
    public session: OpenSession,
    readonly mode: PaneMode,
    readonly runCommandLine: CommandLineRunner,
  ) {
    const { project } = host;
    this.project = project;
    this.problems = new ProblemTracker(project, this.changes);
    this.folders = new FolderTree(project.files, project.index);
    this.mapTokens = new MapTokenCounter(project);
    project.files.on('change', ({ added, changed }) => {
      const files = new Set([...added, ...changed, ...this.#recentFiles]);
      this.#recentFiles = [...files].filter((path) => project.files.entries.has(path)).slice(0, MAX_RECENT_FILES);
      this.#recentPaths = new Set(this.#recentFiles.flatMap((path) => [path, ...listAncestorFolders(path)]));
    });
  }

  get pickCount(): number {
    return countPicks(this.session.state.picks);
  }

  async switchSession(name: string): Promise<void> {
    this.session = await this.host.session(name);
    await this.session.writeContext();
    await this.changes.refresh();
  }

  /** Stores an action's result as a page, and returns the request that keeps its marks up to date on screen. */
  storeOutputPage(page: PanePage): PageRequest {
    this.outputPage = { serial: this.outputPage.serial + 1, page };
    return { kind: 'output', serial: this.outputPage.serial };
  }

  async getMarks(): Promise<PickMarks> {
    const { picks } = this.session.state;
    return this.#buildMarks(picks, await this.session.model.getCoverage());
  }

  getFolderUsage(folder: string): FolderTokenUsage | undefined {
    return this.session.rendered && this.#sumUsageByFolder(this.session.rendered).get(folder);
  }

  isRecentlyChanged(path: string): boolean {
    return this.#recentPaths.has(path);
  }

  getSkippedFiles(): readonly SkippedFile[] {
    return this.#listSkippedFiles(this.project.files.listing);
  }

  /** Undefined until the index has been complete once. */
  getImportGraph(): ImportGraph | undefined {
    return this.project.index.ready ? getImportGraph(this.project.index) : undefined;
  }

  /** Returns the files that a row covers, in sorted order. */
  async listSubjectFiles(subject: RowSubject): Promise<readonly string[]> {
    const { session } = this;
    if (subject.kind === 'identity' || subject.kind === 'skipped') return [];
    if (subject.kind !== 'group') return selectPathsWithin(session.paths, subject.path);
    return (await listPickFiles(subject.pick, session.model).catch(() => [])).sort();
  }

  /** Returns a file's current symbols, parsing the file if necessary. */
  async loadSymbols(path: string): Promise<QualifiedSymbol[]> {
    const outline = await this.project.withIndex((index) => index.getOutline(path), 'nothing');
    return 'symbols' in outline ? flattenSymbols(outline.symbols) : [];
  }

  /** Returns a file's symbols as last indexed, without waiting for a parser. */
  getIndexedSymbols(path: string): QualifiedSymbol[] {
    const { index } = this.project;
    // A damaged index throws here. The next query that can wait rebuilds it.
    return flattenSymbols(tryOrUndefined(() => index.ready && index.getFacts(path)?.symbols) || []);
  }

  readFileText(path: string): FileReadResult {
    return this.#readText(path, this.project.reader.version(path), this.project.config.current);
  }

  /** Returns the current line ranges of a symbol pick or a lines pick. */
  locatePick(pick: ContextPick): Promise<PickedSpan[]> {
    const { reader } = this.project;
    const path = getPickPath(pick) ?? '';
    const access = {
      version: () => reader.version(path),
      text: () => this.readFileText(path),
      outline: () => reader.outline(path),
      allowsSecrets: () => reader.allowsSecrets(path),
    };
    return new FileSource(path, reader.version(path), access).locatePick(pick);
  }

  /** Returns a label such as `L12-15` with the current position of a lines pick, which may have moved. */
  async formatLinesLabel(pick: ContextPick): Promise<string> {
    const [span] = await this.locatePick(pick);
    return span ? `L${formatLineRange(span.lines)}` : getPickFragment(pick);
  }

  // The unused parameters are cache keys.
  readonly #readText = memoizeLast((path: string, _stamp: unknown, _config: unknown) => this.project.reader.text(path));
  readonly #listSkippedFiles = memoizeLast((_listing: object) => this.project.files.listSkipped());
  readonly #buildMarks = memoizeLast(
    (picks: readonly ContextPick[], coverage: PickCoverage) => new PickMarks(picks, coverage),
  );

  readonly #sumUsageByFolder = memoizeLast(({ files }: RenderedContext) => {
    const folders = new Map<string, FolderTokenUsage>();
    for (const [path, { tokens, reduced, sentLevel }] of files) {
      for (const folder of listAncestorFolders(path)) {
        const sum = folders.get(folder) ?? { tokens: 0, unreducedFiles: 0, reducedFiles: 0 };
        sum.tokens += tokens;
        sum.unreducedFiles += Number(sentLevel !== undefined && !reduced);
        sum.reducedFiles += Number(reduced);
        folders.set(folder, sum);
      }
    }
    return folders;
  });
}
