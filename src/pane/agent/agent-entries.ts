import type { ConversationActivity } from '../../agents/activity.js';
import { formatList } from '../../base/format.js';
import type { PickLocation } from '../../session/enclosing-picks.js';
import type { PaneModel } from '../model.js';
import type { ListEntry } from '../protocol/views.js';
import { toGroupRowId } from '../row-subject.js';
import { dim, plain, type StyledLine } from '../styled-line.js';
import { attachRowData, buildEntrySection, createFileLineEntry, createPathEntry } from '../views/entries.js';
import { buildLocationEntry } from '../views/locations.js';

const MAX_LOCATIONS = 50;

/** Builds the enlarged Agent panel's list: open notes, hints, the files that the agent read, callers and tests. */
export async function buildAgentEntries(model: PaneModel): Promise<ListEntry[]> {
  const { hints, files } = model.agents;
  const { impact } = model.problems;
  const buildLocationSection = async <Location extends PickLocation>(
    title: string,
    all: readonly Location[],
    renderText: (location: Location) => StyledLine,
  ): Promise<ListEntry[]> => {
    const entries = all.slice(0, MAX_LOCATIONS).map((each) => buildLocationEntry(model, each, renderText(each)));
    return buildEntrySection(title, await Promise.all(entries), all.length);
  };
  const hinted = hints.flatMap(({ path, symbols }): PickLocation[] =>
    symbols.length > 0 ? symbols.map(({ name }) => ({ file: path, symbol: name })) : [{ file: path }],
  );
  const notes = model.session.notes
    .filter(({ done, otherConversation }) => !done && !otherConversation)
    .map(({ id, text }) => ({
      line: [plain(text.split('\n', 1)[0] ?? '')],
      row: toGroupRowId({ kind: 'note', name: `note:${id}` }),
    }));
  return attachRowData(model, [
    ...buildEntrySection('Open notes', notes),
    ...(await buildLocationSection('Hints', hinted, () => [])),
    ...buildEntrySection('Read by the agent', files.filter(({ read }) => read.length > 0).map(buildReadFileEntry)),
    ...(await buildLocationSection('Unchanged callers', impact.unchanged_callers, ({ of }) => [
      dim(`calls ${of.slice(of.indexOf('#') + 1)}`),
    ])),
    ...buildEntrySection('Tests to run', impact.tests.map(createPathEntry)),
  ]);
}

function buildReadFileEntry({ path, read }: ConversationActivity['files'][number]): ListEntry {
  const ranges = read.map(([first, last]) => `${first}-${last}`);
  return { ...createFileLineEntry(path, read[0]?.[0]), rightText: [dim(`lines ${formatList(ranges, 1)}`)] };
}
