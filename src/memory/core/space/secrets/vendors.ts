// Vendors' formats for keys and tokens, as the secretlint project keeps them. Loaded on first use.
import { rules } from "@secretlint/secretlint-rule-preset-recommend";

/** The little that a rule needs of secretlint's own runner. */
interface Rule {
  meta: { id: string };
  create(
    context: { createTranslator(): () => string; report(found: { range: [number, number] }): void },
    options: object,
  ): { file(source: { content: string }): void };
}

/** These read files, obey comments in the text, or match more than one word. */
const UNSUITED = /-(?:aws|gcp|privatekey|basicauth|database-connection-string|filter-comments)$/;

/** Those of some words that hold a vendor's key. */
export function vendorKeysAmong(words: Iterable<string>): Set<string> {
  const content = `${[...words].join("\n")}\n`;
  const keys = new Set<string>();
  const report = ({ range: [start] }: { range: [number, number] }): void => {
    keys.add(content.slice(content.lastIndexOf("\n", start) + 1, content.indexOf("\n", start)));
  };
  for (const rule of (rules as Rule[]).filter(({ meta }) => !UNSUITED.test(meta.id)))
    rule.create({ createTranslator: () => () => "", report }, {}).file({ content });
  return keys;
}
