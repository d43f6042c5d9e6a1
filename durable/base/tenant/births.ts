/** The readers who wait for members that have yet to be made. */
export class Births {
  readonly #waiting = new Map<string, Set<() => void>>();

  /** Settles when the member is announced, or after `waitMs`. */
  wait(member: string, waitMs: number): Promise<void> {
    const readers = this.#waiting.get(member) ?? new Set();
    this.#waiting.set(member, readers);
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        readers.delete(wake);
        if (readers.size === 0) this.#waiting.delete(member);
        resolve();
      };
      const timer = setTimeout(wake, waitMs);
      readers.add(wake);
    });
  }

  announce(member: string): void {
    for (const wake of this.#waiting.get(member) ?? []) wake();
  }

  endAll(): void {
    for (const member of this.#waiting.keys()) this.announce(member);
  }
}
