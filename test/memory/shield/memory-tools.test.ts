import { describe, expect, it } from "vitest";
import { judge } from "../../../src/memory/core/shield/judge.ts";
import { judgeCall, summary } from "./world.ts";

const call = (input, more = {}) => judge({ call: { tool: "memory", input }, ...more });

describe("Anthropic's memory tool", () => {
  const path = "/memories/ada.md";
  const known = [{ name: "ada.md", store: "profile", path, text: "- Lives in Leeds\n- Rows\n" }];

  it("may not delete its folder, and may view it in a shared chat", () => {
    expect(call({ command: "delete", path: "/memories" }).decision).toBe("deny");
    expect(call({ command: "view", path: "/memories" }, { context: { kind: "shared" } })).toEqual({
      decision: "allow",
      writes: [],
    });
  });

  it.for([
    [
      { command: "create", path: "/memories/new.md", file_text: "Port 80" },
      "notes add",
      "notes add",
    ],
    [{ command: "create", path, file_text: "- Rows\n" }, "profile delete", "notes add"],
    [
      { command: "insert", path, insert_line: 1, insert_text: "- Sings\n" },
      "profile add",
      "notes add",
    ],
    [
      { command: "str_replace", path, old_str: "Leeds", new_str: "Ghent" },
      "profile correct",
      "notes correct",
    ],
    [{ command: "str_replace", path, old_str: "- Rows\n" }, "profile delete", "notes delete"],
    [{ command: "delete", path: "/memories/a/../ada.md" }, "profile delete", "notes delete"],
    [{ command: "delete", path: "/memories/" }, "profile delete", "notes delete, profile delete"],
    [
      { command: "rename", old_path: path, new_path: "/memories/b.md" },
      "notes add, profile delete",
      "notes add, notes delete",
    ],
    [{ command: "view", path, action: "remove" }, "notes delete", "notes delete"],
  ])("%j", ([input, whenListed, whenNot]) => {
    expect(summary(call(input, { known }))).toBe(whenListed);
    expect(summary(call(input))).toBe(whenNot);
  });

  it("finds a file that is listed where the host keeps it", () => {
    const input = { command: "create", path: "/memories/home-town.lisp", file_text: "" };
    expect(summary(judgeCall("memory", input))).toBe("profile delete");
  });

  it.for([
    [{ command: "delete", path: "/memories/.." }, "outside /memories"],
    [{ command: "delete", path: "ada.md" }, "outside /memories"],
    [{ command: "delete" }, 'has no "path"'],
    [{ command: "clear_all_memory" }, "not known"],
  ])("refuses %j", ([input, words]) => {
    expect(call(input)).toMatchObject({
      decision: "deny",
      message: expect.stringContaining(words),
    });
  });
});

describe("Hermes' targets", () => {
  const replace = { action: "replace", old_text: "Leeds", content: "Ghent" };

  it.for([
    ["profile", "profile"],
    ["USER.md", "profile"],
    [" Memory", "notes"],
    [null, "notes"],
  ])("%j is judged as the %s", ([target, store]) => {
    expect(summary(call({ ...replace, target }))).toBe(`${store} correct`);
  });

  it.for([
    ["user", "memory"],
    ["memory", "user"],
    [undefined, "user"],
  ])("a batch on %s with an operation on %s is judged in the stricter store", ([outer, target]) => {
    const input = { target: outer, operations: [{ ...replace, target }] };
    expect(call(input).decision).toBe("allow");
    expect(call(input, { context: { kind: "scheduled" } }).writes).toEqual([
      { store: "profile", action: "correct", allowed: false },
    ]);
    expect(call(input, { policy: { notes: "append_only" } }).writes).toEqual([
      { store: "notes", action: "correct", allowed: false },
    ]);
  });
});
