// The only file that knows wink-nlp and chrono-node. Both are loaded on first use.

/** What the rules need to know about English. Tags are Universal Dependencies parts of speech. */
export interface Language {
  /** Every tag that a word can have, the usual one first. None for an unknown word. */
  tagsOf(word: string): readonly string[];
  /** The dictionary form of a lower-case word, taken as that part of speech. */
  lemma(word: string, tag: "NOUN" | "VERB"): string;
  /** The likeliest tag of each word of a sentence. */
  tag(words: readonly string[]): string[];
  /** Midnight UTC of the day that a phrase such as "last Friday" means at some instant. */
  dayOf(phrase: string, instant: number): Date | undefined;
}

/** The parts of wink's model that are read here. Its version is pinned, and a test reads them all. */
interface Core {
  lexicon: Uint32Array;
  packing: {
    size: number;
    layout: Record<Field, [cell: number, mask: number, changeOfValue: number]>;
  };
  features: {
    lexeme: { hash: Record<string, number>; intrinsicSize: number };
    pos: { list: string[] };
    posClusters: { list: Set<number>[] };
  };
}
type Field = "pos" | "lexemeCID" | "isBaseForm" | "isContraction";
type Lemmatize = (
  word: string,
  tag: string,
  dictionary: { hasSamePOS(word: string, tag: string): boolean },
) => string;

function dictionaryOf(core: Core, lemmatize: Lemmatize): Pick<Language, "tagsOf" | "lemma"> {
  const { lexeme, pos, posClusters } = core.features;
  const read = (word: string, field: Field): number | undefined => {
    const index = lexeme.hash[word];
    if (index === undefined || index >= lexeme.intrinsicSize) return undefined;
    const [cell, mask, changeOfValue] = core.packing.layout[field];
    return ((core.lexicon[index * core.packing.size + cell] ?? 0) & mask) >>> changeOfValue;
  };
  const tagsOf = (word: string): string[] => {
    if (read(word, "isContraction") !== 0) return [];
    const cluster = posClusters.list[read(word, "lexemeCID") ?? 0] ?? [];
    return [read(word, "pos") ?? 0, ...cluster].map((tag) => pos.list[tag] ?? "X");
  };
  const hasSamePOS = (word: string, tag: string): boolean =>
    read(word, "isBaseForm") === 1 && tagsOf(word).includes(tag);
  const lemma = (word: string, tag: string): string => {
    const found = lemmatize(word, tag, { hasSamePOS });
    // wink's tables are plain objects, in which "constructor" is found.
    if (typeof found !== "string") return word;
    // It also takes "hoping" for a form of "hop", which would have doubled its last letter.
    const lostE =
      /^(?:ed|ing|es)$/.test(word.slice(found.length)) && /[^aeiou][aeiou][^aeiouwxy]$/.test(found);
    return lostE && hasSamePOS(`${found}e`, tag) ? `${found}e` : found;
  };
  return { tagsOf, lemma };
}

async function load(): Promise<Language> {
  const [{ default: wink }, { default: model }, chrono] = await Promise.all([
    import("wink-nlp"),
    import("wink-eng-lite-web-model"),
    import("chrono-node/en"),
  ]);
  const parts = model as unknown as { core(): Core; addons: { lemmatize: Lemmatize } };
  const core = parts.core();
  const nlp = wink({ ...model, core: () => core }, ["pos"]);
  const dictionary = dictionaryOf(core, parts.addons.lemmatize);

  // wink remembers every new word for good, which would let callers fill the memory and make a
  // tag depend on who came before. So it only ever sees words that it knows.
  const standIn = (word: string): string => {
    if (/^(?:[A-Za-z]+|,)$/.test(word) && dictionary.tagsOf(word).length > 0) return word;
    return /^\p{Sc}?\d/u.test(word) ? "two" : /^[\p{L}#]/u.test(word) ? "Zed" : ",";
  };

  return {
    ...dictionary,
    tag: (words) => nlp.readDoc(words.map(standIn).join(" ")).tokens().out(nlp.its.pos),
    dayOf(phrase, instant) {
      // chrono works in the machine's zone, so it is given the UTC date as a local one.
      const utc = new Date(instant);
      const noon = new Date(utc.getUTCFullYear(), utc.getUTCMonth(), utc.getUTCDate(), 12);
      const day = chrono.parse(phrase, noon)[0]?.start;
      if (!day) return undefined;
      const [year, month, date] = [day.get("year"), day.get("month"), day.get("day")];
      const found = new Date(Date.UTC(year ?? 0, (month ?? 1) - 1, date ?? 1));
      return Number.isNaN(found.getTime()) ? undefined : found;
    },
  };
}

let loading: Promise<Language> | undefined;

/** Loads once: it takes a few hundred milliseconds, and wink allows only twenty instances. */
export function loadLanguage(): Promise<Language> {
  loading ??= load();
  return loading;
}
