import { app } from "./server/app.ts";

export { Directory } from "../durable/directory/directory.ts";
export { FusionNode } from "../durable/node/node.ts";
export { Space } from "../durable/space/space.ts";
export { Tenant } from "../durable/tenant/tenant.ts";

export default { fetch: app.fetch };
