// Holds the optimiser's operators, which draw a starting scenario or derive a new one by mutation and crossover.
import { neutralAmount } from '../../core/failures.ts';
import { groupBy } from '../../core/collections.ts';
import { axesOf, moved, valueOn } from '../axes.ts';
import type { FailureSpace } from '../space.ts';
import type { Fault, Scenario } from '../trial.ts';
import { anyMode } from './combinations.ts';
import type { SearchContext } from './tactic.ts';

export interface Step {
  readonly scenario: Scenario;
  /** The scenario that this one was derived from. */
  readonly from?: Scenario | undefined;
}

/** `elite` is sorted with the best scenario first. */
export type Move = (elite: readonly Step[]) => Scenario | undefined;

/**
 * Groups the modes that may be successive values of one signal: those whose names differ only in digits, or else those
 * with the same failure and range.
 */
function seriesOf(space: FailureSpace): number[][] {
  const group = (modes: readonly number[], keyOf: (mode: number) => string) => [...groupBy(modes, keyOf).values()];
  const sortOf = (mode: number) => JSON.stringify([space.mode(mode).failure, space.amounts(mode)]);
  const named = group(space.modes, (mode) => sortOf(mode) + space.variable(mode).name.replace(/\d+/g, ''));
  const lone = named.filter((series) => series.length === 1).flat();
  return [...named.filter((series) => series.length > 1), ...group(lone, sortOf)];
}

export class Moves {
  readonly all: readonly Move[];
  readonly #context: SearchContext;
  readonly #series: readonly (readonly number[])[];

