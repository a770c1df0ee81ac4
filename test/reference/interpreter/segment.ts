import type { Element, ModelExpression, ModelStatement, Scalar, Segment } from '../../../harness/model/check/plant.ts';
import { normalAt } from '../../../harness/core/noise.ts';
import { toCycles } from '../../../harness/core/time.ts';
import { solveFlow } from '../../../harness/plant/solvers/flow/solve.ts';
import { PlantError } from '../../../harness/plant/plant.ts';
import { evaluate } from './evaluate.ts';
import { inputsOf } from './order.ts';
import type { ReferencePlant } from './plant.ts';
import { names, timekeeperFor, type Timekeeper } from './timekeepers.ts';

export class ReferenceSegment {
  readonly plant: ReferencePlant;
  readonly source: Segment;
  readonly level: number;
  /** `T`, in cycles. */
  readonly period: number;
  queued = true;

  readonly #inputs: Set<number>;
  readonly #locals: number[];
  readonly #timekeepers = new Map<ModelStatement, Timekeeper>();
  #lastRun = -Infinity;
  #statement: ModelStatement | undefined;

  constructor(plant: ReferencePlant, source: Segment, level: number) {
    this.plant = plant;
    this.source = source;
    this.level = level;
    this.period = source.kind === 'CMOD' ? toCycles(source.period ?? 0.1, plant.timebase) : Infinity;
    this.#inputs = inputsOf(source);
    this.#locals = source.locals.map(() => 0);
    for (const statement of source.statements) {
      const timekeeper = timekeeperFor(statement, this);
      if (timekeeper) this.#timekeepers.set(statement, timekeeper);
    }
  }

  isReady(): boolean {
    return this.queued && !(this.source.oncePerCycle && this.#lastRun === this.plant.cycle);
  }

  beginCycle(): void {
    for (const timekeeper of this.#timekeepers.values()) timekeeper.beginCycle?.();
    if (this.plant.cycle >= this.#lastRun + this.period) this.queued = true;
  }

  /** Something other than this segment changed the variable. */
  notice(id: number): void {
    if (!this.#inputs.has(id)) return;
    this.queued = true;
    for (const timekeeper of this.#timekeepers.values()) timekeeper.notice?.(id);
  }

  /** Whether the variable is the `X` of one of its `INTGRL` and `UPDATE` calls. */
  keeps(id: number): boolean {
    return this.source.statements.some(
      (one) => (one.kind === 'integrate' || one.kind === 'update') && names(one.target, id),
    );
  }

  run(): void {
    this.queued = false;
    this.#lastRun = this.plant.cycle;
    for (const [statement, timekeeper] of this.#timekeepers) {
      this.#statement = statement;
      timekeeper.beginRun?.();
    }
    let jumpingTo: number | undefined;
    for (const statement of this.source.statements) {
      if (jumpingTo === undefined) jumpingTo = this.#execute(statement);
      else if (statement.kind === 'label' && statement.label === jumpingTo) jumpingTo = undefined;
    }
    for (const timekeeper of this.#timekeepers.values()) timekeeper.endRun?.();
  }

  value(expression: ModelExpression): number {
    return evaluate(expression, this);
  }

  read(place: Scalar | Element): number {
    if (place.kind === 'variable') return this.plant.read(place.variable);
    return place.kind === 'local' ? this.#locals[place.local] : this.plant.cells[this.#cellOf(place)];
  }

  trueValue(place: Scalar): number {
    return place.kind === 'variable' ? this.plant.readActual(place.variable) : this.#locals[place.local];
  }

  store(place: Scalar | Element, value: number): void {
    this.finite(value);
    if (place.kind === 'variable') this.plant.write(place.variable, value);
    else if (place.kind === 'local') this.#locals[place.local] = value;
    else this.plant.cells[this.#cellOf(place)] = value;
  }

  finite(value: number): number {
    return Number.isFinite(value) ? value : this.refuse('a value is not finite');
  }

  noise(place: number): number {
    return normalAt(this.plant.seed, place, Math.floor(this.plant.cycle / this.period));
  }

  refuse(reason: string): never {
    throw new PlantError(reason, this.#statement!.at);
  }

  /** Returns the label to jump to, if any. */
  #execute(statement: ModelStatement): number | undefined {
    this.#statement = statement;
    const { cells, arrays } = this.plant;
    switch (statement.kind) {
      case 'jump':
        return statement.label;
      case 'if':
        return this.value(statement.test) ? this.#execute(statement.then) : undefined;
      case 'assign':
        this.store(statement.target, this.value(statement.value));
        return;
      case 'sort': {
        const key = (index: number) => cells[arrays[statement.values].start + index - 1];
        const indices = Array.from({ length: statement.count }, (_, index) => index + 1);
        indices.sort((a, b) => key(a) - key(b) || a - b);
        cells.set(indices, arrays[statement.order].start);
        return;
      }
      case 'flow': {
        const result = solveFlow(cells, {
          ...statement,
          conductances: arrays[statement.conductances],
          heads: arrays[statement.heads],
          pressures: arrays[statement.pressures],
          flows: arrays[statement.flows],
        });
        if (typeof result === 'object') this.refuse(result.problem);
        return;
      }
      default:
        this.#timekeepers.get(statement)?.execute();
        return;
    }
  }

  #cellOf(element: Element): number {
    const { start, rows, columns } = this.plant.arrays[element.array];
    const [row, column = 1] = element.indices.map((index) => Math.trunc(this.value(index)));
    if (!(row >= 1 && row <= rows && column >= 1 && column <= columns)) this.refuse('an index is out of bounds');
    return start + (row - 1) * columns + column - 1;
  }
}
