import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Policy as Rules } from "../../core/shield/policy.ts";
import { DEFAULT_SETTINGS, type Settings, type SettingsChange } from "../../core/space/settings.ts";
import { useAction } from "../answer.ts";
import { Button, Choice, Form, TextField } from "../ui/fields.tsx";
import { Levels, Permissions } from "../ui/policy.tsx";
import { Problem } from "../ui/states.tsx";
import { listed } from "../words.ts";
import { Heading } from "./heading.tsx";
import { ownsSpaces, useSession } from "./session.ts";
import type { Space } from "./space.ts";

const MODES = { block: "Refuse it", observe: "Let it run, and log it" };

/** The settings as they are typed. Lists go a line each, since a name may hold a comma. */
interface Draft {
  policy: Rules;
  sessions: string;
  lifespan: string;
  basis: string;
}

function draftOf({ policy, memory_lifespan, basis }: Settings): Draft {
  return {
    policy,
    sessions: policy.trusted_sessions.join("\n"),
    lifespan: memory_lifespan ?? "",
    basis: basis?.join("\n") ?? "",
  };
}

function changeOf({ policy, sessions, lifespan, basis }: Draft): SettingsChange {
  return {
    policy: { ...policy, trusted_sessions: listed(sessions, "\n") },
    memory_lifespan: lifespan.trim(),
    basis: listed(basis, "\n"),
  };
}

export function Policy({ space }: { space: Space }): VNode {
  const { client, me, refresh } = useSession();
  const [edits, setEdits] = useState<Partial<Draft>>({});
  // What the last save returned. It stands in until the space has been read again.
  const [saved, setSaved] = useState<{ settings: Settings; over: Space }>();
  const action = useAction();

  const current = saved?.over === space ? saved.settings : (space.view ?? DEFAULT_SETTINGS);
  const draft = { ...draftOf(current), ...edits };
  const edit = (change: Partial<Draft>): void => setEdits({ ...edits, ...change });
  const edited = Object.keys(edits).length > 0;
  const { policy } = draft;
  const editable = ownsSpaces(me);

  async function save(): Promise<void> {
    const settings = await client.configureSpace({ space: space.name, ...changeOf(draft) });
    setSaved({ settings, over: space });
    setEdits({});
    refresh();
  }

  return (
    <>
      <Heading
        title="Policy"
        about={`What agents may do in this space. ${editable ? "It does not bind an owner's key, except over MCP." : "Only the owner can change it."}`}
      />
      <Form onSubmit={() => action.run(save)}>
        <fieldset class="bench" disabled={!editable}>
          <div class="panes">
            <div class="pane">
              <h2>Shield</h2>
              <Levels policy={policy} onChange={(policy) => edit({ policy })} />
              <Choice
                label="When a write is not allowed"
                options={MODES}
                value={policy.mode}
                onChange={(mode) => edit({ policy: { ...policy, mode } })}
              />
              <TextField
                rows={1}
                label="Trusted shared chats"
                placeholder="None"
                hint="Their ids, one a line. They are judged as direct chats."
                value={draft.sessions}
                onChange={(sessions) => edit({ sessions })}
              />
            </div>
            <div class="pane result">
              <h2>What that allows</h2>
              <Permissions policy={policy} />
              {policy.mode === "observe" && (
                <p class="notice warn">The shield is only observing: these writes all run.</p>
              )}
            </div>
          </div>
          <div class="panes">
            <div class="pane">
              <h2>Gate</h2>
              <TextField
                rows={1}
                label="Basis"
                placeholder="Any topic"
                hint="One dimension a line. A fact that names none of them is ignored."
                value={draft.basis}
                onChange={(basis) => edit({ basis })}
              />
            </div>
            <div class="pane">
              <h2>Decay</h2>
              <TextField
                label="Lifespan"
                placeholder="Nothing decays"
                hint="Such as 30 days: how long a slowly decaying memory takes to lose half its confidence."
                value={draft.lifespan}
                onChange={(lifespan) => edit({ lifespan })}
              />
            </div>
          </div>
        </fieldset>
        <Problem error={action.error} />
        {editable && (
          <div class="row">
            <Button look="primary" disabled={!edited}>
              Save
            </Button>
            {edited && <Button onClick={() => setEdits({})}>Discard</Button>}
            <small role="status">{edited ? "Not saved yet." : saved && "Saved."}</small>
          </div>
        )}
      </Form>
    </>
  );
}