  constructor(context: SearchContext) {
    this.#context = context;
    this.#series = seriesOf(context.space);
    const onBest =
      (move: (best: Scenario) => Scenario | undefined): Move =>
      (elite) =>
        move(elite[0]!.scenario);
    this.all = [
      onBest((best) => this.#nudge(best, 1)),
      onBest((best) => this.#nudge(best, 3)),
      onBest((best) => this.#toEnds(best)),
      onBest((best) => this.#exchange(best)),
      (elite) => this.#goOn(elite[0]!),
      (elite) => this.#merge(elite),
      ...(context.space.maxFaults > 2
        ? [
            onBest((best) => this.#nudge(best, Infinity)),
            onBest((best) => this.#fillStretch(best, false)),
            onBest((best) => this.#fillStretch(best, true)),
            onBest((best) => this.#liftStretch(best)),
            onBest((best) => this.#slide(best)),
          ]
        : [onBest((best) => this.#retime(best))]),
    ];
  }

  /**
   * Draws a scenario with as many failures as are allowed. Each series is constant, stepped, a square wave or random.
   */
  start(): Scenario {
    const { space, rng, guide } = this.#context;
    if (space.maxFaults * 2 < space.modes.length || space.maxFaults <= 2) {
      const faults = Array.from({ length: space.maxFaults }, () => guide.fault(anyMode(this.#context)!));
      return { faults, values: guide.values() };
    }
    const style = rng.fraction();
    const period = rng.logUniform(1, Math.max(...this.#series.map(({ length }) => length)));
    const phase = rng.fraction();
    const faults = this.#series.flatMap((series) => {
      let level = this.#level();
      const isWave = style > 0.75 && rng.chance(0.8);
      const flip = rng.integer(0, 1);
      return series.map((mode, index) => {
        if (style > 0.25 && rng.chance(1 / period)) level = this.#level();
        return this.#faultAt(mode, isWave ? (Math.floor(index / period + phase) + flip) % 2 : level);
      });
    });
    return { faults: rng.shuffled(faults), values: guide.values() };
  }

  /** Draws a position in a range, from 0 to 1. It is most often one of the ends. */
  #level(): number {
    const { rng } = this.#context;
    return rng.chance(0.65) ? rng.integer(0, 1) : rng.fraction();
  }

  #faultAt(mode: number, level: number, scenario?: Scenario): Fault {
    const { space } = this.#context;
    const { low, high } = space.amounts(mode);
    const old = scenario?.faults.find((fault) => fault.mode === mode);
    return { mode, onset: space.onsets(mode).low, duration: null, ...old, amount: low + level * (high - low) };
  }

  #levelOf(mode: number, { faults }: Scenario): number {
    const { space } = this.#context;
    const { low, high } = space.amounts(mode);
    const unfailed = neutralAmount(space.mode(mode).failure, space.variable(mode).initial);
    return ((faults.find((fault) => fault.mode === mode)?.amount ?? unfailed) - low) / (high - low || 1);
  }

  #with(scenario: Scenario, faults: readonly Fault[]): Scenario {
    return { faults: [...this.#context.rng.shuffled(scenario.faults), ...faults], values: scenario.values };
  }

  /** Chooses the numbers to change. With many failures the amounts matter most, so the times are usually kept. */
  #someAxes(scenario: Scenario, count: number) {
    const { space, rng } = this.#context;
    const keepsTimes = scenario.faults.length > 4 && rng.chance(0.85);
    const all = axesOf(space, scenario);
    const amounts = all.filter(({ kind }) => kind === 'amount' || kind === 'value');
    return rng.shuffled(keepsTimes && amounts.length > 0 ? amounts : all).slice(0, count);
  }

  #nudge(best: Scenario, count: number): Scenario {
    const { rng } = this.#context;
    const size =
      count === Infinity ? rng.logUniform(0.01, 0.3) : rng.logUniform(best.faults.length > 4 ? 0.03 : 0.003, 0.7);
    return this.#someAxes(best, count).reduce((next, axis) => {
      const { low, high } = axis.range;
      const value = valueOn(axis, best);
      const step = rng.normal() * size * (high - low);
      const isOutward = (value <= low && step < 0) || (value >= high && step > 0);
      return moved(next, axis, value + (isOutward && count !== Infinity ? -step : step));
    }, best);
  }

  #toEnds(best: Scenario): Scenario {
    const { rng } = this.#context;
    return this.#someAxes(best, rng.integer(1, 2)).reduce((next, axis) => {
      const ends = [axis.range.low, axis.range.high].filter((end) => end !== valueOn(axis, best));
      return moved(next, axis, rng.pick(ends));
    }, best);
  }

  #exchange(best: Scenario): Scenario | undefined {
    const mode = anyMode(this.#context);
    return mode === undefined ? undefined : this.#with(best, [this.#context.guide.fault(mode)]);
  }

  #retime(best: Scenario): Scenario | undefined {
    if (best.faults.length === 0) return undefined;
    const { rng, guide, space } = this.#context;
    const fault = rng.pick(best.faults);
    const shift = rng.sign() * rng.logUniform(space.cycle, space.horizon / 4);
    if (rng.chance(0.5)) return this.#with(best, [{ ...fault, onset: guide.fault(fault.mode).onset }]);
    return { ...best, faults: best.faults.map((each) => ({ ...each, onset: each.onset + shift })) };
  }

  /** Extrapolates in the direction of the last improvement. */
  #goOn({ scenario, from }: Step): Scenario | undefined {
    if (!from) return undefined;
    const factor = this.#context.rng.logUniform(0.3, 4);
    return axesOf(this.#context.space, scenario).reduce((next, axis) => {
      const value = valueOn(axis, scenario);
      return moved(next, axis, value + factor * (value - valueOn(axis, from) || 0));
    }, scenario);
  }

  /** Crosses the best scenario with the changes that produced the next best ones. */
  #merge([best, ...others]: readonly Step[]): Scenario {
    const { rng } = this.#context;
    const changes = others
      .filter(() => rng.chance(0.6))
      .flatMap(({ scenario, from }) => {
        const before = new Set(from?.faults.map((fault) => JSON.stringify(fault)));
        return scenario.faults.filter((fault) => (from ? !before.has(JSON.stringify(fault)) : rng.chance(0.3)));
      });
    return this.#with(best!.scenario, changes.reverse());
  }

  /** Chooses a run of consecutive modes in one series, or the same run in every series of that length. */
  #stretch(ofAll: boolean): (readonly number[])[] {
    const { rng } = this.#context;
    const chosen = rng.weighted(this.#series, ({ length }) => length)!;
    const length = Math.round(rng.logUniform(1, chosen.length + 0.49));
    const start = rng.integer(1 - length, chosen.length - 1);
    const series = ofAll ? this.#series.filter((each) => each.length === chosen.length) : [chosen];
    return series.map((each) => each.slice(Math.max(0, start), start + length));
  }

  #fillStretch(best: Scenario, ofAll: boolean): Scenario {
    const faults = this.#stretch(ofAll).flatMap((modes) => {
      const level = this.#level();
      return modes.map((mode) => this.#faultAt(mode, level, best));
    });
    return this.#with(best, faults);
  }

  #liftStretch(best: Scenario): Scenario {
    const { rng } = this.#context;
    const lift = rng.sign() * rng.logUniform(0.02, 0.6);
    return this.#with(
      best,
      this.#stretch(false)[0]!.map((mode) => this.#faultAt(mode, this.#levelOf(mode, best) + lift, best)),
    );
  }

  /** Shifts a run of consecutive modes one place earlier or later in its series. */
  #slide(best: Scenario): Scenario {
    const { rng } = this.#context;
    const by = rng.sign();
    const faults = this.#stretch(rng.chance(0.7)).flatMap((modes) => {
      const series = this.#series.find((each) => each.includes(modes[0]!))!;
      return modes.map((mode) =>
        this.#faultAt(mode, this.#levelOf(series[series.indexOf(mode) + by] ?? mode, best), best),
      );
    });
    return this.#with(best, faults);
  }
}
