// Builds the plant's dependency graph, which tells which variables affect which, and how directly.
import { remember } from '../../core/remember.ts';
import { toCycles, type Timebase } from '../../core/time.ts';
import { isStandIn } from '../../goal/check/stand-ins.ts';
import { effectsOf } from '../../model/check/effects.ts';
import type { CheckedPlant, Element, Scalar, Segment } from '../../model/check/plant.ts';
import type { VariableId } from '../../model/check/variable.ts';
import { isPlace, partsOf, unguarded } from '../../model/check/walk.ts';

/** At most this many variables downstream of one are followed, the nearest first. */
const MAX_REACHED = 300;
const MAX_WATCHED = 200;
/** A variable is followed through this many assignments to find the discretes that it is combined with. */
const MAX_STEPS_TO_A_PARTNER = 3;
/** Of the ways from one variable to another, this many with different delays are followed. */
const MAX_LAGS = 4;

/** A variable's node is its id. A local, an array or the state of an FMU has a string for its node. */
type Node = VariableId | string;

export class Influence {
  readonly #plant: CheckedPlant;
  readonly #readers = new Map<Node, Set<Node>>();
  readonly #sources = new Map<Node, Set<Node>>();
  readonly #reach = new Map<VariableId, ReadonlyMap<VariableId, number>>();
  readonly #closeness = new Map<number, number>();
  /** For what a relay or a `PROP` assigns: its delays in seconds. A relay ignores a pulse shorter than its delay. */
  readonly #delays = new Map<Node, { readonly seconds: readonly number[]; readonly isRelay: boolean }>();
  readonly #lags = new Map<string, ReadonlyMap<Node, ReadonlySet<number>>>();

