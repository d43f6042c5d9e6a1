// What an agent knew, and what it then heard.
import type { Node } from "../../memory/core/metabolism/nodes.ts";

export interface Story {
  title: string;
  known: (Node & { id: string })[];
  news: string;
}

export const STORIES = {
  acquisition: {
    title: "An acquisition",
    known: [
      {
        id: "m1",
        unit: "User prefers email reminders",
        confidence: 0.9,
        decay: "PERMANENT",
      },
      {
        id: "m2",
        unit: "Orbit Labs raised $12M in February 2026",
        confidence: 0.95,
        decay: "SLOW_DECAY",
      },
    ],
    news: "The user said they now hate email reminders and want text messages. Orbit Labs was just bought by Halo Systems for $90M.",
  },
  move: {
    title: "A move",
    known: [
      { id: "m1", unit: "User lives in Porto" },
      { id: "m2", unit: "User likes sailing" },
    ],
    news: "I just moved to Ghent. I also like chess.",
  },
  musing: {
    title: "Only a thought",
    known: [
      { id: "m1", unit: "User lives in Porto" },
      { id: "m2", unit: "User likes sailing" },
    ],
    news: "What if I moved to Ghent? I like sailing.",
  },
} satisfies Record<string, Story>;
