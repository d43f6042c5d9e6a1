const PRINTABLE_ASCII = /^[ -~]*$/;

/** The form in which names and fixed words are compared: trimmed, case-folded and in NFC. */
export function fold(text: string): string {
  if (PRINTABLE_ASCII.test(text)) return text.trim().toLowerCase();
  // JavaScript has no case folding. Lower, upper, lower joins what it would (ß, ẞ and ss), once
  // the dotless ı is kept apart from i and the final sigma is given its ordinary form.
  return text
    .trim()
    .normalize("NFD")
    .replace(/[^ı]+/g, (run) => run.toLowerCase().toUpperCase().toLowerCase())
    .replaceAll("ς", "σ")
    .normalize("NFC");
}

/** Whether a text has more characters than the limit. An emoji is one character, not two. */
export function longerThan(text: string, limit: number): boolean {
  if (text.length <= limit) return false;
  return text.length > 2 * limit || [...text].length > limit;
}

/** The start of a text, for a message or a reply that must stay small whatever was sent. */
export function excerpt(text: string, limit: number): string {
  if (!longerThan(text, limit)) return text;
  return `${[...text.slice(0, 2 * limit)].slice(0, limit - 1).join("")}…`;
}

/** A user's text as it is cited in a message. */
export function quoted(text: string): string {
  return JSON.stringify(excerpt(text, 80));
}
