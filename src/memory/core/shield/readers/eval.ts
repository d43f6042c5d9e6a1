// Nodecode's `eval` tool. Forms are followed far enough to know the names and paths in them: a
// value is a form, or nothing when only running the call could tell.
import { definitionOf } from "../../lisp/definition.ts";
import { type Form, itemsOf, operatorOf, readLisp, symbolName } from "../../lisp/read.ts";
import { Unreadable } from "../budget.ts";
import type { Knowledge } from "../knowledge/knowledge.ts";
import { UNKNOWN } from "../knowledge/paths.ts";
import { isPlaceholder } from "../placeholder.ts";
import { LISP_FUNCTIONS, listOf, openFile, textOf, type Value } from "./lisp-functions.ts";
import { requiredText, type ToolInput } from "./reader.ts";

const MAPCAR: Form = { kind: "symbol", name: "mapcar", line: 0 };

class Evaluator {
  readonly #knowledge: Knowledge;
  /** One table for all scopes. A name is rarely reused for something else within one call. */
  readonly #variables = new Map<string, Value>();
  readonly #functions = new Map<string, Form[]>();

  constructor(knowledge: Knowledge) {
    this.#knowledge = knowledge;
  }

  all(forms: readonly Form[]): Value {
    return forms.map((form) => this.#evaluate(form)).at(-1);
  }

  #evaluate(form: Value): Value {
    if (form?.kind === "list") return this.#knowledge.budget.nested(() => this.#list(form));
    this.#knowledge.budget.spend();
    if (form?.kind !== "symbol" || form.name.startsWith(":") || form.name === "nil") return form;
    return this.#variables.get(form.name);
  }

