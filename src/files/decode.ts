import { isUtf8 } from 'node:buffer';
import type Iconv from 'iconv-lite';
import { getDistPath, loadDependency } from '../base/package-files.js';
import type * as Encodings from './encodings.js';

interface DecodedText {
  /** Without the BOM. */
  text: string;
  /** The WHATWG name in lower case, such as `utf-8`, `utf-16le` or `shift_jis`. */
  encoding: string;
}

/** A file's text with everything that `encode` needs to write the same bytes again. */
export interface EditableText extends DecodedText {
  bom: boolean;
}

/** As in git, data is binary if a NUL is this close to its start. */
const BINARY_CHECK_LENGTH = 8000;

/** Decodes bytes, leaving line ends as they are. Returns undefined for binary data. */
export function decode(bytes: Buffer): DecodedText | undefined {
  // Only UTF-16, which is recognized by its BOM, has NUL bytes in text. Decoding a large binary would be slow.
  const hasUtf16Bom = ['fffe', 'feff'].includes(bytes.toString('hex', 0, 2));
  if (!hasUtf16Bom && bytes.subarray(0, BINARY_CHECK_LENGTH).includes(0)) return undefined;
  // Nearly every file is UTF-8, so the detector is loaded only for the others.
  const decoded = isUtf8(bytes)
    ? { text: bytes.toString().replace(/^\ufeff/, ''), encoding: 'utf-8' }
    : loadDependency<typeof Encodings>(getDistPath('encodings.cjs')).detectAndDecode(bytes);
  return decoded.text.slice(0, BINARY_CHECK_LENGTH).includes('\0') ? undefined : decoded;
}

/** Decodes bytes and turns all line ends into `\n`. Returns undefined for binary data. */
export function decodeText(bytes: Buffer): string | undefined {
  const decoded = decode(bytes);
  return decoded && normalizeLineEnds(decoded.text);
}

export function normalizeLineEnds(text: string): string {
  if (!text.includes('\r')) return text;
  return text.includes('\n') ? text.replace(/(?<!\r)\r+\n/g, '\n') : text.replaceAll('\r', '\n');
}

/** Returns the encoding's name if it was guessed from the content, as every encoding except Unicode is. */
export function getGuessedEncoding({ encoding }: DecodedText): string | undefined {
  return encoding.startsWith('utf-') ? undefined : encoding;
}

/** Decodes a file that will be edited. Returns undefined unless encoding the text again produces the same bytes. */
export function decodeForEditing(bytes: Buffer): EditableText | undefined {
  const decoded = decode(bytes);
  return decoded && [false, true].map((bom) => ({ ...decoded, bom })).find((file) => encode(file).equals(bytes));
}

/** Encodes text in the encoding that it was read in, with the BOM if it had one. */
export function encode({ text, encoding, bom }: EditableText): Buffer {
  const withBom = bom ? `\ufeff${text}` : text;
  return encoding === 'utf-8'
    ? Buffer.from(withBom)
    : loadDependency<typeof Iconv>('iconv-lite').encode(withBom, encoding);
}
