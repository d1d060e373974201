import { formatList } from '../../base/format.js';

const PREFIX = 'Picked ';

/** Formats the line that confirms to the user what a prompt's `@@` names picked. */
export function formatPickedNotice(names: readonly string[]): string {
  return `${PREFIX}${formatList(names, 5)}.`;
}

/** Whether a line for the user only confirms picks, and so reports nothing that went wrong. */
export function isPickedNotice(line: string): boolean {
  return line.startsWith(PREFIX);
}
