import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';

/** The installed package's folder. This module runs from dist/ when built and from src/base/ under test. */
export const PACKAGE_ROOT: string =
  basename(import.meta.dirname) === 'dist' ? dirname(import.meta.dirname) : join(import.meta.dirname, '..', '..');

export function getDistPath(name: string): string {
  return join(PACKAGE_ROOT, 'dist', name);
}

/** Loads a CommonJS module synchronously, so that a heavy dependency costs nothing until its first use. */
export function loadDependency<Module>(name: string): Module {
  return createRequire(join(PACKAGE_ROOT, 'package.json'))(name) as Module;
}

/**
 * Like `loadDependency`, for a module of many megabytes, and without a cache. `require` reads through a buffer of twice
 * the file's size. Once that is freed, glibc keeps twice as much again in each thread for the life of the process.
 */
export function loadLargeDependency<Module>(name: string): Module {
  const filename = createRequire(join(PACKAGE_ROOT, 'package.json')).resolve(name);
  const module = { exports: {} };
  const scope = { module, require: createRequire(filename), __filename: filename, __dirname: dirname(filename) };
  const { compileFunction } = process.getBuiltinModule('node:vm');
  compileFunction(readFileSync(filename).toString(), Object.keys(scope), { filename })(...Object.values(scope));
  return module.exports as Module;
}

export function getPackageVersion(): string {
  return loadDependency<{ version: string }>('./package.json').version;
}
