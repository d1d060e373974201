import { toNameSet } from '../../problems/lookup.js';

/** The globals of browsers and test runners that a project's own declarations often shadow. */
export const COMMON_GLOBALS: ReadonlySet<string> = toNameSet(`fetch crypto performance navigator window document self
  global globalThis location history event name open close alert confirm prompt atob btoa escape unescape Request
  Response Headers FormData Blob File Event EventTarget Node Element Text Image Worker WebSocket Range Selection Storage
  ReadableStream WritableStream TransformStream describe it test expect jest vi before after beforeEach afterEach
  beforeAll afterAll clearImmediate React JSX`);

export const AUTO_IMPORT_CONFIG: RegExp = /(^|\/)((nuxt|nitro|wxt)\.config\.\w+|auto-imports\.d\.ts)$/;
