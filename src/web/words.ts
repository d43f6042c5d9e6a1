// The service's numbers and fixed words, as people read them.
import type { ContextKind } from "../core/shield/policy.ts";

export function figure(number: number): string {
  return number.toLocaleString("en").replace("-", "−");
}

export function signed(number: number): string {
  return number > 0 ? `+${figure(number)}` : figure(number);
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${figure(count)} ${count === 1 ? one : many}`;
}

/** `SLOW_DECAY` as "slow decay". */
export function plain(word: string): string {
  return word.toLowerCase().replaceAll("_", " ");
}

export const CONTEXTS: Record<ContextKind, string> = {
  direct: "Direct chat",
  shared: "Shared chat",
  scheduled: "Scheduled job",
};

/** A comma-separated field as a list. */
export function listed(text: string): string[] {
  return text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
}

/** A number field's value; nothing while it is empty. */
export function numberIn(text: string): number | undefined {
  return text.trim() === "" ? undefined : Number(text);
}

/** Named examples as the options of a choice. */
export function titlesOf<Name extends string>(
  examples: Record<Name, { title: string }>,
): Record<Name, string> {
  const titles = Object.entries<{ title: string }>(examples).map(([name, { title }]) => [
    name,
    title,
  ]);
  return Object.fromEntries(titles);
}
