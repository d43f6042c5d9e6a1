// Follows a short script in any of the common languages. Without a grammar for each, it reads what
// they share: assignments, loops over a list, and chains of calls whose arguments are paths.
import { joinPath, parentOf, UNKNOWN } from "../../knowledge/paths.ts";
import type { Shell } from "../shell.ts";
import { Library, NOTHING_KNOWN, type Value } from "./library.ts";
import { type Token, tokenize } from "./tokens.ts";

const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };
/** Perl's functions that are mostly written without parentheses. */
const BARE_CALLS = ["unlink", "rename", "open", "system", "glob", "truncate"];

class Follower {
  readonly #tokens: Token[];
  readonly #args: string[];
  readonly #shell: Shell;
  readonly #library: Library;
  readonly #variables = new Map<string, Value>();
  #at = 0;

  constructor(code: string, args: string[], shell: Shell) {
    this.#tokens = tokenize(code);
    this.#args = args;
    this.#shell = shell;
    this.#library = new Library(shell);
  }

  run(): void {
    this.#sequence(undefined);
    this.#library.close();
  }

  #peek(ahead = 0): string | undefined {
    const token = this.#tokens[this.#at + ahead];
    return token?.kind === "string" ? '"' : token?.text;
  }

  #take(text: string): boolean {
    const found = this.#peek() === text;
    if (found) this.#at++;
    return found;
  }

  /** The first expression of each comma-separated item. All the others are followed too. */
  #sequence(closer: string | undefined, receiver = NOTHING_KNOWN): Value[] {
    const values: Value[] = [];
    let fresh = true;
    while (this.#at < this.#tokens.length && !(closer && this.#take(closer))) {
      if (this.#take(",")) fresh = true;
      else if (!this.#take("\n") && !this.#callback(receiver)) {
        const value = this.#expression();
        if (fresh) values.push(value);
        fresh = false;
      }
    }
    return values;
  }

  /** In `files.forEach(f => …)` and `files.each { |f| … }`, the parameter stands for every item. */
  #callback(receiver: Value): boolean {
    const shape = [0, 1, 2, 3].map((ahead) => this.#peek(ahead));
    const wrapped =
      (shape[0] === "(" && shape[3] === "=>") || (shape[0] === "|" && shape[2] === "|");
    if (!wrapped && shape[1] !== "=>") return false;
    this.#variables.set(shape[wrapped ? 1 : 0] ?? "", receiver);
    this.#at += wrapped && shape[0] === "(" ? 4 : wrapped ? 3 : 2;
    return true;
  }

  #expression(): Value {
    return this.#shell.knowledge.budget.nested(() => {
      const name = this.#tokens[this.#at]?.kind === "name" ? this.#peek() : undefined;
      const operator = this.#peek(1) ?? "";
      if (name && ["=", "in", "of"].includes(operator)) {
        this.#at += 2;
        const bound = this.#expression();
        return this.#bind(name, operator === "=" ? bound : this.#library.itemsOf(bound));
      }
      if (name && operator === "+" && this.#peek(2) === "=") this.#bind(name, NOTHING_KNOWN);
      let value = this.#chain();
      for (let mark = this.#peek(); mark === "+" || mark === "/"; mark = this.#peek()) {
        this.#at++;
        const join = mark === "/" ? joinPath : (left: string, right: string) => left + right;
        value = this.#library.combine(value, this.#chain(), join);
      }
      if (value[0]?.includes("%s") && this.#take("%")) {
        value = this.#library.combine(value, this.#chain(), (text, item) =>
          text.replace("%s", () => item),
        );
      }
      if (this.#take("as")) this.#bind(this.#peek() ?? "", value);
      return value;
    });
  }

  #bind(name: string, value: Value): Value {
    this.#variables.set(name, value);
    return value;
  }

  #chain(): Value {
    const token = this.#tokens[this.#at];
    this.#at++;
    if (!token || (token.kind === "mark" && !CLOSERS[token.text])) return NOTHING_KNOWN;
    let owner = token.kind === "name" ? token.text : "";
    let value = this.#first(token);
    for (;;) {
      if (this.#take("[")) value = this.#index(owner, value, this.#sequence("]")[0]);
      else if (this.#peek() === "." && this.#tokens[this.#at + 1]?.kind === "name") {
        const name = this.#peek(1) ?? "";
        this.#at += 2;
        value = this.#member(owner, value, name);
        owner = name;
      } else return value;
    }
  }

  #first({ kind, text, template }: Token): Value {
    if (kind === "string") return template ? this.#fill(text) : [text];
    if (kind === "mark") {
      const closer = CLOSERS[text];
      if (closer === "]") this.#bindComprehension();
      return this.#sequence(closer).flat();
    }
    if (this.#take("(")) return this.#library.call("", undefined, text, this.#sequence(")"));
    if (BARE_CALLS.includes(text) && /^["$@\w]/.test(this.#peek() ?? "")) {
      const args = [this.#expression()];
      while (this.#take(",")) args.push(this.#expression());
      return this.#library.call("", undefined, text, args);
    }
    if (text === "@ARGV" || text === "ARGV" || /^\d+$/.test(text)) {
      return text.endsWith("ARGV") ? this.#args : [text];
    }
    return this.#variables.get(text) ?? NOTHING_KNOWN;
  }

  /** In `[remove(f) for f in files]` the name is bound after its use, so that part is read first. */
  #bindComprehension(): void {
    const start = this.#at;
    const ahead = this.#tokens.slice(start, start + 40).findIndex(({ text }) => text === "for");
    if (ahead < 0) return;
    this.#at = start + ahead + 1;
    this.#expression();
    this.#at = start;
  }

  #member(owner: string, value: Value, name: string): Value {
    const receiver = value.length === 1 && value[0] === UNKNOWN ? undefined : value;
    if (this.#take("("))
      return this.#library.call(owner, receiver, name, this.#sequence(")", value));
    if (this.#take("{")) return this.#sequence("}", value).flat();
    if (name === "argv") return [UNKNOWN, ...this.#args];
    if (name === "parent") return value.map(parentOf);
    if (/^env/.test(owner)) return this.#shell.scope.get(name) ?? NOTHING_KNOWN;
    return receiver ? this.#library.call(owner, receiver, name, []) : NOTHING_KNOWN;
  }

  #index(owner: string, value: Value, [key = ""]: Value = []): Value {
    if (/^env/i.test(owner)) return this.#shell.scope.get(key) ?? NOTHING_KNOWN;
    return /^argv$/i.test(owner) && /^\d+$/.test(key) ? [value[Number(key)] ?? UNKNOWN] : value;
  }

  #fill(template: string): Value {
    return template.split(/\$?\{([^{}]*)\}/).reduce<Value>(
      (text, piece, at) => {
        const home = /home/i.test(piece) ? [this.#shell.knowledge.home] : NOTHING_KNOWN;
        const filled = at % 2 === 0 ? [piece] : (this.#variables.get(piece) ?? home);
        return this.#library.combine(text, filled, (left, right) => left + right);
      },
      [""],
    );
  }
}

/** Tells the shell's knowledge what a script given these arguments would do to files. */
export function followCode(code: string, args: string[], shell: Shell): void {
  shell.knowledge.budget.spend(4 * code.length);
  new Follower(code, args, shell).run();
}
