import { messageOf } from '../src/base/errors.js';
import { counted } from '../src/base/wording.js';
import { fromRoot } from '../src/files/inside.js';
import { savedSessions } from '../src/selection/session-file.js';
import type { Workspace } from '../src/workspace/workspace.js';
import type { Invocation, Report } from './invocation.js';
import { aligned } from './output.js';

interface SessionRow {
  name: string;
  picks?: number;
  budget?: number;
  context?: string;
  problem?: string;
}

export async function run(invocation: Invocation): Promise<Report> {
  const workspace = await invocation.workspace();
  if (invocation.options.from !== undefined) await invocation.session();
  const sessions = await Promise.all(savedSessions(workspace.root).map((name) => describe(workspace, name)));
  const rows = sessions.map(({ name, picks = 0, context = '', problem }) => [
    name,
    problem ?? counted(picks, 'pick'),
    context,
  ]);
  return { json: { sessions }, text: aligned(rows) || 'No session is saved yet. The first pick saves one.' };
}

async function describe(workspace: Workspace, name: string): Promise<SessionRow> {
  try {
    const { state, budget, file } = await workspace.draft(name);
    return {
      name,
      picks: state.enabledResources.size,
      budget,
      context: fromRoot(workspace.root, file.paths.context),
      problem: file.damage,
    };
  } catch (error) {
    return { name, problem: messageOf(error) };
  }
}
