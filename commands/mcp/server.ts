import { fileURLToPath } from 'node:url';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  type JSONRPCMessage,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  McpError,
  ReadResourceRequestSchema,
  type ReadResourceResult,
} from '@modelcontextprotocol/sdk/types.js';
import type { ZodType } from 'zod';
import { escapeControlCharacters } from '../../src/base/control-characters.js';
import { getErrorMessage, UserError } from '../../src/base/errors.js';
import { truncate } from '../../src/base/format.js';
import { LIMITS } from '../../src/base/limits.js';
import { getPackageVersion } from '../../src/base/package-files.js';
import { settlesWithin } from '../../src/base/serial-task.js';
import { getCallerScope, type McpCaller } from '../../src/operations/agents/mcp-caller.js';
import { formatIndexProgress } from '../../src/operations/tools/index-status.js';
import { printWarning } from '../cli/output.js';
import { findAmbiguousPathWarnings, type ToolCall } from './call.js';
import { CODEX_PAGE_LIMIT, DEFAULT_PAGE_LIMIT, splitIntoPages, truncateErrorMessage } from './pages.js';
import type { ServedProject } from './served-project.js';
import { MCP_TOOLS, SERVER_INSTRUCTIONS } from './tools.js';

const CONTEXT_RESOURCE = {
  uri: 'codebase://context',
  name: 'context',
  mimeType: 'text/markdown',
  description: 'The files and symbols picked for you',
};
/** Clients time out after 60 s too, so the server gives up a little earlier and can still tell them why. */
const TIMEOUT_MS = LIMITS.queryMs - 5000;
/** A busy client must not be answered from the checkout that it has left, and a silent one must not slow every call. */
const ROOTS_TIMEOUT_MS = { usual: 5000, afterSilence: 500 };
const ENVELOPE_BYTES = 1000;
const MAX_NOTICES = 5;
/** The code that MCP specifies up to revision 2025-11-25. The SDK has no name for it. */
const RESOURCE_NOT_FOUND = -32002;

