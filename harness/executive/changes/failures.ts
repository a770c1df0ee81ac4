// Begins, schedules and ends the failures that are injected into a run.
import { amountKindOf } from '../../core/failures.ts';
import type { VariableId } from '../../model/check/variable.ts';
import { MAX_REGISTERED } from '../../core/limits.ts';
import type { Location } from '../../core/location.ts';
import { NEVER } from '../../core/time.ts';
import { grouped, ON_OFF } from '../../core/words.ts';
import { RuleBroken } from '../../plant/conditions/evaluate.ts';
import type { FailureRequest, ScheduledFailure } from '../controls.ts';
import type { FailureInForce, StatementId } from '../record.ts';
import { present, type Run } from '../run/run.ts';
import type { PendingFailure } from '../run/state.ts';

/** Carries out a `FAIL` without `AT`. It does nothing if a scheduled failure is in force on the variable. */
export function failNow(run: Run, request: FailureRequest): void {
  if (!run.state.failures.get(request.variable)?.record.scheduled) begin(run, request, false, run.statement);
  else if (run.statement !== null) run.state.ineffective.set(run.statement, 'masked');
}

/** Carries out a `FAIL ... AT`. If no statement is running, the failure comes from outside the program. */
export function scheduleFailure(run: Run, request: ScheduledFailure, at: Location): void {
  const { pending } = run.state;
  const entry: PendingFailure = { request, cycle: run.cycles(request.onset), statement: run.statement, at };
  if (entry.cycle < run.plant.cycle && entry.statement !== null) run.state.ineffective.set(entry.statement, 'late');
  if (entry.cycle <= run.plant.cycle) return begin(run, request, true, entry.statement);
  if (entry.statement !== null && pending.length >= MAX_REGISTERED)
    throw new RuleBroken(`more than ${grouped(MAX_REGISTERED)} failures are scheduled`);
  // Failures from outside act as if they stood first in the program, however late they are scheduled.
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
    begin(run, next.request, true, next.statement);
  }
}

/** Carries out a `RESET`. A failure given with `AT` belongs to the test, so it is not reset. */
export function resetFailures(run: Run, variables: readonly VariableId[] | 'all'): void {
  const { failures } = run.state;
  for (const variable of variables === 'all' ? [...failures.keys()] : variables) {
    const failure = failures.get(variable)?.record;
    if (!failure || failure.scheduled) continue;
    const isByProcedure = run.statement !== null && !run.isInTestFile(run.statement);
    if (isByProcedure && failure.statement !== null && failure.since === run.time)
      run.state.ineffective.set(failure.statement, 'reset');
    end(run, variable, 'reset', run.statement);
  }
}

/** Ends a failure from outside, whether or not it was scheduled. */
export function endFailure(run: Run, variable: VariableId): void {
  if (run.state.failures.has(variable)) end(run, variable, 'reset', null);
}

/** Ends the failures that expire in this cycle, and lets the intermittent ones come and go. */
export function endDueFailures(run: Run): void {
  const { plant } = run;
  for (const [variable, { ends, record, intermittent }] of run.state.failures) {
    const halves = intermittent ? (plant.cycle - intermittent.since) / intermittent.half : NaN;
    if (ends <= plant.cycle) end(run, variable, 'expired', record.statement);
    else if (halves % 2 === 1) plant.endFailure(variable);
    else if (halves % 2 === 0) plant.fail(variable, record.kind, record.amount ?? 0);
  }
}

/** Gives the cycle in which the next failure expires, comes or goes, or `NEVER`. */
export function nextFailureEnd(run: Run): number {
  let next = NEVER;
  const { cycle } = run.plant;
  for (const { ends, intermittent } of run.state.failures.values()) {
    const turns = intermittent && cycle + intermittent.half - ((cycle - intermittent.since) % intermittent.half);
    next = Math.min(next, ends, turns ?? NEVER);
  }
  return next;
}

/** Lists the failures in the order in which they began. */
export function failuresInForce(run: Run): FailureInForce[] {
  return Array.from(run.state.failures.values(), ({ record }) => record);
}

function begin(run: Run, request: FailureRequest, scheduled: boolean, statement: StatementId | null): void {
  const { variable, failure: kind, amount = 0, period, duration, age = 0 } = request;
  const { name, type, unit, states } = run.variable(variable);
  const ends = duration === undefined ? null : run.plant.cycle + Math.max(1, run.cycles(duration));
  const record: FailureInForce = {
    name,
    kind,
    amount: amountKindOf(kind) ? amount + 0 : null,
    ...(period !== undefined && { period }),
    unit: unit ?? null,
    states: type === 'D' ? (states ?? ON_OFF) : null,
    since: run.time,
    until: ends && run.seconds(ends),
    scheduled,
    statement,
  };
  // A freeze holds the value of the failure that it replaces.
  if (kind !== 'frozen') noteIfUnseen(run, run.state.failures.get(variable)?.record, record);
  if (run.state.failures.delete(variable)) run.emit?.({ kind: 'failureEnded', name, cause: 'replaced' }, statement);
  const intermittent = period !== undefined && { since: run.plant.cycle, half: Math.max(1, run.cycles(period / 2)) };
  run.state.failures.set(variable, { record, ends: ends ?? NEVER, ...(intermittent && { intermittent }) });
  run.state.everFailed.add(variable);
  if (statement !== null) run.state.injected.add(statement);
  run.plant.fail(variable, kind, amount, run.plant.cycle - run.cycles(age));
  run.emit?.({ kind: 'failureBegan', failure: record }, statement);
}

/** Notes a failure that another of the same program replaces before any statement could have seen it. */
function noteIfUnseen(
  run: Run,
  old: FailureInForce | undefined,
  { statement, since, scheduled }: FailureInForce,
): void {
  if (!old || old.since !== since || old.statement === null || statement === null || old.statement === statement)
    return;
  const isAtOnce = (old.scheduled && scheduled) || statement === old.statement + 1;
  if (isAtOnce && run.info(statement).routine === run.info(old.statement).routine)
    run.state.ineffective.set(old.statement, 'replaced');
}

function end(run: Run, variable: VariableId, cause: 'expired' | 'reset', statement: StatementId | null): void {
  run.state.failures.delete(variable);
  run.plant.endFailure(variable);
  run.emit?.({ kind: 'failureEnded', name: run.variable(variable).name, cause }, statement);
}
