import { type Code, when } from '../wasm/code.ts';
import { f64, setBits, type Slot } from '../wasm/instructions.ts';
import type { Local } from '../wasm/locals.ts';
import { TRAP } from '../memory.ts';
import type { Integral, Limit } from '../../schedule/shape.ts';
import type { LiveCell } from './cell.ts';
import { pinValue } from './probes.ts';
import type { Run } from './run.ts';
import { emitValue } from './value.ts';

/** The parts of an `INTGRL`: before the segment's statements, in its place among them, and after them. */
export class IntegralCode {
  readonly #run: Run;
  readonly #integral: Integral;
  readonly #cell: LiveCell;
  readonly #heldRate: Slot;
  readonly #lastValue: Slot | undefined;
  readonly #rate: Local;
  readonly #advanced: Local;

  constructor(run: Run, integral: Integral) {
    const { scope } = run;
    this.#run = run;
    this.#integral = integral;
    this.#cell = run.cell(integral.cell);
    this.#heldRate = scope.state('f64', integral.heldRate);
    this.#lastValue = integral.lastValue === undefined ? undefined : scope.state('f64', integral.lastValue);
    this.#rate = scope.variable('f64');
    this.#advanced = scope.variable('f64');
  }

  advance(elapsedSeconds: Code): Code {
    const { low, high } = this.#integral;
    const cell = this.#cell;
    const moved = this.#clamp(f64.add(cell.seen, f64.mul(this.#heldRate.get, elapsedSeconds)));
    const move = cell.assign(low && high ? moved : this.#run.finite(moved));
    const mayMove = f64.ne(this.#heldRate.get, f64.of(0));
    return when(this.#lastValue ? f64.eq(this.#lastValue.get, cell.seen) : mayMove, move);
  }

  /** Runs after `advance`, or in its stead when no time has passed. */
  begin(): Code {
    return this.#advanced.set(this.#cell.seen);
  }

  statement(): Code {
    const run = this.#run;
    run.unchecked.forget(this.#integral.cell);
    const { rate, delta, low, high } = this.#integral;
    const hold = (limit: Limit | undefined) =>
      limit?.held === undefined ? [] : run.scope.state('f64', limit.held).set(run.finite(emitValue(run, limit.value)));
    // DELTA is judged by the T that the model states, so that shorter steps keep the same dead band.
    const statedStep = f64.mul(this.#step(), f64.of(run.scope.target.options.timebase.refinement));
    return [
      this.#rate.set(run.unchecked.later(rate, emitValue(run, rate), TRAP.rateNotFinite, run.site)),
      pinValue(run.scope, this.#rate.get, false),
      delta ? when(f64.lt(f64.abs(statedStep), emitValue(run, delta)), this.#rate.set(f64.of(0))) : [],
      hold(low),
      hold(high),
      low && high && (low.held ?? high.held) !== undefined
        ? when(f64.gt(this.#limit(low), this.#limit(high)), run.fault(TRAP.limits, this.#limit(low)))
        : [],
      low || high ? this.#cell.assign(this.#clamp(this.#cell.seen)) : [],
    ];
  }

  /** A rate that cannot move the value is held as 0. The segment may then sleep, and how long it slept does not matter. */
  finish(): Code {
    const run = this.#run;
    const { seen } = this.#cell;
    const remember = this.#lastValue?.set(seen) ?? [];
    const next = f64.add(seen, this.#step());
    const keepRate = [this.#heldRate.set(this.#rate.get), run.stayAwake];
    return [
      when(f64.ne(this.#clamp(next), seen), keepRate, this.#heldRate.set(f64.of(0))),
      setBits(run.awake, f64.ne(this.#advanced.get, seen)),
      remember,
    ];
  }

  #step(): Code {
    return f64.mul(this.#rate.get, this.#run.period('seconds'));
  }

  #limit({ value, held }: Limit): Code {
    return held === undefined ? emitValue(this.#run, value) : this.#run.scope.state('f64', held).get;
  }

  #clamp(value: Code): Code {
    const { low, high } = this.#integral;
    const raised = low ? f64.quickMax(value, this.#limit(low)) : value;
    return high ? f64.quickMin(raised, this.#limit(high)) : raised;
  }
}
