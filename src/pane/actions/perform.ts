import { resolve } from 'node:path';
import { requestSummaryResend } from '../../agents/delivery/summary-resend.js';
import { connectDetectedAgents } from '../../agents/status.js';
import { abbreviateNumber, pluralize } from '../../base/format.js';
import type { PaneModel } from '../model.js';
import type { ActionOutcome, PaneAction } from '../protocol/actions.js';
import type { DocumentLoader } from '../reader/document-loader.js';
import { markChangedFiles } from './changes.js';
import { allowChecks, controlChecks } from './checks.js';
import { runFindLineCommand } from './command.js';
import { switchConversation, switchToAgentCheckout } from './conversations.js';
import { getEditLocation } from './edit-location.js';
import { pickLines, togglePickAroundLine } from './lines.js';
import { markAllShownFiles, setFileRead } from './marks.js';
import { addNoteFromPane, addProblemsNote, attachPastedText } from './notes.js';
import * as picking from './picks.js';
import { applyPreset, saveOrDeletePreset } from './presets.js';
import { allowFileSecrets, hideSecretsOrConfirmSending } from './secrets.js';

/** Runs one action from the screen, and returns what the screen should show or do next. */
export async function performAction(
  model: PaneModel,
  documents: DocumentLoader,
  action: PaneAction,
): Promise<ActionOutcome> {
  const { project, session } = model;
  switch (action.kind) {
    case 'toggle':
      return picking.toggleRowPick(model, action.row);
    case 'toggleAll':
      return picking.toggleRowPicks(model, action.rows);
    case 'cycleLevel':
      return picking.cycleRowLevel(model, action.row);
    case 'addDependencies':
      return picking.pickRowWithDependencies(model, action.row);
    case 'pickAgentFiles':
      return picking.pickAgentFiles(model);
    case 'answerBranchOffer':
      return picking.answerBranchOffer(model, action.answer);
    case 'stepBudget':
      return picking.stepBudget(model, action.step);
    case 'pickLines':
      return pickLines(model, action.lines);
    case 'toggleAround':
      return togglePickAroundLine(model, action.lines);
    case 'note':
      return addNoteFromPane(model, action.text, action.on, action.inReview);
    case 'carry':
      if (!(await session.carry())) return { message: 'The previous conversation has no other task items.' };
      return { message: 'Brought along. They are sent with your next prompt.' };
    case 'noteProblems':
      return addProblemsNote(model);
    case 'attach':
      return attachPastedText(model, action.text);
    case 'markRead':
      return setFileRead(model, documents.requireDiff(), action);
    case 'markAllRead':
      return markAllShownFiles(model, documents.requireDiff(), action);
    case 'revert':
      return (await import('./revert.js')).applyRevert(model, documents, action);
    case 'adjustDiff':
      return { message: documents.requireDiff().adjust(action.path, action.adjustment) };
    case 'goToDefinition':
    case 'listCallers':
      return (await import('./navigation.js'))[action.kind](model, documents, action.lines);
    case 'markChangedFiles':
      return markChangedFiles(model, action);
    case 'dismissProblems':
      await model.problems.dismiss(action.ids);
      return { message: 'Dismissed. It is no longer listed or sent to the agent.' };
    case 'controlChecks':
      return controlChecks(model, action);
    case 'allowChecks':
      return allowChecks(model, action.ids);
    case 'clear':
      if (!(await session.clear())) return { message: 'Nothing is picked.' };
      return { message: `Cleared.${model.mode === 'pane' ? ' u undoes it.' : ''}` };
    case 'undo':
      return model.undoStack.undoLast({
        includesMarks: action.includesMarks || documents.isReviewing,
        undoRevert: async () => (await import('./revert.js')).undoRevert(model),
      });
    case 'redo':
      return { message: (await session.redo()) ? 'Redone.' : 'Nothing to redo.' };
    case 'toggleSummary':
      await session.setSummary(!session.sendsSummary);
      return { message: `The graph summary is ${session.sendsSummary ? 'included in' : 'left out of'} the context.` };
    case 'toggleHints':
      await session.setHints(!session.state.hints);
      return {
        message: session.state.hints ? 'Hints are on: prompts get likely files.' : 'Hints are off.',
      };
    case 'suggest':
      return (await import('./suggestions.js')).proposePicksForTask(model, action.task, action.tokens);
    case 'accept':
      return (await import('./suggestions.js')).pickSuggestions(model, action);
    case 'pickBranch':
      return (await import('./suggestions.js')).pickBranchChanges(model);
    case 'loadPreset':
    case 'addPreset':
      return applyPreset(model, action.name, action.kind === 'addPreset');
    case 'savePreset':
    case 'deletePreset':
      return saveOrDeletePreset(model, action);
    case 'switchSession':
      await model.switchSession(action.name);
      return { message: `Switched session. Agents use it with CODEBASE_SESSION=${action.name}.` };
    case 'followAgent':
      return switchToAgentCheckout(model);
    case 'switchConversation':
      return switchConversation(model, action.to);
    case 'toggleSecrets':
      return hideSecretsOrConfirmSending(model, action.row);
    case 'sendSecrets':
      return allowFileSecrets(model, action.path);
    case 'edit':
      return { edit: await getEditLocation(model, action.row) };
    case 'editLines':
      return { edit: { file: resolve(project.root, action.lines.path), line: action.lines.range[0] } };
    case 'copy': {
      const { text, tokens } = await session.writeContext();
      return { copy: text, message: `Copied ${abbreviateNumber(tokens)} tokens.` };
    }
    case 'connect': {
      const { ok, message } = await connectDetectedAgents(project.root, session.name);
      return ok ? { message } : { error: message };
    }
    case 'rebuild':
      await project.rescan();
      await project.updateIndex(true);
      await requestSummaryResend(project.root, session.name);
      await session.writer.write();
      return { message: 'Graph rebuilt.' };
    case 'command':
      return runFindLineCommand(model, action.line);
    case 'saveSelection':
      return saveDraftSelection(model);
  }
}

/** Saves the draft session of `select`. Like any command, it waits for the index, so that the context is complete. */
async function saveDraftSelection({ host, project, session: draft, pickCount }: PaneModel): Promise<ActionOutcome> {
  if (project.options.graph !== false) await project.updateIndex().catch(() => undefined);
  const session = await host.session(draft.name);
  await session.replaceWithResolved(draft.state.picks);
  const tokens = session.rendered?.tokens ?? 0;
  return { exitMessage: `Saved ${pluralize(pickCount, 'pick')}, ${pluralize(tokens, 'token')}.` };
}
