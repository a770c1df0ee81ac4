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

/** @throws RuleBroken */
export function readWatch(run: Run, watch: WatchId, condition: Condition, { locals }: Activation): boolean {
  const state = run.watches.state(watch);
  if (state !== 'broken') return state === 'true';
  // The plant says only that it is broken. Reading it here throws the cause.
  holds(condition, locals, run.plant);
  throw new RuleBroken('a formula is not finite');
}

/** Whether a sleeper has anything to look at. */
export function stirs(run: Run, { watch, seen, due }: Sleep, cycle: number): boolean {
  return due <= cycle || (watch !== NO_WATCH && run.watches.state(watch) !== seen);
}

export function decidingVariables(run: Run, condition: Condition, { locals }: Activation): NamedValue[] {
  const { plant } = run;
  const reads = explain(condition, locals, plant).deciding.flatMap(({ test }) => surveyCondition(test).variables);
  return Array.from(new Map(reads.map(({ variable, actual }) => [variable, actual])), ([variable, actual]) => ({
    name: run.variable(variable).name,
    value: (actual ? plant.readActual(variable) : plant.read(variable)) + 0,
  }));
}
