// Computes the probability that all the events of some cut set happen, and how much each event matters to it. The events
// are independent.
import { bddOf, FALSE, TRUE, type Bdd, type CutSet } from './bdd.ts';

export type ChanceOf = (event: number) => number;

export interface Probability {
  readonly value: number;
  /** If it is false, the value is the min-cut upper bound, and the importances are those of the bound. */
  readonly exact: boolean;
}

export interface Importance {
  /** The share of the probability that would go if the event never happened. It is also called criticality. */
  readonly fussellVesely: number;
  /** The probability if the event happens, less that if it does not. */
  readonly birnbaum: number;
  /** How many times greater the probability is once the event has happened: its risk achievement worth. */
  readonly achievementWorth: number;
}

export interface Quantified {
  readonly probability: Probability;
  readonly importance: ReadonlyMap<number, Importance>;
}

interface Sensitivity {
  readonly value: number;
  readonly birnbaum: Map<number, number>;
}

export function chanceOfSet(set: CutSet, chanceOf: ChanceOf): number {
  return set.reduce((product, event) => product * chanceOf(event), 1);
}

export function quantify(sets: readonly CutSet[], chanceOf: ChanceOf): Quantified {
  const bdd = bddOf(sets);
  const { value, birnbaum } = bdd ? exactly(bdd, chanceOf) : upperBound(sets, chanceOf);
  const importance = new Map<number, Importance>();
  for (const [event, slope] of value > 0 ? birnbaum : []) {
    const chance = chanceOf(event);
    importance.set(event, {
      fussellVesely: Math.min(1, (chance * slope) / value),
      birnbaum: slope,
      achievementWorth: 1 + ((1 - chance) * slope) / value,
    });
  }
  return { probability: { value, exact: bdd !== undefined }, importance };
}

/** One pass up the diagram gives the probability below each node, and one pass down the chance of coming to it. */
function exactly({ events, nodes, root }: Bdd, chanceOf: ChanceOf): Sensitivity {
  const below = new Float64Array(nodes.length);
  below[FALSE] = 0;
  below[TRUE] = 1;
  for (let node = TRUE + 1; node <= root; node++) {
    const { level, low, high } = nodes[node]!;
    const chance = chanceOf(events[level]!);
    below[node] = chance * below[high]! + (1 - chance) * below[low]!;
  }
  const birnbaum = new Map(events.map((event) => [event, 0]));
  const reach = new Float64Array(nodes.length);
  reach[root] = 1;
  for (let node = root; node > TRUE; node--) {
    const { level, low, high } = nodes[node]!;
    const event = events[level]!;
    reach[high]! += reach[node]! * chanceOf(event);
    reach[low]! += reach[node]! * (1 - chanceOf(event));
    birnbaum.set(event, birnbaum.get(event)! + reach[node]! * Math.max(0, below[high]! - below[low]!));
  }
  return { value: below[root]!, birnbaum };
}

/** Treats the sets as independent, which can only raise the probability. Logarithms keep the digits of small chances. */
function upperBound(sets: readonly CutSet[], chanceOf: ChanceOf): Sensitivity {
  const logOfAbsence = (set: CutSet) => Math.log1p(-Math.min(chanceOfSet(set, chanceOf), 1 - Number.EPSILON));
  let all = 0;
  const byEvent = new Map<number, { own: number; rest: number }>();
  for (const set of sets) {
    const log = logOfAbsence(set);
    all += log;
    for (const [place, event] of set.entries()) {
      const { own = 0, rest = 0 } = byEvent.get(event) ?? {};
      byEvent.set(event, { own: own + log, rest: rest + logOfAbsence(set.toSpliced(place, 1)) });
    }
  }
  const slopes = Array.from(
    byEvent,
    ([event, { own, rest }]) => [event, -Math.exp(all - own) * Math.expm1(rest)] as const,
  );
  return { value: -Math.expm1(all), birnbaum: new Map(slopes) };
}

/** The chance that more than `count` of these independent events happen. It subtracts nothing, so it keeps its digits. */
export function chanceOfMoreThan(count: number, chances: readonly number[]): number {
  const atLeast = Array.from({ length: count + 2 }, (_, events) => Number(events === 0));
  for (const chance of chances)
    for (let events = count + 1; events > 0; events--)
      atLeast[events] = chance * atLeast[events - 1]! + (1 - chance) * atLeast[events]!;
  return atLeast[count + 1]!;
}
