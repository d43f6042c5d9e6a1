import { globMatcher } from "../../knowledge/glob.ts";
import { baseName, parentOf, UNKNOWN } from "../../knowledge/paths.ts";
import type { Shell } from "../shell.ts";
import { lineMatcher } from "./patterns.ts";
import { runForEach } from "./wrappers.ts";
import { emit } from "./writing.ts";

export interface Found {
  /** As `find` prints it. */
  shown: string;
  path: string;
  folder: boolean;
  pruned?: boolean;
}

/** Age, size and owner are not known, so a test can also say "maybe", and what follows it runs. */
type Test = (found: Found) => boolean | "maybe";

const WITH_VALUE =
  /^-(?:[amc](?:time|min|newer)|newer\w*|user|group|[ug]id|perm|links|inum|samefile|fstype)$/;
const SETTINGS = /^-(?:depth|d|xdev|mount|follow|daystart|noleaf|true)$/;

/** The tests and actions that follow the starting points of `find`. */
export class FindExpression {
  readonly test: Test;
  minDepth = 0;
  maxDepth = Number.POSITIVE_INFINITY;
  /** Without an action of its own, `find` prints what passes. */
  acts = false;
  readonly #args: string[];
  readonly #shell: Shell;
  readonly #commands: string[][] = [];
  #at = 0;

  constructor(args: string[], shell: Shell) {
    this.#args = args;
    this.#shell = shell;
    this.test = this.#either();
  }

  /** Runs the `-exec` commands on a file that is no memory, and of which nothing is known. */
  runOnUnknown(shown: string): void {
    for (const argv of this.#commands) runForEach([shown], argv, "{}", this.#shell);
  }

  #take(...words: string[]): boolean {
    const found = words.includes(this.#args[this.#at] ?? "");
    if (found) this.#at++;
    return found;
  }

  #next(): string {
    return this.#args[this.#at++] ?? "";
  }

  /** Tries tests in turn until one gives the answer that settles it. */
  #chain(tests: Test[], settles: boolean): Test {
    return (found) => {
      let result: boolean | "maybe" = !settles;
      for (const test of tests) {
        this.#shell.knowledge.budget.spend();
        const answer = test(found);
        if (answer === settles) return settles;
        if (answer === "maybe") result = answer;
      }
      return result;
    };
  }

  #either(): Test {
    const tests = [this.#both()];
    while (this.#take("-o", "-or")) tests.push(this.#both());
    return this.#chain(tests, true);
  }

  #both(): Test {
    const tests: Test[] = [];
    while (!["-o", "-or", ")", undefined].includes(this.#args[this.#at])) {
      if (!this.#take("-a", "-and")) tests.push(this.#term());
    }
    return this.#chain(tests, false);
  }

  #term(): Test {
    const { budget } = this.#shell.knowledge;
    if (this.#take("!", "-not")) {
      const test = budget.nested(() => this.#term());
      return (found) => {
        const answer = test(found);
        return answer === "maybe" ? answer : !answer;
      };
    }
    if (this.#take("(")) {
      const test = budget.nested(() => this.#either());
      this.#take(")");
      return test;
    }
    const word = this.#next();
    const action = this.#action(word);
    if (!action) return this.#condition(word);
    this.acts = true;
    return (found) => {
      action(found);
      return word.startsWith("-exec") ? "maybe" : true;
    };
  }

  #condition(word: string): Test {
    const { knowledge } = this.#shell;
    const cased = (text: string): string => (word.startsWith("-i") ? text.toLowerCase() : text);
    if (/^-i?(?:name|path|wholename)$/.test(word)) {
      const pattern = this.#next();
      if (pattern.includes(UNKNOWN)) return () => "maybe";
      const matches = globMatcher(cased(pattern), knowledge.budget);
      return ({ shown }) => matches(cased(/^-i?name$/.test(word) ? baseName(shown) : shown));
    }
    switch (word) {
      case "-regex":
      case "-iregex": {
        const matches = lineMatcher(this.#next(), word === "-iregex", knowledge.budget);
        return ({ shown }) => matches?.(shown) ?? "maybe";
      }
      case "-type":
      case "-xtype": {
        const types = this.#next();
        return ({ folder }) => types.includes(folder ? "d" : "f");
      }
      // A memory is taken to be a plain file of text: no link, no program, and under a megabyte.
      case "-lname":
      case "-ilname":
        this.#next();
        return () => false;
      case "-executable":
        return ({ folder }) => folder;
      case "-size": {
        const size = this.#next();
        if (size === "0") return this.#condition("-empty");
        return () => (/^\+[1-9]\d*[MG]$/.test(size) ? false : "maybe");
      }
      case "-empty":
        return ({ path, folder }) => !folder && knowledge.read(path) === "";
      case "-prune":
        return (found) => {
          found.pruned = true;
          return true;
        };
      case "-mindepth":
      case "-maxdepth":
        this[word === "-mindepth" ? "minDepth" : "maxDepth"] = Number(this.#next());
        return () => true;
      default:
        if (WITH_VALUE.test(word)) this.#next();
        return () => SETTINGS.test(word) || "maybe";
    }
  }

  #action(word: string): ((found: Found) => void) | undefined {
    const shell = this.#shell;
    switch (word) {
      case "-print":
      case "-print0":
      case "-ls":
        return ({ shown }) => shell.print(`${shown}\n`);
      case "-printf": {
        const format = this.#next();
        return ({ shown }) => shell.print(`${format.includes("%f") ? baseName(shown) : shown}\n`);
      }
      case "-fprint": {
        const file = this.#next();
        return () => emit(UNKNOWN, file, shell);
      }
      // A folder goes only once it is empty, so it takes no memory with it.
      case "-delete":
        return ({ path, folder }) => folder || shell.knowledge.remove(path);
      case "-exec":
      case "-ok":
      case "-execdir":
      case "-okdir": {
        const argv: string[] = [];
        while (this.#at < this.#args.length && !this.#take(";", "+")) argv.push(this.#next());
        if (!word.endsWith("dir")) this.#commands.push(argv);
        return ({ shown, path }) => {
          const [item, folder] = word.endsWith("dir")
            ? [`./${baseName(path)}`, parentOf(path)]
            : [shown];
          shell.subshell(() => runForEach([item], argv, "{}", shell), folder);
        };
      }
      default:
        return undefined;
    }
  }
}
