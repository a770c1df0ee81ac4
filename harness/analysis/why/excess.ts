// Works out which way a value is wrong, and which movement of an integral took it there. An oven that is too hot owes
// that to the heating, although the heater may be off by now.
import type { VariableId } from '../../model/check/variable.ts';
import type { Change, PlantHistory } from './plant-history.ts';

/**
 * It is 1 for a value that is too high and -1 for one that is too low. It is 0 if only the latest change is known to
 * matter, and undefined if what matters is that the value did not move enough.
 */
export type Excess = number | undefined;

/** A discrete's last change, or a number's if it came in the last second, is taken for what went wrong. */
export function directionOf(excess: Excess, [now, before]: readonly Change[], isRecent: boolean): Excess {
  if (excess !== 0) return excess;
  return (isRecent && now && before && Math.sign(now.seen - before.seen)) || undefined;
}

/** Gives the end of the last movement in this direction, unless half of that has since been undone. */
export function peakOf(direction: number, [now, turn, start]: readonly Change[]): Change | undefined {
  if (!now || !turn) return undefined;
  const latest = direction * (now.actual - turn.actual);
  if (latest > 0) return now;
  return start && direction * (turn.actual - start.actual) > -2 * latest ? turn : undefined;
}

/** Tells which way an input is wrong, from how it has moved since just before its output last changed. */
export function excessOfInput(
  input: VariableId,
  cycle: number,
  output: { direction: Excess; changes: readonly Change[] },
  past: PlantHistory,
): Excess {
  const [changed, before] = output.changes;
  if (!output.direction || !changed || !before) return undefined;
  const [[now], [then]] = [past.changes(input, cycle), past.changes(input, changed.cycle - 1)];
  if (!now || !then) return undefined;
  return output.direction * Math.sign(changed.seen - before.seen) * Math.sign(now.seen - then.seen) || undefined;
}
