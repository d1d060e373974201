import type { SyntaxNode } from '../tree-sitter/syntax-node.js';
import { argumentsOf, bareMethod, literalOf } from './calls.js';

interface BodyRules {
  /** Where a bare `private`, `protected` or `public` switches the default. */
  switches: { at: number; isPublic: boolean }[];
  /** The methods named in calls such as `private :total`. Those of the class itself start with `self.`. */
  named: Map<string, boolean>;
}

const MODIFIERS: ReadonlyMap<string | undefined, boolean> = new Map([
  ['public', true],
  ['module_function', true],
  ['private', false],
  ['protected', false],
  ['private_class_method', false],
]);

/** Tells which methods are public, reading each class body once. */
export class Visibility {
  private readonly bodies = new Map<SyntaxNode, BodyRules>();

  isPublic(definition: SyntaxNode, name: string): boolean {
    const wrapper = definition.parent?.type === 'argument_list' ? definition.parent.parent : undefined;
    const inline = MODIFIERS.get(bareMethod(wrapper));
    const body = definition.ancestor('body_statement', 'program');
    if (inline !== undefined || !body) return inline ?? true;
    const { switches, named } = this.bodies.get(body) ?? this.read(body);
    if (definition.type === 'singleton_method') return named.get(`self.${name}`) ?? true;
    return named.get(name) ?? switches.findLast(({ at }) => at < definition.start)?.isPublic ?? true;
  }

  private read(body: SyntaxNode): BodyRules {
    const rules: BodyRules = { switches: [], named: new Map() };
    for (const statement of body.children) {
      const modifier = bareMethod(statement);
      const isPublic = MODIFIERS.get(modifier);
      if (isPublic === undefined) continue;
      if (argumentsOf(statement).length === 0) rules.switches.push({ at: statement.start, isPublic });
      const prefix = modifier === 'private_class_method' ? 'self.' : '';
      for (const name of argumentsOf(statement).flatMap((node) => literalOf(node) ?? []))
        rules.named.set(prefix + name, isPublic);
    }
    this.bodies.set(body, rules);
    return rules;
  }
}
