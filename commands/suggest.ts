import { UserError } from '../src/base/errors.js';

export async function run(): Promise<undefined> {
  throw new UserError('This command is not built yet.');
}
