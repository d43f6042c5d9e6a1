import { LIMITS } from "../../base/core/limits.ts";
import { quoted } from "../../base/core/text/fold.ts";
import { type Client, createClient } from "../../client/client.ts";
import { collect } from "../../client/collect.ts";
import { confirm } from "../confirm.ts";
import { connectAsAdmin, findService } from "../connect.ts";
import type { Common } from "../options.ts";
import { show, table, warn } from "../terminal.ts";

export async function create(tenant: string, options: Common): Promise<void> {
  const made = await (await connectAsAdmin(options)).createTenant({ tenant });
  // Only the key goes to standard output, so that a script can capture it.
  if (!options.json) warn(`Made the tenant ${made.tenant}. Its owner key is shown only this once.`);
  show(made, options.json, ({ key }) => key);
}

export function allTenants(admin: Client): Promise<{ tenant: string }[]> {
  return collect(admin.pages("listTenants", { limit: LIMITS.page }), (page) => page.tenants);
}

export async function list(options: Common): Promise<void> {
  const tenants = await allTenants(await connectAsAdmin(options));
  show({ tenants }, options.json, () =>
    table(
      tenants.map(({ tenant }) => [tenant]),
      "No tenants yet.",
    ),
  );
}

export async function remove(tenant: string, options: Common & { yes?: boolean }): Promise<void> {
  const service = await findService(options, true);
  const question = `Erase the tenant ${quoted(tenant)} at ${service.url} for good, with its keys, nodes and spaces?`;
  if (!options.yes && !(await confirm(question))) throw new Error("Nothing was erased.");
  const reply = await createClient(service).deleteTenant({ tenant });
  show(reply, options.json, ({ deleted }) => `Erased the tenant ${deleted}.`);
}
