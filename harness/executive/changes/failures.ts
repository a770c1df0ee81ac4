import { amountKindOf } from '../../core/failures.ts';
import type { VariableId } from '../../model/check/variable.ts';
import { MAX_REGISTERED } from '../../core/limits.ts';
import type { Location } from '../../core/location.ts';
import { NEVER } from '../../core/time.ts';
import { grouped, ON_OFF } from '../../core/words.ts';
import { RuleBroken } from '../../plant/conditions/evaluate.ts';
import type { FailureOrder, ScheduledFailure } from '../controls.ts';
import type { FailureInForce, StatementId } from '../record.ts';
import { present, type Run } from '../run/run.ts';
import type { PendingFailure } from '../run/state.ts';

/** A `FAIL` without `AT`: it gives way to a failure that the test scheduled. */
export function failNow(run: Run, order: FailureOrder): void {
  if (!run.state.failures.get(order.variable)?.record.scheduled) begin(run, order, false, run.statement);
  else if (run.statement !== null) run.state.hindered.set(run.statement, 'masked');
}

/** A `FAIL ... AT`, by the acting statement or, if there is none, from outside the program. */
export function scheduleFailure(run: Run, order: ScheduledFailure, at: Location): void {
  const { pending } = run.state;
  const entry: PendingFailure = { order, cycle: run.cycles(order.onset), statement: run.statement, at };
  if (entry.cycle < run.plant.cycle && entry.statement !== null) run.state.hindered.set(entry.statement, 'late');
  if (entry.cycle <= run.plant.cycle) return begin(run, order, true, entry.statement);
  if (entry.statement !== null && pending.length >= MAX_REGISTERED)
    throw new RuleBroken(`more than ${grouped(MAX_REGISTERED)} failures are scheduled`);
  // Those from outside stand first in the program, however late they are handed in.
  const comesFirst = ({ cycle, statement }: PendingFailure) =>
    cycle < entry.cycle || (cycle === entry.cycle && (statement === null || entry.statement !== null));
  let [low, high] = [0, pending.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (comesFirst(present(pending[middle]))) low = middle + 1;
    else high = middle;
  }
  pending.splice(low, 0, entry);
}

export function beginDueFailures(run: Run): void {
  const { pending } = run.state;
  for (let next = pending[0]; next && next.cycle <= run.plant.cycle; next = pending[0]) {
    pending.shift();
    begin(run, next.order, true, next.statement);
  }
}

export function resetFailures(run: Run, variables: readonly VariableId[] | 'all'): void {
  const { failures } = run.state;
  for (const variable of variables === 'all' ? [...failures.keys()] : variables) {
    const failure = failures.get(variable)?.record;
    if (!failure || failure.scheduled) continue;
    const isByProcedure = run.statement !== null && !run.isInTestFile(run.statement);
    if (isByProcedure && failure.statement !== null && failure.since === run.time)
      run.state.hindered.set(failure.statement, 'reset');
    end(run, variable, 'reset', run.statement);
  }
}

export function endDueFailures(run: Run): void {
  for (const [variable, { ends, record }] of run.state.failures)
    if (ends <= run.plant.cycle) end(run, variable, 'expired', record.statement);
}

export function nextFailureEnd(run: Run): number {
  let next = NEVER;
  for (const { ends } of run.state.failures.values()) next = Math.min(next, ends);
  return next;
}

/** In the order they began. */
export function failuresInForce(run: Run): FailureInForce[] {
  return Array.from(run.state.failures.values(), ({ record }) => record);
}

function begin(run: Run, order: FailureOrder, scheduled: boolean, statement: StatementId | null): void {
  const { variable, failure: kind, amount = 0, duration } = order;
  const { name, type, unit, states } = run.variable(variable);
  const ends = duration === undefined ? null : run.plant.cycle + Math.max(1, run.cycles(duration));
  const record: FailureInForce = {
    name,
    kind,
    amount: amountKindOf(kind) ? amount + 0 : null,
    unit: unit ?? null,
    states: type === 'D' ? (states ?? ON_OFF) : null,
    since: run.time,
    until: ends && run.seconds(ends),
    scheduled,
    statement,
  };
  if (run.state.failures.delete(variable)) run.emit?.({ kind: 'failureEnded', name, cause: 'replaced' }, statement);
  run.state.failures.set(variable, { record, ends: ends ?? NEVER });
  run.state.everFailed.add(variable);
  if (statement !== null) run.state.injected.add(statement);
  run.plant.fail(variable, kind, amount);
  run.emit?.({ kind: 'failureBegan', failure: record }, statement);
}

function end(run: Run, variable: VariableId, cause: 'expired' | 'reset', statement: StatementId | null): void {
  run.state.failures.delete(variable);
  run.plant.endFailure(variable);
  run.emit?.({ kind: 'failureEnded', name: run.variable(variable).name, cause }, statement);
}
