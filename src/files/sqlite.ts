import type Libsql from 'libsql';
import { getErrorMessage, UserError } from '../base/errors.js';
import { loadDependency } from '../base/package-files.js';
import { tryOrUndefined } from '../base/try-or-undefined.js';
import { isOwnProcess } from '../base/v8-flags.js';

export type SqlValue = string | number | Buffer | null;

/** A SQLite connection that caches its prepared statements. It is the only code that uses the native binding. */
export class Database {
  readonly #connection: Libsql.Database;
  readonly #statements = new Map<string, Libsql.Statement>();

  /** `:memory:` opens a database that lives as long as this object. */
  constructor(path: string) {
    this.#connection = new (loadBinding())(path);
  }

  exec(sql: string): void {
    this.#connection.exec(sql);
  }

  /** Runs a statement, and returns the id of the last inserted row. */
  run(sql: string, ...values: SqlValue[]): number {
    return Number(this.prepare(sql).run(values).lastInsertRowid);
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.prepare(sql).all(values) as Row[];
  }

  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    return this.prepare(sql).get(values) as Row | undefined;
  }

  /** Parses the single JSON value that a query selects. Many rows transfer far faster as one JSON aggregate. */
  getJson<Value>(sql: string, ...values: SqlValue[]): Value | undefined {
    const text = Object.values(this.get<Record<string, string | null>>(sql, ...values) ?? {})[0];
    return text ? (JSON.parse(text) as Value) : undefined;
  }

  /** Runs a query that selects one JSON array, and returns its items. */
  getJsonList<Item>(sql: string, ...values: SqlValue[]): Item[] {
    return this.getJson<Item[]>(sql, ...values) ?? [];
  }

  transaction<Result>(work: () => Result): Result {
    this.exec('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.exec('COMMIT');
      return result;
    } finally {
      if (this.#connection.inTransaction) this.exec('ROLLBACK');
    }
  }

  close(): void {
    this.#statements.clear();
    this.#connection.close();
  }

  prepare(sql: string): Libsql.Statement {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}

let binding: typeof Libsql | undefined;

/** Loads the native binding early, while other work is pending. A failure is reported on first use. */
export function preloadSqliteBinding(): void {
  tryOrUndefined(loadBinding);
}

function loadBinding(): typeof Libsql {
  try {
    binding ??= (isOwnProcess() && loadWithoutProcessReport()) || loadDependency<typeof Libsql>('libsql');
    return binding;
  } catch (error) {
    throw new UserError(
      `SQLite's binary for ${process.platform}-${process.arch} cannot be loaded (${getErrorMessage(error).split('\n')[0]}). Reinstall codebase-tui on this machine, with its optional dependencies.`,
      { cause: error },
    );
  }
}

/**
 * To detect the C library, libsql requests a full process report, which takes longer than the rest of its loading.
 * When the report is empty, it reads a file instead.
 */
function loadWithoutProcessReport(): typeof Libsql | undefined {
  const { report } = process;
  const { getReport } = report;
  try {
    report.getReport = () => ({ header: {} });
    return loadDependency<typeof Libsql>('libsql');
  } catch {
    return undefined;
  } finally {
    report.getReport = getReport;
  }
}
