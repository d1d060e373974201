import { messageOf } from '../base/errors.js';
import type { Agent } from './agent.js';
import { connectAgent } from './connect/connect.js';
import { connectedSession, detectAgents, hasPromptHook } from './connect/detect.js';
import { readFault } from './delivery/faults.js';
import { latestRecord } from './delivery/records.js';
import { AGENTS } from './table.js';

export { deliveryFolder, makeDeliveryFolder } from './delivery/folder.js';

export interface AgentStatus {
  agent: string;
  /**
   * Whether the conversation that prompted last holds all of this revision.
   * An agent that is `ready` reads context.md at each prompt, and does not tell us when.
   */
  state: 'sent' | 'pending' | 'ready';
  /** How many parts of this revision did not fit the agent's route. */
  waiting: number;
  /** Why the last hook failed, as one printable line. */
  fault?: string;
}

/** The agents that are connected to a session. It reads a few small files. */
export function agentStatuses(root: string, session: string, revision: string): AgentStatus[] {
  const connected = AGENTS.filter((agent) => connectedSession(root, agent) === session);
  return connected.map((agent) => statusOf(root, agent, session, revision));
}

export function statusOf(root: string, agent: Agent, session: string, revision: string): AgentStatus {
  const { name } = agent;
  if (!hasPromptHook(root, agent)) return { agent: name, state: 'ready', waiting: 0 };
  const record = latestRecord(root, name);
  const current = record?.session === session && record.revision === revision;
  const waiting = current ? record.waiting : 0;
  return { agent: name, state: current && waiting === 0 ? 'sent' : 'pending', waiting, fault: readFault(root, name) };
}

/** The names of the detected agents that are not yet connected to any session. */
export function connectableAgents(root: string): string[] {
  return unconnected(root).map(({ name }) => name);
}

/** Connects those agents to a session, and says in one line how that went. */
export async function connectDetected(root: string, session: string): Promise<{ ok: boolean; message: string }> {
  const agents = unconnected(root);
  const [first] = agents;
  if (!first) return { ok: false, message: 'No unconnected agent was found. Run codebase-tui connect AGENT.' };
  const failures: string[] = [];
  for (const agent of agents) {
    await connectAgent(root, agent, { session }).catch((error) => failures.push(`${agent.name}: ${messageOf(error)}`));
  }
  if (failures.length > 0) return { ok: false, message: failures.join(' ') };
  const next = agents.length === 1 ? first.advice[0] : 'Start them anew, and approve the hooks where they ask.';
  return { ok: true, message: `Connected ${agents.map(({ name }) => name).join(', ')}. ${next}` };
}

function unconnected(root: string): Agent[] {
  return detectAgents(root).filter((agent) => connectedSession(root, agent) === undefined);
}
