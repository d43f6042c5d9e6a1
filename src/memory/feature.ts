import { type Feature, routesOf } from "../base/server/feature.ts";
import { spaceOperations } from "./api/spaces.ts";
import { statelessOperations } from "./api/stateless.ts";
import { spaces } from "./server/backup.ts";
import { spaceHandlers } from "./server/spaces.ts";
import { statelessHandlers } from "./server/stateless.ts";

export const memory: Feature = {
  routes: [
    ...routesOf(statelessOperations, statelessHandlers),
    ...routesOf(spaceOperations, spaceHandlers),
  ],
  members: spaces,
};
