import { expect, test } from "vitest";
import { basisFromPrompt } from "../../src/demo/core/prompt/basis.ts";
import prompts from "../fixtures/prompts.json?raw";

test.each([
  ["I need a CLI that converts CSV, validates it, and prints a summary.", "converts CSV"],
  ["Can you build a kanban board with drag and drop, labels, and due dates?", "drag and drop"],
])("the request in %j is no part of the first dimension", (prompt, first) =>
  expect(basisFromPrompt(prompt).basis[0]).toBe(first),
);

test.each(JSON.parse(prompts))("$prompt gives a usable basis", ({ prompt, needs }) => {
  const { basis } = basisFromPrompt(prompt);
  expect(basis).toEqual(needs.map((word) => expect.stringContaining(word)));
  expect(basis.filter((dimension) => dimension.split(" ").length > 6)).toEqual([]);
});

test.each([
  [
    "Create an API. It should store data in Postgres, use JWT, support paging and send reminders. Please add a Dockerfile.",
    "store data in Postgres | use JWT | support paging | send reminders | add a Dockerfile",
  ],
  [
    "Can you draft a handbook? It has to cover allergens and tips. Friendly tone. We'll need a Polish version too.",
    "allergens | tips | Friendly tone | Polish version",
  ],
  [
    "Our treasurer is leaving. I'd like a spreadsheet that tracks fees and flags arrears. Nobody here is technical, so no macros.",
    "tracks fees | flags arrears | no macros",
  ],
  [
    "Migrate our CI. Keep the nightly build and cache dependencies. Don't touch the release scripts. Thanks!",
    "Keep the nightly build | cache dependencies | Don't touch the release scripts",
  ],
  [
    "Put together a pitch deck for my van, with a competitor analysis and a forecast.",
    "competitor analysis | forecast",
  ],
  [
    "Write a script to back up my files to the NAS, encrypted.",
    "back up my files to the NAS | encrypted",
  ],
  [
    "Build a customer support portal with search and timers. I don't need a blog.",
    "search | timers",
  ],
  [
    "Write a tool that syncs files with Dropbox and logs errors.",
    "syncs files with Dropbox | logs errors",
  ],
  ["Make a shop with comments. Passwords must be hashed.", "comments | Passwords must be hashed"],
  ["can u make a bot that posts birthdays + runs polls", "posts birthdays | runs polls"],
  ["portfolio site, dark mode, gallery, contact form", "dark mode | gallery | contact form"],
  ["A puzzle game, sokoban style. Undo button, saves progress.", "Undo button | saves progress"],
  ["Design a coop that fits six hens and is easy to clean.", "fits six hens | is easy to clean"],
  ["stock system for a shop, needs barcodes and alerts", "barcodes | alerts"],
  ["Build a shortener using Redis with aliases and stats", "aliases | stats"],
  ["help me plan a party, we need a venue and a slideshow", "venue | slideshow"],
  ["I want to log runs and see charts. Must work offline.", "log runs | see charts | work offline"],
  [
    "A guide:\n- safety\n- shifts\nAvoid jargon, most readers are new.",
    "safety | shifts | Avoid jargon",
  ],
  [
    "an app for me and my roommates to split bills and get reminded when rent is due",
    "split bills | get reminded when rent is due",
  ],
  [
    "Create a sheet that splits rent and bills between four flatmates and shows a balance.",
    "splits rent and bills between four flatmates | shows a balance",
  ],
  [
    "We run a clinic. Patients should be able to book, and the desk needs a calendar. Reminders would be great too.",
    "book | desk needs a calendar | Reminders",
  ],
  ["Plan a course covering safety, and using the till.", "safety | using the till"],
  ["CLI tool in Rust to find files and sort by size", "find files | sort by size"],
  ["I want an app with big buttons that reminds her", "big buttons | reminds her"],
  ["I teach and I'd like something to track lessons and fees.", "track lessons | fees"],
  [
    "Wedding site with RSVP, a map & a registry, in both English and Spanish",
    "RSVP | map | registry | in both English and Spanish",
  ],
  [
    "Make a site with scores. Parents shouldn't need a login.",
    "scores | Parents shouldn't need a login",
  ],
  [
    "A kiosk. Visitors sign in, it prints a badge. Dark mode is a must",
    "Visitors sign in | prints a badge | Dark mode",
  ],
  [
    "multiplayer trivia quiz, players join with a room code, a timer, a leaderboard",
    "players join with a room code | timer | leaderboard",
  ],
  ["I lay lawns and want to make quotes and get signatures.", "make quotes | get signatures"],
  ["Design a game that takes an hour and that kids can play.", "takes an hour | kids can play"],
  [
    "Make a stock list. Staff scan when goods come in, and it warns us.",
    "Staff scan when goods come in | warns us",
  ],
  [
    "# Recipes\nBuild a site with search and ratings\nWorks offline",
    "search | ratings | Works offline",
  ],
  ["Habit tracker\n* streaks\n* a widget\n\nNo ads, ever.", "streaks | widget | No ads"],
  ["A course:\n- lessons\n- quizzes\nLet me know if you have questions.", "lessons | quizzes"],
  ["Build a notes app with login and search.\n- tags\n- export", "login | search | tags | export"],
  ["Build a notes app with login, plus:\n- tags", "login | tags"],
  ["Build a notes app with the following features:\n- tags\n- export", "tags | export"],
  ["Build a notes app. Don't use a database.\n- tags", "Don't use a database | tags"],
  ["Notes:\n- tags\nIt must work offline.\nAlso:\n- sync", "tags | sync | work offline"],
  ["# Notes\n## Features\n- tags\n## Non-goals\n- sync\n## Quality\n  - fast", "tags | fast"],
  ["Build an app with tags, login using OAuth and search", "tags | login using OAuth | search"],
  [
    "Build a notes app:\n- Accounts\n  - login\n  - password reset\n- Notes\n  - search",
    "Accounts | login | password reset | Notes | search",
  ],
])("each requirement of %j is found, and nothing else", (prompt, basis) =>
  expect(basisFromPrompt(prompt).basis.join(" | ")).toBe(basis),
);

