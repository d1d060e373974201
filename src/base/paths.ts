// Project paths are relative to the root and use `/`. The root itself is the empty string.

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** With its dot, or empty. A leading dot starts a name, not an extension. */
export function extensionOf(path: string): string {
  const dot = path.lastIndexOf('.');
  return dot > path.lastIndexOf('/') + 1 ? path.slice(dot) : '';
}

export function childOf(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}

/** Whether `path` is `folder` or lies below it. */
export function isWithin(folder: string, path: string): boolean {
  return folder === '' || (path.startsWith(folder) && (path.length === folder.length || path[folder.length] === '/'));
}

/** The folders above a path, nearest first, ending with the root. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let current = path; current !== ''; ) {
    current = folderOf(current);
    folders.push(current);
  }
  return folders;
}

export function depthOf(path: string): number {
  return path === '' ? 0 : path.split('/').length;
}

/** Code-unit order, which unlike `localeCompare` is the same on every machine. */
export function byCodeUnit(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
