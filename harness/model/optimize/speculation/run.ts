// Adds one run of a segment to a trace. It takes the same steps as the general function, with guards in place of
// branches.
import { at } from '../../../core/at.ts';
import type { Timebase } from '../../../core/time.ts';
import { CLOCK } from '../../codegen/memory.ts';
import { secondsOf } from '../../codegen/runtime/places.ts';
import { i32 } from '../../codegen/wasm/instructions.ts';
import type { Step, Value } from '../../lower/ir.ts';
import { hasOuterReaders, type KernelSegment, type LinkedCell, nodeOperand } from '../../schedule/kernel.ts';
import type { Term } from './terms.ts';
import type { Trace } from './trace.ts';
import { termOf, type ValueContext } from './value.ts';

/** One run in the order that is predicted for a node. */
export interface PredictedRun {
  readonly segment: KernelSegment;
  /** It runs because its `T` is up, or a second time in this cycle, or for the first time because an input changed. */
  readonly cause: 'due' | 'again' | 'input';
  /** Whether the segment's `T` is up in this cycle. */
  readonly isDue: boolean;
  /** The cells that it is expected to change. */
  readonly changes: ReadonlySet<number>;
}

class RunTracer implements ValueContext {
  readonly trace: Trace;
  readonly segment: KernelSegment;
  readonly followsHints: boolean;
  readonly #run: PredictedRun;
  readonly #timebase: Timebase;
  readonly #assigned = new Map<number, Term>();
  #active: Term;

  constructor(trace: Trace, run: PredictedRun, timebase: Timebase) {
    const { segment, isDue } = run;
    this.trace = trace;
    this.segment = segment;
    // A segment that stayed active, and has one integral, is nearly always due because that integral is moving.
    this.followsHints = isDue && segment.ir.integrals.length === 1 && !segment.runsEveryPeriod;
    this.#run = run;
    this.#timebase = timebase;
    this.#active = segment.runsEveryPeriod ? trace.terms.on : trace.terms.off;
  }

  add(): void {
    const { terms } = this.trace;
    const { ir, cells, period } = this.segment;
    // Following the hints keeps the segment active. Without this guard it would stay so after its integral had stopped.
    const mustMove = this.followsHints && this.#run.cause === 'due' ? ir.integrals : [];
    const before = mustMove.map((cell) => this.cell(cell));
    for (const { step } of ir.prologue) this.#step(step, terms.on);
    mustMove.forEach((cell, index) => terms.guard(terms.changed(this.cell(cell), at(before, index))));
    for (const step of [...ir.statements, ...ir.epilogue]) this.#step(step, terms.on);
    cells.forEach((cell, number) => this.#commit(cell, number));
    if (period) this.trace.staysActive.set(this.segment, this.#active);
  }

  cell(number: number): Term {
    const { storage, discrete } = at(this.segment.cells, number);
    const { terms } = this.trace;
    const unassigned = discrete ? terms.off : terms.zero;
    return this.#assigned.get(number) ?? (storage ? this.trace.read(storage, discrete) : unassigned);
  }

  clock(reading: Extract<Value, { kind: 'clock' }>['reading']): Term {
    const { terms } = this.trace;
    switch (reading) {
      // Every segment runs in cycle 0, and no fast path is taken before that.
      case 'hasRun':
        return terms.on;
      case 'timeHasPassed':
        return this.#run.cause === 'due' ? terms.on : terms.changed(this.#elapsed(), terms.zero);
      case 'elapsed':
        return this.#elapsed();
    }
  }

  #elapsed(): Term {
    const { clock, period } = this.segment;
    if (clock === undefined || !period) throw new Error('only a CMOD reads its clock');
    const { terms } = this.trace;
    switch (this.#run.cause) {
      // More than `T` may have passed if it has slept. But then it holds a rate of 0, and the time does not matter.
      case 'due':
        return this.trace.number(period.seconds);
      case 'again':
        return terms.zero;
      case 'input':
        return terms.scalar(`since ${clock}`, [], (lane) => {
          const cycles = i32.sub(lane.now, lane.inFrame('i32', clock + CLOCK.lastRun).get);
          return secondsOf(cycles, this.#timebase.cycleMicroseconds);
        });
    }
  }

  /** `reached` says whether the tests that the step stands under are ON. */
  #step(step: Step, reached: Term): void {
    const { trace } = this;
    const { terms } = trace;
    if (reached === terms.off) return;
    switch (step.kind) {
      case 'assign': {
        const before = reached === terms.on ? terms.zero : this.cell(step.cell);
        const value = terms.select(reached, termOf(this, step.value), before);
        this.#assigned.set(step.cell, step.trap ? trace.finite(value) : value);
        return;
      }
      case 'relay':
        trace.idleTimers.add(nodeOperand(this.segment, step.timer));
        return terms.guard(terms.differs(termOf(this, step.value), this.cell(step.cell)), false);
      case 'stayActive':
        this.#active = terms.or(this.#active, reached);
        return;
      // A fast path never traps. It leaves that to the general function, which does it in the order of the queue.
      case 'trap':
        return terms.guard(reached, false);
      case 'sequence':
        return step.steps.forEach((each) => this.#step(each, reached));
      case 'if':
        return this.#step(step.then, terms.and(reached, termOf(this, step.test)));
      case 'store':
      case 'update':
      case 'propagate':
      case 'sort':
      case 'flow':
      case 'jump':
      case 'label':
        throw new Error(`a fast path cannot take the step ${step.kind}`);
      default:
        step satisfies never;
    }
  }

  #commit({ storage, output, discrete }: LinkedCell, number: number): void {
    const value = this.#assigned.get(number);
    if (!storage || !output || !value) return;
    const { trace } = this;
    const { terms } = trace;
    const before = trace.read(storage, discrete);
    if (discrete) return terms.guard(terms.differs(value, before), false);

    const keepsActive = output.keepsActive && this.segment.period !== undefined;
    if (output.innerReaders === 0 && !hasOuterReaders(output) && !keepsActive) return trace.write(storage, value);
    let changed = terms.changed(value, before);
    // The order of the runs was predicted from which of these outputs change, so that prediction is guarded.
    if (output.innerReaders !== 0) {
      const expected = this.#run.changes.has(number);
      terms.guard(changed, expected);
      changed = expected ? terms.on : terms.off;
    }
    if (changed === terms.off) return;
    trace.write(storage, terms.select(changed, value, before));
    if (hasOuterReaders(output))
      trace.changedOutputs.set(output, terms.or(trace.changedOutputs.get(output) ?? terms.off, changed));
    if (keepsActive) this.#active = terms.or(this.#active, changed);
  }
}

/** The run sees what the earlier runs of the trace have stored. */
export function traceRun(trace: Trace, run: PredictedRun, timebase: Timebase): void {
  new RunTracer(trace, run, timebase).add();
}
