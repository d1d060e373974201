import { closeSync } from 'node:fs';
import { constants } from 'node:os';
import { escapeControlCharacters } from '../../src/base/control-characters.js';
import { UsageError } from '../../src/base/errors.js';
import type { Scope } from '../../src/operations/scope.js';
import type { PaneMode } from '../../src/pane/protocol/requests.js';
import { startEngine } from './engine-thread.js';

/** The default command, which opens the pane. */
export function pane(scope: Scope): Promise<never> {
  return runPane('pane', scope);
}

/** The `select` command, which opens the tree as a one-off picker. */
export function select(scope: Scope): Promise<never> {
  return runPane('select', scope);
}

async function runPane(mode: PaneMode, scope: Scope): Promise<never> {
  if (!process.stdin.isTTY || !process.stdout.isTTY)
    throw new UsageError('The pane needs a terminal. Without one, use enable, list or watch; --help shows them all.');
  const { session, from, graph } = scope.options;
  // The engine lists the files in its own thread while this one loads Ink.
  const engine = startEngine({ mode, root: scope.root(), session, from, graph: graph !== false });
  const { openPane } = await import('./open.js');
  const { exitMessage, exitCode } = await openPane(engine, mode);
  if (exitMessage) console.log(escapeControlCharacters(exitMessage));
  // Node aborts at exit if it cannot restore the modes of a hung-up terminal, but it skips closed descriptors.
  if (exitCode === 128 + constants.signals.SIGHUP) for (const descriptor of [0, 1, 2]) closeSync(descriptor);
  // The listener on standard input would keep the process alive.
  process.exit(exitCode);
}
