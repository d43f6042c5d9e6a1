// A JSON file of the user's, of which `setup` changes a part.
import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { isObject, parseJson } from "../../base/core/text/json.ts";
import { fileError, readText, replaceFile } from "../files.ts";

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
      if (!changed) return;
      const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? 2;
      try {
        mkdirSync(dirname(path), { recursive: true });
        replaceFile(path, `${JSON.stringify(json, null, indent)}\n`);
      } catch (error) {
        throw fileError(error, `Cannot write ${path}`);
      }
    },
  };
}
