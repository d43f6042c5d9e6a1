/** A Common Lisp form. `'x`, `` `x ``, `,x` and `#'x` are read as lists, such as `(quote x)`. */
export type Form = { line: number } & (
  | { kind: "list"; items: Form[] }
  /** In lower case and without its package. Keywords keep their colon; numbers are symbols too. */
  | { kind: "symbol"; name: string }
  | { kind: "string"; value: string }
  | { kind: "character" }
);

export interface Reading {
  /** After an error, the whole forms before it. */
  forms: Form[];
  error?: { message: string; line: number };
}

/** Low enough that whoever walks the forms may recurse. */
const DEPTH = 200;

const PREFIXES = new Map([
  ["'", "quote"],
  ["`", "quasiquote"],
  [",", "unquote"],
  [",@", "unquote"],
  ["#'", "function"],
  ["#.", "unquote"],
]);

const BLANK = /\s+|;[^\r\n]*/y;
const PREFIX = /,@|#['.]|['`,]/y;
const TOKEN_END = /[\s()"'`,;]/;

class Malformed extends Error {
  readonly line: number;

  constructor(message: string, line: number) {
    super(message);
    this.line = line;
  }
}

class Reader {
  readonly #text: string;
  #at = 0;
  #line = 1;

  constructor(text: string) {
    this.#text = text;
  }

  /** The next form, or nothing at the end of the text or of a list. */
  next(depth: number): Form | undefined {
    if (depth > DEPTH) throw new Malformed(`forms nest more than ${DEPTH} deep`, this.#line);
    for (;;) {
      if (this.#match(BLANK)) continue;
      if (this.#take("#|")) this.#blockComment();
      else if (this.#take("#+")) this.#conditional(depth, true);
      else if (this.#take("#-")) this.#conditional(depth, false);
      else return this.done || this.#text[this.#at] === ")" ? undefined : this.#form(depth);
    }
  }

  get done(): boolean {
    return this.#at >= this.#text.length;
  }

  get line(): number {
    return this.#line;
  }

  #form(depth: number): Form {
    const line = this.#line;
    const prefix = PREFIXES.get(this.#match(PREFIX));
    if (prefix) return list(line, prefix, this.#required(depth));
    if (this.#take("(")) return { kind: "list", items: this.#items(depth), line };
    if (this.#take("#(")) {
      return list(line, "quote", { kind: "list", items: this.#items(depth), line });
    }
    if (this.#take('"') || this.#take('#p"') || this.#take('#P"')) {
      return { kind: "string", value: this.#until('"', "string"), line };
    }
    if (this.#take("#\\")) {
      this.#character();
      this.#symbol();
      return { kind: "character", line };
    }
    return { kind: "symbol", name: this.#symbol(), line };
  }

  #required(depth: number): Form {
    const form = this.next(depth + 1);
    if (!form) throw new Malformed("a form is missing after a quote or a # sign", this.#line);
    return form;
  }

  #items(depth: number): Form[] {
    const line = this.#line;
    const items: Form[] = [];
    for (let form = this.next(depth + 1); form; form = this.next(depth + 1)) items.push(form);
    if (!this.#take(")")) throw new Malformed("a list is never closed", line);
    return items;
  }

  /** Features are unknown here, so only the idioms for commenting a form out skip one. */
  #conditional(depth: number, wanted: boolean): void {
    const test = this.#required(depth);
    const bare = test.kind === "list" && test.items.length === 1 ? operatorOf(test) : undefined;
    const never = bare === "or" || ["nil", "ignore"].includes(symbolName(test) ?? "");
    if (wanted ? never : bare === "and") this.#required(depth);
  }

  #blockComment(): void {
    const line = this.#line;
    for (let open = 1; open > 0; ) {
      if (this.done) throw new Malformed("a #| comment is never closed", line);
      if (this.#take("#|")) open++;
      else if (this.#take("|#")) open--;
      else this.#character();
    }
  }

  #symbol(): string {
    let name = "";
    const keyword = this.#take(":");
    while (!this.done && !TOKEN_END.test(this.#text.charAt(this.#at))) {
      const character = this.#character();
      if (character === ":") name = "";
      else if (character === "|") name += this.#until("|", "|name|");
      else name += character === "\\" ? this.#character() : character;
    }
    return (keyword ? ":" : "") + name.toLowerCase();
  }

  #until(closer: string, what: string): string {
    const line = this.#line;
    let value = "";
    while (!this.#take(closer)) {
      if (this.done) throw new Malformed(`a ${what} is never closed`, line);
      this.#take("\\");
      value += this.#character();
    }
    return value;
  }

  #character(): string {
    const character = this.#text.charAt(this.#at++);
    if (character === "\n") this.#line++;
    return character;
  }

  #take(expected: string): boolean {
    const found = this.#text.startsWith(expected, this.#at);
    if (found) this.#at += expected.length;
    return found;
  }

  #match(pattern: RegExp): string {
    pattern.lastIndex = this.#at;
    const found = pattern.exec(this.#text)?.[0] ?? "";
    for (let left = found.length; left > 0; left--) this.#character();
    return found;
  }
}

function list(line: number, name: string, form: Form): Form {
  return { kind: "list", items: [{ kind: "symbol", name, line }, form], line };
}

export function symbolName(form: Form | undefined): string | undefined {
  return form?.kind === "symbol" ? form.name : undefined;
}

export function itemsOf(form: Form | undefined): Form[] {
  return form?.kind === "list" ? form.items : [];
}

/** The symbol that a list starts with. */
export function operatorOf(form: Form | undefined): string | undefined {
  return symbolName(itemsOf(form)[0]);
}

/** The form after a keyword, as in `:type :user`. */
export function keywordValue(forms: readonly Form[], keyword: string): Form | undefined {
  const at = forms.findIndex((form) => symbolName(form) === keyword);
  return at < 0 ? undefined : forms[at + 1];
}

/** Reads source text as data. It evaluates nothing, takes linear time and never throws. */
export function readLisp(text: string): Reading {
  const reader = new Reader(text.replace(/\r\n?/g, "\n"));
  const forms: Form[] = [];
  try {
    for (let form = reader.next(0); form; form = reader.next(0)) forms.push(form);
    if (reader.done) return { forms };
    return { forms, error: { message: "a ) closes nothing", line: reader.line } };
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    return { forms, error: { message: error.message, line: error.line } };
  }
}
