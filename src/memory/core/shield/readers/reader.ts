import { outcomeOf } from "../../../../base/core/errors.ts";
import { isObject, parseJson } from "../../../../base/core/text/json.ts";
import { Unreadable } from "../budget.ts";
import type { Knowledge } from "../knowledge/knowledge.ts";

export type ToolInput = Record<string, unknown>;

/** Knows the shape of one tool's arguments, and nothing of the policy. */
export interface Reader {
  /** Tells `knowledge` what the call would do, or throws `Unreadable`. */
  read(input: ToolInput, knowledge: Knowledge): void;
  /** A call that cannot be read is always refused, as for a tool that works only on memories. */
  alwaysMemory?: boolean;
  /** Folders that hold memories for this tool, whatever the policy lists. */
  folders?: string[];
}

/** The first of these fields that is there. Models send a text such as "12" as a number. */
export function textField(input: ToolInput, ...names: string[]): string | undefined {
  const name = names.find((each) => input[each] !== undefined && input[each] !== null);
  if (name === undefined) return undefined;
  if (typeof input[name] === "object") throw new Unreadable(`has a "${name}" that is not text`);
  return String(input[name]);
}

export function requiredText(input: ToolInput, ...names: string[]): string {
  const text = textField(input, ...names);
  if (text === undefined) throw new Unreadable(`has no "${names[0]}"`);
  return text;
}

/** A list of objects, also when it was sent as a string of JSON. */
export function listField(input: ToolInput, name: string): ToolInput[] {
  const sent = input[name] ?? [];
  const held = outcomeOf(() => (typeof sent === "string" ? parseJson(sent, name) : sent));
  const list: unknown[] = "value" in held ? [held.value].flat() : [undefined];
  if (!list.every(isObject)) throw new Unreadable(`has "${name}" that are not a list of objects`);
  return list;
}
