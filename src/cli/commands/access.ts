import type { Command } from "commander";
import { example, names, run } from "../options.ts";

export function addKeyCommands(program: Command): void {
  const keys = example(program.command("keys"), "keys list --owner").description(
    "make, list and revoke keys",
  );
  example(keys.command("create"), "keys create ci --nodes 'release-*' --basis tests --owner")
    .description("make a key, and print it this once")
    .argument("<source>", "who the key speaks as")
    .option("--role <role>", "agent (default), owner, reader or replica")
    .option("--nodes <names>", "only these nodes: names, or prefixes ending in *", names)
    .option("--basis <names>", "only these dimensions", names)
    .option("--spaces <names>", "only these spaces: names, or prefixes ending in *", names)
    .option("--no-spaces", "no spaces at all, so no memories")
    .option("--stores <names>", "only these stores: profile, notes", names)
    .option("--context <kind>", "direct (default), shared or scheduled")
    .option("--session <id>", "the chat that the key belongs to")
    .action(run(async () => (await import("../access/keys.ts")).create));
  example(keys.command("list"), "keys list --owner")
    .description("list the keys, without their secrets")
    .action(run(async () => (await import("../access/keys.ts")).list));
  example(keys.command("revoke <id>"), "keys revoke k_4f1c09a2b7d3 --owner")
    .description("revoke a key; what it has reported still counts")
    .action(run(async () => (await import("../access/keys.ts")).revoke));
}

export function addTenantCommands(program: Command): void {
  const tenants = example(program.command("tenants"), "tenants list").description(
    "make, list and erase tenants, with the admin token as the key",
  );
  example(tenants.command("create <name>"), "tenants create acme")
    .description("make a tenant, and print its owner key this once")
    .action(run(async () => (await import("../access/tenants.ts")).create));
  example(tenants.command("list"), "tenants list --url https://eu.example.com --key $ADMIN_TOKEN")
    .description("list the tenants")
    .action(run(async () => (await import("../access/tenants.ts")).list));
  example(tenants.command("delete <name>"), "tenants delete acme")
    .description("erase a tenant with its keys, nodes and spaces")
    .option("--yes", "do not ask first, even on a terminal")
    .action(run(async () => (await import("../access/tenants.ts")).remove));
}

export function addWebhookCommands(program: Command): void {
  const webhooks = example(program.command("webhooks"), "webhooks list --owner").description(
    "make, list, enable and delete webhooks",
  );
  example(
    webhooks.command("create <address>"),
    "webhooks create https://example.com/hook --nodes 'release-*' --owner",
  )
    .description("have an address told of decisions and quotas, and print its secret this once")
    .option("--nodes <names>", "only these nodes: names, or prefixes ending in *", names)
    .action(run(async () => (await import("../access/webhooks.ts")).create));
  example(webhooks.command("list"), "webhooks list --owner")
    .description("list the webhooks, each with its status and its last failure")
    .action(run(async () => (await import("../access/webhooks.ts")).list));
  example(webhooks.command("enable <id>"), "webhooks enable wh_4f1c09a2b7d3 --owner")
    .description("turn a webhook on again, and send its waiting messages at once")
    .action(run(async () => (await import("../access/webhooks.ts")).enable));
  example(webhooks.command("delete <id>"), "webhooks delete wh_4f1c09a2b7d3 --owner")
    .description("delete a webhook")
    .action(run(async () => (await import("../access/webhooks.ts")).remove));
}
