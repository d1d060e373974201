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
  /** The instance is written `self`, although references call it `this`. */
  saysSelf?: boolean;
  /** A constructor always runs that of its base class. */
  chainedConstructors?: boolean;
  /** A type can stand for an interface that it does not name. `exact` when having its methods is the whole rule. */
  structural?: 'exact' | 'loose';
}

const BY_FAMILY: Readonly<Record<string, Conventions>> = {
  typescript: { chainedConstructors: true, structural: 'loose' },
  python: { closedScopes: true, saysSelf: true, structural: 'loose' },
  go: { closedScopes: true, openTypes: true, structural: 'exact' },
  rust: { openTypes: true, saysSelf: true },
  java: { chainedConstructors: true, implicitThis: true },
  csharp: { chainedConstructors: true, implicitThis: true, globalNames: true, openTypes: true },
  c: { chainedConstructors: true, implicitThis: true, globalNames: true, openTypes: true },
  ruby: { implicitThis: true, globalNames: true, openTypes: true, saysSelf: true },
};

export function conventionsOf(family: string): Conventions {
  return BY_FAMILY[family] ?? {};
}

/** Whether a language also names functions where no parser can tell: in markup, in arguments or as symbols. */
export function namesFunctionsInText(language: string): boolean {
  return ['vue', 'svelte', 'bash', 'ruby'].includes(language);
}
