// Programs that put new content into a file that they are given.
import { baseName, joinPath, UNKNOWN } from "../../knowledge/paths.ts";
import { Options } from "../options.ts";
import { inputOf, type Program, type Programs, type Shell } from "../shell.ts";

/** Sends output to a file, or to standard output if there is none. */
export function emit(text: string, file: string | undefined, shell: Shell): void {
  if (file === undefined || file === "-") shell.print(text);
  else shell.knowledge.overwrite(shell.path(file), text);
}

/** A program whose output goes to the file named by one of these options. */
function outputTo(names: string, valued = ""): Program {
  return (args, shell) =>
    emit(UNKNOWN, new Options(args, `${names} ${valued}`).value(names), shell);
}

function store(args: string[], shell: Shell): string {
  const options = new Options(args);
  const text = inputOf([], shell);
  const how = options.has("a append") ? "append" : "overwrite";
  for (const file of options.operands) shell.knowledge[how](shell.path(file), text);
  return text;
}

const dd: Program = (args, shell) => {
  const operand = (name: string): string | undefined =>
    args.find((arg) => arg.startsWith(`${name}=`))?.slice(name.length + 1);
  const [from = "-", to] = [operand("if"), operand("of")];
  const blank = operand("count") === "0" || /^\/dev\/(?:zero|u?random)$/.test(from);
  const text = blank ? "" : inputOf([from], shell);
  if (to && operand("oflag")?.includes("append")) shell.knowledge.append(shell.path(to), text);
  else emit(text, to, shell);
};

function download(urls: string[], folder: string | undefined, shell: Shell): void {
  for (const url of urls.filter((operand) => operand.includes("://"))) {
    emit(UNKNOWN, joinPath(folder ?? ".", baseName(url.split("?", 1)[0] ?? "")), shell);
  }
}

export const WRITERS: Programs = {
  tee: (args, shell) => shell.print(store(args, shell)),
  sponge: store,
  dd,
  touch(args, shell) {
    const options = new Options(args, "d r t date reference");
    if (options.has("c no-create")) return;
    for (const file of options.operands) shell.knowledge.append(shell.path(file), "");
  },
  truncate(args, shell) {
    const options = new Options(args, "s r size reference");
    if (/^[+>%]/.test(options.value("s size") ?? "")) return;
    for (const path of options.operands.map((file) => shell.path(file))) {
      shell.knowledge.remove(path);
      shell.knowledge.hold(path, "");
    }
  },
  curl(args, shell) {
    const options = new Options(args, "o output output-dir A b c d e F H m T u w X x");
    const [folder, file] = [options.value("output-dir"), options.value("o output")];
    if (options.has("O remote-name")) download(options.operands, folder, shell);
    else emit(UNKNOWN, file && joinPath(folder ?? "", file), shell);
  },
  wget(args, shell) {
    const options = new Options(args, "O P o output-document directory-prefix");
    const file = options.value("O output-document");
    if (file) emit(UNKNOWN, file, shell);
    else if (!options.has("spider"))
      download(options.operands, options.value("P directory-prefix"), shell);
  },
  openssl(args, shell) {
    const at = args.indexOf("-out");
    emit(UNKNOWN, at < 0 ? undefined : args[at + 1], shell);
  },
  split(args, shell) {
    const options = new Options(args, "a b C l n lines bytes number additional-suffix");
    emit(
      UNKNOWN,
      `${options.operands[1] ?? "x"}aa${options.value("additional-suffix") ?? ""}`,
      shell,
    );
  },
  xxd: (args, shell) => emit(UNKNOWN, new Options(args, "c g l s").operands[1], shell),
  pdftotext(args, shell) {
    // Its options are words after one dash, so only the last operand is sure.
    const last = args.at(-1) ?? "-";
    emit(UNKNOWN, last.replace(/\.pdf$/i, ".txt"), shell);
  },
  iconv: outputTo("o output", "f t"),
  pandoc: outputTo("o output", "f t"),
  "gpg age base64": outputTo("o output", "r"),
};
