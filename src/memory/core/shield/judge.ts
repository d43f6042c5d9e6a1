import { grouped, LIMITS } from "../../../base/core/limits.ts";
import { longerThan } from "../../../base/core/text/fold.ts";
import { Unreadable } from "./budget.ts";
import { Knowledge } from "./knowledge/knowledge.ts";
import { mentionsMemory } from "./mentions.ts";
import { allows, asksOwner, DEFAULT_POLICY, question, refusal, type Write } from "./permission.ts";
import type { Context, Policy } from "./policy.ts";
import type { Reader } from "./readers/reader.ts";
import { readerOf } from "./readers/tools.ts";
import type { JudgeRequest, Verdict } from "./request.ts";

/** Every string in a tool's arguments, at any depth. */
function stringsIn(input: object): string[] {
  const values = new Set<unknown>([input]);
  for (const value of values) {
    if (typeof value !== "object" || value === null) continue;
    for (const inner of Object.values(value)) values.add(inner);
  }
  return [...values].filter((value) => typeof value === "string");
}

/** Finds the call's writes. If it cannot find them all and there may be some, returns why. */
function read({ call }: JudgeRequest, reader: Reader, knowledge: Knowledge): string | undefined {
  const strings = stringsIn(call.input);
  try {
    if (longerThan(strings.join(""), LIMITS.toolCall)) {
      throw new Unreadable(`is past the limit of ${grouped(LIMITS.toolCall)} characters`);
    }
    reader.read(call.input, knowledge);
    return undefined;
  } catch (error) {
    // The shell parser leaves a few kinds of nesting unbounded, and overflows the stack on them.
    const reason = error instanceof RangeError ? new Unreadable("nests too deeply") : error;
    if (!(reason instanceof Unreadable)) throw error;
    const suspect = reader.alwaysMemory || mentionsMemory(strings.join("\n"), knowledge);
    return suspect ? reason.message : undefined;
  }
}

function unreadRefusal(policy: Policy, context: Context, reason: string): string | undefined {
  // Every level that refuses anything refuses a delete.
  const stores = ["profile", "notes"] as const;
  if (stores.every((store) => allows(policy, context, { store, action: "delete" }))) return;
  const problem = `this call may touch a memory, and it ${reason}`;
  return policy.mode === "observe"
    ? `The memory shield is only observing, and would have refused: ${problem}.`
    : `The memory shield refused: ${problem}. Nothing ran. Send it again in small, well-formed steps.`;
}

/** The paths that a call names, and where its globs start: all that a host need look at on its disk. */
export function pathsIn(request: JudgeRequest): string[] {
  const reader = readerOf(request.call.tool);
  if (!reader) return [];
  const knowledge = new Knowledge(request, request.policy?.folders ?? []);
  read(request, reader, knowledge);
  return [...knowledge.resolved];
}

/** Says whether a tool call may run, by the memory writes in it. It runs and changes nothing. */
export function judge(request: JudgeRequest): Verdict {
  const policy = { ...DEFAULT_POLICY, ...request.policy };
  const context = request.context ?? { kind: "direct" };
  const reader = readerOf(request.call.tool);
  if (!reader) return { decision: "allow", writes: [] };
  const knowledge = new Knowledge(request, [...policy.folders, ...(reader.folders ?? [])]);
  const unread = read(request, reader, knowledge);

  const isAllowed = (write: Write): boolean => allows(policy, context, write);
  const writes = knowledge
    .writes(isAllowed)
    .map((write) => ({ ...write, allowed: isAllowed(write) }));
  const refused = writes.filter((write) => !write.allowed);
  const message = refused[0]
    ? refusal(policy, context, refused[0])
    : unread && unreadRefusal(policy, context, unread);
  if (!message) return { decision: "allow", writes };
  if (policy.mode === "observe") return { decision: "allow", writes, message };
  if (!asksOwner(policy, context)) return { decision: "deny", writes, message };
  // The decision stays "deny", so that a host which cannot ask does not let the call through.
  return { decision: "deny", writes, message, ask: question(refused, unread) };
}
