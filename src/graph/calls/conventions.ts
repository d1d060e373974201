/** How a family of languages finds a name, where that differs from plain imports and lexical scopes. */
export interface Conventions {
  /** A bare name may be a member of the enclosing type. */
  implicitThis?: boolean;
  /** A qualified name means the same thing in every file, with or without an import. */
  globalNames?: boolean;
  /** A type can have members in other files than its own. */
  openTypes?: boolean;
  /** A bare name that is neither declared nor imported is one of the language's own. */
  closedScopes?: boolean;
  /** A type can stand for an interface that it does not name. `exact` when having its methods is the whole rule. */
  structural?: 'exact' | 'loose';
}

const BY_FAMILY: Readonly<Record<string, Conventions>> = {
  typescript: { structural: 'loose' },
  python: { closedScopes: true, structural: 'loose' },
  go: { closedScopes: true, openTypes: true, structural: 'exact' },
  rust: { openTypes: true },
  java: { implicitThis: true },
  csharp: { implicitThis: true, globalNames: true, openTypes: true },
  c: { implicitThis: true, globalNames: true, openTypes: true },
  ruby: { implicitThis: true, globalNames: true, openTypes: true },
};

export function conventionsOf(family: string): Conventions {
  return BY_FAMILY[family] ?? {};
}

/** Whether a language's files have markup beside their scripts. Calls in the markup are not indexed. */
export function hasTemplates(language: string): boolean {
  return language === 'vue' || language === 'svelte';
}
