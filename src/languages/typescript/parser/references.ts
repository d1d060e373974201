import type { CallExpression, Class, NewExpression, Node, Program, TSTypeParameterDeclaration } from 'oxc-parser';
import type { Reference } from '../../facts.js';
import { ImportCollector } from './imports.js';
import { LabelCollector } from './labels.js';
import {
  type AnyFunction,
  flattenOperands,
  getJsxComponentName,
  getKeyName,
  getNameChain,
  isFunctionExpression,
  unwrapExpression,
} from './nodes.js';
import { CHILD_KEYS, type ScriptDialect } from './oxc.js';
import { ReferenceCollector, type WalkPosition } from './reference-collector.js';
import { collectTopLevelNames, listNestedStatements, ScriptScope } from './scopes.js';
import type { ScriptSource } from './source.js';
import { type TypeWalkContext, visitType } from './type-references.js';

/** Walks a script's syntax tree once, tracking scopes, and collects its references, imports and labels. */
export class ScriptWalker implements TypeWalkContext, WalkPosition {
  readonly references: ReferenceCollector;
  readonly imports: ImportCollector;
  readonly labels: LabelCollector;
  readonly topLevel: ReadonlySet<string>;
  scope = new ScriptScope();
  isThisKnown = false;
  /** The walk is inside a function that runs later, and not while the file loads. */
  private isDeferred = false;
  /** The expression of the most recently entered statement. */
  private statementExpression: Node | undefined;

  /** `outlinedLocals` are the local functions in the outline. Their uses count as references. */
  constructor(
    source: ScriptSource,
    program: Program,
    dialect: ScriptDialect,
    private readonly outlinedLocals: ReadonlySet<Node>,
  ) {
    this.topLevel = collectTopLevelNames(program.body);
    this.references = new ReferenceCollector(source, this);
    this.imports = new ImportCollector(source, program, dialect);
    this.labels = new LabelCollector(source);
  }

  visitAll(nodes: readonly (Node | null | undefined)[] | undefined): void {
    if (nodes) for (const node of nodes) this.visit(node);
  }

  visit(node: Node | null | undefined): void {
    if (node && !this.visitExpression(node) && !this.visitDeclaration(node) && !visitType(node, this))
      this.visitChildren(node);
  }

  /** Returns true if it visited the whole node, as do `visitDeclaration` and `visitType`. */
  private visitExpression(node: Node): boolean {
    switch (node.type) {
      case 'Literal':
      case 'MetaProperty':
      case 'BreakStatement':
      case 'ContinueStatement':
      case 'JSXClosingElement':
        return true;
      case 'Identifier':
      case 'MemberExpression':
        this.visitUse(node, 'value');
        return true;
      case 'CallExpression':
      case 'NewExpression':
        this.visitCall(node);
        return true;
      case 'JSXExpressionContainer':
        this.visitArgument(node.expression);
        return true;
      case 'ExpressionStatement':
        this.statementExpression = node.expression;
        return false;
      case 'JSXElement':
        this.labels.addElement(node);
        return false;
      case 'ObjectExpression':
        this.labels.addObject(node);
        return false;
      case 'Property':
        if (node.computed) this.visit(node.key);
        this.visit(node.value);
        return true;
      case 'BinaryExpression':
      case 'LogicalExpression':
        this.visitAll(flattenOperands(node));
        return true;
      case 'TaggedTemplateExpression':
        this.visitUse(node.tag, 'call');
        this.visitAll([node.typeArguments, node.quasi]);
        return true;
      case 'Decorator':
        this.imports.addComponentFiles(node.expression);
        this.visitUse(node.expression, 'call');
        return true;
      case 'LabeledStatement':
        this.visit(node.body);
        return true;
      case 'JSXOpeningElement':
        this.references.addDottedName(getJsxComponentName(node.name), 'call', node.name.start);
        return false;
      case 'ImportExpression':
        this.imports.addModuleLoad(node, this.isDeferred);
        return false;
      case 'AssignmentExpression':
        if (!this.isDeferred) this.imports.recordReexports(node.left, node.right);
        return false;
      default:
        return false;
    }
  }

