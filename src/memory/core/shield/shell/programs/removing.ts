// Programs that take files away from where they are.
import { Options } from "../options.ts";
import type { Programs, Shell } from "../shell.ts";

export function removeAll(files: string[], shell: Shell): void {
  for (const file of files) shell.knowledge.remove(shell.path(file));
}

/** For programs that expand a quoted glob themselves. */
export function expandGlobs(patterns: string[], shell: Shell): string[] {
  return patterns.flatMap((pattern) => {
    const found = shell.knowledge.glob(pattern, shell.scope.cwd);
    return found.length > 0 ? found : [pattern];
  });
}

/** Without -r, `rm ~/*` stops at the folders. */
export function removeFiles(files: string[], recursive: boolean, shell: Shell): void {
  const reached = (file: string): boolean =>
    recursive || !shell.knowledge.listing.isFolder(shell.path(file));
  removeAll(files.filter(reached), shell);
}

const GIO_VERBS = new Map([
  ["trash", "trash"],
  ["remove", "rm"],
  ["move", "mv"],
  ["copy", "cp"],
]);

export const REMOVERS: Programs = {
  rm(args, shell) {
    const options = new Options(args);
    removeFiles(options.operands, options.has("r R recursive"), shell);
  },
  "unlink trash-put srm wipe"(args, shell) {
    removeAll(new Options(args).operands, shell);
  },
  "trash trash-cli rimraf del-cli"(args, shell) {
    const options = new Options(args);
    if (!options.has("dry-run")) removeAll(expandGlobs(options.operands, shell), shell);
  },
  shred(args, shell) {
    removeAll(new Options(args, "n s iterations size random-source").operands, shell);
  },
  gio([verb = "", ...args], shell) {
    const program = GIO_VERBS.get(verb);
    if (program) shell.run([program, ...args]);
  },
  rename(args, shell) {
    const options = new Options(args);
    // Perl's takes an expression first, and util-linux's two words.
    const skip = /^(?:s|y|tr)\W/.test(options.operands[0] ?? "") ? 1 : 2;
    if (!options.has("n no-act nono dry-run")) removeAll(options.operands.slice(skip), shell);
  },
  mmv(args, shell) {
    const options = new Options(args);
    if (!options.has("n c o a l s"))
      removeAll(expandGlobs(options.operands.slice(0, 1), shell), shell);
  },
};
