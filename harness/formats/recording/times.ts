// Reads a recording's time column, which may hold numbers, clock times or timestamps with dates.
import type { Diagnostic } from '../../core/diagnostic.ts';
import { badTime } from '../../core/diagnostics/compare.ts';
import { ambiguousNumber } from '../../core/diagnostics/syntax.ts';
import { once } from '../../core/remember.ts';
import { toMicroseconds } from '../../core/time.ts';
import { scalingBetween } from '../../core/units/convert.ts';
import { SECONDS } from '../../core/units/unit.ts';
import type { Problems } from '../../core/syntax/text/problems.ts';
import { excerpt } from '../../core/syntax/text/token.ts';
import { withoutUnit } from '../table/numbers.ts';
import type { Clock, Recording } from './recording.ts';
import { DAY, daysOf, isPackedClock, offsetOf, plainStamps } from './stamps.ts';
import { statedUnit } from './stated-unit.ts';
import { unitAsRecorded } from './unit-words.ts';

const CLOCK = /^(T ?[-+]|-)? ?(\d+):([0-5]\d)(?::([0-5]\d))?([.,]\d+)? ?([AP]M)? ?(Z|UTC|[-+]\d\d(?::?\d\d)?)?$/;
const DATED = /^(\d{1,4}[-./]\d\d?[-./]\d{1,4})(?:T|,? +)(.*)$/;
const FORMS = 'A time is a number, a clock time such as 14:03:07.5, or a stamp such as 2031-05-04T14:03:07Z.';

type Read = { readonly form: 'number' | 'clock time' | 'stamp'; readonly seconds: number } | { readonly hint: string };

/** The years 2001 to 2096, in seconds since 1970. */
const [EARLIEST_STAMP, LATEST_STAMP] = [1e9, 4e9];
const STAMP_UNITS = [
  ['ms', 1e3],
  ['µs', 1e6],
  ['ns', 1e9],
] as const;
/** The same years, as a spreadsheet counts its days. */
const [EARLIEST_DAY, LATEST_DAY] = [36_900, 71_600];
/** A step under this is over 10,000 rows a second or, in days, a row every 8 seconds or sooner. */
const SHORTEST_USUAL_STEP = 0.95e-4;
/** The longer periods to which loggers are usually set. */
const LOGGER_MINUTES = [1 / 6, 1 / 4, 1 / 3, 1 / 2, 1, 2, 5, 10, 15, 20, 30, 60];
const STEPS_LOOKED_AT = 20;

export interface Times {
  /** The time of each row, in seconds from the first. It is NaN where a row has no sample by this clock. */
  readonly seconds: Float64Array;
  /** The first time, in seconds from a moment that all the clocks of a recording share. */
  readonly origin: number;
  /** The unit of its numbers, if it has numbers and their unit is stated or plain from their size. */
  readonly unit: string | undefined;
}

/** It reports only the first wrong time, and then gives undefined. */
export function readTimes(
  recording: Recording,
  clock: Clock,
  given: string | undefined,
  problems: Problems,
): Times | undefined {
  const { readNumber, locate } = recording;
  const { time, date, fraction, hasRow } = clock;
  const cells = plainStamps(time.column.cells());
  const typed = unitOfTime(recording, clock, cells.filter(Boolean), given);
  if (typeof typed === 'object') return void problems.add(typed);
  if (typed === undefined && isPackedClock(cells)) {
    const hint = 'Write them with colons. If they are seconds, say --time-unit s.';
    return void problems.add(badTime(time.at, 'These times count as hours, minutes and seconds do.', hint));
  }
  const unit = typed?.toUpperCase() ?? '';
  const factor = typed ? scalingBetween(unitAsRecorded(typed, SECONDS), SECONDS)?.factor : 1;
  // A column of dates may give each a time as well, as a workbook's date cells do.
  const dates = plainStamps(date?.column.cells() ?? []).map((cell) => cell.replace(DATED, '$1') || undefined);
  const parts = fraction?.heading.column.cells().map((cell) => Number(cell) / fraction.perSecond);
  const firstDate = DATED.exec(cells[0] ?? '')?.[1] ?? dates[0];
  const showsMinutes =
    /^M+:SS/.test(unit) || (!/^H+:MM$/.test(unit) && cells.some((cell) => /:\d\d[:.,]|^T/.test(cell)));

  const readClock = (text: string, day: string | undefined): Read => {
    const [, sign, first, second, third, decimals = '', half, zone] = CLOCK.exec(text) ?? [];
    if (!first) return { hint: FORMS };
    const hasHours = third !== undefined || Boolean(day ?? half) || /^H+:MM$/.test(unit);
    if (!hasHours && !showsMinutes) return { hint: 'It may be minutes or hours: say --time-unit mm:ss or hh:mm.' };
    const lead = half ? (Number(first) % 12) + (half === 'PM' ? 12 : 0) : Number(first);
    const whole = (lead * 60 + Number(second)) * (hasHours ? 60 : 1) + Number(third ?? 0);
    const seconds = (whole + Number(decimals.replace(',', '.'))) * (sign?.endsWith('-') ? -1 : 1) - offsetOf(zone);
    if (!day) return { form: 'clock time', seconds };
    const days = day === firstDate ? 0 : daysOf(day) - daysOf(firstDate ?? '');
    if (Number.isNaN(days)) return { hint: 'The date changes, so write it year first, as in 2031-05-04.' };
    if (days !== 0 && whole > DAY) return { hint: 'The date has changed, so start the hours again from 0.' };
    return { form: 'stamp', seconds: days * DAY + seconds };
  };

  const hasSample = once(() => sampledRows(recording, clock));
  const times = new Float64Array(cells.length).fill(NaN);
  let [origin, midnights, previous, form, before] = [0, 0, 0, '', ''];
  for (const [row, cell] of cells.entries()) {
    if (hasRow?.(row) === false || (!cell && !hasSample()[row])) continue;
    const refuse = (message: string, hint: string) => void problems.add(badTime(locate(row, time), message, hint));
    const number = cell === 'T-0' ? undefined : (readNumber(cell) ?? readNumber(withoutUnit(cell, unit || 'S')));
    if (number && !('value' in number))
      return void problems.add(ambiguousNumber(locate(row, time), cell, number.asDecimal, number.asThousands));
    if (number && factor === undefined)
      return refuse(`${excerpt(unit)} is not a unit of time.`, 'Give the unit of the time column with --time-unit.');
    const [, day = dates[row], onClock = cell] = (number ? undefined : DATED.exec(cell)) ?? [];
    const read: Read = number
      ? { form: 'number', seconds: number.value }
      : readClock(onClock.replace(/^T-0$/, '0:00:00'), day);
    if ('hint' in read)
      return refuse(cell ? `The time ${excerpt(cell)} cannot be read.` : 'This row has no time.', read.hint);

    const now = read.seconds + (parts?.[row] ?? 0) / (number ? factor! : 1);
    if (!form) [origin, previous, form] = [now, now, read.form];
    if (read.form !== form)
      return refuse(`This time is a ${read.form}, but the first is a ${form}.`, 'Write all times alike.');
    const pastMidnight = form === 'clock time' && previous >= DAY - 3600 && previous < DAY && now < 3600;
    if (pastMidnight) midnights++;
    else if (now < previous)
      return refuse(
        `Time goes backward here, from ${before} to ${cell}.`,
        'Sort the rows, or give each run a file of its own.',
      );
    [previous, before] = [now, cell];
    // A number is scaled only after the subtraction, which keeps the last digits of a long stamp.
    times[row] = toMicroseconds((now + midnights * DAY - origin) * (number ? factor! : 1)) / 1e6;
  }
  if (form === 'number') return { seconds: times, origin: origin * factor!, unit: typed };
  return {
    seconds: times,
    origin: origin + (form === 'stamp' ? (daysOf(firstDate ?? '') || 0) * DAY : 0),
    unit: undefined,
  };
}

