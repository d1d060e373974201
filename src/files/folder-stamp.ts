import { statfsSync } from 'node:fs';
import { tryOrUndefined } from '../base/try-or-undefined.js';
import { computeStamp, getMsUntilStampIsStable, getStampTick, tryStat } from './entry.js';

/** Linux's numbers for ext, Btrfs, XFS, ZFS, F2FS, tmpfs and overlayfs. */
const LOCAL_FILE_SYSTEMS = new Set([0xef53, 0x9123683e, 0x58465342, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630]);

const reliabilityByDevice = new Map<number, boolean>();

/** A folder's stamp, taken before its names are read. */
export interface FolderStamp {
  /** Undefined if a change right after this could leave it the same. Empty if there is no such folder. */
  stamp: string | undefined;
  /** Whether the same stamp proves the same names. On FAT disks and some mounts, it does not. */
  coversNames: boolean;
}

/** With `readSince`, the names were read earlier, at some point after that time. */
export function readFolderStamp(folder: string, readSince?: number): FolderStamp {
  const stats = tryStat(folder);
  if (!stats) return { stamp: '', coversNames: true };
  const isNewerThanNames = readSince !== undefined && stats.ctimeMs > readSince - getStampTick(stats);
  if (isNewerThanNames || getMsUntilStampIsStable(stats) > 0) return { stamp: undefined, coversNames: false };
  if (!reliabilityByDevice.has(stats.dev)) reliabilityByDevice.set(stats.dev, isOnLocalDisk(folder, stats.dev));
  return { stamp: computeStamp(stats), coversNames: reliabilityByDevice.get(stats.dev) === true };
}

function isOnLocalDisk(folder: string, device: number): boolean {
  // macOS has no fixed numbers for its file systems, but its startup disk is always APFS.
  if (process.platform === 'darwin') return device === tryStat('/Users')?.dev;
  return (
    process.platform === 'linux' && LOCAL_FILE_SYSTEMS.has(tryOrUndefined(() => statfsSync(folder).type >>> 0) ?? 0)
  );
}
