import type { Reference } from '../languages/facts.js';
import type { Outline } from './records.js';

export type BareOutline = Omit<Outline, 'imports'>;

const LENGTH_BYTES = 4;

/**
 * As plain JSON, outlines take more room than the source that they describe. References are most of that and only
 * calls need them, so they are compressed apart, after the rest and its length.
 */
export function packOutline({ references, ...rest }: BareOutline): Uint8Array {
  const [head, tail] = [deflated(rest), deflated(references)];
  const packed = new Uint8Array(LENGTH_BYTES + head.length + tail.length);
  new DataView(packed.buffer).setUint32(0, head.length);
  packed.set(head, LENGTH_BYTES);
  packed.set(tail, LENGTH_BYTES + head.length);
  return packed;
}

/** The references are unpacked when they are first read. */
export function unpackOutline(packed: Uint8Array): BareOutline {
  const bytes = new Uint8Array(packed);
  const end = bytes.length < LENGTH_BYTES ? 0 : LENGTH_BYTES + new DataView(bytes.buffer).getUint32(0);
  let references: Reference[] | undefined;
  return {
    ...inflated<Omit<BareOutline, 'references'>>(bytes.subarray(LENGTH_BYTES, end)),
    get references(): Reference[] {
      references ??= inflated<Reference[]>(bytes.subarray(end));
      return references;
    },
  };
}

function deflated(value: unknown): Buffer {
  return process.getBuiltinModule('node:zlib').deflateSync(JSON.stringify(value), { level: 1 });
}

function inflated<Value>(bytes: Uint8Array): Value {
  return JSON.parse(process.getBuiltinModule('node:zlib').inflateSync(bytes).toString());
}
