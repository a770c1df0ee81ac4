// Splits a recording's headings into names and units, and tells which of them is the time.
import { SECONDS } from '../../core/units/unit.ts';
import { headingKey, type Columns } from '../table/header.ts';
import type { Heading, RecordingOptions } from './recording.ts';
import { fitsUnit, isUnit, plainUnits, wordsOf } from './unit-words.ts';

const TIME_HEADING =
  /^(?:t|(?:elapsed|rel|relative|test|run|unix|epoch|utc)?time(?:stamp)?|timeelapsed|elapsed|epoch|datetime|xvalue|(?:uhr)?zeit|secs|secondspastepoch|temps|tiempo|tempo|(?:milli|micro|nano)?seconds|millis|micros|nanos)$/;
const TIME_START = new RegExp(TIME_HEADING.source.slice(0, -1));
const BRACKETS = /[([{<]((?:[^()[\]{}<>]|\([^()]*\))*)[)\]}>]/g;
export const MAX_HEADING = 200;

/**
 * Splits a heading such as `P (psi)`, `P [psi]`, `P {psi}`, `P / psi` or `<P>`. Beside a unit, other brackets are part
 * of the name. It drops the `#` with which NumPy starts a header.
 */
export function splitHeading(cell: string): Pick<Heading, 'text' | 'name' | 'units'> {
  const text = cell.trim().slice(0, MAX_HEADING).replace(/^#\s*/, '');
  const bare = plainUnits(text).replace(/^<\s*([^<>]*?)\s*>/, '$1');
  const groups = [...bare.matchAll(BRACKETS)].map(([whole, inner]) => ({
    whole,
    unit: inner!.trim().replace(/^in (?=\S)/, ''),
  }));
  const known = groups.filter(({ unit }) => isUnit(unit));
  // The `(A)` of `Tank (A) [bar]` is no ampere.
  const chosen = [known.filter(({ unit }) => unit.length > 1), known.slice(-1), groups].find(
    ({ length }) => length > 0,
  );
  if (!chosen) {
    const [, name = bare, unit] = /^(.+?) \/ (.+)$/.exec(bare) ?? [];
    return { text, name, units: unit ? [unit] : [] };
  }
  const labels = groups.filter((group) => chosen.includes(group) || !known.includes(group));
  const name = chosen.reduce((rest, { whole }) => rest.replace(whole, ' '), bare);
  return {
    text,
    name: name.replace(/\s+/g, ' ').trim() || text,
    units: labels.map(({ unit }) => unit).filter(isStated),
  };
}

/** A dash says that there is no unit. */
export function isStated(unit: string): boolean {
  return !/^[-\u2013\u2014]*$/.test(unit);
}

/** Gives each way to split a name such as `tank_bar` or `flow_kg_s` before units that end it, the longest stem first. */
export function splitUnitWords(name: string): { stem: string; ending: string[] }[] {
  const words = wordsOf(name);
  const splits = [];
  for (let end = words.length - 1; end > 0 && isUnit(words[end]!); end--)
    splits.push({ stem: words.slice(0, end).join(' '), ending: words.slice(end) });
  return splits;
}

/** Tells whether an option such as `--time` or `--map` means this column. */
export function isCalled({ text, name, index }: Pick<Heading, 'text' | 'name' | 'index'>, called: string): boolean {
  return [text, name, `column ${index + 1}`].some((own) => own.toUpperCase() === called.toUpperCase());
}

export function isTime(
  heading: Pick<Heading, 'text' | 'name' | 'index'>,
  { time, period, isKnown }: RecordingOptions,
): boolean {
  if (period !== undefined) return false;
  if (time !== undefined) return isCalled(heading, time) || isCalled(heading, splitHeading(time).name);
  const { name } = heading;
  if (!TIME_START.test(headingKey(name))) return false;
  const stems = splitUnitWords(name).flatMap(({ stem, ending }) => (fitsUnit(ending.at(-1)!, SECONDS) ? stem : []));
  // `T` and `TEMPS` may also be temperatures, so a variable's name is never the time.
  return [name, ...stems].some((each) => TIME_HEADING.test(headingKey(each))) && !isKnown(name);
}

/** A number, a clock time or a date starts so. A unit such as `1/s` does not. */
export function isLikeData(cell: string): boolean {
  return /^(?:T ?(?=[-+]))?[-+]?[.,]?\d/i.test(cell) && !/^[01]\/(?:[01]$|\D)/.test(cell);
}

/**
 * Gives the tests for a header row, the strictest first. That one wants a time beside a known variable; the looser one
 * allows a more exact error.
 */
export function headerSigns(options: RecordingOptions): [Columns, ...Columns[]] {
  type Names = readonly Pick<Heading, 'text' | 'name' | 'index'>[];
  const sign = (test: (headings: Names) => boolean): Columns => ({
    required: [],
    optional: [],
    // A row that starts with a number is data, and is rejected before the slower tests.
    recognizes: (cells) =>
      cells.length > 1 &&
      !/^[-+]?\d[\d.,:]*$/.test(cells[0]!.trim()) &&
      test(cells.map((cell, index) => ({ ...splitHeading(cell), index }))),
  });
  // Every row has a `column 1`, so that shows no header.
  const hasTime = (headings: Names) => headings.some((heading) => isTime({ ...heading, index: NaN }, options));
  const isKnown = ({ text, name }: Names[number]) => options.isKnown(name) || options.isKnown(text);
  return [
    sign((headings) => hasTime(headings) && headings.some(isKnown)),
    sign((headings) => hasTime(headings) && !headings.some(({ name }) => /^\d/.test(name))),
  ];
}
