import { join } from 'node:path';
import { STATE_FOLDER } from '../../base/session-paths.js';
import { prepareStateFolder } from '../../files/state-folder.js';
import type { Agent, ConversationRef } from '../agent.js';
import { findMainRoot, findWorkingRoot, inheritSession } from '../worktree.js';
import { type ConversationRecord, createConversationRecord, getRecordPath, readConversationRecord } from './records.js';

/** Loads or creates the record of the conversation that called a hook, with `root` set to the agent's checkout. */
export async function openConversationRecord(
  agent: Agent,
  project: string,
  session: string,
  { conversation, cwd, forkOf }: ConversationRef,
): Promise<ConversationRecord> {
  const root = findWorkingRoot(project, cwd);
  const mainRoot = findMainRoot(project);
  // This also saves the paths of the user's ignore rules, for a server that was started without the same environment.
  prepareStateFolder(root, join(root, STATE_FOLDER));
  await inheritSession(root, mainRoot, session);
  const record =
    readConversationRecord(mainRoot, getRecordPath(mainRoot, agent.name, conversation)) ??
    createConversationRecord(mainRoot, conversation, session);
  const fork = record.fork ?? (forkOf ? { parent: forkOf } : undefined);
  return { ...record, session, root, cwd: cwd || root, fork };
}
