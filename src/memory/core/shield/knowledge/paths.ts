/**
 * Stands in a text for whatever cannot be known without running the call, such as a variable from
 * the environment or a program's output. Unicode reserves this code point for such private use.
 */
export const UNKNOWN = "\uffff";

const DRIVE = /^([a-z]):[\\/]/i;

const HIDDEN = /\/(?:\.|__pycache__)/;
const SPARE_COPY = /~$|\.(?:md|lisp)[.~][^/]{1,40}$/i;
const SPARE_ENDING =
  /\.(?:bak|backup|old|orig|rej|tmp|temp|lock|tar|tgz|gz|bz2|xz|zst|zip|7z)(?:[-._]?[\d\uffff][^/]{0,40})?$/i;

/**
 * Whether a path inside a folder, from its first slash on, is a backup, an archive or a tool's own
 * file. These lie among memories without being any.
 */
export function isScratch(path: string): boolean {
  return HIDDEN.test(path) || SPARE_COPY.test(path) || SPARE_ENDING.test(path);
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
