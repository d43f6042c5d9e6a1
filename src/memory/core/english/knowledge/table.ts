// Tables are written as text, so that a line holds many words. Each word is a key (see `Word`):
// a dictionary form, or the word that stands for its synonyms.

function split(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}

export function wordSet(text: string): ReadonlySet<string> {
  return new Set(split(text));
}

/** From `{ fruit: "apple pear" }`, a map from apple and pear to fruit. */
export function wordMap<K extends string>(groups: Record<K, string>): ReadonlyMap<string, K> {
  const entries = Object.entries(groups) as [K, string][];
  return new Map(entries.flatMap(([group, text]) => split(text).map((word) => [word, group])));
}

/** Where a word stands among alternatives: which choice it answers, and with which option. */
export type Alternatives = ReadonlyMap<string, [choice: string, option: number][]>;

/** From `{ size: "big large | small" }`: words between the same bars agree, and others exclude. */
export function alternatives(choices: Record<string, string>): Alternatives {
  const table = new Map<string, [string, number][]>();
  for (const [choice, text] of Object.entries(choices)) {
    for (const [option, words] of text.split("|").entries()) {
      for (const word of split(words))
        table.set(word, [...(table.get(word) ?? []), [choice, option]]);
    }
  }
  return table;
}

/** The choice in which two words are different options, unless they agree in another. */
export function choiceBetween(table: Alternatives, a: string, b: string): string | undefined {
  const shared = (table.get(a) ?? []).flatMap(([choice, option]) =>
    (table.get(b) ?? [])
      .filter(([other]) => other === choice)
      .map(([, other]) => ({ choice, agree: other === option })),
  );
  return shared.some(({ agree }) => agree) ? undefined : shared[0]?.choice;
}
