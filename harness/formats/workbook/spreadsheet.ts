import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { badSpreadsheet } from '../../core/diagnostics/syntax.ts';
import { MAX_SOURCE_BYTES } from '../../core/limits.ts';
import { DATABANK_COLUMNS } from '../table/databank.ts';
import { isHeader, LAST_HEADER_LINE, type Columns } from '../table/header.ts';
import { REQUIREMENTS_COLUMNS } from '../table/requirements.ts';
import { excerpt } from '../../core/syntax/text/token.ts';
import type { Decoded } from '../decode.ts';
import { specialCells } from './special-cells.ts';
import { unzipXml } from './zip.ts';

interface Sheet {
  readonly sheet: string;
  readonly data: (string | number | boolean | null)[][];
}

const MAX_SECONDS = 60;
const SAVE_AGAIN = 'Save it again as an Excel workbook with no password, or as CSV.';

/** The sheet that holds the table, as CSV with one line for each row, so that a diagnostic's line is the row's number. */
export function spreadsheetAsText(file: string, bytes: Uint8Array, wanted?: Columns): Decoded {
  const refuse = (message: string, hint: string): Decoded => {
    return { text: '', diagnostics: [badSpreadsheet({ file, line: 1, column: 1 }, message, hint)] };
  };
  let parts, sheets;
  try {
    parts = unzipXml(Buffer.from(bytes), MAX_SOURCE_BYTES);
    if (!parts) {
      const limit = `the limit of ${MAX_SOURCE_BYTES / 2 ** 20} MB for one source file`;
      return refuse(`This workbook unpacks to more than ${limit}.`, 'Save the one sheet alone, or as CSV.');
    }
    sheets = readSheets(bytes);
  } catch (error) {
    return refuse(`This file cannot be read as an .xlsx workbook: ${excerpt((error as Error).message)}.`, SAVE_AGAIN);
  }

  const name = file.replace(/^.*\/|\.xlsx$/gi, '').toUpperCase();
  const columns = wanted ?? (name === 'REQUIREMENTS' ? REQUIREMENTS_COLUMNS : DATABANK_COLUMNS);
  const tables = sheets.filter(({ data }) =>
    data.slice(0, LAST_HEADER_LINE).some((row) => isHeader(row.map(String), columns)),
  );
  const chosen =
    tables.length > 1 ? tables.find(({ sheet }) => sheet.trim().toUpperCase() === name) : (tables[0] ?? sheets[0]);
  if (!chosen) {
    const names = tables.map(({ sheet }) => excerpt(sheet)).join(', ');
    return refuse(`It is not clear which sheet to read: ${names}.`, `Name the right one \`${name}\`, as the file is.`);
  }

  const rows = chosen.data;
  for (const { row, column, text } of specialCells(parts, sheets.indexOf(chosen))) {
    if (row <= rows.length + LAST_HEADER_LINE) (rows[row] ??= [])[column] = text;
  }
  return {
    text: Array.from(rows, (row = []) => `${Array.from(row, asCsvCell).join(',')}\n`).join(''),
    diagnostics: [],
  };
}

function asCsvCell(cell: Sheet['data'][number][number] | undefined): string {
  // A fourth decimal keeps a true number from looking like thousands, whatever the cells typed as text suggest.
  if (typeof cell === 'number') return String(cell).replace(/^-?[1-9]\d{0,2}\.\d{3}$/, '$&0');
  const text = typeof cell === 'boolean' ? String(cell).toUpperCase() : (cell ?? '').replace(/[\r\n]+/g, ' ');
  return /[",]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** read-excel-file is asynchronous and loading a project is not, so it runs in a process of its own. */
function readSheets(bytes: Uint8Array): Sheet[] {
  const library = createRequire(import.meta.url).resolve('read-excel-file/universal');
  const script = `(async () => {
    const { createRequire } = await import('node:module');
    const { buffer } = await import('node:stream/consumers');
    const library = ${JSON.stringify(library)};
    const read = createRequire(library)(library);
    const workbook = new Uint8Array(await buffer(process.stdin)).buffer;
    console.log(JSON.stringify(await read(workbook).catch((error) => error.message)));
  })()`;
  const { stdout, status, error } = spawnSync(process.execPath, ['Deno' in globalThis ? 'eval' : '-e', script], {
    input: bytes,
    encoding: 'utf8',
    maxBuffer: MAX_SOURCE_BYTES,
    timeout: MAX_SECONDS * 1000,
  });
  if (status !== 0) throw error ?? new Error('its reader stopped');
  const answer = JSON.parse(stdout) as Sheet[] | string;
  if (typeof answer === 'string') throw new Error(answer);
  return answer;
}
