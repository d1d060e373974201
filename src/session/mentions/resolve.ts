import { getErrorMessage, UserError } from '../../base/errors.js';
import { formatList, truncate } from '../../base/format.js';
import { formatDidYouMean } from '../../base/similar-names.js';
import { resolveTypedPath } from '../../files/project-path.js';
import { readUngatedText } from '../../files/read.js';
import { isTestPath } from '../../graph/calls/file-order.js';
import { detectLanguage } from '../../languages/detect.js';
import { findSymbolsByPath } from '../../languages/symbols.js';
import { listPickFiles } from '../../picks/coverage.js';
import { type ContextPick, getPickFragment, getPickPath, parseLineFragment } from '../../picks/picks.js';
import { estimateTokens } from '../../tokens/count.js';
import type { SessionModel } from '../model.js';
import { AmbiguousPickError, PickNameResolver, type SymbolFinder, tryLookup } from '../name-resolver.js';
import type { PromptMention } from './parse.js';
import type { MentionSymbols } from './symbols.js';

/** What became of one mention: its picks, and what the user and the model are told about it. */
export interface MentionOutcome {
  picks: ContextPick[];
  forUser?: string;
  forModel?: string;
}

/** All candidates for an ambiguous name are sent if they stay within both limits. */
const SMALL_CANDIDATES = { count: 4, tokens: 3000 };
const MAX_NAME_SHOWN = 200;
/** The model learns neither that a hidden file exists nor which rule hides it. */
const HIDDEN_FILE_LINE = 'One name after @@ was not sent. The user has been told why.';

/** Resolves the mentions of one prompt. */
export class MentionResolver {
  constructor(
    private readonly session: SessionModel,
    private readonly symbols: MentionSymbols,
    private readonly cwd?: string,
  ) {}

  /** Never throws. A mention that cannot be picked has a message, unless it turns out to be code. */
  async resolve(mention: PromptMention): Promise<MentionOutcome> {
    try {
      const picks = await this.#findPicks(mention);
      return picks ? await this.#checkPicks(mention, picks) : await this.#explainMiss(mention);
    } catch (error) {
      if (error instanceof AmbiguousPickError) return this.#chooseCandidates(mention, error);
      return reportUnsent(mention, getErrorMessage(error));
    }
  }

