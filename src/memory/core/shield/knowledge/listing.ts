import type { Budget } from "../budget.ts";
import { globMatcher, isGlob, unescapeGlob } from "./glob.ts";
import { joinPath } from "./paths.ts";

/**
 * The part of the disk that the shield knows: some files, and the folders above them. It is one
 * sorted list, because a tree of nodes would take many times the memory of the request.
 */
export class Listing {
  readonly #paths: string[];
  readonly #budget: Budget;

  constructor(paths: Iterable<string>, budget: Budget) {
    this.#paths = [...paths].sort();
    this.#budget = budget;
  }

  #firstFrom(path: string): number {
    let low = 0;
    for (let high = this.#paths.length; low < high; ) {
      const middle = (low + high) >> 1;
      if ((this.#paths[middle] as string) < path) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** "0" follows "/", so everything under a folder sorts between the two. */
  #range(folder: string): [number, number] {
    const prefix = joinPath(folder, "");
    return [this.#firstFrom(prefix), this.#firstFrom(`${prefix.slice(0, -1)}0`)];
  }

  isFolder(path: string): boolean {
    const [from, to] = this.#range(path);
    return from < to;
  }

  has(path: string): boolean {
    return this.#paths[this.#firstFrom(path)] === path || this.isFolder(path);
  }

  /** The files at any depth. */
  under(folder: string): string[] {
    const paths = this.#paths.slice(...this.#range(folder));
    for (const path of paths) this.#budget.spend(path.length >> 2);
    return paths;
  }

  /** The names of the files and folders directly inside. */
  children(folder: string): string[] {
    const start = joinPath(folder, "").length;
    const names = this.under(folder).map((path) => path.slice(start).split("/", 1)[0] as string);
    return [...new Set(names)];
  }

  /** The paths that a glob matches, spelled as the glob spells them. */
  glob(pattern: string, resolve: (path: string) => string): string[] {
    const steps = pattern.split("/");
    const fixed = steps.findIndex(isGlob);
    if (fixed < 0) return [];
    let found = [fixed > 0 ? `${unescapeGlob(steps.slice(0, fixed).join("/"))}/` : ""];
    for (const step of steps.slice(fixed)) {
      if (found.length === 0) break;
      const matches = this.#step(step);
      found = found.flatMap((start) =>
        matches(resolve(start || ".")).map((name) => joinPath(start, name)),
      );
    }
    return [...new Set(found)].filter(Boolean);
  }

  #step(step: string): (folder: string) => string[] {
    if (step === "" || step === "." || step === "..") {
      return (folder) => (this.isFolder(folder) ? [step] : []);
    }
    if (step === "**") return (folder) => ["", ...this.#descendants(folder)];
    const matches = globMatcher(step.normalize("NFC"), this.#budget);
    const shown = (name: string): boolean => step.startsWith(".") || !name.startsWith(".");
    return (folder) => this.children(folder).filter((name) => shown(name) && matches(name));
  }

  #descendants(folder: string): string[] {
    return this.#budget.nested(() =>
      this.children(folder).flatMap((name) => [
        name,
        ...this.#descendants(joinPath(folder, name)).map((inner) => `${name}/${inner}`),
      ]),
    );
  }
}
