import { checkAgents, type DoctorCheck } from '../../agents/doctor-checks.js';
import { requestFromServer } from '../../agents/server.js';
import { formatColumns } from '../../base/columns.js';
import { getErrorMessage } from '../../base/errors.js';
import { abbreviateNumber, formatNumber, pluralize } from '../../base/format.js';
import { getPackageVersion } from '../../base/package-files.js';
import { DEFAULT_SESSION, getSessionPaths } from '../../base/session-paths.js';
import { describeStalePresets } from '../../session/presets.js';
import { getOwnRevisions } from '../../session/tasks/prompt-context.js';
import type { Project } from '../../workspace/project.js';
import type { Report, Scope } from '../scope.js';

/** The first index can take minutes, and `doctor` does not wait that long. */
const INDEX_WAIT_MS = 5000;
const STATE_SYMBOLS = { ok: '✓', note: '·', problem: '✗' } as const;

/** The `doctor` command: checks the project, the index, the context and each agent. Exits with 1 if a check fails. */
export async function doctor(scope: Scope): Promise<Report> {
  const host = await scope.host({ lenient: true, indexTimeoutMs: INDEX_WAIT_MS });
  const { project } = host;
  const { root } = project;
  const getRevision = async (name: string, conversation: string = ''): Promise<string> => {
    const session = await host.openDraftSession(name);
    const { revision } = await session.writeContext();
    return (await getOwnRevisions(session, [conversation])).get(conversation) ?? revision;
  };
  const checks: DoctorCheck[] = [
    { subject: 'version', state: 'ok', detail: `codebase-tui ${getPackageVersion()} on Node ${process.versions.node}` },
    await runCheck('project', async () => {
      await project.scan();
      return `${root}, ${pluralize(project.files.paths.length, 'file')}`;
    }),
    await runCheck('index', () => describeIndex(project)),
    await runCheck('context', () => describeContext(scope)),
    ...(await checkPresets(scope)),
    await checkServer(getSessionPaths(root, scope.options.session ?? DEFAULT_SESSION).folder),
    ...(await checkAgents(root, getRevision)),
  ];
  for (const detail of new Set(scope.notices())) {
    if (!checks.some((check) => check.detail === detail)) checks.push({ subject: 'notice', state: 'problem', detail });
  }
  const ok = checks.every(({ state }) => state !== 'problem');
  const rows = checks.map(({ subject, state, detail }) => [`${STATE_SYMBOLS[state]} ${subject}`, detail]);
  return { json: { ok, checks }, text: formatColumns(rows), exitCode: ok ? 0 : 1 };
}

async function runCheck(subject: string, describe: () => Promise<string>): Promise<DoctorCheck> {
  try {
    return { subject, state: 'ok', detail: await describe() };
  } catch (error) {
    return { subject, state: 'problem', detail: getErrorMessage(error) };
  }
}

async function describeIndex(project: Project): Promise<string> {
  if (!(await project.waitForIndex(INDEX_WAIT_MS))) return 'Incomplete. Run `codebase-tui index` to finish it.';
  const { folder, bytes } = project.index.storage;
  if (!folder) return 'In memory only, because no cache folder is writable.';
  return `Up to date, ${abbreviateNumber(bytes)}B in ${folder}`;
}

async function describeContext(scope: Scope): Promise<string> {
  const session = await scope.session({ lenient: true });
  const { revision, tokens } = await session.writeContext();
  return `Session ${session.name}, ${pluralize(session.state.picks.length, 'pick')}, ${formatNumber(tokens)} tokens, revision ${revision}`;
}

async function checkPresets(scope: Scope): Promise<DoctorCheck[]> {
  // If the session fails to open, the context check reports that.
  const lines = await scope.session({ lenient: true }).then(describeStalePresets, () => []);
  return lines.map((detail) => ({ subject: 'preset', state: 'note', detail }));
}

async function checkServer(sessionFolder: string): Promise<DoctorCheck> {
  if (await requestFromServer(sessionFolder, 'revision', null))
    return { subject: 'watcher', state: 'ok', detail: 'A pane, watch or MCP server is running.' };
  const detail = 'No pane is running. Hooks update the context themselves, which is slower.';
  return { subject: 'watcher', state: 'note', detail };
}
