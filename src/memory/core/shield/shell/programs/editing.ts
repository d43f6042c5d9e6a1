// Programs that change a file in place.
import { UNKNOWN } from "../../knowledge/paths.ts";
import { followCode } from "../code/follow.ts";
import { Options } from "../options.ts";
import { inputOf, type Program, type Programs, type Shell } from "../shell.ts";
import { printChanged } from "./filters.ts";
import { applySed } from "./sed.ts";

export function modifyAll(files: string[], shell: Shell): void {
  const { knowledge } = shell;
  for (const path of files.map((file) => shell.path(file))) {
    knowledge[knowledge.listing.isFolder(path) ? "fill" : "modify"](path);
  }
}

interface Editor {
  valued?: string;
  /** Options without which it only prints. */
  when?: string;
  /** Options with which it only prints. */
  unless?: string;
  /** Operands before the files. */
  skip?: number;
  /** The first operand, without which it only prints. */
  verb?: string;
}

function editor({ valued, when, unless = "", skip = 0, verb }: Editor): Program {
  return (args, shell) => {
    const options = new Options(args, valued);
    const { operands } = options;
    const files = operands.slice(verb ? 1 : skip).filter((file) => !file.startsWith("+"));
    const asked = verb ? operands[0] === verb : !when || options.has(when);
    if (!asked || options.has(unless)) shell.print(UNKNOWN);
    else modifyAll(files, shell);
  };
}

const sed: Program = (args, shell) => {
  const options = new Options(args, "e f l i? I? expression file");
  // On macOS, -i is followed by a backup suffix, which is mostly empty.
  const files = options.operands.filter((operand, at) => at > 0 || !/^(?:\.\w+)?$/.test(operand));
  const script = options.has("e f expression file")
    ? [...options.values("e expression"), ...options.values("f file").map(() => UNKNOWN)].join("\n")
    : (files.shift() ?? "");
  const quiet = options.has("n quiet silent");
  const { knowledge } = shell;
  const apply = (text: string): string => applySed(script, quiet, text, knowledge.budget);
  if (!options.has("i I in-place")) {
    const after = apply(inputOf(files, shell));
    if (after === UNKNOWN) printChanged(files, shell);
    else shell.print(after);
    return;
  }
  for (const path of files.map((file) => shell.path(file))) {
    const after = apply(knowledge.read(path));
    if (/^\$\s*a/.test(script) && !options.values("e expression")[1])
      knowledge.append(path, UNKNOWN);
    else if (after.includes(UNKNOWN)) knowledge.modify(path);
    else if (knowledge.exists(path)) knowledge.overwrite(path, after);
    else knowledge.remove(path);
  }
};

const awk: Program = (args, shell) => {
  const options = new Options(args, "F f v i e include file assign");
  const files = options.operands.slice(options.has("f e file") ? 0 : 1);
  const named = files.filter((file) => !/^\w+=/.test(file));
  if (options.values("i include").includes("inplace")) modifyAll(named, shell);
  else printChanged(named, shell);
  const code = options.has("f file") ? "" : (options.operands[0] ?? "");
  if (code.includes("BEGIN")) shell.print(UNKNOWN);
  for (const [, arrows, file = ""] of code.matchAll(/\bprint[^;{}>]{0,200}(>>?) ?"([^"]+)"/g)) {
    shell.knowledge[arrows === ">" ? "overwrite" : "append"](shell.path(file), UNKNOWN);
  }
  if (code.includes("system")) followCode(code, [], shell);
};

const patch: Program = (args, shell) => {
  const options = new Options(args, "p i o d r input output directory strip");
  if (options.has("dry-run C check")) return;
  shell.subshell(() => {
    const diff = inputOf(options.values("i input"), shell);
    const strip = Number(options.value("p strip") ?? 0);
    const inDiff = [...diff.matchAll(/^\+\+\+ ([^\t\n]+)/gm)].map(([, name = ""]) =>
      name.split("/").slice(strip).join("/"),
    );
    const named = options.value("o output") ?? options.operands[0];
    modifyAll(named ? [named] : inDiff.length > 0 ? inDiff : ["."], shell);
  }, options.value("d directory"));
};

export const EDITORS: Programs = {
  sed,
  "awk mawk nawk": awk,
  patch,
  "vi vim nvim ex": editor({ valued: "c u S i cmd", unless: "R M" }),
  "ed nano pico emacs micro": editor({ valued: "p eval" }),
  "dos2unix unix2dos": editor({ unless: "i info n newfile" }),
  mdformat: editor({ valued: "wrap", unless: "check" }),
  "prettier markdownlint markdownlint-cli2 codespell typos": editor({
    valued: "c config parser",
    when: "w write fix write-changes",
  }),
  "markdown-toc": editor({ when: "i" }),
  recode: editor({ skip: 1 }),
  rpl: editor({ unless: "s dry-run", skip: 2 }),
  dprint: editor({ verb: "fmt", valued: "c config" }),
  aspell: editor({ verb: "check", valued: "l d" }),
  sd: editor({ valued: "f n", unless: "p preview", skip: 2 }),
  yq(args, shell) {
    const rest = ["e", "eval"].includes(args[0] ?? "") ? args.slice(1) : args;
    editor({ valued: "f o p front-matter", when: "i inplace in-place", skip: 1 })(rest, shell);
  },
};
