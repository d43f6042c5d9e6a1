// `memory-fusion/client`. Everything exported here is a promise to users.
export type { Input, OperationName, Output } from "../api/index.ts";
export { type ErrorCode, MemoryFusionError } from "../core/errors.ts";
export { ReportsRefusedError } from "../core/fusion/refusal.ts";
export { type CallOptions, type Client, createClient } from "./client.ts";
export { type SyncCursors, type SyncOptions, type SyncResult, sync } from "./sync.ts";
export type { BindingOptions, ClientOptions } from "./transport.ts";
