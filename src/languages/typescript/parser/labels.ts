import type { CallExpression, JSXElement, Node, ObjectExpression } from 'oxc-parser';
import type { CodeSymbol, LabelKind } from '../../facts.js';
import { canBeLabelCall, classifyLabelCall, createLabel, formatRouteName } from '../../labels.js';
import { getKeyName, getNameChain, getStringValue, isFunctionExpression } from './nodes.js';
import type { ScriptSource } from './source.js';
import { summarizeExpression } from './values.js';

const ROUTE_TARGET_KEY = '(?:[cC]omponent|element|lazy|loadComponent|loadChildren|redirect(?:To)?|handler)';
const ROUTE_TARGET = new RegExp(`^${ROUTE_TARGET_KEY}$`);
/** The start of a call whose first argument may be a route's path, or is hidden behind a comment or an escape. */
const PATH_ARGUMENT = /\(\s*(?:\[\s*)?(?:\/[/*]|['"`](?:(?:[A-Z]+ |\$\{[\w.]+\})?(?:\/|\\[/ux])|\*?['"`]))/;

/** Returns patterns, of which at least one matches inside each call, object or element of `text` that is a route. */
export function listRoutePatterns(text: string): string[] {
  return [PATH_ARGUMENT.source, 'Route\\b', ...(hasPathKey(text) ? [`${ROUTE_TARGET_KEY}\\s*[:,}(</]`] : [])];
}

function hasPathKey(text: string): boolean {
  return text.includes('path:') || text.includes('url:');
}

/** Collects a script's routes and tests. The tree walk passes in each candidate node, outer ones first. */
export class LabelCollector {
  readonly collected: CodeSymbol[] = [];
  private hasBareRoutes: boolean | undefined;
  private readonly hasPaths: boolean;

  /** Searches the text once, so that in most files objects need no closer inspection. */
  constructor(private readonly source: ScriptSource) {
    this.hasPaths = hasPathKey(source.wholeText);
  }

  addCall(call: CallExpression, isStatement: boolean): void {
    const first = call.arguments[0];
    if (first && call.arguments.length > 1 && call.callee.type === 'Identifier' && call.callee.name === 'describe')
      this.addSuiteNamedByCode(call, first);
    // Express also takes a list of paths.
    const paths = first?.type === 'ArrayExpression' ? first.elements.flatMap((path) => getStringValue(path) ?? []) : [];
    if (!first || (first.type !== 'Literal' && first.type !== 'TemplateLiteral' && paths.length === 0)) return;
    // The result of `it.each(table)` is called again, with the title.
    let callee: Node = call.callee;
    if (callee.type === 'CallExpression') callee = callee.callee;
    else if (callee.type === 'TaggedTemplateExpression') callee = callee.tag;
    const member = callee.type === 'MemberExpression' ? callee : undefined;
    const method = getKeyName(member?.property ?? callee, member?.computed) ?? '';
    const { receiver, isChained } = member ? findChainReceiver(member.object) : { receiver: '', isChained: false };
    if (!canBeLabelCall(method, receiver)) return;
    const { text, wholeText } = this.source;
    // Only a mount such as `route('/a')` has no argument after its path.
    if (call.arguments.length < 2) {
      this.hasBareRoutes ??= wholeText.includes('.route(');
      if (!this.hasBareRoutes) return;
    }
    const rest = call.arguments.slice(1);
    const title =
      paths.length > 0 ? paths.join(', ') : (getStringValue(first) ?? text.slice(first.start + 1, first.end - 1));
    const handler = rest.some(isInlineHandler) ? 'inline' : rest.length > 0 ? 'named' : 'none';
    const label = classifyLabelCall({ receiver, method, title, handler, isStatement });
    if (!label || (first.type === 'Literal' && typeof first.value !== 'string')) return;
    // The list in `it.each([…])` is a table.
    if (paths.length > 0 && label.kind !== 'route') return;
    const start = member && isChained ? member.property.start - 1 : callee.start;
    const summarize = (node: Node): string => (isInlineHandler(node) ? '…' : summarizeExpression(node, this.source));
    const shownArguments = [text.slice(first.start, first.end), ...(label.kind === 'test' ? [] : rest.map(summarize))];
    this.add(label.kind, label.name, `${text.slice(start, callee.end)}(${shownArguments.join(', ')})`, start, call.end);
  }

  /** Adds a suite whose title is a name, as in `describe(Cart.name, …)`. */
  private addSuiteNamedByCode(call: CallExpression, title: Node): void {
    const name = getNameChain(title);
    if (name !== undefined) this.add('test', name.replace(/\.name$/, ''), `describe(${name})`, call.start, call.end);
  }

  /** Adds the route of an object that is an entry in a route table, such as `{ path: 'loans', component: Loans }`. */
  addObject(object: ObjectExpression): void {
    if (!this.hasPaths) return;
    const properties = object.properties.filter((property) => property.type === 'Property');
    const findProperty = (pattern: RegExp): (typeof properties)[number] | undefined =>
      properties.find(({ key }) => key.type === 'Identifier' && pattern.test(key.name));
    // Fastify calls the path `url`. So do menus and requests, which have no handler.
    const path = findProperty(/^path$/) ?? (findProperty(/^handler$/) && findProperty(/^url$/));
    const target = path && findProperty(ROUTE_TARGET);
    if (!path || !target) return;
    const title = getStringValue(path.value) ?? getNameChain(path.value);
    if (title === undefined) return;
    const parts = [path, target].map(({ start, end }) => this.source.sliceCode(start, Math.min(end, start + 100)));
    const method = getStringValue(findProperty(/^method$/)?.value);
    this.add(
      'route',
      method ? formatRouteName(method, title) : title || '/',
      `{ ${parts.join(', ')} }`,
      object.start,
      object.end,
    );
  }

  addElement({ openingElement: tag, start, end }: JSXElement): void {
    if (tag.name.type !== 'JSXIdentifier' || !tag.name.name.endsWith('Route')) return;
    const path = tag.attributes.find((one) => one.type === 'JSXAttribute' && one.name.name === 'path');
    const title = path?.type === 'JSXAttribute' ? getStringValue(path.value) : undefined;
    if (title !== undefined) this.add('route', title, this.source.getCode(tag), start, end);
  }

  private add(kind: LabelKind, name: string, signature: string, start: number, end: number): void {
    const { source } = this;
    this.collected.push(createLabel(kind, name, signature, source.getLineNumber(start), source.getLineNumber(end - 1)));
  }
}

/** Whether an argument is a function, possibly wrapped as in `asyncHandler(async () => {})`. */
function isInlineHandler(node: Node): boolean {
  return isFunctionExpression(node) || (node.type === 'CallExpression' && node.arguments.some(isFunctionExpression));
}

/** Finds the first name, after any `this`, in a chain of members and calls, and whether the chain contains a call. */
function findChainReceiver(object: Node): { receiver: string; isChained: boolean } {
  let isChained = false;
  for (let part = object; ; ) {
    if (part.type === 'Identifier') return { receiver: part.name, isChained };
    if (part.type === 'MemberExpression') {
      if (part.object.type === 'ThisExpression') return { receiver: getKeyName(part.property) ?? '?', isChained };
      part = part.object;
    } else if (part.type === 'CallExpression' || part.type === 'NewExpression') {
      isChained = true;
      part = part.callee;
    } else return { receiver: '?', isChained };
  }
}
