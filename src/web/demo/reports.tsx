// The gate's reports as rows to edit, each with what became of it.
import type { VNode } from "preact";
import type { Receipt } from "../../counters/core/receipt.ts";
import type { Report } from "../../counters/core/report.ts";
import { type Binding, Remove, TextField } from "../ui/fields.tsx";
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
        const bound = (field: "id" | "basis" | "delta"): Binding<string> => ({
          value: row[field],
          onChange: (value) => onChange(rows.with(at, { ...row, [field]: value })),
        });
        const receipt = receipts?.get(row.key);
        const name = `report ${at + 1}`;
        return (
          <li key={row.key} class={receipt?.accepted === false ? "ignored" : undefined}>
            <TextField bare code label={`Id of ${name}`} {...bound("id")} />
            <TextField
              bare
              label={`Dimension of ${name}`}
              placeholder="none"
              list="dimensions"
              {...bound("basis")}
            />
            <TextField bare label={`Delta of ${name}`} placeholder="1" {...bound("delta")} />
            <span class="outcome">{receipt && <Outcome receipt={receipt} />}</span>
            <Remove what={name} onClick={() => onChange(rows.toSpliced(at, 1))} />
            {row.text && <q>{row.text}</q>}
          </li>
        );
      })}
    </ol>
  );
}
