import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { definitionOf } from "../../../src/memory/core/lisp/definition.ts";
import { type Form, readLisp } from "../../../src/memory/core/lisp/read.ts";

function plain(form: Form): unknown {
  if (form.kind === "list") return form.items.map(plain);
  if (form.kind === "string") return { text: form.value };
  return form.kind === "symbol" ? form.name : "<character>";
}

describe("the Lisp reader", () => {
  it.for<[string, unknown[]]>([
    ["(a (b) ()) c", [["a", ["b"], []], "c"]],
    ["CL:Foo pkg::bar :Key #:loose |a b:c| a\\ b", ["foo", "bar", ":key", "loose", "a b:c", "a b"]],
    ['"a \\"b\\" \\\\ ; c" #p"/d"', [{ text: 'a "b" \\ ; c' }, { text: "/d" }]],
    [
      "'a #'b `(,c)",
      [
        ["quote", "a"],
        ["function", "b"],
        ["quasiquote", [["unquote", "c"]]],
      ],
    ],
    ["(#\\) #\\Space #\\\\)", [["<character>", "<character>", "<character>"]]],
    ["; a\n#| b #| c |# ) |# d ; e", ["d"]],
    ["(a #+nil (b) #+(or) c #-(and) d #+sbcl e #-sbcl f)", [["a", "e", "f"]]],
    ['\ufeff; a\r(b\r\n"c\r\nd")', [["b", { text: "c\nd" }]]],
  ])("reads %j", ([text, forms]) => {
    const reading = readLisp(text);
    expect(reading.error).toBeUndefined();
    expect(reading.forms.map(plain)).toEqual(forms);
  });

  it("gives each form the line that it starts on", () => {
    const { forms } = readLisp('a ; b\n"c\nd" #|\n|# (e\nf)\r\ng');
    expect(forms.map(({ line }) => line)).toEqual([1, 2, 4, 6]);
  });

  it.for([
    ["a\n(b\n(c)", "a list is never closed"],
    ['a\n"b\n', "a string is never closed"],
    ["a\n#| b\n", "comment is never closed"],
    ["a\n)", "closes nothing"],
    ["a\n'", "a form is missing"],
    [`a\n${"(".repeat(100_000)}`, "nest more than"],
    [`a\n${"'".repeat(100_000)}`, "nest more than"],
  ])("keeps what came before fault %#, and gives its line", ([text = "", message = ""]) => {
    const { forms, error } = readLisp(text);
    expect(forms.map(plain)).toEqual(["a"]);
    expect(error).toEqual({ line: 2, message: expect.stringContaining(message) });
  });

  it("reads back any string", () => {
    const property = fc.property(fc.string(), (text) => {
      const written = `"${text.replace(/["\\]/g, "\\$&")}"`;
      expect(readLisp(written).forms.map(plain)).toEqual([{ text }]);
    });
    fc.assert(property, { seed: 1 });
  });

  it("finds the parts of a definition", () => {
    const { forms } = readLisp(
      '(define-memory Town "Leeds" :type :user)\n(define-skill ship (steps))\n(print 1)',
    );
    expect(forms.map(definitionOf)).toEqual([
      { name: "town", text: "Leeds", type: "user", line: 1 },
      { name: "ship", text: undefined, type: "skill", line: 2 },
      undefined,
    ]);
  });
});
