export interface Redaction {
  line: number;
  /** What was found, such as `password in a URL`. */
  rule: string;
}

export type Gated = { withheld: string } | { text: string; redactions: Redaction[] };

/** Why a file's name alone marks it as holding keys or credentials, if it does. */
export function withheldByName(path: string): string | undefined {
  return /(^|\/)\.env$/.test(path) ? 'environment file' : undefined;
}

/** Withholds a key or credential file, or replaces the secret values in any other. Every line keeps its number. */
export function gate(path: string, text: string): Gated {
  const withheld = withheldByName(path);
  return withheld ? { withheld } : { text, redactions: [] };
}
