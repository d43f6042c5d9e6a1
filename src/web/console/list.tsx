// A list that the service gives in pages.
import type { ComponentChildren, VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { type Answer, useAnswer } from "../answer.ts";
import { Button } from "../ui/fields.tsx";
import { Answered } from "../ui/states.tsx";
import { useSession } from "./session.ts";

export const PAGE_SIZE = 50;

interface Page<Item> {
  items: Item[];
  cursor: string | null;
}

export interface List<Item> {
  answer: Answer<Page<Item>>;
  showMore: () => void;
}

/** After a write it reads as many pages as were open, so that the reader keeps their place. */
export function useList<Item>(
  question: unknown,
  ask: (paging: { limit: number; cursor?: string }) => Promise<Page<Item>>,
  pauseMs = 0,
): List<Item> {
  const { revision } = useSession();
  const asked = JSON.stringify(question);
  const [opened, setOpened] = useState({ asked, pages: 1 });
  const wanted = opened.asked === asked ? opened.pages : 1;
  const read = useMemo(() => new Map<string | undefined, Page<Item>>(), [asked, revision]);

  async function readPages(): Promise<Page<Item>> {
    const items: Item[] = [];
    let cursor: string | undefined;
    // A filter can leave a page empty before the end, and such a page does not count.
    for (let pages = 0; pages < wanted; ) {
      const page = read.get(cursor) ?? (await ask({ limit: PAGE_SIZE, cursor }));
      read.set(cursor, page);
      items.push(...page.items);
      if (page.cursor === null) return { items, cursor: null };
      cursor = page.cursor;
      if (page.items.length > 0) pages++;
    }
    return { items, cursor: cursor ?? null };
  }

  return {
    answer: useAnswer([asked, revision, wanted], readPages, pauseMs),
    showMore: () => setOpened({ asked, pages: wanted + 1 }),
  };
}

interface ListedProps<Item> {
  list: List<Item>;
  label: string;
  empty: ComponentChildren;
  class?: string;
  /** Draws one `li`. */
  children: (item: Item, at: number) => VNode;
}

export function Listed<Item>({
  list,
  label,
  empty,
  class: look = "rows",
  children,
}: ListedProps<Item>): VNode {
  return (
    <Answered answer={list.answer}>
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
