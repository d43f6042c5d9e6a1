import { fail } from "../errors.ts";

const decoderOf = (encoding: string): InstanceType<typeof TextDecoder> =>
  new TextDecoder(encoding, { fatal: true, ignoreBOM: false });
const UTF8 = decoderOf("utf-8");

function encodingOf(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if (first === 0xff && second === 0xfe) return "utf-16le";
  if (first === 0xfe && second === 0xff) return "utf-16be";
  // Without a mark, the zero half of a leading ASCII character gives UTF-16 away.
  if (first && second === 0) return "utf-16le";
  if (first === 0 && second) return "utf-16be";
  return "utf-8";
}

/** Reads UTF-8 or UTF-16, with or without a byte-order mark. `what` names the input in errors. */
export function decodeText(bytes: Uint8Array, what: string): string {
  const encoding = encodingOf(bytes);
  try {
    return (encoding === "utf-8" ? UTF8 : decoderOf(encoding)).decode(bytes);
  } catch {
    // Guessing a legacy code page would store the wrong letters in silence.
    return fail("bad_request", `${what} is not valid ${encoding.toUpperCase()}. Save it as UTF-8.`);
  }
}
