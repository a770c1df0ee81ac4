// Tells the channels of a table from the columns that only say when a sample was taken, or of what.
import { MAX_RECORDING_CELLS } from '../../core/limits.ts';
import { headingKey } from '../table/header.ts';
import { isStated, splitHeading } from './headings.ts';
import type { Channel, Clock, Heading, RecordingOptions } from './recording.ts';
import { TextColumn } from './text-column.ts';

const FRACTIONS = [
  [/^(?:millitm|millis|milliseconds?|msecs?)$/, 1e3],
  [/^(?:micros|microseconds?|usecs?)$/, 1e6],
  [/^(?:nanos?|nanoseconds?|nsecs?)$/, 1e9],
] as const;
const TAG = /^(?:field|measurement|metric|name|(?:tag|pv|channel|signal|point|sensor|variable|parameter)(?:name|id)?)$/;
const VALUE = /^(?:value|val|wert)$/;
const UNIT = /^(?:(?:eng|engineering)?units?|uom|egu|einheit)$/;
/** InfluxDB writes these beside each sample. They describe the query. */
const OF_A_QUERY = /^(?:result|table|_start|_stop|_field|_measurement)$/;

/** Gives undefined if the channels would have more than the limit of cells. */
export function channelsOf(
  headings: readonly Heading[],
  first: Clock,
  options: RecordingOptions,
): Channel[] | undefined {
  const others = headings.filter((heading) => heading !== first.time && !options.isKnown(heading.name));
  const date = others.find(({ name }) => /^(?:date|datum)$/i.test(name));
  const isTimeColumn = headings.includes(first.time);
  const fraction = isTimeColumn ? fractionOf(first.time, others) : undefined;
  let clock: Clock = { ...first, date, fraction };
  const columns = headings.flatMap((heading) => {
    if (heading === first.time || heading === date || heading === fraction?.heading) return [];
    if (!isTimeColumn || heading.name !== first.time.name) return [{ ...heading, clock }];
    // Some loggers give each channel a time column of its own, before it and under the same heading.
    clock = { time: heading, date };
    return [];
  });
  return isTimeColumn ? splitByTag(columns, options) : columns;
}

/** A column that reaches a whole second counts from some start, and is no part of the time. */
function fractionOf(time: Heading, others: readonly Heading[]): Clock['fraction'] {
  for (const [pattern, perSecond] of FRACTIONS) {
    const heading = others.find(({ name }) => pattern.test(headingKey(name)));
    const isFraction = heading?.column.cells().every((cell) => /^\d+$/.test(cell) && Number(cell) < perSecond);
    if (heading && isFraction && !time.column.cells().some((cell) => /(?:^|:)\d+[.,]\d*[1-9]\d*(?![.\d])/.test(cell)))
      return { heading, perSecond };
  }
  return undefined;
}

/** A historian writes one sample in each row, with its tag beside it. Each tag then becomes a channel. */
function splitByTag(columns: Channel[], { isKnown }: RecordingOptions): Channel[] | undefined {
  const headed = (pattern: RegExp) => columns.filter(({ name }) => pattern.test(headingKey(name)));
  const [[value], [unit]] = [headed(VALUE), headed(UNIT)];
  if (!value) return columns;
  const candidates = headed(TAG)
    .filter(({ name }) => !isKnown(name))
    .map((heading) => ({ heading, tags: [...new Set(heading.column.cells())] }));
  const chosen = candidates.find(({ tags }) => tags.some(isKnown)) ?? candidates[0];
  if (!chosen || (chosen.tags.length === 1 && isKnown(value.name))) return columns;

  const [tags, values, units] = [chosen.heading.column.cells(), value.column.cells(), unit?.column.cells() ?? []];
  if (chosen.tags.length * tags.length > MAX_RECORDING_CELLS) return undefined;
  const channels = chosen.tags.map((tag): Channel => {
    const hasRow = (row: number) => tags[row] === tag;
    const column = new TextColumn();
    values.forEach((cell, row) => column.push(hasRow(row) ? cell : ''));
    const own = splitHeading(tag || value.text);
    const stated = new Set([...own.units, ...value.units, ...units.filter((_, row) => hasRow(row))]);
    return { ...value, ...own, units: [...stated].filter(isStated), column, clock: { ...value.clock, hasRow } };
  });
  const isUsed = (other: Channel) =>
    [value, unit, chosen.heading].includes(other) || (value.name === '_value' && OF_A_QUERY.test(other.name));
  return [...channels, ...columns.filter((other) => !isUsed(other))];
}
