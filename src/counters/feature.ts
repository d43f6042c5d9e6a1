import { type Feature, routesOf } from "../base/server/feature.ts";
import { counterOperations } from "./api.ts";
import { nodes } from "./server/backup.ts";
import { counterHandlers } from "./server/nodes.ts";

export const counters: Feature = {
  routes: routesOf(counterOperations, counterHandlers),
  members: nodes,
};
