// Executes `MEANWHILE AT`, `MEANWHILE AFTER` and `STOP AFTER`. A live command can come at the start of a cycle or after
// its end, and these statements let a recording repeat it at the same point.
import type { ActionSchedule } from '../../goal/check/program.ts';
import { MAX_REGISTERED } from '../../core/limits.ts';
import { grouped } from '../../core/words.ts';
import { endAfterAftermath } from '../aftermath/aftermath.ts';
import { isChange, makeChange } from '../changes/statements.ts';
import { durationOf, RuleBroken } from '../../plant/conditions/evaluate.ts';
import type { StatementId } from '../record.ts';
import { end, endAt, endingAt } from '../run/endings.ts';
import { present, type Run } from '../run/run.ts';
import type { Origin, ScheduledAction, Task } from '../run/state.ts';
import { addTask, awaitsAssertion, frameOf, frameOfAction, isLive, startTask } from './tasks.ts';

const ORDER = { at: 0, after: 1, stop: 2 };

/**
 * Orders actions by time. At the same time a performed program's comes first, because a recording's own commands came
 * after those.
 */
function compare(one: ScheduledAction, other: ScheduledAction): number {
  const depth = other.origin.chain.length - one.origin.chain.length;
  return one.cycle - other.cycle || ORDER[one.moment] - ORDER[other.moment] || depth;
}

export function scheduleAction(run: Run, origin: Origin, { moment, time }: ActionSchedule): void {
  const { plant, state } = run;
  const cycle = Math.max(plant.cycle, run.cycles(durationOf(time, origin.activation.locals, plant)));
  if (moment === 'at' && cycle === plant.cycle) return startTask(run, origin, 'meanwhile');
  if (state.scheduled.length >= MAX_REGISTERED)
    throw new RuleBroken(`more than ${grouped(MAX_REGISTERED)} actions wait for their time`);
  const action = { moment, cycle, origin };
  state.scheduled.splice(state.scheduled.findLastIndex((earlier) => compare(earlier, action) <= 0) + 1, 0, action);
}

/**
 * Starts the actions that are due in step 1. A single command is applied at once, and any other action becomes a task.
 */
export function startActionsAt(run: Run): void {
  const { scheduled } = run.state;
  while (scheduled[0]?.moment === 'at' && scheduled[0].cycle <= run.plant.cycle) {
    const { origin } = present(scheduled.shift());
    const first = run.instruction(origin.address + 1);
    if (isChange(first) && run.instruction(origin.address + 2).kind === 'return') {
      run.actAs(null, first.statement);
      run.countReach(first.statement);
      run.setup.readListener?.beforeStatement(first, origin.activation.locals, false);
      makeChange(run, first, origin.activation.locals);
    } else {
      run.actAs(null, present(origin.chain[0]));
      addTask(run, frameOfAction(origin), origin, 'meanwhile');
    }
  }
  run.actAs(null, null);
}

/** Reopens a cycle that has ended, for the next action that is due after it. Tells whether there was one. */
export function startActionAfter(run: Run): boolean {
  const { state } = run;
  const [action] = state.scheduled;
  if (!action || action.cycle > run.plant.cycle || state.stopping) return false;
  state.scheduled.shift();
  run.actAs(null, present(action.origin.chain[0]));
  startTask(run, action.origin, 'meanwhile');
  if (action.moment === 'stop') state.stopping = action.origin;
  state.round.moved = true;
  return true;
}

/**
 * Ends the run if the action of a `STOP AFTER` has had its turn. Unfinished work of other programs is abandoned, but
 * all that its own program asked for must have happened.
 */
export function endIfStopped(run: Run): void {
  const { stopping, pending, scrub } = run.state;
  if (!stopping) return;
  const { activation } = stopping;
  const chain = unfinishedIn(run, activation.routine);
  if (chain)
    return endAt(run, 'nogo', `The run was stopped while it waited for ${run.info(present(chain[0])).text}`, chain);

  const program = run.routineName(activation.routine);
  const own = pending.filter(({ statement }) => statement === null || run.info(statement).routine === program);
  pending.length = 0;
  for (const failure of own) pending.push(failure);
  const ending = scrub ? endingAt(run, 'scrub', scrub.record.reason, scrub.chain) : endingAt(run, 'go', null, []);
  if (stopsMidway(run, stopping)) end(run, ending);
  else endAfterAftermath(run, ending);
}

/** A procedure, a safing or a live session that is cut short has had no chance to leave the plant safe. */
function stopsMidway(run: Run, stop: Origin): boolean {
  const { main, tasks, scrub } = run.state;
  if ((run.setup.program.header.isRecording && stop.activation.routine === 0) || (scrub && isLive(main))) return true;
  // The programs that led to the stop are the test itself, even when a replay performs them.
  const own = new Set(stop.chain.map((statement) => run.info(statement).routine));
  return [main, ...tasks].some(
    (task) => isLive(task) && task.frames.length > 1 && !own.has(run.routineName(frameOf(task).activation.routine)),
  );
}

/** Finds a statement of that routine which the run would still have waited for, and gives its chain. */
function unfinishedIn(run: Run, routine: number): readonly StatementId[] | undefined {
  const { main, tasks, scheduled, finals, finalsAhead, invariants, stage } = run.state;
  const isOwn = (origin: Origin | null) => origin?.activation.routine === routine;
  const task = [main, ...tasks].filter(isLive).find((other) => {
    if (awaitsAssertion(run, other) && frameOf(other).activation.routine === routine) return true;
    return isOwn(other.origin) && (other === main ? stage === 'windDown' : mustFinish(run, other));
  });
  if (task) return run.chainOf(task);
  const unmet = invariants.filter(({ seen }) => seen === 'false');
  return [...[...scheduled, ...unmet].map(({ origin }) => origin), ...finals, ...finalsAhead].find(isOwn)?.chain;
}

/**
 * An action with a time of its own may be left unfinished, because a live command may be still running when it is
 * recorded.
 */
function mustFinish(run: Run, { origin }: Task): boolean {
  const starter = run.instruction(present(origin).address);
  return starter.kind === 'meanwhile' && (starter.schedule?.moment ?? 'stop') === 'stop';
}
