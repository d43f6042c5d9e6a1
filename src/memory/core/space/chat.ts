// The shape of a chat as input. Clients load it, so the rules that read it are in `messages.ts`.
import * as z from "zod";
import * as field from "../../../base/core/input/fields.ts";
import { LIMITS } from "../../../base/core/limits.ts";
import { fold } from "../../../base/core/text/fold.ts";

const Part = z.object({ type: z.string().optional(), text: z.string().optional() });

const Message = z
  .object({
    role: field.name.describe("Only `user` gives facts."),
    content: z.union([z.string(), z.array(Part)], "must be text or a list of parts").optional(),
  })
  .refine((message) => message.content !== undefined || !isUsers(message), {
    path: ["content"],
    message: "is needed in a user's message",
  });
export type Message = z.output<typeof Message>;

export const Messages = field.list(Message, LIMITS.facts, "messages");

export function isUsers({ role }: { role: string }): boolean {
  return ["user", "human"].includes(fold(role));
}

/** Images, files and tools' results also come in a user's message, but are not their words. */
export function textOf({ content = "" }: Message): string {
  if (typeof content === "string") return content;
  const said = content.filter(({ type = "text" }) => /^(?:input_|output_)?text$/.test(type));
  return said.map(({ text = "" }) => text).join("\n\n");
}
