import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { parseInput } from "../base/core/input/parse.ts";
import { readText } from "./files.ts";

const Credentials = z
  .looseObject({
    url: z.string(),
    admin_token: z.string(),
    owner_key: z.string(),
    agent_key: z.string(),
  })
  .partial();
export type Credentials = z.output<typeof Credentials>;

export function credentialsPath(folder: string): string {
  return join(folder, "credentials.json");
}

export async function readCredentials(folder: string): Promise<Credentials> {
  const path = credentialsPath(folder);
  if (!existsSync(path)) return {};
  const text = await readText(path);
  try {
    return parseInput(Credentials, JSON.parse(text));
  } catch {
    // The parser's own message could quote a key.
    throw new Error(
      `${path} is damaged. Remove it, and \`memory-fusion serve\` makes new keys for the same data.`,
    );
  }
}
