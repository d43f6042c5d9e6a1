// Programs that run another command.
import { UNKNOWN } from "../../knowledge/paths.ts";
import { Options } from "../options.ts";
import { inputOf, linesIn, type Program, type Programs, type Shell } from "../shell.ts";

interface Wrapper {
  /** Options that take a value. */
  valued?: string;
  /** Operands of its own before the command, such as the time given to `timeout`. */
  skip?: number;
  /** Options that name the folder to run in. */
  folder?: string;
  /** Options with which it only looks the command up. */
  inert?: string;
}

function wrapper({ valued, skip = 0, folder = "", inert = "" }: Wrapper): Program {
  return (args, shell) => {
    const options = new Options(args, valued, "wrapper");
    if (options.has(inert)) return;
    const argv = options.operands.slice(skip);
    shell.subshell(() => {
      let at = 0;
      for (; /^\w+=/.test(argv[at] ?? ""); at++) {
        const [name = "", ...value] = (argv[at] as string).split("=");
        shell.scope.set(name, [value.join("=")]);
      }
      shell.run(argv.slice(at));
    }, options.value(folder));
  };
}

function runScript(code: string, [zero = "sh", ...args]: string[], shell: Shell): void {
  shell.subshell(() => {
    shell.scope.set("0", [zero]);
    shell.scope.set("@", args);
    shell.source(code);
  });
}

/** Runs a command once for each item, with the item in place of the marker. */
export function runForEach(items: string[], argv: string[], marker: string, shell: Shell): void {
  const pieces = argv.map((arg) => arg.split(marker));
  for (const item of items) {
    for (const piece of pieces) shell.knowledge.budget.spend((piece.length - 1) * item.length);
    shell.run(pieces.map((piece) => piece.join(item)));
  }
}

const xargs: Program = (args, shell) => {
  const valued = "a d E I J L n P s i? arg-file delimiter max-args max-procs max-lines";
  const options = new Options(args, valued, "wrapper");
  const text = inputOf(options.values("a arg-file"), shell);
  const argv = options.operands.length > 0 ? options.operands : ["echo"];
  const marker = options.value("I J i replace");
  const byLine = marker !== undefined || options.has("0 null d delimiter");
  const items = byLine ? linesIn(text) : (text.match(/"[^"\n]*"|'[^'\n]*'|\S+/g) ?? []);
  const bare = items.map((item) => item.replace(/^(["'])(.*)\1$/, "$2"));
  if (marker !== undefined) runForEach(bare, argv, marker || "{}", shell);
  else {
    const size = Math.max(Math.floor(Number(options.value("n max-args"))) || bare.length, 1);
    for (let at = 0; at < bare.length; at += size)
      shell.run([...argv, ...bare.slice(at, at + size)]);
  }
};

const parallel: Program = (args, shell) => {
  const { operands } = new Options(args, "j jobs n P", "wrapper");
  const mark = operands.indexOf(":::");
  const command = (mark < 0 ? operands : operands.slice(0, mark)).join(" ");
  const items = mark < 0 ? linesIn(inputOf([], shell)) : operands.slice(mark + 1);
  const code = command.includes("{}") ? command.replaceAll("{}", '"$1"') : `${command} "$1"`;
  for (const item of items) runScript(code, ["sh", item], shell);
};

const runPackage = wrapper({ valued: "p package from with" });

/** What `yarn NAME` runs as a program. Other names may be its own verbs, such as `install`. */
const PACKAGED = "prettier markdownlint markdownlint-cli2 dprint rimraf del-cli shx".split(" ");

export const WRAPPERS: Programs = {
  "sudo doas": wrapper({
    valued: "u g h p C D R T U user group host prompt chdir",
    folder: "D chdir",
    inert: "l list",
  }),
  env: wrapper({ valued: "u C unset chdir", folder: "C chdir" }),
  "nohup setsid busybox toybox chronic unbuffer caffeinate": wrapper({}),
  exec: wrapper({ valued: "a" }),
  "nice ionice": wrapper({ valued: "n c adjustment class" }),
  stdbuf: wrapper({ valued: "i o e" }),
  time: wrapper({ valued: "f o format output" }),
  timeout: wrapper({ valued: "s k signal kill-after", skip: 1 }),
  "npx pnpx bunx uvx shx": runPackage,
  npm([verb, ...args], shell) {
    if (verb === "exec" || verb === "x") runPackage(args, shell);
    else shell.print(`${UNKNOWN}\n`);
  },
  "pnpm yarn"([verb = "", ...args], shell) {
    if (verb === "exec" || verb === "dlx") runPackage(args, shell);
    else if (PACKAGED.includes(verb)) shell.run([verb, ...args]);
    else shell.print(`${UNKNOWN}\n`);
  },
  "uv poetry pipenv pipx pdm hatch"([verb, ...args], shell) {
    if (verb === "run") wrapper({ valued: "p python with project" })(args, shell);
  },
  "conda mamba micromamba pixi"([verb, ...args], shell) {
    const valued = "n p e name prefix environment cwd";
    if (verb === "run") wrapper({ valued, folder: "cwd" })(args, shell);
  },
  // Not in a subshell, so that `command cd` still moves.
  "command builtin"(args, shell) {
    const options = new Options(args, "", "wrapper");
    shell.run(options.has("v V") ? ["which", ...options.operands] : options.operands);
  },
  flock(args, shell) {
    const [, ...argv] = new Options(args, "w E timeout", "wrapper").operands;
    shell.run(argv[0] === "-c" ? ["sh", ...argv] : argv);
  },
  watch(args, shell) {
    runScript(new Options(args, "n interval", "wrapper").operands.join(" "), [], shell);
  },
  "at batch": (_, shell) => runScript(inputOf([], shell), [], shell),
  su(args, shell) {
    runScript(new Options(args, "c s command shell").value("c command") ?? "", [], shell);
  },
  "sh bash zsh dash ksh ash fish"(args, shell) {
    const options = new Options(args, "o O rcfile", "wrapper");
    const { operands } = options;
    if (options.has("n")) return;
    if (options.has("c")) runScript(operands[0] ?? "", operands.slice(1), shell);
    else if (options.has("s")) runScript(inputOf([], shell), ["sh", ...operands], shell);
    else runScript(inputOf(operands.slice(0, 1), shell), operands, shell);
  },
  xargs,
  parallel,
};
