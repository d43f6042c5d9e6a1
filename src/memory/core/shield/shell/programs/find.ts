// Searches are run over the known files, so that only those which would be found count.
import { globMatcher } from "../../knowledge/glob.ts";
import { baseName, joinPath, UNKNOWN } from "../../knowledge/paths.ts";
import { Options } from "../options.ts";
import { type Program, type Programs, printLines, type Shell } from "../shell.ts";
import { FindExpression, type Found } from "./find-expression.ts";
import { excludedBy, lineMatcher } from "./patterns.ts";
import { runForEach } from "./wrappers.ts";

/** Visits a starting point and all that is known under it, but not what `visit` prunes. */
function walk(root: string, shell: Shell, visit: (found: Found, depth: number) => void): void {
  const { listing, budget } = shell.knowledge;
  const descend = (shown: string, path: string, depth: number): void => {
    budget.spend(shown.length);
    const found: Found = { shown, path, folder: listing.isFolder(path) };
    visit(found, depth);
    if (found.pruned || !found.folder) return;
    for (const name of listing.children(path)) {
      budget.nested(() => descend(joinPath(shown, name), joinPath(path, name), depth + 1));
    }
  };
  const path = shell.path(root);
  if (listing.has(path)) descend(root, path, 0);
}

const find: Program = (args, shell) => {
  const words = args.filter((arg, at) => at > 1 || !/^-[HLPE]$/.test(arg));
  const start = words.findIndex((word) => /^(?:-|[!(]$)/.test(word));
  const roots = start < 0 ? words : words.slice(0, start);
  const expression = new FindExpression(words.slice(roots.length), shell);
  for (const root of roots.length > 0 ? roots : ["."]) {
    walk(root, shell, (found, depth) => {
      const passes = depth >= expression.minDepth && expression.test(found);
      if (passes && !expression.acts) printLines([found.shown], shell);
      if (depth >= expression.maxDepth) found.pruned = true;
    });
    // Outside the folders there are other files too, which a command may bring in.
    if (!shell.knowledge.inFolder(shell.path(root))) {
      printLines([UNKNOWN], shell);
      expression.runOnUnknown(joinPath(root, UNKNOWN));
    }
  }
};

const fd: Program = (args, shell) => {
  const start = args.findIndex((arg) => /^(?:-[xX]|--exec(?:-batch)?)$/.test(arg));
  const own = start < 0 ? args : args.slice(0, start);
  const options = new Options(own, "e t d E extension type max-depth exclude");
  const [pattern = "", ...roots] = options.operands;
  const { budget } = shell.knowledge;
  const matches = options.has("g glob")
    ? globMatcher(pattern, budget)
    : lineMatcher(pattern, pattern === pattern.toLowerCase(), budget);
  const endings = options.values("e extension");
  const type = options.value("t type")?.charAt(0);
  const excluded = excludedBy(options.values("E exclude"), budget);
  const deepest = Number(options.value("d max-depth") ?? Infinity);
  const items: string[] = [];
  for (const root of roots.length > 0 ? roots : ["."]) {
    walk(root, shell, (found, depth) => {
      const { shown, folder } = found;
      budget.spend(endings.length);
      const skipped = depth > 0 && excluded(shown.slice(root.length));
      found.pruned = skipped || depth >= deepest;
      if (depth === 0 || skipped || (type && type !== (folder ? "d" : "f"))) return;
      if (endings.length > 0 && !endings.some((ending) => shown.endsWith(`.${ending}`))) return;
      if (matches?.(baseName(shown)) ?? true) items.push(shown);
    });
  }
  const argv = start < 0 ? ["echo"] : args.slice(start + 1);
  runForEach(items, argv.some((arg) => arg.includes("{}")) ? argv : [...argv, "{}"], "{}", shell);
};

export const FINDERS: Programs = { find, "fd fdfind": fd };
