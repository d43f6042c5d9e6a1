import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { counted } from "../../base/core/text/counted.ts";
import { counterValue } from "../../counters/core/counter.ts";
import { Button } from "../ui/fields.tsx";
import { curl } from "../ui/snippet.tsx";
import { Tag } from "../ui/states.tsx";
import { figure, signed } from "../words.ts";
import {
  DIMENSION,
  deliver,
  type Evidence,
  type Holdings,
  heldBy,
  merged,
  type Network,
  type Replica,
  report,
  setConnected,
  total,
  workedExample,
} from "./network.ts";
import { Part } from "./part.tsx";
import { Quota } from "./quota.tsx";

/** A total, and the reports that went into it. */
interface Count {
  value: number;
  sent: Evidence[];
  held: Evidence[];
}

function countsOf(
  { counter, register }: Holdings,
  sent: Evidence[],
): Record<keyof Holdings, Count> {
  return {
    counter: { value: counterValue(counter), sent, held: heldBy(counter, sent) },
    register: { value: total(register.evidence), sent, held: register.evidence },
  };
}

interface TallyProps extends Count {
  name: string;
  /** What a report that is not held is called here. */
  absent: "not here" | "lost";
}

function timesHeld(held: Evidence[], { id }: Evidence): number {
  return held.filter((each) => each.id === id).length;
}

/** A total, and a token for every report sent, so that a gap shows. */
function Tally({ name, value, sent, held, absent }: TallyProps): VNode {
  return (
    <div class="tally">
      <small>{name}</small>
      <ul class="row" aria-label={`Reports in: ${name}`}>
        {sent.map((evidence) => {
          const times = timesHeld(held, evidence);
          const sign = evidence.delta > 0 ? "good" : "bad";
          const look = times > 0 ? sign : absent === "lost" ? "absent lost" : "absent";
          return (
            <li key={evidence.id} class={look} title={`Report ${evidence.id}`}>
              {signed(evidence.delta)}
              {times > 1 && <sup>×{times}</sup>}
              {times === 0 && <span class="unseen"> {absent}</span>}
            </li>
          );
        })}
      </ul>
      <output aria-label={name} aria-live="off">
        {figure(value)}
      </output>
    </div>
  );
}

interface ReplicaProps {
  replica: Replica;
  network: Network;
  onChange: (network: Network) => void;
}

function ReplicaCard({ replica, network, onChange }: ReplicaProps): VNode {
  const { name, connected } = replica;
  const { counter, register } = countsOf(replica, network.sent);
  const last = network.sent.at(-1) as Evidence;
  return (
    <section class={`pane replica ${connected ? "" : "cut"}`} aria-label={name}>
      <header class="row">
        <h3>{name}</h3>
        <Tag tone={connected ? "good" : "warn"}>{connected ? "connected" : "cut off"}</Tag>
        <Button look="quiet" onClick={() => onChange(setConnected(network, [name], !connected))}>
          {connected ? "Cut off" : "Reconnect"}
        </Button>
      </header>
      <Tally name="Counter" {...counter} absent="not here" />
      <Tally name="Register" {...register} absent="not here" />
      <div class="row">
        <Button onClick={() => onChange(report(network, name, 1))}>Pass +1</Button>
        <Button onClick={() => onChange(report(network, name, -1))}>Fail −1</Button>
        <Button onClick={() => onChange(deliver(network, name, last))}>Resend last</Button>
      </div>
    </section>
  );
}

function Outcome({ name, value, sent, held }: Omit<TallyProps, "absent">): VNode {
  const lost = sent.filter((evidence) => timesHeld(held, evidence) === 0).length;
  const repeated = sent.filter((evidence) => timesHeld(held, evidence) > 1).length;
  const faults = [
    lost > 0 && `${counted(lost, "report")} lost`,
    repeated > 0 && `${counted(repeated, "report")} counted more than once`,
  ].filter(Boolean);
  return (
    <div class="card outcome">
      <Tally name={name} value={value} sent={sent} held={held} absent="lost" />
      <p class={faults.length > 0 ? "bad" : "good"}>
        {faults.join(", ") || "Every report counted once"}
      </p>
    </div>
  );
}

export function Counter(): VNode {
  const [network, setNetwork] = useState(workedExample);
  const { replicas, sent } = network;
  const { counter, register } = countsOf(merged(replicas), sent);
  const apart = replicas.filter(({ connected }) => !connected).map(({ name }) => name);
  const merges = replicas.map((replica) => {
    const state = { crdt: "pn_counter", version: 1, basis: [DIMENSION], ...replica.counter };
    return curl("mergeNode", { node: network.node, state });
  });

  return (
    <Part
      id="counter"
      lead="Each report has its own slot in a PN-Counter, so replicas can merge in any order, any number of times. Beside it is the usual alternative: a register where the last write wins."
      suggestion="cut a replica off, give each side some evidence, and merge. Then use up the quota."
      curl={merges.join("\n")}
      curlTitle="Merges the three replicas into a durable node, with an owner key in $KEY"
    >
      <div class="replicas">
        {replicas.map((replica) => (
          <ReplicaCard
            key={replica.name}
            replica={replica}
            network={network}
            onChange={setNetwork}
          />
        ))}
      </div>
      <section class="pane result merged" aria-label="Merged">
        <div class="spread">
          <h3>
            {apart.length > 0 ? "If they merged now" : "Merged"}
            <small>
              {counted(sent.length, "report")} sent, which add up to {figure(total(sent))}
            </small>
          </h3>
          <div class="row">
            <Button look="quiet" onClick={() => setNetwork(workedExample())}>
              Start over
            </Button>
            <Button
              look="primary"
              disabled={apart.length === 0}
              onClick={() => setNetwork(setConnected(network, apart, true))}
            >
              Reconnect and merge
            </Button>
          </div>
        </div>
        <div class="outcomes" role="status">
          <Outcome name="PN-Counter" {...counter} />
          <Outcome name="Last write wins" {...register} />
        </div>
      </section>
      <Quota />
    </Part>
  );
}
