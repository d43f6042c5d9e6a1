// What the file functions of the scripting languages mean, by name.

const NAMES = {
  remove: "unlink rm rmtree rm_r rm_f rm_rf remove_tree send2trash",
  truncate: "truncate",
  move: "rename renames move mv",
  copy: "copy copy2 copyfile copyFile copytree cp cp_r",
  overwrite: "write_text write_bytes writeFile writeTextFile file_put_contents",
  append: "appendFile",
  open: "open fopen createWriteStream",
  write: "write writelines puts fwrite",
  shell: "system exec popen run call check_call check_output Popen spawn execFile shell_exec",
  same: "str expanduser abspath realpath absolute sorted list filter sort as_posix",
  join: "Path join joinpath resolve",
  glob: "glob iglob",
  deepGlob: "rglob",
  names: "listdir readdir",
  paths: "iterdir scandir",
  home: "home homedir",
  variables: "expandvars",
  walk: "walk",
  chdir: "chdir",
} as const;
export type Meaning = keyof typeof NAMES | "inPlace";

const MEANINGS = new Map(
  Object.entries(NAMES).flatMap(([meaning, names]) =>
    names.split(" ").map((name) => [name, meaning as Meaning] as const),
  ),
);

/** Lists and strings have methods of these names too, so they count only on a file module. */
const ON_MODULES = new Map<string, Meaning>([
  ["remove", "remove"],
  ["delete", "remove"],
  ["replace", "move"],
  ["write", "overwrite"],
]);
const FILE_MODULE = /^(?:os|fs|File|FileUtils|IO|Deno|Bun)$/;

/** `methodArgs` is the number of arguments when the call is a method of a known value. */
export function meaningOf(
  owner: string,
  name: string,
  methodArgs: number | undefined,
): Meaning | undefined {
  const plain = name.replace(/Sync$/, "");
  if (owner === "fileinput") return "inPlace";
  if (FILE_MODULE.test(owner)) return ON_MODULES.get(plain) ?? MEANINGS.get(plain);
  // `from os import remove`; and a path's `replace` takes one argument, where a string's takes two.
  if (name === "remove" && !owner && methodArgs === undefined) return "remove";
  return name === "replace" && methodArgs === 1 ? "move" : MEANINGS.get(plain);
}
