// Lists the columns of a databank file that are left out.
import { misnamedColumn } from '../../core/diagnostics/syntax.ts';
import type { Problems } from '../../core/syntax/text/problems.ts';
import { excerpt } from '../../core/syntax/text/token.ts';
import { unitOf } from '../../core/units/unit.ts';
import { locateCell, type Table } from './table.ts';

/** These are also a revision, a cable, a direction or the wiring of a channel. */
const MAY_BE_NO_UNIT = /^(?:.|[A-Z]+\d|IN|MIN|MA|MV|V[AD]C)$/i;
const ROWS_SAMPLED = 200;

/**
 * Gives the headings of the columns that are not read. If one of them holds units and no other does, that is an error,
 * since `10 BAR` would then be taken for 10 of whatever the plant has.
 */
export function ignoredColumns(
  file: string,
  { header, rows, places }: Table<string>,
  read: readonly number[],
  problems: Problems,
): string[] {
  if (!header) return [];
  return header.cells.flatMap((heading, index) => {
    if (read.includes(index) || !rows.some(({ cells }) => cells[index])) return [];
    const at = locateCell(file, header, index);
    const name = heading || `column ${index + 1}`;
    const isReported = problems.list.some(({ line, column }) => line === at.line && column === at.column);
    if (!places.has('unit') && !isReported && holdsUnits(rows.map(({ cells }) => cells[index] ?? '')))
      problems.add(misnamedColumn(at, excerpt(name), 'unit'));
    return [name];
  });
}

function holdsUnits(cells: readonly string[]): boolean {
  const words = cells.filter((cell) => /[\p{L}%]/u.test(cell)).slice(0, ROWS_SAMPLED);
  const units = words.filter((word) => unitOf(word).known);
  return units.length >= words.length / 2 && units.some((unit) => !MAY_BE_NO_UNIT.test(unit));
}
