import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { Choice } from "../ui/fields.tsx";
import { Snippet } from "../ui/snippet.tsx";
import { optionsOf } from "../words.ts";

export const PARTS = {
  gate: {
    name: "Gate",
    question: "Is it about the task?",
    promise: "Noise and repeats are set aside, each with its reason.",
  },
  counter: {
    name: "Counter",
    question: "Does it count exactly once?",
    promise: "Replicas can be cut off, and still agree afterwards.",
  },
  shield: {
    name: "Shield",
    question: "May this writer do that?",
    promise: "A message that talks an agent into a wipe gets a refusal.",
  },
  metabolism: {
    name: "Metabolism",
    question: "What does it make untrue?",
    promise: "New facts retire old ones, and what followed from them.",
  },
};

interface PartProps {
  id: keyof typeof PARTS;
  lead: string;
  /** One edit that shows the point. */
  suggestion: string;
  curl: string;
  curlTitle?: string;
  children: ComponentChildren;
}

export function Part({ id, lead, suggestion, curl, curlTitle, children }: PartProps): VNode {
  const { name, question } = PARTS[id];
  return (
    <section class="part" id={id} aria-label={name}>
      <header>
        <h2>
          <span>{name}</span> {question}
        </h2>
        <p>
          {lead} <em>Try it: {suggestion}</em>
        </p>
      </header>
      <div class="bench">
        {children}
        <details>
          <summary>The same with curl</summary>
          <Snippet title={curlTitle ?? "No key is needed"} text={curl} />
        </details>
      </div>
    </section>
  );
}

interface ExamplesProps<Example> {
  label: string;
  /** The first is chosen at the start. */
  examples: Example[];
  onChoose: (example: Example) => void;
}

export function Examples<Example extends { title: string }>(props: ExamplesProps<Example>): VNode {
  const { label, examples, onChoose } = props;
  const titles = examples.map(({ title }) => title);
  const [chosen, setChosen] = useState(titles[0] ?? "");

  function choose(title: string): void {
    setChosen(title);
    onChoose(examples[titles.indexOf(title)] as Example);
  }
  return <Choice bare label={label} options={optionsOf(titles)} value={chosen} onChange={choose} />;
}
