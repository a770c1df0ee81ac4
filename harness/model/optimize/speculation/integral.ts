import type { Integral, Limit } from '../../schedule/shape.ts';
import type { Forecast } from './forecast.ts';
import type { RunForecast } from './run.ts';
import type { Term, Terms } from './terms.ts';

/** The parts of an `INTGRL` in one run of a course. They mirror those of `IntegralCode`. */
export class ForeseenIntegral {
  readonly #run: RunForecast;
  readonly #forecast: Forecast;
  readonly #terms: Terms;
  readonly #integral: Integral;
  /** It is assumed to move, and to stay within its limits. */
  readonly #surelyMoving: boolean;
  #rate: Term;
  #advanced: Term;

  constructor(run: RunForecast, integral: Integral, surelyMoving: boolean) {
    this.#run = run;
    this.#forecast = run.forecast;
    this.#terms = run.forecast.terms;
    this.#integral = integral;
    this.#surelyMoving = surelyMoving;
    this.#rate = this.#advanced = this.#terms.zero;
  }

  advance(elapsed: Term): void {
    const [terms, forecast] = [this.#terms, this.#forecast];
    const { cell, heldRate, lastValue, low, high } = this.#integral;
    const [before, rate] = [this.#value, forecast.read({ frame: heldRate })];
    let moved = terms.apply('+', before, terms.apply('*', rate, elapsed));
    if (this.#surelyMoving) {
      terms.assume(terms.changed(moved, before));
      if (low) terms.assume(terms.apply('>=', moved, this.#limit(low)));
      if (high) terms.assume(terms.apply('<=', moved, this.#limit(high)));
    } else {
      const mayMove =
        lastValue === undefined
          ? terms.changed(rate, terms.zero)
          : terms.apply('=', forecast.read({ frame: lastValue }), before);
      moved = terms.select(mayMove, this.#clamp(moved), before);
    }
    this.#run.assign(cell, low && high ? moved : forecast.finite(moved));
  }

  begin(): void {
    this.#advanced = this.#value;
  }

  statement(): void {
    const [terms, forecast, run] = [this.#terms, this.#forecast, this.#run];
    const { cell, rate, delta, low, high } = this.#integral;
    this.#rate = forecast.finite(run.value(rate));
    if (delta) {
      const statedStep = terms.apply('*', this.#step(), terms.number(run.timebase.refinement));
      const isSlight = terms.apply('<', terms.apply('ABS', statedStep), run.value(delta));
      this.#rate = terms.select(isSlight, terms.zero, this.#rate);
    }
    for (const limit of [low, high])
      if (limit?.held !== undefined) forecast.write({ frame: limit.held }, forecast.finite(run.value(limit.value)));
    const limitsMove = (low?.held ?? high?.held) !== undefined;
    if (low && high && limitsMove) terms.assume(terms.apply('>', this.#limit(low), this.#limit(high)), false);
    if (limitsMove || !this.#surelyMoving) run.assign(cell, this.#clamp(this.#value));
  }

  finish(): void {
    const terms = this.#terms;
    const { heldRate, lastValue } = this.#integral;
    const value = this.#value;
    // What is moving now is likely to go on, and one run too many does no harm.
    const moves = this.#surelyMoving
      ? terms.on
      : terms.changed(this.#clamp(terms.apply('+', value, this.#step())), value);
    this.#forecast.write({ frame: heldRate }, terms.select(moves, this.#rate, terms.zero));
    this.#run.stayAwakeIf(terms.or(moves, terms.changed(value, this.#advanced)));
    if (lastValue !== undefined) this.#forecast.write({ frame: lastValue }, value);
  }

  get #value(): Term {
    return this.#run.cell(this.#integral.cell);
  }

  #step(): Term {
    return this.#terms.apply('*', this.#rate, this.#run.seconds);
  }

  #limit({ value, held }: Limit): Term {
    return held === undefined ? this.#run.value(value) : this.#forecast.read({ frame: held });
  }

  #clamp(value: Term): Term {
    const { low, high } = this.#integral;
    const raised = low ? this.#terms.apply('quickMax', value, this.#limit(low)) : value;
    return high ? this.#terms.apply('quickMin', raised, this.#limit(high)) : raised;
  }
}
