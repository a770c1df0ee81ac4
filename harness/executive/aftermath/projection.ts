// Decides whether an ALWAYS could still be violated in the aftermath, by extrapolating the plant's present trends.
import { FAILURES } from '../../core/failures.ts';
import { limitsOf, subjectOf, surveyCondition } from '../../goal/bytecode/survey.ts';
import type { Condition, Test } from '../../goal/check/condition.ts';
import type { VariableId } from '../../model/check/variable.ts';
import { compute, holds, quorumOf, RuleBroken, type Locals } from '../../plant/conditions/evaluate.ts';
import type { Agenda } from '../../plant/plant.ts';
import type { Readings } from '../../plant/watches.ts';
import { present, type Run } from '../run/run.ts';
import type { Aftermath, Monitor, TrendSample } from '../run/state.ts';
import { trendOf, type Trend } from './trends.ts';
import { dependenceOn } from './upstream.ts';

/** A variable has levelled off when its present rate would add less than this fraction to its change so far. */
const LEVELLED_OFF = 0.01;

const STILL: Trend = { rate: 0, distance: 0 };

/** Tells whether no ALWAYS can ever be violated, because everything that keeps each one true has stopped changing. */
export function isSettled(run: Run, agenda: Agenda | undefined): boolean {
  const { pulses, failures, invariants } = run.state;
  if (!agenda || run.hasControllers) return invariants.length === 0;
  const mayMove = dependenceOn(run, (variable) => {
    const failure = failures.get(variable)?.record;
    const isFailureChanging =
      failure && (failure.until !== null || failure.period !== undefined || FAILURES[failure.kind].changesWithTime);
    return isFailureChanging || pulses.has(variable) || agenda.isDue(variable);
  });
  return !invariants.some((invariant) => mayBeViolated(run, invariant, (test) => variablesOf(test).some(mayMove)));
}

/** Records the variables, margins and timers from which trends are measured. */
export function takeSample(
  { plant, state, watches }: Run,
  variables: readonly VariableId[],
  agenda: Agenda | undefined,
): TrendSample {
  const seen = new Float64Array(variables.length);
  for (let place = 0; place < seen.length; place++) seen[place] = plant.read(variables[place]!);
  const failed = [...state.failures.keys()].filter((variable) => variables.includes(variable));
  const actual = failed.length === 0 ? seen : seen.slice();
  for (const variable of failed) actual[variables.indexOf(variable)] = plant.readActual(variable);
  return {
    cycle: plant.cycle,
    seen,
    actual,
    leastMargins: new Map(state.invariants.map(({ watch }) => [watch, watches.extreme(watch)?.margin ?? NaN])),
    timers: agenda?.timers ?? new Map(),
    opaque: agenda?.opaque,
  };
}

/** Extrapolates the plant from the end of an aftermath. Each horizon is a cycle number. */
export class Projection {
  readonly #run: Run;
  readonly #aftermath: Aftermath;
  readonly #places: ReadonlyMap<VariableId, number>;
  /** Rates are taken over the second half of the aftermath, when the transients of the last commands have died away. */
  readonly #halfway: number;
  readonly #isNoisy: boolean;

