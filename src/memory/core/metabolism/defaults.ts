// The store, type, confidence and decay of a fact whose caller left them out.
import type { Decay, Fact, GivenFact } from "./memory.ts";

/** What a text's own words say about the kind of fact that it is. */
export interface Traits {
  aboutUser: boolean;
  /** It says who or what it is about, which "Allergic to peanuts" does not. */
  hasSubject: boolean;
  type: string;
  /** It holds only for now, as a headache does. */
  temporary: boolean;
}

const CONFIDENCE = { aboutUser: 0.95, other: 0.9, plan: 0.7, possibility: 0.5 };

function decayOf({ type, temporary }: Traits, aboutUser: boolean): Decay {
  if (temporary || type === "possibility") return "FAST_DECAY";
  return aboutUser || type === "instruction" ? "PERMANENT" : "SLOW_DECAY";
}

function confidenceOf({ type }: Traits, aboutUser: boolean): number {
  if (type === "plan" || type === "possibility") return CONFIDENCE[type];
  return aboutUser ? CONFIDENCE.aboutUser : CONFIDENCE.other;
}

export function withDefaults(given: GivenFact, reader: { traitsOf(unit: string): Traits }): Fact {
  const { store, type, confidence, decay } = given;
  if (store && type && decay && confidence !== undefined)
    return { ...given, store, type, confidence, decay };
  const traits = reader.traitsOf(given.unit);
  const aboutUser = store ? store === "profile" : traits.aboutUser;
  return {
    ...given,
    store: aboutUser ? "profile" : "notes",
    type: type ?? (given.derived_from?.length ? "derived" : traits.type),
    confidence: confidence ?? confidenceOf(traits, aboutUser),
    decay: decay ?? decayOf(traits, aboutUser),
  };
}
