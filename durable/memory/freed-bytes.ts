/**
 * SQLite leaves deleted text in its file, and workerd refuses `VACUUM` and `secure_delete`. Under
 * `serve` this leaves a mark, by which cli/serve/vacuum.ts rewrites the file once it is closed.
 */
export async function markForVacuum(disk: Fetcher | undefined, id: DurableObjectId): Promise<void> {
  const marked = await disk?.fetch(`http://disk/erased/${id}`, { method: "PUT", body: "" });
  if (marked?.ok === false) throw new Error(`Writing to the data folder gave ${marked.status}.`);
}
