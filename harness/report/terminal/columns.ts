// Lays out a table for a terminal.
import { printable } from './colors.ts';
import { alignLeft, alignRight, widthOf } from './width.ts';

/** Rows of cells as lines of aligned columns. A column with nothing below its heading, the first row, is left out. */
export function formatColumns(rows: readonly (readonly string[])[], rightAligned: readonly number[] = []): string[] {
  const cells = rows.map((row) => row.map((cell) => printable(cell).replace(/[\n\t]/g, ' ')));
  const columns = (cells[0] ?? [])
    .map((_, index) => ({ index, width: cells.reduce((most, row) => Math.max(most, widthOf(row[index]!)), 0) }))
    .filter(({ index }) => cells.some((row, number) => number > 0 && row[index]));
  return cells.map((row) =>
    columns
      .map(({ index, width }, place) => {
        if (rightAligned.includes(index)) return alignRight(row[index]!, width);
        return place === columns.length - 1 ? row[index]! : alignLeft(row[index]!, width);
      })
      .join('  ')
      .trimEnd(),
  );
}
