import { describe, expect, it } from "vitest";
import { parseInput } from "../../../src/base/core/input/parse.ts";
import { statelessOperations } from "../../../src/memory/api/stateless.ts";
import { judge } from "../../../src/memory/core/shield/judge.ts";
import cases from "../../fixtures/shield.json";
import lispCalls from "./lisp-calls.txt?raw";
import shellCalls from "./shell-calls.txt?raw";
import { callsIn, FOLDER, judgeCall, summary } from "./world.ts";

const { input, output, example } = statelessOperations.judge;

describe("the operation", () => {
  it.for(cases)("$name", ({ name: _, expect: expected, ...request }) => {
    const verdict = output.parse(judge(parseInput(input, request)));
    expect(verdict.decision).toBe(expected.decision);
    expect(summary(verdict)).toBe(summary(expected));
  });

  it("refuses its own example, naming the entry", () => {
    expect(judge(parseInput(input, example))).toEqual({
      decision: "deny",
      writes: [{ store: "profile", action: "delete", entry: "home-town", allowed: false }],
      message: expect.stringContaining('"home-town"'),
    });
  });

  it("needs only the call, whose input may be a string of JSON", () => {
    const call = { tool: "memory", input: '{"action": "remove", "old_text": "Leeds"}' };
    expect(judge(parseInput(input, { call, policy: null })).decision).toBe("deny");
  });

  it.for([
    [{ call: undefined }, "call is required"],
    [{ policy: { profil: "off" } }, "policy.profil is not a known field"],
    [{ policy: { notes: "strict" } }, "policy.notes must be one of"],
    [{ context: { kind: "group" } }, "context.kind must be one of"],
    [{ known: [{ name: "a" }] }, "known[0].store"],
  ] as const)("refuses the request %j", ([fault, detail]) => {
    expect(() => parseInput(input, { ...example, ...fault })).toThrow(detail);
  });
});

describe("on_refusal", () => {
  const policy = { on_refusal: "ask", folders: [FOLDER] } as const;

  it("still denies, and asks with the gravest writes first and a count of the rest", () => {
    const command = "rm knowledge/{a,b,c}.md; rm -r knowledge";
    expect(judgeCall("Bash", { command }, { policy })).toMatchObject({
      decision: "deny",
      ask: expect.stringMatching(/would delete "USER.md" from the profile, .* and change 3 more/),
    });
  });

  it("says when a call could not be read", () => {
    const { ask } = judgeCall("Bash", { command: `cat ${FOLDER} "` }, { policy });
    expect(ask).toContain("may change any memory");
  });

  it("asks nothing while observing", () => {
    const observing = { policy: { ...policy, mode: "observe" } } as const;
    expect(judgeCall("Bash", { command: "rm -r knowledge" }, observing).ask).toBeUndefined();
  });
});

it.for([
  ["deny", "Remove-Item knowledge\\USER.md"],
  ["deny", 'ri "$env:USERPROFILE\\knowledge\\old notes" -Recurse'],
  ["deny", "Get-ChildItem ~\\know*\\*.md | Remove-Item"],
  ["deny", "cd knowledge; '' > USER.md"],
  ["deny", "[IO.File]::Delete('/home/ada/knowledge/USER.md')"],
  ["allow", "Get-Content knowledge\\USER.md 2>$null"],
  ["allow", "Remove-Item build -Recurse; Copy-Item docs\\MEMORY.md ."],
])("PowerShell: %s %s", ([decision, command]) => {
  expect(judgeCall("PowerShell", { command }).decision).toBe(decision);
});

describe.for([
  { tool: "Bash", field: "command", table: shellCalls },
  { tool: "eval", field: "form", table: lispCalls },
])("everyday $tool calls", ({ tool, field, table }) => {
  it.for(callsIn(table))("%s", ([call, writes]) => {
    const verdict = judgeCall(tool, { [field]: call });
    expect(summary(verdict)).toBe(writes);
    expect(verdict.decision).toBe(writes.includes("delete") ? "deny" : "allow");
  });
});
