import type { CodeSymbol, SymbolKind } from '../facts.js';
import { collectSymbols, type FoundSymbol, longValue, symbolOf } from '../tree-sitter/declarations.js';
import type { SyntaxNode } from '../tree-sitter/syntax-node.js';
import { namesIn, parametersOf, targetsOf } from './bindings.js';
import { docstringOf, stringValue } from './strings.js';
import { annotatedType, baseName, calledClass } from './types.js';

const ENUM_BASE = /(?:^|\.)(?:Int|Str)?(?:Enum|Flag)$/;
const PROPERTY_DECORATOR = /^@(?:\w+\.)*(?:property|cached_property|abstractproperty|setter|getter|deleter)$/;
const BODILESS_DECORATOR = /^@(?:\w+\.)*(?:overload|abstractmethod)$/;

export function readSymbols(root: SyntaxNode): CodeSymbol[] {
  const following = new Map<SyntaxNode, SyntaxNode | undefined>();
  const symbols = collectSymbols(root, (node, parent) => {
    if (node.type === 'function_definition') return readFunction(node, parent);
    if (node.type === 'class_definition') return [readClass(node, parent)];
    if (node.type === 'type_alias_statement') return [readTypeAlias(node, parent)];
    if (node.type !== 'expression_statement') return undefined;
    if (parent && !isClass(parent)) return [];
    if (!following.has(node))
      for (const [index, statement] of (node.parent?.children ?? []).entries())
        following.set(statement, node.parent?.children[index + 1]);
    return readAssignment(node, parent, docstringOf(following.get(node)));
  });
  const listed = namesInAll(root);
  for (const symbol of symbols) if (listed.has(symbol.name)) symbol.exported = true;
  return withoutReassignments(symbols);
}

function readFunction(node: SyntaxNode, parent: CodeSymbol | undefined): FoundSymbol[] {
  const name = node.field('name')?.text ?? '';
  const body = node.field('body');
  const decorators = decoratorsOf(node);
  const decorated = (pattern: RegExp): boolean => decorators.some((decorator) => pattern.test(decorator.text.trim()));
  let kind: SymbolKind = 'function';
  if (parent && isClass(parent)) {
    kind = decorated(PROPERTY_DECORATOR) ? 'property' : 'method';
    if (name === '__init__') kind = 'constructor';
  }
  const symbol = symbolOf(node, {
    name,
    kind,
    body: node.token(':') ?? body,
    decorators,
    docstring: docstringOf(body?.children[0]),
    exported: isPublic(name, parent),
    bodiless: decorated(BODILESS_DECORATOR) || body?.children.at(-1)?.text === '...',
    valueType: annotatedType(node.field('return_type')),
  });
  const fields = kind === 'constructor' ? readInstanceFields(node) : [];
  return [{ symbol, members: body }, ...fields.map((field) => ({ symbol: field }))];
}

function readClass(node: SyntaxNode, parent: CodeSymbol | undefined): FoundSymbol {
  const name = node.field('name')?.text ?? '';
  const body = node.field('body');
  const supertypes = (node.field('superclasses')?.children ?? []).flatMap((base) => baseName(base) ?? []);
  const symbol = symbolOf(node, {
    name,
    kind: supertypes.some((base) => ENUM_BASE.test(base)) ? 'enum' : 'class',
    body: node.token(':') ?? body,
    decorators: decoratorsOf(node),
    docstring: docstringOf(body?.children[0]),
    exported: isPublic(name, parent),
    supertypes,
  });
  return { symbol, members: body };
}

function readTypeAlias(node: SyntaxNode, parent: CodeSymbol | undefined): FoundSymbol {
  // The grammar also takes `type(x).y = z` for an alias.
  const name = /^type\s+([\p{L}\p{N}_]+)/u.exec(node.text)?.[1] ?? '';
  const body = longValue(node.field('right'));
  return { symbol: symbolOf(node, { name, kind: 'type', body, exported: isPublic(name, parent) }) };
}

