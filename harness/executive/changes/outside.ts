import type { CheckedProgram } from '../../goal/check/program.ts';
import { appendProgram } from '../../goal/bytecode/compile.ts';
import type { OutsideCommand } from '../controls.ts';
import { frameOfRoutine } from '../run/new-state.ts';
import type { Run } from '../run/run.ts';
import { expectFinals } from '../turns/finals.ts';
import { addTask } from '../turns/tasks.ts';
import { holdCountdown, resumeCountdown, setVariables, settle, startCountdown } from './commands.ts';
import { failNow, resetFailures, scheduleFailure } from './failures.ts';

/** Makes the change and leaves the settling to the caller. A task that it starts has not had its first turn. */
export function obey(run: Run, command: OutsideCommand): void {
  run.actAs(null, null);
  if (command.kind !== 'set' || command.controller === undefined) run.state.lastCommand = run.plant.cycle;
  switch (command.kind) {
    case 'set':
      return setVariables(run, command.sets, command.pulse, command.controller);
    case 'fail':
      return failNow(run, command);
    case 'reset':
      return resetFailures(run, command.variables);
    case 'startCountdown':
      return startCountdown(run, command.time);
    case 'holdCountdown':
      return holdCountdown(run);
    case 'resumeCountdown':
      return resumeCountdown(run);
    case 'perform':
      return startProgram(run, command.program);
  }
}

function startProgram(run: Run, program: CheckedProgram): void {
  const { state } = run;
  const routine = state.code.routines.length;
  state.code = appendProgram(state.code, program);
  for (const counts of [state.reached, state.tripped])
    while (counts.length < state.code.statements.length) counts.push(0);
  const task = addTask(run, frameOfRoutine(state.code, routine), null, 'meanwhile');
  run.emit?.({ kind: 'programEntered', program: program.name }, null, task.id);
  // In step 3 it takes its first turn at once; before that, it takes it among the tasks.
  if (state.phase === 'turns' || state.phase === 'rest') state.running.push(task);
}

/** Does what the statements that stand first in the program would do. */
export function runPrologue(run: Run): void {
  const { prologue } = run.state;
  if (!prologue) return;
  const { name, at } = run.setup.program;
  run.state.prologue = null;
  run.actAs(run.state.main, null);
  run.emit?.({ kind: 'programEntered', program: name });
  expectFinals(run, run.state.main);
  for (const setting of prologue.values) {
    setVariables(run, [setting]);
    settle(run);
  }
  for (const failure of prologue.failures) {
    scheduleFailure(run, failure, failure.at ?? at);
    settle(run);
  }
}
