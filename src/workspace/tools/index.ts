import { CodeToolSet } from '../outlines.js';
import type { Workspace } from '../workspace.js';

export type Telemetry = (event: { type: 'hit' | 'skip' | 'error' }) => void;

/** The tools that an agent gets. */
export class Tools {
  constructor(private readonly workspace: Workspace) {}

  /** Outlines and items of the files that count. A path is tried from `cwd`, then from the root. */
  async code(cwd?: string): Promise<CodeToolSet> {
    const workspace = await this.workspace.indexed();
    const { root, files, index } = workspace;
    const locate = async (typed: string): Promise<string> => {
      await workspace.scan();
      return files.file(typed, cwd);
    };
    return new CodeToolSet({
      workspacePath: root,
      source: { root, locate, outline: (path) => index.recovering(() => index.outline(path)) },
    });
  }
}
