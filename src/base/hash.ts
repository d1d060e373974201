/** Returns the first `length` hexadecimal digits of the content's SHA-256. */
export function hashContent(content: string | Uint8Array, length: number = 16): string {
  // Loaded here, because a command that finds nothing changed should not pay for it.
  return process.getBuiltinModule('node:crypto').hash('sha256', content, 'hex').slice(0, length);
}

/** Returns a 32-bit FNV-1a hash, for when many short texts are hashed and a rare collision does no harm. */
export function hashTextQuickly(text: string): number {
  let hash = 0x811c9dc5;
  for (const character of text) hash = Math.imul(hash ^ character.charCodeAt(0), 0x01000193);
  return hash >>> 0;
}
