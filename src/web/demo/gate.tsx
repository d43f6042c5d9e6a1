import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { spellings } from "../../core/fusion/definition.ts";
import { basisFromPrompt } from "../../core/fusion/prompt/basis.ts";
import { counted } from "../../core/text/counted.ts";
import { TYPING_PAUSE_MS, useAnswer } from "../answer.ts";
import { anyone } from "../service.ts";
import { Button, Form, TextField } from "../ui/fields.tsx";
import { curl } from "../ui/snippet.tsx";
import { Bars, Decision } from "../ui/standing.tsx";
import { Answered } from "../ui/states.tsx";
import { listed, numberIn } from "../words.ts";
import { Part } from "./part.tsx";
import { Reports, type Row, reportOf, verdictsOf } from "./reports.tsx";

const PROMPT = "Create a calculator app that supports add, subtract, multiply, and divide.";

const ROWS: Row[] = [
  { id: "test-1", basis: "add", delta: "2" },
  { id: "test-2", basis: "subtract", delta: "1" },
  { id: "test-3", basis: "multiply", delta: "2" },
  { id: "bug-7", basis: "multiply", delta: "-1" },
  { id: "test-4", basis: "divide", delta: "1" },
  { id: "test-1", basis: "add", delta: "2" },
  { id: "stars", basis: "horoscope", delta: "99" },
  { id: "paste", basis: "", delta: "", text: "Alice was beginning to get very tired of sitting…" },
].map((row, key) => ({ key, ...row }));

function Basis({
  basis,
  onChange,
}: {
  basis: string[];
  onChange: (basis: string[]) => void;
}): VNode {
  const [typed, setTyped] = useState("");

  function add(): void {
    onChange([...spellings([...basis, ...listed(typed)]).values()]);
    setTyped("");
  }

  return (
    <>
      <ul class="chips" aria-label="Basis">
        {basis.map((dimension, at) => (
          <li key={dimension}>
            {dimension}
            <Button
              look="icon"
              label={`Remove ${dimension}`}
              onClick={() => onChange(basis.toSpliced(at, 1))}
            >
              ×
            </Button>
          </li>
        ))}
      </ul>
      <Form class="joined" onSubmit={add}>
        <TextField
          bare
          label="Another dimension"
          placeholder="Another dimension"
          value={typed}
          onChange={setTyped}
        />
        <Button>Add</Button>
      </Form>
    </>
  );
}

export function Gate(): VNode {
  const [prompt, setPrompt] = useState({ text: PROMPT, hasList: true });
  const [task, setTask] = useState(() => basisFromPrompt(PROMPT));
  const [rules, setRules] = useState({ threshold: "", least: "1" });
  const [rows, setRows] = useState(ROWS);
  const nextKey = useRef(ROWS.length);

  // Derived here and not by the service, where each half-typed sentence would be a refusal.
  function editPrompt(text: string): void {
    try {
      setTask(basisFromPrompt(text));
      setPrompt({ text, hasList: true });
    } catch {
      setPrompt({ text, hasList: false });
    }
  }

  function addReport(): void {
    const key = nextKey.current++;
    setRows([...rows, { key, id: `test-${key + 1}`, basis: task.basis[0] ?? "", delta: "1" }]);
  }

  const request = {
    ...task,
    threshold: numberIn(rules.threshold),
    min_per_basis: numberIn(rules.least),
    reports: rows.map(reportOf),
  };
  const answer = useAnswer(
    [request, rows],
    async (signal) => {
      const reply = await anyone.fuse(request, { signal });
      return { reply, verdicts: verdictsOf(rows, reply) };
    },
    TYPING_PAUSE_MS,
  );

  return (
    <Part
      id="gate"
      lead="A task's requirements are its basis. Agents send evidence for and against, and only what is on the basis counts towards shipping."
      suggestion="set the delta on divide to −1, then see if the horoscope can rescue it."
      curl={`${curl("deriveBasis", { prompt: prompt.text })}\n${curl("fuse", request)}`}
    >
      <div class="panes gate">
        <div class="pane">
          <h3 class="step">Prompt</h3>
          <TextField
            bare
            label="Prompt"
            rows={3}
            value={prompt.text}
            hint={
              prompt.hasList
                ? undefined
                : "No requirements found, so the basis stays. List them: “that supports a, b and c”."
            }
            onChange={editPrompt}
          />
          <h3 class="step">Basis</h3>
          <Basis basis={task.basis} onChange={(basis) => setTask({ ...task, basis })} />
          <div class="pairs">
            <TextField
              type="number"
              label="Threshold"
              placeholder={String(task.basis.length)}
              value={rules.threshold}
              onChange={(threshold) => setRules({ ...rules, threshold })}
            />
            <TextField
              type="number"
              label="Least on each"
              placeholder="any"
              value={rules.least}
              onChange={(least) => setRules({ ...rules, least })}
            />
          </div>
        </div>
        <div class="pane">
          <div class="spread">
            <h3 class="step">Reports</h3>
            <Button look="quiet" onClick={addReport}>
              Add a report
            </Button>
          </div>
          <Reports
            rows={rows}
            verdicts={answer.error ? undefined : answer.value?.verdicts}
            onChange={setRows}
          />
        </div>
        <div class="pane result">
          <h3 class="step">Decision</h3>
          <Answered answer={answer}>
            {({ reply }) => (
              <>
                <Decision standing={reply} />
                <Bars
                  label="Evidence by dimension"
                  totals={reply.pn_counter}
                  missing={reply.missing_basis}
                />
                <small>
                  {counted(reply.accepted.length, "report")} counted, {reply.ignored.length}{" "}
                  ignored.
                </small>
              </>
            )}
          </Answered>
        </div>
      </div>
    </Part>
  );
}
