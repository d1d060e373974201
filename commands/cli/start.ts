// Every command starts here, so this bundle holds only the code to call a server and print its result.
import {
  delegateCommandToServer,
  requestEarlyScan,
  type SessionLocation,
} from '../../src/operations/delegate-command.js';
import { exitAfter, printCommandOutput } from './output.js';
import { READ_ONLY_COMMANDS } from './read-only.js';

/** Delegates a read-only command to a running server if possible. Otherwise loads the full CLI and runs it there. */
export async function start(words: readonly string[]): Promise<never> {
  if (words[0] === 'hook') return startHook(words.slice(1));
  if (READ_ONLY_COMMANDS.has(findCommandName(words)) && !words.includes('--apply')) {
    const output = await delegateCommandToServer(words, guessLocation(words));
    if (output) return exitAfter(printCommandOutput(output), false);
  }
  return (await import('./main.js')).main(words);
}

/** Has a running server scan the disk while the hook loads. */
async function startHook(words: readonly string[]): Promise<never> {
  // The hook's own child processes call no server.
  const isChild = words.includes('--prepare') || words.includes('--lookup');
  const connection = isChild ? undefined : await requestEarlyScan(guessLocation(words));
  return (await import('../hook/main.js')).runHook(words, connection);
}

/** The parser is not loaded, so these values are guesses. Whoever runs the command parses the words again. */
function guessLocation(words: readonly string[]): SessionLocation {
  const getFlag = (name: string): string | undefined => words.findLast((_, at) => words[at - 1] === name);
  return { root: getFlag('-C'), session: getFlag('--session') };
}

/** Returns the first word after the common global flags. */
function findCommandName([first = '', ...rest]: readonly string[]): string {
  if (first === '-C' || first === '--session') return findCommandName(rest.slice(1));
  return first === '--json' || first === '--no-graph' ? findCommandName(rest) : first;
}
