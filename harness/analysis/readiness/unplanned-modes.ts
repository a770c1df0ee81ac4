// Finds the declared failure modes that no campaign tries in full. They are listed, and are no reason for NO-GO.
import type { Range } from '../../core/failures.ts';
import { remember } from '../../core/remember.ts';
import type { FailureMode } from '../../goal/check/header.ts';
import { declaredModesOf, isWithin, rounded, type DeclaredMode } from '../../model/check/declared-modes.ts';
import { describeMode } from '../../model/check/failure-text.ts';
import type { PlantNames, VariableId } from '../../model/check/variable.ts';
import { placeOf } from './evidence.ts';
import type { UnplannedMode } from './readiness.ts';

/** `planned` has the modes of all the campaigns on this plant. */
export function unplannedModesOf(
  { name: plant, variables }: PlantNames,
  planned: readonly FailureMode[],
): UnplannedMode[] {
  const byVariable = new Map<VariableId, FailureMode[]>();
  for (const mode of planned) remember(byVariable, mode.variable, () => []).push(mode);
  return variables.flatMap((variable, id) =>
    declaredModesOf(variable).flatMap((mode) => {
      const alike = mode.obstacle ? [] : (byVariable.get(id) ?? []).filter((each) => overlaps(each, mode));
      const whole = alike.filter(
        ({ period, onset, duration }) => !period && !onset && isWithin(mode.duration, duration),
      );
      // A discrete has nothing between its states.
      const gap = variable.type === 'D' ? 1 : 0;
      if (whole.length > 0 && covers(whole, mode.amount, gap)) return [];
      const text = describeMode(variable, mode);
      return { plant, name: variable.name, words: mode.words[0], text, inPart: alike.length > 0, at: placeOf(mode.at) };
    }),
  );
}

function overlaps(planned: FailureMode, declared: DeclaredMode): boolean {
  const meet = (a: Range | undefined, b: Range | undefined) => !a || !b || (a.low <= b.high && b.low <= a.high);
  if (planned.failure !== declared.failure || !meet(planned.amount, declared.amount)) return false;
  if (planned.words !== undefined)
    return declared.words.includes(planned.words) || !planned.duration === !declared.duration;
  return !planned.duration === !declared.duration;
}

/** Whether the amounts of the modes together leave no gap wider than `gap` in the wanted range. */
function covers(modes: readonly FailureMode[], wanted: Range | undefined, gap: number): boolean {
  if (!wanted) return true;
  const ranges = modes.flatMap(({ amount }) => amount ?? []).sort((a, b) => a.low - b.low);
  let [next, reached] = [rounded(wanted.low), -Infinity];
  for (const { low, high } of ranges) {
    if (rounded(low) > next) break;
    reached = Math.max(reached, rounded(high));
    next = Math.max(next, reached + gap);
  }
  return reached >= rounded(wanted.high);
}
