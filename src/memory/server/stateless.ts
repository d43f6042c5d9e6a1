import type { Checked } from "../../base/api/operation.ts";
import { isDurable } from "../../base/server/env.ts";
import type { Call, Handlers } from "../../base/server/handler.ts";
import { authenticate, bearer } from "../../base/server/keys.ts";
import type { statelessOperations } from "../api/stateless.ts";
import { english } from "../core/english/reader.ts";
import { BudgetedReader } from "../core/metabolism/budget.ts";
import { utcOffsetOf } from "../core/metabolism/local-time.ts";
import { metabolize } from "../core/metabolism/metabolize.ts";
import { endpointOf } from "../core/openai.ts";
import { type ModelReading, readWithModel } from "./model.ts";

/** A reader for one request that is read outside any space. */
export async function newReader(): Promise<BudgetedReader> {
  return new BudgetedReader(await english.load(), () => scheduler.wait(0));
}

/** A model costs its owner money, so it reads only for callers with a key. */
async function askModel(
  input: Checked<typeof statelessOperations.metabolize>,
  call: Call,
): Promise<ModelReading> {
  const model = endpointOf(call.env, "MODEL");
  const [key, text] = [bearer(call.request), input.new_information];
  if (!model || !key || !text?.trim() || !isDurable(call)) return {};
  await authenticate(call.env, key, call.request);
  const observedAt = (input.now ? Date.parse(input.now) : Date.now()) + utcOffsetOf(input.now);
  return readWithModel(model, { text, observedAt, domain: input.agent_domain });
}

export const statelessHandlers: Handlers<typeof statelessOperations> = {
  judge: async (input) => (await import("../core/shield/judge.ts")).judge(input),
  async metabolize(input, call) {
    const { facts: modelFacts, notice } = await askModel(input, call);
    const extras = { now: Date.now(), modelFacts };
    const reader = await newReader();
    await reader.readAhead(input.existing_memory_json?.nodes ?? []);
    const reply = await reader.inSlices(metabolize(reader, input, extras));
    const notices = [...reader.takeNotices(), ...(notice ? [notice] : [])];
    return notices.length > 0 ? { ...reply, notices } : reply;
  },
};
