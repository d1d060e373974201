import type { Pick } from '../selection/picks.js';
import type { Workspace } from './workspace.js';

/** Picks for the declarations that `pick` uses. `files` are the files that it reaches. */
export async function dependenciesOf(workspace: Workspace, pick: Pick, files: readonly string[]): Promise<Pick[]> {
  const imported = await workspace.query((index) => files.flatMap((path) => index.records.get(path)?.edges ?? []));
  const paths = new Set(imported.map(({ to }) => to).filter((path) => !files.includes(path)));
  return Array.from(paths, (name) => ({ name, kind: 'path', level: 'map', dependencyOf: [pick.name] }));
}
