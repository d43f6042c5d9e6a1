import { baseName } from "../../knowledge/paths.ts";
import type { Program } from "../shell.ts";
import { ARCHIVERS } from "./archives.ts";
import { BUILTINS } from "./builtins.ts";
import { COPIERS } from "./copying.ts";
import { EDITORS } from "./editing.ts";
import { FILTERS } from "./filters.ts";
import { FINDERS } from "./find.ts";
import { GIT } from "./git.ts";
import { INTERPRETERS } from "./interpreters.ts";
import { PRINTERS } from "./printing.ts";
import { REMOVERS } from "./removing.ts";
import { SEARCHERS } from "./searching.ts";
import { SYNCERS } from "./syncing.ts";
import { WRAPPERS } from "./wrappers.ts";
import { WRITERS } from "./writing.ts";

const PROGRAMS = new Map(
  [
    ARCHIVERS,
    BUILTINS,
    COPIERS,
    EDITORS,
    FILTERS,
    FINDERS,
    GIT,
    INTERPRETERS,
    PRINTERS,
    REMOVERS,
    SEARCHERS,
    SYNCERS,
    WRAPPERS,
    WRITERS,
  ]
    .flatMap((programs) => Object.entries(programs))
    .flatMap(([names, program]) => names.split(" ").map((name) => [name, program] as const)),
);

/** A program that is not here is taken to only read its arguments. */
export function programNamed(command: string): Program | undefined {
  const name = baseName(command);
  // `python3.12`, `rm.exe` and `prettier@3`; and Homebrew's GNU tools, such as `gsed`.
  const plain = name.replace(/(?:[\d.]{1,8}|\.exe|@[\w.^~-]{1,20})$/, "");
  return PROGRAMS.get(name) ?? PROGRAMS.get(plain) ?? PROGRAMS.get(name.replace(/^g/, ""));
}
