/**
 * Stands in a text for whatever cannot be known without running the call, such as a variable from
 * the environment or a program's output. Unicode reserves this code point for such private use.
 */
export const UNKNOWN = "\uffff";

const DRIVE = /^([a-z]):[\\/]/i;

/** Backups, archives and tools' own files. They lie among memories without being any. */
const SCRATCH =
  /\/\.git(?:\/|[a-z]*$)|\/\.DS_Store$|~$|\.(?:bak|backup|old|orig|rej|tmp|temp|sw[op]|lock|tar|tgz|gz|bz2|xz|zst|zip|7z)(?:[-._]?[\d\uffff][^/]{0,40})?$/i;

export function isScratch(path: string): boolean {
  return SCRATCH.test(path);
}

export function baseName(path: string): string {
  return path.split("/").findLast(Boolean) ?? "";
}

export function parentOf(path: string): string {
  const slash = path.lastIndexOf("/", path.length - 2);
  return slash < 0 ? "." : path.slice(0, slash) || "/";
}

export function joinPath(folder: string, name: string): string {
  return folder === "" || folder.endsWith("/") ? folder + name : `${folder}/${name}`;
}

/** Whether an absolute path is the folder or lies under it. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(joinPath(folder, ""));
}

function anchored(path: string, cwd: string, home: string): string {
  // Git Bash spells `C:\Users` as `/c/Users`, and one agent on Windows uses both.
  const drive = DRIVE.exec(path)?.[1];
  if (drive) return `/${drive.toLowerCase()}/${path.slice(3).replaceAll("\\", "/")}`;
  if (path.startsWith("/") || path.startsWith(UNKNOWN)) return path;
  const [first = ""] = path.split("/", 1);
  const tilde = first === "~" || (first.startsWith("~") && first.slice(1) === baseName(home));
  return tilde ? home + path.slice(first.length) : `${cwd}/${path}`;
}

/** The one spelling of a path: absolute, in NFC, without `.`, `..` or a slash at the end. */
export function resolvePath(path: string, cwd: string, home: string): string {
  const steps: string[] = [];
  // An empty word names no file, and must not pass for the working folder.
  for (const step of anchored(path || UNKNOWN, cwd, home).split("/")) {
    if (step !== "..") {
      if (step !== "" && step !== ".") steps.push(step);
    } else if (!steps.at(-1)?.includes(UNKNOWN)) steps.pop();
  }
  return `/${steps.join("/")}`.normalize("NFC");
}
