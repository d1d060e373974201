// Checks the place where the search for anchored lines ended. Similar code may have been added beside them, or may have
// taken their place, and then the lines count as gone. See anchor-format.ts for the terms.
import type { LineRange } from '../base/line-range.js';
import { type Anchor, fingerprintRange, fingerprintText, NEIGHBOR_LINES } from './anchor-format.js';
import { BlockStructure } from './blocks.js';

/** What is known about the lines that are searched for. */
export interface SearchEvidence {
  anchor: Anchor;
  /** The range that the anchor was created for. */
  range: LineRange;
  /** The anchor's landmarks that the file still has. */
  landmarks: readonly { oldLine: number; newLine: number }[];
}

/** Whether the lines at `found` could be other code than the anchored lines. */
export function mayBeLookAlike(
  found: LineRange,
  lines: readonly string[],
  fingerprints: readonly string[],
  evidence: SearchEvidence,
): boolean {
  const place = new FoundPlace(found, new BlockStructure(lines), fingerprints, evidence);
  return (
    place.isInOtherDeclaration() ||
    place.hasCopyInMoreOldBlocks() ||
    place.hasNewCopyWithOldNeighbors() ||
    place.hasLostItsOwner() ||
    place.isUnchangedElsewhere()
  );
}

class FoundPlace {
  /** The found lines' own head, if they start with one, and the heads around them. */
  readonly #heads: number[];
  /** The lines that now have the text of the range's first line. */
  readonly #copies: number[];
  readonly #keepsOwnLandmark: boolean;

  constructor(
    private readonly found: LineRange,
    private readonly blocks: BlockStructure,
    private readonly fingerprints: readonly string[],
    private readonly evidence: SearchEvidence,
  ) {
    const { range, landmarks } = evidence;
    this.#keepsOwnLandmark = landmarks.some(
      ({ oldLine, newLine }) => contains(range, oldLine) && contains(found, newLine),
    );
    const firstLine = this.#getOldFingerprint(range[0]);
    this.#copies = [...fingerprints.keys()].filter((line) => fingerprints[line] === firstLine);
    // A rewritten range can start a little above its head.
    const ownLines = [0, 1, 2].map((offset) => found[0] + offset).filter((line) => line <= found[1]);
    this.#heads = [...ownLines, blocks.skipDecorators(found[0]), ...blocks.listEnclosingHeads(found[0])];
  }

  /** Whether the lines are no longer in the same function, class or test, and were not plainly moved or renamed. */
  isInOtherDeclaration(): boolean {
    const { blocks, fingerprints } = this;
    const names = this.#heads.flatMap((head) => blocks.findDeclaredName(head) ?? []);
    const lost = this.evidence.anchor.heads.find(
      ({ name }) => name !== '' && !names.map(fingerprintText).includes(name),
    );
    if (!lost) return false;
    // The line was extracted from a function that is still there, or the title of its test was reworded.
    if (this.#keepsOwnLandmark && (fingerprints.includes(lost.line) || /^["'`]/.test(names[0] ?? ''))) return false;
    return !this.#heads.some((head) => fingerprintRange(fingerprints, blocks.findBody(head)) === lost.body);
  }

  /** Whether another copy of the first line is in more of the old blocks. */
  hasCopyInMoreOldBlocks(): boolean {
    const oldHeads = new Set(this.evidence.anchor.heads.map(({ line }) => line));
    const countOldHeads = (heads: readonly number[]): number =>
      new Set(heads.map((head) => this.fingerprints[head] ?? '').filter((line) => oldHeads.has(line))).size;
    const own = countOldHeads(this.#heads);
    return (
      !this.#keepsOwnLandmark &&
      this.#copies.some(
        (line) => !contains(this.found, line) && countOldHeads([line, ...this.blocks.listEnclosingHeads(line)]) > own,
      )
    );
  }

  /** Whether the first line was copied within its declaration, and the other copy has more of its old neighbors. */
  hasNewCopyWithOldNeighbors(): boolean {
    const [start] = this.found;
    if (this.#copies.length <= this.evidence.anchor.copies || !this.#copies.includes(start)) return false;
    const declaration = this.blocks.listEnclosingHeads(start).find((head) => this.blocks.findDeclaredName(head));
    const body = declaration === undefined ? undefined : this.blocks.findBody(declaration);
    return this.#copies.some(
      (line) =>
        (!body || contains(body, line)) &&
        ([1, -1] as const).some((step) => this.#countOldNeighbors(line, step) > this.#countOldNeighbors(start, step)),
    );
  }

  /** Whether the lines have copies, and neither a declaration nor their nearest landmark is left to tell them apart. */
  hasLostItsOwner(): boolean {
    const { anchor, range, landmarks } = this.evidence;
    if (anchor.copies < 2 || this.#keepsOwnLandmark || anchor.heads.some(({ name }) => name !== '')) return false;
    const owner =
      anchor.ownerSide === 'above'
        ? anchor.lines.findLast(({ line, isLandmark }) => isLandmark && line < range[0])
        : anchor.lines.find(({ line, isLandmark }) => isLandmark && line > range[1]);
    if (!owner || this.fingerprints[this.found[0] + owner.line - range[0]] === owner.fingerprint) return false;
    return !landmarks.some(({ oldLine }) => oldLine === owner.line);
  }

  /** Whether the first line seems rewritten although the file lost no copy of it, and its neighbors do not confirm that. */
  isUnchangedElsewhere(): boolean {
    const { anchor, range } = this.evidence;
    const [start, end] = this.found;
    if (this.#keepsOwnLandmark || this.#copies.length < anchor.copies) return false;
    if (this.#copies.some((line) => contains(this.found, line))) return false;
    return (
      this.fingerprints[start - 1] !== this.#getOldFingerprint(range[0] - 1) ||
      this.fingerprints[end + 1] !== this.#getOldFingerprint(range[1] + 1) ||
      end - start !== range[1] - range[0]
    );
  }

  /** Counts the lines in a row, on one side of a line, that the range's first line had there. */
  #countOldNeighbors(line: number, step: 1 | -1): number {
    const isSame = (offset: number): boolean =>
      line + offset < this.fingerprints.length - 1 &&
      this.fingerprints[line + offset] === (this.#getOldFingerprint(this.evidence.range[0] + offset) ?? '');
    let count = 0;
    while (count < NEIGHBOR_LINES && isSame((count + 1) * step)) count++;
    return count;
  }

  #getOldFingerprint(oldLine: number): string | undefined {
    return this.evidence.anchor.lines.find(({ line }) => line === oldLine)?.fingerprint;
  }
}

function contains([start, end]: LineRange, line: number): boolean {
  return start <= line && line <= end;
}
