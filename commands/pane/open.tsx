import './with-resolvers.js';
import { constants } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { render } from 'ink';
import { App } from '../../components/App.js';
import { getCaretPosition } from '../../components/prompt-line.js';
import { createInitialState, type PaneEffect, usesMouse } from '../../components/state/state.js';
import { createPaneStore, type PaneStore } from '../../components/state/store.js';
import type { AssumedBackground, ColorDepth } from '../../components/text/theme.js';
import { getErrorMessage } from '../../src/base/errors.js';
import { createIdleGcScheduler } from '../../src/base/idle-gc.js';
import type { PaneMode } from '../../src/pane/protocol/requests.js';
import { copyToClipboard } from './clipboard.js';
import { runEditor } from './editor.js';
import type { EngineThread } from './engine-thread.js';
import { InputDecoder } from './input.js';
import { Terminal } from './terminal.js';

/** How long the engine gets to close. Cutting it short loses nothing: writes are atomic and indexing resumes. */
const CLOSING_MS = { quit: 300, signalled: 1200 };
const EXIT_SIGNALS = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM'] as const;

interface PaneExit {
  exitMessage?: string;
  exitCode: number;
  /** Whether the user's last change may be unsaved, in which case closing has no timeout. */
  hasPendingActions?: boolean;
}

/** Shows the pane until the user quits, a signal arrives or it fails. The terminal is restored in every case. */
export async function openPane(engine: EngineThread, mode: PaneMode): Promise<PaneExit> {
  const terminal = new Terminal();
  process.once('exit', () => terminal.leave());
  try {
    const paneExit = await new Promise<PaneExit>((end, fail) => {
      engine.ended.then(() => end({ exitCode: 1, exitMessage: 'The engine stopped. Start the pane again.' }), fail);
      exitOnSignalOrHangup(end);
      renderPane(engine, mode, terminal, end).catch(fail);
    });
    terminal.leave();
    engine.send({ type: 'close' });
    const timeoutMs = paneExit.exitCode === 0 ? CLOSING_MS.quit : CLOSING_MS.signalled;
    await (paneExit.hasPendingActions ? engine.ended : Promise.race([engine.ended, delay(timeoutMs)]));
    return paneExit;
  } finally {
    terminal.leave();
  }
}

type ExitCallback = (paneExit: PaneExit) => void;

async function renderPane(engine: EngineThread, mode: PaneMode, terminal: Terminal, end: ExitCallback): Promise<void> {
  const store: PaneStore = createPaneStore(createInitialState(mode, terminal.size), {
    updateSubscription: (subscription) => engine.send({ type: 'subscribe', subscription }),
    perform(effect) {
      const hasPendingActions = store.getState().pendingActions.length > 0;
      if (effect.type === 'action') engine.send(effect);
      else if (effect.type === 'quit') end({ exitMessage: effect.exitMessage, exitCode: 0, hasPendingActions });
      else if (terminal.entered) performOnTerminal(effect, terminal, store);
    },
  });
  engine.listen(store.dispatch);
  store.subscribe(createIdleGcScheduler());
  syncTerminalWithStore(terminal, store);
  terminal.enter();
  readInput(terminal, store);
  const depth = detectColorDepth();
  if (depth !== 'none') terminal.queryColors();
  // `debug` makes Ink write each frame whole and immediately, with no throttling and no cursor movement of its own.
  await render(<App store={store} depth={depth} background={detectBackground()} />, {
    stdout: terminal.frames,
    debug: true,
    interactive: true,
    exitOnCtrlC: false,
    patchConsole: false,
    isScreenReaderEnabled: false,
  }).waitUntilExit();
}

function detectColorDepth(): ColorDepth {
  if (process.env.NO_COLOR || process.env.TERM === 'dumb') return 'none';
  return /^(truecolor|24bit)$/.test(process.env.COLORTERM ?? '') ? 'rgb' : 'indexed';
}

/** Several terminals export their palette's text and background color, as in `0;15`. Colors 7 and 9 to 15 are light. */
function detectBackground(): AssumedBackground {
  return /;(7|9|1[0-5])$/.test(process.env.COLORFGBG ?? '') ? 'light' : 'dark';
}

function readInput(terminal: Terminal, store: PaneStore): void {
  const decoder = new InputDecoder((event) =>
    event.type === 'themeChanged' ? terminal.queryColors() : store.dispatch(event),
  );
  process.stdin.setEncoding('utf8').on('data', (chunk: string) => decoder.write(chunk));
}

function performOnTerminal(effect: PaneEffect, terminal: Terminal, store: PaneStore): void {
  if (effect.type === 'repaint') terminal.repaint();
  if (effect.type === 'copy') copyToClipboard(effect.text);
  // Stop the whole process group, as the terminal's own Ctrl-Z does, because the shell may be waiting for a launcher.
  if (effect.type === 'suspend' && process.platform !== 'win32') process.kill(0, 'SIGTSTP');
  if (effect.type === 'edit') withTerminalReleased(terminal, store, () => runEditor(effect.file, effect.line));
}

/** Restores the terminal while `run` executes. `run` blocks this thread, so nothing is read or drawn meanwhile. */
function withTerminalReleased(terminal: Terminal, store: PaneStore, run: () => void): void {
  terminal.leave();
  try {
    run();
  } catch (error) {
    store.dispatch({ type: 'failed', message: getErrorMessage(error) });
  }
  terminal.enter();
  // A resize in the meantime was signaled only to the program that had the terminal.
  if (process.platform !== 'win32') process.kill(process.pid, 'SIGWINCH');
}

function syncTerminalWithStore(terminal: Terminal, store: PaneStore): void {
  store.subscribe(() => {
    terminal.setMouse(usesMouse(store.getState()));
    terminal.setCaret(getCaretPosition(store.getState()));
  });
  process.stdout.on('resize', () => store.dispatch({ type: 'resize', size: terminal.size }));
  // The terminal may have cropped the screen, even if it is back at its previous size.
  process.on('SIGWINCH', () => setImmediate(() => terminal.repaint()));
  const suspend = (): void => {
    // The `once` listener is gone by now, so the signal has its default effect.
    withTerminalReleased(terminal, store, () => process.kill(process.pid, 'SIGTSTP'));
    process.once('SIGTSTP', suspend);
  };
  process.once('SIGTSTP', suspend);
  process.on('SIGCONT', () => terminal.entered && terminal.enter());
}

function exitOnSignalOrHangup(end: ExitCallback): void {
  const createExitHandler = (signal: (typeof EXIT_SIGNALS)[number]) => (): void =>
    end({ exitCode: 128 + constants.signals[signal] });
  for (const signal of EXIT_SIGNALS) process.on(signal, createExitHandler(signal));
  process.stdin.on('end', createExitHandler('SIGHUP')).on('error', createExitHandler('SIGHUP'));
  process.stdout.on('error', createExitHandler('SIGHUP'));
}
