import picomatch from 'picomatch';
import { childOf, folderOf, isWithin } from '../../../base/paths.js';
import { type Json, type Manifests, objectIn, pathFrom, remembered, stringIn, stringsIn } from './manifests.js';

export interface Package {
  folder: string;
  manifest: Json;
}

const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'];

/** The project's own packages, and which of them an install would link under a name. */
export class Packages {
  private readonly chains = new Map<string, readonly Package[]>();
  private readonly workspaces = new Map<string, ReadonlyMap<string, Package>>();

  constructor(private readonly manifests: Manifests) {}

  all(): Package[] {
    return [...this.manifests.byFolder().keys()].flatMap((folder) => this.at(folder) ?? []);
  }

  /** The packages that hold a folder, nearest first. */
  around(folder: string): readonly Package[] {
    return remembered(this.chains, folder, () => {
      const above = folder === '' ? [] : this.around(folderOf(folder));
      const path = childOf(folder, 'package.json');
      const manifest = this.manifests.project.has(path) ? this.manifests.read(path) : undefined;
      return manifest ? [{ folder, manifest }, ...above] : above;
    });
  }

  /** The package of this project that `name` means in a folder. */
  linked(folder: string, name: string): Package | undefined {
    const [own] = this.around(folder);
    if (own?.manifest.name === name && own.manifest.exports) return own;
    const { range = '', by } = this.dependency(folder, name) ?? {};
    const path = /^(?:(?:file|link|portal):|workspace:(?=\.)|(?=\.\.?\/))(.*)/.exec(range)?.[1];
    if (by && path !== undefined) return this.at(pathFrom(by.folder, path));
    const aliased = /^workspace:(@?[^@]+)@/.exec(range)?.[1];
    for (let above = folder; ; above = folderOf(above)) {
      const member = this.membersOf(above).get(aliased ?? name);
      if (member) return canLink(range, stringIn(member.manifest.version)) ? member : undefined;
      if (above === '') return undefined;
    }
  }

  /** The nearest manifest that asks for a package, and the version that it asks for. */
  dependency(folder: string, name: string): { range: string; by: Package } | undefined {
    for (const by of this.around(folder)) {
      for (const field of DEPENDENCY_FIELDS) {
        const range = stringIn(objectIn(by.manifest[field])[name]);
        if (range !== undefined) return { range, by };
      }
    }
    return undefined;
  }

  private at(folder: string): Package | undefined {
    return this.around(folder).find((found) => found.folder === folder);
  }

  private membersOf(root: string): ReadonlyMap<string, Package> {
    return remembered(this.workspaces, root, () => {
      const members = new Map<string, Package>();
      const patterns = this.workspacePatterns(root);
      const globs = (negated: boolean): string[] =>
        patterns
          .filter((one) => one.startsWith('!') === negated)
          .map((one) => pathFrom('', one.replace(/^!/, '')) || '.');
      if (globs(false).length === 0) return members;
      const isMember = picomatch(globs(false), { ignore: globs(true) });
      const isPnpm = this.manifests.project.has(childOf(root, 'pnpm-workspace.yaml'));
      for (const folder of this.manifests.byFolder().keys()) {
        if (!isWithin(root, folder)) continue;
        const inside = folder.slice(root.length).replace(/^\//, '');
        const member = (inside === '' ? isPnpm || patterns.includes('.') : isMember(inside))
          ? this.at(folder)
          : undefined;
        const name = stringIn(member?.manifest.name);
        if (member && name && !members.has(name)) members.set(name, member);
      }
      return members;
    });
  }

  private workspacePatterns(root: string): string[] {
    const { project } = this.manifests;
    const [pnpm, lerna] = [childOf(root, 'pnpm-workspace.yaml'), childOf(root, 'lerna.json')];
    const workspaces = this.at(root)?.manifest.workspaces;
    return [
      ...stringsIn(workspaces),
      ...stringsIn(objectIn(workspaces).packages),
      ...(project.has(pnpm) ? pnpmPatterns(project.read(pnpm) ?? '') : []),
      ...(project.has(lerna) ? stringsIn(this.manifests.read(lerna)?.packages) : []),
    ];
  }
}

/** `@scope/name` or `name`, from a specifier that may go on to a path inside the package. */
export function packageNameOf(specifier: string): string {
  return specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
}

/** A range that asks for another source or another major version is installed from outside, member or not. */
function canLink(range: string, version: string | undefined): boolean {
  if (/^(npm|jsr|git[+\w]*|github|https?):/.test(range)) return false;
  const major = /^[\^~=]?(\d+)[\w.-]*$/.exec(range)?.[1];
  return major === undefined || version === undefined || version.startsWith(`${major}.`);
}

/** The `packages` list, in either of YAML's two styles. */
function pnpmPatterns(yaml: string): string[] {
  const list = /^["']?packages["']?:\s*(\[[^\]]*\]|(?:-.*\s*)+)/m.exec(yaml.replace(/(^|\s)#.*/g, ''))?.[1] ?? '';
  const items = list.startsWith('[') ? list.slice(1, -1).split(',') : list.split('\n');
  return items
    .map((item) =>
      item
        .trim()
        .replace(/^-\s*/, '')
        .replace(/^["']|["']$/g, ''),
    )
    .filter(Boolean);
}
