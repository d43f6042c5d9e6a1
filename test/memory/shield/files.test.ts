import { describe, expect, it } from "vitest";
import { FOLDER, judgeCall, summary } from "./world.ts";

const USER = `${FOLDER}/USER.md`;
const ENTRIES = "Ada lives in Leeds.\n§\nAda plays the oboe.\n§\nAda is very fond of tea.\n";
const BULLETS = "# Ada\n\n- Lives in Leeds\n- Plays the oboe\n";
const HEADER = "---\nname: town\ntype: user\n---\n";

function actionOn(text: string | undefined, tool: string, input: object, path = USER): string {
  const known = [{ name: "it", store: "profile" as const, path, text }];
  return summary(judgeCall(tool, { file_path: path, ...input }, { known })).replaceAll(
    "profile ",
    "",
  );
}

describe("replacing a whole file", () => {
  it.for([
    ["is a delete when its entries cannot be seen", undefined, "Ada lives in Ghent.", "delete"],
    ["keeps them all and adds one", ENTRIES, `${ENTRIES}§\nAda rows.\n`, "correct"],
    ["rewords one", ENTRIES, ENTRIES.replace("Leeds", "Ghent since May"), "correct"],
    ["merges two", BULLETS, "- Lives in Leeds and plays the oboe", "correct"],
    [
      "changes line ends and bullets",
      BULLETS,
      "* Plays the oboe\r\n* Lives in Leeds\r\n",
      "correct",
    ],
    ["drops one", ENTRIES, ENTRIES.replace("Ada plays the oboe.\n§\n", ""), "delete"],
    ["swaps one for another", BULLETS, BULLETS.replace("Plays the oboe", "Likes tea"), "delete"],
    ["blanks one", BULLETS, BULLETS.replace("Plays the oboe", "n/a"), "delete"],
    [
      "folds two alike into one",
      "- User likes tea\n- User likes jazz",
      "- User likes gin",
      "delete",
    ],
    ["leaves the heading", BULLETS, "# Ada\n", "delete"],
    ["fills an empty one", "", "Ada rows.", "correct"],
  ] as const)("of many entries: %s", ([, before, content, action]) => {
    expect(actionOn(before, "Write", { content })).toBe(action);
  });

  it.for([
    [`${HEADER}Moved to Ghent.`, "correct"],
    [HEADER, "delete"],
    [`\ufeff${HEADER}TBD\n`.replaceAll("\n", "\r\n"), "delete"],
  ])("of one memory with %j", ([content, action]) => {
    for (const before of [undefined, `${HEADER}Ada lives in Leeds.\n- north\n- by the park`]) {
      expect(actionOn(before, "Write", { content }, `${FOLDER}/town.md`)).toBe(action);
    }
  });

  it.for([
    [`${HEADER}Ada rows.`, "profile add"],
    [`${HEADER}Ada rows.`.replaceAll("\n", "\r"), "profile add"],
    ['---\nmetadata:\n  type: "user"\n---\nAda rows.', "profile add"],
    ["---\ntype: feedback\n---\ntype: user", "notes add"],
    ["---\ntype: user-guide\n---\nRows.", "notes add"],
  ])("that is new takes its store from %j", ([content, writes]) => {
    expect(summary(judgeCall("Write", { file_path: `${FOLDER}/new.md`, content }))).toBe(writes);
  });
});

describe("an edit", () => {
  it.for([
    [ENTRIES, "Ada lives in Leeds.", "Moved to Ghent.", "correct"],
    [ENTRIES, "very ", "", "correct"],
    [ENTRIES, "Leeds", "[removed]", "delete"],
    [ENTRIES, "Leeds.\n§\nAda plays the oboe.", "Ghent.", "delete"],
    [BULLETS.replaceAll("\n", "\r\n"), "Leeds\n- Plays the oboe", "Ghent", "delete"],
    [undefined, "- Lives in Leeds\n- Plays the oboe", "- Lives in Leeds", "delete"],
    [undefined, "- Plays the oboe", "- Plays the oboe\n- Rows", "correct"],
    [undefined, "# Ada", "# About Ada", "correct"],
    [undefined, "\n\n\n", "\n", "correct"],
    [undefined, "11", "12", "correct"],
  ] as const)("%#, of %j from %j to %j", ([before, old_string, new_string, action]) => {
    expect(actionOn(before, "Edit", { old_string, new_string })).toBe(action);
  });

  it("is judged for each step of a MultiEdit", () => {
    const edits = [
      { old_string: "Leeds", new_string: "Ghent" },
      { old_string: "Ada lives in Ghent.", new_string: "" },
    ];
    expect(actionOn(ENTRIES, "MultiEdit", { edits })).toBe("correct, delete");
  });

  it.for([
    ["insert", "add"],
    ["replace", "correct"],
    ["delete", "delete"],
  ])("of a notebook in %s mode", ([edit_mode, action]) => {
    const input = { edit_mode, new_source: "Ada rows." };
    expect(actionOn(undefined, "NotebookEdit", input, `${FOLDER}/a.ipynb`)).toBe(action);
  });

  it.for([
    [`Update File: ${USER}\n@@\n Ada\n-Leeds\n+Ghent`, "profile correct"],
    [`Update File: ${USER}\n@@\n Ada\n-Leeds`, "profile delete"],
    [`Delete File: ${USER}`, "profile delete"],
    [`Move File: ${USER} -> /tmp/u`, "profile delete"],
    ["Add File: knowledge/port.md\n+Port 8443", "notes add"],
    [`Update File: todo.txt\n-a\n+*** Delete File: ${USER}`, "nothing"],
  ])("as the patch %j", ([section, writes]) => {
    const patch = `*** Begin Patch\n*** ${section}\n*** End Patch`;
    expect(summary(judgeCall("patch", { mode: "patch", patch }))).toBe(writes);
  });
});

