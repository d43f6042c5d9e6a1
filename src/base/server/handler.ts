import type { Checked, Operation, Reply } from "../api/operation.ts";
import type { DurableEnv, Env } from "./env.ts";
import type { Members } from "./feature.ts";
import type { Caller } from "./keys.ts";
import type { LogFields } from "./log.ts";

/** What a handler may know about the request that it serves. */
export interface Call {
  env: Env;
  request: Request;
  /** Where the service is mounted: empty, or such as `/mf`. */
  basePath: string;
  /** The kinds of member that the app's features bring. */
  kinds: readonly Members[];
  log: LogFields;
  /** Over MCP a model makes the call, so there even an owner's key is only an agent's. */
  fromModel?: boolean;
}

export interface AdminCall extends Call {
  env: DurableEnv;
}

export interface KeyedCall extends AdminCall {
  caller: Caller;
}

type CallFor<Access> = Access extends "public"
  ? Call
  : Access extends "admin"
    ? AdminCall
    : KeyedCall;

/** It runs only once the call is authorised and valid. */
export type Handler<Of extends Operation> = (
  input: Checked<Of>,
  call: CallFor<Of["access"]>,
) => Reply<Of> | Promise<Reply<Of>>;

export type Handlers<Table extends Record<string, Operation>> = {
  [Name in keyof Table]: Handler<Table[Name]>;
};
