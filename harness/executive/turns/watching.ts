// Opens, reads and closes watches, by which the plant wakes the executive when a condition changes.
import type { Condition } from '../../goal/check/condition.ts';
import { surveyCondition } from '../../goal/bytecode/survey.ts';
import { holds, RuleBroken } from '../../plant/conditions/evaluate.ts';
import { explain } from '../conditions/explain.ts';
import type { WatchId } from '../../plant/watches.ts';
import type { NamedValue } from '../record.ts';
import type { Run } from '../run/run.ts';
import { NO_WATCH, type Activation, type Sleep } from '../run/state.ts';

export function openWatch(
  run: Run,
  condition: Condition,
  activation: Activation,
  track?: 'least' | 'greatest',
): WatchId {
  const watch = run.watches.open(condition, activation.locals, track);
  if (surveyCondition(condition).locals.length > 0) activation.watches.push(watch);
  return watch;
}

export function closeWatch(run: Run, watch: WatchId, { watches }: Activation): void {
  if (watch === NO_WATCH) return;
  run.watches.close(watch);
  const index = watches.indexOf(watch);
  if (index >= 0) watches.splice(index, 1);
}

/** @throws RuleBroken if the condition cannot be evaluated. */
export function readWatch(run: Run, watch: WatchId, condition: Condition, { locals }: Activation): boolean {
  const state = run.watches.state(watch);
  if (state !== 'broken') return state === 'true';
  // The plant reports only that the condition is broken. Evaluating it here throws an error that names the cause.
  holds(condition, locals, run.plant);
  throw new RuleBroken('a formula is not finite');
}

/** Tells whether a sleeping task or monitor must wake, because its time is up or its condition has changed. */
export function mustWake(run: Run, { watch, seen, due }: Sleep, cycle: number): boolean {
  return due <= cycle || (watch !== NO_WATCH && run.watches.state(watch) !== seen);
}

/** Lists the variables of the tests that decide a condition now, with their values. */
export function decidingVariables(run: Run, condition: Condition, { locals }: Activation): NamedValue[] {
  const { plant } = run;
  const reads = explain(condition, locals, plant).deciding.flatMap(({ test }) => surveyCondition(test).variables);
  return Array.from(new Map(reads.map(({ variable, actual }) => [variable, actual])), ([variable, actual]) => ({
    name: run.variable(variable).name,
    value: (actual ? plant.readActual(variable) : plant.read(variable)) + 0,
  }));
}
