// Fields sent where a route does not read them. Passing over one could do for real what was meant
// as a trial, or do more than was asked. Others, such as a proxy's additions, are harmless.
import { fail } from "../errors.ts";
import { excerpt } from "../text/fold.ts";
import { oneEditApart, squeezed } from "./near-miss.ts";

type Fields = Record<string, unknown>;

/** A flag that is off asks for nothing. */
const OFF: unknown[] = [null, false, 0, "false", "False", "0"];

function resembles(key: string, field: string): boolean {
  const [a, b] = [squeezed(key), squeezed(field)];
  return a === b || (b.length >= 5 && oneEditApart(a, b)) || (a === "dry" && b === "dryrun");
}

/** Refuses what is plainly meant as one of `fields`, which are read only from `place`. */
export function refuseMisplaced(stray: Fields, fields: readonly string[], place: string): void {
  for (const [key, value] of Object.entries(stray)) {
    const meant = fields.find((field) => resembles(key, field));
    if (!meant || (["dry_run", "erase"].includes(meant) && OFF.includes(value))) continue;
    const spelling = key === meant ? "" : `, spelt ${meant}`;
    fail("bad_request", `${excerpt(key, 80)} belongs in the ${place}${spelling}.`);
  }
}

/** For a write that has no dry run. */
export function refuseDryRun(stray: Fields): void {
  if (Object.keys(stray).some((key) => resembles(key, "dry_run") && !OFF.includes(stray[key])))
    fail("bad_request", "This route has no dry run. Without that flag it would run for real.");
}
