import * as z from 'zod';
import { didYouMean } from '../../src/base/close-names.js';
import { UsageError } from '../../src/base/errors.js';

export type Arguments<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

export const word = z.string().refine((value) => !value.includes('\0'), 'it holds a NUL character');
/** Its range is checked by the tool that takes it. */
export const count = z.int().optional();

/** Arguments that fit their shape. Models write null for what they leave out, so null is absent. */
export function parseArguments<Shape extends z.ZodRawShape>(
  owner: string,
  shape: Shape,
  input: object,
): Arguments<Shape> {
  const given = Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null));
  const parsed = z.strictObject(shape).safeParse(given);
  if (parsed.success) return parsed.data;
  const known = Object.keys(shape);
  const problems = parsed.error.issues.map((issue) => {
    if (issue.code === 'unrecognized_keys')
      return issue.keys.map((key) => `Unknown argument "${key}".${didYouMean(key, known)}`).join(' ');
    const [key = ''] = issue.path.map(String);
    return given[key] === undefined
      ? `"${key}" is missing.`
      : `"${key}" is wrong: ${issue.message.replace(/^Invalid \w+: /, '')}.`;
  });
  throw new UsageError(`${problems.join(' ')} ${owner} takes ${known.join(', ') || 'no arguments'}.`);
}

/** The JSON Schema of a shape, without the keywords that cost tokens and tell a model nothing. */
export function jsonSchemaOf(shape: z.ZodRawShape): { type: 'object' } {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(z.strictObject(shape), {
    io: 'input',
    override({ jsonSchema }) {
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) jsonSchema.minimum = undefined;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) jsonSchema.maximum = undefined;
    },
  });
  return { ...schema, type: 'object' };
}
