// Word expansion. Between its stages a word is one string in which quoted characters are
// backslashed, so that bare ones keep their meaning as braces, separators and globs.
import {
  type ExtendedGlobPart,
  forEachChild,
  type ParsedScript,
  type SyntaxNode,
  type Word,
  type WordPart,
} from "unbash";
import { escapeGlob, isGlob, unescapeGlob } from "../knowledge/glob.ts";
import { UNKNOWN } from "../knowledge/paths.ts";
import { expandBraces } from "./braces.ts";
import { expandParameter, lookUp } from "./parameters.ts";
import type { Shell } from "./shell.ts";

/** Marks where quotes were, so that `""` stays an argument and an empty `$x` does not. */
const QUOTES = "\ufffe";
const PLAIN = /^[\w./=:-]{1,200}$/;
const FIELD = /(?:\\.|[^\\ ]+)+/gs;

/** Quoted, a value is one field; bare, it is split and may be a glob; in a pattern, only a glob. */
type Quoting = "quoted" | "bare" | "pattern";

export class Words {
  readonly #shell: Shell;
  readonly #outputOf: (script: ParsedScript) => string;

  constructor(shell: Shell, outputOf: (script: ParsedScript) => string) {
    this.#shell = shell;
    this.#outputOf = outputOf;
  }

  /** The arguments that a word becomes. A glob that matches no known file stays as it is. */
  fields(word: Word): string[] {
    if (PLAIN.test(word.text)) return [word.text];
    const all = this.#fields(this.#word(word, "bare"));
    const negates = (part: WordPart): part is ExtendedGlobPart =>
      part.type === "ExtendedGlob" && part.operator === "!";
    if (!word.parts?.some(negates)) return all;
    // `!(a|b)` is what `*` matches and `@(a|b)` does not.
    const parts = word.parts.map(
      (part): WordPart => (negates(part) ? { ...part, operator: "@" } : part),
    );
    const spared = new Set(
      this.#fields(this.#parts(parts, "bare")).map((field) => this.#shell.path(field)),
    );
    return all.filter((field) => !spared.has(this.#shell.path(field)));
  }

  #fields(word: string): string[] {
    const { knowledge, scope } = this.#shell;
    return expandBraces(word, knowledge.budget)
      .flatMap((choice) => choice.match(FIELD) ?? [])
      .flatMap((field) => {
        knowledge.budget.spend(field.length);
        const pattern = field.replaceAll(QUOTES, "");
        const found = isGlob(pattern) ? knowledge.glob(pattern, scope.cwd) : [];
        return found.length > 0 ? found : [unescapeGlob(pattern)];
      });
  }

  /** A word as one text, as on the right of an assignment. */
  text(word: Word): string {
    return unescapeGlob(this.pattern(word));
  }

  pattern(word: Word): string {
    return this.#word(word, "pattern").replaceAll(QUOTES, "");
  }

  /** The parts of a here-document. */
  document(parts: readonly WordPart[]): string {
    return unescapeGlob(this.#parts(parts, "quoted"));
  }

  /** Follows the command substitutions in syntax whose own value does not matter. */
  visit(node: SyntaxNode): void {
    this.#shell.knowledge.budget.nested(() => {
      if (node.type === "Script") this.#outputOf(node);
      else forEachChild(node, (child) => this.visit(child));
    });
  }

  #word(word: Word, quoting: Quoting): string {
    this.#shell.knowledge.budget.spend(word.text.length);
    const text = word.parts ? this.#parts(word.parts, quoting) : word.text.replaceAll("\\\n", "");
    if (!/^~(?:\/|$)/.test(word.text)) return text;
    return escapeGlob(this.#shell.scope.get("HOME")?.[0] ?? "~") + text.slice(1);
  }

  #parts(parts: readonly WordPart[], quoting: Quoting): string {
    const { budget } = this.#shell.knowledge;
    return budget.nested(() =>
      parts
        .map((part) => {
          const text = this.#part(part, quoting);
          budget.spend(text.length);
          return text;
        })
        .join(""),
    );
  }

  #part(part: WordPart, quoting: Quoting): string {
    switch (part.type) {
      case "Literal":
        return quoting === "quoted" ? escapeGlob(part.value) : part.text.replaceAll("\\\n", "");
      case "SingleQuoted":
      case "AnsiCQuoted":
        return QUOTES + escapeGlob(part.value);
      case "DoubleQuoted":
      case "LocaleString":
        return this.#parts(part.parts, "quoted") || (part.text.includes("@") ? "" : QUOTES);
      case "Glob":
        return part.text;
      case "ExtendedGlob":
        if (part.operator !== "@") return "*";
        return part.pattern.includes("|") ? `{${part.pattern.replaceAll("|", ",")}}` : part.pattern;
      case "BraceExpansion":
        return part.parts ? `{${this.#parts(part.parts, quoting)}}` : part.text;
      case "SimpleExpansion":
        return this.#values(lookUp(this.#shell, part.text.slice(1)) ?? [UNKNOWN], quoting);
      case "ParameterExpansion":
        return this.#values(expandParameter(part, this.#shell), quoting);
      case "CommandExpansion": {
        const output = part.script ? this.#outputOf(part.script) : UNKNOWN;
        return this.#values([output.trimEnd()], quoting);
      }
      case "ProcessSubstitution": {
        const pipe = this.#shell.knowledge.temporaryFile();
        this.#shell.knowledge.hold(pipe, part.script ? this.#outputOf(part.script) : UNKNOWN);
        return pipe;
      }
      case "ArithmeticExpansion":
        this.visit(part);
        return UNKNOWN;
    }
  }

  #values(values: string[], quoting: Quoting): string {
    for (const value of values) this.#shell.knowledge.budget.spend(value.length);
    if (quoting === "quoted") return values.map(escapeGlob).join(" ");
    const text = values.join(" ").replace(/[\\{},]/g, "\\$&");
    if (quoting === "pattern") return text;
    const separators = (this.#shell.scope.get("IFS")?.[0] ?? " \t\n").slice(0, 8);
    return text.replace(/\\?[\s,:;|]/g, (found) => {
      const character = found.slice(-1);
      return separators.includes(character) ? " " : `\\${character}`;
    });
  }
}
