/** A short hash. node:crypto is loaded only here, since a prompt with nothing to send should not wait for it. */
export function digestOf(text: string): string {
  return process.getBuiltinModule('node:crypto').createHash('sha256').update(text).digest('hex').slice(0, 16);
}
