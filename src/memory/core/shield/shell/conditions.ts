// Tests whose answer follows from the call and the known files, such as `[[ $f == *.bak ]]`.
import type { TestExpression, Word } from "unbash";
import { globMatcher } from "../knowledge/glob.ts";
import { UNKNOWN } from "../knowledge/paths.ts";
import type { Shell } from "./shell.ts";

/** Whether a command succeeds, if that is known. */
export type Status = boolean | undefined;

export const not = (status: Status): Status => (status === undefined ? undefined : !status);

/** The status of `&&` when `settles` is false, and of `||` when it is true. */
export function joinStatuses(statuses: Status[], settles: boolean): Status {
  if (statuses.includes(settles)) return settles;
  return statuses.includes(undefined) ? undefined : !settles;
}

export function fitsPattern(text: string, word: Word, shell: Shell): Status {
  const pattern = shell.words.pattern(word);
  // A glob that is still in the text matched no known file, but may match others.
  if (/[*?\uffff]/.test(text) || pattern.includes(UNKNOWN) || word.text.includes("(")) return;
  return globMatcher(pattern, shell.knowledge.budget)(text);
}

function unary(operator: string, operand: string, shell: Shell): Status {
  if (operand.includes(UNKNOWN)) return undefined;
  if (operator === "-z" || operator === "-n") return (operand === "") === (operator === "-z");
  const kind = shell.knowledge.kindOf(shell.path(operand));
  if (!kind) return undefined;
  if (operator === "-f" || operator === "-d") return (kind === "file") === (operator === "-f");
  return operator === "-e" || undefined;
}

/** Of `true`, `false`, `test` and `[`. */
export function statusOfCommand([name, ...args]: string[], shell: Shell): Status {
  if (name === "true" || name === "false") return name === "true";
  if (name !== "test" && name !== "[") return undefined;
  const negated = args[0] === "!";
  const operands = args.slice(negated ? 1 : 0, name === "[" ? -1 : undefined);
  const [first = "", second = "", third = ""] = operands;
  let status: Status;
  if (operands.length === 2) status = unary(first, second, shell);
  if (operands.length === 3 && /^[!=]?=$/.test(second) && !/[*?\uffff]/.test(first + third)) {
    status = (first === third) === (second !== "!=");
  }
  return negated ? not(status) : status;
}

/** Of `[[ … ]]`. */
export function statusOfTest(test: TestExpression, shell: Shell): Status {
  const inner = (expression: TestExpression): Status =>
    shell.knowledge.budget.nested(() => statusOfTest(expression, shell));
  switch (test.type) {
    case "TestUnary":
      return unary(test.operator, shell.words.text(test.operand), shell);
    case "TestBinary": {
      const fits = fitsPattern(shell.words.text(test.left), test.right, shell);
      if (!/^[!=]?=$/.test(test.operator)) return undefined;
      return test.operator === "!=" ? not(fits) : fits;
    }
    case "TestLogical":
      return joinStatuses(test.operands.map(inner), test.operator === "||");
    case "TestNot":
      return test.negations.length % 2 ? not(inner(test.operand)) : inner(test.operand);
    case "TestGroup":
      return inner(test.expression);
  }
}
