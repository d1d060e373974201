import type { Outline } from './records.js';

export type BareOutline = Omit<Outline, 'imports'>;

/** As plain JSON, outlines take more room than the source that they describe. */
export function packOutline(outline: BareOutline): Uint8Array {
  // A copy, since sending a view to another thread would send all of zlib's buffer behind it.
  return new Uint8Array(process.getBuiltinModule('node:zlib').deflateSync(JSON.stringify(outline), { level: 1 }));
}

export function unpackOutline(packed: Uint8Array): BareOutline {
  return JSON.parse(process.getBuiltinModule('node:zlib').inflateSync(packed).toString());
}
