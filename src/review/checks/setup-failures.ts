// Recognizes the runs in which a tool did not get as far as checking the code.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findOnPath } from '../../files/find-program.js';
import type { CheckDefinition } from './definition.js';

/** What npx, Python and a script's interpreter print if the tool that they should start is missing. */
const MISSING_TOOL =
  /npx canceled due to missing packages|could not determine executable to run|^\S*python\S*: No module named|^error: no such command/m;
const NOT_FOUND_EXIT_CODES = [127, 9009];

/** The errors after which a tool reports no others, whatever the rest of the code contains. */
const FATAL_ERRORS = [
  // tsc: a missing library or input, an obsolete option, or invalid syntax.
  /\berror TS(2318|2688|510[1278]|6053|18003|100[235]|1109|1128):/,
  // Go: a package that cannot be loaded.
  /^\S+\.go:\d+:\d+: (no required module|cannot find module|missing go\.sum entry|module lookup disabled|pattern \S+: |\S+@v\S+: )/m,
  /^go: (go\.mod requires|errors parsing go\.mod|updates to go\.mod needed|inconsistent vendoring|download go\S+ for)/m,
  // Cargo: a manifest or a dependency that cannot be loaded.
  /^error: (failed to (get|download|load|parse manifest|select a version)|no matching package named)/m,
  // mypy and pytest.
  /\(errors prevented further checking\)$/m,
  /^(!+ Interrupted: \d+ errors? during collection|ImportError while loading conftest)/m,
];

export function isToolMissing(output: string, exitCode: number): boolean {
  return NOT_FOUND_EXIT_CODES.includes(exitCode) || MISSING_TOOL.test(output);
}

export function hasFatalError(output: string): boolean {
  return FATAL_ERRORS.some((pattern) => pattern.test(output));
}

/**
 * Returns the tool of a proposed `npx --no-install TOOL`, if it is not installed for the folder. npx would look that name
 * up in the registry, which takes a minute without a network, and for `tsc` finds an unrelated package.
 */
export function findMissingPackageTool({ proposed, command }: CheckDefinition, folder: string): string | undefined {
  const [program, , tool] = command;
  return proposed && program === 'npx' && tool && !isInstalledFor(folder, tool) && !findOnPath(tool) ? tool : undefined;
}

function isInstalledFor(folder: string, tool: string): boolean {
  if (existsSync(join(folder, 'node_modules', '.bin', tool))) return true;
  return dirname(folder) !== folder && isInstalledFor(dirname(folder), tool);
}
