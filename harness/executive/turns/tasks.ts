// Starts and stops tasks, and keeps their call stacks.
import type { Address } from '../../goal/bytecode/instruction.ts';
import { MAX_TASKS } from '../../core/limits.ts';
import { grouped } from '../../core/words.ts';
import { RuleBroken } from '../../plant/conditions/evaluate.ts';
import { noteVerified } from '../run/proven.ts';
import { present, type Run } from '../run/run.ts';
import type { StackFrame, Origin, Task } from '../run/state.ts';
import { closeWatch } from './watching.ts';

export function isLive(task: Task): boolean {
  return task.frames.length > 0;
}

export function frameOf({ frames }: Task): StackFrame {
  return present(frames[frames.length - 1]);
}

/** Gives the task's present statement, as the origin of whatever that statement starts. */
export function originAt(run: Run, task: Task): Origin {
  const { address, activation } = frameOf(task);
  return { address, activation, chain: run.chainOf(task) };
}

/** Makes the stack frame for a statement's action, which follows the statement in the code. */
export function frameOfAction({ address, activation }: Origin): StackFrame {
  return { address: address + 1, activation, isProgram: false };
}

export function addTask(run: Run, frame: StackFrame, origin: Origin | null, owner: Task['owner']): Task {
  const { state } = run;
  if (state.liveTasks >= MAX_TASKS) throw new RuleBroken(`more than ${grouped(MAX_TASKS)} tasks are live`);
  const task: Task = { id: ++state.lastTask, frames: [frame], origin, owner, wait: null, closing: false };
  state.liveTasks++;
  state.tasks.push(task);
  run.emit?.({ kind: 'taskStarted', parent: run.task?.id ?? null }, run.statement, task.id);
  return task;
}

/** Starts the origin's action, which takes its first turn before anything else goes on. */
export function startTask(run: Run, origin: Origin, owner: Task['owner']): void {
  run.state.running.push(addTask(run, frameOfAction(origin), origin, owner));
}

export function finishStatement(run: Run, frame: StackFrame, next: Address = frame.address + 1): void {
  run.emit?.({ kind: 'statementEnded', stopped: false });
  frame.address = next;
}

/** Returns from the program or the action that the acting task is in. */
export function leaveFrame(run: Run, task: Task): void {
  popFrame(run, task);
  if (!isLive(task)) return retire(run, task, false);
  const caller = frameOf(task);
  run.actAs(task, run.instruction(caller.address).statement);
  finishStatement(run, caller);
}

export function stopTask(run: Run, task: Task): void {
  if (!isLive(task)) return;
  noteIfReleasedWhileHolding(run, task);
  let inStatement = task.wait !== null;
  endWait(run, task);
  while (isLive(task)) {
    if (inStatement)
      run.emit?.({ kind: 'statementEnded', stopped: true }, run.instruction(frameOf(task).address).statement, task.id);
    popFrame(run, task);
    inStatement = true;
  }
  retire(run, task, true);
}

/** `VERIFY ... FOR` and then `RELEASE` is how a program checks something for as long as another thing takes. */
function noteIfReleasedWhileHolding(run: Run, task: Task): void {
  const heldFrom = task.wait?.window?.heldFrom ?? null;
  if (heldFrom === null || run.statement === null || !run.info(run.statement).kind.startsWith('release')) return;
  const { statement } = run.instruction(frameOf(task).address);
  run.state.heldUntilReleased.add(statement);
  if (run.plant.cycle > heldFrom && run.info(statement).kind === 'verify') noteVerified(run, task, statement);
}

export function endWait(run: Run, task: Task): void {
  if (task.wait) closeWatch(run, task.wait.watch, frameOf(task).activation);
  task.wait = null;
}

/** Whether it waits in a `VERIFY` or an operator step that has no branch and no `ELSE`. */
export function awaitsAssertion(run: Run, task: Task): boolean {
  if (!task.wait) return false;
  const instruction = run.instruction(frameOf(task).address);
  return 'role' in instruction && instruction.role === 'assertion';
}

function popFrame(run: Run, task: Task): void {
  const { isProgram: whole, activation } = present(task.frames.pop());
  if (whole)
    run.emit?.({ kind: 'programLeft', program: run.routineName(activation.routine) }, callerOf(run, task), task.id);
}

function callerOf(run: Run, task: Task): number | null {
  return isLive(task) ? run.instruction(frameOf(task).address).statement : null;
}

function retire(run: Run, task: Task, stopped: boolean): void {
  const { state } = run;
  const place = state.running.lastIndexOf(task);
  if (place >= 0) state.running.splice(place, 1);
  if (task === state.main) return;
  state.liveTasks--;
  run.emit?.({ kind: 'taskEnded', stopped }, task.origin?.chain[0] ?? null, task.id);
}
