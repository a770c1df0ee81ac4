// Executes `CONFIRM`, `ENTER` and `DIRECT`. The task waits for an answer, from the simulated operator or from a person.
// With none by the end of the `WITHIN`, or with a no, the step is a check that failed.
import { formatQuantity, formatState } from '../../core/format.ts';
import { NEVER } from '../../core/time.ts';
import type { Ask, Instruction } from '../../goal/bytecode/instruction.ts';
import type { Reply } from '../../goal/check/entries.ts';
import { durationOf, holds, valueOf } from '../../plant/conditions/evaluate.ts';
import { settle } from '../changes/commands.ts';
import { makeChange } from '../changes/statements.ts';
import type { Answer, CheckResult } from '../record.ts';
import { endingAt, endUnlessAccepted } from '../run/endings.ts';
import { noteVerified } from '../run/proven.ts';
import { present, type Run } from '../run/run.ts';
import { NO_WATCH, type Activation, type StackFrame, type Task } from '../run/state.ts';
import { checkResult } from '../turns/check-result.ts';
import { endWait, finishStatement } from '../turns/tasks.ts';
import { openWatch } from '../turns/watching.ts';
import { cutOff } from '../turns/wind-down.ts';
import { promptOf, sourceOf } from './prompts.ts';
import { operatorTimeOf, simulatedReply } from './simulated.ts';
import { noteMattered, takeHold } from './slips.ts';

type Step = Instruction & Ask;

interface Said {
  /** It is null if no answer came. */
  readonly reply: Reply | null;
  /** It is null for the simulated operator. */
  readonly by: string | null;
  readonly isFalse: boolean;
}

export function beginAsk(run: Run, task: Task, frame: StackFrame, step: Step): void {
  const { plant, state } = run;
  const { cycle } = plant;
  const within = run.cycles(durationOf(step.within, frame.activation.locals, plant));
  const isSimulated = state.operator === 'simulated';
  const slip = isSimulated ? takeHold(run, step) : null;
  const answers = isSimulated && state.slips[slip ?? -1]?.slip.kind !== 'slow';
  const ready = answers ? cycle + run.cycles(operatorTimeOf(run, task, step.step)) : NEVER;
  const asking = { ready, deadline: cycle + within, slip, given: null };
  const window = { from: cycle, within, holdFor: null, heldFrom: null };
  task.wait = { watch: NO_WATCH, seen: 'false', due: Math.min(ready, asking.deadline), window, asking };
  run.emit?.({ kind: 'asked', prompt: promptOf(run, task) });
  if (task.wait.due <= cycle) resumeAsk(run, task, frame, step);
}

/** Resumes the step when a person has answered, the operator's time has passed, its condition has changed or time is up. */
export function resumeAsk(run: Run, task: Task, frame: StackFrame, step: Step): void {
  const { cycle } = run.plant;
  const wait = present(task.wait);
  const { ready, deadline, slip, given } = present(wait.asking);
  const { activation } = frame;
  if (given) return conclude(run, task, frame, step, { ...given, isFalse: false });
  // The operator reads the plant now, and not when the statement started.
  run.setup.readListener?.beforeStatement(step, activation.locals, true);
  const said = cycle >= ready && simulatedReply(run, step, activation.locals, run.state.slips[slip ?? -1]?.slip);
  if (said) conclude(run, task, frame, step, { ...said, by: null });
  else if (cycle >= deadline) conclude(run, task, frame, step, { reply: null, by: null, isFalse: false });
  else if (step.verb === 'confirm' && wait.watch === NO_WATCH)
    task.wait = { ...wait, watch: openWatch(run, step.condition, activation, 'greatest'), due: deadline };
  run.setup.readListener?.afterChange();
}

