import { isDeepStrictEqual } from 'node:util';
import type { ViewSubscription } from '../../src/pane/protocol/requests.js';
import { type PaneEvent, reducePaneState } from './reduce.js';
import type { PaneEffect, PaneState } from './state.js';
import { computeSubscription } from './subscription.js';

/** Rows may move again once the user has given no input for this long. */
export const USER_IDLE_MS = 1000;

/** How the store reaches the engine and the terminal. */
interface EffectHandlers {
  updateSubscription(subscription: ViewSubscription): void;
  perform(effect: PaneEffect): void;
}

export interface PaneStore {
  getState(): PaneState;
  dispatch(event: PaneEvent): void;
  subscribe(listener: () => void): () => void;
}

/** Creates the store. For each event it runs the reducer, updates the subscription, performs effects, then redraws. */
export function createPaneStore(initial: PaneState, handlers: EffectHandlers): PaneStore {
  const listeners = new Set<() => void>();
  let state = initial;
  let subscription = computeSubscription(state);
  handlers.updateSubscription(subscription);
  let idleTimer: NodeJS.Timeout | undefined;
  const store: PaneStore = {
    getState: () => state,
    dispatch(event) {
      const wasActive = state.isUserActive;
      const next = reducePaneState(state, event);
      state = { ...next, effects: [] };
      if (state.isUserActive && (!wasActive || event.type === 'key' || event.type === 'mouse')) {
        clearTimeout(idleTimer);
        idleTimer = setTimeout(() => store.dispatch({ type: 'idle' }), USER_IDLE_MS).unref();
      }
      const nextSubscription = computeSubscription(state);
      if (!isDeepStrictEqual(nextSubscription, subscription)) handlers.updateSubscription(nextSubscription);
      subscription = nextSubscription;
      for (const effect of next.effects) handlers.perform(effect);
      for (const listener of listeners) listener();
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
  return store;
}