/** The MCP server of one project. It answers tool calls, and serves the context as a resource. */
export class CodebaseServer {
  // The SDK's higher-level `McpServer` adds fields to each tool definition that cost tokens and that agents never use.
  readonly #server = new Server(
    { name: 'codebase-tui', version: getPackageVersion() },
    { capabilities: { tools: {}, resources: {} }, instructions: SERVER_INSTRUCTIONS },
  );
  readonly #pendingRequests = new Set<Promise<unknown>>();
  #rootsTimeoutMs = ROOTS_TIMEOUT_MS.usual;
  #clientFolder: string | undefined;

  constructor(
    private readonly project: ServedProject,
    private readonly timeoutMs: number = TIMEOUT_MS,
  ) {
    const server = this.#server;
    server.oninitialized = () => setImmediate(() => project.start());
    server.onerror = (error) => printWarning(truncate(getErrorMessage(error), 200));
    server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: MCP_TOOLS.map(({ definition }) => definition) }));
    // The SDK reports a request that fails its schema as an internal error, so `parseParams` checks the parameters.
    server.setRequestHandler(CallToolRequestSchema.pick({ method: true }).loose(), ({ params }) => {
      const call = parseParams(CallToolRequestSchema.shape.params, params);
      return this.#track(this.#callTool(call.name, call.arguments, call._meta));
    });
    server.setRequestHandler(ListResourcesRequestSchema, () => ({ resources: [CONTEXT_RESOURCE] }));
    server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: [] }));
    server.setRequestHandler(ReadResourceRequestSchema.pick({ method: true }).loose(), ({ params }) =>
      this.#track(this.#readResource(parseParams(ReadResourceRequestSchema.shape.params, params))),
    );
  }

  connect(transport: Transport): Promise<void> {
    transport.onerror = (error) => answerMalformedMessage(transport, error);
    return this.#server.connect(transport);
  }

  /** Resolves when every request received so far has been answered. */
  async idle(): Promise<void> {
    await new Promise((resolve) => setImmediate(resolve));
    await Promise.allSettled(this.#pendingRequests);
  }

  async #callTool(name: string, input: Record<string, unknown> = {}, meta?: unknown): Promise<CallToolResult> {
    const tool = MCP_TOOLS.find(({ definition }) => definition.name === name);
    if (!tool) {
      const names = MCP_TOOLS.map(({ definition }) => definition.name).join(', ');
      throw new McpError(ErrorCode.InvalidParams, `Unknown tool. Use one of ${names}.`);
    }
    const project = await this.#openClientProject();
    const caller = this.#describeCaller(meta);
    const pageLimit = caller.client.startsWith('codex') ? CODEX_PAGE_LIMIT : DEFAULT_PAGE_LIMIT;
    const call: ToolCall = { scope: project.scope, caller, pageLimit, parsedArguments: {}, warnings: [] };
    const { text, isError } = await this.#withTimeout(project, tool.call(input, call)).catch((error) => ({
      text: truncateErrorMessage(getErrorMessage(error)),
      isError: true,
    }));
    // If the root or a path is refused here, the result already reports that error.
    const ambiguous = await findAmbiguousPathWarnings(call).catch(() => []);
    const notices = [...ambiguous, ...project.takeNewNotices(), ...call.warnings]
      .slice(0, MAX_NOTICES)
      .map((notice) => `Warning: ${truncate(escapeControlCharacters(notice), 400)}`);
    const texts = notices.length > 0 ? [text, notices.join('\n')] : [text];
    return { content: texts.map((text) => ({ type: 'text', text })), ...(isError && { isError }) };
  }

  async #readResource({ uri, _meta }: { uri: string; _meta?: unknown }): Promise<ReadResourceResult> {
    if (uri !== CONTEXT_RESOURCE.uri)
      throw new McpError(RESOURCE_NOT_FOUND, `The only resource is ${CONTEXT_RESOURCE.uri}.`, { uri });
    const project = await this.#openClientProject();
    const context = getCallerScope(project.scope, this.#describeCaller(_meta)).then(async (scope) =>
      (await scope.session()).context(),
    );
    const { text } = await this.#withTimeout(project, context);
    const [first, ...rest] = splitIntoPages(text, { ...DEFAULT_PAGE_LIMIT, bytes: LIMITS.replyBytes - ENVELOPE_BYTES });
    const note = rest.length > 0 ? '\n[Truncated. The context tool returns the full text, in pages.]' : '';
    return { contents: [{ uri, mimeType: CONTEXT_RESOURCE.mimeType, text: `${first}${note}` }] };
  }

  /** Starts serving the checkout that the client works in. Claude Code keeps its server when it enters a worktree. */
  async #openClientProject(): Promise<ServedProject> {
    const project = await this.project.followClient(await this.#findClientFolder());
    project.start();
    return project;
  }

  /** Asks the client for its first root. It is asked at every call, because Claude Code does not announce a move. */
  async #findClientFolder(): Promise<string | undefined> {
    if (!this.#server.getClientCapabilities()?.roots) return undefined;
    try {
      const [root] = (await this.#server.listRoots(undefined, { timeout: this.#rootsTimeoutMs })).roots;
      this.#rootsTimeoutMs = ROOTS_TIMEOUT_MS.usual;
      this.#clientFolder = root && fileURLToPath(root.uri);
    } catch {
      // A client that does not answer is taken to be where it was.
      this.#rootsTimeoutMs = ROOTS_TIMEOUT_MS.afterSilence;
    }
    return this.#clientFolder;
  }

  #describeCaller(meta: unknown): McpCaller {
    return { client: this.#server.getClientVersion()?.name ?? '', meta };
  }

  #track<Answer>(answer: Promise<Answer>): Promise<Answer> {
    this.#pendingRequests.add(answer);
    return answer.finally(() => this.#pendingRequests.delete(answer));
  }

  async #withTimeout<Answer>(project: ServedProject, answer: Promise<Answer>): Promise<Answer> {
    if (await settlesWithin(answer, this.timeoutMs)) return answer;
    const { progress } = project;
    if (!progress) throw new UserError(`The query timed out after ${LIMITS.queryMs / 1000} s. Try a narrower query.`);
    throw new UserError(`${formatIndexProgress(progress)}. Try again shortly. Outlines and search_code already work.`);
  }
}

/** Answers a line that is not a JSON-RPC message. The SDK only reports it, which would leave the client waiting. */
function answerMalformedMessage(transport: Transport, cause: Error): void {
  if (cause.name !== 'SyntaxError' && cause.name !== 'ZodError') return;
  const error =
    cause.name === 'SyntaxError'
      ? { code: ErrorCode.ParseError, message: 'The message is not valid JSON.' }
      : { code: ErrorCode.InvalidRequest, message: 'The message is not a valid JSON-RPC request.' };
  // JSON-RPC requires a null id here, which the SDK's type does not allow.
  void transport.send({ jsonrpc: '2.0', id: null, error } as unknown as JSONRPCMessage);
}

function parseParams<Params>(schema: ZodType<Params>, params: unknown): Params {
  const result = schema.safeParse(params);
  if (result.success) return result.data;
  const names = result.error.issues.map(({ path }) => ['params', ...path].join('.'));
  throw new McpError(ErrorCode.InvalidParams, `Missing or invalid: ${names.join(', ')}.`);
}
