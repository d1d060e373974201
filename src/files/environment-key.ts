import { existsSync, statSync } from 'node:fs';
import { delimiter } from 'node:path';
import { getDistPath } from '../base/package-files.js';
import { getOwnRulePaths } from './user-rules.js';

/** Matches the environment variables that locate ignore rules, configs and the index, or that change what git reads. */
const RELEVANT_VARIABLE =
  /^(HOME|USERPROFILE|(LOCAL)?APPDATA|XDG_(CONFIG|CACHE|STATE)_HOME|CODEBASE_TUI_(CACHE|SYSTEM)_DIR)$|^GIT_(?!(SEQUENCE_)?EDITOR|PAGER|ASKPASS|SSH|TERMINAL_PROMPT|OPTIONAL_LOCKS|AUTHOR_|COMMITTER_)/i;

/** Returns a key of the build, Node, git and environment. Two processes with the same key give the same results. */
export function computeEnvironmentKey(): string {
  const build = statSync(getDistPath('start.cjs'), { throwIfNoEntry: false });
  const git = process.env.PATH?.split(delimiter).find((folder) =>
    existsSync(`${folder}/${process.platform === 'win32' ? 'git.exe' : 'git'}`),
  );
  const variables = Object.keys(process.env)
    .filter((name) => RELEVANT_VARIABLE.test(name))
    .sort()
    .map((name) => `${name}=${process.env[name]}`);
  return JSON.stringify([
    build?.ino,
    build?.ctimeMs,
    process.version,
    git,
    variables,
    getOwnRulePaths().agentVariables,
  ]);
}
