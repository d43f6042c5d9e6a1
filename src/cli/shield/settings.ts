import { lstatSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fail, outcomeOf } from "../../core/errors.ts";
import { DEFAULT_POLICY } from "../../core/shield/permission.ts";
import type { Context, ContextKind, Policy } from "../../core/shield/policy.ts";
import { decodeText } from "../../core/text/decode.ts";
import { parseJson } from "../../core/text/json.ts";
import { autoMemoryFolders, type Project } from "./claude-code.ts";

export interface ShieldOptions {
  policy?: string;
  data: string;
  context: ContextKind;
  session?: string;
}

export interface Settings {
  /** With its folders made absolute, or else the project's auto-memory folders. */
  policy: Policy;
  /** The file that the policy came from; none for the default. */
  file: string | undefined;
  context: Context;
}

function readBytes(file: string): Uint8Array {
  try {
    return readFileSync(file);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const reason = code === "ENOENT" ? "there is no such file" : message;
    return fail("bad_request", `The shield's policy ${file} cannot be read: ${reason}.`);
  }
}

async function readPolicy(file: string): Promise<Policy> {
  const what = `The shield's policy ${file}`;
  const json = parseJson(decodeText(readBytes(file), what), what);
  // Only a policy file needs zod, which takes longer to load than all the rest.
  const [{ parseInput }, { policySchema }] = await Promise.all([
    import("../../core/input/parse.ts"),
    import("../../core/shield/policy.ts"),
  ]);
  const parsed = outcomeOf(() => parseInput(policySchema, json, "it"));
  if ("error" in parsed) fail(parsed.error, `${what} is not valid: ${parsed.detail}`);
  const folders = parsed.value.folders.map((folder) =>
    resolve(dirname(file), folder.replace(/^(?:~|\$HOME)(?=$|[\\/])/, homedir)),
  );
  return { ...parsed.value, folders };
}

export async function loadSettings(options: ShieldOptions, project: Project): Promise<Settings> {
  const file = resolve(options.policy ?? join(options.data, "shield.json"));
  // `lstat`, so that a broken link is reported instead of passing for no file at all.
  const present = options.policy !== undefined || lstatSync(file, { throwIfNoEntry: false });
  const policy = present ? await readPolicy(file) : DEFAULT_POLICY;
  const folders = policy.folders.length > 0 ? policy.folders : autoMemoryFolders(project);
  return {
    policy: { ...policy, folders },
    file: present ? file : undefined,
    context: { kind: options.context, session: options.session ?? project.session },
  };
}
