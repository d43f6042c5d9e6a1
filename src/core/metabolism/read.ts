import { completeFacts } from "./facts.ts";
import type { Language } from "./language.ts";
import type { Fact } from "./memory.ts";
import type { Ignored } from "./reply.ts";

export interface Reading {
  facts: Fact[];
  ignored: Ignored[];
}

export function readText(language: Language, text: string, _observedAt: number): Reading {
  return { facts: completeFacts(language, [{ unit: text }]), ignored: [] };
}
