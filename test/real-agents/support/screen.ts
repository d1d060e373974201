import { setTimeout as pause } from 'node:timers/promises';

/** Long enough for a file menu to open, and for Enter not to be taken as part of a paste. */
export const TYPING_MS = 1500;

/** Types a prompt on an agent's screen, and presses Enter. */
export async function submit(terminal, text) {
  terminal.type(text);
  await pause(TYPING_MS);
  terminal.press('Enter');
}
