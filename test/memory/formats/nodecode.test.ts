import { expect, test } from "vitest";
import { readMemoryFile } from "../../../src/memory/core/formats/read.ts";
import { skippedIn, unitsOf } from "./reading.ts";

test("definitions are entries, and comments are not", () => {
  const file = readMemoryFile(String.raw`;; (define-memory no "No")
(in-package :cell)
(define-memory tea "Says \"tea\"" :type :user)
#| (define-memory no "No") |#
(progn (cell:define-skill brew "Warm the pot"))`);
  expect(file).toMatchObject({ format: "nodecode", skipped: [] });
  expect(file.entries).toEqual([
    { where: "line 3", unit: 'Says "tea"', store: "profile" },
    { where: "line 5", unit: "Warm the pot", store: "notes" },
  ]);
});

test("a definition that needs evaluating is reported", () => {
  expect(skippedIn('(define-memory a (text))\n(when x (define-memory b "B"))')).toEqual([
    expect.stringMatching(/^line 1: .*computed/),
    expect.stringMatching(/^line 2: .*inside code/),
  ]);
});

test.each(['(define-memory b "B"', '(define-memory b "B)'])("%j loses nothing else", (broken) => {
  const text = `(define-memory a "A")\n${broken}\n#+nil\n(define-memory no "No")\n(define-memory c "C")`;
  expect(unitsOf(text)).toEqual(["A", "C"]);
  expect(skippedIn(text)).toEqual([expect.stringContaining("never closed")]);
});

test("Markdown may speak of a definition", () => {
  expect(readMemoryFile('- Write (define-memory a "A") to remember').format).toBe("markdown");
});

test("a form too large to read loses nothing else", () => {
  const text = `(define-memory a "A")\n(define-memory b ${"()".repeat(200_000)})\n(define-memory c "C")`;
  expect(unitsOf(text)).toEqual(["A", "C"]);
  expect(skippedIn(text)).toEqual([expect.stringMatching(/^line 2: past the limit/)]);
});
