import { writeSync } from 'node:fs';
import { Writable } from 'node:stream';
import type { Size } from '../../components/state/state.js';

// The alternate screen, no cursor, no wrapping at the right edge, and pastes marked as such.
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h';
const LEAVE = '\x1b[0m\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l';
const BEGIN_FRAME = '\x1b[?2026h';
const END_FRAME = '\x1b[?2026l';

/**
 * Owns the terminal's modes and paints Ink's frames. Only rows that changed are written, each at its own address:
 * nothing is ever cleared or scrolled, so nothing flickers and a resize leaves no debris.
 */
export class Terminal {
  /** Where Ink writes. Each write is a whole frame. */
  readonly frames: Writable;
  #frame: readonly string[] = [];
  #onScreen: readonly string[] = [];
  #entered = false;

  constructor() {
    this.frames = new Writable({
      decodeStrings: false,
      write: (frame: string, _encoding, done) => {
        if (frame !== '') this.#paint(frame.split('\n'));
        done();
      },
    });
    // Ink asks its stream for the size, and starts other programs to find out when the stream does not say.
    Object.defineProperties(this.frames, {
      columns: { get: () => this.size.columns },
      rows: { get: () => this.size.rows },
    });
  }

  get size(): Size {
    return { columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
  }

  get entered(): boolean {
    return this.#entered;
  }

  enter(): void {
    // A stop from outside may have left the modes as the shell wants them, while Node still thinks them raw.
    process.stdin.setRawMode(false).setRawMode(true);
    process.stdout.write(ENTER);
    this.#entered = true;
    this.repaint();
  }

  /** Synchronous, and safe when the terminal is gone: it also runs as the process dies. */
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

  repaint(): void {
    this.#onScreen = [];
    this.#paint(this.#frame);
  }

  #paint(frame: readonly string[]): void {
    this.#frame = frame;
    if (!this.#entered) return;
    const changes = frame
      .slice(0, this.size.rows)
      .map((row, at) => (row === this.#onScreen[at] ? '' : `\x1b[${at + 1};1H\x1b[2K${row}`))
      .join('');
    this.#onScreen = frame;
    if (changes !== '') process.stdout.write(BEGIN_FRAME + changes + END_FRAME);
  }
}
