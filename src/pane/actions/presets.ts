import { deletePreset, getConfigPresets, loadPreset, savePreset } from '../../session/presets.js';
import type { PaneModel } from '../model.js';
import type { ActionOutcome, PaneAction } from '../protocol/actions.js';
import { bold } from '../styled-line.js';
import { createRemarkEntry } from '../views/entries.js';

type PresetEditAction = PaneAction & { kind: 'savePreset' | 'deletePreset' };

/** Loads a preset in place of the current picks or, with `add`, on top of them. */
export async function applyPreset({ session }: PaneModel, name: string, add: boolean): Promise<ActionOutcome> {
  const [problem] = await loadPreset(name, session, { add });
  const done = `${add ? 'Added' : 'Loaded'} ${name}.`;
  return problem ? { error: `${done} ${problem}` } : { message: `${done} u undoes it.` };
}

/** Saves or deletes a preset. Undo does not cover the config, so replacing or deleting one asks for confirmation. */
export async function saveOrDeletePreset(model: PaneModel, action: PresetEditAction): Promise<ActionOutcome> {
  const { kind, name, confirmed } = action;
  const { session, project } = model;
  const verb = kind === 'savePreset' ? 'Replace' : 'Delete';
  if (!confirmed && getConfigPresets(project.config.current).some((preset) => preset.name === name)) {
    const entries = [
      { line: [bold(`${verb} ${name}`)], action: { ...action, confirmed: true } },
      createRemarkEntry('This cannot be undone. Press Enter to confirm, or Esc to cancel.'),
    ];
    return { open: model.storeOutputPage({ title: 'Presets', entries }) };
  }
  await (kind === 'savePreset' ? savePreset(name, session) : deletePreset(name, session));
  const message = kind === 'savePreset' ? `Saved ${name} in the config.` : `Deleted ${name}.`;
  return { message, open: confirmed ? { kind: 'presets' } : undefined };
}
