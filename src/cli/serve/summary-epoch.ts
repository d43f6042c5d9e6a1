// A tenant keeps a summary of each node and space, which is wrong once somebody puts back an older
// copy of that one's file. Making them all anew at every start would wake thousands of objects.
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { utimes } from "node:fs/promises";
import { join } from "node:path";
import { randomHex } from "../../base/core/random.ts";

const RENEW_MS = 2_000;
const LEASE_MS = 5_000;

/** It holds the epoch. Its time is that until which the server may have changed the objects' files. */
const pathIn = (objects: string): string => join(objects, "summary-epoch");

function changedSince(objects: string, time: number): boolean {
  const folders = ["tenants", "nodes", "spaces"].map((kind) => join(objects, kind));
  return folders
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => [folder, ...readdirSync(folder).map((name) => join(folder, name))])
    .some((path) => statSync(path).ctimeMs > time);
}

export function voidSummaries(objects: string): void {
  writeFileSync(pathIn(objects), randomHex(4));
}

/** A word that changes whenever anything but the server has changed an object's file. */
export function summaryEpoch(objects: string): string {
  const path = pathIn(objects);
  if (!existsSync(path) || changedSince(objects, statSync(path).mtimeMs)) voidSummaries(objects);
  return readFileSync(path, "utf8");
}

/** Marks the changes until `ended` as the server's own. It marks a little ahead, in case it is killed. */
export async function claimChanges(objects: string, ended: Promise<unknown>): Promise<void> {
  const until = (time: number): Promise<void> =>
    utimes(pathIn(objects), new Date(), new Date(time)).catch(() => undefined);
  let renewed = until(Date.now() + LEASE_MS);
  const timer = setInterval(() => {
    renewed = until(Date.now() + LEASE_MS);
  }, RENEW_MS);
  await ended.catch(() => undefined);
  clearInterval(timer);
  await renewed;
  await until(Date.now() + 1);
}
