// Executes `VERIFY` and `IF`. The condition must become true by the end of the `WITHIN`, and then stay true through the
// `FOR`.
import type { Formula } from '../../goal/check/condition.ts';
import type { Instruction } from '../../goal/bytecode/instruction.ts';
import { durationOf, holds } from '../../plant/conditions/evaluate.ts';
import { marginOf } from '../../plant/conditions/margin.ts';
import type { CheckResult } from '../record.ts';
import { endingAt, endUnlessAccepted } from '../run/endings.ts';
import { present, type Run } from '../run/run.ts';
import { noteVerified } from '../run/proven.ts';
import type { StackFrame, Task, Window } from '../run/state.ts';
import { checkResult } from './check-result.ts';
import { endWait, finishStatement } from './tasks.ts';
import { decidingVariables, openWatch, readWatch } from './watching.ts';
import { cutOff } from './wind-down.ts';

type Decision = Instruction & { kind: 'decide' };

export function beginDecision(run: Run, task: Task, frame: StackFrame, decision: Decision): void {
  const { plant } = run;
  const { locals } = frame.activation;
  const cycles = (duration: Formula | undefined) => (duration ? run.cycles(durationOf(duration, locals, plant)) : null);
  const window = {
    from: plant.cycle,
    within: cycles(decision.within),
    holdFor: cycles(decision.holdFor),
    heldFrom: null,
  };
  if (holds(decision.condition, locals, plant)) return becameTrue(run, task, frame, decision, window);
  if (!window.within) return conclude(run, task, frame, decision, window, false);
  const watch = openWatch(
    run,
    decision.condition,
    frame.activation,
    decision.role === 'branch' ? undefined : 'greatest',
  );
  task.wait = { watch, seen: 'false', due: plant.cycle + window.within, window };
}

/** Resumes the statement when its condition has changed or its time has run out. */
export function resumeDecision(run: Run, task: Task, frame: StackFrame, decision: Decision): void {
  const wait = present(task.wait);
  const window = present(wait.window);
  const isTrue = readWatch(run, wait.watch, decision.condition, frame.activation);
  if (!isTrue || window.heldFrom !== null) return conclude(run, task, frame, decision, window, isTrue);
  endWait(run, task);
  becameTrue(run, task, frame, decision, window);
}

function becameTrue(run: Run, task: Task, frame: StackFrame, decision: Decision, window: Window): void {
  if (!window.holdFor) return conclude(run, task, frame, decision, window, true);
  const { cycle } = run.plant;
  const isCheck = decision.role !== 'branch';
  const watch = openWatch(run, decision.condition, frame.activation, isCheck ? 'least' : undefined);
  task.wait = { watch, seen: 'true', due: cycle + window.holdFor, window: { ...window, heldFrom: cycle } };
  // From here on the run has checked something, even if the check is released before it is decided.
  run.state.checked ||= isCheck;
}

function conclude(run: Run, task: Task, frame: StackFrame, decision: Decision, window: Window, passed: boolean): void {
  const { role, condition, statement } = decision;
  run.state.decided.add(statement);
  if (passed) run.state.confirmed.add(statement);
  else run.countTrip(statement);
  if (role === 'branch') {
    run.emit?.({ kind: 'branch', taken: passed, variables: decidingVariables(run, condition, frame.activation) });
  } else {
    // A failed check whose ELSE only reports it does not count, since the run would go on the same either way.
    run.state.checked ||= passed || !decision.onlyReports;
    if (passed) noteVerified(run, task, statement);
    if (passed) noteFinalCheck(run, frame, statement);
    const fatal = !passed && role === 'assertion';
    if (passed && isDeclined(run, task, frame, decision)) run.emit?.({ kind: 'checkRepeated' });
    else if (fatal || run.emit) {
      const result = resultOf(run, task, frame, decision, window, passed);
      run.emit?.({ kind: 'check', result, contingency: !passed && !fatal });
      if (fatal) {
        const reason = `${run.info(statement).text} failed: ${result.subject} was ${result.actual}`;
        if (endUnlessAccepted(run, endingAt(run, 'nogo', reason, run.chainOf(task), result))) return;
      }
    }
  }
  endWait(run, task);
  finishStatement(run, frame, passed ? decision.ifTrue : decision.ifFalse);
  if (task.closing) cutOff(run, task);
}

function isDeclined(run: Run, task: Task, frame: StackFrame, { condition, statement }: Decision): boolean {
  const { wantsCheck } = run.setup;
  if (!wantsCheck || !run.emit || task.wait) return false;
  return !wantsCheck(task.id, statement, marginOf(condition, frame.activation.locals, run.plant)?.margin ?? Infinity);
}

function resultOf(
  run: Run,
  { wait }: Task,
  frame: StackFrame,
  { condition }: Decision,
  window: Window,
  passed: boolean,
): CheckResult {
  const { locals } = frame.activation;
  if (wait) run.watches.sample(wait.watch);
  const extreme = wait ? run.watches.extreme(wait.watch) : marginOf(condition, locals, run.plant);
  return checkResult(run, condition, locals, passed, window, extreme);
}

function noteFinalCheck({ state }: Run, { activation }: StackFrame, statement: number): void {
  if (state.code.routines[activation.routine]?.belongsToTest && !state.finalChecks.includes(statement))
    state.finalChecks = [...state.finalChecks, statement];
}
