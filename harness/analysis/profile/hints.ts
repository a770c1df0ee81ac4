// Suggests what would make a busy segment run less often.
import type { CheckedPlant, ModelStatement, Segment } from '../../model/check/plant.ts';
import type { SegmentProfile } from './profile.ts';

/** `period` is its `T` in seconds; `alwaysActive` says that it cannot sleep, whatever its values. */
export interface SegmentActivity extends Pick<SegmentProfile, 'runs' | 'wakeUps' | 'wokenBy' | 'neverSleeps'> {
  readonly period: number;
  readonly alwaysActive: boolean;
}

function integralWithoutDelta({ statements, locals }: Segment, plant: CheckedPlant): string | undefined {
  const integral = statements.find(
    (statement): statement is ModelStatement & { kind: 'integrate' } =>
      statement.kind === 'integrate' && !statement.delta,
  );
  const target = integral?.target;
  return target && (target.kind === 'variable' ? plant.variables[target.variable] : locals[target.local])?.name;
}

/** What would make the segment run less often. */
export function hintFor(
  segment: Segment,
  plant: CheckedPlant,
  { runs, wakeUps, wokenBy, neverSleeps, period, alwaysActive }: SegmentActivity,
): string | undefined {
  const [busiest] = wokenBy;
  if (busiest && wakeUps > runs * 0.75 && wakeUps > 100)
    return `It runs whenever ${busiest.variable} changes. A longer T or a DELTA where that is computed would spare it.`;
  if (!neverSleeps) return undefined;
  const longerT = `a T longer than ${period} s`;
  if (segment.oncePerCycle) return `A CMOD marked ",1" cannot sleep. Drop the mark, or give it ${longerT}.`;
  if (alwaysActive)
    return `It cannot sleep while something else assigns one of its arrays or outputs too. Give each one writer, or give it ${longerT}.`;
  const integral = integralWithoutDelta(segment, plant);
  return integral
    ? `${integral} never comes to rest. Give its INTGRL a DELTA, or the segment ${longerT}.`
    : `Each run changes something that the next one reads. Give it ${longerT}.`;
}
