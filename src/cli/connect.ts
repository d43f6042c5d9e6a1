import { existsSync } from "node:fs";
import { type Client, createClient } from "../client/client.ts";
import { type Credentials, credentialsPath, readCredentials } from "./credentials.ts";
import { objectsIn } from "./data-folder.ts";
import type { Common } from "./options.ts";
import { joinServer } from "./serve/lock.ts";
import { servesFolder } from "./serve/marker.ts";

const sameService = (a: string, b: string): boolean => {
  const [first, second] = [a, b].map((url) =>
    url.replace(/\/+$/, "").replace("//localhost:", "//127.0.0.1:"),
  );
  return first === second;
};

/** A copy of a data folder holds the original's address, until a server is started on the copy. */
async function credentialsOfServer(folder: string): Promise<Credentials> {
  // A folder that holds only credentials names a service elsewhere.
  if (!existsSync(objectsIn(folder))) return readCredentials(folder);
  const isServed = (await joinServer(folder))?.destroy();
  const stored = await readCredentials(folder);
  if (isServed || !stored.url || (await servesFolder(stored.url, folder)) !== false) return stored;
  throw new Error(
    `No server runs on ${folder}, and ${stored.url} does not answer for that folder. Start one with \`memory-fusion serve\` and the same --data.`,
  );
}

/**
 * The service and key from the flags, else the environment, else the data folder. From there,
 * `asAdmin` takes the admin token.
 */
export async function findService(
  options: Common,
  asAdmin = options.tenant !== undefined,
): Promise<{ url: string; key: string; tenant: string | undefined }> {
  // An unset variable in a script must not send the command to the local server, or with its key.
  const empty = (["url", "key", "tenant"] as const).find((flag) => options[flag] === "");
  if (empty) throw new Error(`--${empty} is empty. Give it a value, or leave it out.`);
  const { tenant } = options;
  const given = options.url ?? (process.env.MEMORY_FUSION_URL || undefined);
  const key = options.key ?? (process.env.MEMORY_FUSION_KEY || undefined);
  if (given && key) return { url: given, key, tenant };
  const stored = await (given ? readCredentials : credentialsOfServer)(options.data);
  const url = given ?? stored.url;
  if (!url) {
    throw new Error(
      `No server is known: there is no ${credentialsPath(options.data)}. Start one with \`memory-fusion serve\`, or give --url and --key.`,
    );
  }
  // The stored keys go only to the server that made them.
  const own = sameService(url, stored.url ?? "") ? stored : {};
  const found = key ?? (asAdmin ? own.admin_token : options.owner ? own.owner_key : own.agent_key);
  if (!found) throw new Error(`No key is known for ${url}. Give --key, or set MEMORY_FUSION_KEY.`);
  return { url, key: found, tenant };
}

export async function connect(options: Common): Promise<Client> {
  return createClient(await findService(options));
}

export async function connectAsAdmin(options: Common): Promise<Client> {
  return createClient(await findService(options, true));
}
