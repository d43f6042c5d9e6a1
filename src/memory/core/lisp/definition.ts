import { type Form, itemsOf, keywordValue, operatorOf, symbolName } from "./read.ts";

/** Nodecode's `(define-memory name "text" :type :user)` or `(define-skill name "text")`. */
export interface Definition {
  name: string;
  /** Absent when it is computed instead of written out. */
  text: string | undefined;
  /** `user`, `feedback` and so on, without the colon; `skill` for a skill. */
  type: string | undefined;
  line: number;
}

/** The name in `name`, `'name`, `:name` or `"name"`. */
export function nameOf(form: Form | undefined): string | undefined {
  const inner = operatorOf(form) === "quote" ? itemsOf(form)[1] : form;
  return inner?.kind === "string"
    ? inner.value.toLowerCase()
    : symbolName(inner)?.replace(/^:/, "");
}

function textOf(args: readonly Form[]): string | undefined {
  // Keyword arguments may come before the text.
  let at = 0;
  while (symbolName(args[at])?.startsWith(":")) at += 2;
  const form = args[at] ?? args.find((arg) => arg.kind === "string");
  if (!form || symbolName(form) === "nil") return "";
  return form.kind === "string" ? form.value : undefined;
}

export function definitionOf(form: Form): Definition | undefined {
  const operator = operatorOf(form);
  if (operator !== "define-memory" && operator !== "define-skill") return undefined;
  const [, named, ...args] = itemsOf(form);
  const type = operator === "define-skill" ? "skill" : nameOf(keywordValue(args, ":type"));
  return { name: nameOf(named) ?? "", text: textOf(args), type, line: form.line };
}
