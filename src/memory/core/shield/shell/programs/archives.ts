// Packing is a backup unless the originals are removed. Unpacking may overwrite anything.
import { joinPath, UNKNOWN } from "../../knowledge/paths.ts";
import { Options } from "../options.ts";
import type { Program, Programs, Shell } from "../shell.ts";
import { removeAll, removeFiles } from "./removing.ts";
import { emit } from "./writing.ts";

interface Unpacking {
  folder: string | undefined;
  /** How many leading folders are cut from each member's name. */
  strip?: number;
  keepExisting?: boolean;
}

function unpack(
  members: string[],
  { folder, strip = 0, keepExisting }: Unpacking,
  shell: Shell,
): void {
  const { knowledge } = shell;
  const landing = (member: string): string => {
    const steps = member.split("/");
    return steps.slice(Math.min(strip, steps.length - 1)).join("/") || ".";
  };
  shell.subshell(() => {
    for (const member of members.length > 0 ? members : ["."]) {
      const path = shell.path(landing(member));
      if (member !== "." && !knowledge.listing.isFolder(path)) {
        if (!keepExisting || !knowledge.exists(path)) knowledge.overwrite(path, UNKNOWN);
      } else if (keepExisting) knowledge.overwrite(joinPath(path, UNKNOWN), UNKNOWN);
      else knowledge.fill(path);
    }
  }, folder);
}

/** In `tar cfz a.tgz`, letters without a dash take their values from the words after them all. */
function withDashes([first = "", ...rest]: string[]): string[] {
  if (!/^[a-z]{1,20}$/i.test(first)) return [first, ...rest];
  const options = [...first].flatMap((letter) => [
    `-${letter}`,
    ...rest.splice(0, "fCTX".includes(letter) ? 1 : 0),
  ]);
  return [...options, ...rest];
}

const tar: Program = (args, shell) => {
  const options = new Options(
    withDashes(args),
    "f C T X I file directory exclude files-from strip-components transform",
  );
  const folder = options.value("C directory");
  if (options.has("O to-stdout t list")) shell.print(UNKNOWN);
  else if (options.has("x extract get")) {
    const strip = Number(options.value("strip-components")) || 0;
    const keepExisting = options.has("k keep-old-files skip-old-files");
    unpack(options.operands, { folder, strip, keepExisting }, shell);
  } else if (options.has("c r u create append update")) {
    emit(UNKNOWN, options.value("f file"), shell);
    if (options.has("remove-files"))
      shell.subshell(() => removeAll(options.operands, shell), folder);
  }
};

/** These replace a file with its packed or unpacked form, unless told to keep it. */
function compressor({ unpacks = false, keeps = false }): Program {
  return (args, shell) => {
    const options = new Options(args, "S T o suffix threads");
    const { operands } = options;
    if (options.has("c l t stdout to-stdout list test") || operands.length === 0) {
      shell.print(UNKNOWN);
    } else if (unpacks || options.has("d decompress uncompress")) {
      for (const file of operands) emit(UNKNOWN, file.replace(/\.\w+$/, ""), shell);
    } else if (keeps ? options.has("rm") : !options.has("k keep")) {
      removeFiles(operands, options.has("r recursive"), shell);
    }
  };
}

export const ARCHIVERS: Programs = {
  "tar bsdtar": tar,
  "gzip pigz bzip2 xz lzma compress": compressor({}),
  "gunzip bunzip2 unxz unzstd": compressor({ unpacks: true }),
  "zstd lz4 brotli": compressor({ keeps: true }),
  zip(args, shell) {
    const options = new Options(args, "x i P b n");
    if (options.has("m move")) removeAll(options.operands.slice(1), shell);
  },
  unzip(args, shell) {
    const options = new Options(args, "d x P");
    if (options.has("l p t v c Z")) shell.print(UNKNOWN);
    else {
      const strip = options.has("j") ? Infinity : 0;
      const how = { folder: options.value("d"), strip, keepExisting: options.has("n") };
      unpack(options.operands.slice(1), how, shell);
    }
  },
  "7z 7za 7zz"([verb = "", ...args], shell) {
    const options = new Options(args, "o? p? s?");
    const members = options.operands.slice(1);
    if (verb === "x" || verb === "e") unpack(members, { folder: options.value("o") }, shell);
    else if (options.values("s").includes("del")) removeAll(members, shell);
  },
};
