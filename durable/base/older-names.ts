// Before 0.3.0 names matched in any case. A client may still spell such an older name otherwise, and
// there is no telling whether it means the same customer or another. So it is refused.
import { fail } from "../../src/base/core/errors.ts";
import { sameName } from "../../src/base/core/input/names.ts";
import { quoted } from "../../src/base/core/text/fold.ts";

export type Named = { name: string; older: number };

export function refuseSpelling(what: string, stored: string, sent: string): never {
  return fail(
    "name_conflict",
    `The ${what} ${quoted(stored)} was made when names matched in any case. Until it is deleted, spell it that way, and not as in ${quoted(sent)}.`,
  );
}

/** The one with this name, among rows whose names differ from it only in case. */
export function rowNamed<Row extends Named>(
  rows: Row[],
  what: string,
  name: string,
): Row | undefined {
  const older = rows.find((row) => row.older);
  return (
    rows.find((row) => sameName(row.name, name)) ??
    (older && refuseSpelling(what, older.name, name))
  );
}
