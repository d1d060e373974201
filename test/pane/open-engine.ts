import { expect, onTestFinished } from 'vitest';
import { runSlashCommand } from '../../commands/cli/run-slash-command.js';
import { PaneEngine } from '../../src/pane/engine.js';
import { applyPatches, updatePatchBases } from '../../src/pane/view-patches.js';
import { makeProject } from '../support/project.js';

/** Opens the real engine in this thread, and records the views and rows that it publishes. */
export async function openEngine(files, { git = true, prepare = () => {} } = {}) {
  const project = makeProject(files, { git });
  await prepare(project);
  const [view, childRows, outcomes, messages] = [{}, new Map(), new Map(), []];
  let patchBases = {};
  const engine = await PaneEngine.open(
    { mode: 'pane', root: project.root, graph: true },
    runSlashCommand,
    (message) => {
      messages.push(message);
      if (message.type === 'done') return outcomes.set(message.actionId, message.outcome);
      const changes = applyPatches(patchBases, message.changes, message.patches);
      patchBases = updatePatchBases(patchBases, changes);
      Object.assign(view, changes);
      for (const [parent, rows] of message.childRows) childRows.set(parent, rows);
    },
  );
  onTestFinished(() => engine.close());
  const subscribe = (subscription) => engine.updateSubscription({ parentIds: [''], ...subscription });
  await subscribe();
  await expect.poll(() => view.status.tokens && view.graph.entries.length > 2).toBe(true);
  const listMatches = () =>
    view.findResults.matches.map(({ row, line, text }) => (text ? `${row.label}:${line}` : row.label));
  return {
    project,
    view,
    messages,
    subscribe,
    marks: (parent) => childRows.get(parent).map(({ label, mark }) => `${label} ${mark}`),
    rows: (parent) => childRows.get(parent),
    picks: () => project.json('list').resources.map(({ name }) => name),
    async act(action) {
      const actionId = outcomes.size;
      engine.enqueueAction(actionId, action);
      await expect.poll(() => outcomes.has(actionId)).toBe(true);
      return outcomes.get(actionId);
    },
    async find(query) {
      await subscribe({ query });
      await expect.poll(() => !view.findResults?.isPartial && view.findResults?.query).toBe(query);
      return listMatches();
    },
    listMatches,
    async read(target, more) {
      const document = { target, isPreview: false };
      await subscribe({ document, ...more });
      await expect.poll(() => view.document?.request).toEqual(document);
      return view.document;
    },
  };
}
