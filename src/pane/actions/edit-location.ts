import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { UserError } from '../../base/errors.js';
import { CONFIG_FILE } from '../../base/root.js';
import { applyIdentityDefaults, resolveIdentityFolders } from '../../identity/config.js';
import { getIdentityWriteError } from '../../identity/read.js';
import { parseLineFragment } from '../../picks/picks.js';
import type { PaneModel } from '../model.js';
import type { ActionOutcome } from '../protocol/actions.js';
import type { RowId } from '../row-id.js';
import { parseRowSubject } from '../row-subject.js';

/** Returns the file and line to edit for a row. With no identity file, prepares the location of the first one. */
export async function getEditLocation(model: PaneModel, id: RowId): Promise<ActionOutcome['edit']> {
  const { root, identity } = model.project;
  const subject = parseRowSubject(id);
  if (subject.kind === 'file') return { file: resolve(root, subject.path) };
  if (subject.kind === 'identity') return { file: identity.get(subject.name)?.path ?? prepareFirstIdentityFile(model) };
  if (subject.kind === 'group' && subject.pick.kind === 'resource') return { file: join(root, CONFIG_FILE) };
  if (subject.kind === 'group' && subject.pick.kind === 'path') return { file: resolve(root, subject.pick.name) };
  if (subject.kind !== 'fragment') throw new UserError('Move the cursor to a file first.');
  const match = (await model.loadSymbols(subject.path)).find(({ nodePath }) => nodePath === subject.fragment);
  const line = match?.symbol.startLine ?? parseLineFragment(subject.fragment)?.[0];
  return { file: resolve(root, subject.path), line };
}

function prepareFirstIdentityFile({ project }: PaneModel): string {
  const config = applyIdentityDefaults(project.config.current.identity ?? {});
  const folders = resolveIdentityFolders(config, project.root);
  const [name] = config.fileNames;
  if (name === undefined) throw new UserError('The config allows no identity file. Add a name to identity.fileNames.');
  const file = join(folders.project, name);
  const refusal = getIdentityWriteError(folders, file, '');
  if (refusal) throw new UserError(`${name} cannot be written: ${refusal}.`);
  mkdirSync(folders.project, { recursive: true });
  return file;
}
