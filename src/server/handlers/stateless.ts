import type { documentOperations } from "../../api/documents.ts";
import type { fusionOperations } from "../../api/fusion.ts";
import { operationList } from "../../api/index.ts";
import { adversarialSuite } from "../../core/fusion/demo/adversarial.ts";
import { buildPayload, demoRun, verifyChain } from "../../core/fusion/demo/chain.ts";
import { payload, projectPrompt, SOURCE_TEXT } from "../../core/fusion/demo/inputs.ts";
import { SCOPE, SERVICE } from "../../core/fusion/demo/scope.ts";
import { fuse } from "../../core/fusion/fuse.ts";
import { basisFromPrompt } from "../../core/fusion/prompt/basis.ts";
import { VERSION } from "../../core/version.ts";
import { openapi } from "../documents/openapi.ts";
import { llmsText, skillPage } from "../documents/skill.ts";
import { isDurable } from "../env.ts";
import type { Handlers } from "../handler.ts";

/** The address that the caller used, which behind a proxy that ends TLS is not the request's own. */
function originOf(request: Request): string {
  const url = new URL(request.url);
  if (request.headers.get("X-Forwarded-Proto") === "https") url.protocol = "https:";
  return url.origin;
}

export const statelessHandlers: Handlers<
  keyof typeof fusionOperations | keyof typeof documentOperations
> = {
  health: (_, { env }) => ({
    ok: true,
    service: SERVICE,
    version: VERSION,
    durable: isDurable(env),
    endpoints: operationList.map(([, { method, path }]) => `${method} ${path}`),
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
  skill: (_, { request }) => skillPage(originOf(request)),
  llms: (_, { request }) => llmsText(originOf(request)),
  openapi: (_, { request }) => openapi(originOf(request)),
  deriveBasis: ({ prompt }) => basisFromPrompt(prompt),
};
