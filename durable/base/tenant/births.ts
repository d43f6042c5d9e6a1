/** The readers who wait for nodes that have yet to be made. */
export class Births {
  readonly #waiting = new Map<string, Set<() => void>>();

  /** Settles when the node is announced, or after `waitMs`. */
  wait(node: string, waitMs: number): Promise<void> {
    const readers = this.#waiting.get(node) ?? new Set();
    this.#waiting.set(node, readers);
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        readers.delete(wake);
        if (readers.size === 0) this.#waiting.delete(node);
        resolve();
      };
      const timer = setTimeout(wake, waitMs);
      readers.add(wake);
    });
  }

  announce(node: string): void {
    for (const wake of this.#waiting.get(node) ?? []) wake();
  }

  endAll(): void {
    for (const node of this.#waiting.keys()) this.announce(node);
  }
}
