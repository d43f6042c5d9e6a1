// A JSON file of the user's, of which `setup` changes a part.
import {
  chmodSync,
  existsSync,
  mkdirSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { isObject, parseJson } from "../../base/core/text/json.ts";
import { fileError, readText } from "../files.ts";

export type Json = Record<string, unknown>;

export interface SettingsFile {
  path: string;
  changed: boolean;
  save(): void;
}

/** The object under a key, which is added if it is missing. */
export function objectAt(parent: Json, key: string): Json {
  parent[key] ??= {};
  const value = parent[key];
  if (!isObject(value)) throw new Error(`"${key}" must be an object.`);
  return value;
}

export function listAt(parent: Json, key: string): unknown[] {
  parent[key] ??= [];
  const value = parent[key];
  if (!Array.isArray(value)) throw new Error(`"${key}" must be a list.`);
  return value;
}

/** A crash leaves the old file or the new. A link stays a link, and a private file private. */
function replace(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  const mode = statSync(path, { throwIfNoEntry: false })?.mode;
  const real = mode === undefined ? path : realpathSync(path);
  const draft = `${real}.${process.pid}.tmp`;
  writeFileSync(draft, text, { mode, flush: true });
  if (mode !== undefined) chmodSync(draft, mode);
  renameSync(draft, real);
}

/** Works out a change without saving it, so that one bad file leaves all of them as they were. */
export async function planChange(path: string, edit: (json: Json) => void): Promise<SettingsFile> {
  const text = existsSync(path) ? await readText(path) : "";
  const json = text.trim() ? parseJson(text, path) : {};
  if (!isObject(json)) throw new Error(`${path} must hold a JSON object.`);
  const before = JSON.stringify(json);
  try {
    edit(json);
  } catch (error) {
    throw new Error(`Nothing was changed, since in ${path} ${(error as Error).message}`);
  }
  const changed = JSON.stringify(json) !== before;
  return {
    path,
    changed,
    save() {
      const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? 2;
      try {
        if (changed) replace(path, `${JSON.stringify(json, null, indent)}\n`);
      } catch (error) {
        throw fileError(error, `Cannot write ${path}`);
      }
    },
  };
}
