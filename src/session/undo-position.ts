import { hashContent } from '../base/hash.js';
import type { OpenSession } from './session.js';

/** Identifies how far a session's undo history has come. Undoing a change returns to the position before it. */
export function getUndoPosition({ name, state }: OpenSession): string {
  return hashContent(JSON.stringify([name, state.serialize().history?.slice(-2) ?? []]));
}
