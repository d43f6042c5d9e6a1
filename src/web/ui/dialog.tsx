import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useAction } from "../answer.ts";
import { Button } from "./fields.tsx";
import { Problem } from "./states.tsx";

interface DialogProps {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

/** Open for as long as it is drawn. The browser holds the focus inside, and closes it on Escape. */
export function Dialog({ title, onClose, children }: DialogProps): VNode {
  const id = useId();
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    // Closing it, unlike only removing it, gives the focus back to what opened it.
    return () => dialog?.close();
  }, []);
  return (
    <dialog ref={element} aria-labelledby={id} onClose={onClose}>
      <div class="stack">
        <h2 id={id}>{title}</h2>
        {children}
      </div>
    </dialog>
  );
}

/** Cancel comes first, so that where there are no fields it has the focus, and Enter is safe. */
export function Answers({
  onCancel,
  children,
}: {
  onCancel: () => void;
  children?: ComponentChildren;
}): VNode {
  return (
    <div class="row answers">
      <Button onClick={onCancel}>Cancel</Button>
      {children}
    </div>
  );
}

/** Ends a dialog whose form has given way to its result, and takes the focus that the form had. */
export function Done({ onClose }: { onClose: () => void }): VNode {
  const row = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => row.current?.querySelector("button")?.focus({ preventScroll: true }), []);
  return (
    <div ref={row} class="row answers">
      <Button look="primary" onClick={onClose}>
        Done
      </Button>
    </div>
  );
}

interface ConfirmProps {
  verb: string;
  /** What the verb acts on. */
  object: string;
  consequence: string;
  /** Red is kept for what cannot be taken back. */
  undoable?: boolean;
  onConfirm: () => Promise<unknown>;
}

function Question({
  verb,
  object,
  consequence,
  undoable,
  onConfirm,
  onClose,
}: ConfirmProps & { onClose: () => void }): VNode {
  const action = useAction();
  return (
    <Dialog title={`${verb} ${object}?`} onClose={onClose}>
      <p>{consequence}</p>
      <Problem error={action.error} />
      <Answers onCancel={onClose}>
        <Button
          look={undoable ? "primary" : "danger"}
          onClick={() => action.run(() => onConfirm().then(onClose))}
        >
          {verb}
        </Button>
      </Answers>
    </Dialog>
  );
}

/** A button for something destructive, which asks first. */
export function Confirm(props: ConfirmProps): VNode {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button label={`${props.verb} ${props.object}`} onClick={() => setAsking(true)}>
        {props.verb}
      </Button>
      {asking && <Question {...props} onClose={() => setAsking(false)} />}
    </>
  );
}
