import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { memoryNumber } from "../../memory/core/space/ids.ts";
import { TYPING_PAUSE_MS, useAnswer } from "../answer.ts";
import { anyone } from "../service.ts";
import { Digest } from "../ui/digest.tsx";
import { Button, Remove, TextField } from "../ui/fields.tsx";
import { curl } from "../ui/snippet.tsx";
import { Answered, Empty } from "../ui/states.tsx";
import { Examples, Part } from "./part.tsx";
import { STORIES, type Story } from "./stories.ts";

type Known = Story["known"];

function Before({ known, onChange }: { known: Known; onChange: (known: Known) => void }): VNode {
  const nextId = `m${Math.max(0, ...known.map(({ id }) => memoryNumber(id))) + 1}`;
  return (
    <>
      <h3 class="step">Memory before</h3>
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
            <Remove what={memory.id} onClick={() => onChange(known.toSpliced(at, 1))} />
          </li>
        ))}
      </ul>
      <Button onClick={() => onChange([...known, { id: nextId, unit: "" }])}>Add a memory</Button>
    </>
  );
}

export function Metabolism(): VNode {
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
    { pauseMs: TYPING_PAUSE_MS },
  );

  const after = answer.pending ? undefined : answer.value?.reply.updated_memory_graph.nodes;

  function carryOn(): void {
    const active = after?.filter(({ status }) => status === "ACTIVE") ?? [];
    // The retired memories stay behind, and their ids may be given out again.
    setStory({ ...story, known: active.map((memory) => ({ ...memory, links: [] })), news: "" });
  }

  return (
    <Part
      id="metabolism"
      lead="New information is digested into short facts. What they contradict is retired but never lost, and what follows from them is worked out. It needs no model, so it misses updates that take knowledge of the world, such as that a vegan eats no cheese."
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
            <Examples label="Example story" examples={Object.values(STORIES)} onChoose={setStory} />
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
        <div class="spread">
          <h3 class="step">Memory after</h3>
          {answer.value && (
            <Button look="quiet" disabled={!after} onClick={carryOn}>
              Carry on from here
            </Button>
          )}
        </div>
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
