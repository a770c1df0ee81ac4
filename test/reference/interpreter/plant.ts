import type { FailureKind } from '../../../harness/core/failures.ts';
import type { CheckedPlant } from '../../../harness/model/check/plant.ts';
import { noiseOfVariable } from '../../../harness/core/noise.ts';
import { toSeconds, type Timebase } from '../../../harness/core/time.ts';
import { PlantError } from '../../../harness/plant/plant.ts';
import { inQueueOrder } from './order.ts';
import { ReferenceSegment } from './segment.ts';

interface Failure {
  readonly kind: FailureKind;
  /** The value, the offset or the rate. */
  readonly amount: number;
  readonly began: number;
  offset: number;
}

/**
 * The executive of docs/models.md, sentence by sentence, as plainly as it can be written. It visits every cycle and
 * makes every run. It shares no code with the compiler or the compiled plant but the FLOW solver and the source of
 * noise, which have their own tests.
 */
export class ReferencePlant {
  cycle = 0;
  seed = 0;
  readonly timebase: Timebase;
  readonly segments: ReferenceSegment[];
  /** All the arrays, end to end. */
  readonly cells: Float64Array;
  readonly arrays: { start: number; rows: number; columns: number }[];
  /** The segment that is running, or that broke a rule. */
  running: ReferenceSegment | undefined;

  readonly #plant: CheckedPlant;
  readonly #truth: number[];
  readonly #failures = new Map<number, Failure>();
  /** What readers saw, before this run, of each variable that the running segment has assigned. */
  readonly #beforeRun = new Map<number, number>();
  #inStepOne = true;

  constructor(plant: CheckedPlant, timebase: Timebase) {
    this.#plant = plant;
    this.timebase = timebase;
    this.#truth = plant.variables.map((variable) => variable.initial);
    let size = 0;
    this.arrays = plant.arrays.map(({ rows, columns }) => {
      size += rows * columns;
      return { start: size - rows * columns, rows, columns };
    });
    this.cells = new Float64Array(size);
    this.segments = inQueueOrder(plant.segments).map(
      ({ segment, level }) => new ReferenceSegment(this, segment, level),
    );
  }

  read(id: number): number {
    const failure = this.#failures.get(id);
    if (!failure) return this.#truth[id];
    return failure.kind === 'stuck' || failure.kind === 'frozen' ? failure.amount : this.#truth[id] + failure.offset;
  }

  readActual(id: number): number {
    return this.#truth[id];
  }

  /** Failed physical state. */
  standsStill(id: number): boolean {
    return this.#plant.variables[id].integrated && this.#failures.has(id);
  }

  /** A command, a timed change or an assignment. */
  write(id: number, value: number): void {
    if (!this.standsStill(id)) this.#change(id, () => (this.#truth[id] = value));
  }

  fail(id: number, kind: FailureKind, given: number): void {
    const amount = kind === 'frozen' ? this.read(id) : given;
    this.#change(id, () => {
      this.#failures.set(id, {
        kind,
        amount,
        began: this.cycle,
        offset: { bias: amount, noise: amount * this.#noiseOf(id) }[kind] ?? 0,
      });
      if (this.#plant.variables[id].integrated) this.#truth[id] = amount;
    });
  }

  endFailure(id: number): void {
    // To the segment that keeps physical state, the end of its failure is as a change from outside.
    if (this.standsStill(id)) this.segments.find((segment) => segment.keeps(id))!.notice(id);
    this.#change(id, () => this.#failures.delete(id));
  }

  nextCycle(): void {
    this.cycle++;
    this.#inStepOne = true;
  }

  settle(): void {
    if (this.#inStepOne) this.#endStepOne();
    const runs = new Map<ReferenceSegment, number>();
    while ((this.running = this.segments.find((segment) => segment.isReady()))) {
      const segment = this.running;
      runs.set(segment, (runs.get(segment) ?? 0) + 1);
      if (runs.get(segment) === 1000) throw new PlantError('the plant does not settle', segment.source.at);
      segment.run();
      for (const [id, before] of this.#beforeRun) if (this.read(id) !== before) this.#announce(id);
      this.#beforeRun.clear();
    }
  }

  #endStepOne(): void {
    this.#inStepOne = false;
    for (const [id, failure] of this.#failures) {
      if (failure.kind === 'noise') this.#change(id, () => (failure.offset = failure.amount * this.#noiseOf(id)));
      if (failure.kind !== 'drift') continue;
      this.#change(id, () => (failure.offset = failure.amount * toSeconds(this.cycle - failure.began, this.timebase)));
    }
    for (const segment of this.segments) segment.beginCycle();
  }

  seedNoise(seed: number): void {
    this.seed = seed;
  }

  #noiseOf(id: number): number {
    return noiseOfVariable(this.seed, this.#plant.variables[id].name, this.cycle, this.timebase);
  }

  #change(id: number, make: () => unknown): void {
    const before = this.read(id);
    make();
    if (this.running) this.#beforeRun.set(id, this.#beforeRun.get(id) ?? before);
    else if (this.read(id) !== before) this.#announce(id);
  }

  #announce(id: number): void {
    for (const segment of this.segments) if (segment !== this.running) segment.notice(id);
  }
}
