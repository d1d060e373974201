import { readTurnActivity } from '../../agents/activity.js';
import { findUnreachableStore } from '../../files/project-store.js';
import type { HistoryStore } from '../../review/history/store.js';
import { getReview, type Review } from '../../review/review.js';
import type { OpenSession } from '../../session/session.js';

/** Brings a session's history up to date with the disk, and with the transcripts of the running turns. */
export async function loadCurrentHistory({
  project,
  name,
}: OpenSession): Promise<{ review: Review; store?: HistoryStore }> {
  // A command scans only once, which may have been before this call.
  const scanTime = project.options.scanOnce && !project.isWatched ? performance.timeOrigin : Date.now();
  await project.scan();
  const review = getReview(project, name);
  const store = await review.loadHistory();
  await review.history.applyTranscripts((turn) => readTurnActivity(project.root, turn), scanTime);
  return { review, store };
}

/** Returns a warning if the project has used a history that this process cannot see. */
export function describeUnreachableHistory({ project, name }: OpenSession): string[] {
  const folder = getReview(project, name).history.store ? undefined : findUnreachableStore(project.root);
  if (!folder) return [];
  return [
    `This project's turns are unknown here, because ${folder} is missing or unreadable. If a sandbox hides it, run this outside.`,
  ];
}
