// Programs that remove, move and copy files.
import { escapeGlob, globMatcher } from "../../knowledge/glob.ts";
import { baseName, joinPath, UNKNOWN } from "../../knowledge/paths.ts";
import { Options } from "../options.ts";
import type { Program, Programs, Shell } from "../shell.ts";

const TARGETED = "t S target-directory suffix";

export function removeAll(files: string[], shell: Shell): void {
  for (const file of files) shell.knowledge.remove(shell.path(file));
}

const rm: Program = (args, shell) => {
  const options = new Options(args);
  const { knowledge } = shell;
  // Without -r, `rm ~/*` stops at the folders that lead to the memories.
  const spared = (path: string): boolean =>
    !options.has("r R recursive") &&
    knowledge.listing.isFolder(path) &&
    !(knowledge.folders.includes(path) && options.operands.length === 1);
  removeAll(
    options.operands.filter((file) => !spared(shell.path(file))),
    shell,
  );
};

interface Transfer {
  from: string;
  to: string;
}

/** Where each source lands: at the last operand, or under its own name if that is a folder. */
function transfers(options: Options, shell: Shell): Transfer[] {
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

function copy({ from, to }: Transfer, keepExisting: boolean, shell: Shell): void {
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
    keepExisting || !knowledge.inFolder(to)
      ? []
      : listing.glob(pattern, (path) => shell.path(path));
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

const rsync: Program = (args, shell) => {
  const options = new Options(
    args,
    "e f B T rsh filter exclude include exclude-from include-from files-from backup-dir suffix link-dest chmod chown log-file",
  );
  if (options.has("n dry-run list-only")) return;
  const { knowledge } = shell;
  const local = options.operands.map((operand) => operand.replace(/^[^/]{2,}:/, `${UNKNOWN}/`));
  // A slash after a source means what is in it, as `/.` does to `cp`.
  const operands = local.map((operand) => (operand.endsWith("/") ? `${operand}.` : operand));
  const mirrors = options.has(
    "del delete delete-before delete-during delete-after delete-excluded",
  );
  const excluded = options
    .values("exclude")
    .map((glob) => globMatcher(baseName(glob), knowledge.budget));
  for (const transfer of transfers(new Options(["--", ...operands]), shell)) {
    const { from, to } = transfer;
    if (mirrors && from !== to && knowledge.listing.isFolder(to)) {
      const spared = (file: string): boolean =>
        file
          .slice(to.length)
          .split("/")
          .some((step) => excluded.some((fits) => fits(step)));
      removeAll(
        knowledge.listing.under(to).filter((file) => !spared(file)),
        shell,
      );
    } else copy(transfer, options.has("ignore-existing"), shell);
    if (options.has("remove-source-files")) knowledge.remove(from);
  }
};

/** The flags that make `rsync` do what each verb of the container and cloud tools does. */
const REMOTE_VERBS = new Map([
  ["cp", []],
  ["copyto", []],
  ["copy", []],
  ["sync", []],
  ["rsync", []],
  ["mv", ["--remove-source-files"]],
  ["move", ["--remove-source-files"]],
]);

const remoteCopy: Program = (args, shell) => {
  const options = new Options(args, "profile region exclude include");
  const [verb = "", ...files] = options.operands.slice(options.operands[0] === "s3" ? 1 : 0);
  const flags = REMOTE_VERBS.get(verb);
  if (!flags || options.has("dryrun dry-run")) return;
  rsync([...flags, ...(options.has("delete") ? ["--delete"] : []), "--", ...files], shell);
};

export const COPIERS: Programs = {
  rm,
  "unlink trash trash-put trash-cli rimraf srm wipe"(args, shell) {
    removeAll(new Options(args).operands, shell);
  },
  shred(args, shell) {
    removeAll(new Options(args, "n s iterations size random-source").operands, shell);
  },
  gio([verb = "", ...args], shell) {
    if (["trash", "remove"].includes(verb)) removeAll(new Options(args).operands, shell);
  },
  rename(args, shell) {
    const options = new Options(args);
    // Perl's takes an expression first, and util-linux's two words.
    const skip = /^(?:s|y|tr)\W/.test(options.operands[0] ?? "") ? 1 : 2;
    if (!options.has("n no-act nono dry-run")) removeAll(options.operands.slice(skip), shell);
  },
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
  scp(args, shell) {
    rsync(["--", ...new Options(args, "P i o F J l c S").operands], shell);
  },
  rsync,
  "aws gsutil rclone docker podman kubectl"(args, shell) {
    remoteCopy(args, shell);
    shell.print(UNKNOWN);
  },
};
