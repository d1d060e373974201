import { UserError } from '../../base/errors.js';
import { readGatedText } from '../../files/read.js';
import type { PaneModel } from '../model.js';
import type { ActionOutcome } from '../protocol/actions.js';
import type { RowId } from '../row-id.js';
import { parseRowSubject } from '../row-subject.js';
import { bold } from '../styled-line.js';
import { buildEntrySection, createRemarkEntry, createTextEntry } from '../views/entries.js';

/** Redacts a file's secrets again if they are being sent. Otherwise opens a page that lists them and asks to send. */
export async function hideSecretsOrConfirmSending(model: PaneModel, id: RowId): Promise<ActionOutcome> {
  const { project } = model;
  const subject = parseRowSubject(id);
  if (subject.kind !== 'file' && subject.kind !== 'fragment')
    throw new UserError('Move the cursor to a project file first.');
  const { path } = subject;
  if (project.reader.allowsSecrets(path)) {
    await updateSecretsOverride(model, path, false);
    return { message: 'Secrets in this file are no longer sent.' };
  }
  const read = readGatedText(project.root, path);
  const withheldReasons = 'problem' in read && read.withheld ? [read.problem] : [];
  const secrets = 'text' in read ? read.redactions.map(({ line, rule }) => `line ${line}: ${rule}`) : withheldReasons;
  if (secrets.length === 0) return { message: 'No secrets found in this file.' };
  const entries = [
    { line: [bold("Send this file's secrets")], action: { kind: 'sendSecrets', path } as const },
    createRemarkEntry(`Whenever ${path} is picked whole, the agent and its provider receive them. Esc cancels.`),
    ...buildEntrySection('Secrets found', secrets.map(createTextEntry)),
  ];
  return { open: model.storeOutputPage({ title: 'Secrets', entries }) };
}

/** Allows a file's secrets to be sent unredacted, and rewrites the context. */
export async function allowFileSecrets(model: PaneModel, path: string): Promise<ActionOutcome> {
  await updateSecretsOverride(model, path, true);
  return { message: 'Secrets in this file are now sent. x stops that.' };
}

async function updateSecretsOverride({ project, session }: PaneModel, path: string, allowed: boolean): Promise<void> {
  const { setSecretsAllowed } = await import('../../workspace/secrets-override.js');
  await setSecretsAllowed(project, path, allowed);
  await session.writer.write();
}
