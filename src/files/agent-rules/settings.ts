import { type ParseError, parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml, TomlError } from 'smol-toml';
import * as z from 'zod/mini';
import type { AgentVariables } from '../user-rules.js';

/** Returns why an agent may not read the file at an absolute path with `/` separators, or undefined if it may. */
export type DenyCheck = (path: string) => string | undefined;

/** A place where an agent looks for settings. */
export interface SettingsLocation {
  path: string;
  scope: 'user' | 'project' | 'managed';
  /** The folder that a project's file is for. For the other scopes, it is the folder that the agent starts in. */
  folder: string;
}

/** A settings file that exists. */
export interface AgentSettingsFile<Settings> extends SettingsLocation {
  /** The path as messages show it. */
  name: string;
  settings: Settings;
}

/** One way to start an agent: a folder and an environment. Whatever is read through it is tracked for changes. */
export interface AgentLaunch {
  cwd: string;
  home: string;
  xdgConfigHome: string;
  variables: AgentVariables;
  /** Returns the paths of a folder's files whose names end with `suffix`, sorted. */
  listFolder(folder: string, suffix: string): string[];
  /** Parses those of the files that exist. If one cannot be read or parsed, all that the agent could read is held back. */
  loadFiles<Settings>(
    locations: readonly SettingsLocation[],
    parse: (text: string) => Settings,
  ): AgentSettingsFile<Settings>[];
  /** Lists the paths that checks are about to be called with, from the index `start` on. The list can grow. */
  listExpectedPaths(start: number): string[];
  /** Records that a file's rules cannot be applied. Returns the reason for a check to give from then on. */
  rejectFile(path: string, cause: string): string;
}

/** Where one agent keeps its settings, and how they deny reads. Each list of files has the lowest precedence first. */
export interface AgentSettingsFormat<Settings = unknown> {
  /** Relative to a project folder. */
  projectFiles: readonly string[];
  listUserFiles(launch: AgentLaunch): string[];
  listManagedFiles(launch: AgentLaunch): string[];
  /** Throws an error whose message is the cause. It must not quote the text, which may hold secrets. */
  parse(text: string): Settings;
  createChecks(files: readonly AgentSettingsFile<Settings>[], launch: AgentLaunch): DenyCheck[];
}

export const optionalStringList = z.nullish(z.array(z.string()));

/** Parses JSON with comments and trailing commas, and checks the keys that the schema names. */
export function parseJsonSettings<Settings>(text: string, schema: z.ZodMiniType<Settings>): Settings {
  const errors: ParseError[] = [];
  const value = parseJsonc(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) throw new Error(`invalid JSON at line ${text.slice(0, errors[0].offset).split('\n').length}`);
  return validateSettings(value ?? {}, schema);
}

/** Parses TOML, and checks the keys that the schema names. */
export function parseTomlSettings<Settings>(text: string, schema: z.ZodMiniType<Settings>): Settings {
  try {
    return validateSettings(parseToml(text, { integersAsBigInt: 'asNeeded' }), schema);
  } catch (error) {
    throw error instanceof TomlError ? new Error(`invalid TOML at line ${error.line}`) : error;
  }
}

function validateSettings<Settings>(value: unknown, schema: z.ZodMiniType<Settings>): Settings {
  const result = z.safeParse(schema, value);
  if (result.success) return result.data;
  throw new Error(`invalid value at ${result.error.issues[0]?.path.join('.') || 'the top level'}`);
}
