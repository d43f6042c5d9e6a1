import type * as z from "zod";
import { backupOperations } from "../base/api/backup.ts";
import { documentOperations } from "../base/api/documents.ts";
import type { Operation } from "../base/api/operation.ts";
import { tenantOperations } from "../base/api/tenants.ts";
import { webhookOperations } from "../base/api/webhooks.ts";
import { nodeOperations } from "../counters/api.ts";
import { fusionOperations } from "../demo/api.ts";
import { metabolismOperations } from "../memory/api/metabolism.ts";
import { shieldOperations } from "../memory/api/shield.ts";
import { spaceOperations } from "../memory/api/spaces.ts";

export const operations = {
  ...fusionOperations,
  ...shieldOperations,
  ...metabolismOperations,
  ...documentOperations,
  ...tenantOperations,
  ...backupOperations,
  ...nodeOperations,
  ...webhookOperations,
  ...spaceOperations,
};

export type Operations = typeof operations;
export type OperationName = keyof Operations;

/** What a caller sends. */
export type Input<Name extends OperationName> = z.input<Operations[Name]["input"]>;
/** The same once it is checked, with its defaults. */
export type Checked<Name extends OperationName> = z.output<Operations[Name]["input"]>;
export type Output<Name extends OperationName> = z.output<Operations[Name]["output"]>;

export const operationList = Object.entries(operations) as [OperationName, Operation][];
