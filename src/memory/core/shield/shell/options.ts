/** A command line taken apart. Options are named without their dashes. */
export class Options {
  readonly operands: string[] = [];
  readonly #given: [name: string, value: string][] = [];
  /** Programs ask again for each operand, which without this would take quadratic time. */
  readonly #answers = new Map<string, readonly string[]>();

  /**
   * `valued` lists the options that take a value, with spaces between. One that ends in `?` takes
   * it only when it is attached, as in `sed -i.bak`. Options may follow operands, except in a
   * wrapper, whose first operand starts another program's command line.
   */
  constructor(args: readonly string[], valued = "", order: "any" | "wrapper" = "any") {
    const takes = valued.split(" ");
    let ended = false;
    for (let at = 0; at < args.length; at++) {
      const arg = args[at] as string;
      const next = (): string => args[++at] ?? "";
      if (ended || arg === "-" || !arg.startsWith("-")) {
        this.operands.push(arg);
        ended ||= order === "wrapper";
      } else if (arg === "--") ended = true;
      else if (arg.startsWith("--")) this.#long(arg.slice(2), takes, next);
      else this.#short(arg.slice(1), takes, next);
    }
  }

  #long(option: string, takes: string[], next: () => string): void {
    const equals = option.indexOf("=");
    if (equals >= 0) this.#given.push([option.slice(0, equals), option.slice(equals + 1)]);
    else this.#given.push([option, takes.includes(option) ? next() : ""]);
  }

  #short(letters: string, takes: string[], next: () => string): void {
    for (let at = 0; at < letters.length; at++) {
      const letter = letters.charAt(at);
      const required = takes.includes(letter);
      if (required || takes.includes(`${letter}?`)) {
        this.#given.push([letter, letters.slice(at + 1) || (required ? next() : "")]);
        return;
      }
      this.#given.push([letter, ""]);
    }
  }

  /** The values of an option, under any of its names, which have spaces between. */
  values(names: string): readonly string[] {
    const wanted = names.split(" ");
    const values =
      this.#answers.get(names) ??
      this.#given.filter(([name]) => wanted.includes(name)).map(([, value]) => value);
    this.#answers.set(names, values);
    return values;
  }

  value(names: string): string | undefined {
    return this.values(names).at(-1);
  }

  has(names: string): boolean {
    return this.values(names).length > 0;
  }
}
