// Finds anchored lines in an edited file. Every search starts at a landmark that the file still has, and stops at the
// next one, so that it cannot reach code that only looks the same. See anchor-format.ts for the terms.
import { appendToGroup } from '../base/collections.js';
import type { LineRange } from '../base/line-range.js';
import {
  type Anchor,
  type AnchorLine,
  fingerprintLines,
  hasWords,
  NEIGHBOR_LINES,
  parseAnchor,
  splitAnchorLines,
} from './anchor-format.js';
import { mayBeLookAlike } from './look-alike.js';

/** A line of the anchor, and where it is now. */
interface LineMatch {
  /** Its index in the anchor's lines. */
  index: number;
  oldLine: number;
  newLine: number;
}

/** A shorter line, such as `return null;`, may turn up in new code by chance. */
const MIN_DISTINCTIVE_LENGTH = 24;
/** Two lines moved together if their distance changed by no more than this. */
const MAX_DRIFT = 12;
/** When the search resumes after an edit, it prefers a match that is followed by up to this many more. */
const MAX_RUN = 4;
const RUN_REWARD = { words: 2, punctuation: 0.5 };

/** Returns the current range of anchored lines. Rewritten lines are still found if the lines on both sides remain. */
export function locateAnchoredLines(text: string, range: LineRange, anchor: string): LineRange | undefined {
  return new AnchorSearch(splitAnchorLines(text), range, parseAnchor(anchor, range)).locate();
}

class AnchorSearch {
  readonly #fingerprints: readonly string[];
  /** The current lines that have each of the anchor's fingerprints. */
  readonly #positions = new Map<string, number[]>();
  /** The anchor's landmarks that are still landmarks, in their old order. */
  readonly #landmarks: readonly LineMatch[];
  readonly #start: number;
  readonly #end: number;