  #bind(name: Value, value: Value): void {
    this.#variables.set(symbolName(name) ?? "", value);
  }

  #list(form: Form): Value {
    const [head, ...args] = itemsOf(form);
    const [first, ...body] = args;
    this.#knowledge.budget.spend(args.length);
    switch (symbolName(head)) {
      case "quote":
      case "function":
        return first;
      case "quasiquote":
        return first && this.#template(first);
      case "eval":
        return this.#evaluate(this.#evaluate(first));
      case "progn":
        return this.all(args);
      case "let":
      case "let*":
      case "when-let":
      case "if-let": {
        // `when-let` may leave out the list around a single binding.
        const bindings = itemsOf(first);
        const single = operatorOf(form)?.endsWith("-let") && bindings[0]?.kind === "symbol";
        for (const [name, value] of single ? [bindings] : bindings.map(itemsOf)) {
          this.#bind(name, this.#evaluate(value));
        }
        return this.all(body);
      }
      case "multiple-value-bind":
        this.#bind(itemsOf(first)[0], this.#evaluate(body[0]));
        return this.all(body.slice(1));
      case "setq":
      case "setf":
        for (let at = 0; at < args.length; at += 2) {
          this.#bind(args[at], this.#evaluate(args[at + 1]));
        }
        return this.#variables.get(symbolName(args.at(-2)) ?? UNKNOWN);
      case "defvar":
      case "defparameter":
        this.#bind(first, this.#evaluate(body[0]));
        return this.all(body.slice(1));
      case "dolist":
        return this.#each(itemsOf(first)[0], itemsOf(first)[1], () => this.all(body));
      case "loop":
        return this.#loop(args);
      // The body of a function counts even if this call does not run it: a later call would.
      case "defun":
        this.#functions.set(symbolName(first) ?? "", body);
        return this.#call(body, []);
      case "flet":
      case "labels":
        for (const [name, ...definition] of itemsOf(first).map(itemsOf)) {
          this.#functions.set(symbolName(name) ?? "", definition);
        }
        return this.all(body);
      case "lambda":
        this.#call(args, []);
        return form;
      case "with-open-file":
        openFile(
          itemsOf(first)
            .map((arg) => this.#evaluate(arg))
            .slice(1),
          body.length > 0 ? UNKNOWN : "",
          this.#knowledge,
        );
        return this.all(body);
      case "define-memory":
      case "define-skill":
        return this.#define(form, body);
      default:
        return this.#apply(
          head?.kind === "list" ? this.#evaluate(head) : head,
          args.map((arg) => this.#evaluate(arg)),
        );
    }
  }

  #template(form: Form): Form {
    if (form.kind !== "list") return form;
    if (operatorOf(form) === "unquote") {
      return this.#evaluate(form.items[1]) ?? { kind: "symbol", name: UNKNOWN, line: form.line };
    }
    this.#knowledge.budget.spend(form.items.length);
    const items = this.#knowledge.budget.nested(() => form.items.map((at) => this.#template(at)));
    return { ...form, items };
  }

  #each(name: Value, list: Value, body: () => void): undefined {
    const items = itemsOf(this.#evaluate(list));
    for (const item of items.length > 0 ? items : [undefined]) {
      this.#bind(name, item);
      body();
    }
  }

  /** Follows the first `for name in list` clause, wherever it stands, and each `name = value`. */
  #loop(clauses: Form[]): Value {
    const word = (at: number): string => symbolName(clauses[at])?.replace(/^:/, "") ?? "";
    const run = (from: number, to: number): void => {
      for (let at = from; at < to; at++) {
        const value = this.#evaluate(clauses[at]);
        if (word(at - 1) === "=") this.#bind(clauses[at - 2], value);
      }
    };
    const start = clauses.findIndex(
      (_, at) => ["for", "as"].includes(word(at)) && ["in", "across"].includes(word(at + 2)),
    );
    run(0, start < 0 ? clauses.length : start);
    if (start < 0) return undefined;
    return this.#each(clauses[start + 1], clauses[start + 3], () => run(start + 4, clauses.length));
  }

  #call([parameters, ...body]: Form[], values: Value[]): Value {
    this.#knowledge.budget.spend(itemsOf(parameters).length);
    for (const [at, name] of itemsOf(parameters).entries()) this.#bind(name, values[at]);
    return this.#knowledge.budget.nested(() => this.all(body));
  }

  #apply(callee: Value, values: Value[]): Value {
    this.#knowledge.budget.spend(values.length);
    if (operatorOf(callee) === "lambda") return this.#call(itemsOf(callee).slice(1), values);
    const name = symbolName(callee) ?? "";
    const [first, ...rest] = values;
    const again = (args: Value[]): Value =>
      this.#knowledge.budget.nested(() => this.#apply(first, args));
    if (name === "funcall") return again(rest);
    if (name === "apply") return again([...rest.slice(0, -1), ...itemsOf(rest.at(-1))]);
    if (name === "map") return this.#apply(MAPCAR, rest);
    if (name === "mapc" || name === "mapcar") {
      return listOf(itemsOf(rest[0]).map((item) => again([item])));
    }
    const defined = this.#functions.get(name);
    if (!defined) return LISP_FUNCTIONS.get(name)?.(values, this.#knowledge);
    // Taken out while it runs, so that recursion ends.
    this.#functions.delete(name);
    const value = this.#call(defined, values);
    this.#functions.set(name, defined);
    return value;
  }

  #define(form: Form, args: Form[]): undefined {
    const values = args.map((arg) => this.#evaluate(arg));
    const { name, text = textOf(values[0]), type } = definitionOf(form) ?? { name: "" };
    this.#knowledge.budget.spend(name.length + text.length);
    const known = this.#knowledge.named(name);
    const emptied = !text.includes(UNKNOWN) && isPlaceholder(text);
    this.#knowledge.record(
      known
        ? { store: known.store, action: emptied ? "delete" : "correct", entry: known.name }
        : { store: type === "user" ? "profile" : "notes", action: "add", entry: name },
    );
  }
}

export function readEval(input: ToolInput, knowledge: Knowledge): void {
  const { forms, error } = readLisp(requiredText(input, "form", "code"));
  new Evaluator(knowledge).all(forms);
  if (error) throw new Unreadable(`is not valid Lisp (line ${error.line}: ${error.message})`);
}
