import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { changes } from '../../../src/operations/review/changes.js';
import { prepareRevert, toRevertRequest } from '../../../src/operations/review/revert.js';
import { openReview } from '../support.js';

/** The file system's clock lags by up to one tick, so a folder could seem older than a turn that it was made in. */
const CLOCK_TICK_MS = 12;

export const makeLines = (name, count = 30) =>
  Array.from({ length: count }, (_, at) => `${name} line ${at + 1}\n`).join('');

/** Reads every folder, every file's mode and bytes, and every link's target, without the product's code. */
export function readTree(root, folder = '', tree = {}) {
  for (const name of readdirSync(join(root, folder)).filter((each) => !['.git', '.codebase'].includes(each))) {
    const path = join(folder, name);
    const stats = lstatSync(join(root, path));
    if (stats.isDirectory()) Object.assign(readTree(root, path, tree), { [path]: 'folder' });
    else if (stats.isSymbolicLink()) tree[path] = `link ${readlinkSync(join(root, path))}`;
    else tree[path] = `${(stats.mode & 0o777).toString(8)} ${readFileSync(join(root, path), 'latin1')}`;
  }
  return tree;
}

/** Creates a project whose turns can be run and reverted in this process. */
export function openRevertible(files, options) {
  const project = openReview(files, options);
  const { host, review, prompt, endTurn, runOperation, root, sh } = project;
  const prepare = async (request, planOptions = { problems: false }) =>
    prepareRevert(await host.session(), request.kind ? request : toRevertRequest(request), planOptions);
  /** Plans a revert of the lines of a shown diff that `isSelected` accepts. */
  const prepareLines = async (name, path, isSelected = () => true) => {
    const diff = await review.getDiff(name, { audience: 'user', symbols: false });
    const file = diff.files.find((each) => each.path === path);
    const part = file.hunks.flatMap(({ lines }) => lines).filter(({ sign, text }) => isSelected(sign + text));
    return prepare({ kind: 'shown', diff, selections: [{ file, part }] });
  };
  return {
    ...project,
    prepare,
    prepareLines,
    tree: () => readTree(root),
    /** Runs a turn in which the agent runs a shell script, or a function. */
    async runTurn(work, conversation) {
      await sleep(CLOCK_TICK_MS);
      await prompt(conversation);
      await sleep(CLOCK_TICK_MS);
      if (typeof work === 'string') sh(work);
      else await work();
      await endTurn(conversation);
    },
    revert: async (target = {}, details) => (await prepare(target)).apply(details),
    revertLines: async (...selection) => (await prepareLines(...selection)).apply(),
    listHunkIds: async (turn) =>
      (await runOperation(changes, { turn })).json.files.flatMap(({ hunks }) => hunks.map(({ id }) => id)),
  };
}
