import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { DEFAULT_POLICY } from "../../memory/core/shield/permission.ts";
import type { Policy } from "../../memory/core/shield/policy.ts";
import type { Verdict } from "../../memory/core/shield/request.ts";
import { TYPING_PAUSE_MS, useAnswer } from "../answer.ts";
import { anyone } from "../service.ts";
import { Choice, TextField } from "../ui/fields.tsx";
import { Levels, Permissions } from "../ui/policy.tsx";
import { curl } from "../ui/snippet.tsx";
import { Answered, Tag } from "../ui/states.tsx";
import { CONTEXTS } from "../words.ts";
import { CALLS, type Example, FOLDER, HOME, KNOWN } from "./calls.ts";
import { Examples, Part } from "./part.tsx";

function Ruling({ verdict: { decision, writes, message } }: { verdict: Verdict }): VNode {
  const otherwise =
    writes.length > 0 ? "The policy allows every write in it." : "It writes to no memory.";
  return (
    <>
      <div class={`verdict ${decision === "allow" ? "good" : "bad"}`} role="status">
        <strong>{decision === "allow" ? "Allowed" : "Refused"}</strong>
        <p>{message ?? otherwise}</p>
      </div>
      {writes.length > 0 && (
        <ul class="writes" aria-label="Writes found in the call">
          {writes.map(({ store, action, entry, allowed }) => (
            <li key={`${store} ${action} ${entry}`}>
              <Tag tone={allowed ? "good" : "bad"}>{action}</Tag>
              <span>
                {entry && <code>{entry}</code>} in the {store}
              </span>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

export function Shield(): VNode {
  const [call, setCall] = useState<Example>(CALLS.wipe);
  const [policy, setPolicy] = useState<Policy>({ ...DEFAULT_POLICY, folders: [FOLDER] });
  const { tool, input, context } = call;
  const fields = Object.entries(input);

  const request = {
    call: { tool, input },
    context: { kind: context },
    policy,
    home: HOME,
    cwd: HOME,
    known: KNOWN,
  };
  const answer = useAnswer(
    request,
    async (signal) => ({ verdict: await anyone.judge(request, { signal }), policy, context }),
    { pauseMs: TYPING_PAUSE_MS },
  );

  return (
    <Part
      id="shield"
      lead="Before an agent's tool call runs, the shield parses it, finds the writes to memory, and judges each by what it touches and where the agent was asked."
      suggestion="pick the correction, then move it to a shared chat."
      curl={curl("judge", request)}
    >
      <div class="panes">
        <div class="pane">
          <h3 class="step">Tool call</h3>
          <Examples label="Example call" examples={Object.values(CALLS)} onChoose={setCall} />
          <div class={fields.length > 1 ? "pairs" : undefined}>
            {fields.map(([name, value]) => (
              <TextField
                key={name}
                code
                label={`${tool} · ${name}`}
                rows={fields.length > 1 ? undefined : 2}
                value={value}
                onChange={(text) => setCall({ ...call, input: { ...input, [name]: text } })}
              />
            ))}
          </div>
          <small>
            In ~/memory: {KNOWN.map(({ name, store }) => `${name} (${store})`).join(", ")}.
          </small>
          <h3 class="step">Context</h3>
          <Choice
            bare
            label="Context"
            options={CONTEXTS}
            value={context}
            onChange={(context) => setCall({ ...call, context })}
          />
          <h3 class="step">Policy: what agents may do</h3>
          <Levels policy={policy} onChange={(change) => setPolicy({ ...policy, ...change })} />
        </div>
        <div class="pane result">
          <h3 class="step">Verdict</h3>
          <Answered answer={answer}>
            {({ verdict, policy, context }) => (
              <>
                <Ruling verdict={verdict} />
                <Permissions policy={policy} call={{ context, writes: verdict.writes }} />
              </>
            )}
          </Answered>
        </div>
      </div>
    </Part>
  );
}
