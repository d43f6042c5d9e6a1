// A knowledge folder is often a repository. What a commit holds is unknown, so a command on the
// whole working tree counts only when it is run inside a folder, or is given a path in one.
import { UNKNOWN } from "../../knowledge/paths.ts";
import { Options } from "../options.ts";
import { type Program, type Programs, printLines } from "../shell.ts";
import { modifyAll } from "./editing.ts";
import { expandGlobs, removeAll } from "./removing.ts";

const rewriteTree: Program = (args, shell) => {
  if (!new Options(args).has("abort check stat dry-run")) modifyAll(["."], shell);
};

const COMMANDS = new Map(
  Object.entries<Program>({
    rm(args, shell) {
      const options = new Options(args);
      if (!options.has("cached n dry-run")) removeAll(expandGlobs(options.operands, shell), shell);
    },
    mv(args, shell) {
      if (!new Options(args).has("n dry-run")) shell.run(["mv", ...args]);
    },
    clean(args, shell) {
      const options = new Options(args, "e exclude");
      if (options.has("n dry-run")) return;
      const specs = options.operands.length > 0 ? options.operands : ["."];
      const inside = specs.filter((spec) => shell.knowledge.inFolder(shell.path(spec)));
      removeAll(inside, shell);
    },
    restore(args, shell) {
      const options = new Options(args, "s source");
      if (options.has("S staged") && !options.has("W worktree")) return;
      modifyAll(expandGlobs(options.operands, shell), shell);
    },
    checkout(args, shell) {
      const options = new Options(args, "b B orphan");
      if (options.has("b B orphan")) return;
      const { listing } = shell.knowledge;
      const dashes = args.indexOf("--");
      const files = expandGlobs(
        dashes < 0 ? options.operands : args.slice(dashes + 1),
        shell,
      ).filter((spec) => dashes >= 0 || listing.has(shell.path(spec)));
      modifyAll(files.length > 0 ? files : ["."], shell);
    },
    reset(args, shell) {
      if (args.includes("--hard")) rewriteTree(args, shell);
    },
    switch(args, shell) {
      if (!new Options(args).has("c C create orphan")) rewriteTree(args, shell);
    },
    stash(args, shell) {
      const [verb = "", ...paths] = new Options(args, "m message").operands;
      if (verb === "push" && paths.length > 0) modifyAll(expandGlobs(paths, shell), shell);
      else if (!["list", "show", "drop", "clear"].includes(verb)) rewriteTree(args, shell);
    },
    revert: rewriteTree,
    pull: rewriteTree,
    merge: rewriteTree,
    rebase: rewriteTree,
    apply: rewriteTree,
    "cherry-pick": rewriteTree,
    "ls-files"(args, shell) {
      const { operands } = new Options(args);
      shell.run(["find", ...expandGlobs(operands, shell), "-type", "f"]);
    },
  }),
);

export const GIT: Programs = {
  git(args, shell) {
    const options = new Options(args, "C c git-dir work-tree", "wrapper");
    const [name = "", ...rest] = options.operands;
    const command = COMMANDS.get(name);
    // Each -C starts from the one before.
    const folder = options
      .values("C work-tree")
      .reduce((from, to) => shell.knowledge.resolve(to, from), shell.scope.cwd);
    if (command) shell.subshell(() => command(rest, shell), folder);
    else printLines([UNKNOWN], shell);
  },
};
