// Executes `WAIT` and `WHEN`.
import type { Instruction } from '../../goal/bytecode/instruction.ts';
import { NEVER } from '../../core/time.ts';
import { durationOf, holds } from '../../plant/conditions/evaluate.ts';
import { present, type Run } from '../run/run.ts';
import { NO_WATCH, type StackFrame, type Task } from '../run/state.ts';
import { endWait, finishStatement } from './tasks.ts';
import { decidingVariables, openWatch, readWatch } from './watching.ts';

type WaitInstruction = Instruction & { kind: 'wait' };

export function beginWait(run: Run, task: Task, frame: StackFrame, instruction: WaitInstruction): void {
  const { plant } = run;
  const { duration, until } = instruction;
  const { activation } = frame;
  const cycles = duration ? run.cycles(durationOf(duration, activation.locals, plant)) : NEVER;
  const met = until !== undefined && holds(until, activation.locals, plant);
  if (met || cycles === 0) return finishWait(run, frame, instruction, met);
  const watch = until ? openWatch(run, until, activation) : NO_WATCH;
  task.wait = { watch, seen: 'false', due: plant.cycle + cycles, window: null };
}

/** Resumes the statement when its condition has changed or its time has run out. */
export function resumeWait(run: Run, task: Task, frame: StackFrame, instruction: WaitInstruction): void {
  const { until } = instruction;
  const met = until !== undefined && readWatch(run, present(task.wait).watch, until, frame.activation);
  endWait(run, task);
  finishWait(run, frame, instruction, met);
}

function finishWait(run: Run, frame: StackFrame, { until, statement }: WaitInstruction, met: boolean): void {
  if (until) {
    if (!met) run.countTrip(statement);
    run.emit?.({ kind: 'waited', met, variables: decidingVariables(run, until, frame.activation) });
  }
  finishStatement(run, frame);
}
