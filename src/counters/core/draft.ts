import { LIMITS, tooLarge } from "../../base/core/limits.ts";
import { quoted } from "../../base/core/text/fold.ts";
import { countedPositive, type Slot } from "./slot.ts";

/** One source's counted slots on one dimension, summed, so that no decision reads the slots. */
export interface Tally {
  dimension: string;
  source: string;
  /** The source as its key spells it, when this replica has seen that. */
  spelling: string;
  positive: number;
  negative: number;
  /** How many of its standing verdicts are `fail`. */
  failures: number;
}

/** Names hold no control characters, so the newline cannot be part of either. */
export function tallyKey({ dimension, source }: Pick<Tally, "dimension" | "source">): string {
  return `${dimension}\n${source}`;
}

/** What a replica knows. Its slots may be too many for memory, so they are asked for. */
export interface Ledger {
  tallies: ReadonlyMap<string, Tally>;
  revoked: ReadonlySet<string>;
  /** Of these slots, the ones that are held, and the latest attempt of each of their reports. */
  held(wanted: readonly Slot[]): Slot[];
}

export const EMPTY_LEDGER: Ledger = { tallies: new Map(), revoked: new Set(), held: () => [] };

/** What to save: the new value of each slot and tally that changed, and new revocations. */
export interface Change {
  slots: Slot[];
  tallies: Tally[];
  revoked: string[];
}

export const NO_CHANGE: Change = { slots: [], tallies: [], revoked: [] };

/** The slots under one tally that this draft has seen. */
interface Column {
  tally: Tally;
  running: Map<string, Slot>;
  latest: Map<string, Slot>;
  earlier: Map<string, Slot>;
}

const covers = (held: Slot, { positive, negative, failed }: Slot): boolean =>
  held.positive >= positive && held.negative >= negative && (held.failed || !failed);

const attemptKey = (slot: Slot): string => `${slot.attempt}/${slot.id}`;

/** A change to a ledger in the making. The ledger is never touched, so a refusal costs nothing. */
export class Draft {
  readonly #ledger: Ledger;
  readonly #columns = new Map<string, Map<string, Column>>();
  readonly #changed: Slot[] = [];
  /** The ledger's slots that are not yet among those. */
  readonly #unchanged: Set<Slot>;
  readonly #touched = new Set<Tally>();
  readonly #revoked = new Set<string>();
  /** Each report asks for its column several times running. */
  #last: Column | undefined;

  /** `wanted` is every slot that will be asked about or joined. */
  constructor(ledger: Ledger, wanted: readonly Slot[]) {
    this.#ledger = ledger;
    this.#unchanged = new Set(ledger.held(wanted).map((slot) => ({ ...slot })));
    for (const slot of this.#unchanged) this.#file(this.#column(slot), slot, this.counted(slot));
  }

  #column({ dimension, source }: Slot): Column {
    const last = this.#last;
    if (last?.tally.dimension === dimension && last.tally.source === source) return last;
    let bySource = this.#columns.get(dimension);
    if (!bySource) {
      bySource = new Map();
      this.#columns.set(dimension, bySource);
    }
    let column = bySource.get(source);
    if (!column) {
      const held = this.#ledger.tallies.get(tallyKey({ dimension, source }));
      const tally = held
        ? { ...held }
        : { dimension, source, spelling: source, positive: 0, negative: 0, failures: 0 };
      column = { tally, running: new Map(), latest: new Map(), earlier: new Map() };
      bySource.set(source, column);
    }
    this.#last = column;
    return column;
  }

