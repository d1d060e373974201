// Finds files that code names without importing them. In a glob, `*` and `**` stand for parts known only at run time.
import { posix } from 'node:path';
import type { CallExpression, NewExpression, Node } from 'oxc-parser';
import { getKeyName, getNameChain, getStringValue } from './nodes.js';
import type { AutoImportForm } from './undeclared-names.js';

/** A file or a set of files that a call names, relative to the calling file. */
export interface FileReference {
  /** One path, or the patterns of a glob, one per line. */
  specifier: string;
  form: 'path' | 'glob';
}

/** Each call or decorator that is recognized here has a word that ends in `import`, `require` or one of these. */
export const FILE_REFERENCE_WORDS: readonly string[] =
  '__dirname Worker importScripts fork addModule templateUrls? styleUrls? setPageLayout resolveComponent definePageMeta'.split(
    ' ',
  );

/** Returns the files that a call names, as in `new URL('./a.js', import.meta.url)` or `join(__dirname, 'a.js')`. */
export function getFileReference(call: CallExpression | NewExpression): FileReference | undefined {
  const { callee } = call;
  if (callee.type !== 'MemberExpression' && callee.type !== 'Identifier') return undefined;
  const method = callee.type === 'Identifier' ? callee.name : getKeyName(callee.property);
  const [first, ...rest] = call.arguments;
  const literalPath = getStringValue(first);
  switch (method) {
    case 'URL':
      return literalPath && isImportMeta(rest[0], 'url') ? toPathReference(literalPath) : undefined;
    case 'Worker':
    case 'SharedWorker':
    case 'importScripts':
    case 'addModule':
    case 'fork':
      return literalPath?.startsWith('.') ? toPathReference(literalPath) : undefined;
    case 'register':
      return literalPath?.startsWith('.') && getNameChain(callee)?.endsWith('serviceWorker.register')
        ? toPathReference(literalPath)
        : undefined;
    case 'join':
    case 'resolve': {
      const parts = rest.map(getStringValue);
      const startsAtOwnFolder = first && (getNameChain(first) === '__dirname' || isImportMeta(first, 'dirname'));
      if (startsAtOwnFolder && parts.length > 0 && !parts.includes(undefined)) return toPathReference(parts.join('/'));
      const isLookup = getNameChain(callee) === 'require.resolve' || isImportMeta(callee, 'resolve');
      return isLookup && literalPath?.startsWith('.') ? toPathReference(literalPath) : undefined;
    }
    case 'glob':
    case 'globEager': {
      const patterns = listStringValues(first);
      if (!isImportMeta(callee, method) || patterns.length === 0) return undefined;
      return { specifier: patterns.join('\n'), form: 'glob' };
    }
    case 'context':
      if (!literalPath || getNameChain(callee) !== 'require.context') return undefined;
      return { specifier: buildRequireContextGlob(literalPath, rest), form: 'glob' };
    default:
      return undefined;
  }
}

/** Returns the template and style files that an Angular component's decorator names. */
export function getComponentFiles(decorator: Node): { specifier: string; at: Node }[] {
  const [options] = decorator.type === 'CallExpression' ? decorator.arguments : [];
  return (options?.type === 'ObjectExpression' ? options.properties : []).flatMap((property) => {
    if (property.type !== 'Property' || !/^(?:template|style)Urls?$/.test(getKeyName(property.key) ?? '')) return [];
    return listStringValues(property.value).map((path) => ({
      specifier: toPathReference(path).specifier,
      at: property,
    }));
  });
}

/** Returns the layouts, middleware and components that a call names, as in `definePageMeta({ layout: 'admin' })`. */
export function getNamedPageParts({ callee, arguments: [first] }: CallExpression): [string, AutoImportForm][] {
  const name = callee.type === 'Identifier' ? callee.name : undefined;
  if (name === 'setPageLayout') return listStringValues(first).map((layout) => [layout, 'layout']);
  if (name === 'resolveComponent') return listStringValues(first).map((component) => [component, 'tag']);
  if (name !== 'definePageMeta' || first?.type !== 'ObjectExpression') return [];
  return first.properties.flatMap((property) => {
    if (property.type !== 'Property') return [];
    const key = getKeyName(property.key);
    if (key !== 'layout' && key !== 'middleware') return [];
    return listStringValues(property.value).map((part): [string, AutoImportForm] => [part, key]);
  });
}

/** Converts a template such as `./locales/${code}.js` to a glob, since bundlers include every matching file. */
export function templateToGlob(node: Node): string | undefined {
  const glob = node.type === 'TemplateLiteral' ? node.quasis.map(({ value }) => value.cooked).join('*') : '';
  return /^\.\.?\/(?!\*).*\.\w+$/.test(glob) && !glob.includes('**') ? glob : undefined;
}

/** Converts the arguments of webpack's `require.context` to a glob. Only the extensions of its filter are used. */
function buildRequireContextGlob(folder: string, [deep, filter]: readonly Node[]): string {
  const pattern = filter?.type === 'Literal' && 'regex' in filter ? filter.regex.pattern : '';
  const extensions = /\\\.\(?([\w|]+)\)?\$$/.exec(pattern)?.[1];
  const isShallow = deep?.type === 'Literal' && deep.value === false;
  return `${folder.replace(/\/$/, '')}/${isShallow ? '' : '**/'}*${extensions ? `.@(${extensions})` : ''}`;
}

function toPathReference(literalPath: string): FileReference {
  const path = posix.normalize(`./${literalPath}`);
  return { specifier: path.startsWith('../') ? path : `./${path}`, form: 'path' };
}

function isImportMeta(node: Node | undefined, member: string): boolean {
  if (node?.type !== 'MemberExpression') return false;
  return node.object.type === 'MetaProperty' && getKeyName(node.property) === member;
}

function listStringValues(node: Node | undefined): string[] {
  const elements = node?.type === 'ArrayExpression' ? node.elements : [node];
  return elements.flatMap((element) => getStringValue(element) ?? []);
}
