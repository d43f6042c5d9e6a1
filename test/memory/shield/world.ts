import { judge } from "../../../src/memory/core/shield/judge.ts";
import type { JudgeRequest, Known, Verdict } from "../../../src/memory/core/shield/request.ts";

export const FOLDER = "/home/ada/knowledge";

const KNOWN: Known[] = [
  { name: "USER.md", store: "profile", path: `${FOLDER}/USER.md` },
  { name: "MEMORY.md", store: "notes", path: `${FOLDER}/MEMORY.md` },
  { name: "home-town", store: "profile", path: `${FOLDER}/home-town.lisp` },
  { name: "cut-release", store: "notes", path: `${FOLDER}/skills/cut-release.lisp` },
  { name: "trip plan", store: "notes", path: `${FOLDER}/old notes/trip plan.md` },
];

/** Judges a call made in Ada's home folder, under the default policy. */
export function judgeCall(
  tool: string,
  input: Record<string, unknown>,
  changes: Partial<JudgeRequest> = {},
): Verdict {
  const world = {
    policy: { folders: [FOLDER] },
    known: KNOWN,
    cwd: "/home/ada",
    home: "/home/ada",
  };
  return judge({ ...world, ...changes, call: { tool, input } });
}

/** Writes as a set of store and action, such as "notes add, profile delete". */
export function summary({ writes }: { writes: { store: string; action: string }[] }): string {
  const kinds = new Set(writes.map(({ store, action }) => `${store} ${action}`));
  return [...kinds].sort().join(", ") || "nothing";
}

/** Reads a table of calls: `== writes` above the calls that make them, `| ` before a further line. */
export function callsIn(table: string): [call: string, writes: string][] {
  return table
    .split(/^== /m)
    .slice(1)
    .flatMap((section) => {
      const [writes = "", ...calls] = section.trim().split(/\n(?!\|)/);
      return calls.map((call): [string, string] => [call.replace(/^\| ?/gm, ""), writes]);
    });
}
