// Carries out the file functions of the scripting languages on what the shield knows.
import { escapeGlob } from "../../knowledge/glob.ts";
import { joinPath, UNKNOWN } from "../../knowledge/paths.ts";
import type { Shell } from "../shell.ts";
import { type Meaning, meaningOf } from "./meanings.ts";

/** The texts that an expression may stand for: several for a list, or for a name that loops. */
export type Value = string[];
export const NOTHING_KNOWN: Value = [UNKNOWN];

const MODE = /^>|^(?:[wax][bt+]*|r[bt]?\+[bt]?)$/;

/** A whole path after an unknown or relative start is that path. */
const joinSteps = (path: string, step: string): string =>
  step.startsWith("/") && !path.startsWith("/") ? step : joinPath(path, step);

const textOf = (value: Value): string => (value.length === 1 ? value.join("") : UNKNOWN);

export class Library {
  readonly #shell: Shell;
  /** Files opened for writing, with what has been written to each. */
  readonly #open = new Map<string, { append: boolean; text: string }>();

  readonly #handles = new WeakSet<Value>();

  constructor(shell: Shell) {
    this.#shell = shell;
  }

  /** What a loop over a value yields. An open file stands for its path, but yields its lines. */
  itemsOf(value: Value): Value {
    return this.#handles.has(value) ? NOTHING_KNOWN : value;
  }

  /** Every pairing of two values. */
  combine(lefts: Value, rights: Value, join: (left: string, right: string) => string): Value {
    return lefts.flatMap((left) =>
      rights.map((right) => {
        this.#shell.knowledge.budget.spend(left.length + right.length);
        return join(left, right);
      }),
    );
  }

  /** `owner.name(args)`. A receiver that has a value, such as a path, is the first argument. */
  call(owner: string, receiver: Value | undefined, name: string, given: Value[]): Value {
    const args = receiver ? [receiver, ...given] : given;
    for (const arg of args) this.#shell.knowledge.budget.spend(arg.length);
    const meaning = meaningOf(owner, name, receiver && given.length);
    if (meaning) return this.#evaluate(meaning, args) ?? NOTHING_KNOWN;
    // As in `json.dump(data, file)`: whatever is handed an open file may write to it.
    for (const arg of given) this.#write(arg, UNKNOWN);
    return NOTHING_KNOWN;
  }

  close(): void {
    for (const [path, { append, text }] of this.#open) {
      this.#shell.knowledge[append ? "append" : "overwrite"](path, text);
    }
  }

  #evaluate(meaning: Meaning, args: Value[]): Value | undefined {
    const shell = this.#shell;
    const { knowledge } = shell;
    const [first = [], second = NOTHING_KNOWN] = args;
    const paths = (): string[] => first.map((file) => shell.path(file));
    const glob = (patterns: Value): Value =>
      patterns.flatMap((pattern) => knowledge.glob(pattern, shell.scope.cwd));
    const inside = (pattern: Value): Value =>
      glob(this.combine(first.map(escapeGlob), pattern, joinPath));
    switch (meaning) {
      case "same":
        return first;
      case "join":
        return args.slice(1).reduce((path, step) => this.combine(path, step, joinSteps), first);
      case "glob":
        return args[1] && args[1] !== NOTHING_KNOWN ? inside(second) : glob(first);
      case "deepGlob":
        return inside(second.map((pattern) => `**/${pattern}`));
      case "paths":
        return inside(["*"]);
      case "names":
        return paths().flatMap((path) => knowledge.listing.children(path));
      case "variables":
        return first.map((path) => path.replace(/^\$\{?HOME\}?/, "~"));
      // Its folders and names come in pairs, so each name is given as a whole path.
      case "walk":
        return paths().flatMap((path) => knowledge.listing.under(path));
      case "home":
        return [knowledge.home];
      case "open": {
        const handle = [...this.#openFile(args)];
        this.#handles.add(handle);
        return handle;
      }
      case "write":
        this.#write(first, textOf(second));
        break;
      case "truncate":
        for (const path of paths()) {
          const open = this.#open.get(path);
          // Without a size, it only cuts off what is left after the file was written again.
          if (open && second[0] === "0") open.text = "";
          if (!open) knowledge.remove(path);
        }
        break;
      case "inPlace":
        for (const path of args.length > 1 ? paths() : []) knowledge.modify(path);
        break;
      case "remove":
        for (const path of paths()) knowledge.remove(path);
        break;
      case "overwrite":
      case "append":
        for (const path of paths()) knowledge[meaning](path, textOf(second));
        break;
      case "move":
      case "copy":
        if (args.length < 2) break;
        for (const file of first)
          shell.run([meaning === "move" ? "mv" : "cp", "--", file, second[0] ?? ""]);
        break;
      case "chdir":
        shell.run(["cd", ...first]);
        break;
      case "shell":
        if (first[0]?.includes(" "))
          for (const code of first) shell.subshell(() => shell.source(code));
        else shell.run(args.filter((arg) => arg !== NOTHING_KNOWN).flat());
    }
    return undefined;
  }

  /** `open(path, "w")`, and Perl's `open(handle, ">", path)` and `open(handle, ">path")`. */
  #openFile([first = [], ...rest]: Value[]): Value {
    const mode = rest.map(([text = ""]) => text).find((text) => MODE.test(text)) ?? "";
    const [, arrows, inline = ""] = /^(>>?) ?(.*)/s.exec(mode) ?? [];
    const files = arrows ? (rest[1] ?? [inline]) : first;
    if (!mode) return files;
    const append = arrows === ">>" || mode.startsWith("a");
    // Perl's handles are not followed, and `r+` keeps what the file holds.
    const text = arrows || mode.startsWith("r") ? UNKNOWN : "";
    for (const file of files) this.#open.set(this.#shell.path(file), { append, text });
    return files;
  }

  #write(files: Value, text: string): void {
    for (const file of this.#open.size > 0 ? files : []) {
      this.#shell.knowledge.budget.spend(text.length);
      const open = this.#open.get(this.#shell.path(file));
      if (open) open.text += text;
    }
  }
}
