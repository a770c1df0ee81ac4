import { at } from '../../../core/at.ts';
import type { Timebase } from '../../../core/time.ts';
import { CourseCode } from '../speculation/course.ts';
import { keyOfHome, type Load, neededFor } from '../speculation/terms.ts';
import { PACK } from '../../codegen/memory.ts';
import { paceOf } from '../../schedule/courses.ts';
import type { Family } from '../../schedule/families.ts';
import type { Troops } from '../../schedule/troops.ts';

/**
 * Nodes that take one course time after time, and wake no other, need no place in the queue. While the machine runs by
 * itself they are moved into a pack, where their values lie side by side and all take their step in one tight loop.
 * A member leaves as soon as anything queues it, and every pack is broken up before the outside can look.
 */
export interface PackPlan {
  readonly code: CourseCode;
  readonly pace: number;
  /** What the course reads and does not change. */
  readonly fixed: readonly Load[];
  /** The bytes of a pair of members, and of the whole pack. */
  readonly pairSize: number;
  readonly size: number;
}

export interface PackedFamily {
  readonly family: Family;
  readonly packs: readonly PackPlan[];
}

const MIN_MEMBERS = 8;
/** Every pack is looked at in every busy cycle, so only the largest families have any. */
const MAX_FAMILIES = 8;
const MAX_BYTES = 32 * 2 ** 20;

function planPack(code: CourseCode, { places, sample }: Family, pace: number, members: number): PackPlan[] {
  const { terms, stores, wakes, awake } = code.forecast;
  const needed = neededFor(terms.all, code.results);
  // After a step, each clock must be known without a look at the member.
  const isRegular = [...awake].every(
    ([{ period }, stays]) =>
      stays === terms.off ||
      (stays === terms.on && period && places[period.cycles] === undefined && at(sample, period.cycles) === pace),
  );
  const dueAgain = [...awake].reduce((bits, [{ bit }, stays]) => bits | (stays === terms.on ? bit : 0), 0);
  if (wakes.size > 0 || !isRegular || dueAgain !== code.course.due) return [];
  if (needed.some((term) => term.kind === 'scalar' && term.readsFrame)) return [];

  const fixed = needed.filter((term) => term.kind === 'load').filter(({ home }) => !stores.has(keyOfHome(home)));
  const pairSize = (1 + fixed.length + 2 * stores.size) * PACK.field;
  const size = PACK.pairs + Math.ceil(members / 2) * pairSize;
  return size > MAX_BYTES ? [] : [{ code, pace, fixed, pairSize, size }];
}

export function planPacks(troops: Troops, timebase: Timebase): PackedFamily[] {
  const packed: PackedFamily[] = [];
  for (const [family, members] of [...troops.families].sort(([, a], [, b]) => b - a)) {
    // What a restless segment reads or assigns can change with no word to it.
    if (family.shape.segments.some(({ restless }) => restless)) continue;
    const pace = paceOf(family);
    if (pace === undefined || members < MIN_MEMBERS || packed.length === MAX_FAMILIES) continue;
    const packs = family.courses.flatMap((course) =>
      planPack(new CourseCode(family, course, timebase), family, pace, members),
    );
    if (packs.length > 0) packed.push({ family, packs });
  }
  return packed;
}
