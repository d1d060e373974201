import { groupBy, sumBy } from '../base/collections.js';
import { compareCodeUnits } from '../base/paths.js';
import { quantizeWeight, type WeightedFile } from './file-weights.js';

/** A folder that the graph summary lists as one module. */
export interface FolderModule {
  folder: string;
  /** The module's files, in the order of the input. */
  members: WeightedFile[];
  /** Whether some subfolders are separate modules, so that `members` are only the remaining files. */
  isRemainder?: boolean;
}

/** Shares of the total weight. A heavier folder is split into subfolders, and a lighter one stays in its parent. */
const WEIGHT_SHARES = { splitAbove: 1 / 4, mergeBelow: 1 / 30 };

/** Groups files into modules by folder, splitting the heavy folders. Returns the heaviest module first. */
export function groupIntoModules(files: readonly WeightedFile[]): FolderModule[] {
  const total = sumWeights(files);
  const splitFolder = (folder: string, members: readonly WeightedFile[]): FolderModule[] => {
    const modules: FolderModule[] = [];
    const remainder = new Set<WeightedFile>();
    for (const [subfolder, group] of groupBy(members, ({ path }) => getDirectSubfolder(folder, path))) {
      const share = sumWeights(group) / total;
      if (subfolder === folder || (folder !== '' && share < WEIGHT_SHARES.mergeBelow))
        for (const file of group) remainder.add(file);
      else if (share > WEIGHT_SHARES.splitAbove) modules.push(...splitFolder(subfolder, group));
      else modules.push({ folder: subfolder, members: group });
    }
    if (remainder.size === 0) return modules;
    const isRemainder = modules.length > 0 && folder !== '';
    return [...modules, { folder: folder || '.', members: members.filter((file) => remainder.has(file)), isRemainder }];
  };
  return splitFolder('', files)
    .map((module) => ({ module, weight: quantizeWeight(sumWeights(module.members)) }))
    .sort((a, b) => b.weight - a.weight || compareCodeUnits(a.module.folder, b.module.folder))
    .map(({ module }) => module);
}

function getDirectSubfolder(folder: string, path: string): string {
  const end = path.indexOf('/', folder.length + 1);
  return end === -1 ? folder : path.slice(0, end);
}

function sumWeights(files: readonly WeightedFile[]): number {
  return sumBy(files, ({ weight }) => weight);
}
