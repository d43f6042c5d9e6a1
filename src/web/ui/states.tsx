// What stands in a result's place while there is none. Each says what to do.
import type { ComponentChildren, VNode } from "preact";
import { type ErrorCode, MemoryFusionError } from "../../client/index.ts";
import type { Answer } from "../answer.ts";
import { Button } from "./fields.tsx";

export type Tone = "good" | "bad" | "warn" | "plain" | "accent";

export function Tag({
  tone = "plain",
  children,
}: {
  tone?: Tone;
  children: ComponentChildren;
}): VNode {
  return <span class={`tag ${tone}`}>{children}</span>;
}

export function Empty({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children}
    </div>
  );
}

/** The service's own refusals say what to do. These are written for programs, or not by it. */
const ADVICE: Partial<Record<ErrorCode, string>> = {
  unavailable: "The service did not answer. Check that it is running, and try again.",
  unauthorized: "The service no longer accepts this key. Sign out, and sign in with another.",
};

const PASSING: readonly ErrorCode[] = ["unavailable", "rate_limited", "internal"];

export function Problem({ error, retry }: { error?: Error; retry?: () => void }): VNode | null {
  if (!error) return null;
  const code = error instanceof MemoryFusionError ? error.code : "internal";
  return (
    <div class="notice bad" role="alert">
      <p>{ADVICE[code] ?? error.message}</p>
      {retry && PASSING.includes(code) && <Button onClick={retry}>Try again</Button>}
    </div>
  );
}

interface AnsweredProps<Value> {
  answer: Answer<Value>;
  children: (value: Value) => ComponentChildren;
}

/** An old value is never shown beside an error: it would pass for the answer to the new input. */
export function Answered<Value>({ answer, children }: AnsweredProps<Value>): VNode {
  const { value, error, pending, retry } = answer;
  if (error) return <Problem error={error} retry={retry} />;
  if (value === undefined) {
    return (
      <p class="loading" role="status" aria-busy>
        Asking the service… <span>If this lasts, check that it is running, and reload.</span>
      </p>
    );
  }
  return (
    <div class="stack" aria-busy={pending}>
      {children(value)}
    </div>
  );
}
