import { grouped, LIMITS, tooLarge } from "../../../base/core/limits.ts";
import { definitionOf } from "../lisp/definition.ts";
import { type Form, itemsOf, operatorOf, readLisp } from "../lisp/read.ts";
import type { Findings } from "./findings.ts";
import { linesOf } from "./lines.ts";

const DEFINITION = /\(\s*(?:[\w.-]+::?)?define-(?:memory|skill)\s/i;
const STARTS_AS_LISP = /^\s*(?:[;(]|#[|+-])/;
const STARTS_DEFINITION = new RegExp(`^${DEFINITION.source}`, "i");

/** Forms whose body runs when the file is loaded. A definition in any other may never run. */
const SEQUENCES = new Set(["progn", "eval-when", "locally"]);

/** Forms take up to fifty times the memory of their text, so a longer file is read in pieces. */
const AT_ONCE = LIMITS.toolCall;

export function isNodecode(text: string): boolean {
  return (
    STARTS_AS_LISP.test(text) &&
    (DEFINITION.test(text) || /^\((?:in-package|def[a-z]+) /m.test(text))
  );
}

function holdsDefinition(form: Form): boolean {
  return definitionOf(form) !== undefined || itemsOf(form).some(holdsDefinition);
}

function readForm(form: Form, linesBefore: number, found: Findings): void {
  const where = `line ${linesBefore + form.line}`;
  const definition = definitionOf(form);
  if (definition?.text !== undefined) {
    found.add(where, definition.text, { store: definition.type === "user" ? "profile" : "notes" });
  } else if (definition) found.skip(where, "its text is computed, not written out");
  else if (SEQUENCES.has(operatorOf(form) ?? "")) {
    for (const inner of itemsOf(form)) readForm(inner, linesBefore, found);
  } else if (holdsDefinition(form)) found.skip(where, "a definition inside code, which is not run");
}

/** Cuts a text before each definition that starts a line and is not commented out. */
function* piecesOf(text: string): Generator<{ piece: string; linesBefore: number }> {
  let [start, linesBefore, commented, conditional] = [0, 0, false, false];
  for (const line of linesOf(text)) {
    if (line.text === "") continue;
    if (!commented && !conditional && STARTS_DEFINITION.test(`${line.text}\n`)) {
      yield { piece: text.slice(start, line.offset), linesBefore };
      [start, linesBefore] = [line.offset, line.number - 1];
    }
    commented = (commented || line.text.startsWith("#|")) && !line.text.includes("|#");
    conditional = /^#[+-]\S+$/.test(line.text);
  }
  yield { piece: text.slice(start), linesBefore };
}

export function readNodecode(text: string, found: Findings): void {
  const whole = text.length <= AT_ONCE ? readLisp(text) : undefined;
  if (whole && !whole.error) {
    for (const form of whole.forms) readForm(form, 0, found);
    return;
  }
  // One missing quote or bracket garbles all that follows, so each definition is read alone.
  let broken = 0;
  for (const { piece, linesBefore } of piecesOf(text)) {
    if (piece.length > AT_ONCE) {
      const reason = `past the limit of ${grouped(AT_ONCE)} characters before a line starts another definition`;
      found.skip(`line ${linesBefore + 1}`, reason);
      continue;
    }
    const { forms, error } = readLisp(piece);
    for (const form of forms) readForm(form, linesBefore, found);
    if (!error) continue;
    if (++broken > LIMITS.memories) tooLarge("The file", LIMITS.memories, "entries", "Split it.");
    found.skip(`line ${linesBefore + error.line}`, error.message);
  }
}
