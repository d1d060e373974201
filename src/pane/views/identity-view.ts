import { pluralizeAbbreviated } from '../../base/format.js';
import { applyIdentityDefaults } from '../../identity/config.js';
import type { IdentityFile } from '../../identity/manager.js';
import { countTokens, estimateTokens } from '../../tokens/count.js';
import { findAgentInstructionFiles } from '../../workspace/agent-files.js';
import type { PaneModel } from '../model.js';
import type { ListEntry, PanelView } from '../protocol/views.js';
import { toIdentityRowId } from '../row-id.js';
import { colorize, dim, joinSegments, joinWords, plain } from '../styled-line.js';

/**
 * Builds the Identity panel: the identity files, then the instruction files that the agent loads itself.
 * An identity file that differs from its copy in `initialFiles` is labeled as reloaded.
 */
export function buildIdentityView(model: PaneModel, initialFiles: readonly IdentityFile[]): PanelView {
  const { project } = model;
  const files = project.identity.getAll();
  const identityEntries = files.map((file) => buildIdentityEntry(model, file, initialFiles));
  const agentFiles = findAgentInstructionFiles(project.root).map(({ name, bytes }) => ({
    name,
    size: `~${pluralizeAbbreviated(estimateTokens(bytes), 'token')}`,
  }));
  const agentEntries: ListEntry[] = agentFiles.map(({ name, size }) => ({
    line: [plain(name), dim(' loaded by the agent')],
    rightText: [dim(size)],
    readTarget: { kind: 'row', row: name },
  }));
  const { projectDir, fileNames } = applyIdentityDefaults(project.config.current.identity ?? {});
  const emptyLine = [
    dim(`No identity files.${fileNames[0] ? ` Add ${projectDir}/${fileNames[0]}` : ' The config lists none.'}`),
  ];
  // The collapsed panel shows two identity files on each line.
  const lines = identityEntries.flatMap((_, at) =>
    at % 2 === 0 ? [joinSegments(identityEntries.slice(at, at + 2).map(({ line }) => line))] : [],
  );
  const agentFileLabels = agentFiles.map(({ name, size }) => [plain(name), dim(` ${size}`)]);
  if (agentFiles.length > 0) lines.push([dim('agent loads '), ...joinSegments(agentFileLabels)]);
  return {
    titleSummary:
      lines.length > 0 ? joinWords(...[...files, ...agentFiles].map(({ name }) => plain(name))) : [dim('no files')],
    collapsedLines: lines.length > 0 ? lines : [emptyLine],
    entries: [...(files.length > 0 ? identityEntries : [{ line: emptyLine }]), ...agentEntries],
  };
}

function buildIdentityEntry({ session }: PaneModel, file: IdentityFile, initial: readonly IdentityFile[]): ListEntry {
  const { name, content, source, overridesGlobal, redactions } = file;
  const isOff = session.state.identityOff.includes(name);
  const reloaded = initial.find((other) => other.name === name)?.content !== content;
  // An exact count loads the tokenizer, which the first frame must not wait for.
  const tokens = session.rendered
    ? pluralizeAbbreviated(countTokens(content), 'token')
    : `~${pluralizeAbbreviated(estimateTokens(content.length), 'token')}`;
  const line = [
    isOff ? dim(name) : plain(name),
    isOff ? colorize('warn', ' off') : dim(` ${source}${overridesGlobal ? ' (overrides global)' : ''}`),
    colorize('accent', reloaded ? ' reloaded' : ''),
    colorize('bad', redactions.length > 0 ? ' redacted' : ''),
  ];
  return { row: toIdentityRowId(name), line, rightText: [isOff ? dim(tokens) : plain(tokens)] };
}
