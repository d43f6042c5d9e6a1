import type { KeyRecord } from "../../base/core/access/grant.ts";
import { collect } from "../../client/collect.ts";
import type { Input } from "../../service/api.ts";
import { connect } from "../connect.ts";
import type { Common } from "../options.ts";
import { show, table, warn } from "../terminal.ts";

export async function create(
  source: string,
  options: Common & Omit<Input<"createKey">, "source" | "spaces"> & { spaces?: string[] | false },
): Promise<void> {
  const { role, nodes, basis, spaces, stores, context, session } = options;
  const client = await connect(options);
  const made = await client.createKey({
    source,
    role,
    nodes,
    basis,
    spaces: spaces === false ? [] : spaces,
    stores,
    context,
    session,
  });
  // Only the key goes to standard output, so that a script can capture it.
  if (!options.json)
    warn(`Made ${made.role} key ${made.id} for ${made.source}. It is shown only this once.`);
  show(made, options.json, ({ key }) => key);
}

function limitsOf({ nodes, basis, spaces, stores, session }: KeyRecord): string {
  return Object.entries({ nodes, basis, spaces, stores, session })
    .filter(([, limit]) => limit !== undefined)
    .map(([name, limit]) => `${name}: ${[limit].flat().join(", ") || "none"}`)
    .join("; ");
}

export async function list(options: Common): Promise<void> {
  const client = await connect(options);
  const keys = await collect(client.pages("listKeys", {}), (page) => page.keys);
  show({ keys }, options.json, () =>
    table(keys.map((key) => [key.id, key.source, key.role, key.context, limitsOf(key)])),
  );
}

export async function revoke(id: string, options: Common): Promise<void> {
  // A secret given by mistake must not end up in a URL.
  if (id.startsWith("mf_"))
    throw new Error("Give the key's id, not the key. `keys list` shows the ids.");
  show(await (await connect(options)).revokeKey({ id }), options.json, () => `Revoked ${id}.`);
}
