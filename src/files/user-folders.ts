import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';

const PRODUCT = 'codebase-tui';

/** Where the indexes of all projects are kept. */
export function userCacheFolder(): string {
  const chosen = process.env.CODEBASE_TUI_CACHE_DIR;
  return chosen ? resolve(chosen) : platformFolder('XDG_CACHE_HOME', '.cache', 'Library/Caches', 'LOCALAPPDATA');
}

export function userConfigFile(): string {
  return join(platformFolder('XDG_CONFIG_HOME', '.config', 'Library/Application Support', 'APPDATA'), 'config.json');
}

export function expandHome(path: string): string {
  return /^~($|[\\/])/.test(path) ? join(homedir(), path.slice(1)) : path;
}

function platformFolder(xdgVariable: string, onLinux: string, onMac: string, windowsVariable: string): string {
  const named = process.env[xdgVariable] || (process.platform === 'win32' && process.env[windowsVariable]);
  if (named && isAbsolute(named)) return join(named, PRODUCT);
  return join(homedir(), process.platform === 'darwin' ? onMac : onLinux, PRODUCT);
}
