import { isDeepStrictEqual } from 'node:util';
import { watchPaths } from '../files/watch-paths.js';

/** Watches a list of paths that can be replaced. It keeps its watchers for as long as the list is the same. */
export class PathWatch {
  #current: { paths: readonly string[]; stop(): void } | undefined;

  constructor(private readonly onChange: () => void) {}

  setPaths(paths: readonly string[]): void {
    const old = this.#current;
    if (isDeepStrictEqual(old?.paths, paths)) return;
    this.#current = { paths, stop: watchPaths(paths, this.onChange) };
    old?.stop();
  }

  stop(): void {
    this.#current?.stop();
    this.#current = undefined;
  }
}
