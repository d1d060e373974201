// Only this folder casts to `GatedText`. The functions below preserve the brand, because they add no file content.
declare const brand: unique symbol;

/** Text that has passed the secrets gate. A context source can return no other. */
export type GatedText = string & { readonly [brand]: true };

/** A template tag that combines fixed wording with gated text and numbers. */
export function formatGated(literals: TemplateStringsArray, ...values: readonly (GatedText | number)[]): GatedText {
  return literals.reduce((text, literal, at) => text + values[at - 1] + literal) as GatedText;
}

/** Concatenates gated texts, with no separator. */
export function joinGated(texts: readonly GatedText[]): GatedText {
  return texts.join('') as GatedText;
}

export function sliceGated(text: GatedText, start: number, end?: number): GatedText {
  return text.slice(start, end) as GatedText;
}

/** Splits gated text into lines, each with its line break. */
export function splitGatedLines(text: GatedText): GatedText[] {
  const lines: GatedText[] = [];
  for (let start = 0; start < text.length || lines.length === 0; ) {
    const end = text.indexOf('\n', start) + 1 || text.length;
    lines.push(sliceGated(text, start, end));
    start = end;
  }
  return lines;
}
