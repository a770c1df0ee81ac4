// Parses the table of a `CASES FROM`, which has a column for each local and a row for each case.
import type { Diagnostic } from '../../core/diagnostic.ts';
import { badCell, badTable } from '../../core/diagnostics/syntax.ts';
import type { Location, Source } from '../../core/location.ts';
import { normalName } from '../../core/syntax/text/characters.ts';
import { Problems } from '../../core/syntax/text/problems.ts';
import { excerpt } from '../../core/syntax/text/token.ts';
import { headingKey, type Columns } from './header.ts';
import { numberReader } from './numbers.ts';
import { locateCell, readTable, type Row } from './table.ts';

/** One value of one case, as GOAL text. */
export interface CaseValue {
  readonly name: string;
  readonly text: string;
  readonly at: Location;
  /** It only tells the case from the others, and is no local. */
  readonly isLabel?: true;
}

export interface CaseTable {
  readonly rows: readonly (readonly CaseValue[])[];
  /** The columns that are for none of the locals. */
  readonly unused: readonly { readonly name: string; readonly at: Location; readonly hasNumbers: boolean }[];
  readonly diagnostics: readonly Diagnostic[];
}

const LABELS = ['case', 'name', 'id', 'test', 'testpoint'];
const STATES: ReadonlyMap<string, string> = new Map(Object.entries({ TRUE: 'ON', YES: 'ON', FALSE: 'OFF', NO: 'OFF' }));
const VALUE = /^(?:[-+]?[.,]?\d|T ?[-+] ?\d|(?:ON|OFF|TRUE|FALSE|YES|NO)$)/i;
const WITH_UNIT = /^(.*?)\s*[([]([^()[\]]*)[)\]]$/;
const AMOUNT = /^([-+]?[\d.,]+(?: \d{3}[\d.,]*)*(?:E[-+]?\d+)?)\s*(.*)$/i;

function splitHeading(heading: string): { name: string; unit: string } {
  const [, name = heading, unit = ''] = WITH_UNIT.exec(heading) ?? [];
  return { name: normalName(name), unit: unit.trim().replace(/^-$/, '') };
}

const localFor = (heading: string, locals: readonly string[]) =>
  locals.find((local) => headingKey(local) === headingKey(splitHeading(heading).name));

/** The header is the first row that names one of the locals, and has no value in it. */
export function caseColumns(locals: readonly string[]): Columns<never> {
  const isValue = (cell: string) => VALUE.test(cell) && !localFor(cell, locals);
  return {
    required: [],
    optional: [],
    recognizes: (cells) => cells.some((cell) => localFor(cell, locals)) && !cells.some(isValue),
  };
}

/** `locals` are those that the program reads and does not declare. */
export function parseCases(source: Source, locals: readonly string[]): CaseTable {
  const { file } = source;
  const problems = new Problems();
  const table = readTable(source, caseColumns(locals), problems);
  const { header } = table;
  // A row of one cell with a blank in it looks like a caption. But `3 SEC` is a case, and so is any row of one column.
  const isOneColumn = header?.cells.filter(Boolean).length === 1;
  const rows = [...table.rows, ...table.notes.filter(({ cells }) => isOneColumn || VALUE.test(cells.join('')))];
  if (!header || rows.length === 0) {
    const wanted = locals.length > 0 ? `, such as ${locals[0]}` : '';
    const hint = `Head each column with a local that the program reads${wanted}, and put one case in each row below.`;
    const message = header ? 'This table has no cases.' : 'No row of this table names a local of the program.';
    const found = header ? problems.inOrder() : [];
    return {
      rows: [],
      unused: [],
      diagnostics: found.length > 0 ? found : [badTable({ file, line: 1, column: 1 }, message, hint)],
    };
  }

  const columns = header.cells.map((heading, index) => {
    return { ...splitHeading(heading), index, local: localFor(heading, locals), at: locateCell(file, header, index) };
  });
  const label = columns.find(({ name, local }) => !local && LABELS.includes(headingKey(name)));
  const numbers = rows.flatMap(({ cells }) =>
    columns.flatMap(({ local, index }) => (local && AMOUNT.exec(cells[index] ?? '')?.[1]) ?? []),
  );
  const read = numberReader(numbers, table.delimiter);

  const valueOf = (row: Row, column: (typeof columns)[number]): CaseValue[] => {
    const { local: name, index } = column;
    const [cell = '', at] = [row.cells[index], locateCell(file, row, index)];
    if (column === label && cell) return [{ name: column.name, text: cell, at, isLabel: true }];
    if (!name) return [];
    const [, digits, unit] = AMOUNT.exec(cell) ?? [];
    const reading = digits === undefined ? undefined : read(digits);
    if (!cell) problems.add(badCell(at, `This case has no value for (${name}).`, 'Fill the cell, or delete the row.'));
    else if (!reading) return [{ name, text: STATES.get(cell.toUpperCase()) ?? cell, at }];
    else if ('value' in reading) return [{ name, text: `${reading.value} ${unit || column.unit}`.trim(), at }];
    else
      problems.add(
        badCell(
          at,
          `${excerpt(cell)} can be read in two ways.`,
          `Write ${reading.asDecimal} or ${reading.asThousands}.`,
        ),
      );
    return [];
  };
  // A label such as `#A1` is as likely as a case that is commented out.
  for (const row of table.comments)
    if (columns.some(({ local, index }) => local && VALUE.test(row.cells[index] ?? ''))) {
      const message = 'This row starts with `#`, so it may be a comment or a case.';
      problems.add(badCell(locateCell(file, row, 0), message, 'Take out the `#`, or delete the row.'));
    }
  const hasNumbers = (index: number) =>
    rows.some(({ cells }) => cells[index]) && rows.every(({ cells }) => !cells[index] || AMOUNT.test(cells[index]));
  return {
    rows: rows.sort((a, b) => a.line - b.line).map((row) => columns.flatMap((column) => valueOf(row, column))),
    unused: columns
      .filter((column) => !column.local && column !== label)
      .map(({ name, at, index }) => ({ name, at, hasNumbers: hasNumbers(index) })),
    diagnostics: problems.inOrder(),
  };
}