function readAssignment(statement: SyntaxNode, parent: CodeSymbol | undefined, docstring?: string): FoundSymbol[] {
  const chain: SyntaxNode[] = [];
  for (let link = statement.children[0]; link?.type === 'assignment'; link = link.field('right')) chain.push(link);
  const value = chain.at(-1)?.field('right');
  return chain.flatMap((assignment) => {
    const annotation = assignment.field('type');
    const isSingle = assignment.field('left')?.type === 'identifier';
    return namesIn(assignment.field('left')).map(({ text: name }) => ({
      symbol: symbolOf(statement, {
        name,
        kind: variableKind(name, annotation, isSingle ? value : undefined, parent),
        body: longValue(value),
        docstring,
        exported: isPublic(name, parent),
        valueType: isSingle ? (annotatedType(annotation) ?? calledClass(value)) : undefined,
      }),
    }));
  });
}

function variableKind(name: string, annotation?: SyntaxNode, value?: SyntaxNode, parent?: CodeSymbol): SymbolKind {
  if (value?.type === 'lambda') return parent ? 'method' : 'function';
  if (parent) return parent.kind === 'enum' ? 'constant' : 'field';
  if (annotation?.text.endsWith('TypeAlias') || /(?:^|\.)NewType$/.test(calledClass(value) ?? '')) return 'type';
  return /^_*[A-Z][A-Z\d_]*$/.test(name) ? 'constant' : 'variable';
}

/** What a constructor assigns to `self`. The type of a field lets `self.field.method()` be followed. */
function readInstanceFields(initializer: SyntaxNode): CodeSymbol[] {
  const [self, ...parameters] = parametersOf(initializer.field('parameters'));
  return initializer.descendants('assignment').flatMap((assignment) => {
    if (assignment.ancestor('function_definition') !== initializer) return [];
    const value = assignment.field('right');
    const passed = value?.type === 'identifier' ? parameters.find(({ name }) => name.text === value.text) : undefined;
    const valueType = annotatedType(assignment.field('type') ?? passed?.type) ?? calledClass(value);
    return targetsOf(assignment.field('left'))
      .filter((target) => target.type === 'attribute' && target.field('object')?.text === self?.name.text)
      .map((target) => {
        const name = target.field('attribute')?.text ?? '';
        return symbolOf(assignment, {
          name,
          kind: 'field',
          body: longValue(value),
          exported: !name.startsWith('_'),
          valueType: target.parent === assignment ? valueType : undefined,
        });
      });
  });
}

/** Assigning to a name again declares nothing new, though it may show the type. */
function withoutReassignments(symbols: CodeSymbol[]): CodeSymbol[] {
  const first = new Map<string, CodeSymbol>();
  return symbols.filter((symbol) => {
    symbol.children = withoutReassignments(symbol.children);
    const earlier = first.get(symbol.name);
    if (!earlier) first.set(symbol.name, symbol);
    if (!earlier || !['variable', 'constant', 'field'].includes(symbol.kind)) return true;
    if (symbol.valueType && earlier.kind === symbol.kind) earlier.valueType ??= symbol.valueType;
    return false;
  });
}

function namesInAll(root: SyntaxNode): Set<string | undefined> {
  const statements = root.childrenOfType('expression_statement').filter(({ text }) => text.startsWith('__all__'));
  return new Set(statements.flatMap((statement) => statement.descendants('string').map(stringValue)));
}

function decoratorsOf(definition: SyntaxNode): SyntaxNode[] {
  return definition.parent?.type === 'decorated_definition' ? definition.parent.childrenOfType('decorator') : [];
}

function isClass({ kind }: CodeSymbol): boolean {
  return kind === 'class' || kind === 'enum';
}

function isPublic(name: string, parent: CodeSymbol | undefined): boolean {
  if (!parent) return !name.startsWith('_');
  return isClass(parent) && (!name.startsWith('_') || /^__\w+__$/.test(name));
}
