/** Calls that wait for something to happen, by what they wait for. */
export class Waiters {
  readonly #waiting = new Map<string, Set<() => void>>();

  /** Settles when the event happens, or after `waitMs`. */
  wait(event: string, waitMs: number): Promise<void> {
    const calls = this.#waiting.get(event) ?? new Set();
    this.#waiting.set(event, calls);
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        calls.delete(wake);
        if (calls.size === 0) this.#waiting.delete(event);
        resolve();
      };
      const timer = setTimeout(wake, waitMs);
      calls.add(wake);
    });
  }

  wake(event: string): void {
    for (const wake of this.#waiting.get(event) ?? []) wake();
  }

  wakeAll(): void {
    for (const event of this.#waiting.keys()) this.wake(event);
  }
}
