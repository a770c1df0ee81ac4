// Writes a numeric cell as text. A workbook stores 50% as 0.5 and a date as a count of days, and only the cell's number
// format tells them from plain numbers.
import { numfmt } from '../libraries.ts';

export type NumberFormat =
  | { readonly kind: 'plain' | 'percent' | 'unreadable' }
  /** `decimals` is how many decimals of a second are kept. */
  | { readonly kind: 'date'; readonly decimals: number };

/** The ids of the built-in formats are those of ECMA-376 part 1, section 18.8.30, with the East Asian and Thai ones. */
const PERCENT_IDS = [9, 10, 67, 68];
const DATE_ID_RANGES = [
  [14, 22],
  [27, 36],
  [45, 47],
  [50, 58],
  [71, 81],
] as const;

/** A date that is stored with 15 digits is good to about 10 µs, so further decimals would only show its rounding. */
const SECOND_DECIMALS = 4;
const MAX_SECOND_DECIMALS = 6;
const DAY = 86_400;
/** A smaller count of days is a time of day or a duration. As a date it would be before March 1900. */
const FIRST_DATE = 61;
const LAST_DATE = 2_957_000;

/** Day 0 of each date system, in milliseconds since 1970. */
export const EPOCHS = { 1900: Date.UTC(1899, 11, 30), 1904: Date.UTC(1904, 0, 1) } as const;

/** `code` is the workbook's own definition of the format, if it has one. */
export function numberFormatOf(id: number, code: string | undefined): NumberFormat {
  if (code === undefined) {
    if (DATE_ID_RANGES.some(([low, high]) => id >= low && id <= high))
      return { kind: 'date', decimals: SECOND_DECIMALS };
    return { kind: PERCENT_IDS.includes(id) ? 'percent' : 'plain' };
  }
  // LibreOffice can show more than the three decimals of a second that Excel and numfmt allow.
  const [extra = ''] = /(?<=s\]?\.000)0+/i.exec(code) ?? [];
  const { type, isDate, isPercent } = numfmt().getFormatInfo(code.replace(/(?<=s\]?\.000)0+/gi, ''));
  if (isDate)
    return { kind: 'date', decimals: Math.min(MAX_SECOND_DECIMALS, Math.max(SECOND_DECIMALS, 3 + extra.length)) };
  // A format such as `0.0 psi` is invalid but harmless. One that may be a percentage or a time must not be guessed at.
  if (type === 'error' && /[%:]/.test(code)) return { kind: 'unreadable' };
  return { kind: isPercent ? 'percent' : 'plain' };
}

/** The value keeps all its digits, however few of them the format shows. */
export function numberAsText(value: number, format: NumberFormat, epoch: number): string {
  switch (format.kind) {
    case 'plain':
      return decimal(value);
    case 'percent':
      return `${decimal(Number((value * 100).toPrecision(15)))}%`;
    case 'date':
      return Math.abs(value) <= LAST_DATE ? dateAsText(value, format.decimals, epoch) : '#DATE!';
    case 'unreadable':
      return '#FORMAT!';
  }
}

/** A fourth decimal keeps `1.234` from looking like thousands, whatever the cells that are typed as text suggest. */
function decimal(value: number): string {
  return String(value).replace(/^-?[1-9]\d{0,2}\.\d{3}$/, '$&0');
}

/** Gives `2031-05-04T14:03:07.5` for a date, and `14:03:07.5` for a time or a duration, whose hours may pass 24. */
function dateAsText(days: number, decimals: number, epoch: number): string {
  const ticksPerSecond = 10 ** decimals;
  const wholeDays = days < FIRST_DATE ? 0 : Math.floor(days);
  const ticks = Math.round(Math.abs(days - wholeDays) * DAY * ticksPerSecond);
  const seconds = Math.floor(ticks / ticksPerSecond);
  const fraction = ((ticks % ticksPerSecond) / ticksPerSecond).toFixed(decimals).replace(/^0|\.?0+$/g, '');
  const iso = new Date(epoch + (wholeDays * DAY + seconds) * 1000).toISOString();
  if (wholeDays > 0) return iso.slice(0, 19) + fraction;
  return `${days < 0 ? '-' : ''}${Math.floor(seconds / 3600)}${iso.slice(13, 19)}${fraction}`;
}
