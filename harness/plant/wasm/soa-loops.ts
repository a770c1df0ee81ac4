// Tells the module when it may keep nodes in structure-of-arrays loops. While a node is in one, its frame is out of
// date, so every loop is emptied before `advance` returns.
import { HEADER } from '../../model/codegen/memory.ts';
import type { Instance } from './instance.ts';

/**
 * Entering and leaving a loop costs a node about two steps, so it pays only after the plant has run undisturbed a
 * while.
 */
const CYCLES_BEFORE_FORMING = 8;

/** Lets loops form on the way to the cycle `until`. If this returns true, `emptySoaLoops` must follow the run. */
export function allowSoaLoops({ memory, compiled }: Instance, until: number): boolean {
  const cycle = memory.integer(HEADER.cycle);
  if (until - cycle <= 2 * CYCLES_BEFORE_FORMING) return false;
  memory.setInteger(compiled.soaLoops.formFrom, cycle + CYCLES_BEFORE_FORMING);
  return true;
}

/** Brings the frames of all nodes up to date. */
export function emptySoaLoops({ exports }: Instance): void {
  exports.emptySoaLoops(0);
}

/** Brings the frames up to date after a trap, with values that do not depend on which nodes were in a loop. */
export function emptySoaLoopsAfterTrap({ memory, exports, compiled }: Instance): void {
  exports.emptySoaLoops(compiled.soaLoops.levelEnds.find((end) => end > memory.integer(HEADER.trapNode)) ?? 0);
}

/** Counts the steps that nodes have taken in loops since the instance was made. */
export function stepsInSoaLoops({ memory, compiled }: Instance): number {
  return memory.double(compiled.soaLoops.steps);
}
