// The advice for a damaged node or space is to delete it, so none is called that without proof. A
// full disk, or a lack of file descriptors, makes a healthy one fail just as often.
import { fail, MemoryFusionError, mayBeDamage } from "../../src/base/core/errors.ts";
import { quoted } from "../../src/base/core/text/fold.ts";
import { host } from "./host.ts";
import type { Kind } from "./tenant/members.ts";

const RETRY_AFTER_MS = [50, 200, 800];

export function damaged(kind: Kind, name: string): never {
  const advice = "Delete it, and then sync or restore it.";
  return fail("damaged", `The stored data of the ${kind} ${quoted(name)} is damaged. ${advice}`);
}

/** Whether a call failed because SQLite found the file corrupt. */
export async function isCorruption(error: unknown): Promise<boolean> {
  if (!mayBeDamage(error)) return false;
  if (/SQLITE_(CORRUPT|NOTADB)/.test(String(error))) return true;
  return (await host.disk?.logShowsCorruption(error)) === true;
}

/** Runs a call that only reads what is stored, and runs it again if it fails for no known reason. */
export async function readPatiently<T>(
  kind: Kind,
  name: string,
  read: () => Promise<T>,
): Promise<T> {
  for (let tries = 0; ; tries++) {
    try {
      return await read();
    } catch (error) {
      if (!mayBeDamage(error)) throw error;
      // SQLite does not look inside a value, and only what was stored can have failed to parse.
      const isGarbled = /^SyntaxError|deserialize cloned data/.test(String(error));
      if (isGarbled || (await isCorruption(error))) damaged(kind, name);
      const pause = RETRY_AFTER_MS[tries];
      if (pause === undefined) {
        console.error(`The ${kind} ${quoted(name)} cannot be read.`, error);
        const detail = `The ${kind} ${quoted(name)} cannot be read just now. The service's log has the cause.`;
        throw new MemoryFusionError("unavailable", detail);
      }
      await scheduler.wait(pause);
    }
  }
}
