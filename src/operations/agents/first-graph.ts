// Gets the graph summary into a prompt that finds no index, as the first one in a project does.
import { settlesWithin } from '../../base/serial-task.js';
import type { RenderedContext } from '../../context/rendered-context.js';
import type { OpenSession } from '../../session/session.js';

/** In a larger project, sharing the CPU could make the turn's first checkpoint miss the prompt's deadline. */
const MAX_FILES_BESIDE_CHECKPOINT = 5000;
/** The time that is set aside to render the context again. Nearly all of it is cached by then. */
const SECOND_RENDER_MS = 200;

/** Starts to build the graph in the background, if this process does not have it yet. */
export function startFirstGraph({ project }: OpenSession): void {
  const { index, files, options } = project;
  if (options.graph === false || index.hasGraph || files.entries.size > MAX_FILES_BESIDE_CHECKPOINT) return;
  // Rendering runs into the same failure, and reports it.
  index.updateGraph().catch(() => undefined);
}

/** Renders the context. If that had to leave out a graph that is well under way, it waits and renders again. */
export async function renderWithFirstGraph(
  { project }: OpenSession,
  render: () => Promise<RenderedContext>,
  getTimeLeft: () => number,
): Promise<RenderedContext> {
  const { index } = project;
  const hadGraph = index.hasGraph;
  const rendered = await render();
  if (hadGraph || rendered.shortfall.remarks.length === 0) return rendered;
  const { phase, done = 0, total = 0 } = index.progress ?? {};
  // The files that are parsed last take the least time.
  const isNearlyBuilt = index.hasGraph || phase === 'resolving' || (phase === 'parsing' && done >= total / 3);
  const waitMs = getTimeLeft() - SECOND_RENDER_MS;
  return isNearlyBuilt && waitMs > 0 && (await settlesWithin(index.updateGraph(), waitMs)) ? render() : rendered;
}
