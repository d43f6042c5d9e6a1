import { MemoryFusionError } from "../../base/core/errors.ts";
import { counted } from "../../base/core/text/counted.ts";
import type { BackupRecord } from "../../service/api.ts";
import { allTenants } from "../access/tenants.ts";
import { connectAsAdmin } from "../connect.ts";
import type { Common } from "../options.ts";
import { progress, show, warn } from "../terminal.ts";
import { writeBackup } from "./file.ts";

export async function backup(path: string, options: Common): Promise<void> {
  const admin = await connectAsAdmin(options);
  const tenants = options.tenant ? [{ tenant: options.tenant }] : await allTenants(admin);
  const saved = { tenants: 0, nodes: 0, spaces: 0, lacking: [] as string[] };
  const words = (): string =>
    [
      counted(saved.tenants, "tenant"),
      counted(saved.nodes, "node"),
      counted(saved.spaces, "space"),
    ].join(", ");

  async function* pagesOf(tenant: string): AsyncIterable<BackupRecord[]> {
    let space = "";
    for await (const { records } of admin.pages("backUpTenant", { tenant })) {
      for (const record of records) {
        if (record.type === "tenant_end") saved.tenants++;
        if (record.type === "node" && record.part === 0) saved.nodes++;
        if (record.type === "space" && record.name !== space) saved.spaces++;
        if (record.type === "space") space = record.name;
        if (record.type === "damaged")
          saved.lacking.push(`The ${record.kind} ${record.name} of ${tenant} is damaged.`);
      }
      progress(`saving ${tenant}: ${words()}`);
      yield records;
    }
  }

  async function* pages(): AsyncIterable<BackupRecord[]> {
    for (const { tenant } of tenants) {
      try {
        yield* pagesOf(tenant);
      } catch (error) {
        // One tenant's trouble must not cost the backup of the others. A restore passes over a
        // tenant whose records break off.
        if (!(error instanceof MemoryFusionError) || options.tenant) throw error;
        if (["restoring", "damaged"].includes(error.code)) saved.lacking.push(error.message);
        else if (error.code !== "not_found") throw error;
      }
    }
  }
  const file = await writeBackup(path, pages(), () => saved.lacking.length === 0);
  progress();
  show({ ...saved, file }, options.json, () => `Saved ${words()} to ${file}.`);
  for (const each of saved.lacking) warn(`${each} The backup lacks it.`);
  if (file === path) return;
  warn(`The backup is incomplete, so ${path} was not written.`);
  process.exitCode = 2;
}
