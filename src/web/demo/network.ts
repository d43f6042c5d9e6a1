// Replicas that each keep the same evidence twice: in the service's own counter, and in the
// last-writer-wins register that a shared key-value store would give them.

import { randomHex } from "../../base/core/random.ts";
import {
  type Counter,
  emptyCounter,
  mergeCounters,
  updateCounter,
} from "../../counters/core/counter.ts";
import { parseSlotKey } from "../../counters/core/records/slot.ts";

export const DIMENSION = "tests";

export interface Evidence {
  id: string;
  delta: number;
}

/** A real one holds only the total. This one keeps what went into it, to show what was lost. */
interface Register {
  writtenAt: number;
  evidence: Evidence[];
}

export interface Holdings {
  counter: Counter;
  register: Register;
}

export interface Replica extends Holdings {
  name: string;
  connected: boolean;
}

export interface Network {
  /** A durable node never forgets a slot, so each run of the demo merges into one of its own. */
  node: string;
  replicas: Replica[];
  /** Every report once, however often it was delivered. */
  sent: Evidence[];
  clock: number;
}

export function total(evidence: Evidence[]): number {
  return evidence.reduce((sum, { delta }) => sum + delta, 0);
}

/** The reports that have a slot in a counter. */
export function heldBy({ positive, negative }: Counter, sent: Evidence[]): Evidence[] {
  const ids = new Set(
    Object.keys({ ...positive, ...negative }).map((key) => parseSlotKey(key)?.id),
  );
  return sent.filter(({ id }) => ids.has(id));
}

export function merged(all: Holdings[]): Holdings {
  return all.reduce((a, b) => ({
    counter: mergeCounters(a.counter, b.counter),
    register: b.register.writtenAt > a.register.writtenAt ? b.register : a.register,
  }));
}

function gossip(network: Network): Network {
  const connected = network.replicas.filter((replica) => replica.connected);
  if (connected.length === 0) return network;
  const shared = merged(connected);
  const replicas = network.replicas.map((each) => (each.connected ? { ...each, ...shared } : each));
  return { ...network, replicas };
}

export function deliver(network: Network, to: string, evidence: Evidence): Network {
  const clock = network.clock + 1;
  const hear = (replica: Replica): Replica => ({
    ...replica,
    counter: updateCounter(replica.counter, replica.name, { ...evidence, basis: DIMENSION }, clock),
    register: { writtenAt: clock, evidence: [...replica.register.evidence, evidence] },
  });
  const replicas = network.replicas.map((each) => (each.name === to ? hear(each) : each));
  return gossip({ ...network, replicas, clock });
}

export function report(network: Network, to: string, delta: number): Network {
  const evidence = { id: `r${network.sent.length + 1}`, delta };
  return deliver({ ...network, sent: [...network.sent, evidence] }, to, evidence);
}

export function setConnected(network: Network, names: string[], connected: boolean): Network {
  const replicas = network.replicas.map((each) =>
    names.includes(each.name) ? { ...each, connected } : each,
  );
  return gossip({ ...network, replicas });
}

/** One replica is cut off, misses two failures, and then writes last. */
export function workedExample(): Network {
  const empty: Holdings = { counter: emptyCounter(), register: { writtenAt: 0, evidence: [] } };
  const replicas = ["Dublin", "Virginia", "Tokyo"].map((name) => ({
    name,
    connected: true,
    ...empty,
  }));
  let network: Network = { node: `counter-demo-${randomHex(3)}`, replicas, sent: [], clock: 0 };
  network = report(network, "Dublin", 1);
  network = report(network, "Virginia", 1);
  network = setConnected(network, ["Tokyo"], false);
  network = report(network, "Dublin", -1);
  network = report(network, "Virginia", -1);
  return report(network, "Tokyo", 1);
}