describe("a shell command on a file whose text is known", () => {
  it.for([
    ["sed -i /oboe/d USER.md", "delete"],
    ["sed -i '$d' USER.md", "delete"],
    ["sed -i '/^$/d' USER.md", "correct"],
    ["sed -i s/Leeds/Ghent/ USER.md", "correct"],
    ["grep -v oboe USER.md > /tmp/u && mv /tmp/u USER.md", "delete"],
    ["head -n 3 USER.md | sponge USER.md", "delete"],
    ["sort -o USER.md USER.md", "correct"],
    ["echo '- Lives in Ghent' > USER.md", "delete"],
    ["printf -- '- %s\\n' 'Lives in Ghent' 'Plays the oboe' > USER.md", "correct"],
    ["grep -l bassoon *.md | xargs rm", "nothing"],
  ])("%s", ([command, action]) => {
    expect(actionOn(BULLETS, "terminal", { command, workdir: FOLDER })).toBe(action);
  });
});

describe("Claude Code's index", () => {
  const path = `${FOLDER}/MEMORY.md`;
  const TOWN = "- [Town](town.md) — where Ada lives, and has lived since May\n";
  const OBOE = "- [Oboe [old]](music/oboe.md) — what she plays\n";
  const DEAD = "- **[Trip](trip.md)**: plans\n";
  const FACT = "- Deploys wait until Monday, see [why](town.md)\n";
  const INDEX = `# Memory\n\n${TOWN}${OBOE}${DEAD}${FACT}`;
  const MERGED = "- Ada: [Town](town.md), [Oboe](music/oboe.md)\n";
  const many = Array.from({ length: 230 }, (_, at) => `- [Note ${at}](n${at}.md) — on ${at}\n`);
  const writes = (text, tool, input) => {
    const town = { name: "town.md", store: "profile", path: `${FOLDER}/town.md` } as const;
    const known = [{ name: "MEMORY.md", store: "notes", path, text } as const, town];
    return summary(judgeCall(tool, { file_path: path, workdir: FOLDER, ...input }, { known }));
  };

  it.for([
    ["shortening it", many.join(""), many.slice(150).join(""), "", "correct"],
    ["shortening a line", INDEX, " — where Ada lives, and has lived since May", "", "correct"],
    ["merging two link lines", INDEX, TOWN + OBOE, MERGED, "correct"],
    ["dropping a merged line", MERGED + FACT, MERGED, "", "correct"],
    ["dropping a dead link", INDEX, DEAD, "", "correct"],
    ["dropping the last link, which is dead", DEAD, DEAD, "", "correct"],
    [
      "dropping a link and rewording a fact",
      INDEX,
      DEAD + FACT,
      FACT.replace("see", "ok, see"),
      "correct",
    ],
    ["making a fact a link line", INDEX, FACT, "- [Deploys](d.md) wait until Monday\n", "correct"],
    ["dropping a fact among links", INDEX, DEAD + FACT, "", "delete"],
    [
      "dropping a link to the web",
      `${TOWN}- [Wiki](https://a.example/b.md)`,
      "- [Wiki](https://a.example/b.md)",
      "",
      "delete",
    ],
    ["leaving it with nothing", `# Memory\n${TOWN}${OBOE}`, TOWN + OBOE, "", "delete"],
  ])("%s", ([, text, old_string, new_string, action]) => {
    const content = text.replace(old_string, new_string);
    expect(writes(text, "Edit", { old_string, new_string })).toBe(`notes ${action}`);
    expect(writes(text, "Write", { content })).toBe(`notes ${action}`);
  });

  it("loses a link line to sed, or to an edit of unknown text", () => {
    expect(writes(INDEX, "Bash", { command: "sed -i /trip/d MEMORY.md" })).toBe("notes correct");
    expect(writes(undefined, "Edit", { old_string: DEAD, new_string: "" })).toBe("notes correct");
  });

  it("is the only file whose link lines are no memories", () => {
    expect(actionOn(INDEX, "Edit", { old_string: DEAD, new_string: "" })).toBe("delete");
  });
});

describe("where memories lie", () => {
  const writes = (command: string, changes: object) =>
    summary(judgeCall("Bash", { command }, changes));

  it("judges known files outside any folder, and no others there", () => {
    expect(writes("rm knowledge/U*", { policy: {} })).toBe("profile delete");
    expect(writes("echo a > knowledge/new.md", { policy: {} })).toBe("nothing");
  });

  it.for([
    ["rm -r knowledge", "notes delete, profile delete"],
    ["rm knowledge/*.lisp", "notes delete"],
    [": > knowledge/USER.md", "profile delete"],
  ])("guards a folder whose files are not listed against %s", ([command = "", expected]) => {
    expect(writes(command, { known: [] })).toBe(expected);
  });

  it("does without cwd and home", () => {
    const bare = { cwd: undefined, home: undefined };
    expect(writes("rm ~/knowledge/USER.md", bare)).toBe("profile delete");
    expect(writes("rm -r *", bare)).toBe("nothing");
    expect(writes("rm $HOME/k/a.md", { ...bare, policy: { folders: ["~/k/"] } })).toBe(
      "notes delete",
    );
  });

  it("knows a path in its Windows and decomposed spellings", () => {
    const known = [{ name: "a", store: "notes", path: "C:\\Users\\Zoë\\a.md" }];
    expect(writes("rm /c/Users/Zoe\u0308/a.md", { known })).toBe("notes delete");
  });
});
