// Chooses the sheet of a workbook that holds a table, and gives it as CSV, so that one parser reads both kinds of file.
import { badSpreadsheet } from '../../core/diagnostics/syntax.ts';
import { MAX_SOURCE_BYTES } from '../../core/limits.ts';
import { claimMemory, OutOfMemoryError } from '../../core/memory.ts';
import { excerpt } from '../../core/syntax/text/token.ts';
import type { Decoded } from '../decoded.ts';
import { DATABANK_COLUMNS } from '../table/databank-columns.ts';
import { isHeader, LAST_HEADER_LINE, type Columns } from '../table/header.ts';
import { REQUIREMENTS_COLUMNS } from '../table/requirements.ts';
import { WorkbookTooLargeError, worksheetsOf, type Worksheet } from './workbook.ts';

const SAVE_AGAIN = 'Save it again as an Excel workbook with no password, or as CSV.';

/** The text has one line for each row, so that a diagnostic's line is the row's number. */
export function spreadsheetAsText(file: string, bytes: Uint8Array, wanted?: Columns): Decoded {
  const start = { file, line: 1, column: 1 };
  const refuse = (message: string, hint: string): Decoded => {
    return { text: '', diagnostics: [badSpreadsheet(start, message, hint)] };
  };
  const name = file.replace(/^.*\/|\.xlsx$/gi, '').toUpperCase();
  const columns: Columns = wanted ?? (name === 'REQUIREMENTS' ? REQUIREMENTS_COLUMNS : DATABANK_COLUMNS);
  try {
    claimMemory(start);
    const sheets = worksheetsOf(bytes);
    if (sheets.length === 0) return refuse('This workbook has no sheet of cells.', 'Add the table to it as a sheet.');
    const strict = sheets.filter((sheet) => hasHeader(sheet, columns));
    const tables =
      strict.length > 0 ? strict : sheets.filter((sheet) => hasHeader(sheet, columns.otherwise ?? columns));
    const chosen =
      tables.length > 1 ? tables.find((sheet) => sheet.name.trim().toUpperCase() === name) : (tables[0] ?? sheets[0]);
    if (chosen) return { text: asCsv(file, chosen), diagnostics: [] };
    const names = tables.map((sheet) => excerpt(sheet.name)).join(', ');
    return refuse(`It is not clear which sheet to read: ${names}.`, `Name the right one \`${name}\`, as the file is.`);
  } catch (error) {
    if (error instanceof OutOfMemoryError) throw error;
    if (error instanceof WorkbookTooLargeError) {
      const limit = `the limit of ${MAX_SOURCE_BYTES / 2 ** 20} MB for one source file`;
      return refuse(`This workbook unpacks to more than ${limit}.`, 'Save the one sheet alone, or as CSV.');
    }
    return refuse(`This file cannot be read as an .xlsx workbook: ${excerpt((error as Error).message)}.`, SAVE_AGAIN);
  }
}

function hasHeader(sheet: Worksheet, columns: Columns): boolean {
  for (const { number, cells } of sheet.rows()) {
    if (number > LAST_HEADER_LINE) break;
    const headings = cells.map(({ text }) => text);
    if (isHeader(headings, columns)) return true;
  }
  return false;
}

/** Every row is filled to the width of the widest, so that a note beside the table does not look like a shifted row. */
function asCsv(file: string, sheet: Worksheet): string {
  const rows: { text: string; width: number }[] = [];
  let [widest, characters, lastNumber] = [0, 0, 0];
  for (const { number, cells } of sheet.rows()) {
    claimMemory({ file, line: number, column: 1 }, cells.length);
    const width = cells.at(-1)!.column + 1;
    widest = Math.max(widest, width);
    // A small file can repeat one long string, or have a cell far to the right, and so grow without bound as text.
    characters += cells.reduce((sum, cell) => sum + cell.text.length, 0);
    if (characters + widest * (rows.length + 1) > MAX_SOURCE_BYTES) throw new WorkbookTooLargeError();
    const fields = cells.map(
      ({ column, text }, index) => ','.repeat(column - (cells[index - 1]?.column ?? 0)) + asCsvCell(text),
    );
    rows.push({ text: '\n'.repeat(number - lastNumber - 1) + fields.join(''), width });
    lastNumber = number;
  }
  return rows.map(({ text, width }) => `${text}${','.repeat(widest - width)}\n`).join('');
}

function asCsvCell(cell: string): string {
  const text = cell.replace(/[\r\n]+/g, ' ');
  return /[",]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
