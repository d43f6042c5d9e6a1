// Follows a shell script without running it, carrying along the values that can be worked out from
// the script and the known files.
import type { Assignment, Command, ParsedScript, Pipeline, Redirection } from "unbash";
import type { Knowledge } from "../knowledge/knowledge.ts";
import { baseName, UNKNOWN } from "../knowledge/paths.ts";
import { not, type Status, statusOfCommand, statusOfTest } from "./conditions.ts";
import { Flow, type Node } from "./flow.ts";
import { programNamed } from "./programs/table.ts";
import { openRedirects, type Streams } from "./redirects.ts";
import { type Input, Scope, type Shell } from "./shell.ts";
import { checkSyntax, parseShell } from "./syntax.ts";
import { Words } from "./words.ts";

class Interpreter implements Shell {
  readonly knowledge: Knowledge;
  scope = new Scope();
  #streams: Streams = { input: { text: "", at: 0 }, output: [] };
  readonly #functions = new Map<string, Node>();
  readonly words = new Words(this, (script) => this.#substitute(script));

  readonly #flow = new Flow(this, (node) => this.#node(node));

  constructor(knowledge: Knowledge, cwd: string) {
    this.knowledge = knowledge;
    this.scope.set("PWD", [cwd]);
    this.scope.set("HOME", [knowledge.home]);
    this.scope.set("USER", [baseName(knowledge.home)]);
  }

  get input(): Input {
    return this.#streams.input;
  }

  path(word: string): string {
    return this.knowledge.resolve(word, this.scope.cwd);
  }

  print(text: string): void {
    this.knowledge.budget.spend(text.length);
    this.#streams.output.push(text);
  }

  source(code: string): void {
    this.#script(parseShell(code, this.knowledge.budget));
  }

  subshell(work: () => void, folder?: string): void {
    const outer = this.scope;
    this.scope = new Scope(outer);
    if (folder) this.scope.set("PWD", [this.path(folder)]);
    work();
    this.scope = outer;
  }

  run(argv: string[]): void {
    const [name, ...args] = argv;
    if (name === undefined) return;
    const { budget } = this.knowledge;
    for (const arg of argv) budget.spend(arg.length);
    const program = args[0] === "--help" ? undefined : programNamed(name);
    budget.nested(() => {
      if (program) program(args, this);
      else if (name.includes("/") && this.knowledge.exists(this.path(name))) {
        this.run(["sh", ...argv]);
      } else this.print(`${UNKNOWN}\n`);
    });
  }

  #script(script: ParsedScript): void {
    // What could be parsed is followed first, so that a refusal can name the write.
    this.#flow.list(script.commands);
    checkSyntax(script);
  }

  #using(streams: Streams, work: () => void): void {
    const outer = this.#streams;
    this.#streams = streams;
    work();
    this.#streams = outer;
  }

  #outputOf(work: () => void, input = this.input): string {
    const output: string[] = [];
    this.#using({ input, output }, () => this.subshell(work));
    return output.join("");
  }

  #substitute(script: ParsedScript): string {
    const only = script.commands.length === 1 ? script.commands[0]?.command : undefined;
    if (only?.type !== "Command" || only.name || only.redirects[0]?.operator !== "<") {
      return this.#outputOf(() => this.#script(script));
    }
    // `$(< file)` is short for `$(cat file)`.
    return this.#outputOf(() => this.#redirected(only.redirects, () => this.run(["cat"])));
  }

  #redirected(redirects: readonly Redirection[], work: () => void): void {
    if (redirects.length === 0) {
      work();
      return;
    }
    const opened = openRedirects(redirects, this.#streams, this);
    this.#using(opened, work);
    opened.close();
  }

  #node(node: Node): Status {
    return this.knowledge.budget.nested(() => this.#follow(node));
  }

  #follow(node: Node): Status {
    switch (node.type) {
      case "Command":
        return this.#command(node);
      case "CompoundList":
        return this.#flow.list(node.commands);
      case "AndOr":
        return this.#flow.andOr(node);
      case "Pipeline":
        return this.#pipeline(node);
      case "TestCommand": {
        const status = statusOfTest(node.expression, this);
        return status !== undefined && this.#flow.isSure(node) ? status : undefined;
      }
      case "Redirected":
        this.#redirected(node.redirects, () => this.#node(node.command));
        break;
      case "If":
        this.#flow.if(node);
        break;
      case "Case":
        this.#flow.case(node);
        break;
      case "For":
      case "Select":
        this.#flow.for(node);
        break;
      case "While":
        this.#flow.while(node);
        break;
      case "ArithmeticFor":
        this.#flow.round(node.body);
        break;
      case "Subshell":
      case "Coproc":
        this.subshell(() => this.#node(node.body));
        break;
      case "BraceGroup":
        this.#node(node.body);
        break;
      case "Function":
        this.#functions.set(node.name.value, node.body);
        break;
      case "ArithmeticCommand":
        this.words.visit(node);
    }
    return undefined;
  }

  #pipeline({ commands, prefixes }: Pipeline): Status {
    if (commands.length === 1) {
      const status = this.#node(commands[0] as Node);
      return prefixes.filter(({ type }) => type === "Negation").length % 2 ? not(status) : status;
    }
    let input = this.input;
    for (const command of commands) {
      input = { text: this.#outputOf(() => this.#node(command), input), at: 0 };
    }
    this.print(input.text);
    return undefined;
  }

  #assign({ name, value, append, index }: Assignment): void {
    this.#flow.noteAssignment(name, value);
    const old = this.scope.get(name) ?? [];
    this.knowledge.budget.spend(old.length);
    if (value.type === "ArrayValue") {
      const items = value.elements.flatMap((word) => this.words.fields(word));
      // The keys of an associative array are not kept: any of its items may be meant.
      const values = items.map((item) => item.replace(/^\[[^\]]*\]=/, ""));
      this.scope.set(name, append ? [...old, ...values] : values);
    } else if (index) this.scope.set(name, [...old, this.words.text(value)]);
    else this.scope.set(name, [(append ? (old[0] ?? "") : "") + this.words.text(value)]);
  }

  #command(command: Command): Status {
    const { name, args, prefix, redirects } = command;
    const argv = (name ? [name, ...args] : []).flatMap((arg) => {
      if (arg.type === "Word") return this.words.fields(arg);
      this.#assign(arg);
      return [];
    });
    const assignments = prefix.filter((each) => each.type === "Assignment");
    const shadowed = assignments.map((each) => [each.name, this.scope.get(each.name)] as const);
    for (const assignment of assignments) this.#assign(assignment);
    this.#redirected(redirects, () => this.#call(argv));
    // Assignments before a command last only as long as it does.
    for (const [variable, values] of name ? shadowed : []) this.scope.set(variable, values);
    if (argv[0] === "continue") this.#flow.leaveRound();
    const status = statusOfCommand(argv, this);
    return status !== undefined && this.#flow.isSure(command) ? status : undefined;
  }

  #call(argv: string[]): void {
    const [name = "", ...args] = argv;
    const body = this.#functions.get(name);
    if (!body) {
      this.run(argv);
      return;
    }
    const outer = this.scope.get("@");
    this.scope.set("@", args);
    // Taken out while it runs, so that recursion ends.
    this.#functions.delete(name);
    this.#node(body);
    this.#functions.set(name, body);
    this.scope.set("@", outer);
  }
}

/** A shell that tells `knowledge` what the code and programs given to it would do to files. */
export function newShell(knowledge: Knowledge, cwd = knowledge.cwd): Shell {
  return new Interpreter(knowledge, cwd);
}
