import { at } from '../../../core/at.ts';
import type { Timebase } from '../../../core/time.ts';
import { i32 } from '../../codegen/wasm/instructions.ts';
import { CLOCK } from '../../codegen/memory.ts';
import type { ForeseenRun } from '../../schedule/courses.ts';
import { type Cell, type Integral, isReadOutside, type Step, type Value } from '../../schedule/shape.ts';
import { secondsOf } from '../../codegen/runtime/places.ts';
import type { Forecast } from './forecast.ts';
import { ForeseenIntegral } from './integral.ts';
import type { Term } from './terms.ts';
import { termOf } from './value.ts';

/** Adds one run of a segment to a forecast. It follows the general code of `../emit/`, with assumptions in place of branches. */
export class RunForecast {
  readonly forecast: Forecast;
  readonly timebase: Timebase;
  readonly #run: ForeseenRun;
  readonly #assigned = new Map<number, Term>();
  #awake: Term;

  constructor(forecast: Forecast, run: ForeseenRun, timebase: Timebase) {
    this.forecast = forecast;
    this.timebase = timebase;
    this.#run = run;
    this.#awake = run.segment.restless ? forecast.terms.on : forecast.terms.off;
  }

  add(): void {
    const { segment, cause, isDue } = this.#run;
    const steps = segment.statements.filter((step) => step.kind === 'integrate');
    const mayNeedClamping = steps.some(({ lastValue }) => lastValue !== undefined);
    // What is due, and integrates nothing else, is nearly always on the move.
    const surelyMoving = isDue && steps.length === 1 && !mayNeedClamping;
    const integrals = new Map(steps.map((step) => [step, new ForeseenIntegral(this, step, surelyMoving)]));

    if (cause !== 'again' || mayNeedClamping) for (const each of integrals.values()) each.advance(this.#elapsed());
    for (const integral of integrals.values()) integral.begin();
    for (const step of segment.statements) this.#step(step, this.forecast.terms.on, integrals);
    for (const integral of integrals.values()) integral.finish();
    segment.cells.forEach((cell, number) => this.#commit(cell, number, !steps.some((step) => step.cell === number)));
    if (segment.period) this.forecast.awake.set(segment, this.#awake);
  }

  get seconds(): Term {
    const { period } = this.#run.segment;
    if (!period) throw new Error('only a CMOD has a period');
    return this.forecast.number(period.seconds);
  }

  cell(number: number): Term {
    const { home, discrete } = at(this.#run.segment.cells, number);
    const { terms } = this.forecast;
    return (
      this.#assigned.get(number) ?? (home ? this.forecast.read(home, discrete) : discrete ? terms.off : terms.zero)
    );
  }

  assign(cell: number, value: Term): void {
    this.#assigned.set(cell, value);
  }

  value(value: Value): Term {
    return termOf(this.forecast, value, (number) => this.cell(number));
  }

  stayAwakeIf(test: Term): void {
    this.#awake = this.forecast.terms.or(this.#awake, test);
  }

  #elapsed(): Term {
    const { segment, cause } = this.#run;
    const { terms } = this.forecast;
    // A segment that is due after a sleep holds a rate of 0.
    if (cause === 'due') return this.seconds;
    if (cause === 'again' || segment.clock === undefined) return terms.zero;
    const lastRun = segment.clock + CLOCK.lastRun;
    return terms.scalar(`since ${lastRun}`, [], (lane) =>
      secondsOf(i32.sub(lane.now, lane.state('i32', lastRun).get), this.timebase.cycleMicroseconds),
    );
  }

  #step(step: Step, reached: Term, integrals: ReadonlyMap<Integral, ForeseenIntegral>): void {
    const { forecast } = this;
    const { terms } = forecast;
    switch (step.kind) {
      case 'assign': {
        const before = reached === terms.on ? terms.zero : this.cell(step.cell);
        const value = terms.select(reached, this.value(step.value), before);
        return this.assign(step.cell, step.risky ? forecast.finite(value) : value);
      }
      case 'if':
        return this.#step(step.then, terms.and(reached, this.value(step.test)), integrals);
      case 'relay':
        forecast.idleTimers.add(step.timer);
        return terms.assume(terms.differs(this.value(step.value), this.cell(step.cell)), false);
      case 'integrate':
        return integrals.get(step)?.statement();
      default:
        throw new Error(`${step.kind} cannot be foreseen`);
    }
  }

  #commit({ home, output, discrete }: Cell, number: number, keepsAwake: boolean): void {
    const value = this.#assigned.get(number);
    if (!home || !output || !value) return;
    const { forecast } = this;
    const { terms } = forecast;
    const before = forecast.read(home, discrete);
    if (discrete) return terms.assume(terms.differs(value, before), false);

    const isCarried = keepsAwake && output.carried && this.#run.segment.period !== undefined;
    if (output.inside === 0 && !isReadOutside(output) && !isCarried) return forecast.write(home, value);
    let changed = terms.changed(value, before);
    // Which segments run next was foreseen from these.
    if (output.inside !== 0) {
      const foreseen = this.#run.changes.has(number);
      terms.assume(changed, foreseen);
      changed = foreseen ? terms.on : terms.off;
    }
    if (changed === terms.off) return;
    forecast.write(home, terms.select(changed, value, before));
    if (isReadOutside(output)) forecast.wakes.set(output, terms.or(forecast.wakes.get(output) ?? terms.off, changed));
    if (isCarried) this.stayAwakeIf(changed);
  }
}
