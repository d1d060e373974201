// An anchor describes a range of lines so that it can be found after edits. It holds fingerprints of lines, and no text.
// A landmark is a line that occurs only once in its file. Only landmarks tell a range from code that looks like it.
import { addToTotal } from '../base/collections.js';
import { hashTextQuickly } from '../base/hash.js';
import type { LineRange } from '../base/line-range.js';
import { BlockStructure } from './blocks.js';

/** One line of the file as it was when the anchor was created. Line 0 is the file's start, and the last its end. */
export interface AnchorLine {
  line: number;
  fingerprint: string;
  isLandmark: boolean;
}

/** The fingerprints of a line that opens a block around the range, or that is the range's first line. */
export interface AnchorHead {
  line: string;
  /** The name that it declares. Empty for a block such as a loop, and if an inner block's name is enough. */
  name: string;
  /** The lines that it opens. Empty unless it declares a name, and one of those lines is a landmark. */
  body: string;
}

/** The lines in and around a range, in order. */
export interface Anchor {
  lines: AnchorLine[];
  /** The side whose nearest landmark belongs with the range: a function's head is above its body, but below a decorator. */
  ownerSide: 'above' | 'below';
  /** How often the file had the range's first line. */
  copies: number;
  /** Innermost first. */
  heads: AnchorHead[];
}

/** An anchor has at least this many lines on each side of its range. */
export const NEIGHBOR_LINES = 6;
/** A side is extended until it has this many landmarks or `MAX_SIDE_LINES` lines. */
const SIDE_LANDMARKS = 4;
const MAX_SIDE_LINES = 50;
/** In a longer range, only this many lines at each end are stored. */
const END_LINES = 20;
const FINGERPRINT_LENGTH = 4;
const START_OF_FILE = '^^^^';
const END_OF_FILE = '----';
/** A stored line: its number if it does not follow the previous one, `!` for a landmark or else `.`, and its fingerprint. */
const STORED_LINE = /(\d{0,9})([.!])(.{4})/gy;

/** Creates an anchor for a range of lines, from which `locateAnchoredLines` can find them after edits. */
export function createLineAnchor(text: string, [start, requestedEnd]: LineRange): string {
  const lines = splitAnchorLines(text);
  const end = Math.min(requestedEnd, lines.length - 2);
  const fingerprints = fingerprintLines(lines);
  const counts = new Map<string, number>();
  for (const fingerprint of fingerprints) addToTotal(counts, fingerprint, 1);
  const landmarks = fingerprints.map(
    (fingerprint, at) => counts.get(fingerprint) === 1 && (at === 0 || at === lines.length - 1 || hasWords(lines[at])),
  );
  const inRange = listLines(start, end).filter((line) => isNearRangeEnd(line, [start, end]));
  const stored = [...listSideLines(landmarks, start, -1).reverse(), ...inRange, ...listSideLines(landmarks, end, 1)];
  const items = stored.map(
    (line, at) => `${stored[at - 1] === line - 1 ? '' : line}${landmarks[line] ? '!' : '.'}${fingerprints[line]}`,
  );
  const copies = counts.get(fingerprints[start] ?? '');
  const heads = describeHeads(new BlockStructure(lines), start, fingerprints, landmarks);
  return [findOwnerSide(lines, landmarks, [start, end]), copies, items.join(''), heads.join()].join(':');
}

/** Parses a stored anchor. `range` is the range that it was created for. */
export function parseAnchor(stored: string, range: LineRange): Anchor {
  const [side, copies, items, storedHeads] = stored.split(':');
  if (items === undefined) return migrateAnchor(stored, range);
  let line = -1;
  const lines = Array.from(items.matchAll(STORED_LINE), ([, number, flag, fingerprint = '']): AnchorLine => {
    line = number ? Number(number) : line + 1;
    return { line, fingerprint, isLandmark: flag === '!' };
  });
  const heads = (storedHeads ? storedHeads.split(',') : []).map((head): AnchorHead => {
    const [line = '', name = '', body = ''] = head.match(/.{4}/g) ?? [];
    return { line, name, body };
  });
  return { lines, ownerSide: side === 'below' ? 'below' : 'above', copies: Number(copies), heads };
}

/** Splits a text so that an index is a line number. The first and the last item stand for the file's start and end. */
export function splitAnchorLines(text: string): string[] {
  return ['', ...text.replace(/\n$/, '').split('\n'), ''];
}

/** Returns the fingerprint of each item of `splitAnchorLines`. Indentation does not affect it. */
export function fingerprintLines(lines: readonly string[]): string[] {
  return [START_OF_FILE, ...lines.slice(1, -1).map(fingerprintText), END_OF_FILE];
}

