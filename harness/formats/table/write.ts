// Writes tables as CSV or as a workbook. Text stays text in both, so that no cell can become a formula.
import { csvText } from '../csv-text.ts';

export type Cell = string | number | null;

export interface Sheet {
  readonly name: string;
  /** A width is in characters. */
  readonly columns: readonly { readonly title: string; readonly width: number }[];
  readonly rows: readonly (readonly Cell[])[];
}

/** Excel calls a workbook damaged if a cell has more. */
const MAX_CELL_LENGTH = 32_767;

/** Without a byte order mark, Excel would not read the file as UTF-8. */
export function csvOf({ columns, rows }: Sheet): string {
  const lineOf = (cells: readonly Cell[]) =>
    `${cells.map((cell) => (typeof cell === 'string' ? csvText(cell) : (cell ?? ''))).join(',')}\r\n`;
  return `\ufeff${[columns.map(({ title }) => title), ...rows].map(lineOf).join('')}`;
}

export async function workbookOf(sheets: readonly Sheet[]): Promise<Uint8Array> {
  const { default: writeWorkbook } = await import('write-excel-file/node');
  // The text format keeps a cell from turning into a formula when someone edits it.
  const cellOf = (value: Cell) =>
    typeof value === 'string'
      ? { value: value.slice(0, MAX_CELL_LENGTH), type: String, format: '@', wrap: true, alignVertical: 'top' as const }
      : { value: value ?? undefined, alignVertical: 'top' as const };
  return writeWorkbook(
    sheets.map(({ name, columns, rows }) => ({
      sheet: name,
      columns: columns.map(({ width }) => ({ width })),
      stickyRowsCount: 1,
      orientation: 'landscape' as const,
      data: [
        columns.map(({ title }) => ({ ...cellOf(title), fontWeight: 'bold' as const })),
        ...rows.map((row) => row.map(cellOf)),
      ],
    })),
  ).toBuffer();
}
