import { childOf, isWithin } from '../../base/paths.js';
import type { Project } from '../language.js';
import type { Bundle } from './bundle.js';

/** Finds the file of a constant, seen from inside some modules, innermost first. */
export type Autoloader = (constant: string, nesting: readonly string[]) => string | undefined;

/** Zeitwerk's rule: below each of its roots, a file's path is the name of the constant that it defines. */
export function createAutoloader(project: Project, bundles: readonly Bundle[]): Autoloader {
  const files = new Map<string, string>();
  for (const { folder, isRails, usesZeitwerk } of bundles) {
    const settings = isRails ? project.read(childOf(folder, 'config/application.rb')) : undefined;
    const loadsLib =
      usesZeitwerk || /^[^#\n]*(?:autoload_lib|_load_paths.*\blib\b|autoload_paths.*\blib\b)/m.test(settings ?? '');
    if (!isRails && !loadsLib) continue;
    for (const path of project.paths.filter((path) => path.endsWith('.rb') && isWithin(folder, path))) {
      const [, app, name] =
        /^(?:(app)\/[^/]+(?:\/concerns)?|lib)\/(.+)\.rb$/.exec(path.slice(childOf(folder, '').length)) ?? [];
      if (name && (app ? isRails : loadsLib) && !files.has(keyOf(name))) files.set(keyOf(name), path);
    }
  }

  return (constant, nesting) => {
    if (files.size === 0) return undefined;
    const names = constant.split('::').filter(Boolean);
    for (const scope of [...(constant.startsWith('::') ? [] : nesting), '']) {
      for (let length = names.length; length > 0; length--) {
        const file = files.get(keyOf([...scope.split('::'), ...names.slice(0, length)].filter(Boolean).join('/')));
        if (file) return file;
      }
    }
    return undefined;
  };
}

/** Without case and underscores, `HTMLParser` and `html_parser` agree whatever the project's inflections are. */
function keyOf(name: string): string {
  return name.replaceAll('_', '').toLowerCase();
}
