import { formatList } from '../../base/format.js';
import type { RenderedContext } from '../../context/rendered-context.js';

const PREFIX = 'Picked ';

/** Formats the line that confirms to the user what a prompt's `@@` names picked. */
export function formatPickedNotice(names: readonly string[]): string {
  return `${PREFIX}${formatList(names, 5)}.`;
}

/** Whether a line for the user only confirms picks, and so reports nothing that went wrong. */
export function isPickedNotice(line: string): boolean {
  return line.startsWith(PREFIX);
}

/** Returns a line for the user if the budget has cut any of these picks. The context's header tells the model. */
export function describeReducedPicks({ picks }: RenderedContext, names: readonly string[]): string[] {
  const reduced = [...picks].flatMap(([{ name }, outcome]) =>
    outcome.reduced > 0 && names.includes(name) ? name : [],
  );
  return reduced.length > 0
    ? [`The budget has no room for all of ${formatList(reduced, 5)}. Name less, or raise it with codebase-tui budget.`]
    : [];
}
