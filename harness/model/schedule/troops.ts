import { at } from '../../core/at.ts';
import { remember } from '../../core/remember.ts';
import type { Family, ShapedUnit } from './families.ts';
import type { Unit } from './units.ts';

/**
 * A troop is units of one family that cannot affect each other and lie close together in the queue. Those of them that
 * are due take their foreseen courses together, two at a time.
 */
export interface Troops {
  /** Every unit of these is in a troop, if only of one. With each is the number of its units. */
  readonly families: ReadonlyMap<Family, number>;
  /** For each troop: its members in each word of the queue that it spans, then an empty word. A word is two of these. */
  readonly masks: readonly number[];
  /** For each unit in a troop, where in `masks` its own word is. */
  readonly places: ReadonlyMap<number, number>;
}

/** In smaller troops, on average, a unit too seldom finds another to pair with. */
const SMALLEST_TROOP = 4;

const wordOf = (unit: number) => unit >>> 6;

function splitIntoTroops(members: readonly number[], units: readonly Unit[]): number[][] {
  const lead = (unit: number) => at(at(units, unit).members, 0);
  const belongs = (unit: number, last: number) =>
    wordOf(unit) - wordOf(last) <= 1 &&
    lead(unit).wired.level === lead(last).wired.level &&
    !lead(unit).entangled &&
    !lead(last).entangled;
  const troops: number[][] = [];
  members.forEach((unit, index) => {
    if (index > 0 && belongs(unit, at(members, index - 1))) troops.at(-1)?.push(unit);
    else troops.push([unit]);
  });
  return troops;
}

export function findTroops(units: readonly Unit[], shaped: readonly ShapedUnit[]): Troops {
  const membersOf = new Map<Family, number[]>();
  shaped.forEach(({ family }, unit) => {
    if (family.courses.length > 0) remember(membersOf, family, () => []).push(unit);
  });
  const [families, masks, places] = [new Map<Family, number>(), [] as number[], new Map<number, number>()];
  for (const [family, members] of membersOf) {
    const troops = splitIntoTroops(members, units);
    if (members.length < SMALLEST_TROOP * troops.length) continue;
    families.set(family, members.length);
    for (const troop of troops) {
      troop.forEach((unit, index) => {
        if (index === 0 || wordOf(unit) !== wordOf(at(troop, index - 1))) masks.push(0, 0);
        const half = masks.length - 2 + ((unit >>> 5) & 1);
        masks[half] = at(masks, half) | (1 << unit);
        places.set(unit, masks.length - 2);
      });
      masks.push(0, 0);
    }
  }
  return { families, masks, places };
}
