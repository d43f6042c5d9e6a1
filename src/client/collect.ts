/** The items on a listing's pages, up to a limit. No page past the limit is asked for. */
export async function collect<Page, Item>(
  pages: AsyncIterable<Page>,
  itemsOf: (page: Page) => Item[],
  limit = Number.POSITIVE_INFINITY,
): Promise<Item[]> {
  const items: Item[] = [];
  for await (const page of pages) if (items.push(...itemsOf(page)) >= limit) break;
  return items.slice(0, limit);
}
