// Global setup: installs the working tree's package outside the checkout, in each way that a user might.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { REFUSED_NODES, SUPPORTED_NODES } from './nodes.js';

const CHECKOUT = join(import.meta.dirname, '..', '..', '..');
const BUILD_TOOLS = ['cc', 'c++', 'gcc', 'g++', 'clang', 'make', 'cmake', 'cargo', 'python', 'python3'];

export default async function setup({ provide }) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'cbt-package-')));
  // A synchronous removal would block vitest for so long that it reports its worker as stuck.
  const remove = () => rm(scratch, { recursive: true, force: true });
  try {
    const nodes = {};
    for (const release of [...SUPPORTED_NODES, ...REFUSED_NODES]) nodes[release] = await installNode(scratch, release);
    provide('nodes', nodes);
    provide('installs', await installEveryWay(scratch, nodes));
  } catch (error) {
    await remove();
    throw error;
  }
  return remove;
}

/** Installs from a clone, a tarball and a git URL. Compilers are replaced by failing stubs, so none can be needed. */
async function installEveryWay(scratch, nodes) {
  const url = pathToFileURL(await commitWorkingTree(makeFolder(scratch, 'origin'))).href;
  const noTools = makeFolder(scratch, 'no-tools');
  for (const tool of BUILD_TOOLS) writeFileSync(join(noTools, tool), '#!/bin/sh\nexit 127\n', { mode: 0o755 });
  const npm = (major, cwd, ...args) =>
    run(cwd, ['npm', ...args, '--prefer-offline', '--loglevel=error'], [noTools, dirname(nodes[major])]);

  async function installAsDependency(name, major, source) {
    const project = makeNpmProject(scratch, name);
    await npm(major, project, 'install', source);
    return { project, executable: join(project, 'node_modules', '.bin', 'codebase-tui') };
  }

  async function installGlobally(name, major, cwd, source) {
    const prefix = makeFolder(scratch, name);
    await npm(major, cwd, 'install', '--global', '--prefix', prefix, source);
    return { executable: join(prefix, 'bin', 'codebase-tui') };
  }

  async function installFromClone() {
    const clone = makeFolder(scratch, 'clone');
    await run(clone, ['git', 'clone', '-q', url, '.']);
    const linked = await installGlobally('linked', 20, clone, '.');
    const packed = makeFolder(scratch, 'packed');
    await npm(20, clone, 'pack', '--pack-destination', packed);
    const tarball = join(packed, readdirSync(packed)[0]);
    return { 'a fresh clone': linked, 'the tarball': await installAsDependency('from-tarball', 24, tarball) };
  }

  const results = await Promise.allSettled([
    installFromClone(),
    installAsDependency('from-url', 20, `git+${url}`).then((install) => ({ 'a git URL': install })),
    installGlobally('global-from-url', 24, scratch, `git+${url}`).then((install) => ({
      'a git URL, globally': install,
    })),
  ]);
  for (const { reason } of results) if (reason) throw reason;
  return Object.assign({}, ...results.map(({ value }) => value));
}

async function installNode(scratch, release) {
  const folder = makeNpmProject(scratch, `node-${release}`);
  await run(folder, ['npm', 'install', `node@${release}`, '--prefer-offline']);
  return join(folder, 'node_modules', 'node', 'bin', 'node');
}

async function commitWorkingTree(folder) {
  const listed = await run(CHECKOUT, ['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const path of listed.split('\0').slice(0, -1)) {
    if (existsSync(join(CHECKOUT, path))) cpSync(join(CHECKOUT, path), join(folder, path));
  }
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.test', '-c', 'commit.gpgSign=false'];
  await run(folder, ['git', 'init', '-q']);
  await run(folder, ['git', 'add', '-Af']);
  await run(folder, ['git', ...identity, 'commit', '-qm', 'Snapshot']);
  return folder;
}

/** Runs a command as a user's shell would, without the variables and PATH entries that `npm run` adds. */
async function run(cwd, [program, ...args], firstOnPath = []) {
  const inheritedVariable =
    /^(npm_(package|lifecycle|config_(local_prefix|prefix|global_prefix))|NODE_ENV$|GIT_|INIT_CWD$)/;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !inheritedVariable.test(name)));
  const path = process.env.PATH.split(delimiter).filter((folder) => !folder.endsWith(join('node_modules', '.bin')));
  env.PATH = [...firstOnPath, ...path].join(delimiter);
  return (await promisify(execFile)(program, args, { cwd, env, maxBuffer: 1 << 26 })).stdout;
}

function makeNpmProject(scratch, name) {
  const folder = makeFolder(scratch, name);
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }\n');
  return folder;
}

function makeFolder(scratch, name) {
  mkdirSync(join(scratch, name));
  return join(scratch, name);
}
