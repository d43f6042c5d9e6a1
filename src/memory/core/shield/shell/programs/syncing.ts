// Programs that copy whole trees, perhaps to or from another machine.
import { joinPath, UNKNOWN } from "../../knowledge/paths.ts";
import { Options } from "../options.ts";
import type { Program, Programs } from "../shell.ts";
import { copy, transfers } from "./copying.ts";
import { excludedBy } from "./patterns.ts";
import { removeAll } from "./removing.ts";

const rsync: Program = (args, shell) => {
  const options = new Options(
    args,
    "e f B T rsh filter exclude include exclude-from include-from files-from backup-dir suffix link-dest chmod chown log-file",
  );
  if (options.has("n dry-run list-only")) return;
  const { knowledge } = shell;
  const { listing } = knowledge;
  const local = options.operands.map((operand) => operand.replace(/^[^/]{2,}:/, `${UNKNOWN}/`));
  // A slash after a source means what is in it, as `/.` does to `cp`.
  const operands = local.map((operand) => (operand.endsWith("/") ? `${operand}.` : operand));
  const mirrors = options.has(
    "del delete delete-before delete-during delete-after delete-excluded",
  );
  const keep = options.has("ignore-existing");
  const excluded = excludedBy(options.values("exclude"), knowledge.budget);
  const included = excludedBy(options.values("include"), knowledge.budget);
  const reached = (root: string): string[] =>
    (listing.isFolder(root) ? listing.under(root) : [root]).filter((file) => {
      const inner = file.slice(joinPath(root, "").length);
      return !excluded(inner) || included(inner);
    });
  const filtered = options.has("exclude");
  for (const transfer of transfers(new Options(["--", ...operands]), shell)) {
    const { from, to } = transfer;
    if (from === to) continue;
    if (mirrors && listing.isFolder(to)) removeAll(reached(to), shell);
    else if (filtered && !keep && listing.isFolder(to) && knowledge.inFolder(to)) {
      for (const file of reached(to)) knowledge.modify(file);
    } else copy(transfer, keep, shell);
    if (options.has("remove-source-files")) removeAll(reached(from), shell);
  }
};

const COPY = ["rsync"];
const MOVE = ["rsync", "--remove-source-files"];

/** A tool whose verbs each do what an everyday command does. */
function remoteTool(verbs: Record<string, string[]>): Program {
  return (args, shell) => {
    const options = new Options(args, "profile region exclude include");
    const [verb = "", ...files] = options.operands.slice(options.operands[0] === "s3" ? 1 : 0);
    shell.print(UNKNOWN);
    const command = Object.hasOwn(verbs, verb) && verbs[verb];
    if (!command || options.has("dryrun dry-run")) return;
    const flags = options.values("exclude").map((glob) => `--exclude=${glob}`);
    flags.push(...options.values("include").map((glob) => `--include=${glob}`));
    if (options.has("include") && !options.has("exclude")) flags.push("--exclude=*");
    if (options.has("delete")) flags.push("--delete");
    // These take a folder to mean what is in it, with or without a slash after it.
    const whole = ["sync", "rsync", "copy", "move"].includes(verb);
    const operands = files.map((file, at) =>
      whole && at === 0 && !/\.\w+$/.test(file) ? joinPath(file, "") : file,
    );
    // A removal is a move to nowhere, which lets the same filters apply.
    if (operands.length === 1) operands.push(UNKNOWN);
    shell.run([...command, ...flags, "--", ...operands]);
  };
}

export const SYNCERS: Programs = {
  rsync,
  scp(args, shell) {
    rsync(["--", ...new Options(args, "P i o F J l c S").operands], shell);
  },
  "docker podman kubectl": remoteTool({ cp: COPY }),
  "aws gsutil": remoteTool({ cp: COPY, sync: COPY, rsync: COPY, mv: MOVE }),
  rclone: remoteTool({
    copy: COPY,
    copyto: COPY,
    sync: [...COPY, "--delete"],
    move: MOVE,
    moveto: MOVE,
    delete: MOVE,
    deletefile: MOVE,
    purge: MOVE,
  }),
};
