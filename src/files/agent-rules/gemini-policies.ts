import * as z from 'zod/mini';
import { LIMITS } from '../../base/limits.js';
import { runWithTimeLimit, TimeLimitError } from '../../base/time-limit.js';
import { tryOrUndefined } from '../../base/try-or-undefined.js';
import { createLastMatchCheck, getPathBelow, type ReadRule, toMatchablePath } from './matching.js';
import {
  type AgentLaunch,
  type DenyCheck,
  optionalStringList,
  parseTomlSettings,
  type SettingsLocation,
} from './settings.js';

const policyRuleSchema = z.looseObject({
  toolName: z.optional(z.union([z.string(), z.array(z.string())])),
  argsPattern: z.optional(z.string()),
  decision: z.enum(['allow', 'deny', 'ask_user']),
  priority: z.optional(z.number()),
  modes: optionalStringList,
  interactive: z.optional(z.boolean()),
});
const policySchema = z.object({ rule: z.optional(z.array(policyRuleSchema)) });
type PolicyRule = z.infer<typeof policyRuleSchema> & { expression: RegExp };

/** A rule with one of these keys is for other tools, or for a subagent. */
const OTHER_TOOL_KEYS = ['mcpName', 'commandPrefix', 'commandRegex', 'toolAnnotations', 'subagent'];
const PATHS_PER_TIME_LIMIT = 10_000;
const POLICY_EFFECTS = { allow: 'allow', deny: 'deny', ask_user: 'ask' } as const;

/** Creates the check for the `read_file` rules in Gemini CLI's policy files. The highest priority decides. */
export function createPolicyChecks(locations: readonly SettingsLocation[], launch: AgentLaunch): DenyCheck[] {
  const folder = toMatchablePath(launch.cwd);
  let runningFile = '';
  const rules = launch.loadFiles(locations, parsePolicy).flatMap(({ settings, name, scope, path: file }) =>
    settings.map(({ decision, argsPattern, priority = 0, expression }) => {
      // The pattern is for the call's arguments as JSON, with a NUL around each. The path may be relative.
      const matchesCall = (path?: string): boolean => {
        runningFile = file;
        return !!path && expression.test(`{\0"file_path":${JSON.stringify(path)}\0}`);
      };
      const rule: ReadRule = {
        effect: POLICY_EFFECTS[decision],
        text: argsPattern ? `'${argsPattern}'` : 'a rule for every read_file call',
        source: name,
        matches: (path) => matchesCall(path) || matchesCall(getPathBelow(folder, path)),
      };
      return { ...rule, rank: (scope === 'managed' ? 1000 : 0) + priority + (decision === 'allow' ? 0 : 0.5) };
    }),
  );
  if (rules.every(({ effect }) => effect === 'allow')) return [];
  rules.sort((a, b) => a.rank - b.rank);
  const rejectSlowFile = (): string => launch.rejectFile(runningFile, 'an argsPattern is too slow to match');
  return [createTimeLimitedCheck(() => createLastMatchCheck(rules, launch.cwd)[0], launch, rejectSlowFile)];
}

/**
 * Runs a check under a time limit, and gives the reason from `onTimeout` for every path once that has passed. Starting
 * the timer costs far more than a match, so all expected paths are checked together.
 */
function createTimeLimitedCheck(
  createCheck: () => DenyCheck | undefined,
  launch: AgentLaunch,
  onTimeout: () => string,
): DenyCheck {
  const reasons = new Map<string, string | undefined>();
  let check: DenyCheck | undefined;
  let expectedCount = 0;
  let timeoutReason: string | undefined;
  return (path) => {
    if (timeoutReason || reasons.has(path)) return timeoutReason ?? reasons.get(path);
    const expectedPaths = launch.listExpectedPaths(expectedCount);
    expectedCount += expectedPaths.length;
    const paths = [path, ...expectedPaths];
    const limitMs = LIMITS.patternMs * Math.ceil(paths.length / PATHS_PER_TIME_LIMIT);
    try {
      runWithTimeLimit(() => {
        check ??= createCheck() ?? (() => undefined);
        for (const one of paths) reasons.set(one, check(one));
      }, limitMs);
    } catch (error) {
      if (!(error instanceof TimeLimitError)) throw error;
      timeoutReason = onTimeout();
    }
    return timeoutReason ?? reasons.get(path);
  };
}

function parsePolicy(text: string): PolicyRule[] {
  return (parseTomlSettings(text, policySchema).rule ?? [])
    .filter(appliesToReads)
    .map((rule) => ({ ...rule, expression: compileArgumentsPattern(rule.argsPattern ?? '') }));
}

/** A rule for some modes only counts if it applies to an ordinary interactive run, or if it restricts certain paths. */
function appliesToReads(rule: z.infer<typeof policyRuleSchema>): boolean {
  const isForReads = [rule.toolName ?? '*'].flat().some((tool) => tool === '*' || tool === 'read_file');
  const isForOrdinaryRun = rule.interactive !== false && (!rule.modes?.length || rule.modes.includes('default'));
  const restrictsPaths = rule.decision !== 'allow' && !!rule.argsPattern;
  return isForReads && !OTHER_TOOL_KEYS.some((key) => key in rule) && (isForOrdinaryRun || restrictsPaths);
}

function compileArgumentsPattern(pattern: string): RegExp {
  const source = pattern.replace(/^\(\?i\)/, '');
  const expression = tryOrUndefined(() => new RegExp(source, source === pattern ? '' : 'i'));
  // JavaScript accepts these parts of RE2's syntax, but with another meaning.
  if (!expression || /\[:\w+:\]|\\[pPAzQ]|\\x\{/.test(source)) throw new Error('unsupported syntax in an argsPattern');
  return expression;
}
