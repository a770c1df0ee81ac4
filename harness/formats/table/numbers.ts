// Reads the numbers in a table's cells, whether they have decimal points or decimal commas.
import { unitsDiffer } from '../../core/units/convert.ts';
import { unitOf } from '../../core/units/unit.ts';

type Mark = '.' | ',';

export type Reading =
  | { readonly value: number }
  /** The number is ambiguous. These are the unambiguous spellings of its two meanings. */
  | { readonly asDecimal: string; readonly asThousands: string };

const MARKS = ['.', ','] as const;
const OTHER = { '.': ',', ',': '.' } as const;

function pattern(mark: Mark): RegExp {
  const grouped = String.raw`[1-9]\d{0,2}([${OTHER[mark]} '\u2019])\d{3}(?:\1\d{3})*`;
  return new RegExp(String.raw`^[-+]?(?:(?:${grouped}|\d+)(?:[${mark}]\d*)?|[${mark}]\d+)(?:E[-+]?\d+)?$`, 'i');
}

const PATTERNS = { '.': pattern('.'), ',': pattern(',') };
const MAX_NUMBER = 400;
const PLAIN = /^-?\d{1,30}(?:\.\d{1,30})?$/;

function valueWith(mark: Mark, cell: string): number | undefined {
  if (cell.length > MAX_NUMBER || !PATTERNS[mark].test(cell)) return undefined;
  const value = Number(
    cell
      .replaceAll(OTHER[mark], '')
      .replace(/[ '\u2019]/g, '')
      .replace(mark, '.'),
  );
  return Number.isFinite(value) ? value + 0 : undefined;
}

/**
 * Reads the numbers of one table. `1.5`, `1,5` and `1.234,5` can only be read one way.
 * `1.234` and `1,234` can be read two ways, so the table's other numbers decide, and then its delimiter.
 */
export function numberReader(allCells: Iterable<string>, delimiter: string): (cell: string) => Reading | undefined {
  const decimalMarks = new Set<Mark>();
  const thousandsMarks = new Set<Mark>();
  for (const cell of allCells) {
    for (const mark of MARKS) {
      // Most cells of a long table can show nothing new.
      if (!cell.includes(mark) && !cell.includes(OTHER[mark], cell.indexOf(OTHER[mark]) + 1)) continue;
      if (decimalMarks.has(mark) && !cell.includes(OTHER[mark])) continue;
      if (valueWith(OTHER[mark], cell) !== undefined || valueWith(mark, cell) === undefined) continue;
      decimalMarks.add(mark);
      if (cell.includes(OTHER[mark])) thousandsMarks.add(OTHER[mark]);
    }
  }
  const usual: Mark = delimiter === ';' ? ',' : '.';

  const decimalMarkFor = (written: Mark): Mark | undefined => {
    const other = OTHER[written];
    if (!decimalMarks.has(other)) return decimalMarks.has(written) || written === usual ? written : undefined;
    if (decimalMarks.has(written)) return undefined;
    // `14.696` among decimal commas may have been typed by someone else, so only a `1.234,5` in the table makes it
    // thousands.
    return thousandsMarks.has(written) || (written === ',' && delimiter === ',') ? other : undefined;
  };

  const hasPoints = decimalMarkFor('.') === '.';
  return (cell) => {
    if (hasPoints && PLAIN.test(cell)) return { value: Number(cell) + 0 };
    const [withPoint, withComma] = [valueWith('.', cell), valueWith(',', cell)];
    const either = withPoint ?? withComma;
    if (either === undefined) return undefined;
    if (withPoint === undefined || withComma === undefined || withPoint === withComma) return { value: either };
    const written = cell.includes('.') ? '.' : ',';
    const mark = decimalMarkFor(written);
    if (mark) return { value: mark === '.' ? withPoint : withComma };
    return { asDecimal: cell.replace(/[.,]\d{3}/, '$&0'), asThousands: cell.replace(written, '') };
  };
}

/**
 * Gives a cell in capitals, without the unit of its row or column if it repeats that unit. `5 MJ` does not repeat `mJ`.
 */
export function withoutUnit(cell: string, unit: string): string {
  if (!cell || !/^[^\d.,]/.test(unit) || PLAIN.test(cell)) return cell.toUpperCase();
  const suffix = cell.endsWith('%') && /^(?:PCT|PERCENT)$/i.test(unit) ? '%' : unit;
  const ending = cell.slice(-suffix.length);
  const repeats =
    ending === suffix ||
    (ending.toUpperCase() === suffix.toUpperCase() && !unitsDiffer(unitOf(ending), unitOf(suffix)));
  return (repeats ? cell.slice(0, -suffix.length).trim() : cell).toUpperCase();
}

const END = String.raw`[-+]?(?:\d+(?:[.,]\d+)*|\.\d+)(?:E[-+]?\d+)?`;
const UNIT = String.raw`[\p{L}%°][^.\u2026]*?`;
const RANGE = new RegExp(
  String.raw`^(?:(${END}) ?(${UNIT})?? ?(?:to|thru|\.{2,3}|[-\u2013\u2014\u2026~]) ?|±|\+/?-) ?(${END}) ?(${UNIT})?$`,
  'iu',
);

/** Splits a range such as `0-500`, `-50 to 150 °C`, `0..40 bar` or `±10 V`. */
export function splitRange(cell: string): { ends: readonly string[]; unit: string | undefined } | undefined {
  const [, low, first, high, unit = first] = (cell.length > MAX_NUMBER ? undefined : RANGE.exec(cell)) ?? [];
  if (high === undefined || (first !== undefined && first !== unit) || / \d/.test(unit ?? '')) return undefined;
  return { ends: [low ?? `-${high}`, high], unit };
}