  constructor(run: Run, aftermath: Aftermath) {
    this.#run = run;
    this.#aftermath = aftermath;
    this.#places = new Map(aftermath.variables.map((variable, index) => [variable, index]));
    this.#halfway = Math.ceil((aftermath.from + aftermath.until) / 2);
    this.#isNoisy = aftermath.variables.some(
      (variable) => run.variable(variable).noisy ?? run.state.failures.get(variable)?.record.kind === 'noise',
    );
  }

  /** Whether some margin shrinks at a rate that would use it up by the horizon. */
  usesUpMargin(horizon: number): boolean {
    const { plant, state } = this.#run;
    const { cycle, timebase, countdownTime, countdownState } = plant;
    const change = (variable: VariableId, side: 'seen' | 'actual') =>
      this.#trend(variable, side).rate * (horizon - cycle);
    const future: Readings = {
      cycle,
      timebase,
      countdownTime,
      countdownState,
      read: (variable) => plant.read(variable) + change(variable, 'seen'),
      readActual: (variable) => plant.readActual(variable) + change(variable, 'actual'),
    };
    const crosses = (test: Test, locals: Locals) => sidesOf(test, locals, future) !== sidesOf(test, locals, plant);
    return state.invariants.some((each) => mayBeViolated(this.#run, each, crosses) || this.#peaksGrow(each, horizon));
  }

  /**
   * Tells whether something that an ALWAYS depends on is still changing. The margin that matters may lie inside the
   * model: a level creeps toward a switch, the cooling water runs low, or a timer has yet to run out.
   */
  isStillChanging(horizon: number): boolean {
    const run = this.#run;
    const mayChange = dependenceOn(
      run,
      (variable) =>
        this.#awaitsChange(variable, horizon) ||
        this.#creeps(variable, horizon) ||
        this.#mayActUnseen(variable, horizon),
    );
    return run.state.invariants.some((each) => mayBeViolated(run, each, (test) => variablesOf(test).some(mayChange)));
  }

  #creeps(variable: VariableId, horizon: number): boolean {
    return (['seen', 'actual'] as const).some((side) => this.#goesOn(this.#trend(variable, side), horizon));
  }

  #goesOn({ rate, distance }: Trend, horizon: number): boolean {
    return Math.abs(rate) * (horizon - this.#run.plant.cycle) > LEVELLED_OFF * distance;
  }

  /**
   * Still outputs say nothing of a timer inside an FMU. It is at rest only when nothing that it publishes has crept for
   * as long as its longest timer.
   */
  #mayActUnseen(variable: VariableId, horizon: number): boolean {
    const { samples, until } = this.#aftermath;
    const part = samples.at(-1)?.opaque?.get(variable);
    if (!part) return false;
    if (this.#run.seconds(until - this.#halfway) < part.longestTimer) return true;
    // It may have noise of its own.
    const trendAt = (index: number) =>
      trendOf(samples, ({ opaque }) => opaque!.get(variable)!.published[index]!, this.#halfway, true);
    return part.published.some((_, index) => this.#goesOn(trendAt(index), horizon));
  }

  #awaitsChange(variable: VariableId, horizon: number): boolean {
    const { pulses, failures } = this.#run.state;
    const { from, until, samples } = this.#aftermath;
    // An intermittent failure must have come and gone at least once in the aftermath.
    if (2 * (failures.get(variable)?.intermittent?.half ?? 0) > until - from) return true;
    const [before, now] = samples.slice(-2);
    const due = now?.timers.get(variable) ?? Infinity;
    // A timer that restarts between samples, as a blinker's does, is ignored. Otherwise the wait would never end.
    const isLong = before && now && (before.timers.get(variable) === due || due - now.cycle > now.cycle - before.cycle);
    return (
      Math.min(
        isLong ? due : Infinity,
        pulses.get(variable)?.ends ?? Infinity,
        failures.get(variable)?.ends ?? Infinity,
      ) < horizon
    );
  }

  /**
   * Detects a growing oscillation. It may be moving away from its limit at each sample, but its least margin keeps
   * falling.
   */
  #peaksGrow({ watch }: Monitor, horizon: number): boolean {
    const { samples } = this.#aftermath;
    const [then, now] = [samples.findLast(({ cycle }) => cycle <= this.#halfway), samples.at(-1)];
    if (!then || !now || then === now) return false;
    const [before, least] = [then.leastMargins.get(watch) ?? NaN, now.leastMargins.get(watch) ?? NaN];
    const stretch = (horizon - now.cycle) / (now.cycle - then.cycle);
    return Number.isFinite(before) && least < before && least + (least - before) * stretch <= 0;
  }

  #trend(variable: VariableId, side: 'seen' | 'actual'): Trend {
    const place = this.#places.get(variable);
    if (place === undefined || this.#run.variable(variable).type === 'D') return STILL;
    const { samples } = this.#aftermath;
    const valueAt = ({ seen, actual }: TrendSample) => (side === 'seen' ? seen : actual)[place]!;
    const first = valueAt(samples[0]!);
    if (samples.every((sample) => valueAt(sample) === first)) return STILL;
    return trendOf(samples, valueAt, this.#halfway, this.#isNoisy);
  }
}

/**
 * Tells on which side of each limit the subject lies. Unlike the test's truth, this changes when the subject passes
 * right through a band.
 */
function sidesOf(test: Test, locals: Locals, readings: Readings): string {
  if (test.kind === 'clock') return '';
  const value = compute(subjectOf(test), locals, readings);
  if (test.kind === 'state') return String(value !== 0);
  return limitsOf(test)
    .map((limit) => Math.sign(value - compute(limit, locals, readings)))
    .join();
}

/** Whether the condition could be false if the tests that `mayChange` picks took any values, and the others kept theirs. */
function mayBeViolated(run: Run, invariant: Monitor, mayChange: (test: Test, locals: Locals) => boolean): boolean {
  const { locals } = invariant.origin.activation;
  const mayBe = (part: Condition, wanted: boolean): boolean => {
    if ('wording' in part) return mayChange(part, locals) || truthOf(part, locals, run.plant) !== !wanted;
    if (part.kind === 'not') return mayBe(part.operand, !wanted);
    const needed = wanted ? quorumOf(part) : part.operands.length - quorumOf(part) + 1;
    return part.operands.filter((operand) => mayBe(operand, wanted)).length >= needed;
  };
  return mayBe(present(invariant.condition), false);
}

/** Gives undefined for a test that cannot be evaluated now, such as a division by zero that an earlier test guards. */
function truthOf(test: Test, locals: Locals, readings: Readings): boolean | undefined {
  try {
    return holds(test, locals, readings);
  } catch (error) {
    if (error instanceof RuleBroken) return undefined;
    throw error;
  }
}

/** Lists the plant variables that a condition reads. */
export function variablesOf(condition: Condition): VariableId[] {
  return surveyCondition(condition).variables.map(({ variable }) => variable);
}
