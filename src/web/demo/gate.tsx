import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { outcomeOf, unwrap } from "../../base/core/errors.ts";
import { counted } from "../../base/core/text/counted.ts";
import { spellings } from "../../counters/core/definition.ts";
import { receiptsOf } from "../../counters/core/trace.ts";
import { basisFromPrompt } from "../../demo/core/prompt/basis.ts";
import { TYPING_PAUSE_MS, useAnswer } from "../answer.ts";
import { anyone } from "../service.ts";
import { Button, Choice, Form, Remove, TextField, useField, useTyped } from "../ui/fields.tsx";
import { curl } from "../ui/snippet.tsx";
import { Decision } from "../ui/standing.tsx";
import { Answered, Empty } from "../ui/states.tsx";
import { inLabels, listed, numberIn, RULE_LABELS } from "../words.ts";
import { Part } from "./part.tsx";
import { Reports, type Row, reportOf } from "./reports.tsx";

const PROMPT = "Create a calculator app that supports add, subtract, multiply, and divide.";

const ROWS: Row[] = [
  { id: "test-1", basis: "add", delta: "2" },
  { id: "test-2", basis: "subtract", delta: "1" },
  { id: "test-3", basis: "multiply", delta: "2" },
  { id: "bug-7", basis: "multiply", delta: "-1", source: "qa" },
  { id: "test-4", basis: "divide", delta: "1" },
  { id: "test-1", basis: "add", delta: "2" },
  { id: "stars", basis: "horoscope", delta: "99" },
  { id: "paste", basis: "", delta: "", text: "Alice was beginning to get very tired of sitting…" },
].map((row, key) => ({ key, ...row }));

const OBJECTIONS = { outvoted: "Can be outvoted", blocks: "Blocks" };

function Basis({
  basis,
  onChange,
}: {
  basis: string[];
  onChange: (basis: string[]) => void;
}): VNode {
  const another = useField();

  function add(): void {
    onChange([...spellings([...basis, ...listed(another.value)]).values()]);
    another.onChange("");
  }

  return (
    <>
      <ul class="row chips" aria-label="Basis">
        {basis.map((dimension, at) => (
          <li key={dimension}>
            {dimension}
            <Remove what={dimension} onClick={() => onChange(basis.toSpliced(at, 1))} />
          </li>
        ))}
      </ul>
      <Form class="joined" onSubmit={add}>
        <TextField bare label="Another dimension" placeholder="Another dimension" {...another} />
        <Button>Add</Button>
      </Form>
    </>
  );
}

export function Gate(): VNode {
  const { typed, bound } = useTyped({
    prompt: PROMPT,
    threshold: "",
    least: "",
    objection: "outvoted" as keyof typeof OBJECTIONS,
  });
  // Derived here and not by the service, where each half-typed sentence would be a refusal.
  const derived = useMemo(() => outcomeOf(() => basisFromPrompt(typed.prompt)), [typed.prompt]);
  const task = "value" in derived ? derived.value : { node: "task", basis: [] };

  // Edits by hand are kept apart from what the prompt gives, so that neither discards the other.
  const [{ added, removed }, setEdits] = useState({
    added: [] as string[],
    removed: [] as string[],
  });
  const all = [...spellings([...task.basis, ...added]).values()];
  const basis = all.filter((dimension) => !removed.includes(dimension));

  function editBasis(next: string[]): void {
    setEdits({
      added: next.filter((each) => added.includes(each) || !basis.includes(each)),
      removed: [...removed, ...basis].filter((each) => !next.includes(each)),
    });
  }

  // Until they are edited, the reports follow the prompt.
  const [ownRows, setRows] = useState<Row[]>();
  const passes = task.basis.map((basis, key) => ({
    key,
    id: `test-${key + 1}`,
    basis,
    delta: "1",
  }));
  const rows = ownRows ?? (task.node === "calculator" && task.basis[0] === "add" ? ROWS : passes);
  const pane = useRef<HTMLDivElement>(null);
  const [lastAdded, setLastAdded] = useState<Row>();

  function addReport(): void {
    const key = Math.max(-1, ...rows.map((row) => row.key)) + 1;
    const row = { key, id: `test-${key + 1}`, basis: "", delta: "1" };
    setRows([...rows, row]);
    setLastAdded(row);
  }
  useLayoutEffect(() => {
    if (lastAdded) pane.current?.querySelector<HTMLElement>("li:last-child [list]")?.focus();
  }, [lastAdded]);

  const request = outcomeOf(() => ({
    node: task.node,
    basis,
    threshold: numberIn(typed.threshold, "Threshold"),
    min_per_basis: numberIn(typed.least, RULE_LABELS.min_per_basis),
    max_against: typed.objection === "blocks" ? 0 : undefined,
    reports: rows.map(reportOf),
  }));
  const answer = useAnswer(
    [request, rows],
    async (signal) => {
      if (basis.length === 0) return null;
      const reply = await anyone.fuse(unwrap(request), { signal });
      return {
        reply,
        receipts: new Map(receiptsOf(reply).map((receipt, at) => [rows[at]?.key, receipt])),
      };
    },
    { pauseMs: TYPING_PAUSE_MS },
  );

  return (
    <Part
      id="gate"
      lead="A task's requirements are its basis. Agents send evidence for and against, and only what is on the basis counts towards shipping."
      suggestion="let an objection block, and see if the horoscope can outvote bug-7."
      curl={`${curl("deriveBasis", { prompt: typed.prompt })}\n${"value" in request ? curl("fuse", request.value) : ""}`}
    >
      <div class="panes gate">
        <div class="pane">
          <h3 class="step">Prompt</h3>
          <TextField
            bare
            label="Prompt"
            rows={3}
            hint={"error" in derived ? inLabels(derived.detail) : undefined}
            {...bound("prompt")}
          />
          <h3 class="step">Basis</h3>
          <Basis basis={basis} onChange={editBasis} />
          <div class="pairs">
            <TextField
              label="Threshold"
              placeholder={String(basis.length)}
              {...bound("threshold")}
            />
            <TextField label={RULE_LABELS.min_per_basis} placeholder="1" {...bound("least")} />
          </div>
          <Choice label="An objection" options={OBJECTIONS} {...bound("objection")} />
        </div>
        <div class="pane" ref={pane}>
          <div class="spread">
            <h3 class="step">Reports</h3>
            <Button
              look="quiet"
              disabled={rows.length + passes.length === 0}
              onClick={() => setRows(rows.length > 0 ? [] : undefined)}
            >
              {rows.length > 0 ? "Clear" : "Use examples"}
            </Button>
          </div>
          <Reports
            rows={rows}
            receipts={answer.late ? undefined : answer.value?.receipts}
            onChange={setRows}
          />
          <Button onClick={addReport}>Add a report</Button>
          <datalist id="dimensions">
            {basis.map((dimension) => (
              <option key={dimension} value={dimension} />
            ))}
          </datalist>
        </div>
        <div class="pane result">
          <h3 class="step">Decision</h3>
          <Answered answer={answer}>
            {(fused) =>
              fused ? (
                <>
                  <Decision standing={fused.reply} />
                  <small>
                    {counted(fused.reply.accepted.length, "report")} counted,{" "}
                    {fused.reply.ignored.length} ignored.
                  </small>
                </>
              ) : (
                <Empty title="No basis">List what is required, or add a dimension.</Empty>
              )
            }
          </Answered>
        </div>
      </div>
    </Part>
  );
}
