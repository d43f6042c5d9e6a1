// Programs that print texts and paths which later words are made of.
import { baseName, parentOf, UNKNOWN } from "../../knowledge/paths.ts";
import { Options } from "../options.ts";
import { type Program, type Programs, printLines } from "../shell.ts";
import { excludedBy } from "./patterns.ts";

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "0": "\0" };
const DIRECTIVE = /%[-+ #\d.]{0,8}[a-zA-Z]/;

function unescapeText(text: string): string {
  return text.replace(/\\(.)/gs, (_, character: string) => ESCAPES[character] ?? character);
}

const echo: Program = (args, shell) => {
  const start = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
  const flags = (start < 0 ? args : args.slice(0, start)).join("");
  const text = start < 0 ? "" : args.slice(start).join(" ");
  shell.print(
    (flags.includes("e") ? unescapeText(text) : text) + (flags.includes("n") ? "" : "\n"),
  );
};

const printf: Program = (args, shell) => {
  const variable = args[0] === "-v" ? args[1] : undefined;
  const [format = "", ...values] = args.slice(variable ? 2 : args[0] === "--" ? 1 : 0);
  const [head = "", ...rest] = unescapeText(format).split(DIRECTIVE);
  let text = "";
  let at = 0;
  // The format is used again until the values run out.
  do {
    shell.knowledge.budget.spend(format.length);
    text += head + rest.map((piece) => (values[at++] ?? "") + piece).join("");
  } while (rest.length > 0 && at < values.length);
  if (variable) shell.scope.set(variable, [text]);
  else shell.print(text);
};

const ls: Program = (args, shell) => {
  const options = new Options(args, "I w ignore hide");
  const { knowledge } = shell;
  const ignored = excludedBy(options.values("I ignore hide"), knowledge.budget);
  for (const operand of options.operands.length > 0 ? options.operands : ["."]) {
    const path = shell.path(operand);
    const folder = knowledge.listing.isFolder(path) && !options.has("d directory");
    if (options.has("l")) printLines([UNKNOWN], shell);
    const names = folder ? knowledge.listing.children(path) : [operand];
    printLines(
      names.filter((name) => !folder || !ignored(name)),
      shell,
    );
    if (folder && !knowledge.inFolder(path)) printLines([UNKNOWN], shell);
  }
};

export const PRINTERS: Programs = {
  echo,
  printf,
  ls,
  which: (args, shell) => printLines(new Options(args).operands, shell),
  pwd: (_, shell) => printLines([shell.scope.cwd], shell),
  whoami: (_, shell) => printLines([baseName(shell.knowledge.home)], shell),
  dirname: (args, shell) => printLines(new Options(args).operands.map(parentOf), shell),
  basename(args, shell) {
    const options = new Options(args, "s suffix");
    const many = options.has("a s multiple suffix");
    const suffix = many ? options.value("s suffix") : options.operands[1];
    const names = options.operands.slice(0, many ? undefined : 1).map(baseName);
    const trimmed = (name: string): string =>
      suffix && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name;
    printLines(names.map(trimmed), shell);
  },
  "realpath readlink"(args, shell) {
    printLines(
      new Options(args).operands.map((file) => shell.path(file)),
      shell,
    );
  },
  mktemp: (_, shell) => printLines([shell.knowledge.temporaryFile()], shell),
};
