import { addPicks } from './edits.js';
import { inheritFromMainCheckout } from './inherit.js';
import { PickResolver } from './pick-resolver.js';
import type { SessionStore } from './store.js';

/** Loads the saved session. A new one starts from the main checkout's, or from the config's `enabledResources`. */
export async function loadSession(store: SessionStore): Promise<void> {
  const { model, file } = store;
  if (store.load() || (await inheritFromMainCheckout(model, file))) return;
  const { agentDefaults, agents = {} } = model.registry.config.current;
  const agentResources = Object.hasOwn(agents, model.name) ? agents[model.name]?.enabledResources : undefined;
  const names = [...agentDefaults.enabledResources, ...(agentResources ?? [])];
  const { picks, errors } = await new PickResolver(model).resolveLeniently(names);
  model.state.choose({ picks: await addPicks([], picks, model) });
  model.state.reset();
  if (errors.length > 0) store.startNotice = `enabledResources in the config: ${errors[0]}`;
}
