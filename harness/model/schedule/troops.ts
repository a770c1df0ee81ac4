import { at } from '../../core/at.ts';
import { remember } from '../../core/remember.ts';
import type { Family, ShapedNode } from './families.ts';
import type { Node } from './nodes.ts';

/**
 * A troop is nodes of one family that cannot affect each other and lie close together in the queue. Those of them that
 * are due take their foreseen courses together, two at a time.
 */
export interface Troops {
  /** Every node of these is in a troop, if only of one. With each is the number of its nodes. */
  readonly families: ReadonlyMap<Family, number>;
  /** For each troop: its members in each word of the queue that it spans, then an empty word. A word is two of these. */
  readonly masks: readonly number[];
  /** For each node in a troop, where in `masks` its own word is. */
  readonly places: ReadonlyMap<number, number>;
}

/** In smaller troops, on average, a node too seldom finds another to pair with. */
const SMALLEST_TROOP = 4;

const wordOf = (node: number) => node >>> 6;

function splitIntoTroops(members: readonly number[], nodes: readonly Node[]): number[][] {
  const lead = (node: number) => at(at(nodes, node).members, 0);
  const belongs = (node: number, last: number) =>
    wordOf(node) - wordOf(last) <= 1 &&
    lead(node).wired.level === lead(last).wired.level &&
    !lead(node).entangled &&
    !lead(last).entangled;
  const troops: number[][] = [];
  members.forEach((node, index) => {
    if (index > 0 && belongs(node, at(members, index - 1))) troops.at(-1)?.push(node);
    else troops.push([node]);
  });
  return troops;
}

export function findTroops(nodes: readonly Node[], shaped: readonly ShapedNode[]): Troops {
  const membersOf = new Map<Family, number[]>();
  shaped.forEach(({ family }, node) => {
    if (family.courses.length > 0) remember(membersOf, family, () => []).push(node);
  });
  const [families, masks, places] = [new Map<Family, number>(), [] as number[], new Map<number, number>()];
  for (const [family, members] of membersOf) {
    const troops = splitIntoTroops(members, nodes);
    if (members.length < SMALLEST_TROOP * troops.length) continue;
    families.set(family, members.length);
    for (const troop of troops) {
      troop.forEach((node, index) => {
        if (index === 0 || wordOf(node) !== wordOf(at(troop, index - 1))) masks.push(0, 0);
        const half = masks.length - 2 + ((node >>> 5) & 1);
        masks[half] = at(masks, half) | (1 << node);
        places.set(node, masks.length - 2);
      });
      masks.push(0, 0);
    }
  }
  return { families, masks, places };
}
