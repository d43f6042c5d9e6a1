// A Worker that has the counters and no other feature.
import { appOf } from "../../src/base/server/app.ts";
import { counters } from "../../src/counters/feature.ts";

export { Directory } from "../../durable/base/directory/directory.ts";
export { Tenant } from "../../durable/base/tenant/tenant.ts";
export { FusionNode } from "../../durable/counters/node.ts";

export default { fetch: appOf([counters]) };
