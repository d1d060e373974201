import { findContextFreeSecrets, findSecrets } from './find.js';
import type { GatedText } from './gated-text.js';
import type { SecretFinding } from './scanning.js';
import { getWithholdReasonByContent, getWithholdReasonByName } from './withheld.js';

export { getWithholdReasonByContent, getWithholdReasonByName };

/** A record of one redacted secret: its 1-based line, and what kind of secret it was. */
export interface Redaction {
  line: number;
  /** What was found, such as `password in a URL`. */
  rule: string;
}

/** A text that has passed the secrets gate, and the secrets that were replaced in it. */
export interface RedactedText {
  text: GatedText;
  redactions: Redaction[];
}

/** Either the reason why the whole file is withheld, or its redacted text. */
export type SecretsGateResult = { withheld: string } | RedactedText;

/** The marker that replaces a secret value. */
export const REDACTED = '[REDACTED]';

/** Withholds a key or credential file, and redacts the secret values in any other file. Line numbers are preserved. */
export function applySecretsGate(path: string, text: string): SecretsGateResult {
  const withheld = getWithholdReasonByName(path) ?? getWithholdReasonByContent(path, text);
  if (withheld) return { withheld };
  return redact(text, findSecrets(path, text));
}

/** Redacts a name, or text derived from gated text such as a map. Only secrets that need no context are detected. */
export function gateDerivedText(text: string): GatedText {
  return redact(text, findContextFreeSecrets(text)).text;
}

/** Marks a text as gated without scanning it, for a file whose secrets the user has chosen to send. */
export function bypassSecretsGate(text: string): RedactedText {
  return { text: text as GatedText, redactions: [] };
}

function redact(text: string, findings: SecretFinding[]): RedactedText {
  const redactions: Redaction[] = [];
  let output = '';
  let copiedUpTo = 0;
  let line = 1;
  let lineEnd = findings.length > 0 ? text.indexOf('\n') : -1;
  for (const { start, end, rule, isContinuation } of findings.sort((a, b) => a.start - b.start)) {
    if (start >= copiedUpTo) {
      for (; lineEnd !== -1 && lineEnd < start; line++) lineEnd = text.indexOf('\n', lineEnd + 1);
      output += text.slice(copiedUpTo, start) + REDACTED;
      if (!isContinuation) redactions.push({ line, rule });
    }
    copiedUpTo = Math.max(copiedUpTo, end);
  }
  return { text: (output + text.slice(copiedUpTo)) as GatedText, redactions };
}
