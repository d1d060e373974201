import type { Reference } from '../../languages/facts.js';
import { type Declaration, distinct, isDeclaration, isNamespace, outwardFrom } from './declaration.js';
import type { Names } from './names.js';
import type { SourceFile } from './source-file.js';

/** The declarations that the chosen lines of a file use. A member stands for the type that declares it. */
export function declarationsUsedBy(names: Names, file: SourceFile, holds: (line: number) => boolean): Declaration[] {
  const inherited = file.declarations.flatMap((type) =>
    type.symbol.supertypes && holds(type.symbol.startLine)
      ? names.hierarchy.lineage(type).slice(1, 1 + type.symbol.supertypes.length)
      : [],
  );
  const named = (reference: Reference): Declaration[] => {
    const found = names.meaningOf(file, reference).targets.filter(isDeclaration);
    // A header's prototype says all that a caller needs, and is what the file includes.
    const announced = found.filter(({ symbol }) => symbol.bodiless);
    return file.conventions.globalNames && announced.length > 0 ? announced : found;
  };
  const used = file.facts.references.filter(({ line }) => holds(line)).flatMap(named);
  return distinct([...used, ...inherited].filter((found) => !isNamespace(found)).map(outermost));
}

/** What a file passes on by name, which is all that an index file uses. */
export function declarationsPassedOnBy(names: Names, file: SourceFile): Declaration[] {
  const exported = new Set(file.facts.exports?.map(({ local }) => local));
  return file.bindings
    .filter(({ local, reexport }) => reexport || exported.has(local))
    .flatMap((bound) => names.imports.bound(bound))
    .filter(isDeclaration);
}

function outermost(declaration: Declaration): Declaration {
  return outwardFrom(declaration).findLast((around) => !isNamespace(around)) ?? declaration;
}
