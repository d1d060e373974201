import { rmSync } from 'node:fs';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { TIMING } from '../../src/base/timing.js';
import { Exclusions } from '../../src/files/exclusions.js';
import { listFiles } from '../../src/files/list.js';
import { runUnprivileged } from '../support/processes.js';
import { makeProject } from '../support/project.js';
import { ENCODING_VARIANTS } from '../support/workspace.js';

const ROOT = 'home/work/app';
const PATHS = ['a.csv', 'main.ts', 'private/b.ts', 'src/c.csv', 'src/d.ts', 'src/private/e.ts'];
const [TOP, NESTED] = ['private/b.ts', 'src/private/e.ts'];
const CSV = ['a.csv', 'src/c.csv'];
const OUTSIDE_SRC = ['a.csv', 'main.ts', TOP];

let disk = makeProject();
beforeEach(() => {
  disk = makeProject(Object.fromEntries(PATHS.map((path) => [`${ROOT}/${path}`, 'text\n'])));
  vi.stubEnv('HOME', disk.path('home'));
  vi.stubEnv('CODEBASE_TUI_SYSTEM_DIR', disk.root);
});
afterEach(() => void vi.unstubAllEnvs());

/** Writes files whose paths start at the root, at `~/`, or at the system's `/`. `<root>` in a text is the root's path. */
function write(files) {
  for (const [path, content] of Object.entries(files)) {
    const target = /^[~/]/.test(path) ? path.replace(/^~/, 'home') : `${ROOT}/${path}`;
    disk.write({ [target]: typeof content === 'string' ? content.replaceAll('<root>', disk.path(ROOT)) : content });
  }
}

const list = (root = ROOT) => listFiles(disk.path(root), { ignore: [] });

async function findHidden(files) {
  write(files);
  const { entries, hasUnreadableRules } = await list();
  expect(hasUnreadableRules).toBe(false);
  return PATHS.filter((path) => !entries.has(path));
}

const json = (value) => JSON.stringify(value, null, 2);
const deny = (...rules) => json({ permissions: { deny: rules } });
const profile = (rules) => `default_permissions = "mine"\n[permissions.mine.filesystem]\n${rules}\n`;
const policy = (pattern, decision = 'deny', priority = 1) =>
  `[[rule]]\ntoolName = "read_file"\nargsPattern = '${pattern}'\ndecision = "${decision}"\npriority = ${priority}\n`;
const readRule = (resource, effect = 'deny', action = 'read') => ({ action, resource, effect });

/** For each kind of settings, a text that denies the CSV files, and the places where the agent reads it. */
const DENYING_CSV = [
  [
    deny('Read(*.csv)'),
    '.claude/settings.json',
    '.claude/settings.local.json',
    '../.claude/settings.json',
    '~/.claude/settings.json',
    '~/.claude/remote-settings.json',
    '/etc/claude-code/managed-settings.json',
    '/etc/claude-code/managed-settings.d/10-data.json',
    '.github/copilot/settings.json',
    '.github/copilot/settings.local.json',
    '~/.copilot/settings.json',
    '/etc/github-copilot/managed-settings.json',
  ],
  [
    profile('":workspace_roots" = { "." = "write", "**/*.csv" = "deny" }'),
    '.codex/config.toml',
    '~/.codex/config.toml',
    '~/.codex/work.config.toml',
    '/etc/codex/config.toml',
    '/etc/codex/managed_config.toml',
  ],
  ['[permissions.filesystem]\ndeny_read = ["/**/*.csv"]\n', '/etc/codex/requirements.toml'],
  ['*.csv\n', '.geminiignore', '.aiderignore'],
  [policy('\\.csv"'), '~/.gemini/policies/data.toml', '/etc/gemini-cli/policies/data.toml'],
  [
    json({ permission: { read: { '*.csv': 'deny' } } }),
    'opencode.json',
    '.opencode/opencode.jsonc',
    '~/.config/opencode/opencode.json',
    '/etc/opencode/opencode.json',
  ],
  [json({ permissions: [readRule('*.csv')] }), 'opencode.jsonc', '~/.config/opencode/opencode.jsonc'],
];

test.each(DENYING_CSV.flatMap(([text, ...paths]) => paths.map((path) => [path, text])))(
  'a rule in %s hides its files, and makes an earlier listing stale',
  async (path, text) => {
    const before = await list();
    expect(before.ruleFiles.hasChanged).toBe(false);
    expect(await findHidden({ [path]: text })).toEqual(CSV);
    // A new ignore file in the root is found by comparing folders instead.
    expect(before.ruleFiles.hasChanged).toBe(!path.endsWith('ignore'));
  },
);

