import { writeSync } from 'node:fs';
import { Writable } from 'node:stream';
import type { ScreenPoint, TerminalSize } from '../../components/state/state.js';

// Enables the alternate screen and bracketed paste, and disables the cursor and line wrapping.
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h';
// Reports presses, drags and the wheel in SGR encoding, which has no column limit.
const MOUSE = { on: '\x1b[?1000h\x1b[?1002h\x1b[?1006h', off: '\x1b[?1006l\x1b[?1002l\x1b[?1000l' };
const THEME_NOTIFICATIONS = { on: '\x1b[?2031h', off: '\x1b[?2031l' };
// Asks for the background color, and for the palette's red and green.
const QUERY_COLORS = '\x1b]11;?\x1b\\\x1b]4;1;?\x1b\\\x1b]4;2;?\x1b\\';
const LEAVE = `\x1b[0m${MOUSE.off}${THEME_NOTIFICATIONS.off}\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l`;
const BEGIN_FRAME = '\x1b[?2026h';
const END_FRAME = '\x1b[?2026l';

/**
 * Manages the terminal's modes and paints Ink's frames. It writes only the changed rows, each at its own position,
 * and never clears or scrolls the screen, so nothing flickers and a resize leaves no stale text.
 */
export class Terminal {
  /** The stream that Ink writes to. Each write is a whole frame. */
  readonly frames: Writable;
  #frame: readonly string[] = [];
  #onScreen: readonly string[] = [];
  #entered = false;
  #mouse = false;
  #caret: ScreenPoint | undefined;

  constructor() {
    this.frames = new Writable({
      decodeStrings: false,
      write: (frame: string, _encoding, done) => {
        if (frame !== '') this.#paint(frame.split('\n'));
        done();
      },
    });
    // Ink reads the size from its stream, and spawns other programs to find it if the stream has none.
    Object.defineProperties(this.frames, {
      columns: { get: () => this.size.columns },
      rows: { get: () => this.size.rows },
    });
  }

  get size(): TerminalSize {
    return { columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
  }

  get entered(): boolean {
    return this.#entered;
  }

  enter(): void {
    // After an external stop the shell may have reset the modes, while Node still believes that they are raw.
    process.stdin.setRawMode(false).setRawMode(true);
    process.stdout.write(ENTER + THEME_NOTIFICATIONS.on + (this.#mouse ? MOUSE.on : ''));
    this.#entered = true;
    this.repaint();
  }

  /** Restores the terminal. It also runs at process exit, so it is synchronous and tolerates a closed terminal. */
  leave(): void {
    if (!this.#entered) return;
    this.#entered = false;
    try {
      writeSync(process.stdout.fd, LEAVE);
      process.stdin.setRawMode(false);
    } catch {
      // There is no terminal left to restore.
    }
  }

  /** Asks the terminal for its colors. Replies, if any, arrive as input. The Linux console would print the query. */
  queryColors(): void {
    if (this.#entered && process.env.TERM !== 'linux') process.stdout.write(QUERY_COLORS);
  }

  setMouse(on: boolean): void {
    if (on !== this.#mouse && this.#entered) process.stdout.write(on ? MOUSE.on : MOUSE.off);
    this.#mouse = on;
  }

  /** Shows the terminal's cursor at the caret, where an input method draws its candidates. Undefined hides it. */
  setCaret(caret: ScreenPoint | undefined): void {
    const before = this.#caretSequence;
    this.#caret = caret;
    if (this.#entered && this.#caretSequence !== before) process.stdout.write(this.#caretSequence || '\x1b[?25l');
  }

  get #caretSequence(): string {
    return this.#caret ? `\x1b[${this.#caret.y + 1};${this.#caret.x + 1}H\x1b[?25h` : '';
  }

  repaint(): void {
    this.#onScreen = [];
    this.#paint(this.#frame);
  }

  #paint(frame: readonly string[]): void {
    this.#frame = frame;
    if (!this.#entered) return;
    const changes = frame
      .slice(0, this.size.rows)
      .map((row, at) => (row === this.#onScreen[at] ? '' : `\x1b[${at + 1};1H\x1b[2K${row.trimEnd()}`))
      .join('');
    this.#onScreen = frame;
    if (changes !== '') process.stdout.write(BEGIN_FRAME + changes + this.#caretSequence + END_FRAME);
  }
}
