import { Unreadable } from "../budget.ts";
import type { Knowledge } from "../knowledge/knowledge.ts";

const SECTION = /^\*\*\* ?(Add|Update|Delete|Move) File:(.*)$/m;
const MOVE_TO = /^\*\*\* ?Move to:(.*)$/m;

/** One side of a hunk: its context, and the lines with this mark. */
function side(hunk: string, mark: "+" | "-"): string {
  return hunk
    .split("\n")
    .filter((line) => line.startsWith(mark) || line.startsWith(" "))
    .map((line) => line.slice(1))
    .join("\n");
}

/** The patch format of `*** Update File: path` sections, which can change several files at once. */
export function readPatch(patch: string, knowledge: Knowledge): void {
  const [, ...sections] = patch.replaceAll("\r\n", "\n").split(SECTION);
  if (sections.length === 0) throw new Unreadable("has a patch that names no file");
  for (let at = 0; at < sections.length; at += 3) {
    const [verb, names = "", body = ""] = sections.slice(at, at + 3);
    const [name = "", movedTo = MOVE_TO.exec(body)?.[1]] = names.split(" -> ");
    const path = knowledge.resolve(name.trim());
    if (verb === "Add") knowledge.replaceWhole(path, side(body, "+"));
    for (const hunk of verb === "Update" ? body.split(/^@@.*$/m) : []) {
      const [from, to] = [side(hunk, "-"), side(hunk, "+")];
      if (from === "") knowledge.append(path, to);
      else if (from !== to) knowledge.edit(path, { from, to });
    }
    if (movedTo) knowledge.overwrite(knowledge.resolve(movedTo.trim()), knowledge.read(path));
    if (movedTo || verb === "Delete") knowledge.remove(path);
  }
}
