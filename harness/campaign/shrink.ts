// A shrinker yields the scenarios that it wants run, and is told how each ended. So many can share one batch.
import fc from 'fast-check';
import { axesOf, LEVELS_OF_ROUNDNESS, moved, rounder, valueOn, type Axis } from './numbers.ts';
import type { FailureSpace } from './space.ts';
import { failingsOf, type Fault, type Scenario, type TrialResult } from './trial.ts';

const MAX_SHRINKING_RUNS = 200;
/** With more numbers than this, it pays to try rounding them all in one run. */
const MANY_NUMBERS = 6;

export type Steps<Result = void> = Generator<Scenario, Result, TrialResult>;

/** What makes two runs the same failure: the verdict and the line. */
export function endingOf({ verdict, location }: Pick<TrialResult, 'verdict' | 'location'>): string {
  return `${verdict} ${location?.file}:${location?.line}`;
}

/** One line may hold two checks, of which only one is accepted. */
export function endsAlike(one: TrialResult, other: TrialResult): boolean {
  return !one.passed && !other.passed && endingOf(one) === endingOf(other) && one.tags.join() === other.tags.join();
}

export class Shrinker {
  scenario: Scenario;
  result: TrialResult;
  /** No one failure of `scenario` can be dropped. */
  minimal = false;
  readonly #space: FailureSpace;
  readonly #refused = new Set<string>();
  #left = MAX_SHRINKING_RUNS;

  constructor(space: FailureSpace, scenario: Scenario, result: TrialResult) {
    this.#space = space;
    this.scenario = { faults: space.begun(scenario, result.end), values: scenario.values };
    this.result = result;
  }

  /** Whether these failures alone end the run in the same way. If so, only they are kept. */
  *keepOnly(faults: readonly Fault[]): Steps<boolean> {
    return yield* this.#attempt({ faults, values: this.scenario.values });
  }

  *dropFailures(): Steps {
    for (let size = this.scenario.faults.length >> 1; size > 1; size >>= 1) {
      for (let end = this.scenario.faults.length; end > 0 && this.#left > MAX_SHRINKING_RUNS * 0.75; end -= size)
        yield* this.keepOnly(this.scenario.faults.filter((_, index) => index < end - size || index >= end));
    }
    yield* this.#dropEach();
  }

  /** Toward round values and short durations. */
  *polish(): Steps {
    if (!this.minimal) return;
    const before = { scenario: this.scenario, result: this.result };
    // Other numbers may make a failure needless, so runs are kept back to look again.
    const reserve = Math.min(this.#left, 2 * this.scenario.faults.length);
    this.#left -= reserve;
    const axes = axesOf(this.#space, this.scenario, this.result.end);
    const durations = axes.filter(({ kind }) => kind === 'duration');
    yield* this.#round(axes.filter(({ kind }) => kind !== 'duration'));
    for (const axis of durations) yield* this.#shorten(axis);
    this.#left += reserve;
    yield* this.#dropEach();
    if (!this.minimal) Object.assign(this, before, { minimal: true });
  }

  /** Goes round until each failure has been found needed since the last one was dropped. */
  *#dropEach(): Steps {
    this.minimal = false;
    for (let needed = 0, place = 0; needed < this.scenario.faults.length;) {
      if (this.#left === 0) return;
      const { faults } = this.scenario;
      const dropped = faults.length - 1 - (place % faults.length);
      if (yield* this.keepOnly(faults.toSpliced(dropped, 1))) needed = 0;
      else [needed, place] = [needed + 1, (place + 1) % faults.length];
    }
    this.minimal = true;
  }

  /** A digit at a time across all the numbers, so that a short budget is shared among them. */
  *#round(axes: readonly Axis[]): Steps {
    const open = new Set(axes);
    for (let level = 0; level < LEVELS_OF_ROUNDNESS; level++) {
      const choices = (axis: Axis) => rounder(this.#space, axis, valueOn(axis, this.scenario), level);
      if (open.size > MANY_NUMBERS) {
        for (const kind of new Set(axes.map(({ kind }) => kind))) {
          const all = [...open].filter((axis) => axis.kind === kind && choices(axis).length > 0);
          yield* this.#attempt(all.reduce((next, axis) => moved(next, axis, choices(axis)[0]!), this.scenario));
        }
      }
      for (const axis of open) {
        const value = valueOn(axis, this.scenario);
        // Each of many failures was just found needed, and its plainest value is most likely the same as none.
        const worthTrying = level === 0 && axes.length > 3 * MANY_NUMBERS ? choices(axis).slice(-1) : choices(axis);
        for (const choice of worthTrying) {
          if (!Number.isNaN(value) && choice !== value && !(yield* this.#attempt(moved(this.scenario, axis, choice))))
            continue;
          open.delete(axis);
          break;
        }
      }
    }
  }

  /** fast-check halves its way down to the fewest cycles; a round length just above that reads better. */
  *#shorten(axis: Axis): Steps {
    const { cycle } = this.#space;
    const [fewest, now] = [axis.range.low, valueOn(axis, this.scenario)].map((seconds) => Math.round(seconds / cycle));
    if (!(fewest! < now!)) return;
    const cycles = fc.integer({ min: 0, max: Math.min(now! - fewest!, 2 ** 31 - 1) });
    let shorter = cycles.shrink(now! - fewest!, undefined);
    for (let next = shorter.next(); !next.done; next = shorter.next()) {
      const { value, context } = next.value as fc.Value<number>;
      if (yield* this.#attempt(moved(this.scenario, axis, (fewest! + value) * cycle)))
        shorter = cycles.shrink(value, context);
    }
    const shortest = valueOn(axis, this.scenario);
    const round = rounder(this.#space, axis, shortest, 2).find((seconds) => seconds > shortest);
    if (round !== undefined && shortest > axis.range.low) yield* this.#attempt(moved(this.scenario, axis, round));
  }

  /** Failures that were each found needed must not be rounded until an accepted few of them do the harm alone. */
  *#needsOnlyAccepted({ faults, values }: Scenario): Steps<boolean> {
    for (const { tag, variables } of this.#space.header.accepted) {
      const part = faults.filter(({ mode }) => variables.includes(this.#space.mode(mode).variable));
      if (!this.result.tags.includes(tag) || part.length < variables.length || part.length === faults.length) continue;
      if (this.#left === 0) return true;
      this.#left--;
      if (this.#alikeIn(yield { faults: part, values })) return true;
    }
    return false;
  }

  #alikeIn(result: TrialResult): TrialResult | undefined {
    return failingsOf(result).find((failing) => endsAlike(failing, this.result));
  }

  *#attempt(wanted: Scenario): Steps<boolean> {
    const scenario = this.#space.fit(wanted);
    const key = JSON.stringify(scenario);
    if (key === JSON.stringify(this.scenario)) return true;
    // The fault-free run is known to pass.
    if (this.#left === 0 || this.#refused.has(key) || scenario.faults.length + scenario.values.length === 0)
      return false;
    this.#left--;
    const result = this.#alikeIn(yield scenario);
    if (!result || (this.minimal && (yield* this.#needsOnlyAccepted(scenario)))) {
      this.#refused.add(key);
      return false;
    }
    this.scenario = { faults: this.#space.begun(scenario, result.end), values: scenario.values };
    this.result = result;
    return true;
  }
}
