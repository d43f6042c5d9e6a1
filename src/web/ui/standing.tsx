// A node's decision, and its evidence as bars: against to the left of the axis, for to the right.
import type { VNode } from "preact";
import { counted } from "../../base/core/text/counted.ts";
import {
  type NodeView,
  netTotals,
  type Standing,
  type Totals,
  tellsOfFailure,
} from "../../counters/core/decision.ts";
import { demandOf } from "../../counters/core/definition.ts";
import { figure, signed } from "../words.ts";
import { Capped } from "./capped.tsx";
import { Meter } from "./meter.tsx";

function Reasons({ title, reasons }: { title: string; reasons: string[] }): VNode | null {
  if (reasons.length === 0) return null;
  return (
    <>
      <b>{title}</b>
      <Capped items={reasons} class="">
        {(reason) => <li key={reason}>{reason}</li>}
      </Capped>
    </>
  );
}

/** The decision, and beside it the evidence on each dimension. */
export function Decision({ standing }: { standing: Standing & Partial<NodeView> }): VNode {
  const { decision, score, threshold, coverage_score, basis, waiting_for } = standing;
  const objections = Object.entries(standing.sources ?? {}).flatMap(([source, { negative }]) =>
    Object.entries(negative)
      .filter(([, amount]) => amount > 0)
      .map(([dimension, amount]) => `${source}, ${figure(-amount)} on ${dimension}`),
  );
  return (
    <>
      <div class={`verdict ${decision === "ship" ? "good" : "warn"}`} role="status">
        <strong>{decision === "ship" ? "Ship" : "Wait"}</strong>
        <p>
          Score {figure(score)}, threshold {figure(threshold)}. Evidence on {coverage_score} of{" "}
          {counted(basis.length, "dimension")}.
        </p>
        <Reasons title="Blocked" reasons={waiting_for.filter(tellsOfFailure)} />
        <Reasons
          title="Waiting for"
          reasons={waiting_for.filter((line) => !tellsOfFailure(line))}
        />
        <Reasons title="Against" reasons={objections} />
      </div>
      <Bars
        label="Evidence by dimension"
        totals={standing.pn_counter}
        missing={standing.missing_basis}
      />
    </>
  );
}

/** A counter's net total on each dimension, and what remains of its quota. */
export function Usage({ standing }: { standing: Standing }): VNode {
  return (
    <Capped items={netTotals(standing.pn_counter)} first={12} class="sources usage">
      {([dimension, net]) => {
        const quota = demandOf(standing.max_per_basis, dimension);
        return (
          <li key={dimension} class="card stack">
            {dimension}
            <strong>{figure(net)}</strong>
            {quota !== undefined && (
              <Meter
                label="Quota used"
                share={quota > 0 ? net / quota : 1}
                text={`${figure(demandOf(standing.remaining, dimension) ?? 0)} left of ${figure(quota)}`}
              />
            )}
          </li>
        );
      }}
    </Capped>
  );
}

/** How far the longest bars reach on each side. Charts that share it can be compared by eye. */
export interface Scale {
  positive: number;
  negative: number;
}

export function scaleOf(all: Totals[]): Scale {
  const most = (side: keyof Scale): number =>
    all.flatMap((totals) => Object.values(totals[side])).reduce((a, b) => Math.max(a, b), 1);
  return { positive: most("positive"), negative: most("negative") };
}

interface BarsProps {
  label: string;
  totals: Totals;
  /** The dimensions that have no report, as opposed to reports that add up to nothing. */
  missing?: string[];
  scale?: Scale;
}

export function Bars({ label, totals, missing = [], scale = scaleOf([totals]) }: BarsProps): VNode {
  const share = (amount: number): string =>
    `${(100 * amount) / (scale.positive + scale.negative)}%`;
  const axis = share(scale.negative);
  return (
    <ul class="bars" aria-label={label}>
      {Object.entries(totals.positive).map(([dimension, positive]) => {
        const negative = totals.negative[dimension] ?? 0;
        return (
          <li key={dimension}>
            <span>{dimension}</span>
            <svg role="img" aria-label={`${positive} for, ${negative} against`}>
              <title>{`${positive} for, ${negative} against`}</title>
              <rect
                class="against"
                x={share(scale.negative - negative)}
                width={share(negative)}
                y="3"
                height="14"
              />
              <rect class="for" x={axis} width={share(positive)} y="3" height="14" />
              <line x1={axis} x2={axis} y1="0" y2="20" />
            </svg>
            <b>{missing.includes(dimension) ? "none" : signed(positive - negative)}</b>
          </li>
        );
      })}
    </ul>
  );
}
