// Describes how a `VERIFY` or an `ALWAYS` was decided, with the values that it read.
import type { Condition } from '../../goal/check/condition.ts';
import type { Locals } from '../../plant/conditions/evaluate.ts';
import { approachOf, explain, readingOf } from '../conditions/explain.ts';
import type { Extreme } from '../../plant/watches.ts';
import type { CheckResult } from '../record.ts';
import type { Run } from '../run/run.ts';
import type { Window } from '../run/state.ts';

export function checkResult(
  run: Run,
  condition: Condition,
  locals: Locals,
  passed: boolean,
  window: Window,
  extreme: Extreme | undefined,
): CheckResult {
  const { plant } = run;
  const { read, deciding } = explain(condition, locals, plant);
  const readings = read.map((test) => readingOf(test, locals, plant));
  const decider = readings[read.findIndex((test) => test === deciding[0])];
  const seconds = (cycles: number | null) => cycles && run.seconds(cycles);
  return {
    passed,
    subject: decider?.subject ?? '',
    expected: decider?.expected ?? '',
    actual: decider?.actual ?? '',
    readings,
    locals: Array.from(locals, (value) => value + 0),
    closest: approachOf(condition, extreme, plant.timebase),
    window: { from: run.seconds(window.from), to: run.time },
    within: seconds(window.within),
    holdFor: seconds(window.holdFor),
    heldFrom: seconds(window.heldFrom),
  };
}
