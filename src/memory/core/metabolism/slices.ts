/**
 * Work that yields wherever it may be interrupted, so that a server can do it in slices. A step that
 * scans text without a reader yields how many characters that was.
 */
export type Steps<Result> = Generator<number | undefined, Result>;

export function atOnce<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