test.each(Object.entries(ENCODING_VARIANTS))(
  'settings saved as %s, with comments, are applied',
  async (_name, save) => {
    for (const [text, path] of DENYING_CSV) {
      const comment = path.includes('.json') ? '// Übersicht\n' : '# Übersicht\n';
      write({ [path]: save(`${comment}${text}`) });
      expect([path, await findHidden({})]).toEqual([path, CSV]);
      write({ [path]: '' });
    }
  },
);

test.each([
  ['CLAUDE_CONFIG_DIR', '', 'settings.json', DENYING_CSV[0][0]],
  ['COPILOT_HOME', '', 'settings.json', DENYING_CSV[0][0]],
  ['CODEX_HOME', '', 'config.toml', DENYING_CSV[1][0]],
  ['GEMINI_CLI_HOME', '', '.gemini/policies/a.toml', policy('csv')],
  ['OPENCODE_CONFIG_DIR', '', 'opencode.json', DENYING_CSV[5][0]],
  ['OPENCODE_CONFIG', 'mine.json', 'mine.json', DENYING_CSV[5][0]],
  ['AIDER_AIDERIGNORE', 'rules', 'rules', '*.csv'],
])('%s moves the settings', async (name, value, file, text) => {
  vi.stubEnv(name, disk.path(`moved/${value}`));
  expect(await findHidden({ [`/moved/${file}`]: text })).toEqual(CSV);
});

describe('Claude Code', () => {
  test.each([
    [['Read(./private/**)'], [TOP, NESTED]],
    [['Read(private)'], [TOP, NESTED]],
    [['Read(/private/**)'], [TOP]],
    [['Read(src/private/**)'], [NESTED]],
    [['Read(/*.csv)'], ['a.csv']],
    [['Read(~/work/app/private/**)'], [TOP]],
    [['Read(~/**/*.csv)'], CSV],
    [['Read(/<root>/private)'], [TOP]],
    [['Read(//**/*.csv)'], CSV],
    [['Read(../app/private/**)'], [TOP]],
    [['Read(*.CSV)'], CSV],
    [['Read(*.csv)', 'Read(!c.csv)'], ['a.csv']],
    [['Read(!c.csv)', 'Read(*.csv)'], CSV],
    [
      ['Read(private/**)', 'Read(!private/b.ts)'],
      [TOP, NESTED],
    ],
    [['Read(<root>/private/**)', 'Read(~/private/**)', 'Read(work/**)'], []],
    [['Edit(private/**)', 'Bash(cat:*)', 'ReadMcpResourceTool', 'a remark'], []],
    [['Read'], PATHS],
  ])('%j hides %j', async (rules, hidden) => {
    expect(await findHidden({ '.claude/settings.json': deny(...rules) })).toEqual(hidden);
  });

  test("in the user's settings, / is the settings folder", async () => {
    expect(
      await findHidden({ '~/.claude/settings.json': deny('Read(/private/**)', 'Read(/../work/app/a.csv)') }),
    ).toEqual(['a.csv']);
  });

  test('no other rule or file can allow what a rule denies', async () => {
    const local = json({ permissions: { allow: ['Read(*.csv)'], deny: ['Read(!a.csv)'] } });
    const files = { '~/.claude/settings.json': deny('Read(*.csv)'), '.claude/settings.local.json': local };
    expect(await findHidden(files)).toEqual(CSV);
  });

  test('an ask rule hides the files that it singles out', async () => {
    const settings = json({ permissions: { ask: ['Read', 'Read(*.csv)'] } });
    expect(await findHidden({ '.claude/settings.json': settings })).toEqual(CSV);
  });

  test("the sandbox's denyRead applies, but not for a folder above the project", async () => {
    const filesystem = { denyRead: ['~/', './private', './src'], allowRead: ['./src/d.ts'] };
    const hidden = await findHidden({ '.claude/settings.json': json({ sandbox: { filesystem } }) });
    expect(hidden).toEqual([TOP, 'src/c.csv', NESTED]);
  });

  test.each(['[id]', 'Finance (2024)', '#notes', 'cafe\u0301'])('a rule can name the folder %s', async (name) => {
    write({ [`${name}/f.ts`]: '' });
    for (const anchor of ['./', '/']) {
      write({ '.claude/settings.json': deny(`Read(${anchor}${name.normalize()}/**)`) });
      expect([...(await list()).skipped.keys()]).toEqual([`${name}/f.ts`]);
    }
  });

  test('a rule applies through links', async () => {
    disk.sh(`ln -s ${disk.path(ROOT)} home/shortcut; ln -s ${TOP} ${ROOT}/link.ts`);
    expect(await findHidden({ '~/.claude/settings.json': deny('Read(~/shortcut/private/**)') })).toEqual([TOP]);
    expect((await list()).entries.has('link.ts')).toBe(false);
  });

  test("a subfolder's settings apply to that subfolder", async () => {
    const hidden = await findHidden({ 'src/.claude/settings.json': deny('Read(*.csv)', 'Read(/private/**)') });
    expect(hidden).toEqual(['src/c.csv', NESTED]);
  });

  test("settings that appear in a subfolder's empty .claude make the listing stale", async () => {
    disk.sh(`mkdir ${ROOT}/src/.claude`);
    const { ruleFiles } = await list();
    expect(ruleFiles.hasChanged).toBe(false);
    write({ 'src/.claude/settings.local.json': deny('Read(*.csv)') });
    expect(ruleFiles.hasChanged).toBe(true);
  });

  test("in a subfolder that is the root, the repository's local settings are anchored at both", async () => {
    write({ '.claude/settings.local.json': deny('Read(/private/**)', 'Read(/src/c.csv)') });
    expect([...(await list(`${ROOT}/src`)).entries.keys()]).toEqual(['d.ts']);
  });

  test("a worktree follows the main checkout's local settings, except a rule for its own folder", async () => {
    disk.sh(`cd ${ROOT}; git init -q; git add -A; git commit -qm one; git worktree add -q .claude/worktrees/w`);
    write({ '.claude/settings.local.json': deny('Read(/*.csv)', 'Read(.claude/worktrees/**)') });
    expect([...(await list(`${ROOT}/.claude/worktrees/w`)).skipped.keys()]).toEqual(['a.csv']);
  });

  test('the reason names the rule, also for deleted and outside files', () => {
    write({ '~/.claude/settings.json': deny('Read(*.csv)', 'Read(~/notes/**)') });
    const exclusions = new Exclusions(disk.path(ROOT), { ignore: [] });
    expect(['gone.csv', '../../notes/a.md', '../../b.md'].map((path) => exclusions.getReasonForAnyPath(path))).toEqual([
      'denied by Read(*.csv) in ~/.claude/settings.json',
      expect.stringContaining('denied by Read(~/notes/**)'),
      undefined,
    ]);
  });
});

