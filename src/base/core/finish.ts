/** As `Promise.all`, but a failure is thrown only once all have ended, so that a retry overlaps with none. */
export async function finishAll(work: Iterable<Promise<unknown>>): Promise<void> {
  for (const outcome of await Promise.allSettled(work))
    if (outcome.status === "rejected") throw outcome.reason;
}
