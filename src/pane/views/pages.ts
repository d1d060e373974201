import { listConversations } from '../../agents/activity.js';
import { getErrorMessage } from '../../base/errors.js';
import { abbreviateNumber, formatList, pluralize } from '../../base/format.js';
import { DEFAULT_SESSION } from '../../base/session-paths.js';
import type { RenderedContext } from '../../context/rendered-context.js';
import { getConfigPresets } from '../../session/presets.js';
import { listSavedSessions } from '../../session/session-file.js';
import { buildChecksPage } from '../changes/checks.js';
import { buildHistoryPage } from '../changes/history-page.js';
import { buildProblemsPage } from '../changes/problems.js';
import type { PaneModel } from '../model.js';
import type { PageRequest } from '../protocol/requests.js';
import type { ListEntry, PanePage } from '../protocol/views.js';
import { bold, colorize, dim, plain } from '../styled-line.js';
import { buildDetailPage } from './detail.js';
import {
  attachRowData,
  buildEntrySection,
  buildTextEntries,
  createPathEntry,
  createRemarkEntry,
  createTextEntry,
} from './entries.js';
import { buildPickedPage } from './picked.js';
import { collectPaneErrors } from './status.js';

const MAX_CONTEXT_LINES = 20_000;

/** Builds the page that the screen has requested, with current marks. If that fails, the page shows the error. */
export async function buildPage(model: PaneModel, request: PageRequest): Promise<PanePage> {
  const page = await buildPageWithoutRowData(model, request).catch((error) => ({
    title: 'Error',
    entries: [createRemarkEntry(getErrorMessage(error))],
  }));
  return { ...page, entries: await attachRowData(model, page.entries) };
}

async function buildPageWithoutRowData(model: PaneModel, page: PageRequest): Promise<PanePage> {
  switch (page.kind) {
    case 'detail':
      return buildDetailPage(model, page.row);
    case 'output':
      return model.outputPage.page ?? { title: '', entries: [] };
    case 'context':
      return buildContextPage(model.session.rendered);
    case 'picked':
      return buildPickedPage(model);
    case 'presets':
      return buildPresetsPage(model);
    case 'sessions':
      return buildSessionsPage(model);
    case 'turns':
      return buildHistoryPage(model);
    case 'problems':
      return buildProblemsPage(model);
    case 'checks':
      return buildChecksPage(model);
    case 'notices':
      return buildNoticesPage(model);
  }
}

function buildContextPage(rendered: RenderedContext | undefined): PanePage {
  if (!rendered) return { title: 'Context', entries: [createRemarkEntry('Counting…')] };
  const entries = buildTextEntries(rendered.text, MAX_CONTEXT_LINES, 'press v to view everything');
  return { title: 'Context', caption: `${abbreviateNumber(rendered.tokens)} tokens`, entries };
}

function buildPresetsPage({ project }: PaneModel): PanePage {
  const entries = getConfigPresets(project.config.current).flatMap(({ name, picks, description }): ListEntry[] => {
    const pickNames = picks.map((pick) => pick.name);
    return [
      { line: [plain(name)], rightText: [dim(pluralize(picks.length, 'pick'))], action: { kind: 'loadPreset', name } },
      { line: [dim(`  ${description ?? formatList(pickNames, 3)}`)], hangingIndent: 2 },
    ];
  });
  if (entries.length === 0) entries.push(createRemarkEntry('No presets yet. Press n to save the current picks.'));
  return { title: 'Presets', entries };
}

function buildSessionsPage({ session }: PaneModel): PanePage {
  const conversations = listConversations(session.root);
  const names = new Set([DEFAULT_SESSION, ...listSavedSessions(session.root), session.name]);
  const entries = Array.from(names, (name): ListEntry => {
    const agents = new Set(conversations.filter((each) => each.session === name).map(({ agent }) => agent));
    const line = name === session.name ? [bold(name), dim('  current')] : [plain(name)];
    return { line, rightText: [dim([...agents].join(' '))], action: { kind: 'switchSession', name } };
  });
  return { title: 'Sessions', entries };
}

function buildNoticesPage(model: PaneModel): PanePage {
  const { project, session } = model;
  const { shortfall } = session.rendered ?? {};
  const { withheld = [], redacted = [], leftOut = [], remarks = [], noise = [] } = shortfall ?? {};
  const files = [...(session.rendered?.files ?? [])];
  const toSecretEntry = (text: string): ListEntry => {
    const row = files.find(([path]) => text.startsWith(`${path} (`) || text.startsWith(`${path}:`))?.[0];
    return { line: [plain(text)], hangingIndent: 0, row };
  };
  const errors = collectPaneErrors(model).map((error) => ({ line: [colorize('bad', error)] }));
  const unsentWarnings = (model.agents.statuses ?? [])
    .filter(({ unsentParts }) => unsentParts > 0)
    .map(({ agent, unsentParts }) => `${agent} is still missing ${pluralize(unsentParts, 'context part')}.`);
  const reduced = files.filter(([, outcome]) => outcome.reduced).map(([path]) => createPathEntry(path));
  const skipped = model.getSkippedFiles().map(({ path, reason }) => ({ line: [plain(path), dim(`  ${reason}`)] }));
  const entries = [
    ...buildEntrySection('Errors', errors),
    ...buildEntrySection('Warnings', [...unsentWarnings, ...remarks, ...project.index.warnings].map(createTextEntry)),
    ...buildEntrySection('Secrets withheld', withheld.map(toSecretEntry)),
    ...buildEntrySection('Secrets redacted', redacted.map(toSecretEntry)),
    ...buildEntrySection('Left out', leftOut.map(createTextEntry)),
    ...buildEntrySection('Shortened as noise', noise.map(createRemarkEntry)),
    ...buildEntrySection('Reduced to fit the budget', reduced, reduced.length + (shortfall?.reducedToFolderCount ?? 0)),
    ...buildEntrySection('Skipped', skipped),
  ];
  if (entries.length === 0) return { title: 'Notices', entries: [createRemarkEntry('No errors or warnings.')] };
  return { title: 'Notices', entries: entries.slice(1) };
}
