// What the file functions of the scripting languages do, by name.
import { escapeGlob } from "../../knowledge/glob.ts";
import { joinPath, UNKNOWN } from "../../knowledge/paths.ts";
import type { Shell } from "../shell.ts";

/** The texts that an expression may stand for: several for a list, or for a name that loops. */
export type Value = string[];
export const NOTHING_KNOWN: Value = [UNKNOWN];

const NAMES = {
  remove: "unlink rm rmtree rm_r rm_f rm_rf remove_tree send2trash truncate",
  move: "rename renames move mv",
  copy: "copy copy2 copyfile copyFile copytree cp cp_r",
  overwrite: "write_text write_bytes writeFile writeTextFile file_put_contents",
  append: "appendFile",
  open: "open fopen createWriteStream",
  write: "write writelines puts fwrite",
  shell: "system exec popen run call check_call check_output Popen spawn execFile shell_exec",
  same: "str expanduser abspath realpath absolute sorted list filter sort as_posix",
  join: "Path join joinpath resolve",
  glob: "glob iglob",
  deepGlob: "rglob",
  names: "listdir readdir",
  paths: "iterdir scandir",
  home: "home homedir",
  chdir: "chdir",
} as const;
type Meaning = keyof typeof NAMES;

const MEANINGS = new Map(
  Object.entries(NAMES).flatMap(([meaning, names]) =>
    names.split(" ").map((name) => [name, meaning as Meaning] as const),
  ),
);

/** Lists and strings have methods of these names too, so they count only on a file module. */
const ON_MODULES = new Map<string, Meaning>([
  ["remove", "remove"],
  ["delete", "remove"],
  ["replace", "move"],
  ["write", "overwrite"],
]);
const FILE_MODULE = /^(?:os|fs|File|FileUtils|IO|Deno|Bun)$/;

export class Library {
  readonly #shell: Shell;
  /** Files opened for writing, with what has been written to each. */
  readonly #open = new Map<string, { append: boolean; text: string }>();

  constructor(shell: Shell) {
    this.#shell = shell;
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
    const plain = name.replace(/Sync$/, "");
    const meaning = (FILE_MODULE.test(owner) && ON_MODULES.get(plain)) || MEANINGS.get(plain);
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
      patterns.flatMap((pattern) => knowledge.listing.glob(pattern, (at) => shell.path(at)));
    const inside = (pattern: Value): Value =>
      glob(this.combine(first.map(escapeGlob), pattern, joinPath));
    switch (meaning) {
      case "same":
        return first;
      case "join":
        return args.slice(1).reduce((path, step) => this.combine(path, step, joinPath), first);
      case "glob":
        return args[1] && args[1] !== NOTHING_KNOWN ? inside(second) : glob(first);
      case "deepGlob":
        return inside(second.map((pattern) => `**/${pattern}`));
      case "paths":
        return inside(["*"]);
      case "names":
        return paths().flatMap((path) => knowledge.listing.children(path));
      case "home":
        return [knowledge.home];
      case "open":
        return this.#openFile(args);
      case "write":
        this.#write(first, second.length === 1 ? second.join("") : UNKNOWN);
        break;
      case "remove":
        for (const path of paths()) knowledge.remove(path);
        break;
      case "overwrite":
      case "append":
        for (const path of paths()) knowledge[meaning](path, second[0] ?? UNKNOWN);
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
  #openFile([first = [], [mode = ""] = [], third]: Value[]): Value {
    const [, arrows, inline = ""] = /^(>>?) ?(.*)/s.exec(mode) ?? [];
    const files = arrows ? (third ?? [inline]) : first;
    if (!arrows && !/^(?:[wax][bt+]*|r[bt]?\+[bt]?)$/.test(mode)) return files;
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
