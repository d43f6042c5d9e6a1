// Programs that only read. What they print matters when it names files or ends up in one.
import { joinPath, UNKNOWN } from "../../knowledge/paths.ts";
import { Options } from "../options.ts";
import { inputOf, linesIn, type Program, type Programs, printLines, type Shell } from "../shell.ts";
import { emit } from "./writing.ts";

/**
 * For a filter that is not modelled. Nothing comes of nothing; otherwise the output is unknown,
 * except that a file which the input names may still be named, as in `ls -l | awk … | xargs rm`.
 */
export function printChanged(files: string[], shell: Shell): void {
  const text = inputOf(files, shell);
  const named = linesIn(text).filter((line) => shell.knowledge.listing.has(shell.path(line)));
  if (text) printLines([...named, UNKNOWN], shell);
}

function headOrTail(end: "head" | "tail"): Program {
  return (args, shell) => {
    const options = new Options(args, "n c lines bytes");
    const count = options.value("n lines") ?? args.find((arg) => /^-\d+$/.test(arg))?.slice(1);
    if (count === "0" || options.value("c bytes") === "0") return;
    const text = inputOf(options.operands, shell);
    const number = Number(count);
    // The order of a piped listing is not known, so any of its lines may be the first or last.
    if (options.operands.length !== 1 || text.includes(UNKNOWN) || !number) shell.print(text);
    else {
      const lines = text.split(/(?<=\n)/);
      const from = count?.startsWith("+") ? number - 1 : -Math.abs(number);
      shell.print((end === "head" ? lines.slice(0, number) : lines.slice(from)).join(""));
    }
  };
}

/** Each operand, or the known files under it. */
export function filesIn(operands: string[], shell: Shell): string[] {
  return operands.flatMap((operand) => {
    const path = shell.path(operand);
    const inside = shell.knowledge.listing.under(path);
    if (inside.length === 0) return [operand];
    return inside.map((file) => joinPath(operand, file.slice(joinPath(path, "").length)));
  });
}

export const FILTERS: Programs = {
  "cat tac": (args, shell) => shell.print(inputOf(new Options(args).operands, shell)),
  head: headOrTail("head"),
  tail: headOrTail("tail"),
  "sort shuf"(args, shell) {
    const options = new Options(args, "o k t S T output key");
    emit(inputOf(options.operands, shell), options.value("o output"), shell);
  },
  uniq(args, shell) {
    const [from = "-", to] = new Options(args, "f s w").operands;
    emit(inputOf([from], shell), to, shell);
  },
  tr([from = "", to = ""], shell) {
    const text = inputOf([], shell);
    // Only the ways of joining a list of names are followed.
    if (from !== "\\n" && from !== "\\0") printChanged([], shell);
    else shell.print(linesIn(text).join(to === " " ? to : "\n"));
  },
  "cut fmt fold nl rev expand"(args, shell) {
    printChanged(new Options(args, "b c d f w").operands, shell);
  },
  "wc du stat file md5sum sha256sum"(args, shell) {
    printLines([...filesIn(new Options(args).operands, shell), UNKNOWN], shell);
  },
};