export function fingerprintText(text: string): string {
  return (hashTextQuickly(text.trim()) % 36 ** FINGERPRINT_LENGTH).toString(36).padStart(FINGERPRINT_LENGTH, '0');
}

/** Combines the fingerprints of a range's lines into one. */
export function fingerprintRange(fingerprints: readonly string[], [start, end]: LineRange): string {
  return fingerprintText(fingerprints.slice(start, end + 1).join(''));
}

/** Whether a line has more than ASCII punctuation and spaces. */
export function hasWords(line: string | undefined): boolean {
  return /[\w\u0080-\uffff]/.test(line ?? '');
}

/** Returns the stored form of each `AnchorHead`. Names are stored up to the first one that is a landmark. */
function describeHeads(
  blocks: BlockStructure,
  start: number,
  fingerprints: readonly string[],
  landmarks: readonly boolean[],
): string[] {
  let isIdentified = false;
  return [blocks.skipDecorators(start), ...blocks.listEnclosingHeads(start)].flatMap((head) => {
    const [from, to] = blocks.findBody(head);
    if (from > to) return [];
    const name = isIdentified ? undefined : blocks.findDeclaredName(head);
    if (name === undefined) return `${fingerprints[head]}`;
    isIdentified = landmarks[head] === true;
    const body = landmarks.slice(from, to + 1).includes(true) ? fingerprintRange(fingerprints, [from, to]) : '';
    return `${fingerprints[head]}${fingerprintText(name)}${body}`;
  });
}

/** Lists the lines to store on one side of a range, nearest first. The nearest landmark is included at any distance. */
function listSideLines(landmarks: readonly boolean[], edge: number, step: 1 | -1): number[] {
  const side: number[] = [];
  let landmarkCount = 0;
  for (let line = edge + step; line >= 0 && line < landmarks.length; line += step) {
    const isFull = side.length >= MAX_SIDE_LINES;
    if (isFull ? landmarkCount > 0 : side.length >= NEIGHBOR_LINES && landmarkCount >= SIDE_LANDMARKS) break;
    if (!isFull || landmarks[line]) side.push(line);
    if (landmarks[line]) landmarkCount++;
  }
  return side;
}

/** Chooses the side whose landmark is reached without leaving the range's block, or else across fewer blank lines. */
function findOwnerSide(lines: readonly string[], landmarks: readonly boolean[], range: LineRange): Anchor['ownerSide'] {
  const [start, end] = range;
  const nextLandmark = landmarks.indexOf(true, end + 1);
  if (nextLandmark === lines.length - 1) return 'above';
  const measure = (passed: readonly string[]): { indent: number; blanks: number } => {
    const indents = passed.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
    return { indent: indents.reduce((a, b) => Math.min(a, b), Infinity), blanks: passed.length - indents.length };
  };
  // A less indented line above may be the head of the range's block. One below is outside it.
  const above = measure(lines.slice(landmarks.lastIndexOf(true, start - 1) + 1, end + 1));
  const below = measure(lines.slice(start, nextLandmark + 1));
  return (below.indent - above.indent || above.blanks - below.blanks) > 0 ? 'below' : 'above';
}

/** Earlier releases stored only the fingerprints of the range and its neighbors, so any of them may be a landmark. */
function migrateAnchor(stored: string, range: LineRange): Anchor {
  const fingerprints = stored.match(/.{4}/g) ?? [];
  const [from, to] = [Math.max(1, range[0] - NEIGHBOR_LINES), range[1] + NEIGHBOR_LINES];
  const head = listLines(from, Math.min(to, range[0] + END_LINES - 1));
  const numbers = [...new Set([...head, ...listLines(Math.max(from, range[1] - END_LINES + 1), to)])];
  const lines = numbers.flatMap((line, at) => {
    const fingerprint = fingerprints[at];
    const isLandmark =
      fingerprints.filter((other) => other === fingerprint).length === 1 || fingerprint === END_OF_FILE;
    return fingerprint && fingerprints[at - 1] !== END_OF_FILE ? { line, fingerprint, isLandmark } : [];
  });
  const start = from === 1 ? [{ line: 0, fingerprint: START_OF_FILE, isLandmark: true }] : [];
  return { lines: [...start, ...lines], ownerSide: 'above', copies: 1, heads: [] };
}

function isNearRangeEnd(line: number, [start, end]: LineRange): boolean {
  return line < start + END_LINES || line > end - END_LINES;
}

function listLines(from: number, to: number): number[] {
  return Array.from({ length: to - from + 1 }, (_, at) => from + at);
}
