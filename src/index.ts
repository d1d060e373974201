// The public library. Every name here is a promise to its users: docs/library.md describes them.
export { CodeBaseAgentConfigSchema, CodeBaseServiceConfigSchema } from './config/schema.js';
export type { IdentityConfig, IdentityFile } from './identity/manager.js';
export { getIdentityManager, IdentityManager, resetIdentityManager } from './identity/manager.js';
export type { Level } from './selection/picks.js';
export { FileMatchResource, FileTreeResource, RepoMapResource, WholeFileResource } from './selection/resources.js';
export { CodeBaseState } from './selection/state.js';
export { getContextItems } from './workspace/context-items.js';
export { CodeToolSet } from './workspace/outlines.js';
export { CodeBaseService } from './workspace/service.js';
export type { Session } from './workspace/session.js';
export type { Workspace, WorkspaceOptions } from './workspace/workspace.js';
export { openWorkspace } from './workspace/workspace.js';
