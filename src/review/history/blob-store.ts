import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { freeBuffer } from '../../base/free-buffer.js';
import { LIMITS } from '../../base/limits.js';
import type { HistoryDatabase } from './database.js';
import { applyDelta, createDelta } from './delta.js';
import { CONTENT_ID_LENGTH, type FileState, type RawBytes } from './file-state.js';

/** The fastest level. Higher ones save about a seventh of the space, at twice the time. */
const COMPRESSION = { level: 1 };
const STATE_COLUMNS = [
  'files.state',
  'baselines.state',
  ...['changes', 'marks', 'revertSteps'].flatMap((table) => [`${table}.before`, `${table}.after`]),
  ...['changes', 'revertSteps'].flatMap((table) => [`${table}.turnBefore`, `${table}.turnAfter`]),
];

interface Blob {
  /** Set if `deflated` is a delta: the content that it applies to, which is stored whole. */
  base: string | null;
  deflated: Buffer;
}

/** A smaller file is always stored whole. */
const MIN_DELTA_BYTES = 2048;
/** Once a delta is this share of its file, the file is stored whole, and becomes the base of its next versions. */
const MAX_DELTA_RATIO = 0.2;

/** Holds the bytes of file states, compressed, and each content only once. An edited file is stored as a delta. */
export class BlobStore {
  constructor(private readonly database: HistoryDatabase) {}

  /** Returns a state's bytes, or undefined if they were not kept. */
  read({ content, bytes }: FileState): RawBytes | undefined {
    return bytes ?? this.#readContent(content);
  }

  has({ content }: FileState): boolean {
    return this.database.get('SELECT 1 FROM blobs WHERE content = ?', content) !== undefined;
  }

  /**
   * Stores the bytes that the states carry, except those that would take the history past `maxBytes`.
   * `earlierVersions` maps a state to an earlier one of the same file.
   */
  write(
    states: Iterable<FileState | undefined>,
    maxBytes: number = Number.POSITIVE_INFINITY,
    earlierVersions?: ReadonlyMap<FileState, FileState | undefined>,
  ): void {
    let room = maxBytes - this.database.usedBytes;
    for (const state of states) {
      if (!state?.bytes || room <= 0 || this.has(state)) continue;
      const { base, deflated } = this.#encode(state.bytes, earlierVersions?.get(state));
      if (deflated.length > room) continue;
      this.database.run('INSERT INTO blobs VALUES (?, ?, ?)', state.content, base, deflated);
      room -= deflated.length;
      freeBuffer(deflated);
    }
  }

  /** Deletes the blobs that no row refers to. It reads every table, so it should run rarely. */
  deleteUnused(): void {
    const used = STATE_COLUMNS.map((column) => {
      const [table] = column.split('.');
      return `SELECT substr(${column}, -${CONTENT_ID_LENGTH}) FROM ${table} WHERE ${column} IS NOT NULL`;
    });
    this.database.exec(`WITH used AS (${used.join(' UNION ')}) DELETE FROM blobs
      WHERE content NOT IN used AND content NOT IN (SELECT base FROM blobs WHERE base IS NOT NULL AND content IN used)`);
    this.database.exec('PRAGMA incremental_vacuum');
  }

  #readContent(content: string): RawBytes | undefined {
    const blob = this.database.get<Blob>('SELECT base, deflated FROM blobs WHERE content = ?', content);
    const data = blob && (inflateRawSync(blob.deflated) as Buffer as RawBytes);
    if (!data || blob.base === null) return data;
    const base = this.#readContent(blob.base);
    return base && applyDelta(base, data);
  }

  #encode(bytes: RawBytes, earlier: FileState | undefined): Blob {
    const sql = 'SELECT ifnull(base, content) AS content FROM blobs WHERE content = ?';
    const isWorthTrying = earlier && bytes.length >= MIN_DELTA_BYTES && bytes.length <= LIMITS.parseBytes;
    const base = isWorthTrying ? this.database.get<{ content: string }>(sql, earlier.content)?.content : undefined;
    const baseBytes = base === undefined ? undefined : this.#readContent(base);
    const delta = baseBytes && createDelta(baseBytes, bytes);
    return base && delta && delta.length < MAX_DELTA_RATIO * bytes.length
      ? { base, deflated: deflateRawSync(delta, COMPRESSION) }
      : { base: null, deflated: deflateRawSync(bytes, COMPRESSION) };
  }
}