describe('a new rule file in a folder that is not listed makes the listing stale', () => {
  const RULES = [
    ['.aiignore', '*.csv'],
    ['.claude/settings.json', deny('Read(*.csv)')],
  ];
  const waitForStableStamps = () => new Promise((resolve) => setTimeout(resolve, TIMING.stampTick + 20));

  test.each(RULES)('%s beside a file that git ignores', async (name, text) => {
    write({ '.gitignore': 'out/', 'out/a.csv': '' });
    await waitForStableStamps();
    const { exclusions, ruleFiles } = await list();
    expect(exclusions.getReasonForAnyPath('out/a.csv')).toBeUndefined();
    write({ 'out/b.txt': '' });
    expect(ruleFiles.hasChanged).toBe(false);
    write({ [`out/${name}`]: text });
    expect(ruleFiles.hasChanged).toBe(true);
  });

  test.each(RULES)("%s in the last of many folders of a worktree's main checkout", async (name, text) => {
    write(Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`many/${index}/a.ts`, ''])));
    disk.sh(`cd ${ROOT}; git init -q; git add -A; git commit -qm one; git worktree add -q ../linked`);
    await waitForStableStamps();
    const { ruleFiles } = await list('home/work/linked');
    expect(ruleFiles.hasChanged).toBe(false);
    write({ [`src/${name}`]: text });
    expect(ruleFiles.hasChanged).toBe(true);
    expect([...(await list('home/work/linked')).skipped.keys()]).toEqual(['src/c.csv']);
  });
});

test("Copilot CLI's deniedPaths apply", async () => {
  const sandbox = { userPolicy: { filesystem: { deniedPaths: ['<root>/private', '~/work/app/a.csv'] } } };
  expect(await findHidden({ '~/.copilot/settings.json': json({ sandbox }) })).toEqual(['a.csv', TOP]);
});

