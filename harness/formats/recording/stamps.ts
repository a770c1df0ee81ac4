// Brings the many spellings of dates and clock times to a few, and counts their days and zones.

export const DAY = 86_400;
const NAMED_MONTH = /^(?:(\d\d?)[-. /]+)?([A-Z]{3})[A-Z]*[-. /]+(?:(\d\d?),? )?(\d{4}|\d\d(?= |$))/;
const MONTHS = 'JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC'.split(' ');
/** This matches IRIG's day of the year, as in `124:14:03:07`, and the `0 DAYS 14:03:07` of pandas. */
const WITH_DAYS = /^(?:(\d{3}):|(\d+) DAYS?,? )(\d\d?)(?=:\d\d:\d\d)/;
const COLON_BEFORE_MILLISECONDS = /(?<=:\d\d:\d\d):(?=\d{3}\b)/;
const ZONE_NAME = / (?:[A-Z]{2,3}T|MES?Z)$/;

/** Gives a column's cells in capitals and in the usual forms. A zone's name is dropped for as long as it stays the same. */
export function plainStamps(cells: readonly string[]): string[] {
  const [zone] = ZONE_NAME.exec(cells.find(Boolean) ?? '') ?? [];
  return cells.map((cell) => {
    const text = withoutMonthName((zone && cell.endsWith(zone) ? cell.slice(0, -zone.length) : cell).toUpperCase());
    if (!text.includes(':')) return text;
    return text
      .replace(
        WITH_DAYS,
        (_, day?: string, days?: string, hours?: string) => `${Number(day ?? days) * 24 + Number(hours)}`,
      )
      .replace(COLON_BEFORE_MILLISECONDS, '.');
  });
}

/** Writes `4-MAY-2031`, `4-MAY-31` and `MAY 4, 2031` with the year first. */
function withoutMonthName(cell: string): string {
  return cell.replace(NAMED_MONTH, (whole, before?: string, name: string = '', after?: string, year: string = '') => {
    const [month, day] = [MONTHS.indexOf(name) + 1, before ?? after];
    return month > 0 && day ? `${year.padStart(4, '20')}-${month}-${Number(day)}` : whole;
  });
}

/** Tells whether numbers count as `hhmmss` does: no minute or second is past 59, and the 59th second leads to 00. */
export function isPackedClock(cells: readonly string[]): boolean {
  const turnsOver = (cell: string, row: number) => /^\d+5\d\b/.test(cells[row - 1] ?? '') && /^\d+00\b/.test(cell);
  const isPacked = (cell: string) => /^\d\d?[0-5]\d[0-5]\d(?:[.,]\d+)?$/.test(cell);
  return cells.every(isPacked) && cells.some(turnsOver) && cells.some((cell) => !/^\d+[05]0\b/.test(cell));
}

export function offsetOf(zone = ''): number {
  const [, sign, hours = 0, minutes = 0] = /([-+])(\d\d):?(\d\d)?/.exec(zone) ?? [];
  return (sign === '-' ? -60 : 60) * (Number(hours) * 60 + Number(minutes));
}

/**
 * Counts the days to a date that has its year first or is written `31.12.2031`. It gives NaN for the ambiguous
 * `1/2/2031`.
 */
export function daysOf(date: string): number {
  const parts = date.split(/[-./]/).map(Number);
  const [year = NaN, month = NaN, day = NaN] = /^\d{4}/.test(date) ? parts : date.includes('.') ? parts.reverse() : [];
  if (!(month >= 1 && month <= 12 && day >= 1 && day <= 31)) return NaN;
  return Date.UTC(year, month - 1, day) / (DAY * 1000);
}
