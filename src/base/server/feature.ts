import type * as z from "zod";
import type { Kind } from "../../../durable/base/tenant/members.ts";
import type { Operation } from "../api/operation.ts";
import type { RecordSchema } from "../core/backup.ts";
import type { Call, Handlers } from "./handler.ts";
import type { InTenant } from "./members.ts";

/** An operation with its handler. */
export interface Route {
  name: string;
  operation: Operation;
  handler(input: unknown, call: Call): unknown;
}

/** Records of one member, and its cursor if there are more. There are none if it has gone. */
export type Piece<Saved> = { records: Saved[]; inner: string | undefined } | undefined;

/** A kind of member that a feature brings, and how those are backed up and restored. */
export interface Members<Schema extends RecordSchema = RecordSchema> {
  kind: Kind;
  records: readonly Schema[];
  templateRecord(
    name: string,
    json: string,
    call: InTenant,
  ): z.output<Schema> | Promise<z.output<Schema>>;
  read(call: InTenant, name: string, inner?: string): Promise<Piece<z.output<Schema>>>;
  /** Records of different lanes are loaded side by side. One with none waits for all before it. */
  laneOf?(record: z.output<Schema>): string | undefined;
  /** Loading a record twice must do no harm. */
  load(call: InTenant, record: z.output<Schema>): Promise<unknown>;
}

/** What an app is made of. */
export interface Feature {
  routes: Route[];
  members?: Members;
}

/** Pairs each operation with its handler. A missing one does not compile. */
export function routesOf<Table extends Record<string, Operation>>(
  operations: Table,
  handlers: NoInfer<Handlers<Table>>,
): Route[] {
  return Object.entries(operations).map(([name, operation]) => ({
    name,
    operation,
    handler: handlers[name] as Route["handler"],
  }));
}
