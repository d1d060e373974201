import * as z from 'zod';
import { FEEDBACK_MODES } from '../base/feedback-modes.js';

const RegexSchema = z.string().check((context) => {
  try {
    new RegExp(context.value);
  } catch (error) {
    context.issues.push({ code: 'custom', message: (error as Error).message, input: context.value });
  }
});

const NameSchema = z.string().min(1);

const ResourceItemSchema = z.strictObject({
  path: z.string().describe('A file or folder, relative to the root.'),
  include: RegexSchema.optional().describe('Include only the paths that match this regular expression.'),
  exclude: RegexSchema.optional().describe('Exclude the paths that match this regular expression. Overrides include.'),
});

const ResourceSchema = z.strictObject({
  type: z.enum(['fileTree', 'repoMap', 'wholeFile']).describe('Send paths, signatures or full text.'),
  description: z.string().optional(),
  items: z.array(ResourceItemSchema).optional().describe("Without items and globs, the resource's name is its path."),
  globs: z.array(NameSchema).optional().describe('Glob patterns, relative to the root. A leading ! excludes files.'),
});

const PresetLevelSchema = z.enum(['tree', 'map', 'whole', 'off', 'fileTree', 'repoMap', 'wholeFile']);
const PickKindSchema = z.enum(['resource', 'path', 'pattern', 'symbol', 'lines']);

const PresetPickSchema = z.strictObject({
  name: NameSchema,
  level: PresetLevelSchema.optional().describe('How much to send. off excludes it from a wider pick.'),
  kind: PickKindSchema.optional().describe('How to interpret the name, if it is ambiguous.'),
  dependencyOf: z.array(NameSchema).optional().describe('The picks that this one is a dependency of.'),
});

const CheckNameSchema = z
  .string()
  .regex(
    /^(?!graph$)[\p{L}\d][\p{L}\d_.:/ -]{0,59}$/u,
    'Expected a short name of letters and digits, other than "graph"',
  );

const CheckSchema = z.strictObject({
  command: z
    .array(z.string(), 'Expected a list of the program and its arguments, such as ["npx", "tsc"]')
    .refine(([program]) => !!program && !/^\{(files|tests)\}$/.test(program), 'Expected a program first')
    .describe('The program and its arguments. {files} and {tests} stand for the changed files and the affected tests.'),
  files: z.array(NameSchema).min(1).optional().describe('Globs of the files that it checks, relative to the root.'),
  when: z.enum(['turn-end', 'manual']).optional().describe('When it runs. Default: turn-end.'),
  cwd: NameSchema.optional().describe('The folder to run it in, relative to the root.'),
  timeout: z.number().positive().max(86_400).optional().describe('In seconds. Default: 300.'),
});

const CountSchema = z.int().nonnegative().optional();
const USER_ONLY = 'Ignored in a project config.';

/** The schema of `agentDefaults` and of each `agents` entry: the picks that a new session starts with. */
export const CodeBaseAgentConfigSchema = z.strictObject({
  enabledResources: z.array(NameSchema).default([]).describe('Names or patterns that a new session starts with.'),
});

/** The schema of a project's `codebase.config.json` and of the user's `config.json`. */
export const CodeBaseServiceConfigSchema = z.strictObject({
  $schema: z.string().optional(),
  resources: z.record(NameSchema, ResourceSchema).default({}).describe('Named groups of files.'),
  agentDefaults: CodeBaseAgentConfigSchema.default({ enabledResources: [] }),
  agents: z.record(NameSchema, CodeBaseAgentConfigSchema).optional().describe('Extra initial picks, by session name.'),
  presets: z.record(NameSchema, z.array(PresetPickSchema)).optional().describe('Named sets of picks.'),
  presetDescriptions: z.record(NameSchema, z.string()).optional().describe('What each preset is for.'),
  budget: CountSchema.describe('Maximum number of tokens in the context. 0 means no limit. Default: 32000.'),
  summary: z.boolean().optional().describe('Whether to send the import graph summary. Default: true.'),
  ignore: z.array(z.string()).optional().describe('Additional files to ignore, in gitignore syntax.'),
  identity: z
    .strictObject({
      projectDir: NameSchema.optional(),
      globalDir: NameSchema.optional().describe(`The folder of your global identity files. ${USER_ONLY}`),
      watchForChanges: z.boolean().optional(),
      fileNames: z.array(z.string().regex(/^(?!\.\.?$)[^/\\]+$/, 'Expected a file name without a folder')).optional(),
    })
    .optional(),
  history: z
    .strictObject({
      maxTurns: z.int().positive().optional().describe('How many turns are kept. Default: 200.'),
      maxBytes: z.int().positive().optional().describe("Maximum size of one project's history. Default: 1 GiB."),
    })
    .optional(),
  checks: z.record(CheckNameSchema, CheckSchema).optional().describe("The project's own tools, by name."),
  feedback: z
    .enum(FEEDBACK_MODES)
    .optional()
    .describe('When an agent is told about the problems that it caused. Default: turn-end.'),
  mouse: z.boolean().optional().describe('Whether the pane captures the mouse. Default: true.'),
  background: z.enum(['dark', 'light']).optional().describe("The terminal's background, if it does not report it."),
  maxCacheBytes: CountSchema.describe('Maximum total size of all indexes. 0 means 2 GiB, or 500 MiB in a container.'),
  autoIndexPath: NameSchema.optional().describe(`Answer code queries from this folder. ${USER_ONLY}`),
  allowSecrets: z.array(NameSchema).optional().describe(`Absolute paths or globs to send unredacted. ${USER_ONLY}`),
});

/** A config as written in a file or passed to the library, before defaults are filled in. */
export type ConfigInput = z.input<typeof CodeBaseServiceConfigSchema>;
/** A validated config, with its defaults filled in. */
export type Config = z.output<typeof CodeBaseServiceConfigSchema>;
/** A resource's entry in the config: its type, and the items or globs that select its files. */
export type ResourceConfig = z.output<typeof ResourceSchema>;
/** A file or folder of a resource, with optional regular expressions that include or exclude paths in it. */
export type ResourceItem = z.output<typeof ResourceItemSchema>;
/** A check's entry in the config: its command, the files that it covers, and when, where and how long it runs. */
export type CheckConfig = z.output<typeof CheckSchema>;
/** A pick as a preset stores it in the config: its name, and optionally its level, kind and `dependencyOf`. */
export type PresetPick = z.output<typeof PresetPickSchema>;
