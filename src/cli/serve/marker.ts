// Empty files among the objects, which the Worker looks for when it is asked at `/api/ready`.
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { MemoryFusionError } from "../../base/core/errors.ts";
import { randomHex } from "../../base/core/random.ts";
import { createClient } from "../../client/client.ts";
import { objectsIn } from "../data-folder.ts";
import { fileError } from "../files.ts";

const ANSWER_MS = 5_000;

const readyPath = (folder: string): string => join(objectsIn(folder), "ready");

export const isMarkedReady = (folder: string): boolean => existsSync(readyPath(folder));

/** Without this marker the service answers that it is not ready. */
export function markReady(folder: string, ready: boolean): void {
  if (ready) writeFileSync(readyPath(folder), "");
  else rmSync(readyPath(folder), { force: true });
}

/**
 * Whether the server at an address works on this very folder, or `undefined` if none listens. Keys
 * cannot tell, since a copy has the same ones, and neither can paths, which differ in a container.
 */
export async function servesFolder(url: string, folder: string): Promise<boolean | undefined> {
  const marker = randomHex(16);
  const path = join(objectsIn(folder), `marker-${marker}`);
  try {
    writeFileSync(path, "");
  } catch (error) {
    throw fileError(error, `Cannot check that ${url} serves ${folder}`);
  }
  return createClient({ url, retries: 0, timeout: ANSWER_MS })
    .ready({ marker })
    .then(
      () => true,
      // `fetch` throws a TypeError when it gets no connection.
      ({ cause }: MemoryFusionError) => (cause instanceof TypeError ? undefined : false),
    )
    .finally(() => rmSync(path, { force: true }));
}