describe('Codex', () => {
  test.each([
    ['"<root>/private" = "deny"', [TOP]],
    ['"~/work/app/private" = "none"', [TOP]],
    ['glob_scan_max_depth = 3\n":project_roots" = { "private" = "none" }', [TOP]],
    ['":root" = "deny"\n":minimal" = "read"\n":workspace_roots" = { "." = "write" }', []],
    ['":workspace_roots" = { "src" = "read", "." = "deny" }', OUTSIDE_SRC],
    ['":workspace_roots" = { "**/*.csv" = "deny", "src/c.csv" = "read" }', CSV],
  ])('%s hides %j', async (rules, hidden) => {
    expect(await findHidden({ '~/.codex/config.toml': profile(rules) })).toEqual(hidden);
  });

  test('only the selected profile applies, with what it extends', async () => {
    const profiles = `
      [permissions.base]
      extends = ":workspace"
      filesystem = { ":root" = "deny", "<root>/private" = "deny" }
      [permissions.mine]
      extends = "base"
      [permissions.other.filesystem]
      "<root>/src" = "deny"`;
    const files = { '~/.codex/config.toml': profiles, '.codex/config.toml': 'default_permissions = "mine"' };
    expect(await findHidden(files)).toEqual([TOP]);
  });

  test('a .codex that is a file holds no settings', async () => {
    expect(await findHidden({ '.codex': '' })).toEqual([]);
  });
});

describe('Gemini CLI', () => {
  test('the ignore files and policies that its settings name apply', async () => {
    const settings = {
      context: { fileFiltering: { customIgnoreFilePaths: ['.hide'] } },
      policyPaths: ['~/rules', 'one.toml'],
    };
    const files = { '.hide': '/private', '~/rules/a.toml': policy('a\\.csv'), 'one.toml': policy('"src/d') };
    expect(await findHidden({ ...files, '.gemini/settings.json': json(settings) })).toEqual(['a.csv', TOP, 'src/d.ts']);
  });

  test("the highest priority decides, and an administrator's rules come first", async () => {
    const files = {
      '~/.gemini/policies/a.toml': policy('src/', 'allow', 900) + policy('(?i)\\x00"file_path":".*CSV'),
      '/etc/gemini-cli/policies/a.toml': policy('src/private'),
    };
    expect(await findHidden(files)).toEqual(['a.csv', NESTED]);
  });

  test('a pattern that is slow only for a later path is stopped too', async () => {
    write({ '~/.gemini/policies/a.toml': policy('(z|z)*y!') });
    const { entries, exclusions } = await list();
    expect(entries.size).toBe(PATHS.length);
    expect(exclusions.getReasonForAnyPath('z'.repeat(60))).toBe(
      'held back because ~/.gemini/policies/a.toml cannot be read',
    );
  });

  test('rules for other tools and for plan mode hide nothing', async () => {
    const rules = ['toolName = "write_file"', 'toolName = "*"\nmcpName = "db"', 'toolName = "*"\nmodes = ["plan"]'];
    const text = rules.map((rule) => `[[rule]]\n${rule}\ndecision = "deny"\n`).join('');
    expect(await findHidden({ '~/.gemini/policies/a.toml': text })).toEqual([]);
  });
});

test("aider's config can name another ignore file", async () => {
  expect(await findHidden({ '.aider.conf.yml': 'aiderignore: .hide # mine\r\n', '.hide': '*.csv' })).toEqual(CSV);
});

