// The gate's reports as rows to edit, each with what became of it.
import type { VNode } from "preact";
import type { Receipt } from "../../counters/core/receipt.ts";
import type { Report } from "../../counters/core/report.ts";
import { Button, TextField } from "../ui/fields.tsx";
import { Tag } from "../ui/states.tsx";
import { inLabels, numberIn, REASONS } from "../words.ts";

/** A report as it is being typed. */
export interface Row {
  key: number;
  id: string;
  basis: string;
  delta: string;
  text?: string;
  source?: string;
}

export function reportOf({ id, basis, delta, text, source }: Row, at: number): Report {
  const amount = numberIn(delta, `The delta of report ${at + 1}`);
  return { id: id || undefined, basis: basis || undefined, delta: amount, text, source };
}

function Outcome({ receipt }: { receipt: Receipt }): VNode {
  if (receipt.accepted) return <Tag tone="good">accepted</Tag>;
  return (
    <>
      <Tag>ignored</Tag>{" "}
      <small title={receipt.reason}>
        {REASONS[receipt.reason] ?? inLabels(receipt.detail ?? receipt.reason)}
      </small>
    </>
  );
}

interface ReportsProps {
  rows: Row[];
  receipts: Map<number | undefined, Receipt> | undefined;
  onChange: (rows: Row[]) => void;
}

export function Reports({ rows, receipts, onChange }: ReportsProps): VNode {
  return (
    <ol class="reports" aria-label="Reports">
      <li aria-hidden>
        <small>Id</small>
        <small>Dimension</small>
        <small>Delta</small>
      </li>
      {rows.map((row, at) => {
        const edit = (change: Partial<Row>): void => onChange(rows.with(at, { ...row, ...change }));
        const receipt = receipts?.get(row.key);
        const name = `report ${at + 1}`;
        return (
          <li key={row.key} class={receipt?.accepted === false ? "ignored" : undefined}>
            <TextField
              bare
              code
              label={`Id of ${name}`}
              value={row.id}
              onChange={(id) => edit({ id })}
            />
            <TextField
              bare
              label={`Dimension of ${name}`}
              placeholder="none"
              list="dimensions"
              value={row.basis}
              onChange={(basis) => edit({ basis })}
            />
            <TextField
              bare
              label={`Delta of ${name}`}
              placeholder="1"
              value={row.delta}
              onChange={(delta) => edit({ delta })}
            />
            <span class="outcome">{receipt && <Outcome receipt={receipt} />}</span>
            <Button
              look="icon"
              label={`Remove ${name}`}
              onClick={() => onChange(rows.toSpliced(at, 1))}
            >
              ×
            </Button>
            {row.text && <q>{row.text}</q>}
          </li>
        );
      })}
    </ol>
  );
}
