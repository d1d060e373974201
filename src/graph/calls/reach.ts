import type { Reference } from '../../languages/facts.js';
import { type Certainty, type Declaration, isDeclaration, isMember, isType } from './declaration.js';
import type { Meaning, Names } from './names.js';
import type { SourceFile } from './source-file.js';

/** How a reference comes to a declaration. */
export interface Reach {
  certainty: Certainty;
  /** The abstract or base member that the code names, and that the declaration overrides. */
  via?: Declaration;
}

const BY_NAME: Reach = { certainty: 'by name' };

/** Whether a reference, with the meaning found for it, is or may be a use of `target`. */
export function reachOf(
  names: Names,
  { file, reference, meaning }: { file: SourceFile; reference: Reference; meaning: Meaning },
  target: Declaration,
): Reach | undefined {
  const declarations = meaning.targets.filter(isDeclaration);
  if (declarations.some(({ key }) => key === target.key)) return { certainty: 'resolved' };
  if (meaning.targets.length === 0) return mayBe(names, file, reference, target) ? BY_NAME : undefined;
  if (!isMember(target) || reference.name !== target.symbol.name) return undefined;
  const holders = names.hierarchy.holdersOf(target);
  if (meaning.targets.includes('foreign')) {
    const fits =
      file.conventions.structural === 'exact' || holders.some((type) => names.hierarchy.reachesOutside(type));
    return fits && reference.kind === 'call' ? BY_NAME : undefined;
  }
  const [via] = declarations;
  const certainty = via && dispatch(names, file, meaning.on, holders);
  return certainty && { certainty, via };
}

/** Whether a value that is declared as one of `declared` can be an instance of one of `holders`. */
function dispatch(
  { hierarchy }: Names,
  { conventions: { structural } }: SourceFile,
  declared: readonly Declaration[],
  holders: readonly Declaration[],
): Certainty | undefined {
  const pairs = declared.flatMap((type) => holders.map((holder) => ({ type, holder })));
  // Go's embedding lends methods, but a call on the embedded struct never comes back to the outer one.
  const isVirtual = (type: Declaration): boolean => structural !== 'exact' || isContract(type);
  if (pairs.some(({ type, holder }) => isVirtual(type) && hierarchy.inherits(holder, type))) return 'resolved';
  const alike = pairs.filter(({ type, holder }) => structural && isContract(type) && !isContract(holder));
  if (alike.some(({ type, holder }) => hierarchy.satisfies(holder, type)))
    return structural === 'exact' ? 'resolved' : 'by name';
  // The holder may lend the method to a type that has the rest, and a member of an interface may be optional.
  return alike.length > 0 ? 'by name' : undefined;
}

function isContract({ symbol }: Declaration): boolean {
  return symbol.kind === 'interface' || symbol.kind === 'type' || /\bProtocol$/.test(symbol.supertypes?.at(-1) ?? '');
}

/** Whether a reference whose meaning is not known is written in a way that could mean `target`. */
function mayBe(names: Names, file: SourceFile, { kind, receiver }: Reference, target: Declaration): boolean {
  const { symbol, path } = target;
  const home = names.catalog.fileOf(target);
  if (kind === 'type' && !isType(target)) return false;
  if (isMember(target)) {
    if (symbol.name.startsWith('#') && path !== file.path) return false;
    return receiver !== undefined || (kind === 'call' && file.conventions.implicitThis === true);
  }
  const isModuleOrLinked = home.facts.exports?.length || home.conventions.globalNames;
  if (!symbol.exported && isModuleOrLinked && path !== file.path) return false;
  if (receiver === undefined) return true;
  const [head = ''] = receiver.split('.');
  if (head !== '?' && head !== 'this' && head !== 'super' && file.roots(head).length === 0) return true;
  // A local variable can hold a module, after `const m = await import(…)`.
  return file.facts.imports.some(({ kind: loaded, computed }, at) => {
    const resolution = file.facts.resolutions[at];
    return computed || (loaded === 'dynamic' && resolution?.status === 'resolved' && resolution.paths.includes(path));
  });
}
