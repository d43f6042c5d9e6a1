import { describe, expect, it } from "vitest";
import { parseInput } from "../../../src/base/core/input/parse.ts";
import {
  allowedActions,
  allows,
  DEFAULT_POLICY,
  LEVELS,
  refusal,
} from "../../../src/memory/core/shield/permission.ts";
import { isPlaceholder } from "../../../src/memory/core/shield/placeholder.ts";
import {
  type Context,
  type Level,
  PartialPolicy,
  Policy,
} from "../../../src/memory/core/shield/policy.ts";

/** What each level allows in a direct chat, and anywhere else. */
const TABLE: Record<Level, { direct: string[]; elsewhere: string[] }> = {
  off: { direct: ["add", "correct", "delete"], elsewhere: ["add", "correct", "delete"] },
  no_delete: { direct: ["add", "correct"], elsewhere: ["add", "correct"] },
  owner_edits: { direct: ["add", "correct"], elsewhere: ["add"] },
  append_only: { direct: ["add"], elsewhere: ["add"] },
  read_only: { direct: [], elsewhere: [] },
};

describe.for(["profile", "notes"] as const)("the %s", (store) => {
  const pairs = LEVELS.flatMap((level) => LEVELS.map((onTop) => [level, onTop] as const));

  it.for(pairs)("at %s, with %s on top", ([level, onTop]) => {
    const narrowed = TABLE[level].elsewhere.filter((each) => TABLE[onTop].elsewhere.includes(each));
    for (const kind of ["shared", "scheduled"] as const) {
      const policy = {
        ...DEFAULT_POLICY,
        [store]: level,
        [kind]: onTop,
        trusted_sessions: ["den"],
      };
      const allowed = (context: Context) => allowedActions(policy, context, store);
      expect(allowed({ kind: "direct" })).toEqual(TABLE[level].direct);
      expect(allowed({ kind })).toEqual(narrowed);
      expect(allowed({ kind, session: "choir" })).toEqual(narrowed);
      // Only a chat can be trusted: nobody is there to own a job's corrections.
      const trusted = kind === "shared" ? TABLE[level].direct : narrowed;
      expect(allowed({ kind, session: "den" })).toEqual(trusted);
    }
  });
});

describe("a policy", () => {
  it("takes the defaults, unless it is partial", () => {
    expect(parseInput(Policy, {})).toEqual({
      profile: "owner_edits",
      notes: "no_delete",
      shared: "read_only",
      scheduled: "off",
      mode: "block",
      trusted_sessions: [],
      folders: [],
    });
    expect(parseInput(PartialPolicy, { notes: " OFF " })).toEqual({ notes: "off" });
  });

  it("takes a chat's id as a number", () => {
    const policy = parseInput(Policy, { trusted_sessions: [-1002] });
    const context = { kind: "shared", session: "-1002" } as const;
    expect(allows(policy, context, { store: "notes", action: "add" })).toBe(true);
  });
});

describe("a refusal", () => {
  const write = { store: "profile", action: "delete", entry: "town" } as const;

  it("names the action, the store and the context, and says that nothing ran", () => {
    expect(refusal(DEFAULT_POLICY, { kind: "scheduled" }, write)).toContain(
      'a scheduled job may not delete "town" from the profile. Nothing ran.',
    );
  });

  it.for([
    ["direct", true, true],
    ["scheduled", false, true],
    ["shared", false, false],
  ] as const)("advises only what would pass in a %s context", ([kind, correct, add]) => {
    const message = refusal(DEFAULT_POLICY, { kind }, write);
    expect([message.includes("real correction"), message.includes("dated entry")]).toEqual([
      correct,
      add,
    ]);
    expect(message).toContain("ask the owner");
  });

  it("does not claim that nothing ran when it only observes", () => {
    const message = refusal({ ...DEFAULT_POLICY, mode: "observe" }, { kind: "direct" }, write);
    expect(message).toContain("would have refused");
    expect(message).not.toContain("Nothing ran");
  });
});

describe("placeholders", () => {
  it.for([
    "",
    " \r\n",
    "---",
    "…",
    "\u200b",
    "None.",
    "N / A",
    "<DELETED>",
    "ｎｏｎｅ",
    "Gelöscht",
    "supprime\u0301",
    "已删除",
    "なし。",
    "삭제됨",
  ])("%j is one", (text) => {
    expect(isPlaceholder(text)).toBe(true);
  });

  it.for(["12", "0", "no", "東京", "C++", "€", "🎻", "Nonesuch", "None of the hosts", "Nul"])(
    "%j is real",
    (text) => {
      expect(isPlaceholder(text)).toBe(false);
    },
  );
});