describe('opencode', () => {
  test.each([
    [{ permission: { read: { 'private/*': 'deny' } } }, [TOP]],
    [{ permission: { read: { '**/private/**': 'deny' } } }, [TOP, NESTED]],
    [{ permission: { read: { '*/private/*': 'deny' } } }, [TOP, NESTED]],
    [{ permission: { read: { '*/work/*': 'deny' } } }, []],
    [{ permission: { read: { '{env:HOME}/work/app/?.csv': 'deny' } } }, ['a.csv']],
    [{ permission: { read: { '*': 'deny', 'src/*': 'allow' } } }, OUTSIDE_SRC],
    [{ permission: { read: { '*.csv': 'deny', '*': 'allow' } } }, []],
    [{ permission: { '*': 'deny', read: 'allow' } }, []],
    [{ permission: { '*': 'ask', edit: 'deny', read: { '*.csv': 'ask' } } }, CSV],
    [{ agent: { build: { permission: { read: { '*.csv': 'deny' } } }, docs: { permission: 'deny' } } }, CSV],
    [{ permissions: [readRule('*'), readRule('src/*', 'allow'), readRule('*', 'deny', 'shell')] }, OUTSIDE_SRC],
    [{ permissions: [readRule('private/*', 'deny', '*')] }, [TOP]],
    [{ default_agent: 'mine', agents: { mine: { permissions: [readRule('*.csv')] } } }, CSV],
    [{ policies: [readRule('read:*.csv', 'deny', 'tool.use')], permissions: [readRule('*', 'allow')] }, CSV],
    [{ policies: [readRule('*.csv', 'deny', 'tool.use')] }, CSV],
    [{ experimental: { policies: [readRule('*:private/*', 'deny', 'permission')] } }, [TOP]],
    [{ policies: [readRule('*', 'deny', 'provider.use'), readRule('shell:*', 'deny', 'tool.use')] }, []],
  ])('%j hides %j', async (settings, hidden) => {
    expect(await findHidden({ 'opencode.json': json(settings) })).toEqual(hidden);
  });

  test("a project's permissions override the user's, but its policies do not", async () => {
    const create = (effect) =>
      json({ permissions: [readRule('*.csv', effect)], policies: [readRule('read:private/*', effect, 'tool.use')] });
    const files = { '~/.config/opencode/opencode.json': create('deny'), 'opencode.json': create('allow') };
    expect(await findHidden(files)).toEqual([TOP]);
  });

  test('a folder with allowed files is not excluded, so it is still watched', () => {
    write({ 'opencode.json': json({ permissions: [readRule('*'), readRule('*.ts', 'allow')] }) });
    expect(new Exclusions(disk.path(ROOT), { ignore: [] }).getExclusionReason('src', true)).toBeUndefined();
  });

  test('a pattern with many wildcards does not backtrack', async () => {
    const settings = json({ permissions: [readRule(`${'*a'.repeat(30)}*b`)] });
    write({ 'opencode.json': settings, ['a'.repeat(200)]: '', [`${'a'.repeat(200)}b`]: '' });
    expect([...(await list()).skipped.keys()]).toEqual([`${'a'.repeat(200)}b`]);
  });
});

describe('settings that cannot be read', () => {
  test.each([
    ['.claude/settings.json', '{\n"env": { "KEY": SECRET }\n}', 'invalid JSON at line 2'],
    [
      '.claude/settings.local.json',
      '{ "permissions": { "deny": "Read(SECRET)" } }',
      'invalid value at permissions.deny',
    ],
    ['~/.claude/settings.json', '[]', 'invalid value at the top level'],
    ['~/.codex/config.toml', 'a = 1\nkey = SECRET', 'invalid TOML at line 2'],
    ['~/.gemini/policies/a.toml', policy('(SECRET'), 'unsupported syntax in an argsPattern'],
    ['~/.gemini/policies/a.toml', policy('(.|.)*SECRET'), 'an argsPattern is too slow to match'],
    ['opencode.json', json({ permission: { read: 'SECRET' } }), 'invalid value at permission'],
    ['~/.copilot/settings.json', Buffer.alloc(99), 'not text'],
  ])('%s holds back every file, and the warning gives the cause without the text', async (path, text, cause) => {
    write({ [path]: text });
    const { entries, warnings } = await list();
    expect(entries.size).toBe(0);
    expect(warnings).toEqual([expect.stringContaining(`${path.replace('~', '')} cannot be read (${cause})`)]);
    expect(warnings[0]).not.toContain('SECRET');
  });

  test('in a subfolder, they hold back only that subfolder', async () => {
    write({ 'src/opencode.json': '{' });
    expect([...(await list()).entries.keys()].sort()).toEqual(OUTSIDE_SRC);
  });

  test('a settings folder that is a broken link holds back every file', async () => {
    disk.sh('ln -s dotfiles/claude home/.claude');
    expect((await list()).entries.size).toBe(0);
    rmSync(disk.path('home/.claude'));
    expect((await list()).entries.size).toBe(PATHS.length);
  });

  test.each(['.claude/settings.json', '.claude', '.gemini/policies'])('so does ~/%s without permission', (path) => {
    write({ '~/.claude/settings.json': '{}', '~/.gemini/policies/a.toml': '' });
    disk.sh(`chmod 000 home/${path}`);
    const { stdout, stderr } = runUnprivileged(disk, ['files', '--json', '-C', ROOT]);
    disk.sh(`chmod 700 home/${path}`);
    expect(JSON.parse(stdout).files).toEqual([]);
    expect(stderr).toContain(`${path} cannot be read (permission denied)`);
  });
});

test('a warning names the rule that hides every file', async () => {
  write({ '~/.claude/settings.json': deny('Read(~/work/**)') });
  expect((await list()).warnings).toEqual([
    expect.stringContaining('Every file is hidden (denied by Read(~/work/**) in ~/.claude/settings.json).'),
  ]);
});
