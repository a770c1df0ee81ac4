// Reads which variable a row of a databank file declares: its name and its type, as channel lists write them.
import { badCell, ignoredRow } from '../../core/diagnostics/syntax.ts';
import { explainOddCharacter } from '../../core/syntax/text/characters.ts';
import type { Problems } from '../../core/syntax/text/problems.ts';
import { excerpt } from '../../core/syntax/text/token.ts';
import type { Location } from '../../core/location.ts';
import { unitOf } from '../../core/units/unit.ts';
import { isVariableName, variableName } from '../../core/variable-name.ts';
import {
  LOGIX_COMMENT,
  LOGIX_TAG,
  MEASUREMENT,
  NOT_A_SIGNAL,
  OWN_TYPE,
  PLACEHOLDER,
  SPARE,
  typeOfUnit,
  typeWord,
  type TypeWord,
} from './channel-words.ts';
import { DATABANK_COLUMNS, type Column } from './databank-columns.ts';
import { candidatesFor } from './header.ts';
import { locateCell, type Row, type Table } from './table.ts';

export interface Channel extends TypeWord {
  readonly name: string;
  /** The unit that follows the name, as in `Thrust (lbf)`. */
  readonly unit: string | undefined;
}

const TYPES = 'The type is `C` or `D`, or a word such as `AI`, `DO`, `BOOL`, `REAL` or `Digital Input`.';
const NO_TYPE =
  'Give it a unit or its states, or add a column `type` that says `C` or `D` for each row. Start a caption with `#`.';
/** A spreadsheet's row of sums has numbers under `Min` and `Max`, but no range. */
const TOTAL = /^(?:(?:grand |sub)?totals?|sum(?:me)?)\W*$/i;
/** This matches a spreadsheet's error or formula, and a row that has another delimiter than the header. */
const NO_NAME = /^[#=]|[\t;|]|,\S/;

/** Reports a cell that does not suit its column. The rows that have one fault share one message. */
export function refuseCell(problems: Problems, at: Location, column: string, cell: string, hint: string): undefined {
  const message = cell ? `${excerpt(cell)} cannot stand in the column \`${column}\`.` : `This row has no ${column}.`;
  const odd = explainOddCharacter(cell.replaceAll('°', ''));
  problems.addOnce(`${column} ${hint}`, badCell(at, message, odd ? `${odd} ${hint}` : hint));
  return undefined;
}

/** With no heading for the type, a column of nothing but type words is it. Single letters may be revisions. */
export function typeColumnsOf({ header, rows, places }: Table<Column>): number[] {
  const headings = header?.cells ?? [];
  if (places.has('type')) return candidatesFor('type', headings, DATABANK_COLUMNS);
  const holdsTypes = (index: number) =>
    rows.every(({ cells }) => typeWord(cells[index] ?? '')) &&
    rows.some(({ cells }) => /^\p{L}{2}/u.test(cells[index]!));
  return [...headings.keys()].filter((index) => ![...places.values()].includes(index) && holdsTypes(index));
}

/**
 * Makes a reader that gives undefined for a row that declares nothing. A list may spread the type over several
 * columns, such as `I/O Type` and `Data Type`, and `typeColumns` has the index of each.
 */
export function channelReader(
  file: string,
  table: Table<Column>,
  typeColumns: readonly number[],
  problems: Problems,
): (row: Row) => Channel | undefined {
  const firstRows = new Map<string, { tag: string; line: number }>();

  const readType = (
    row: Row,
    cells: readonly string[],
    name: string,
    unit: string | undefined,
  ): TypeWord | undefined => {
    const words = (OWN_TYPE.test(cells[0] ?? '') ? cells.slice(0, 1) : cells).flatMap((cell) => typeWord(cell) ?? []);
    const [type, otherType] = new Set(words.map((word) => word.type));
    const [role, otherRole] = new Set(words.flatMap((word) => word.role ?? []));
    if (type && !otherType && !otherRole) return { type, role };

    const isUnsaid = !type && (cells.length === 0 || cells.some((cell) => MEASUREMENT.test(cell)));
    const shown = isUnsaid ? typeShown(table, row, unit) : undefined;
    if (shown) return { type: shown, role: undefined };
    if (cells.length === 0) return refuseCell(problems, table.locate(row, 'name'), 'type', '', NO_TYPE);

    const at = locateCell(file, row, typeColumns[Math.max(0, cells.findIndex(Boolean))]!);
    const unfit = LOGIX_TAG.test(cells[0]!) ? cells.findLast(Boolean) : cells.find((cell) => NOT_A_SIGNAL.test(cell));
    if (type) {
      const message = `The types ${cells.filter(typeWord).map(excerpt).join(' and ')} disagree.`;
      problems.addOnce('types', badCell(at, message, 'Correct one, or add a column `type` that says `C` or `D`.'));
    } else if (unfit) problems.addOnce('unfit', ignoredRow(at, name, excerpt(unfit)));
    else refuseCell(problems, at, 'type', cells.find(Boolean) ?? '', TYPES);
    return undefined;
  };

  return (row) => {
    const cell = table.cell(row, 'name');
    const types = typeColumns.map((index) => row.cells[index] ?? '');
    const isSpare = cell ? SPARE.test(cell) : row.cells.some((other) => /^\W?(?:spare|unused|not used)\b/i.test(other));
    const [kind = ''] = types;
    if ((isSpare && !OWN_TYPE.test(kind)) || LOGIX_COMMENT.test(kind)) return undefined;

    const { tag, unit } = splitUnit(cell);
    const name = variableName(tag);
    const at = () => table.locate(row, 'name');
    if (NO_NAME.test(tag) || !isVariableName(name))
      return refuseCell(problems, at(), 'name', cell, 'A name has a letter from A to Z; in a copy it is `COPY:NAME`.');
    const first = firstRows.get(name) ?? { tag, line: row.line };
    firstRows.set(name, first);
    if (first.tag !== tag) {
      const message = `${excerpt(tag)} and ${excerpt(first.tag)} on line ${first.line} would both be the variable ${name}.`;
      return void problems.addOnce('twins', badCell(at(), message, 'Make them differ in a letter or a digit.'));
    }
    const word = readType(row, types, name, unit);
    return word && { name, unit: word.type === 'C' ? unit : undefined, ...word };
  };
}

/** States show a discrete. A unit shows a continuous variable, and so does any range but 0 to 1. */
function typeShown(table: Table<Column>, row: Row, unitInName: string | undefined): TypeWord['type'] | undefined {
  const text = (column: Column) => table.cell(row, column).replace(PLACEHOLDER, '');
  if (text('states') || text('on state') || text('off state')) return 'D';
  const ends = [text('low'), text('high'), text('range')].join(' ').match(/[\d.,]*\d/g) ?? [];
  const hasRange = ends.some((end) => !/^[01](?:[.,]0{1,2})?$/.test(end));
  return typeOfUnit(text('unit') || (unitInName ?? '')) ?? (hasRange && !TOTAL.test(text('name')) ? 'C' : undefined);
}

/** One letter in brackets is more often a side or a phase than a unit, so it stays in the name. */
function splitUnit(cell: string): { tag: string; unit: string | undefined } {
  const text = cell.replace(/^<(.*)>$/, '$1').trim();
  const [, name = '', unit = ''] = /^([^([{]+)[([{]([^([{]+)[)\]}]$/.exec(text) ?? [];
  const isUnit = !/^(?:[A-Z]|\d*|in|min)$/i.test(unit) && unitOf(unit).known;
  return isUnit ? { tag: name.trim().toUpperCase(), unit } : { tag: text.toUpperCase(), unit: undefined };
}