  constructor(plant: CheckedPlant) {
    this.#plant = plant;
    plant.segments.forEach((segment, index) => this.#addSegment(segment, index));
  }

  /** Gives the variable and all that it may change, each with the number of assignments between the two. */
  downstream(variable: VariableId): ReadonlyMap<VariableId, number> {
    const known = this.#reach.get(variable);
    if (known) return known;
    const steps = new Map<Node, number>([[variable, 0]]);
    for (const [node, count] of steps) {
      for (const reader of this.#readers.get(node) ?? [])
        if (!steps.has(reader) && steps.size < MAX_REACHED)
          steps.set(reader, count + (typeof reader === 'number' ? 1 : 0));
    }
    const reach = new Map([...steps].filter((entry): entry is [VariableId, number] => typeof entry[0] === 'number'));
    this.#reach.set(variable, reach);
    return reach;
  }

  /**
   * Gives the cycles that a pulse of `length` seconds may take to get from the variable to each that it reaches. It is not
   * followed through an integral, which keeps its effect.
   */
  lagsOf(variable: VariableId, length: number, timebase: Timebase): ReadonlyMap<Node, ReadonlySet<number>> {
    return remember(this.#lags, `${variable} ${length} ${timebase.cycleMicroseconds}`, () => {
      const reach = this.downstream(variable);
      const passes = (node: Node) =>
        typeof node !== 'number' || (reach.has(node) && !this.#plant.variables[node]!.integrated);
      const lags = new Map<Node, Set<number>>([[variable, new Set([0])]]);
      const arrivals: [Node, number][] = [[variable, 0]];
      for (const [node, lag] of arrivals)
        for (const reader of [...(this.#readers.get(node) ?? [])].filter(passes)) {
          const { seconds = [0], isRelay = false } = this.#delays.get(reader) ?? {};
          const known = remember(lags, reader, () => new Set());
          for (const delay of seconds) {
            const total = lag + toCycles(delay, timebase);
            if ((isRelay && delay > length) || known.has(total) || known.size === MAX_LAGS) continue;
            known.add(total);
            arrivals.push([reader, total]);
          }
        }
      return lags;
    });
  }

  /** Lists all that the variable may change, following only the variables that `passes` allows. */
  reachedThrough(variable: VariableId, passes: (variable: VariableId) => boolean): Set<Node> {
    const reached = new Set<Node>([variable]);
    for (const node of reached)
      for (const reader of this.#readers.get(node) ?? [])
        if (typeof reader !== 'number' || passes(reader)) reached.add(reader);
    return reached;
  }

  /** Lists the variables, and all that may change them. */
  upstream(variables: Iterable<VariableId>): Set<Node> {
    const found = new Set<Node>(variables);
    for (const node of found) for (const source of this.#sources.get(node) ?? []) found.add(source);
    return found;
  }

  /** Rates how directly `cause` affects `effect`, from 1 for the same variable to 0 if it cannot change it. */
  bearing(cause: VariableId, effect: VariableId): number {
    return 1 / (1 + (this.downstream(cause).get(effect) ?? Infinity)) ** 2;
  }

  /** Rates how soon the effects of two variables meet, on the same scale as `bearing`. */
  closeness(one: VariableId, other: VariableId): number {
    if (isStandIn(one) || isStandIn(other)) return Number(one === other);
    const key = one * this.#plant.variables.length + other;
    let closeness = this.#closeness.get(key);
    if (closeness === undefined) {
      const theirs = this.downstream(other);
      let least = Infinity;
      for (const [variable, steps] of this.downstream(one))
        least = Math.min(least, steps + (theirs.get(variable) ?? Infinity));
      this.#closeness.set(key, (closeness = 1 / (1 + least) ** 2));
    }
    return closeness;
  }

  /** Gives the computed discretes that these variables affect or are combined with, the nearest first. */
  discretesNear(variables: readonly VariableId[]): VariableId[] {
    const near = new Set<Node>(variables);
    for (const node of near) {
      if (near.size > 10 * MAX_WATCHED) break;
      for (const reader of this.#readers.get(node) ?? []) {
        near.add(reader);
        for (const partner of this.#sources.get(reader)!) near.add(partner);
      }
    }
    return [...near].filter(this.#isComputedDiscrete).slice(0, MAX_WATCHED);
  }

  /**
   * Gives the computed discretes that the model combines with the variable, and the variable itself if it is one. When
   * one of them changes, the model may begin or cease to heed the variable.
   */
  partnersOf(variable: VariableId): VariableId[] {
    const reach = this.downstream(variable);
    const nodes = new Set<Node>([variable]);
    for (const [reader, steps] of reach)
      if (steps > 0 && steps <= MAX_STEPS_TO_A_PARTNER)
        for (const source of this.#sources.get(reader)!) nodes.add(source);
    for (const node of nodes)
      if (typeof node === 'string') for (const source of this.#sources.get(node) ?? []) nodes.add(source);
    return [...nodes].filter(this.#isComputedDiscrete);
  }

  readonly #isComputedDiscrete = (node: Node): node is VariableId =>
    typeof node === 'number' && this.#plant.variables[node]?.type === 'D' && this.#plant.variables[node]!.computed;

  #addSegment({ statements, isFmu, inputs, outputs }: Segment, segment: number): void {
    if (isFmu) {
      this.#link(inputs, [`FMU ${segment}`]);
      this.#link([`FMU ${segment}`], outputs);
    }
    const arrayNode = (array: number): Node => `.${array}`;
    const nodeOf = (place: Scalar | Element): Node => {
      if (place.kind === 'variable') return place.variable;
      return place.kind === 'local' ? `${segment} ${place.local}` : arrayNode(place.array);
    };
    // The inputs of a jump's condition affect every statement after it.
    const deciders: Node[] = [];
    for (const statement of statements) {
      const { reads, writes, arraysRead, arraysWritten } = effectsOf(statement);
      const targets = writes.map(({ target }) => target);
      const places = partsOf(reads)
        .filter(isPlace)
        .filter((place) => !targets.includes(place));
      const sources = [...places.map(nodeOf), ...arraysRead.map(arrayNode)];
      const inner = unguarded(statement);
      if (inner.kind === 'jump') deciders.push(...sources);
      else if (inner.kind === 'relay')
        this.#delays.set(nodeOf(inner.target), { seconds: [inner.onDelay, inner.offDelay], isRelay: true });
      else if (inner.kind === 'propagate')
        for (const { target, delay } of inner.taps)
          this.#delays.set(nodeOf(target), { seconds: [delay], isRelay: false });
      this.#link([...sources, ...deciders], [...targets.map(nodeOf), ...arraysWritten.map(arrayNode)]);
    }
  }

  #link(reads: readonly Node[], writes: readonly Node[]): void {
    for (const read of reads) {
      for (const write of writes) {
        this.#readers.set(read, (this.#readers.get(read) ?? new Set<Node>()).add(write));
        this.#sources.set(write, (this.#sources.get(write) ?? new Set<Node>()).add(read));
      }
    }
  }
}
