// The Lisp functions that write a memory, and those that build the names and paths given to them.
import { nameOf } from "../../lisp/definition.ts";
import { type Form, itemsOf, keywordValue, readLisp, symbolName } from "../../lisp/read.ts";
import { escapeGlob } from "../knowledge/glob.ts";
import type { Knowledge } from "../knowledge/knowledge.ts";
import { joinPath, parentOf, UNKNOWN } from "../knowledge/paths.ts";
import { newShell } from "../shell/interpreter.ts";

export type Value = Form | undefined;
type LispFunction = (args: Value[], knowledge: Knowledge) => Value;

const stringOf = (value: string): Form => ({ kind: "string", value, line: 0 });

export function listOf(values: Value[]): Form {
  return { kind: "list", items: values.map((value) => value ?? stringOf(UNKNOWN)), line: 0 };
}

export function textOf(value: Value): string {
  if (value?.kind === "symbol") return value.name === "nil" ? "" : value.name;
  return value?.kind === "string" ? value.value : UNKNOWN;
}

function joined(texts: string[], { budget }: Knowledge): Form {
  for (const text of texts) budget.spend(text.length);
  return stringOf(texts.join(""));
}

/** `(with-open-file (out path :direction :output …) …)`, whose body writes `text`. */
export function openFile([file, ...rest]: Value[], text: string, knowledge: Knowledge): void {
  const option = (key: string): string => textOf(keywordValue(itemsOf(listOf(rest)), key));
  if (![":output", ":io"].includes(option(":direction"))) return;
  const path = knowledge.resolve(textOf(file));
  if (option(":if-exists") === ":append") knowledge.append(path, text);
  else knowledge.overwrite(path, text);
}

function unintern([symbol]: Value[], knowledge: Knowledge): undefined {
  knowledge.budget.spend(textOf(symbol).length);
  const known = knowledge.named(nameOf(symbol) ?? "");
  if (known) knowledge.record({ store: known.store, action: "delete", entry: known.name });
}

/** Takes a line of shell, a list of words, or as in SBCL a program and a list of arguments. */
function shell([command, args]: Value[], knowledge: Knowledge): undefined {
  const words = args?.kind === "list" ? [command, ...args.items] : itemsOf(command);
  if (words.length > 0) newShell(knowledge).run(words.map(textOf));
  else newShell(knowledge).source(textOf(command));
}

function remove([file]: Value[], knowledge: Knowledge): undefined {
  knowledge.remove(knowledge.resolve(textOf(file)));
}

const DIRECTIVE = /~[:@]{0,2}([asd%&~()])/i;
/** The directives of `format` that take no argument. Names are in lower case already. */
const DIRECTIVES: Record<string, string> = { "%": "\n", "&": "\n", "~": "~", "(": "", ")": "" };

const first: LispFunction = ([value]) => value;

export const LISP_FUNCTIONS = new Map(
  Object.entries<LispFunction>({
    unintern,
    edit([file, from, to], knowledge): undefined {
      knowledge.edit(knowledge.resolve(textOf(file)), { from: textOf(from), to: textOf(to) });
    },
    "write-file"([file, text], knowledge): undefined {
      knowledge.replaceWhole(knowledge.resolve(textOf(file)), textOf(text));
    },
    open(args, knowledge): undefined {
      openFile(args, UNKNOWN, knowledge);
    },
    sh: shell,
    "run-program": shell,
    "delete-file": remove,
    "delete-file-if-exists": remove,
    "delete-directory-tree": remove,
    "rename-file"(args, knowledge): undefined {
      newShell(knowledge).run(["mv", "--", ...args.map(textOf)]);
    },
    "copy-file"(args, knowledge): undefined {
      newShell(knowledge).run(["cp", "--", ...args.map(textOf)]);
    },

    intern: first,
    "find-symbol": first,
    "string-upcase": first,
    "string-downcase": first,
    string: first,
    pathname: first,
    namestring: first,
    truename: first,
    "probe-file": first,
    list: listOf,
    first: ([list]) => itemsOf(list)[0],
    car: ([list]) => itemsOf(list)[0],
    strcat: (parts, knowledge) => joined(parts.map(textOf), knowledge),
    concatenate: ([, ...parts], knowledge) => joined(parts.map(textOf), knowledge),
    format([stream, template, ...args], knowledge) {
      if (symbolName(stream) !== "nil") return undefined;
      let next = 0;
      const filled = textOf(template)
        .split(DIRECTIVE)
        .map((piece, at) => (at % 2 ? (DIRECTIVES[piece] ?? textOf(args[next++])) : piece));
      return joined(filled, knowledge);
    },
    "user-homedir-pathname": (_, { home }) => stringOf(`${home}/`),
    "merge-pathnames"([name, base = stringOf("./")], knowledge) {
      const start = knowledge.resolve(parentOf(`${textOf(base)}file`));
      return stringOf(knowledge.resolve(textOf(name), start));
    },
    directory: ([pattern], knowledge) => listOf(knowledge.glob(textOf(pattern)).map(stringOf)),
    "directory-files"([folder, pattern = stringOf("*")], knowledge) {
      const glob = joinPath(escapeGlob(textOf(folder)), textOf(pattern));
      const isFile = (path: string): boolean =>
        !knowledge.listing.isFolder(knowledge.resolve(path));
      return listOf(knowledge.glob(glob).filter(isFile).map(stringOf));
    },
    "read-from-string"([text], { budget }) {
      budget.spend(4 * textOf(text).length);
      return readLisp(textOf(text)).forms[0];
    },
  }),
);
