import { onTestFinished } from 'vitest';
import { openWorkspace } from '../../src/index.js';
import { makeProject } from './project.js';

/** A project with its workspace open until the test ends. */
export async function openProject(files, { git, ...options } = {}) {
  const project = makeProject(files, { git });
  const workspace = await openWorkspace(project.root, options);
  onTestFinished(() => workspace.close());
  return { project, workspace, tools: workspace.tools };
}