test.each([
  "Two weeks in Vietnam with a toddler, help me plan it. We want to start in Hanoi and see a beach.",
  "I need a unit on rivers. It should have a worksheet and a quiz. A few of the kids have dyslexia so the materials need to suit them.",
  "Build a booking app. When a customer cancels, refund them. It needs a calendar and reminders.",
  "Plan a party with games and a cake. She is allergic to nuts.",
  "Write a story about a dragon, under 500 words, with a happy ending. No fights. Make it rhyme.",
  "I need a website for cats and dogs.",
])("%j gives no basis, since a part of it would be wrong or missing", (prompt) =>
  expect(() => basisFromPrompt(prompt)).toThrow("lists no requirements"),
);

test.each([
  ["A course:\n- lessons\n- quizzes\n", "We tried one before and it was dull"],
  ["Notes:\n- tags\n", "Friends can get a note by email when they are not online"],
  ["Notes:\n- tags\n", "Login is optional but search is required"],
  ["Notes:\n- tags\n", "It must not", ":\n- track users"],
  ["", "Do not ship without", ":\n- tests\n- review"],
  ["", "It must work offline", ". Build a shop with a cart and search."],
  ["", "Build an app for students and teachers with quizzes", ". It must be fast and cheap."],
  [
    "",
    "Build a quiz app for students and teachers with timed questions, scoring and a ",
    "leaderboard",
  ],
  ["", "We need a portal for staff and clients with login, billing and chat"],
  ["", "Build an app for students, teachers and parents"],
  ["", "Build a notes app with login and search: tags, export"],
  ["", "Fix the test and make sure CI is green"],
  ["", "Fix the bug and make the tests pass"],
  ["", "Merge when CI is green and review is done"],
  ["", "Build an offline, encrypted notes app", ":\n- tags\n- search"],
  ["", "Build a fully offline, encrypted app", ":\n- tags\n- search"],
  ["", "Build an offline, encrypted notes app: tags, search"],
  ["", "Build a calculator with add and subtract but not divide"],
  ["Notes:\n- tags\n- ", "Out of scope", "\n  - sync"],
  ["Notes:\n- Tags\n  - search\n- Files\n  - ", "search"],
])("after %j, %j is refused and quoted", (before, unread, after = "") =>
  expect(() => basisFromPrompt(before + unread + after)).toThrow(`in "${unread}`),
);
