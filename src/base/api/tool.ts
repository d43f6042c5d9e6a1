import type { Checked, Operation, Reply } from "./operation.ts";

export type Result = Record<string, unknown>;

/** An operation as MCP offers it to a model. */
export interface Tool<Of extends Operation = Operation> {
  operation: Of;
  description: string;
  /** The description where search by meaning is set up. */
  withEmbeddings?: string;
  /** The arguments, by the field of the operation that each one is. By default, all its fields. */
  fields?: Record<string, keyof Checked<Of>>;
  /** Clients hold back a tool that `retires`. One that `adds` may also replace, but loses nothing. */
  effect: "reads" | "adds" | "retires";
  /** The reply cut down to what a model needs, since each token of a result costs it. */
  result(reply: Reply<Of>, sent: Record<string, unknown>): Result;
}

export function tool<Of extends Operation>(
  operation: Of,
  entry: Omit<Tool<Of>, "operation">,
): Tool {
  return { operation, ...entry } as Tool;
}

export const same = <Field extends string>(...fields: Field[]): Record<string, Field> =>
  Object.fromEntries(fields.map((field) => [field, field]));
