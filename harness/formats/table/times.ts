// Reads a recording's time column, which may hold numbers, clock times or timestamps with dates.
import { badTime } from '../../core/diagnostics/compare.ts';
import { ambiguousNumber } from '../../core/diagnostics/syntax.ts';
import { toMicroseconds } from '../../core/time.ts';
import { scalingBetween } from '../../core/units/convert.ts';
import { SECONDS, unitOf } from '../../core/units/unit.ts';
import type { Problems } from '../../core/syntax/text/problems.ts';
import { excerpt } from '../../core/syntax/text/token.ts';
import type { Recording } from './recording.ts';

const DAY = 86_400;
const CLOCK = /^(T ?[-+]|-)? ?(\d+):([0-5]\d)(?::([0-5]\d))?([.,]\d+)? ?([AP]M)? ?(Z|UTC|[-+]\d\d(?::?\d\d)?)?$/;
const DATED = /^(\d{1,4}[-./]\d\d?[-./]\d{1,4})(?:T|,? +)(.*)$/;
const FORMS = 'A time is a number, a clock time such as 14:03:07.5, or a stamp such as 2031-05-04T14:03:07Z.';

type Read = { readonly form: 'number' | 'clock time' | 'stamp'; readonly seconds: number } | { readonly hint: string };

/**
 * Gives the time of each row, in seconds from the first. It reports only the first wrong time, and then gives
 * undefined.
 */
export function readTimes(
  recording: Recording,
  statedUnit: string | undefined,
  problems: Problems,
): Float64Array | undefined {
  const { rows, time, date, readNumber, locate } = recording;
  const typed = statedUnit ?? time.unit ?? '';
  const unit = typed.toUpperCase();
  const factor = unit ? scalingBetween(unitOf(typed), SECONDS)?.factor : 1;
  const cells = rows.map(({ cells }) => (cells[time.index] ?? '').toUpperCase());
  // A column of dates may give each a time as well, as a workbook's date cells do.
  const dates = rows.map(({ cells }) => cells[date?.index ?? -1]?.replace(DATED, '$1') || undefined);
  const firstDate = DATED.exec(cells[0] ?? '')?.[1] ?? dates[0];
  const showsMinutes =
    /^M+:SS/.test(unit) || (!/^H+:MM$/.test(unit) && cells.some((cell) => /:\d\d[:.,]|^T/.test(cell)));

  const readClock = (text: string, day: string | undefined): Read => {
    const [, sign, first, second, third, fraction = '', half, zone] = CLOCK.exec(text) ?? [];
    if (!first) return { hint: FORMS };
    const hasHours = third !== undefined || Boolean(day ?? half) || /^H+:MM$/.test(unit);
    if (!hasHours && !showsMinutes) return { hint: 'It may be minutes or hours: say --time-unit mm:ss or hh:mm.' };
    const lead = half ? (Number(first) % 12) + (half === 'PM' ? 12 : 0) : Number(first);
    const whole = (lead * 60 + Number(second)) * (hasHours ? 60 : 1) + Number(third ?? 0);
    const seconds = (whole + Number(fraction.replace(',', '.'))) * (sign?.endsWith('-') ? -1 : 1) - offsetOf(zone);
    if (!day) return { form: 'clock time', seconds };
    const days = day === firstDate ? 0 : daysOf(day) - daysOf(firstDate ?? '');
    if (Number.isNaN(days)) return { hint: 'The date changes, so write it year first, as in 2031-05-04.' };
    if (days !== 0 && whole > DAY) return { hint: 'The date has changed, so start the hours again from 0.' };
    return { form: 'stamp', seconds: days * DAY + seconds };
  };

  const times = new Float64Array(rows.length);
  let [origin, midnights, previous, form] = [0, 0, 0, ''];
  for (const [index, row] of rows.entries()) {
    const cell = cells[index]!;
    const refuse = (message: string, hint: string) => void problems.add(badTime(locate(row, time), message, hint));
    const number = cell === 'T-0' ? undefined : readNumber(cell);
    if (number && !('value' in number))
      return void problems.add(ambiguousNumber(locate(row, time), cell, number.asDecimal, number.asThousands));
    if (number && factor === undefined)
      return refuse(`${excerpt(unit)} is not a unit of time.`, 'Give the unit of the time column with --time-unit.');
    const [, day = dates[index], clock = cell] = DATED.exec(cell) ?? [];
    const read: Read = number
      ? { form: 'number', seconds: number.value * factor! }
      : readClock(clock.replace(/^T-0$/, '0:00:00'), day);
    if ('hint' in read)
      return refuse(cell ? `The time ${excerpt(cell)} cannot be read.` : 'This row has no time.', read.hint);

    if (index === 0) [origin, previous, form] = [read.seconds, read.seconds, read.form];
    if (read.form !== form)
      return refuse(`This time is a ${read.form}, but the first is a ${form}.`, 'Write all times alike.');
    const pastMidnight = form === 'clock time' && previous >= DAY - 3600 && previous < DAY && read.seconds < 3600;
    if (pastMidnight) midnights++;
    else if (read.seconds < previous)
      return refuse(
        `Time goes backward here, from ${cells[index - 1]} to ${cell}.`,
        'Sort the rows, or give each run a file of its own.',
      );
    previous = read.seconds;
    times[index] = toMicroseconds(read.seconds + midnights * DAY - origin) / 1e6;
  }
  return times;
}

function offsetOf(zone = ''): number {
  const [, sign, hours = 0, minutes = 0] = /([-+])(\d\d):?(\d\d)?/.exec(zone) ?? [];
  return (sign === '-' ? -60 : 60) * (Number(hours) * 60 + Number(minutes));
}

/**
 * Counts the days to a date that has its year first or is written `31.12.2031`. It gives NaN for the ambiguous
 * `1/2/2031`.
 */
function daysOf(date: string): number {
  const parts = date.split(/[-./]/).map(Number);
  const [year = NaN, month = NaN, day = NaN] = /^\d{4}/.test(date) ? parts : date.includes('.') ? parts.reverse() : [];
  if (!(month >= 1 && month <= 12 && day >= 1 && day <= 31)) return NaN;
  return Date.UTC(year, month - 1, day) / (DAY * 1000);
}
