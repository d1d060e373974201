import type { HistoryDatabase } from './database.js';

/** The agent and the conversation that a turn belongs to. */
export interface TurnOwner {
  agent: string;
  conversation: string;
}

/** One prompt and the agent's work on it. Times are in milliseconds since 1970. */
export interface Turn extends TurnOwner {
  id: number;
  session: string;
  /** The prompt's first line, redacted. */
  prompt: string;
  started: number;
  /** Null while the turn is running. */
  ended: number | null;
  /** No change with a lower id happened during this turn. */
  firstChange: number;
  /** Set if the turn is not exact: it has no checkpoint at its start or end, or comes from an earlier release's review.json. */
  note: 'unrecorded start' | 'unrecorded end' | 'migrated' | null;
}

/** Returns a sentence about why a turn's changes may not be exactly its agent's, if there is a reason. */
export function describeInexactTurn({ id, note }: Turn): string | undefined {
  if (note === 'unrecorded start')
    return `The start of turn ${id} was not recorded, so some of its changes may be missing, and some may be yours.`;
  if (note === 'unrecorded end')
    return `Turn ${id} was interrupted while nothing was watching the files, so some of its changes may be yours.`;
  return undefined;
}

/** The turns of a project, in the order in which they started. */
export class TurnLog {
  constructor(private readonly database: HistoryDatabase) {}

  /** Returns all turns, latest first. */
  list(): Turn[] {
    return this.database.all<Turn>('SELECT * FROM turns ORDER BY id DESC');
  }

  count(): number {
    return this.database.get<{ count: number }>('SELECT count(*) AS count FROM turns')?.count ?? 0;
  }

  /** Returns the ids of a conversation's turns that started before `time`, latest first. */
  listIdsInConversation({ agent, conversation }: TurnOwner, time: number): number[] {
    const sql = 'SELECT json_group_array(id) FROM turns WHERE agent = ? AND conversation = ? AND started < ?';
    return this.database.getJsonList<number>(sql, agent, conversation, time).sort((a, b) => b - a);
  }

  /** Returns the turns that have not ended, latest first. */
  listRunning(): Turn[] {
    return this.database.all<Turn>('SELECT * FROM turns WHERE ended IS NULL ORDER BY id DESC');
  }

  get(id: number): Turn | undefined {
    return this.#findLast('id = ?', id);
  }

  getLatest(): Turn | undefined {
    return this.#findLast('TRUE');
  }

  getLatestInSession(session: string): Turn | undefined {
    return this.#findLast('session = ?', session);
  }

  getLatestInConversation({ agent, conversation }: TurnOwner): Turn | undefined {
    return this.#findLast('agent = ? AND conversation = ?', agent, conversation);
  }

  getFirstInConversation({ agent, conversation }: TurnOwner): Turn | undefined {
    const sql = 'SELECT * FROM turns WHERE agent = ? AND conversation = ? ORDER BY id LIMIT 1';
    return this.database.all<Turn>(sql, agent, conversation)[0];
  }

  /** Returns the turn that started next after this one. */
  getNext({ id }: Turn): Turn | undefined {
    return this.database.all<Turn>('SELECT * FROM turns WHERE id > ? ORDER BY id LIMIT 1', id)[0];
  }

  add(turn: Omit<Turn, 'id'>): Turn {
    const { agent, conversation, session, prompt, started, ended, firstChange, note } = turn;
    const values = [agent, conversation, session, prompt, started, ended, firstChange, note];
    return { id: this.database.run('INSERT INTO turns VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)', ...values), ...turn };
  }

  /** Ends a turn, or lets it run again if `ended` is null. */
  setEnded({ id }: Turn, ended: number | null): void {
    this.database.run('UPDATE turns SET ended = ? WHERE id = ?', ended, id);
  }

  setNote({ id }: Turn, note: Turn['note']): void {
    this.database.run('UPDATE turns SET note = ? WHERE id = ?', note, id);
  }

  deleteUpTo({ id }: Turn): void {
    this.database.run('DELETE FROM turns WHERE id <= ?', id);
  }

  #findLast(condition: string, ...values: (string | number)[]): Turn | undefined {
    return this.database.all<Turn>(`SELECT * FROM turns WHERE ${condition} ORDER BY id DESC LIMIT 1`, ...values)[0];
  }
}
