// Follows the statements of a segment with the values of one cycle, to find the inputs that decided one of its outputs.
import { effectsOf } from '../../model/check/effects.ts';
import type { Element, ModelExpression, ModelStatement, Scalar, Segment } from '../../model/check/plant.ts';
import type { VariableId } from '../../model/check/variable.ts';
import type { Location } from '../../core/location.ts';
import { decide, decidedBy, UNKNOWN, type Decided } from './deciders.ts';

/** How a segment, with the values of one cycle, comes to give a variable its value. */
export interface Derivation extends Decided {
  /**
   * The kind is `skipped` if no statement that assigns the variable was reached. `by` is then what kept them from
   * running.
   */
  readonly kind: 'assign' | 'relay' | 'integrate' | 'update' | 'propagate' | 'skipped';
  readonly at: Location;
  /** The delay of a relay or a transport delay, in seconds. */
  readonly delay: number;
  /** The rate of an integral. It is NaN where it rests on state that no trace shows. */
  readonly rate?: number;
}

type Flow = Extract<ModelStatement, { kind: 'flow' }>;

export function writesArrays({ statements }: Segment): boolean {
  return statements
    .map(effectsOf)
    .some(
      ({ writes, arraysWritten }) => arraysWritten.length > 0 || writes.some(({ target }) => target.kind === 'element'),
    );
}

/** Reads through segments as the executive would run them, carrying the deciding variables through locals and arrays. */
export class SegmentReading {
  private readonly target: VariableId;
  private readonly valueOf: (variable: VariableId) => number;
  private readonly places = new Map<string, Decided>();
  /** What decides the elements that a FLOW or an ASRT has worked out. */
  private readonly solved = new Map<number, (indices: readonly number[]) => Decided>();
  private segment = 0;
  /** The tests that have decided, so far, which statements run. */
  private guards: Decided[] = [];
  private jumpingTo: number | undefined;
  private derivation: Derivation | undefined;

  constructor(target: VariableId, valueOf: (variable: VariableId) => number) {
    this.target = target;
    this.valueOf = valueOf;
  }

  read(segment: Segment): Derivation | undefined {
    this.segment++;
    [this.guards, this.jumpingTo, this.derivation] = [[], undefined, undefined];
    for (const statement of segment.statements) {
      if (statement.kind === 'label' && statement.label === this.jumpingTo) this.jumpingTo = undefined;
      this.follow(statement, this.guards, this.jumpingTo === undefined);
    }
    return this.derivation;
  }

