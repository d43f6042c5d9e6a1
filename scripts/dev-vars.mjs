// Gives `wrangler dev` an admin token, so that the durable routes work from a fresh clone.
import { randomBytes } from "node:crypto";
import { existsSync, writeFileSync } from "node:fs";

const file = new URL("../.dev.vars", import.meta.url);
if (!existsSync(file)) {
  writeFileSync(file, `ADMIN_TOKEN=${randomBytes(24).toString("hex")}\n`, { mode: 0o600 });
}
console.log("The admin token is in .dev.vars; POST /api/tenants with it makes a tenant and a key.");