  private visitDeclaration(node: Node): boolean {
    switch (node.type) {
      case 'VariableDeclarator':
        if (node.init) this.imports.recordBindings(node.id, node.init, (name) => !this.scope.findValue(name));
        this.visitPattern(node.id);
        this.visit(node.init);
        return true;
      case 'ArrowFunctionExpression':
        this.visitFunction(node, this.isThisKnown);
        return true;
      case 'FunctionDeclaration':
      case 'FunctionExpression':
      case 'TSDeclareFunction':
        this.visitFunction(node, !this.isDeferred);
        return true;
      case 'ClassDeclaration':
      case 'ClassExpression':
        this.visitClass(node);
        return true;
      case 'BlockStatement':
      case 'StaticBlock':
        this.visitScoped(node, node.body);
        return true;
      case 'ForStatement':
        this.visitScoped(node, [node.init]);
        return true;
      case 'ForInStatement':
      case 'ForOfStatement':
        this.visitScoped(node, [node.left]);
        return true;
      case 'SwitchStatement':
        this.visitScoped(node, listNestedStatements(node));
        return true;
      case 'CatchClause':
        this.withScope(null, () => {
          this.scope.declarePattern(node.param);
          this.visit(node.body);
        });
        return true;
      case 'ImportDeclaration':
      case 'ExportAllDeclaration':
      case 'ExportNamedDeclaration':
      case 'TSImportEqualsDeclaration':
      case 'TSModuleDeclaration':
        this.imports.addStatement(node);
        if (node.type === 'ExportNamedDeclaration') this.visit(node.declaration);
        else if (node.type === 'TSModuleDeclaration') this.visit(node.body);
        else if (node.type === 'TSImportEqualsDeclaration') this.visitName(node.moduleReference, 'value');
        return true;
      default:
        return false;
    }
  }

  visitChildren(node: Node): void {
    for (const key of CHILD_KEYS[node.type] ?? []) {
      const child = (node as unknown as Record<string, Node | Node[] | null | undefined>)[key];
      if (Array.isArray(child)) this.visitAll(child);
      else this.visit(child);
    }
  }

  private visitCall(node: CallExpression | NewExpression): void {
    this.imports.addModuleLoad(node, this.isDeferred);
    this.imports.addFileReference(node);
    if (node.type === 'CallExpression') {
      this.imports.addAmdDependencies(node);
      this.imports.addNamedPageParts(node);
      this.imports.addMockedModule(node);
      this.labels.addCall(node, node === this.statementExpression);
    }
    this.visitUse(node.callee, node.type === 'NewExpression' ? 'new' : 'call');
    this.visit(node.typeArguments);
    // `expect` only inspects its argument, and never calls it.
    if (node.callee.type === 'Identifier' && node.callee.name === 'expect') this.visitAll(node.arguments);
    else for (const argument of node.arguments) this.visitArgument(argument);
  }

  /** Visits an argument. A member of a local is recorded here, because the callee may call it as a method. */
  private visitArgument(node: Node): void {
    if (node.type === 'MemberExpression' && node.object.type === 'Identifier') this.visitUse(node, 'value', true);
    else this.visit(node);
  }

  private visitUse(node: Node, kind: Reference['kind'], isArgument: boolean = false): void {
    if (node.type === 'Identifier') this.references.addName(node.name, kind, node.start);
    else if (node.type === 'MemberExpression') {
      const name = getKeyName(node.property, node.computed);
      this.visit(node.object);
      if (name === undefined) this.visit(node.property);
      else this.references.addMember(node.object, name, kind, node.property.start, isArgument);
    } else if (unwrapExpression(node) !== node && 'expression' in node) {
      this.visitUse(node.expression as Node, kind);
      if ('typeAnnotation' in node) this.visit(node.typeAnnotation);
    } else if (kind === 'call' && isFunctionExpression(node))
      this.visitFunction(node, this.isThisKnown, this.isDeferred);
    else this.visit(node);
  }