function conclude(run: Run, task: Task, frame: StackFrame, step: Step, said: Said): void {
  const { state } = run;
  const { statement } = step;
  const { slip } = present(task.wait?.asking);
  const answer = answerOf(run, task, step, said, state.slips[slip ?? -1]?.made?.words ?? null);
  const isFatal = !answer.passed && step.role === 'assertion';
  state.decided.add(statement);
  if (said.isFalse && slip !== null) noteMattered(run, slip);
  if (said.by !== null) run.addToLog(`${said.by} answered (${step.step}): ${answer.reply}`);
  else if (state.operator !== 'simulated') run.addToLog(`Nobody answered (${step.step}) in time`);
  run.emit?.({ kind: 'answered', answer, contingency: !answer.passed && !isFatal });

  if (answer.passed) {
    state.confirmed.add(statement);
    if (step.verb === 'enter' && typeof said.reply === 'number') enter(run, step, said.reply, frame.activation);
    // Only the simulated operator's true yes has checked the plant. Any other answer is just a word.
    if (step.verb === 'confirm' && said.by === null && !said.isFalse) {
      state.checked = true;
      noteVerified(run, task, statement);
    }
  } else {
    run.countTrip(statement);
    state.checked ||= !step.onlyReports;
    if (isFatal && endsRun(run, task, frame, step, said)) return;
  }
  endWait(run, task);
  const isCarriedOut = !said.isFalse && state.operator !== 'stand';
  finishStatement(run, frame, !answer.passed ? step.ifFalse : isCarriedOut ? step.ifTrue : step.next);
  if (task.closing) closeAfter(run, task, frame, step);
}

/** The wind-down has waited for this answer, so the commands that go with it are given before the task is stopped. */
function closeAfter(run: Run, task: Task, frame: StackFrame, { ifTrue, ifFalse }: Step): void {
  while (frame.address >= ifTrue && frame.address < ifFalse - 1) {
    const command = run.instruction(frame.address++);
    if (command.kind !== 'command') continue;
    run.actAs(task, command.statement);
    run.countReach(command.statement);
    run.setup.readListener?.beforeStatement(command, frame.activation.locals, true);
    makeChange(run, command, frame.activation.locals);
    settle(run);
    run.setup.readListener?.afterChange();
  }
  cutOff(run, task);
}

function answerOf(run: Run, task: Task, step: Step, { reply, by }: Said, slip: string | null): Answer {
  const source = sourceOf(run, step);
  const wordsOf = (said: Reply) => {
    if (typeof said === 'string') return said === 'no' ? 'NO' : step.verb === 'confirm' ? 'YES' : 'DONE';
    return source?.type === 'D' ? formatState(said, source.states) : formatQuantity(said, source?.unit);
  };
  const passed = reply !== null && reply !== 'no';
  const asked = {
    step: step.step,
    kind: step.verb,
    text: step.prompt,
    since: run.seconds(present(task.wait?.window).from),
  };
  const isScripted = task.wait?.asking?.given?.isScripted ?? false;
  return { ...asked, isScripted, reply: reply === null ? null : wordsOf(reply), passed, by, slip };
}

/** The value is in the unit of the variable, so it takes the variable's place in the conversion to the local's unit. */
function enter(run: Run, { set }: Step & { verb: 'enter' }, value: number, { locals, watches }: Activation): void {
  const { timebase, cycle, countdownTime, countdownState } = run.plant;
  const entered = { timebase, cycle, countdownTime, countdownState, read: () => value, readActual: () => value };
  locals[set.local] = valueOf(set.value, locals, entered);
  for (const watch of watches) run.watches.rebind(watch, locals);
}

/** Ends the run at a step that failed and has no `ELSE`, unless an `ACCEPT` covers it. */
function endsRun(run: Run, task: Task, frame: StackFrame, step: Step, { by }: Said): boolean {
  const check = by === null ? unmetCondition(run, task, frame, step) : null;
  const why = check ? `, since ${check.subject} was ${check.actual}` : '';
  const cause = by === null ? `no answer came in time${why}` : `${by} answered NO`;
  const reason = `${step.verb.toUpperCase()} (${step.step}) failed: ${cause}`;
  return endUnlessAccepted(run, endingAt(run, 'nogo', reason, run.chainOf(task), check));
}

/** Describes the condition of a `CONFIRM`, if that is why the simulated operator did not answer. */
function unmetCondition(run: Run, task: Task, { activation: { locals } }: StackFrame, step: Step): CheckResult | null {
  const { watch, window, asking } = present(task.wait);
  if (step.verb !== 'confirm' || present(asking).ready > run.plant.cycle || holds(step.condition, locals, run.plant))
    return null;
  if (watch !== NO_WATCH) run.watches.sample(watch);
  const extreme = watch === NO_WATCH ? undefined : run.watches.extreme(watch);
  return checkResult(run, step.condition, locals, false, present(window), extreme);
}
