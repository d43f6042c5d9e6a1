import { type Feature, routesOf } from "../base/server/feature.ts";
import { demoOperations } from "./api.ts";
import { adversarialSuite } from "./core/adversarial.ts";
import { buildPayload, demoRun, verifyChain } from "./core/chain.ts";
import { payload, projectPrompt, SOURCE_TEXT } from "./core/inputs.ts";
import { basisFromPrompt } from "./core/prompt/basis.ts";
import { SCOPE } from "./core/scope.ts";

export const demo: Feature = {
  routes: routesOf(demoOperations, {
    scope: () => SCOPE,
    projectPrompt: () => ({ ...projectPrompt() }),
    sourceText: () => SOURCE_TEXT,
    buildPayload,
    verifyChain,
    adversarialSuite,
    examples: () => ({ examples: { calculator: payload() } }),
    demoRun,
    deriveBasis: ({ prompt }) => basisFromPrompt(prompt),
  }),
};
