import { folderOf } from '../../base/paths.js';
import type { Project, Resolver } from '../language.js';
import { pathFrom } from '../relative-path.js';

export function createBashResolver(project: Project): Resolver {
  return {
    resolve(from, { form = '' }) {
      const target = form.slice(form.indexOf(':') + 1);
      if (/^[/~]/.test(target)) return { status: 'external' };
      // A script is run either from its own folder or from the root.
      const starts = form.startsWith('root:') ? [''] : [folderOf(from), ''];
      const path = starts.map((folder) => pathFrom(folder, target)).find((candidate) => project.has(candidate));
      return path === undefined ? { status: 'unresolved' } : { status: 'resolved', paths: [path] };
    },
  };
}
