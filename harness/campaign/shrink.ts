// Shrinks a failing scenario to fewer failures and rounder numbers. A shrinker is a generator that yields the scenarios
// it wants run and receives their results, so that many shrinkers can share one batch.
import fc from 'fast-check';
import { axesOf, LEVELS_OF_ROUNDNESS, moved, rounder, valueOn, type Axis } from './axes.ts';
import type { FailureSpace } from './space.ts';
import { splitEndings, type Fault, type Scenario, type TrialResult } from './trial.ts';

const MAX_SHRINKING_RUNS = 200;
/** With more numbers than this, it pays to try rounding them all in one run. */
const MANY_NUMBERS = 6;

/** A stage of shrinking. It yields scenarios to run, and receives the result of each. */
export type ShrinkSteps<Result = void> = Generator<Scenario, Result, TrialResult>;

/** Two runs count as the same failure if they have the same verdict at the same line. This gives that pair as a key. */
export function endingOf({ verdict, location }: Pick<TrialResult, 'verdict' | 'location'>): string {
  return `${verdict} ${location?.file}:${location?.line}`;
}

/** Names all the ways in which a run failed, with their tags. It is empty for a run that passed. */
export function endingsOf(result: TrialResult): string {
  return splitEndings(result)
    .map((each) => `${endingOf(each)} ${each.tags.join()}`)
    .join();
}

/** Also compares the tags, because one line may hold two checks of which only one is accepted. */
export function endsAlike(one: TrialResult, other: TrialResult): boolean {
  return !one.passed && !other.passed && endingOf(one) === endingOf(other) && one.tags.join() === other.tags.join();
}

/** Holds the smallest scenario so far that fails as the original did. */
export class Shrinker {
  scenario: Scenario;
  result: TrialResult;
  /** It is true once no single failure of `scenario` can be dropped. */
  minimal = false;
  readonly #space: FailureSpace;
  readonly #rejected = new Set<string>();
  #runsLeft = MAX_SHRINKING_RUNS;

  constructor(space: FailureSpace, scenario: Scenario, result: TrialResult) {
    this.#space = space;
    this.scenario = { faults: space.begun(scenario, result.end), values: scenario.values };
    this.result = result;
  }

  /** Tries these failures alone. If they end the run in the same way, it keeps only them and gives true. */
  *keepOnly(faults: readonly Fault[]): ShrinkSteps<boolean> {
    return yield* this.#attempt({ faults, values: this.scenario.values });
  }

  *dropFailures(): ShrinkSteps {
    for (let size = this.scenario.faults.length >> 1; size > 1; size >>= 1) {
      for (let end = this.scenario.faults.length; end > 0 && this.#runsLeft > MAX_SHRINKING_RUNS * 0.75; end -= size)
        yield* this.keepOnly(this.scenario.faults.filter((_, index) => index < end - size || index >= end));
    }
    yield* this.#dropEach();
  }

  /** Moves a minimal scenario toward round values and short durations. */
  *simplify(): ShrinkSteps {
    if (!this.minimal) return;
    const before = { scenario: this.scenario, result: this.result };
    // Changing the numbers may make a failure needless, so some runs are reserved to check that afterwards.
    const reserve = Math.min(this.#runsLeft, 2 * this.scenario.faults.length);
    this.#runsLeft -= reserve;
    // A failure that needs no noise seed of its own is told with the program's.
    const { faults, values } = this.scenario;
    yield* this.#attempt({ faults, values: values.slice(0, this.#space.header.dispersions.length) });
    const axes = axesOf(this.#space, this.scenario, this.result.end);
    const durations = axes.filter(({ kind }) => kind === 'duration');
    yield* this.#round(axes.filter(({ kind }) => kind !== 'duration'));
    for (const axis of durations) yield* this.#shorten(axis);
    this.#runsLeft += reserve;
    yield* this.#dropEach();
    if (!this.minimal) Object.assign(this, before, { minimal: true });
  }

  /** Tries dropping each failure in turn, until all have been found necessary since the last drop. */
  *#dropEach(): ShrinkSteps {
    this.minimal = false;
    for (let needed = 0, place = 0; needed < this.scenario.faults.length;) {
      if (this.#runsLeft === 0) return;
      const { faults } = this.scenario;
      const dropped = faults.length - 1 - (place % faults.length);
      if (yield* this.keepOnly(faults.toSpliced(dropped, 1))) needed = 0;
      else [needed, place] = [needed + 1, (place + 1) % faults.length];
    }
    this.minimal = true;
  }

  /** Allows one more digit at a time across all the numbers, so that a small budget is shared among them. */
  *#round(axes: readonly Axis[]): ShrinkSteps {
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
        // With many failures, the first choice is skipped to save runs. It is the same as no failure, and each was just
        // found necessary.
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

  /** fast-check bisects down to the fewest cycles. A round length just above that is then tried, as it reads better. */
  *#shorten(axis: Axis): ShrinkSteps {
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

  /**
   * Tells whether an accepted subset of the failures causes the same ending alone. Rounding must not turn a new finding
   * into an accepted one.
   */
  *#needsOnlyAccepted({ faults, values }: Scenario): ShrinkSteps<boolean> {
    for (const { tag, variables } of this.#space.header.accepted) {
      const part = faults.filter(({ mode }) => variables.includes(this.#space.mode(mode).variable));
      if (!this.result.tags.includes(tag) || part.length < variables.length || part.length === faults.length) continue;
      if (this.#runsLeft === 0) return true;
      this.#runsLeft--;
      if (this.#alikeIn(yield { faults: part, values })) return true;
    }
    return false;
  }

  #alikeIn(result: TrialResult): TrialResult | undefined {
    return splitEndings(result).find((failing) => endsAlike(failing, this.result));
  }

  *#attempt(wanted: Scenario): ShrinkSteps<boolean> {
    const scenario = this.#space.fit(wanted);
    const key = JSON.stringify(scenario);
    if (key === JSON.stringify(this.scenario)) return true;
    // An empty scenario is the fault-free run, which is known to pass.
    if (this.#runsLeft === 0 || this.#rejected.has(key) || scenario.faults.length + scenario.values.length === 0)
      return false;
    this.#runsLeft--;
    const result = this.#alikeIn(yield scenario);
    if (!result || (this.minimal && (yield* this.#needsOnlyAccepted(scenario)))) {
      this.#rejected.add(key);
      return false;
    }
    this.scenario = { faults: this.#space.begun(scenario, result.end), values: scenario.values };
    this.result = result;
    return true;
  }
}
