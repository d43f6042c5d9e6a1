// A list that the service gives in pages. How many are open is kept in the address.
import type { ComponentChildren, VNode } from "preact";
import { type Answer, type Asking, TYPING_PAUSE_MS } from "../answer.ts";
import { amend, here, param } from "../route.ts";
import { Button, Select, TextField } from "../ui/fields.tsx";
import { Answered } from "../ui/states.tsx";
import { useLive } from "./session.ts";

const PAGE_SIZE = 50;

export interface Page<Item> {
  items: Item[];
  cursor: string | null;
}

export type Pager<Item> = (paging: { limit: number; cursor?: string }) => Promise<Page<Item>>;

export async function readPages<Item>(
  ask: Pager<Item>,
  wanted: number,
  signal?: AbortSignal,
): Promise<Page<Item>> {
  const items: Item[] = [];
  let cursor: string | null = null;
  // A filter can leave a page empty before the end, and such a page does not count.
  for (let pages = 0; pages < wanted && !signal?.aborted; ) {
    const page: Page<Item> = await ask({ limit: PAGE_SIZE, cursor: cursor ?? undefined });
    items.push(...page.items);
    cursor = page.cursor;
    if (cursor === null) break;
    if (page.items.length > 0) pages++;
  }
  return { items, cursor };
}

/** An open item's own list is counted apart from the list that the item was opened from. */
const usualCounter = (): string => (here().item ? "item_pages" : "pages");
const pagesOpen = (counter: string): number => Math.max(1, Number(here()[counter]) || 1);

type List<Item> = Answer<Page<Item>> & { showMore: () => void };

export function useList<Item>(
  question: unknown,
  ask: Pager<Item>,
  { counter = usualCounter(), ...how }: Asking & { counter?: string } = {},
): List<Item> {
  const pages = pagesOpen(counter);
  const answer = useLive(question, (signal) => readPages(ask, pages, signal), {
    pauseMs: TYPING_PAUSE_MS,
    ...how,
    revision: [pages, how.revision],
  });
  return { ...answer, showMore: () => amend({ [counter]: String(pages + 1) }) };
}

/** The fields that narrow a list of names, and what they hold. */
export function nameSearch(kinds: Record<string, string>): {
  prefix: string | undefined;
  kind: string;
  filters: VNode;
} {
  const [search, kind] = [param("q"), param("kind", kinds)];
  const filters = (
    <div class="filters search">
      <TextField bare type="search" label="Search" placeholder="The start of a name" {...search} />
      <Select bare label="Show" options={kinds} {...kind} />
    </div>
  );
  return { prefix: search.value.trim().replace(/\*$/, "") || undefined, kind: kind.value, filters };
}

interface ListedProps<Item> {
  list: List<Item>;
  label: string;
  empty: ComponentChildren;
  class?: string;
  /** Draws one `li`. */
  children: (item: Item) => VNode;
}

export function Listed<Item>(props: ListedProps<Item>): VNode {
  const { list, label, empty, class: look = "rows", children } = props;
  return (
    <Answered answer={list}>
      {({ items, cursor }) =>
        items.length === 0 ? (
          empty
        ) : (
          <>
            <ul class={look} aria-label={label}>
              {items.map(children)}
            </ul>
            {cursor !== null && <Button onClick={list.showMore}>Show more</Button>}
          </>
        )
      }
    </Answered>
  );
}
