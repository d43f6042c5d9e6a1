import type { Knowledge } from "../knowledge/knowledge.ts";
import { UNKNOWN } from "../knowledge/paths.ts";
import type { Words } from "./words.ts";

/** Standard input. Only `read` moves on in it, which is all that a `while read` loop needs. */
export interface Input {
  readonly text: string;
  at: number;
}

/** The variables and working folder of a shell. A subshell sees its parent's, and keeps its own. */
export class Scope {
  readonly #parent: Scope | undefined;
  /** Every variable is a list; a plain one has one item. `@` holds the positional parameters. */
  readonly #variables = new Map<string, string[] | undefined>();

  constructor(parent?: Scope) {
    this.#parent = parent;
  }

  get(name: string): string[] | undefined {
    return this.#variables.has(name) ? this.#variables.get(name) : this.#parent?.get(name);
  }

  set(name: string, values: string[] | undefined): void {
    this.#variables.set(name, values);
  }

  /** The variables set here and not in a parent. */
  own(): [string, string[] | undefined][] {
    return [...this.#variables];
  }

  get cwd(): string {
    return this.get("PWD")?.[0] ?? UNKNOWN;
  }
}

/** What the model of a program can ask of the shell that it runs in. Nothing is ever executed. */
export interface Shell {
  readonly knowledge: Knowledge;
  readonly scope: Scope;
  readonly input: Input;
  readonly words: Words;
  /** Resolves a word against the working folder. */
  path(word: string): string;
  print(text: string): void;
  /** Follows a program with its arguments. */
  run(argv: string[]): void;
  /** Follows shell code. */
  source(code: string): void;
  /** Does the work in a subshell, perhaps in another folder. */
  subshell(work: () => void, folder?: string): void;
}

/** What a program does to files and prints, given its arguments. */
export type Program = (args: string[], shell: Shell) => void;

/** Programs by name. Names that share a program share a key, with spaces between. */
export type Programs = Record<string, Program>;

/** What a filter reads: its files one after another, or else standard input. */
export function inputOf(files: readonly string[], shell: Shell): string {
  const { input, knowledge } = shell;
  return (files.length > 0 ? files : ["-"])
    .map((file) => {
      if (file !== "-" && file !== "/dev/stdin") return knowledge.read(shell.path(file));
      knowledge.budget.spend(input.text.length - input.at);
      return input.text.slice(input.at);
    })
    .join("");
}

/** A list of names is ended by newlines or, from `find -print0`, by zero bytes. */
export function linesIn(text: string): string[] {
  return text.replaceAll("\0", "\n").split("\n").filter(Boolean);
}

export function printLines(lines: string[], shell: Shell): void {
  for (const line of lines) shell.print(`${line}\n`);
}