/** Where nothing states the unit, only a stamp since 1970 is so large a number, and its size shows its unit. */
function unitOfTime(
  recording: Recording,
  { time }: Clock,
  cells: readonly string[],
  given: string | undefined,
): string | Diagnostic | undefined {
  const [first = ''] = cells;
  const reading = recording.readNumber(first.replace(/ ?\p{L}+$/u, ''));
  const units = time.units.filter((unit) => !/^(?:utc|gmt|unix|epoch|local)$/i.test(unit));
  if (!reading || !('value' in reading)) return given ?? units[0];
  const option = (unit: string) => `--time-unit ${unit}`;
  const stated = statedUnit({ ...time, units }, recording, { unit: SECONDS, names: [], given, option });
  if (stated !== undefined) return stated;
  const { value } = reading;
  const [unit] = STAMP_UNITS.find(([, size]) => value >= EARLIEST_STAMP * size && value <= LATEST_STAMP * size) ?? [];
  const isDayNumber = value >= EARLIEST_DAY && value <= LATEST_DAY;
  const mayBeDays = isDayNumber && (/date|stamp/i.test(time.name) || stepsAsDays(recording, cells));
  if (unit || (value < 10 * EARLIEST_STAMP && !mayBeDays)) return unit;
  const message = `Nothing states the unit of the time ${excerpt(first)}, and it may not be seconds.`;
  return badTime(time.at, message, `Give it, as in ${option(mayBeDays ? 'days' : 'ms')}.`);
}

/**
 * A spreadsheet's day numbers are as large as the seconds since midnight. Only their step tells them apart: read as
 * seconds it is very short, or an odd fraction such as 1/1440.
 */
function stepsAsDays({ readNumber }: Recording, cells: readonly string[]): boolean {
  const numbers = cells.slice(0, STEPS_LOOKED_AT + 1).flatMap((cell) => {
    const reading = readNumber(cell);
    return reading && 'value' in reading ? reading.value : [];
  });
  const steps = numbers.slice(1).map((number, row) => number - numbers[row]!);
  const isLoggerStep = (step: number) =>
    step < SHORTEST_USUAL_STEP || LOGGER_MINUTES.some((minutes) => Math.abs((step * DAY) / (60 * minutes) - 1) < 0.02);
  const moving = steps.filter((step) => step > 0);
  return moving.length > 0 && moving.filter(isLoggerStep).length > moving.length / 2;
}

/** Where channels have their own clocks, the slower ones end early. With one clock, every row needs its time. */
function sampledRows({ channels, lines }: Recording, clock: Clock): Uint8Array {
  const own = channels.filter((channel) => channel.clock === clock);
  const sampled = new Uint8Array(lines.length).fill(Number(own.length === channels.length));
  for (const { column } of own) column.cells().forEach((cell, row) => (sampled[row]! |= Number(cell !== '')));
  return sampled;
}
