// Python, JavaScript, Ruby, Perl and PHP, when the code is in the command itself.
import { UNKNOWN } from "../../knowledge/paths.ts";
import { followCode } from "../code/follow.ts";
import { Options } from "../options.ts";
import { inputOf, type Program, type Programs } from "../shell.ts";
import { modifyAll } from "./editing.ts";

interface Language {
  /** The options that carry code. */
  code: string;
  valued?: string;
  /** Whether -i edits the operands in place. */
  inPlace?: boolean;
}

function interpreter({ code, valued = "", inPlace }: Language): Program {
  return (args, shell) => {
    const options = new Options(args, `${code} ${valued}`, "wrapper");
    const inline = options.has(code);
    const operands = options.operands.slice(inline ? 0 : 1);
    if (inPlace && options.has("i")) modifyAll(operands, shell);
    else if (!options.has("m")) {
      const text = inline
        ? options.values(code).join("\n")
        : inputOf(options.operands.slice(0, 1), shell);
      shell.subshell(() => followCode(text, operands, shell));
    }
    shell.print(UNKNOWN);
  };
}

export const INTERPRETERS: Programs = {
  "python pypy": interpreter({ code: "c", valued: "m W X" }),
  "node nodejs bun tsx": (args, shell) =>
    interpreter({ code: "e p eval print", valued: "r require import" })(
      args.map((arg) => (arg === "-pe" ? "-p" : arg)),
      shell,
    ),
  deno([verb, ...args], shell) {
    if (verb === "eval") followCode(new Options(args).operands[0] ?? "", [], shell);
    if (verb === "fmt" && !args.includes("--check")) modifyAll(new Options(args).operands, shell);
  },
  "perl ruby": interpreter({ code: "e E", valued: "i? I M? F? r", inPlace: true }),
  php: interpreter({ code: "r", valued: "d" }),
};
