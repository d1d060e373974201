/** What one file adds to the module tree. `within` names the inline modules around it, outermost first. */
export type Provided = { within: string[] } & (
  | { item: 'mod'; name: string; inline: boolean; paths: string[] }
  /** A glob has the name `*`. */
  | { item: 'use'; name: string; target: string }
  | { item: 'crate'; name: string; target: string }
);

export function encodeProvided(provided: Provided): string {
  return JSON.stringify(provided);
}

export function decodeProvided(text: string): Provided {
  return JSON.parse(text) as Provided;
}

/** How an import was written. Its `form` is this, then a space and the inline modules around it. */
export type Syntax = 'mod' | 'use' | 'crate' | 'path' | 'include';

export function encodeForm(syntax: Syntax, within: readonly string[]): string {
  return [syntax, ...within].join(' ');
}

export function decodeForm(form: string | undefined): { syntax: Syntax; within: string[] } {
  const [syntax, ...within] = (form ?? 'use').split(' ');
  return { syntax: syntax as Syntax, within };
}

/** Types, traits, variants and constants start with a capital, and modules and crates do not. */
export function mayBeModule(name: string): boolean {
  return !/^\p{Lu}/u.test(name);
}