  constructor(
    private readonly lines: readonly string[],
    [start, end]: LineRange,
    private readonly anchor: Anchor,
  ) {
    // A range may have been requested past the end of the file, where the anchor's last line is the file's end.
    [this.#start, this.#end] = [start, Math.min(end, (anchor.lines.at(-1)?.line ?? 0) - 1)];
    this.#fingerprints = fingerprintLines(lines);
    const wanted = new Set(anchor.lines.map(({ fingerprint }) => fingerprint));
    for (const [line, fingerprint] of this.#fingerprints.entries())
      if (wanted.has(fingerprint)) appendToGroup(this.#positions, fingerprint, line);
    this.#landmarks = anchor.lines.flatMap((old, index) => {
      const [newLine, ...others] = old.isLandmark ? this.#findPositions(old) : [];
      const match = newLine !== undefined && others.length === 0 && { index, oldLine: old.line, newLine };
      return match && this.#isReliable(match) ? match : [];
    });
  }

  locate(): LineRange | undefined {
    if (this.#start > this.#end) return undefined;
    if (this.anchor.lines.every(({ line, fingerprint }) => this.#fingerprints[line] === fingerprint))
      return [this.#start, this.#end];
    const found = this.#search();
    const evidence = { anchor: this.anchor, range: [this.#start, this.#end] as LineRange, landmarks: this.#landmarks };
    return found && !mayBeLookAlike(found, this.lines, this.#fingerprints, evidence) ? found : undefined;
  }

  #search(): LineRange | undefined {
    const oldLandmarks = this.anchor.lines.filter(({ isLandmark }) => isLandmark);
    const oldAbove = oldLandmarks.findLast(({ line }) => line < this.#start);
    const oldBelow = oldLandmarks.find(({ line }) => line > this.#end);
    const above = this.#landmarks.findLast(({ oldLine }) => oldLine < this.#start);
    const below = this.#landmarks.find(({ oldLine }) => oldLine > this.#end);

    // If the code around the range was copied, the range's own landmarks may be left only in the copy.
    const wasCopied = [oldAbove, oldBelow].some((old) => old && this.#findPositions(old).length > 1);
    const inside = this.#findLandmarkInRange();
    if (wasCopied && above && below) return this.#searchFrom(above);
    if (inside) return this.#searchFrom(inside);

    const [owner, oldOwner] = this.anchor.ownerSide === 'above' ? [above, oldAbove] : [below, oldBelow];
    const lostOwnLandmarks = this.#start < this.#end && oldLandmarks.some(({ line }) => this.#isInRange(line));
    if (owner && owner.oldLine === oldOwner?.line && !lostOwnLandmarks) return this.#searchFrom(owner);
    if (above && below) return this.#searchBetween(above, below);
    const onlyLandmark = above ?? below;
    return onlyLandmark && this.#searchForUnchangedStart(onlyLandmark);
  }

  /** Searches from one side alone. That is safe if the first line is found as it was, and the file lost no copy of it. */
  #searchForUnchangedStart(landmark: LineMatch): LineRange | undefined {
    const found = this.#searchFrom(landmark);
    const first = this.anchor.lines.find(({ line }) => line === this.#start);
    const positions = first ? this.#findPositions(first) : [];
    return found && positions.length >= this.anchor.copies && positions.includes(found[0]) ? found : undefined;
  }

  /** Returns the landmark in the range that moved together with the most others. */
  #findLandmarkInRange(): LineMatch | undefined {
    const countCompanions = (match: LineMatch): number =>
      this.#landmarks.filter((other) => measureDrift(match, other) <= MAX_DRIFT).length;
    const inRange = this.#landmarks.filter(({ oldLine }) => this.#isInRange(oldLine));
    return inRange.sort((a, b) => countCompanions(b) - countCompanions(a))[0];
  }

  /** Searches from both sides, which agree after an edit or a rename, but not if a look-alike took the range's place. */
  #searchBetween(above: LineMatch, below: LineMatch): LineRange | undefined {
    const [down, up] = [this.#searchFrom(above), this.#searchFrom(below)];
    return down && up && down[0] <= up[1] && up[0] <= down[1] ? down : undefined;
  }

  #searchFrom(landmark: LineMatch): LineRange | undefined {
    const chain = [...this.#matchOutward(landmark, -1).reverse(), landmark, ...this.#matchOutward(landmark, 1)];
    const before = chain.findLast(({ oldLine }) => oldLine < this.#start && oldLine >= this.#start - NEIGHBOR_LINES);
    const after = chain.find(({ oldLine }) => oldLine > this.#end && oldLine <= this.#end + NEIGHBOR_LINES);
    const inRange = chain.filter(({ oldLine }) => this.#isInRange(oldLine));
    const [first, last] = [inRange[0], inRange.at(-1)];
    // An end that no longer matches is placed relative to its neighbor, or else to the nearest matching line.
    const startReference = first?.oldLine === this.#start ? first : (before ?? first);
    const endReference = last?.oldLine === this.#end ? last : (after ?? last);
    if (!startReference || !endReference) return undefined;
    const isWholeFile = before?.oldLine === this.#start - 1 && after?.oldLine === this.#end + 1;
    if (!isWholeFile && !chain.some(({ newLine }) => hasWords(this.lines[newLine]))) return undefined;
    const start = Math.max(1, Math.min(shiftLine(this.#start, startReference), first?.newLine ?? Infinity));
    const end = Math.min(this.lines.length - 2, Math.max(shiftLine(this.#end, endReference), last?.newLine ?? 0));
    return start <= end ? [start, end] : undefined;
  }

  /** Matches the anchor's lines in one direction from a landmark, each as near to the previous one as possible. */
  #matchOutward(landmark: LineMatch, step: 1 | -1): LineMatch[] {
    // A landmark outside the range belongs to other code, whichever side it was on.
    const limits = this.#landmarks.filter(({ oldLine }) => !this.#isInRange(oldLine));
    const distances = limits.map(({ newLine }) => (newLine - landmark.newLine) * step).filter((lines) => lines > 0);
    const limit = landmark.newLine + step * Math.min(...distances);
    const matches: LineMatch[] = [];
    for (let match = this.#matchNext(landmark, step, limit); match; match = this.#matchNext(match, step, limit))
      matches.push(match);
    return matches;
  }

  /** Finds the next match that skips the fewest lines, and does not pass the line `limit`. */
  #matchNext(previous: LineMatch, step: 1 | -1, limit: number): LineMatch | undefined {
    let [best, lowestCost]: [LineMatch | undefined, number] = [undefined, Infinity];
    for (let index = previous.index + step, skipped = 0; this.anchor.lines[index]; index += step, skipped++) {
      const old = this.anchor.lines[index] as AnchorLine;
      const expected = shiftLine(old.line, previous) - step * skipped;
      if (skipped === 0 && this.#fingerprints[expected] === old.fingerprint && (limit - expected) * step >= 0)
        return { index, oldLine: old.line, newLine: expected };
      for (const newLine of this.#findPositions(old)) {
        if ((newLine - previous.newLine) * step <= 0 || (limit - newLine) * step < 0) continue;
        const match = { index, oldLine: old.line, newLine };
        const distance = skipped + Math.abs(newLine - expected);
        if (distance - MAX_RUN * RUN_REWARD.words >= lowestCost) continue;
        const cost = distance - this.#scoreRun(match, step);
        if (cost < lowestCost) [best, lowestCost] = [match, cost];
      }
    }
    return best;
  }

  /** Scores the unbroken run of matching lines that starts with a match. */
  #scoreRun({ index, newLine }: LineMatch, step: 1 | -1): number {
    let score = 0;
    for (let at = 0; at < MAX_RUN; at++) {
      const line = newLine + at * step;
      const old = this.anchor.lines[index + at * step];
      if (!old || old.fingerprint !== this.#fingerprints[line]) break;
      score += hasWords(this.lines[line]) ? RUN_REWARD.words : RUN_REWARD.punctuation;
    }
    return score;
  }

  /** Whether a landmark is the same line as before: it has kept a neighbor, or is in the range and distinctive. */
  #isReliable({ oldLine, newLine }: LineMatch): boolean {
    const text = this.lines[newLine] ?? '';
    if (newLine === 0 || newLine === this.lines.length - 1) return true;
    if (!hasWords(text)) return false;
    if (oldLine === newLine || (this.#isInRange(oldLine) && text.trim().length >= MIN_DISTINCTIVE_LENGTH)) return true;
    const isNearby = (old: AnchorLine, line: number): boolean =>
      hasWords(this.lines[line]) && Math.abs(line - old.line - (newLine - oldLine)) <= MAX_DRIFT;
    // A distant landmark is stored without its neighbors.
    const neighbors = this.anchor.lines.filter(
      ({ line }) => line !== oldLine && Math.abs(line - oldLine) <= NEIGHBOR_LINES,
    );
    return (
      neighbors.length === 0 || neighbors.some((old) => this.#findPositions(old).some((line) => isNearby(old, line)))
    );
  }

  #findPositions({ fingerprint }: AnchorLine): readonly number[] {
    return this.#positions.get(fingerprint) ?? [];
  }

  #isInRange(oldLine: number): boolean {
    return this.#start <= oldLine && oldLine <= this.#end;
  }
}

/** Returns where an old line is now, if it moved as far as `reference` did. */
function shiftLine(oldLine: number, reference: LineMatch): number {
  return reference.newLine + oldLine - reference.oldLine;
}

function measureDrift(a: LineMatch, b: LineMatch): number {
  return Math.abs(shiftLine(b.oldLine, a) - b.newLine);
}