  /** `latest` is the slot that has counted for it so far. */
  #file(column: Column, slot: Slot, latest: Slot | undefined): void {
    if (latest && latest.attempt > slot.attempt) {
      column.earlier.set(attemptKey(slot), slot);
      return;
    }
    if (latest && latest.attempt < slot.attempt) column.earlier.set(attemptKey(latest), latest);
    (slot.running ? column.running : column.latest).set(slot.id, slot);
  }

  /** The slot that counts for this report, or for this replica's running total. */
  counted(slot: Slot): Slot | undefined {
    const column = this.#column(slot);
    return (slot.running ? column.running : column.latest).get(slot.id);
  }

  /** This very slot, if it is held. */
  find(slot: Slot): Slot | undefined {
    const counted = this.counted(slot);
    if (!counted || counted.attempt === slot.attempt) return counted;
    return this.#column(slot).earlier.get(attemptKey(slot));
  }

  /** Raises each half of the held slot to at least the given one's. The draft keeps the object. */
  join(slot: Slot, spelling?: string): void {
    const before = this.counted(slot);
    const held = before && this.find(slot);
    if (held && covers(held, slot)) return;
    const column = this.#column(slot);
    const counts = !before || before.attempt <= slot.attempt;
    if (counts && before) this.#count(column.tally, before, -1);
    if (held) {
      held.positive = Math.max(held.positive, slot.positive);
      held.negative = Math.max(held.negative, slot.negative);
      held.failed ||= slot.failed;
    } else {
      this.#file(column, slot, before);
    }
    if (counts) this.#count(column.tally, held ?? slot, 1);
    if (spelling) column.tally.spelling = spelling;
    this.#touched.add(column.tally);
    if (!held || this.#unchanged.delete(held)) this.#changed.push(held ?? slot);
  }

  #count(tally: Tally, slot: Slot, sign: number): void {
    // Revocation is for good, so these sums are never read again and need not stay in range.
    if (this.isRevoked(tally.source)) return;
    tally.positive += sign * countedPositive(slot);
    tally.negative += sign * slot.negative;
    if (slot.failed) tally.failures += sign;
    // Past this a sum rounds, and later attempts could bring it back under the limit, but wrong.
    if (Math.max(tally.positive, tally.negative) > Number.MAX_SAFE_INTEGER) {
      tooLarge(`The total of ${quoted(tally.source)}`, LIMITS.sourceTotal, "for one source");
    }
  }

  isRevoked(source: string): boolean {
    return this.#ledger.revoked.has(source) || this.#revoked.has(source);
  }

  revoke(source: string): void {
    if (!this.isRevoked(source)) this.#revoked.add(source);
  }

  /** The change, or a refusal if it would take the node past a limit. */
  finish(): Change {
    const tallies = [...this.#touched];
    if (this.#ledger.revoked.size + this.#revoked.size > LIMITS.revocations) {
      tooLarge("This node", LIMITS.revocations, "revoked sources");
    }
    if (tallies.length > 0) this.#checkTotals(tallies);
    return { slots: this.#changed, tallies, revoked: [...this.#revoked] };
  }

  #checkTotals(changed: Tally[]): void {
    // Most nodes are so far from every limit that adding up everything, some of it twice, shows it.
    const { tallies } = this.#ledger;
    let generous = 0;
    for (const each of [tallies.values(), changed]) {
      for (const tally of each) generous += tally.positive + tally.negative;
    }
    if (generous <= LIMITS.sourceTotal && tallies.size + changed.length <= LIMITS.tallies) return;

    const all = new Map(tallies);
    for (const tally of changed) all.set(tallyKey(tally), tally);
    if (all.size > LIMITS.tallies) {
      tooLarge("This node", LIMITS.tallies, "pairs of source and dimension", "Use more nodes.");
    }
    for (const half of ["positive", "negative"] as const) {
      const bySource = new Map<string, number>();
      let whole = 0;
      for (const { source, [half]: amount } of all.values()) {
        if (this.isRevoked(source)) continue;
        const total = (bySource.get(source) ?? 0) + amount;
        if (total > LIMITS.sourceTotal) {
          tooLarge(`The ${half} total of ${quoted(source)}`, LIMITS.sourceTotal, "for one source");
        }
        bySource.set(source, total);
        whole += amount;
      }
      if (!Number.isSafeInteger(whole)) {
        tooLarge(`The ${half} total`, Number.MAX_SAFE_INTEGER, "for one node");
      }
    }
  }
}
