// Reads the globals of JavaScript and the DOM from the declarations that come with the `typescript` package.
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { memoizeLast } from '../../../base/memoize.js';
import { PACKAGE_ROOT } from '../../../base/package-files.js';

/** The standard types whose members are checked. */
export const STANDARD_TYPES = ['Array', 'Map', 'Set', 'Promise', 'Error', 'String', 'Number', 'Boolean'] as const;

/** The name of one of the `STANDARD_TYPES`. */
export type StandardType = (typeof STANDARD_TYPES)[number];

const GLOBAL_DECLARATION = /^(?:declare (?:var|const|function|class|namespace)|interface|type) ([\w$]+)/gm;
const STANDARD_INTERFACE = new RegExp(`^interface (${STANDARD_TYPES.join('|')})\\b.*\\{\\r?$([^]*?)^\\}`, 'gm');
const MEMBER = /^ {4}(?:readonly )?(\w+)[?:(<]/gm;

const readGlobals = memoizeLast(
  () => new Set(readLibraries(/^lib\..*\.d\.ts$/, GLOBAL_DECLARATION, ([, name]) => copyText(name))),
);

/** Reads the members of the standard types, each as `Type.member`. */
const readMembers = memoizeLast(
  () =>
    new Set(
      readLibraries(/^lib\.es.*\.d\.ts$/, STANDARD_INTERFACE, ([, type, body = '']) =>
        Array.from(body.matchAll(MEMBER), ([, name]) => copyText(`${type}.${name}`)),
      ).flat(),
    ),
);

export function isStandardGlobal(name: string): boolean {
  return readGlobals().has(name);
}

/** Whether a standard type has a member in any version of JavaScript. */
export function hasStandardMember(type: StandardType, name: string): boolean {
  return /^\d+$/.test(name) || readMembers().has(`${type}.${name}`);
}

function readLibraries<Item>(fileName: RegExp, pattern: RegExp, toItem: (match: RegExpExecArray) => Item): Item[] {
  const folder = dirname(createRequire(join(PACKAGE_ROOT, 'package.json')).resolve('typescript'));
  return readdirSync(folder)
    .filter((name) => fileName.test(name))
    .flatMap((name) => Array.from(readFileSync(join(folder, name), 'latin1').matchAll(pattern), toItem));
}

/** A part of a string would keep its whole file in memory. */
function copyText(text = ''): string {
  return Buffer.from(text).toString();
}
