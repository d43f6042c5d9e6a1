import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { TYPING_PAUSE_MS, useAnswer } from "../answer.ts";
import { anyone } from "../service.ts";
import { Digest } from "../ui/digest.tsx";
import { Button, Choice, TextField } from "../ui/fields.tsx";
import { curl } from "../ui/snippet.tsx";
import { Answered, Empty } from "../ui/states.tsx";
import { titlesOf } from "../words.ts";
import { Part } from "./part.tsx";
import { STORIES, type Story } from "./stories.ts";

type Known = Story["known"];

function Before({ known, onChange }: { known: Known; onChange: (known: Known) => void }): VNode {
  const nextId = `m${Number(known.at(-1)?.id.slice(1) ?? 0) + 1}`;
  return (
    <>
      <div class="spread">
        <h3 class="step">Memory before</h3>
        <Button look="quiet" onClick={() => onChange([...known, { id: nextId, unit: "" }])}>
          Add a memory
        </Button>
      </div>
      <ul class="known">
        {known.map((memory, at) => (
          <li key={memory.id}>
            <code>{memory.id}</code>
            <TextField
              bare
              rows={1}
              label={`Text of ${memory.id}`}
              placeholder="One short fact"
              value={memory.unit}
              onChange={(unit) => onChange(known.with(at, { ...memory, unit }))}
            />
            <Button
              look="icon"
              label={`Remove ${memory.id}`}
              onClick={() => onChange(known.toSpliced(at, 1))}
            >
              ×
            </Button>
          </li>
        ))}
      </ul>
    </>
  );
}

export function Metabolism(): VNode {
  const [chosen, setChosen] = useState<keyof typeof STORIES>("acquisition");
  const [story, setStory] = useState<Story>(STORIES.acquisition);

  const request = {
    existing_memory_json: { nodes: story.known.filter(({ unit }) => unit.trim()) },
    new_information: story.news,
  };
  const answer = useAnswer(
    request,
    async (signal) => {
      if (!story.news.trim()) return null;
      const before = request.existing_memory_json.nodes.map(({ id }) => id);
      return { reply: await anyone.metabolize(request, { signal }), before };
    },
    TYPING_PAUSE_MS,
  );

  function choose(name: keyof typeof STORIES): void {
    setChosen(name);
    setStory(STORIES[name]);
  }

  return (
    <Part
      id="metabolism"
      lead="New information is digested into short facts. What they contradict is retired but never lost, and what follows from them is worked out. It needs no model."
      suggestion="pick the move, and see which memory survives it."
      curl={curl("metabolize", request)}
    >
      <div class="panes">
        <div class="pane">
          <Before known={story.known} onChange={(known) => setStory({ ...story, known })} />
        </div>
        <div class="pane">
          <div class="spread">
            <h3 class="step">New information</h3>
            <Choice
              bare
              label="Example story"
              options={titlesOf(STORIES)}
              value={chosen}
              onChange={choose}
            />
          </div>
          <TextField
            bare
            rows={3}
            label="New information"
            value={story.news}
            onChange={(news) => setStory({ ...story, news })}
          />
        </div>
      </div>
      <div class="pane result">
        <h3 class="step">Memory after</h3>
        <Answered answer={answer}>
          {(after) =>
            after ? (
              <Digest {...after} />
            ) : (
              <Empty title="Nothing to digest">
                <p>Type something that the agent has heard, or pick an example.</p>
              </Empty>
            )
          }
        </Answered>
      </div>
    </Part>
  );
}
