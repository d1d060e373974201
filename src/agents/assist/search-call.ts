/** A finished tool call that may have been a search: a shell command, or the agent's own grep tool. */
export type SearchCall = ({ command: string } | { pattern: string; path?: string }) & {
  /** The folder in which it ran. */
  cwd: string;
  outcome: Outcome;
};

export interface Outcome {
  /** Lines of results. A tool's own "no matches" is none. */
  lines: number;
  /** The agent said that it left some out. */
  cut: boolean;
}

export function countLines(output: string): number {
  return output.trim() === '' ? 0 : output.trimEnd().split('\n').length;
}
