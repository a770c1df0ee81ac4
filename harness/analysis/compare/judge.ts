// Judges one measured column of a recording against what the model did.
import type { Point } from '../trace/decimator.ts';
import { formatElapsed } from '../wording.ts';
import type { Column } from './columns.ts';
import type { Response } from './stand.ts';
import type { MeasuredColumn } from './tolerances.ts';

/** A recording's 0.3 against a model's 0.1 + 0.2 is no error. */
const ROUNDING = 1e-12;

export interface ColumnResult extends MeasuredColumn, Response {
  /**
   * The error at each row that the run reached, or NaN at a gap. It is the simulated value less the recorded one or,
   * for a discrete, the seconds that it was early or late.
   */
  readonly errors: Float64Array;
  readonly isOutside: (row: number) => boolean;
  readonly samples: number;
  readonly gaps: number;
  readonly outside: number;
  /** The first row with the greatest error. */
  readonly worst: number | undefined;
  readonly rms: number | undefined;
  /** Why agreement would show too little, whatever the errors are. */
  readonly tooLittle: string | undefined;
  readonly passed: boolean;
}

/** When things happened in the recording, in seconds from its first row. */
export interface RecordingTimes {
  readonly times: Float64Array;
  /** When a command first left the model's initial value. Undefined if none did before the last row. */
  readonly firstCommand: number | undefined;
}

export function recordingTimesOf(times: Float64Array, commands: readonly Column[]): RecordingTimes {
  const isCommanded = (row: number) =>
    commands.some(({ values, variable }) => !Number.isNaN(values[row]) && values[row] !== variable.initial);
  return { times, firstCommand: times.find((time, row) => time < times.at(-1)! && isCommanded(row)) };
}

/** `share` is the part of the samples that may be outside the tolerance. */
export function judge(
  column: MeasuredColumn,
  response: Response,
  timeline: RecordingTimes,
  cycle: number,
  share: number,
): ColumnResult {
  const { times } = timeline;
  const { values, tolerance, variable } = column;
  const { simulated } = response;
  const isDiscrete = variable.type === 'D';
  const errors = isDiscrete
    ? timingErrors(values, response, times, cycle)
    : simulated.map((value, row) => value - values[row]!);
  const isOutside = (row: number) =>
    Math.abs(errors[row]!) > tolerance + (isDiscrete ? 0 : ROUNDING * Math.abs(values[row]!));
  let [samples, outside, squares] = [0, 0, 0];
  let worst: number | undefined;
  for (const [row, error] of errors.entries()) {
    if (Number.isNaN(error)) continue;
    samples++;
    squares += error * error;
    if (isOutside(row)) outside++;
    if (worst === undefined || Math.abs(error) > Math.abs(errors[worst]!)) worst = row;
  }
  const rms = isDiscrete || samples === 0 ? undefined : Math.sqrt(squares / samples);
  const tooLittle = whyTooLittle(column, timeline);
  const passed = !tooLittle && simulated.length === values.length && outside <= share * samples * (1 + ROUNDING);
  return {
    ...column,
    ...response,
    errors,
    isOutside,
    samples,
    gaps: errors.length - samples,
    outside,
    worst,
    rms,
    tooLittle,
    passed,
  };
}

function whyTooLittle(
  { name, heading, values, variable, tolerance }: MeasuredColumn,
  { times, firstCommand }: RecordingTimes,
): string | undefined {
  const isSample = (value: number) => !Number.isNaN(value);
  const [first, last] = [times[values.findIndex(isSample)] ?? 0, times[values.findLastIndex(isSample)] ?? 0];
  const duration = times.at(-1)!;
  const whole = `the recording's ${formatElapsed(duration)}`;
  if (last - first < (duration / 2) * (1 - ROUNDING)) {
    const cure = `Cut the recording to that stretch, or say --ignore "${heading.name}".`;
    return `The samples of ${name} span ${formatElapsed(last - first)}, less than half of ${whole}, so they do not show that the model follows it. ${cure}`;
  }
  const ignore = `Record it again, or say --ignore "${heading.name}".`;
  if (firstCommand !== undefined && last <= firstCommand)
    return `${name} has no sample after the first command, at ${formatElapsed(firstCommand)}, so it does not show how the model responds. ${ignore}`;
  const middle = values.filter((_, row) => Math.abs(times[row]! - duration / 2) <= (duration / 4) * (1 + ROUNDING));
  if (middle.length > 0 && !middle.some(isSample))
    return `${name} is empty throughout the middle half of ${whole}, so it does not show that the model follows it. ${ignore}`;
  if (variable.type === 'C' || tolerance < duration) return undefined;
  return `The allowance of ${name} is no shorter than ${whole}, so a change at any time would match. Give a shorter one, with its unit.`;
}

/**
 * Gives the timing error of a discrete at each row where the model and the recording differ. It is the greater of two
 * distances in time: to where the model has the recorded state, and to where the recording may have had the model's. So
 * neither side can have a pulse that the other lacks.
 */
function timingErrors(
  values: Float64Array,
  { simulated, curve }: Response,
  times: Float64Array,
  cycle: number,
): Float64Array {
  const errors = simulated.map((value, row) => (Number.isNaN(values[row]) ? NaN : Number(value !== values[row])));
  const rows = [...values.keys()].filter((row) => !Number.isNaN(values[row]));
  let change = 0;
  for (let from = 0, to = 0; from < rows.length; from = ++to) {
    // Take one stretch of samples with the same state. The recording may have changed right beside its ends.
    while (values[rows[to + 1] ?? -1] === values[rows[from]!]) to++;
    const [since, until] = [times[rows[from]!]!, times[rows[to]!]!];
    for (const row of rows.slice(from, to + 1).filter((row) => errors[row] === 1)) {
      const time = times[row]!;
      while ((curve[change + 1]?.[0] ?? Infinity) <= Math.round(time / cycle) * cycle + 1e-7) change++;
      const toRecorded = Math.min(from > 0 ? time - since : Infinity, until - time);
      const lag = Math.max(toModel(curve, change, time, cycle), toRecorded);
      errors[row] = Math.max(cycle, Math.round(lag * 1e6) / 1e6);
    }
  }
  return errors;
}

/** How far `time`, which lies after the change at `index`, is from a cycle in which the model has its other state. */
function toModel(changes: readonly Point[], index: number, time: number, cycle: number): number {
  const before = index > 0 ? time - changes[index]![0] + cycle : Infinity;
  return Math.min(before, (changes[index + 1]?.[0] ?? Infinity) - time);
}
