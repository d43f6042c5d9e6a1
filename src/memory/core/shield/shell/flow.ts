// Branches and loops. A branch is followed unless it is certain not to run.
import {
  type AndOr,
  type Case,
  type CompoundList,
  type For,
  forEachChild,
  type If,
  type Select,
  type Statement,
  type SyntaxNode,
  type While,
} from "unbash";
import { UNKNOWN } from "../knowledge/paths.ts";
import { fitsPattern, joinStatuses, not, type Status } from "./conditions.ts";
import type { Shell } from "./shell.ts";

export type Node = Statement["command"] | CompoundList;

export class Flow {
  readonly #shell: Shell;
  readonly #follow: (node: Node) => Status;
  /** Variables that may hold something else than the value that is carried along. */
  readonly #doubtful = new Set<string>();
  /** How many branches around this point may or may not run. */
  #doubt = 0;
  #loops = 0;
  #leavingRound = false;

  constructor(shell: Shell, follow: (node: Node) => Status) {
    this.#shell = shell;
    this.#follow = follow;
  }

  /** Whether the values in this syntax are sure enough to skip a branch on. */
  isSure(node: SyntaxNode): boolean {
    // Programs' output is modelled generously, which is right for targets but not for tests.
    if (node.type === "CommandExpansion" && !/^\$\((?:base|dir)name /.test(node.text)) return false;
    if (node.type === "SimpleExpansion" && this.#doubtful.has(node.text.slice(1))) return false;
    if (node.type === "ParameterExpansion") {
      // Whether a default applies depends on the environment.
      if (this.#doubtful.has(node.parameter) || node.operation?.type === "Default") return false;
    }
    let sure = true;
    this.#shell.knowledge.budget.nested(() =>
      forEachChild(node, (child) => {
        sure &&= this.isSure(child);
      }),
    );
    return sure;
  }

  noteAssignment(name: string, value: SyntaxNode): void {
    if (this.#doubt > 0 || !this.isSure(value)) this.#doubtful.add(name);
  }

  /** `continue`. */
  leaveRound(): void {
    this.#leavingRound = this.#loops > 0;
  }

  list(statements: readonly Statement[]): Status {
    let status: Status;
    for (const { command } of statements) {
      if (!this.#leavingRound) status = this.#follow(command);
    }
    return status;
  }

  #perhaps(node: Node): Status {
    this.#doubt++;
    const status = this.#follow(node);
    this.#doubt--;
    this.#leavingRound = false;
    return status;
  }

  /** A variable can hold one value, so after a branch it keeps the one nearer to the memories. */
  #branch(node: Node, runs: Status): Status {
    if (runs !== undefined) return runs ? this.#follow(node) : undefined;
    const shell = this.#shell;
    const nearness = (values: string[] | undefined): number =>
      values?.[0] ? shell.knowledge.nearness(shell.path(values[0])) : 0;
    let status: Status;
    let changed: [string, string[] | undefined][] = [];
    shell.subshell(() => {
      status = this.#perhaps(node);
      changed = shell.scope.own();
    });
    for (const [name, values] of changed) {
      if (nearness(values) >= nearness(shell.scope.get(name))) shell.scope.set(name, values);
    }
    return status;
  }

  andOr({ commands: [first, ...rest], operators }: AndOr): Status {
    let status = first && this.#follow(first);
    for (const [at, command] of rest.entries()) {
      if (this.#leavingRound) break;
      const or = operators[at] === "||";
      // A chain of && is written to be run to its end, so its `cd` and variables stand.
      const next =
        !or && status === undefined
          ? this.#perhaps(command)
          : this.#branch(command, or ? not(status) : status);
      status = joinStatuses([status, next], or);
    }
    return status;
  }

  if(node: If): void {
    let taken: Status = false;
    for (const { clause, then } of [node, ...node.elif]) {
      const holds = this.#branch(clause, not(taken));
      this.#branch(then, joinStatuses([not(taken), holds], false));
      taken = joinStatuses([taken, holds], true);
    }
    if (node.else) this.#branch(node.else, not(taken));
  }

  case({ word, items }: Case): void {
    const text = this.#shell.words.text(word);
    const sure = this.isSure(word) && items.every((item) => !item.terminator?.includes("&"));
    let taken: Status = false;
    for (const { pattern, body } of items) {
      const fits = pattern.map((each) => fitsPattern(text, each, this.#shell));
      const holds = sure ? joinStatuses(fits, true) : undefined;
      this.#branch(body, joinStatuses([not(taken), holds], false));
      taken = joinStatuses([taken, holds], true);
    }
  }

  round(body: Node): void {
    this.#loops++;
    this.#follow(body);
    this.#loops--;
    this.#leavingRound = false;
  }

  for({ name, wordlist, body }: For | Select): void {
    const values = wordlist?.flatMap((word) => this.#shell.words.fields(word));
    for (const value of values ?? this.#shell.scope.get("@") ?? [UNKNOWN]) {
      this.#shell.scope.set(name.value, [value]);
      this.round(body);
    }
  }

  /** Once for each line that the condition reads, or else once. */
  while({ clause, body }: While): void {
    for (let first = true; ; first = false) {
      const before = this.#shell.input.at;
      this.#follow(clause);
      const read = this.#shell.input.at > before;
      if (read || first) this.round(body);
      if (!read) return;
    }
  }
}
