/** A searched word, spelled as it was given, and the offset at which it was found. */
export interface WordOccurrence {
  at: number;
  word: string;
}

/** A word that contains a trigram, with the trigram's offset in it and the index of the word's group. */
interface Candidate {
  word: string;
  offset: number;
  group: number;
}

/** A trigram is sampled at every second byte, so any four bytes in a row contain one. */
const STRIDE = 2;
const WINDOW_LENGTH = 4;
const LETTERS_BY_RARITY = ' etiaonrslcdpumhgfbyvwkxjqz';
const SYMBOL_RARITY = 16;
/** One byte for each value that the hash can tell apart. */
const ANY_BYTE = Array.from({ length: 64 }, (_, index) => (index & 31) | ((index & 32) << 1));

/** How many bytes must follow the text that is searched. */
export const SEARCH_PADDING = 4;

/**
 * Creates a case-insensitive search for several groups of words at once, several times faster than a regular expression.
 * A word has at least two characters. The search returns each group's
 * occurrences in ascending order.
 */
export function createWordSearch<Group extends string>(
  wordsByGroup: Readonly<Record<Group, Iterable<string>>>,
): (bytes: Buffer) => Record<Group, WordOccurrence[]> {
  const groups = Object.keys(wordsByGroup) as Group[];
  const slots = new Uint16Array(1 << 16);
  const candidatesBySlot: Candidate[][] = [[]];
  for (const [group, name] of groups.entries()) {
    for (const word of wordsByGroup[name]) {
      const first = findRarestWindow(word);
      for (const offset of [first, first + 1]) {
        const candidate = { word, offset, group };
        for (const trigram of listTrigrams(word, offset)) {
          const slot = hashTrigram(trigram);
          slots[slot] ||= candidatesBySlot.push([]) - 1;
          const candidates = candidatesBySlot[slots[slot]] ?? [];
          if (candidates.at(-1) !== candidate) candidates.push(candidate);
        }
      }
    }
  }
  return (bytes) => {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const found = groups.map((): WordOccurrence[] => []);
    for (let at = findNextCandidate(view, 0, slots); at !== -1; at = findNextCandidate(view, at + STRIDE, slots)) {
      for (const { word, offset, group } of candidatesBySlot[slots[hashTrigram(view.getInt32(at, true))] ?? 0] ?? []) {
        if (matchesWordAt(bytes, at - offset, word)) found[group]?.push({ at: at - offset, word });
      }
    }
    const result = {} as Record<Group, WordOccurrence[]>;
    for (const [group, name] of groups.entries()) result[name] = found[group]?.sort((a, b) => a.at - b.at) ?? [];
    return result;
  };
}

/** Returns the offset of the two overlapping trigrams of which the more common one is rarest. */
function findRarestWindow(word: string): number {
  const lower = word.toLowerCase();
  const getRarity = (at: number): number => LETTERS_BY_RARITY.indexOf(lower.charAt(at)) + 1 || SYMBOL_RARITY;
  let best = { at: word.length === 2 ? -1 : 0, rarity: 0 };
  for (let at = 0; at + WINDOW_LENGTH <= word.length; at++) {
    const rarity = Math.min(getRarity(at), getRarity(at + 3)) + getRarity(at + 1) + getRarity(at + 2);
    if (rarity > best.rarity) best = { at, rarity };
  }
  return best.at;
}

/** Lists the values that three bytes can have at an offset in a word. One of them may be outside it, and can be any. */
function listTrigrams(word: string, offset: number): number[] {
  const trigram = word.charCodeAt(offset) | (word.charCodeAt(offset + 1) << 8) | (word.charCodeAt(offset + 2) << 16);
  if (offset < 0) return ANY_BYTE.map((byte) => trigram | byte);
  return offset + 2 < word.length ? [trigram] : ANY_BYTE.map((byte) => trigram | (byte << 16));
}

function findNextCandidate(view: DataView, from: number, slots: Uint16Array): number {
  for (let at = from, last = view.byteLength - 4; at <= last; at += STRIDE) {
    if (slots[hashTrigram(view.getInt32(at, true))] !== 0) return at;
  }
  return -1;
}

/** Hashes three bytes to 16 bits, ignoring their top bits and the bits that distinguish upper from lower case. */
function hashTrigram(bytes: number): number {
  return Math.imul(bytes & 0x5f5f5f, 0x9e3779b1) >>> 16;
}

function matchesWordAt(bytes: Buffer, at: number, word: string): boolean {
  if (at < 0 || at + word.length > bytes.length) return false;
  for (let index = 0; index < word.length; index++) {
    if (((bytes[at + index] ?? 0) | 32) !== (word.charCodeAt(index) | 32)) return false;
  }
  return true;
}