  /** Tries the spellings that can be paths first, so that a file does not wait for the index. */
  async #findPicks({ name, spellings }: PromptMention): Promise<ContextPick[] | undefined> {
    const { files } = this.session.project;
    const isPathLike = (spelling: string): boolean =>
      /[./:]/.test(spelling) || tryLookup(() => files.findPath(spelling, this.cwd)) !== undefined;
    const attempts: [string[], SymbolFinder][] = [
      [spellings.filter(isPathLike), async () => []],
      [spellings, (spelling) => this.symbols.find(spelling)],
    ];
    let failure: UserError | undefined;
    for (const [names, findSymbols] of attempts) {
      const resolver = new PickNameResolver(this.session, { caller: 'prompt', cwd: this.cwd, findSymbols });
      for (const spelling of names) {
        try {
          const picks = await resolver.find(spelling);
          // A final `?` ends a question or the name of a Ruby method, but not a pattern.
          if (picks && !(spelling.endsWith('?') && picks[0]?.kind !== 'symbol')) return picks;
        } catch (error) {
          if (error instanceof AmbiguousPickError || !(error instanceof UserError)) throw error;
          if (!failure || spelling === name) failure = error;
        }
      }
      if (failure) throw failure;
    }
    return undefined;
  }

  /** Rejects an invalid pattern, and a file whose text cannot be sent. */
  async #checkPicks(mention: PromptMention, picks: ContextPick[]): Promise<MentionOutcome> {
    for (const pick of picks) {
      await listPickFiles(pick, this.session);
      const read = pick.kind === 'path' && pick.level === 'whole' && this.session.project.reader.text(pick.name);
      if (read && 'problem' in read)
        return reportUnsent(mention, `${pick.name} has no text to send (${read.problem}).`);
    }
    return { picks };
  }

  /** Picks all candidates if they are few and small. Those in tests count only if there are no others. */
  async #chooseCandidates(mention: PromptMention, { picks, message }: AmbiguousPickError): Promise<MentionOutcome> {
    const outsideTests = picks.filter((pick) => !isTestPath(getPickPath(pick) ?? ''));
    for (const chosen of [picks, outsideTests]) {
      if (chosen.length === 0 || chosen.length > SMALL_CANDIDATES.count) continue;
      let tokens = 0;
      for (const pick of chosen) tokens += await this.#estimatePickTokens(pick);
      if (chosen.length > 1 && tokens > SMALL_CANDIDATES.tokens) continue;
      const others = picks.filter((pick) => !chosen.includes(pick)).map(({ name }) => name);
      const line = others.length > 0 ? `@@${mention.name} also matches ${formatList(others, 5)}, not sent.` : undefined;
      return { picks: chosen, forUser: line, forModel: line };
    }
    return reportUnsent(mention, message);
  }

  /** Returns infinity for a folder, or a file that cannot be read. */
  async #estimatePickTokens(pick: ContextPick): Promise<number> {
    const { reader } = this.session.project;
    const path = getPickPath(pick) ?? '';
    const read = reader.text(path);
    if (!('text' in read)) return Number.POSITIVE_INFINITY;
    if (pick.kind !== 'symbol' && pick.kind !== 'lines') return estimateTokens(read.text.length);
    const fragment = getPickFragment(pick);
    const outline = await reader.outline(path);
    const symbols = findSymbolsByPath('symbols' in outline ? outline.symbols : [], fragment);
    const range = parseLineFragment(fragment);
    const ranges = range ? [range] : symbols.map(({ symbol }) => [symbol.startLine, symbol.endLine] as const);
    const lines = read.text.split('\n');
    return estimateTokens(ranges.flatMap(([start, end]) => lines.slice(start - 1, end)).join('\n').length);
  }

  async #explainMiss(mention: PromptMention): Promise<MentionOutcome> {
    const { project, resources } = this.session;
    const { name } = mention;
    const skipped = this.#findSkippedFile(name.replace(/(?<=.)(?:#|:\d).*/, ''));
    if (skipped) return { picks: [], forUser: formatUnsentLine(mention, skipped), forModel: HIDDEN_FILE_LINE };
    const isFileName = name.includes('.') && detectLanguage(name) !== undefined;
    if ((mention.mayBeCode && !isFileName) || this.#isRubyClassVariable(name)) return { picks: [] };
    const symbols = name.includes('/') ? [] : await this.symbols.listCandidates(name);
    const known = [...symbols, ...resources.keys(), ...project.files.paths, ...project.files.folders];
    const advice = formatDidYouMean(name.replace(/(?<=\.\w+)(?:#|:\d).*/, ''), known);
    return reportUnsent(mention, `No file or symbol has that name.${advice}`);
  }

  /** Returns why a file that the name stands for is left out of the project, if there is such a file. */
  #findSkippedFile(name: string): string | undefined {
    const { files } = this.session.project;
    const paths = tryLookup(() => resolveTypedPath(files.root, name, this.cwd)) ?? [];
    const skipped = files.listSkipped().find(({ path }) => {
      const isInside = path.endsWith('/') && paths.some((typed) => `${typed}/`.startsWith(path));
      return isInside || paths.includes(path) || path.endsWith(`/${name}`);
    });
    return skipped && `${skipped.path} is skipped: ${skipped.reason}.`;
  }

  #isRubyClassVariable(name: string): boolean {
    const { root, paths } = this.session.project.files;
    const [variable] = /^[a-z_]\w*(?=$|\.)/.exec(name) ?? [];
    if (!variable) return false;
    const assignment = new RegExp(`@@${variable}\\s*(?:\\|\\|)?=`);
    return paths.some((path) => path.endsWith('.rb') && assignment.test(readUngatedText(root, path) ?? ''));
  }
}

/** Tells both the user and the model that a mention was not sent, and why. */
export function reportUnsent(mention: PromptMention, reason: string): MentionOutcome {
  const line = formatUnsentLine(mention, reason);
  return { picks: [], forUser: line, forModel: line };
}

function formatUnsentLine({ name }: PromptMention, reason: string): string {
  return `@@${truncate(name, MAX_NAME_SHOWN)} was not sent. ${reason}`;
}
