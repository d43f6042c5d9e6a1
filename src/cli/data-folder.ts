import { homedir } from "node:os";
import { join } from "node:path";

/** Outside any project, so that an agent at work in one does not come across the owner's key. */
export function defaultDataFolder(): string {
  const { XDG_DATA_HOME, LOCALAPPDATA } = process.env;
  const windows = process.platform === "win32" ? LOCALAPPDATA : undefined;
  return join(XDG_DATA_HOME || windows || join(homedir(), ".local", "share"), "memory-fusion");
}

/** Where workerd keeps the objects' files. */
export const objectsIn = (folder: string): string => join(folder, "objects");