  visitName(name: Node, kind: Reference['kind'], typeArguments?: Node | null): void {
    this.references.addDottedName(getNameChain(name), kind, name.start);
    this.visit(typeArguments);
  }

  /** Visits the parts of a pattern that use names: annotations, defaults, computed keys and decorators. */
  private visitPattern(node: Node | null): void {
    if (!node) return;
    if ('decorators' in node) this.visitAll(node.decorators);
    if ('typeAnnotation' in node) this.visit(node.typeAnnotation);
    if (node.type === 'ObjectPattern') for (const property of node.properties) this.visitPattern(property);
    else if (node.type === 'ArrayPattern') for (const element of node.elements) this.visitPattern(element);
    else if (node.type === 'RestElement') this.visitPattern(node.argument);
    else if (node.type === 'TSParameterProperty') this.visitPattern(node.parameter);
    else if (node.type === 'Property') {
      if (node.computed) this.visit(node.key);
      this.visitPattern(node.value);
    } else if (node.type === 'AssignmentPattern') {
      this.visitPattern(node.left);
      this.visit(node.right);
    }
  }

  visitSignature({ params, returnType }: Pick<AnyFunction, 'params' | 'returnType'>): void {
    for (const parameter of params)
      if (!this.imports.amdParameters.has(parameter)) this.scope.declarePattern(parameter);
    for (const parameter of params) this.visitPattern(parameter);
    this.visit(returnType);
  }

  private visitFunction(node: AnyFunction, isThisKnown: boolean, isDeferred = true): void {
    const { isThisKnown: wasThisKnown, isDeferred: wasDeferred } = this;
    this.isThisKnown = isThisKnown;
    this.isDeferred = isDeferred;
    this.withScope(node.typeParameters, () => {
      // In a top-level `const a = memo(function a() {})`, uses of the inner `a` count as uses of the outer one.
      if (node.type === 'FunctionExpression' && node.id && wasDeferred) this.scope.declareValue(node.id.name);
      this.visitSignature(node);
      this.scope.hoistVars(node.body, this.outlinedLocals);
      this.visit(node.body);
    });
    this.isThisKnown = wasThisKnown;
    this.isDeferred = wasDeferred;
  }

  private visitClass(node: Class): void {
    this.visitAll(node.decorators);
    const wasThisKnown = this.isThisKnown;
    this.withScope(node.typeParameters, () => {
      if (node.superClass) this.visitUse(node.superClass, 'value');
      this.visitAll([node.superTypeArguments, ...(node.implements ?? [])]);
      this.isThisKnown = !this.isDeferred || node.type === 'ClassDeclaration';
      for (const member of node.body.body) {
        if ('key' in member) this.visitMember(member);
        else this.visit(member);
      }
    });
    this.isThisKnown = wasThisKnown;
  }

  private visitMember(member: Extract<Class['body']['body'][number], { key: unknown }>): void {
    this.visitAll(member.decorators);
    if (member.computed) this.visit(member.key);
    if ('kind' in member) this.visitFunction(member.value, this.isThisKnown);
    else this.visitAll([member.typeAnnotation, member.value]);
  }

  private visitScoped(node: Node, declarations: readonly (Node | null)[]): void {
    this.scope = new ScriptScope(this.scope);
    this.scope.declareStatements(declarations, this.topLevel, this.outlinedLocals);
    this.visitChildren(node);
    this.scope = this.scope.parent as ScriptScope;
  }

  withScope(typeParameters: TSTypeParameterDeclaration | null | undefined, visit: () => void): void {
    this.scope = new ScriptScope(this.scope);
    for (const { name } of typeParameters?.params ?? []) this.scope.declareType(name.name);
    for (const parameter of typeParameters?.params ?? []) this.visitAll([parameter.constraint, parameter.default]);
    visit();
    this.scope = this.scope.parent as ScriptScope;
  }
}
