import type { AssistRequest } from '../src/workspace/tools/assist.js';
import { Workspace } from '../src/workspace/workspace.js';

/** For the after-tool hook, which ends the process once it has answered. */
export function assistSearch({ root, ...request }: AssistRequest & { root: string }): Promise<string | undefined> {
  const workspace = new Workspace(root);
  workspace.scanOnce = true;
  return workspace.tools.assistSearch(request);
}
