// Winds a run down once its main task has ended. It stops monitors and tasks, and waits for open checks and `FINALLY`
// actions.
import { instructionsAhead, isCheck } from '../../goal/bytecode/reach.ts';
import { formatClock } from '../../core/time.ts';
import { endAfterAftermath } from '../aftermath/aftermath.ts';
import { resumesAt } from '../run/ahead.ts';
import { endAt, endingAt } from '../run/endings.ts';
import { present, type Run } from '../run/run.ts';
import type { Task } from '../run/state.ts';
import { registerFinalsAhead } from './finals.ts';
import { releaseMonitor } from './monitors.ts';
import { awaitsAssertion, frameOf, isLive, stopTask } from './tasks.ts';

/** It is called when nothing can run, and tells whether the wind-down began. */
export function beginWindDown(run: Run): boolean {
  const { state } = run;
  if (state.stage === 'windDown' || isLive(state.main)) return false;
  state.stage = 'windDown';
  run.actAs(null, null);
  run.emit?.({ kind: 'windDown' });
  registerFinalsAhead(run);
  state.endJudged = state.finals.length > 0 || state.invariants.length > 0;
  for (const monitor of state.monitors) releaseMonitor(run, monitor);
  for (const task of state.tasks) {
    if (task.owner === 'meanwhile') continue;
    if (awaitsAssertion(run, task)) task.closing = true;
    else cutOff(run, task);
  }
  return true;
}

/** Stops a task, and notes the checks that it will now never reach. */
export function cutOff(run: Run, task: Task): void {
  noteChecksAhead(run, task);
  noteIfUndecided(run, task);
  stopTask(run, task);
}

function noteIfUndecided(run: Run, task: Task): void {
  if (task.wait?.window?.heldFrom !== null) return;
  const { state } = run;
  const { statement } = run.instruction(frameOf(task).address);
  if (['verify', 'confirm'].includes(run.info(statement).kind) && state.reached[statement] === 1)
    state.undecided = [...state.undecided, statement];
}

function noteChecksAhead({ state }: Run, task: Task): void {
  for (const instruction of instructionsAhead(state.code, resumesAt(task)))
    if (isCheck(instruction)) state.cutOff.add(instruction.statement);
}

/** Gives the chain of the statement that keeps the run from ending, if there is one. */
function awaited(run: Run): readonly number[] | undefined {
  const { main, tasks, invariants } = run.state;
  const task = isLive(main) ? main : tasks.find((other) => awaitsAssertion(run, other));
  return task ? run.chainOf(task) : invariants.find(({ seen }) => seen === 'false')?.origin.chain;
}

/** Ends the run if the wind-down has finished or the time is up. It is called at the end of a cycle. */
export function endIfWoundDown(run: Run): void {
  const timeIsUp = run.plant.cycle >= run.setup.lastCycle && !run.setup.stand?.failure;
  if (!timeIsUp && (run.state.stage !== 'windDown' || isLive(run.state.main))) return;
  const chain = awaited(run);
  if (!chain) return endWindDown(run);
  if (!timeIsUp) return;
  const { text } = run.info(present(chain[0]));
  endAt(run, 'timeout', `The time limit of ${formatClock(run.time)} ran out while the run waited for ${text}`, chain);
}

function endWindDown(run: Run): void {
  const { tasks, scheduled, scrub } = run.state;
  for (const task of tasks) if (task.owner !== 'meanwhile') noteChecksAhead(run, task);
  const unfinished = tasks.find((task) => task.owner === 'meanwhile' && isLive(task));
  const chain = unfinished ? run.chainOf(unfinished) : scheduled[0]?.origin.chain;
  if (chain && !(scrub && run.mayGoOrScrub)) {
    const { text } = run.info(present(chain[0]));
    return endAt(run, 'nogo', `A MEANWHILE task was unfinished when the run ended: it still waited in ${text}`, chain);
  }
  const ending = scrub ? endingAt(run, 'scrub', scrub.record.reason, scrub.chain) : endingAt(run, 'go', null, []);
  if (run.setup.stand) run.setup.stand.endIfDone(run, ending);
  else endAfterAftermath(run, ending);
}
