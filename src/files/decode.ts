import { isUtf8 } from 'node:buffer';

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252';

export interface Decoded {
  /** Without the BOM. Line ends are as they were saved. */
  text: string;
  encoding: Encoding;
  bom: boolean;
}

const SNIFF_BYTES = 8000;

/** A file as people save it, read as the clean one: no BOM, `\n` line ends. Undefined when it is not text. */
export function decodeText(bytes: Buffer): string | undefined {
  const text = decode(bytes)?.text;
  if (!text?.includes('\r')) return text;
  return text.includes('\n') ? text.replace(/\r+\n/g, '\n') : text.replaceAll('\r', '\n');
}

/** Decodes without changing line ends, for files that are edited and written back with `encode`. */
export function decode(bytes: Buffer): Decoded | undefined {
  const wide = utf16Kind(bytes);
  if (wide) {
    const units = Buffer.from(bytes.subarray(0, bytes.length - (bytes.length % 2)));
    const text = (wide === 'utf-16be' ? units.swap16() : units).toString('utf16le');
    return text.slice(0, SNIFF_BYTES).includes('\0') ? undefined : withoutBom(text, wide);
  }
  if (bytes.subarray(0, SNIFF_BYTES).includes(0)) return undefined;
  if (isUtf8(bytes)) return withoutBom(bytes.toString('utf8'), 'utf-8');
  return decodeInvalidUtf8(bytes);
}

/** The inverse of `decode`. */
export function encode({ text, encoding, bom }: Decoded): Buffer {
  const marked = bom ? `\ufeff${text}` : text;
  if (encoding === 'utf-8') return Buffer.from(marked, 'utf8');
  if (encoding === 'windows-1252') return Buffer.from(text.replace(/[\u0100-\uffff]/g, toWindowsByte), 'latin1');
  const units = Buffer.from(marked, 'utf16le');
  return encoding === 'utf-16be' ? units.swap16() : units;
}

function withoutBom(text: string, encoding: Encoding): Decoded {
  const bom = text.startsWith('\ufeff');
  return { text: bom ? text.slice(1) : text, encoding, bom };
}

/** By its BOM or, without one, by the zero bytes that stand beside Latin letters. */
function utf16Kind(bytes: Buffer): Encoding | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  const sample = bytes.subarray(0, 512);
  if (bytes.length % 2 === 1 || !sample.includes(0)) return undefined;
  const looksLatin = (zeroAt: number): boolean => {
    let letters = 0;
    for (let at = 0; at < sample.length; at += 2) {
      const low = sample[at + 1 - zeroAt] ?? 0;
      if (sample[at + zeroAt] !== 0) continue;
      if (low < 9) return false;
      letters++;
    }
    return letters >= 0.7 * (sample.length / 2);
  };
  return looksLatin(1) ? 'utf-16le' : looksLatin(0) ? 'utf-16be' : undefined;
}

/** The characters of bytes 0x80 to 0x9f, where Windows-1252 differs from Latin-1. */
const WINDOWS_EXTRAS = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

function decodeInvalidUtf8(bytes: Buffer): Decoded | undefined {
  const sample = bytes.subarray(0, SNIFF_BYTES);
  const controls = sample.reduce((count, byte) => count + Number(byte < 9 || (byte > 13 && byte < 27)), 0);
  if (controls > sample.length / 50) return undefined;
  // UTF-8 with a few damaged bytes is still better read as UTF-8.
  const lenient = bytes.toString('utf8');
  const damaged = lenient.match(/\ufffd/g)?.length ?? 0;
  if ((lenient.match(/[\x80-\ufffc]/g)?.length ?? 0) > damaged) return withoutBom(lenient, 'utf-8');
  const text = bytes
    .toString('latin1')
    .replace(/[\x80-\x9f]/g, (byte) => WINDOWS_EXTRAS.charAt(byte.charCodeAt(0) - 0x80));
  return { text, encoding: 'windows-1252', bom: false };
}

function toWindowsByte(character: string): string {
  const at = WINDOWS_EXTRAS.indexOf(character);
  return at === -1 ? '?' : String.fromCharCode(0x80 + at);
}