  private follow(statement: ModelStatement, guards: readonly Decided[], reached: boolean): void {
    const store = (place: Scalar | Element, kind: Derivation['kind'], result: Decided, delay = 0, rate = NaN) => {
      const key = this.keyOf(place);
      const before = this.places.get(key);
      const stored = reached
        ? decidedBy(result.value, [result, ...guards])
        : decidedBy(before?.value ?? NaN, [before ?? UNKNOWN, ...guards]);
      const isTarget = place.kind === 'variable' && place.variable === this.target;
      if (isTarget && reached) this.derivation = { ...stored, kind, at: statement.at, delay, rate };
      else if (isTarget) {
        const earlier = this.derivation ?? { ...UNKNOWN, kind: 'skipped', at: statement.at, delay: 0 };
        this.derivation = { ...earlier, by: decidedBy(NaN, [earlier, ...guards]).by };
      }
      if (place.kind !== 'variable') this.places.set(key, kind === 'assign' ? stored : { ...stored, value: NaN });
      else if (isTarget && reached && kind === 'assign') this.places.set(key, stored);
    };
    switch (statement.kind) {
      case 'assign':
      case 'update':
        return store(statement.target, statement.kind, this.decide(statement.value));
      case 'relay': {
        const wanted = this.decide(statement.value);
        return store(statement.target, 'relay', wanted, wanted.value ? statement.onDelay : statement.offDelay);
      }
      case 'integrate': {
        const limits = [statement.low, statement.high].flatMap((limit) => (limit ? [this.decide(limit)] : []));
        const reachedLimits = limits.filter(({ value }) => value === this.decide(statement.target).value);
        const rate = this.decide(statement.rate);
        return store(statement.target, 'integrate', decidedBy(NaN, [rate, ...reachedLimits]), 0, rate.value);
      }
      case 'propagate':
        for (const { target, delay } of statement.taps) store(target, 'propagate', this.decide(statement.value), delay);
        return;
      case 'sort': {
        const values = Array.from({ length: statement.count }, (_, index) =>
          this.element(statement.values, [index + 1]),
        );
        const order = values.map((_, index) => index).sort((a, b) => (values[a]?.value ?? 0) - (values[b]?.value ?? 0));
        // The value that lands in a place decides it, as the median does in a vote.
        order.forEach((from, place) =>
          this.places.set(elementKey(statement.order, [place + 1]), { value: from + 1, by: values[from]?.by ?? [] }),
        );
        return;
      }
      case 'flow':
        this.solved.set(statement.pressures, ([node = 0]) =>
          node > statement.unknowns ? UNKNOWN : this.network(statement, [node]),
        );
        this.solved.set(statement.flows, ([from = 0, to = 0]) => {
          const link = this.element(statement.conductances, [from, to]);
          return link.value === 0
            ? link
            : decidedBy(NaN, [link, this.element(statement.heads, [from, to]), this.network(statement, [from, to])]);
        });
        for (let node = 1; node <= statement.unknowns; node++)
          this.places.delete(elementKey(statement.pressures, [node]));
        return;
      case 'if': {
        const test = this.decide(statement.test);
        return this.follow(statement.then, reached ? [...guards, test] : guards, reached && test.value !== 0);
      }
      case 'jump':
        this.guards = [...guards];
        // Where the test is unknown, either way may have been taken, so the statements between are read too.
        if (reached && !guards.some(({ value }) => Number.isNaN(value))) this.jumpingTo = statement.label;
        return;
      case 'label':
        return;
      default:
        statement satisfies never;
    }
  }

  /**
   * Collects what decides the pressures of some nodes: the links and the known pressures that they reach, and the shut
   * links that bound them.
   */
  private network({ nodes, unknowns, conductances, heads, pressures }: Flow, start: readonly number[]): Decided {
    const reached = new Set(start);
    const parts: Decided[] = [];
    for (const node of reached) {
      if (node > unknowns) {
        parts.push(this.element(pressures, [node]));
        continue;
      }
      for (let other = 1; other <= nodes; other++) {
        for (const ends of [
          [node, other],
          [other, node],
        ]) {
          const link = this.places.get(elementKey(conductances, ends));
          if (link) parts.push(link);
          if (!link || link.value === 0) continue;
          parts.push(this.element(heads, ends));
          reached.add(other);
        }
      }
    }
    return decidedBy(NaN, parts);
  }

  private decide(expression: ModelExpression): Decided {
    return decide(expression, (place) => {
      if (place.kind === 'element') {
        const indices = place.indices.map((index) => this.decide(index));
        const found = this.element(
          place.array,
          indices.map(({ value }) => value),
        );
        return decidedBy(found.value, [found, ...indices]);
      }
      const stored = this.places.get(this.keyOf(place));
      return (
        stored ?? (place.kind === 'variable' ? { value: this.valueOf(place.variable), by: [place.variable] } : UNKNOWN)
      );
    });
  }

  private element(array: number, indices: readonly number[]): Decided {
    return this.places.get(elementKey(array, indices)) ?? this.solved.get(array)?.(indices) ?? UNKNOWN;
  }

  private keyOf(place: Scalar | Element): string {
    if (place.kind === 'element')
      return elementKey(
        place.array,
        place.indices.map((index) => this.decide(index).value),
      );
    return place.kind === 'local'
      ? `${this.segment} local ${place.local}`
      : `${this.segment} variable ${place.variable}`;
  }
}

function elementKey(array: number, [row = 1, column = 1]: readonly number[]): string {
  return `${array}(${Math.trunc(row)},${Math.trunc(column)})`;
}
