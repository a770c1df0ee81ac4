// Applies what comes from outside the program: live commands, controllers' answers, and a run's initial values and
// failures.
import type { CheckedProgram } from '../../goal/check/program.ts';
import { appendProgram } from '../../goal/bytecode/compile.ts';
import type { OutsideCommand } from '../controls.ts';
import { giveAnswer, switchOperator } from '../operator/prompts.ts';
import { frameOfRoutine } from '../run/new-state.ts';
import type { Run } from '../run/run.ts';
import { expectFinals } from '../turns/finals.ts';
import { addTask } from '../turns/tasks.ts';
import { holdCountdown, resumeCountdown, setVariables, settle, startCountdown } from './commands.ts';
import { failNow, resetFailures, scheduleFailure } from './failures.ts';

/** Applies a command. The caller must settle the plant, and a task that this starts has not yet had a turn. */
export function applyCommand(run: Run, command: OutsideCommand): void {
  run.actAs(null, null);
  if (command.kind !== 'set' || command.controller === undefined) run.state.lastCommand = run.plant.cycle;
  switch (command.kind) {
    case 'set':
      return setVariables(run, command.sets, command.pulse, command.controller);
    case 'fail':
      return failNow(run, command);
    case 'reset':
      return resetFailures(run, command.variables);
    case 'answer':
      return giveAnswer(run, command);
    case 'operator':
      return switchOperator(run, command.isLive);
    case 'startCountdown':
      return startCountdown(run, command.time);
    case 'holdCountdown':
      return holdCountdown(run);
    case 'resumeCountdown':
      return resumeCountdown(run);
    case 'perform':
      return startProgram(run, command.program);
    default:
      return command satisfies never;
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
  // If the cycle has reached its turns, the task goes first. Otherwise it takes its turn in order with the others.
  if (state.phase === 'turns' || state.phase === 'rest') state.running.push(task);
}

/** Applies the run's `values` and `failures`, as if their statements stood first in the program. */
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
  run.setup.readListener?.afterChange();
}
