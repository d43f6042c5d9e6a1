// The shell's own commands, which change what later words mean.
import { UNKNOWN } from "../../knowledge/paths.ts";
import { Options } from "../options.ts";
import { inputOf, linesIn, type Programs, type Shell } from "../shell.ts";

function changeFolder(target: string, shell: Shell): void {
  const { scope } = shell;
  const path = shell.path(target === "-" ? (scope.get("OLDPWD")?.[0] ?? UNKNOWN) : target);
  scope.set("OLDPWD", [scope.cwd]);
  scope.set("PWD", [path]);
}

function nextLine({ input, knowledge }: Shell): string | undefined {
  if (input.at >= input.text.length) return undefined;
  const start = input.at;
  while (input.at < input.text.length && !"\n\0".includes(input.text.charAt(input.at))) input.at++;
  knowledge.budget.spend(input.at - start);
  const line = input.text.slice(start, input.at);
  input.at = Math.min(input.at + 1, input.text.length);
  return line;
}

export const BUILTINS: Programs = {
  // Known to print nothing, so that redirecting one of them empties a file.
  ": true false test [ sleep exit return shopt export local declare readonly typeset chmod chown"() {},
  cd(args, shell) {
    changeFolder(new Options(args).operands[0] ?? "~", shell);
  },
  pushd(args, shell) {
    const stack = shell.scope.get("DIRSTACK") ?? [];
    shell.knowledge.budget.spend(stack.length);
    shell.scope.set("DIRSTACK", [...stack, shell.scope.cwd]);
    changeFolder(new Options(args).operands[0] ?? "-", shell);
  },
  popd(_, shell) {
    const stack = shell.scope.get("DIRSTACK") ?? [];
    shell.knowledge.budget.spend(stack.length);
    shell.scope.set("DIRSTACK", stack.slice(0, -1));
    changeFolder(stack.at(-1) ?? ".", shell);
  },
  set(args, { scope }) {
    const { operands } = new Options(args, "o", "wrapper");
    if (operands.length > 0 && !operands[0]?.startsWith("+")) scope.set("@", operands);
  },
  shift([count = "1"], { scope, knowledge }) {
    knowledge.budget.spend(scope.get("@")?.length);
    scope.set("@", scope.get("@")?.slice(Number(count)));
  },
  unset(args, { scope }) {
    for (const name of args) scope.set(name, undefined);
  },
  read(args, shell) {
    const options = new Options(args, "a d i n N p t u");
    const { operands } = options;
    const names = operands.length > 0 ? operands : ["REPLY"];
    const line = nextLine(shell) ?? UNKNOWN;
    const array = options.value("a");
    const separator = shell.scope.get("IFS")?.[0]?.charAt(0) || /\s+/;
    const fields = array || names.length > 1 ? line.trim().split(separator) : [line];
    if (array) shell.scope.set(array, fields);
    for (const [at, name] of names.entries()) {
      shell.knowledge.budget.spend();
      const value = at < names.length - 1 ? (fields[at] ?? "") : fields.slice(at).join(" ");
      shell.scope.set(name, [line.includes(UNKNOWN) && !value ? UNKNOWN : value]);
    }
  },
  "mapfile readarray"(args, shell) {
    const [name = "MAPFILE"] = new Options(args, "d n O s u").operands;
    shell.scope.set(name, linesIn(inputOf([], shell)));
  },
  eval(args, shell) {
    shell.source(args.join(" "));
  },
  trap([code = ""], shell) {
    shell.subshell(() => shell.source(code));
  },
  "source ."([file = ""], shell) {
    shell.source(inputOf([file], shell));
  },
};
