// Builds the binary decision diagram of a list of cut sets, from which their probability follows exactly. See Rauzy,
// "New algorithms for fault trees analysis" (1993).
import { groupBy } from '../../core/collections.ts';
import { remember } from '../../core/remember.ts';

export type CutSet = readonly number[];

export const FALSE = 0;
export const TRUE = 1;

/** A diagram may need exponentially many nodes. This much work takes under a second. */
const MAX_STEPS = 250_000;
/** It keeps the recursion well within the stack. */
const MAX_DEPTH = 2000;

export interface Node {
  /** The place of its event in the diagram's order. */
  readonly level: number;
  /** The nodes that follow if the event does not happen, and if it does. */
  readonly low: number;
  readonly high: number;
}

export interface Bdd {
  /** The event at each level. */
  readonly events: readonly number[];
  /** `FALSE` and `TRUE` are first, and each other node comes after both that follow it. */
  readonly nodes: readonly Node[];
  readonly root: number;
}

class TooLarge extends Error {}

/** Gives the diagram of "all the events of some set happen", or undefined if that would take too long. */
export function bddOf(sets: readonly CutSet[]): Bdd | undefined {
  const events = orderOf(sets);
  const levels = new Map(events.map((event, level) => [event, level]));
  const builder = new Builder();
  try {
    const root = builder.anyOf(sets.map((set) => set.map((event) => levels.get(event)!).sort((a, b) => a - b)));
    return { events, nodes: builder.nodes, root };
  } catch (error) {
    if (error instanceof TooLarge) return undefined;
    throw error;
  }
}

/** A diagram stays small if events that share sets lie close together, so this goes through the sets depth first. */
function orderOf(sets: readonly CutSet[]): number[] {
  const setsWith = new Map<number, CutSet[]>();
  for (const set of sets) for (const event of set) remember(setsWith, event, () => []).push(set);
  const stack = [...setsWith.keys()].sort((a, b) => setsWith.get(a)!.length - setsWith.get(b)!.length || b - a);
  const order = new Set<number>();
  for (let event = stack.pop(); event !== undefined; event = stack.pop()) {
    if (order.has(event)) continue;
    order.add(event);
    for (const set of setsWith.get(event)!) for (const other of set) if (!order.has(other)) stack.push(other);
  }
  return [...order];
}

class Builder {
  readonly nodes: Node[] = [FALSE, TRUE].map((node) => ({ level: Infinity, low: node, high: node }));
  readonly #unique = new Map<string, number>();
  readonly #unions = new Map<string, number>();
  #steps = 0;

  /** Each set holds levels, in rising order. */
  anyOf(sets: readonly CutSet[]): number {
    if (sets.some((set) => set.length === 0)) return TRUE;
    let node = FALSE;
    for (const [level, group] of [...groupBy(sets, (set) => set[0]!)].sort(([a], [b]) => b - a))
      node = this.#node(level, node, this.#or(this.anyOf(group.map((set) => set.slice(1))), node, 0));
    return node;
  }

  #or(one: number, other: number, depth: number): number {
    if (one === TRUE || other === FALSE || one === other) return one;
    if (other === TRUE || one === FALSE) return other;
    return remember(this.#unions, `${Math.min(one, other)} ${Math.max(one, other)}`, () => {
      if (++this.#steps > MAX_STEPS || depth > MAX_DEPTH) throw new TooLarge();
      const level = Math.min(this.nodes[one]!.level, this.nodes[other]!.level);
      const next = (node: number, side: 'low' | 'high') =>
        this.nodes[node]!.level === level ? this.nodes[node]![side] : node;
      const low = this.#or(next(one, 'low'), next(other, 'low'), depth + 1);
      return this.#node(level, low, this.#or(next(one, 'high'), next(other, 'high'), depth + 1));
    });
  }

  #node(level: number, low: number, high: number): number {
    if (low === high) return low;
    return remember(this.#unique, `${level} ${low} ${high}`, () => this.nodes.push({ level, low, high }) - 1);
  }
}
