export function cellsOf(row: string): string[] {
  return row
    .replace(/^\|/, "")
    .split(/(?<!\\)\|/)
    .map((cell) => cell.replaceAll("\\|", "|").trim());
}

/** A row means little without its header, so each cell is given its column's name. */
export function rowText(columns: readonly string[], cells: readonly string[]): string {
  return cells
    .flatMap((cell, at) => (cell === "" ? [] : [columns[at] ? `${columns[at]}: ${cell}` : cell]))
    .join("; ");
}
