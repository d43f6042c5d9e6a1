/** Controls other than newline and tab, and the marks that reorder a line. */
const UNSAFE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Users' text on one line, where it cannot pass for a line of ours. */
export function inline(text: string): string {
  return text.replace(/\r?\n/g, "\\n");
}

/** Prints a result. Escape sequences in it are shown, not obeyed. */
export function print(text: string): void {
  process.stdout.write(`${text.replace(UNSAFE, escaped)}\n`);
}

/** Prints what is not the result: errors and notes. */
export function warn(text: string): void {
  process.stderr.write(`${text.replace(UNSAFE, escaped)}\n`);
}

/** Prints a result as JSON for programs, or in words for people. */
export function show<T>(result: T, json: boolean | undefined, words: (result: T) => string): void {
  print(json ? JSON.stringify(result, null, 2) : words(result));
}
