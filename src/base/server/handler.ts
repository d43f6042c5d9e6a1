import type { Checked, OperationName, Operations, Output } from "../../service/api.ts";
import type { DurableEnv, Env } from "./env.ts";
import type { Caller } from "./keys.ts";
import type { LogFields } from "./log.ts";

/** What a handler may know about the request that it serves. */
export interface Call {
  env: Env;
  request: Request;
  /** Where the service is mounted: empty, or such as `/mf`. */
  basePath: string;
  log: LogFields;
  /** Over MCP a model makes the call, so there even an owner's key is only an agent's. */
  fromModel?: boolean;
}

interface AdminCall extends Call {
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

/** A handler for each of these operations. It runs only once the call is authorised and valid. */
export type Handlers<Name extends OperationName = OperationName> = {
  [Each in Name]: (
    input: Checked<Each>,
    call: CallFor<Operations[Each]["access"]>,
  ) => Output<Each> | Promise<Output<Each>>;
};
