import { recordCurrentBranch } from './branch-offer.js';
import type { ContextWriter } from './context-writer.js';
import type { StateMutation } from './store.js';

/**
 * Saves a change and writes its context, and returns whether anything changed. If the context cannot be written, the
 * change is rolled back. `sharedWriter` writes context.md when `writer` renders only one conversation's context.
 */
export async function commitChange(
  writer: ContextWriter,
  change: StateMutation,
  sharedWriter?: ContextWriter,
): Promise<boolean> {
  const { store } = writer;
  const { model, file } = store;
  const { state } = model;
  let before: unknown;
  const changed = await store.save(async () => {
    before = state.serialize();
    const earlierPicks = state.branchPicks;
    const hasChanged = await change();
    recordCurrentBranch(model, earlierPicks);
    return hasChanged;
  });
  const savedText = file.text;
  const rollBack = async (): Promise<void> => {
    await store.save(() => {
      // A later change by another process is not ours to undo.
      if (file.text === savedText) state.deserialize(before);
      return true;
    });
    await writer.write();
  };
  try {
    await writer.write();
    await sharedWriter?.write();
    return changed;
  } catch (error) {
    if (changed) await rollBack().catch(() => undefined);
    throw error;
  }
}
