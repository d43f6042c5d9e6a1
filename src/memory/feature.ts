import { type Feature, routesOf } from "../base/server/feature.ts";
import { metabolismOperations } from "./api/metabolism.ts";
import { shieldOperations } from "./api/shield.ts";
import { spaceOperations } from "./api/spaces.ts";
import { spaces } from "./server/backup.ts";
import { ruleHandlers } from "./server/rules.ts";
import { spaceHandlers } from "./server/spaces.ts";

export const memory: Feature = {
  routes: [
    ...routesOf({ ...shieldOperations, ...metabolismOperations }, ruleHandlers),
    ...routesOf(spaceOperations, spaceHandlers),
  ],
  members: spaces,
};
