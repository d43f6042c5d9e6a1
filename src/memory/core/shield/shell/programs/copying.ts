// Programs that move and copy files.
import { escapeGlob } from "../../knowledge/glob.ts";
import { baseName, joinPath, UNKNOWN } from "../../knowledge/paths.ts";
import { Options } from "../options.ts";
import type { Program, Programs, Shell } from "../shell.ts";

const TARGETED = "t S target-directory suffix";

interface Transfer {
  from: string;
  to: string;
}

/** Where each source lands: at the last operand, or under its own name if that is a folder. */
export function transfers(options: Options, shell: Shell): Transfer[] {
  const sources = [...options.operands];
  const named = options.value("t target-directory");
  const last = named ?? sources.pop() ?? "";
  const target = shell.path(last);
  const folder =
    named !== undefined ||
    sources.length > 1 ||
    /(?:^|\/)\.{0,2}$/.test(last) ||
    shell.knowledge.listing.isFolder(target);
  const into = folder && !options.has("T no-target-directory");
  return sources.map((source) => ({
    from: shell.path(source),
    to: into ? shell.path(joinPath(target, `./${baseName(source)}`)) : target,
  }));
}

export function copy({ from, to }: Transfer, keepExisting: boolean, shell: Shell): void {
  const { knowledge } = shell;
  const { listing } = knowledge;
  if (from === to) return;
  const put = (source: string, target: string): void => {
    if (keepExisting && knowledge.exists(target)) return;
    knowledge.overwrite(target, knowledge.read(source));
  };
  // A glob over files that the shield does not know may bring any name that it fits.
  const pattern = escapeGlob(to).replaceAll("\\*", "*");
  const fitting =
    keepExisting || !knowledge.inFolder(to) ? [] : knowledge.glob(pattern, shell.scope.cwd);
  if (listing.isFolder(from)) {
    for (const file of listing.under(from)) put(file, to + file.slice(from.length));
  } else if (listing.isFolder(to)) {
    if (keepExisting) put(from, joinPath(to, UNKNOWN));
    else knowledge.fill(to);
  } else if (fitting.length === 0) put(from, to);
  else for (const file of fitting) knowledge[listing.isFolder(file) ? "fill" : "modify"](file);
}

const cp: Program = (args, shell) => {
  const options = new Options(args, TARGETED);
  const keep = options.has("n no-clobber") || options.value("update") === "none";
  for (const transfer of transfers(options, shell)) copy(transfer, keep, shell);
};

const mv: Program = (args, shell) => {
  const options = new Options(args, TARGETED);
  for (const transfer of transfers(options, shell)) {
    copy(transfer, options.has("n no-clobber"), shell);
    if (transfer.from !== transfer.to) shell.knowledge.remove(transfer.from);
  }
};

export const COPIERS: Programs = {
  mv,
  "cp ditto": cp,
  install(args, shell) {
    const options = new Options(args, `${TARGETED} m o g mode owner group`);
    if (options.has("d directory")) return;
    for (const transfer of transfers(options, shell)) copy(transfer, false, shell);
  },
  ln(args, shell) {
    const options = new Options(args, TARGETED);
    if (options.operands.length === 1) options.operands.push(".");
    for (const link of transfers(options, shell)) copy(link, !options.has("f force"), shell);
  },
};
