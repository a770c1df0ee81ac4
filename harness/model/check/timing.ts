// Checks a plant's periods and delays against the cycle of a run.
import type { Diagnostic } from '../../core/diagnostic.ts';
import { delayTooLong, shorterThanCycle, stateTooLarge, timeRounded } from '../../core/diagnostics/models.ts';
import { MAX_PROP_CYCLES, MAX_STATE_BYTES } from '../../core/limits.ts';
import type { Location } from '../../core/location.ts';
import { cyclesPerStatedCycle, toCycles, toMicroseconds, toSeconds, type Timebase } from '../../core/time.ts';
import type { ModelStatement, Segment } from './plant.ts';
import { Report } from './report.ts';
import { STATEMENT_KINDS } from './statement-kinds.ts';
import type { SectionBody, WiredPlant } from './wired.ts';

/** The `T` of a CMOD that states none, in seconds, unless a cycle is longer. */
export const DEFAULT_PERIOD = 0.1;
/** The memory that one variable or array element takes. */
export const BYTES_PER_VALUE = 8;

type Timed = Pick<Segment, 'kind' | 'period' | 'fitsCycle' | 'statements'>;

/** Gives a CMOD's `T` in cycles, which is at least 1. Other segments have none, and get 0. */
export function periodInCycles(segment: Timed, timebase: Timebase): number {
  if (segment.kind !== 'CMOD') return 0;
  if (segment.fitsCycle) {
    const shortestCycle = timebase.cycleMicroseconds - roundingOf(timebase);
    return Math.max(1, Math.floor(toMicroseconds(refinedPeriod(segment, timebase)) / shortestCycle));
  }
  // A refined cycle was rounded to whole microseconds, which must not cost a refined T an extra cycle.
  const cycleMicroseconds = timebase.cycleMicroseconds + roundingOf(timebase);
  return toCycles(refinedPeriod(segment, timebase), { ...timebase, cycleMicroseconds });
}

/**
 * Gives the cycles for which a sample of `NOISE` lasts. That is the `T` before any refinement, so a run with shorter
 * steps meets the same noise.
 */
export function noiseCycles(segment: Timed, timebase: Timebase): number {
  const cycles = cyclesPerStatedCycle(timebase);
  return cycles * periodInCycles(segment, { cycleMicroseconds: timebase.cycleMicroseconds * cycles, refinement: 1 });
}

/** Only an `INTGRL` allows for the length of its step. To run any other segment more often would speed the plant up. */
function refinedPeriod({ period = DEFAULT_PERIOD, statements }: Timed, { refinement }: Timebase): number {
  return statements.some(({ kind }) => STATEMENT_KINDS[kind].allowsForStep) ? period / refinement : period;
}

/** Finds what is wrong on this timebase. The plant must not run with it if there is an error. */
export function checkTiming(plant: WiredPlant, timebase: Timebase): Diagnostic[] {
  const report = new Report();
  const values = plant.arrays.reduce((sum, { rows, columns }) => sum + rows * columns, plant.variables.length);
  let room = MAX_STATE_BYTES / BYTES_PER_VALUE - values;
  for (const section of plant.sections) {
    const { diagnostics, lines } = section.derive(['timing', timebase], (body) => checkTimes(body, timebase));
    for (const diagnostic of diagnostics) report.add(diagnostic);
    for (const { at, cycles } of lines) {
      if (room >= 0 && cycles > room) report.add(stateTooLarge(at, 'this PROP'));
      room -= cycles;
    }
  }
  return report.list();
}

/** `lines` has the longest delay of each `PROP`. */
function checkTimes({ segments }: SectionBody, timebase: Timebase) {
  const report = new Report();
  const lines: { at: Location; cycles: number }[] = [];
  const cycle = toSeconds(1, timebase);
  const shortest = (timebase.cycleMicroseconds - roundingOf(timebase)) * 1e-6 * (1 - 1e-9);

  const checkRounding = (at: Location, what: string, time: number, cycles: number) => {
    const rounded = toSeconds(cycles, timebase);
    if (rounded > time * (1.1 + 1e-9)) report.add(timeRounded(at, what, time, rounded, cycle));
  };
  const checkWholeCycles = (at: Location, what: string, time: number, cycles: number) => {
    if (time < shortest) report.add(shorterThanCycle(at, what, time, cycle));
    else checkRounding(at, what, time, cycles);
  };

  const checkDelays = (statement: ModelStatement): void => {
    const { at } = statement;
    switch (statement.kind) {
      case 'relay':
        checkRounding(at, 'A delay', statement.onDelay, toCycles(statement.onDelay, timebase));
        return checkRounding(at, 'A delay', statement.offDelay, toCycles(statement.offDelay, timebase));
      case 'propagate': {
        let longest = 0;
        for (const { delay } of statement.taps) {
          const cycles = toCycles(delay, timebase);
          checkWholeCycles(at, 'A PROP delay', delay, cycles);
          if (cycles > MAX_PROP_CYCLES * timebase.refinement) report.add(delayTooLong(at, delay, cycle));
          else longest = Math.max(longest, cycles);
        }
        return void lines.push({ at, cycles: longest });
      }
      case 'if':
        return checkDelays(statement.then);
      case 'assign':
      case 'integrate':
      case 'update':
      case 'sort':
      case 'flow':
      case 'jump':
      case 'label':
        return;
      default:
        statement satisfies never;
    }
  };

  for (const segment of segments) {
    if (segment.period !== undefined && !segment.fitsCycle) {
      // A refined T stops at one cycle, which is as short as it can be if the cycle was kept.
      const refined = timebase.refinement === 1 ? segment.period : Math.max(cycle, refinedPeriod(segment, timebase));
      checkWholeCycles(segment.at, 'A T', refined, periodInCycles(segment, timebase));
    }
    segment.statements.forEach(checkDelays);
  }
  return { diagnostics: report.list(), lines };
}

function roundingOf({ refinement }: Timebase): number {
  return refinement === 1 ? 0 : 0.5;
}
