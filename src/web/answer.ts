// Asking the service from a component: reads that follow their input, and writes on demand.
import { useEffect, useRef, useState } from "preact/hooks";

export interface Answer<Value> {
  /** The latest there is. It stays while the next is asked for, so that nothing flickers. */
  value: Value | undefined;
  error: Error | undefined;
  pending: boolean;
  retry: () => void;
}

/** Long enough that a typed word is one request, since callers without a key are rate-limited. */
export const TYPING_PAUSE_MS = 300;

/** Asks at once, and again whenever `question` has changed and then rested for `pauseMs`. */
export function useAnswer<Value>(
  question: unknown,
  ask: (signal: AbortSignal) => Promise<Value>,
  pauseMs = 0,
): Answer<Value> {
  const [tries, setTries] = useState(0);
  const [last, setLast] = useState<{ asked?: string; value?: Value; error?: Error }>({});
  const asked = JSON.stringify([question, tries]);
  const latest = useRef({ ask, wait: 0 });
  latest.current = { ask, wait: last.asked === undefined ? 0 : pauseMs };

  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    const timer = setTimeout(async () => {
      try {
        const value = await latest.current.ask(signal);
        if (!signal.aborted) setLast({ asked, value });
      } catch (error) {
        if (!signal.aborted) setLast(({ value }) => ({ asked, value, error: error as Error }));
      }
    }, latest.current.wait);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [asked]);

  const retry = (): void => setTries(tries + 1);
  return { value: last.value, error: last.error, pending: last.asked !== asked, retry };
}

export interface Action {
  /** Does the work, unless earlier work is still under way: a double click writes once. */
  run: (work: () => Promise<unknown>) => Promise<void>;
  error: Error | undefined;
  busy: boolean;
}

export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const running = useRef(false);

  async function run(work: () => Promise<unknown>): Promise<void> {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error: error as Error });
    } finally {
      running.current = false;
    }
  }
  return { run, error: state.error, busy: state.busy };
}
