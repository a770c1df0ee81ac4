// Executes `RELEASE` and `SCRUB`, which stop tasks and monitors.
import type { Instruction } from '../../goal/bytecode/instruction.ts';
import { instructionsAhead, isCheck } from '../../goal/bytecode/reach.ts';
import { holdCountdown } from '../changes/commands.ts';
import { endingAt, endUnlessAccepted, NO_REASON } from '../run/endings.ts';
import type { Run } from '../run/run.ts';
import type { StackFrame, Origin, Task } from '../run/state.ts';
import { releaseInvariant } from './always.ts';
import { pruneEnded } from './prune.ts';
import { releaseMonitor } from './monitors.ts';
import { awaitsAssertion, finishStatement, stopTask } from './tasks.ts';

export function releaseStep(
  run: Run,
  task: Task,
  frame: StackFrame,
  { first, last }: Instruction & { kind: 'releaseStep' },
): void {
  release(run, task, ({ address, activation }) => {
    const { statement } = run.instruction(address);
    return activation === frame.activation && statement >= first && statement <= last;
  });
}

export function releaseProgram(run: Run, task: Task, program: string): void {
  release(run, task, ({ address, activation }) => {
    const starter = run.instruction(address);
    return (
      run.routineName(activation.routine) === program || ('performs' in starter && starter.performs.includes(program))
    );
  });
}

/** Stops the procedure's tasks, `EVERY`s and `WHENEVER`s. The test's go on, and so does the main task. */
export function releaseAll(run: Run, spared: Task | null): void {
  if (spared && !run.isInTestFile(run.statement)) noteChecksReleased(run, spared);
  for (const monitor of run.state.monitors) if (!monitor.ofTest) releaseMonitor(run, monitor);
  for (const task of run.state.tasks) if (task !== spared && task.owner === 'procedure') stopTask(run, task);
  pruneEnded(run.state);
}

/** A procedure's `RELEASE ALL` also stops the checks that the test runs beside it, unless they are under `MEANWHILE`. */
function noteChecksReleased(run: Run, releaser: Task): void {
  const { monitors, tasks, code, ineffective: hindered } = run.state;
  const origins = [
    ...monitors.filter(({ ofTest, released }) => !ofTest && !released),
    ...tasks.filter((task) => task !== releaser && task.owner === 'procedure' && awaitsAssertion(run, task)),
  ].flatMap(({ origin }) => origin ?? []);
  for (const { address } of origins)
    for (const instruction of instructionsAhead(code, [address + 1]))
      if (isCheck(instruction) && 'role' in instruction && instruction.role === 'assertion')
        hindered.set(instruction.statement, 'released');
}

export function scrub(
  run: Run,
  task: Task,
  frame: StackFrame,
  { statement, reason = NO_REASON }: Instruction & { kind: 'scrub' },
): void {
  const { state } = run;
  const chain = run.chainOf(task);
  state.checked = true;
  state.scrub ??= { record: { ...run.moment, reason, statement, at: run.info(statement).at }, chain };
  run.emit?.({ kind: 'scrub', reason });
  holdCountdown(run);
  if (state.stage !== 'procedure') {
    const during = `SCRUB during ${state.stage === 'safing' ? 'safing' : 'the wind-down'}: ${reason}`;
    return endUnlessAccepted(run, endingAt(run, 'nogo', during, chain)) ? undefined : finishStatement(run, frame);
  }
  finishStatement(run, frame);
  state.stage = 'safing';
  releaseAll(run, null);
  stopTask(run, state.main);
}

function release(run: Run, releaser: Task, isMeant: (origin: Origin) => boolean): void {
  const { state } = run;
  for (const monitor of state.monitors) if (!monitor.released && isMeant(monitor.origin)) releaseMonitor(run, monitor);
  for (const invariant of state.invariants) if (isMeant(invariant.origin)) releaseInvariant(run, invariant);
  for (const task of state.tasks) if (task !== releaser && task.origin && isMeant(task.origin)) stopTask(run, task);
  pruneEnded(state);
}
