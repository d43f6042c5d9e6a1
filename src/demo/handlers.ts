import { host } from "../../durable/base/host.ts";
import type { documentOperations } from "../base/api/documents.ts";
import { fail, MemoryFusionError } from "../base/core/errors.ts";
import { VERSION } from "../base/core/version.ts";
import { originOf } from "../base/server/address.ts";
import { type DurableEnv, isDurable } from "../base/server/env.ts";
import type { Call, Handlers } from "../base/server/handler.ts";
import { directory } from "../base/server/keys.ts";
import { openapi } from "../base/server/openapi.ts";
import { fuse } from "../counters/core/fuse.ts";
import { operationList } from "../service/api.ts";
import { llmsText, skillPage } from "../service/skill.ts";
import type { fusionOperations } from "./api.ts";
import { adversarialSuite } from "./core/adversarial.ts";
import { buildPayload, demoRun, verifyChain } from "./core/chain.ts";
import { payload, projectPrompt, SOURCE_TEXT } from "./core/inputs.ts";
import { basisFromPrompt } from "./core/prompt/basis.ts";
import { SCOPE, SERVICE } from "./core/scope.ts";

const addressOf = ({ request, basePath }: Call): string => originOf(request) + basePath;

/** It writes no row: anyone may call this, and Cloudflare bills for rows. */
async function checkStorage(env: DurableEnv): Promise<void> {
  await directory(env).findById("");
  await host.disk?.checkWritable();
}

export const statelessHandlers: Handlers<
  keyof typeof fusionOperations | keyof typeof documentOperations
> = {
  health: (_, { env, basePath }) => ({
    ok: true,
    service: SERVICE,
    version: VERSION,
    durable: isDurable(env),
    endpoints: operationList.map(([, { method, path }]) => `${method} ${basePath}${path}`),
  }),
  scope: () => SCOPE,
  projectPrompt: () => ({ ...projectPrompt() }),
  sourceText: () => SOURCE_TEXT,
  buildPayload,
  verifyChain,
  adversarialSuite,
  examples: () => ({ examples: { calculator: payload() } }),
  demoRun,
  fuse,
  skill: (_, call) => skillPage(addressOf(call)),
  llms: (_, call) => llmsText(addressOf(call)),
  openapi: (_, call) => openapi(addressOf(call)),
  deriveBasis: ({ prompt }) => basisFromPrompt(prompt),
  ready: async ({ marker }, { env }) => {
    if (marker) {
      if (await host.disk?.hasMark(`marker-${marker}`)) return { ok: true, durable: true };
      fail("unavailable", "This service does not run on the data folder that holds that marker.");
    }
    if (!isDurable(env)) return { ok: true, durable: false };
    if (host.disk && !(await host.disk.hasMark("ready")))
      fail("unavailable", "The service is still starting.");
    await checkStorage(env).catch((cause: unknown) => {
      const detail =
        "Storage cannot be read or written. Is the disk full, or the folder read-only?";
      throw Object.assign(new MemoryFusionError("unavailable", detail), { cause });
    });
    return { ok: true, durable: true };
  },
};
