// Searches of file contents. What they list is often handed on to a program that writes.
import { baseName, UNKNOWN } from "../../knowledge/paths.ts";
import { Options } from "../options.ts";
import { inputOf, linesIn, type Program, type Programs, printLines, type Shell } from "../shell.ts";
import { filesIn } from "./filters.ts";
import { excludedBy, lineMatcher } from "./patterns.ts";

const VALUED =
  "e f m A B C g t T d regexp file include exclude exclude-dir glob iglob type type-not ignore";

/** Ripgrep's file types that memories are kept in. Any other is taken to be its own ending. */
const TYPES = new Map([
  ["markdown", "*.md"],
  ["md", "*.md"],
  ["lisp", "*.{lisp,lsp,el}"],
  ["yaml", "*.{yaml,yml}"],
  ["all", "*"],
]);

function searched(roots: string[], options: Options, shell: Shell): string[] {
  const { budget } = shell.knowledge;
  const types = (names: string): string[] =>
    options.values(names).map((type) => TYPES.get(type) ?? `*.${type}`);
  const globs = options.values("g glob iglob");
  const wanted = [
    ...options.values("include"),
    ...globs.filter((glob) => !glob.startsWith("!")),
    ...types("t type"),
  ];
  const unwanted = [
    ...options.values("exclude exclude-dir ignore"),
    ...globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)),
    ...types("T type-not"),
  ];
  const [isWanted, isUnwanted] = [excludedBy(wanted, budget), excludedBy(unwanted, budget)];
  return (roots.length > 0 ? roots : ["."]).flatMap((root) =>
    filesIn([root], shell).filter((file) => {
      // Globs apply below the starting point, not to the folders on the way to it.
      const inner = file.slice(root.length).replace(/^\//, "") || baseName(file);
      return (wanted.length === 0 || isWanted(inner)) && !isUnwanted(inner);
    }),
  );
}

const grep: Program = (args, shell) => {
  const options = new Options(args, VALUED);
  const files = [...options.operands];
  if (options.has("files")) {
    printLines(searched(files, options, shell), shell);
    return;
  }
  const patterns = options.has("e f regexp file")
    ? [...options.values("e regexp"), ...options.values("f file").map(() => UNKNOWN)]
    : files.splice(0, 1);
  const { budget } = shell.knowledge;
  const matches = lineMatcher(patterns.join("\n"), options.has("i ignore-case"), budget);
  const inverted = options.has("v invert-match L files-without-match");
  const mayPass = (line: string): boolean =>
    !matches || line.includes(UNKNOWN) || matches(line) !== inverted;

  const namesOnly = options.has("l L files-with-matches files-without-match");
  if (namesOnly || options.has("r R H recursive")) {
    const found = searched(files, options, shell).filter((file) =>
      linesIn(inputOf([file], shell)).some(mayPass),
    );
    printLines(namesOnly ? found : [...found, UNKNOWN], shell);
  } else if (options.has("c o count only-matching")) shell.print(`${UNKNOWN}\n`);
  else if (!options.has("q quiet"))
    printLines(linesIn(inputOf(files, shell)).filter(mayPass), shell);
};

export const SEARCHERS: Programs = { "grep egrep fgrep rg ag": grep };
