import { quote } from 'shell-quote';
import type { Outcome, Proposed } from '../../../components/protocol.js';
import { counted } from '../../../src/base/wording.js';
import { runLine } from '../../run-line.js';
import { textEntries } from './entries.js';
import type { Project } from './project.js';

export async function suggest(project: Project, task: string): Promise<Outcome> {
  const { files } = JSON.parse(await run(project, 'suggest', '--json', '--', task)) as {
    files: (Proposed & { path: string })[];
  };
  return { proposal: files.map(({ path, level, reasons }) => ({ name: path, level, reasons })) };
}

export async function accept({ session }: Project, picks: readonly Proposed[]): Promise<Outcome> {
  await session.enable(picks.map(({ name, level }) => ({ name, level })));
  return { message: `Added ${counted(picks.length, 'pick')}. u undoes it.` };
}

export async function pickBranch(project: Project): Promise<Outcome> {
  return { page: { title: 'This branch', entries: textEntries(await run(project, 'branch', '--apply'), 1000) } };
}

async function run({ workspace, session }: Project, ...words: string[]): Promise<string> {
  return (await runLine(`/codebase ${quote(words)}`, { root: workspace.root, session: session.name, workspace })).text;
}
