import { pluralize, truncate } from '../../base/format.js';
import type { PaneModel } from '../model.js';
import type { ActionOutcome } from '../protocol/actions.js';
import { plain } from '../styled-line.js';
import { buildEntrySection, buildTextEntries } from '../views/entries.js';
import { buildLocationEntry } from '../views/locations.js';

const MAX_OUTPUT_LINES = 20_000;
const MAX_HITS = 300;

/** Runs a slash command typed in the find line. Its hits, such as search results or callers, become a pickable list. */
export async function runFindLineCommand(model: PaneModel, line: string): Promise<ActionOutcome> {
  const { host, session, runCommandLine } = model;
  const { picks } = session.state;
  const scope = { root: session.root, session: session.name, host, caller: 'user' } as const;
  const { text, exitCode, hits } = await runCommandLine(line, scope);
  // The tree already shows a change of picks, so a page of output would only hide it.
  if (!exitCode && session.state.picks !== picks)
    return { message: `Updated: ${pluralize(model.pickCount, 'pick')}. u undoes it.` };
  const projectHits = (hits?.() ?? []).filter(({ file }) => model.project.files.entries.has(file));
  if (projectHits.length === 0 && !text.includes('\n'))
    return exitCode ? { error: text } : { message: text || 'Done.' };
  const hitEntries = projectHits.slice(0, MAX_HITS).map((hit) => {
    const read = hit.line === undefined ? undefined : model.readFileText(hit.file);
    const code = read && 'text' in read ? read.text.split('\n', hit.line).at(-1) : undefined;
    return buildLocationEntry(model, hit, code ? [plain(truncate(code.trim(), 80))] : []);
  });
  const list = buildEntrySection('Hits', await Promise.all(hitEntries), projectHits.length).slice(1);
  const entries = [...list, ...(list.length > 0 ? [{ line: [] }] : []), ...buildTextEntries(text, MAX_OUTPUT_LINES)];
  return { open: model.storeOutputPage({ title: line, entries }) };
}
