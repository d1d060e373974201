// Markup hides a secret from the detectors when it stands between the name and the value, or replaces the quotes.
// So the detectors also run on the text without it.
import type { SecretFinding } from './scanning.js';

/** A text without some of its markup. */
export interface DecodedText {
  text: string;
  /** The parts that were copied or decoded, in order. What replaces a tag is not among them. */
  parts: DecodedPart[];
}

interface DecodedPart {
  /** The part's offsets in the decoded text. */
  start: number;
  end: number;
  /** Its offsets in the original. The two lengths differ only for an entity, which becomes one character. */
  sourceStart: number;
  sourceEnd: number;
}

/** A text with none of these has no quotes written as entities. */
export const QUOTE_ENTITY_ANCHORS: readonly string[] = [
  '&quot;',
  '&apos;',
  '&#34;',
  '&#39;',
  '&#034;',
  '&#039;',
  '&#x22;',
  '&#x27;',
];
export const HTML_EXTENSIONS: ReadonlySet<string> = new Set(['.html', '.htm', '.xhtml']);

const NAMED_ENTITIES: Readonly<Record<string, string>> = {
  quot: '"',
  apos: "'",
  amp: '&',
  lt: '<',
  gt: '>',
  nbsp: ' ',
};
const ENTITY = /&(?:quot|apos|amp|lt|gt|nbsp|#\d{2,3}|#x[\da-fA-F]{2});/g;
/** Matches an entity, the tags between a label and its value in a table or a definition list, or another tag. */
const ENTITY_OR_TAG = new RegExp(
  String.raw`${ENTITY.source}|:?</(?:t[dh]|dt)>\s{0,80}<[td]d\b[^<>]{0,200}>|</?[a-zA-Z][^<>]{0,2000}>`,
  'g',
);
const INLINE_TAG = /^<\/?(?:span|code|a|b|i|em|strong|kbd|samp|tt|var|mark|font|wbr)[\s/>]/i;

/** Replaces the entities that can stand for a quote or for a part of a secret. */
export function decodeEntities(source: string): DecodedText {
  // The real quotes around an attribute would seem to close the strings in it.
  return decode(source.replaceAll('"', ' '), ENTITY);
}

/** Returns the text of an HTML page, roughly as a reader sees it. */
export function extractPageText(source: string): DecodedText {
  return decode(source, ENTITY_OR_TAG);
}

/** Converts findings in a decoded text to findings in its original. One that has tags inside it is split at them. */
export function toSourceFindings({ parts }: DecodedText, findings: SecretFinding[]): SecretFinding[] {
  const mapped: SecretFinding[] = [];
  let first = 0;
  for (const finding of findings.sort((a, b) => a.start - b.start)) {
    while ((parts[first]?.end ?? Number.POSITIVE_INFINITY) <= finding.start) first++;
    let previous: SecretFinding | undefined;
    for (let index = first, part = parts[index]; part && part.start < finding.end; part = parts[++index]) {
      const start = part.sourceStart + Math.max(0, finding.start - part.start);
      const end = part.sourceEnd - Math.max(0, part.end - finding.end);
      if (previous?.end === start) previous.end = end;
      else {
        previous = { ...finding, start, end, isContinuation: finding.isContinuation || previous !== undefined };
        mapped.push(previous);
      }
    }
  }
  return mapped;
}

function decode(source: string, markup: RegExp): DecodedText {
  const decoded: DecodedText = { text: '', parts: [] };
  const addPart = (text: string, sourceStart: number, sourceEnd: number): void => {
    const start = decoded.text.length;
    if (text) decoded.parts.push({ start, end: start + text.length, sourceStart, sourceEnd });
    decoded.text += text;
  };
  let copiedUpTo = 0;
  for (const { 0: found, index } of source.matchAll(markup)) {
    addPart(source.slice(copiedUpTo, index), copiedUpTo, index);
    copiedUpTo = index + found.length;
    if (found.startsWith('&')) addPart(decodeEntity(found.slice(1, -1)), index, copiedUpTo);
    else if (found.lastIndexOf('<') > 1) decoded.text += ': ';
    else if (!INLINE_TAG.test(found)) decoded.text += '\n';
  }
  addPart(source.slice(copiedUpTo), copiedUpTo, source.length);
  return decoded;
}

function decodeEntity(name: string): string {
  return NAMED_ENTITIES[name] ?? String.fromCharCode(Number(`0${name.slice(1)}`));
}
