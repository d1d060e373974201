import { recognizeSearch } from '../../src/agents/assist/recognize.js';
import type { SearchCall } from '../../src/agents/assist/search-call.js';
import type { HookCall } from './call.js';

/** Counted from the start of the process. */
const DEADLINE_MS = 1500;
/** Kept for printing the answer and exiting. */
const MARGIN_MS = 100;

/** Adds index matches after a search that came back empty or cut. When that fails, the agent has its result all the same. */
export async function assist({ root, send }: HookCall, call: SearchCall): Promise<void> {
  const search = recognizeSearch(call, root);
  if (!search) return;
  const timeLeft = (): number => DEADLINE_MS - MARGIN_MS - process.uptime() * 1000;
  const tooLate = new Promise<undefined>((resolve) => setTimeout(resolve, timeLeft(), undefined));
  const matches = import('../main.js')
    .then(({ assistSearch }) => assistSearch({ root, ...search, deadlineMs: timeLeft() }))
    .catch(() => undefined);
  const context = await Promise.race([matches, tooLate]);
  if (context) send([{ context }]);
}
