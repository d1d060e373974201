import { getErrorMessage } from '../base/errors.js';
import { TIMING } from '../base/timing.js';
import { watchPaths } from '../files/watch-paths.js';
import { readHead } from '../git/head.js';
import type { ContextWriter } from './context-writer.js';

/** Rewrites a session's context whenever an input changes. The project must be watching. Returns a stop function. */
export function watchSession(writer: ContextWriter): () => void {
  const { file, model } = writer.store;
  const { project } = model;
  let retry: NodeJS.Timeout | undefined;
  let inputs = { paths: '', unwatch: (): void => {} };
  let stopped = false;
  const rewrite = (): void => {
    clearTimeout(retry);
    if (stopped) return;
    writer.write().catch((error) => {
      project.options.log?.(getErrorMessage(error));
      clearTimeout(retry);
      if (!stopped) retry = setTimeout(rewrite, TIMING.rescan);
    });
  };
  const watchExtraInputs = (paths: readonly string[]): void => {
    if (paths.join('\0') === inputs.paths) return;
    inputs.unwatch();
    inputs = { paths: paths.join('\0'), unwatch: watchPaths(paths, rewrite) };
    // This picks up changes made before the new watch started.
    rewrite();
  };
  const requestRewrite = (): void => {
    writer.markStale();
    project.priority.runInBackground(rewrite);
  };
  const rewriteIfIncomplete = (): void => void (writer.rendered?.shortfall.remarks.length && rewrite());
  writer.on('extraInputs', watchExtraInputs);
  project.on('disk', requestRewrite).on('indexed', rewriteIfIncomplete);
  const { session, context, parts } = file.paths;
  const head = readHead(project.root)?.file;
  // Other processes change the session too, and switching branches changes the branch offer.
  const watches = [
    watchPaths([session, context, parts], () => writer.needsRepair() && rewrite()),
    watchPaths(head ? [head] : [], rewrite),
  ];
  rewrite();
  return () => {
    stopped = true;
    clearTimeout(retry);
    writer.off('extraInputs', watchExtraInputs);
    project.off('disk', requestRewrite).off('indexed', rewriteIfIncomplete);
    for (const unwatch of [...watches, inputs.unwatch]) unwatch();
  };
}
