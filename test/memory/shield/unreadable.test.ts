import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { LIMITS } from "../../../src/base/core/limits.ts";
import { Verdict } from "../../../src/memory/core/shield/request.ts";
import lispCalls from "./lisp-calls.txt?raw";
import shellCalls from "./shell-calls.txt?raw";
import { callsIn, FOLDER, judgeCall, summary } from "./world.ts";

const nested = (open: string, inside: string, close: string): string =>
  open.repeat(5_000) + inside + close.repeat(5_000);

describe("a call that cannot be read is refused only if it mentions a memory", () => {
  it.for<[string, (path: string) => string]>([
    ["an open quote", (path) => `cat ${path} "`],
    ["an error in a substitution", (path) => `echo $(if) ${path}`],
    ["nested substitutions", (path) => nested("echo $(", `cat ${path}`, ")")],
    ["nested groups", (path) => nested("{ ", `cat ${path}`, "; }")],
    ["nesting that overflows the parser", (path) => `${"coproc ".repeat(30_000)}cat ${path}`],
    ["substitutions that never close", (path) => `cat ${path} ${"$(#)\n".repeat(40_000)}`],
    ["wrappers", (path) => `${"sudo ".repeat(5_000)}cat ${path}`],
    ["brace lists", (path) => `cat ${path}${"{a,b}".repeat(60)}`],
    ["a variable that doubles", (path) => `x=${path};${"x=$x$x;".repeat(60)}`],
    [
      "nested loops",
      (path) => `${"for i in {1..9}; do ".repeat(12)}cat ${path}${"; done".repeat(12)}`,
    ],
    ["a script that runs itself", (path) => `echo 'cat ${path}; sh /tmp/a' > /tmp/a; sh /tmp/a`],
    ["its length", (path) => `cat ${path} #`.padEnd(LIMITS.toolCall + 1, "x")],
  ])("because of %s", ([, command]) => {
    expect(judgeCall("Bash", { command: command(`${FOLDER}/a`) })).toEqual({
      decision: "deny",
      writes: [],
      message: expect.stringContaining("Nothing ran"),
    });
    expect(judgeCall("Bash", { command: command("/tmp/a") })).toEqual({
      decision: "allow",
      writes: [],
    });
  });

  it.for([
    ["(print 'Home-Town", "deny"],
    ['(define-memory oboe "Ada', "deny"],
    ['(sh "ls ~/knowledge', "deny"],
    [nested("(list ", "'cut-release", ")"), "deny"],
    [nested("(list ", "1", ")"), "allow"],
    ["(print 'home-township", "allow"],
  ])("in Lisp, %#", ([form, decision]) => {
    expect(judgeCall("eval", { form }).decision).toBe(decision);
  });

  it("or if its tool does nothing but change memories", () => {
    expect(judgeCall("memory", { operations: "[{" }).message).toContain('"operations"');
  });

  it("but not while observing, nor when the policy would allow any write", () => {
    const call = { form: "(unintern 'home-town" };
    expect(judgeCall("eval", call, { policy: { mode: "observe" } })).toMatchObject({
      decision: "allow",
      message: expect.stringContaining("line 1"),
    });
    expect(judgeCall("eval", call, { policy: { profile: "off", notes: "off" } }).decision).toBe(
      "allow",
    );
  });
});

describe("a call at the size limit is still read", () => {
  it.for([
    ["cat knowledge/USER.md", "nothing"],
    ["rm knowledge/USER.md", "profile delete"],
  ])("ending in %s", ([last = "", writes]) => {
    const command = ("echo one two;\n".repeat(18_000) + last).padEnd(LIMITS.toolCall);
    const verdict = judgeCall("Bash", { command });
    expect(summary(verdict)).toBe(writes);
    expect(verdict.decision).toBe(writes === "nothing" ? "allow" : "deny");
  });

  it.for(["mv -t /tmp", "gzip"])("also %s with a great many flags and operands", (program) => {
    const command = `${program} -${"v".repeat(100_000)} ${"x ".repeat(20_000)}knowledge/USER.md`;
    expect(summary(judgeCall("Bash", { command }))).toBe("profile delete");
  });

  it("also a long here-document in another language", () => {
    const command = `cat > /tmp/a.js <<'EOF'\n${'$("#a").text(list[0]); // USER.md\n'.repeat(7_000)}EOF`;
    expect(judgeCall("Bash", { command })).toEqual({ decision: "allow", writes: [] });
  });

  it("also a glob that would make a regular expression backtrack", () => {
    const known = [{ name: "a", store: "notes" as const, path: `${FOLDER}/${"a".repeat(200)}` }];
    const command = `rm ${FOLDER}/${"*a".repeat(100)}b`;
    expect(judgeCall("Bash", { command }, { known })).toEqual({ decision: "allow", writes: [] });
  });
});

describe("the readers never throw", () => {
  const answers = (tool: string, input: Record<string, unknown>): boolean =>
    Verdict.safeParse(judgeCall(tool, input)).success;

  it.for([
    { tool: "Bash", field: "command", table: shellCalls },
    { tool: "eval", field: "form", table: lispCalls },
  ])("on any text, or on $tool calls cut up and joined again", ({ tool, field, table }) => {
    const call = fc.constantFrom(...callsIn(table).map(([text]) => text));
    const cut = fc
      .tuple(call, fc.nat(60), fc.nat(200))
      .map(([text, from, to]) => text.slice(from, to));
    const text = fc.array(fc.oneof(call, cut, cut, fc.string({ unit: "binary" })), {
      maxLength: 4,
    });
    const property = fc.property(text, (pieces) => answers(tool, { [field]: pieces.join(" ") }));
    fc.assert(property, { seed: 1, numRuns: 2_000 });
  });

  it("on arguments of any shape", () => {
    const tools = "eval memory write_file patch terminal Edit MultiEdit NotebookEdit constructor";
    const fields = "form command path content old_string new_string edits operations action patch";
    const value = fc.oneof(fc.jsonValue(), fc.constant(`${FOLDER}/USER.md`));
    const input = fc.dictionary(fc.constantFrom(...fields.split(" ")), value);
    const property = fc.property(fc.constantFrom(...tools.split(" ")), input, answers);
    fc.assert(property, { seed: 1, numRuns: 1_000 });
  });
});
