// The log of changes and refusals, where the owner finds what went wrong.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ChangeRecord } from "../../core/space/log.ts";
import { TYPING_PAUSE_MS } from "../answer.ts";
import { Button, Select, TextField } from "../ui/fields.tsx";
import { Empty, Tag } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { CONTEXTS, KINDS } from "../words.ts";
import { Heading } from "./heading.tsx";
import { Listed, useList } from "./list.tsx";
import { useSession } from "./session.ts";
import type { Space } from "./space.ts";
import { Undo, type Undoing } from "./undo.tsx";
import { Writes } from "./writes.tsx";

const PERIODS = {
  all: "Any time",
  hour: "The last hour",
  day: "The last day",
  week: "The last week",
};
const HOURS = { hour: 1, day: 24, week: 168 };

interface Filter {
  source: string;
  origin: string;
  period: keyof typeof PERIODS;
  /** Fixed when the period is chosen, so that the list, the preview and the undo agree. */
  since?: string;
}

const NO_FILTER: Filter = { source: "", origin: "", period: "all" };

function periodOf(period: Filter["period"]): Pick<Filter, "period" | "since"> {
  if (period === "all") return { period, since: undefined };
  return { period, since: new Date(Date.now() - HOURS[period] * 3_600_000).toISOString() };
}

interface RowProps {
  space: string;
  change: ChangeRecord;
  onFilter: (filter: Partial<Filter>) => void;
  onUndo: (undoing: Undoing) => void;
}

function Row({ space, change, onFilter, onUndo }: RowProps): VNode {
  const { id, at, kind, source, origin, context, session, outcome } = change;
  return (
    <li class="entry" aria-label={`Change ${id}`}>
      <code>{id}</code>
      <div class="change">
        <p>
          <Button
            look="link"
            label={`Show only changes by ${source}`}
            onClick={() => onFilter({ source })}
          >
            {source}
          </Button>{" "}
          {outcome === "refused" ? "was stopped by the shield" : KINDS[kind]}
          {origin && (
            <>
              {" after reading "}
              <Button
                look="link"
                label={`Show only changes from ${origin}`}
                onClick={() => onFilter({ origin })}
              >
                {origin}
              </Button>
            </>
          )}
        </p>
        <Writes space={space} change={change} />
        <small>
          <Time at={at} /> · {CONTEXTS[context]} {session}
        </small>
      </div>
      <div class="row">
        {outcome === "refused" && <Tag tone="bad">refused</Tag>}
        {outcome === "observed" && <Tag tone="warn">ran against the policy</Tag>}
        {outcome !== "refused" && kind !== "erase" && (
          <Button label={`Undo ${id}`} onClick={() => onUndo({ changes: [id] })}>
            Undo
          </Button>
        )}
      </div>
    </li>
  );
}

export function Changes({ space: { name: space } }: { space: Space }): VNode {
  const { client } = useSession();
  const [filter, setFilter] = useState(NO_FILTER);
  const [undoing, setUndoing] = useState<Undoing>();
  const narrow = (change: Partial<Filter>): void => setFilter({ ...filter, ...change });

  const matching = {
    source: filter.source.trim() || undefined,
    origin: filter.origin.trim() || undefined,
    since: filter.since,
  };
  const filtered = Object.values(matching).some(Boolean);
  const list = useList(
    matching,
    async (paging) => {
      const { changes, cursor } = await client.listChanges({ space, ...matching, ...paging });
      return { items: changes, cursor };
    },
    filtered ? TYPING_PAUSE_MS : 0,
  );
  const empty = filtered ? (
    <Empty title="No change matches">
      <p>
        A source or an origin must be given in full. Clear the filters, and pick one from a change.
      </p>
    </Empty>
  ) : (
    <Empty title="No changes yet">
      <p>
        Add a memory under Memories, or connect an agent under Keys. Every write and every refusal
        is listed here.
      </p>
    </Empty>
  );

  return (
    <>
      <Heading
        title="Changes"
        about="Every write and refusal, newest first. Pick a source or an origin to undo all that came from it."
      />
      <div class="filters">
        <TextField
          bare
          label="Source"
          placeholder="Any source"
          value={filter.source}
          onChange={(source) => narrow({ source })}
        />
        <TextField
          bare
          label="Origin"
          placeholder="Any origin"
          value={filter.origin}
          onChange={(origin) => narrow({ origin })}
        />
        <Select
          bare
          label="Period"
          options={PERIODS}
          value={filter.period}
          onChange={(period) => narrow(periodOf(period))}
        />
        {filtered && (
          <div class="row">
            <Button look="quiet" onClick={() => setFilter(NO_FILTER)}>
              Clear
            </Button>
            <Button
              look="primary"
              disabled={!list.answer.value?.items.length}
              onClick={() => setUndoing(matching)}
            >
              Undo all that match
            </Button>
          </div>
        )}
      </div>
      <Listed list={list} label="Changes" empty={empty}>
        {(change) => (
          <Row
            key={change.id}
            space={space}
            change={change}
            onFilter={narrow}
            onUndo={setUndoing}
          />
        )}
      </Listed>
      {undoing && <Undo space={space} undoing={undoing} onClose={() => setUndoing(undefined)} />}
    </>
  );
}
