// Drives a run from cycle to cycle. Each cycle has four steps: (1) timed changes are made, (2) the plant settles, (3)
// the tasks and monitors take turns, and (4) every ALWAYS is checked. Cycles with nothing due are left to the plant.
import { closeAftermath, nextReview, restartIfIsolated, reviewAftermath } from '../aftermath/aftermath.ts';
import { endDuePulses, nextPulseEnd, settle } from '../changes/commands.ts';
import { nextExchange, takeExchange } from '../changes/exchanges.ts';
import { beginDueFailures, endDueFailures, nextFailureEnd } from '../changes/failures.ts';
import { applyCommand, runPrologue } from '../changes/outside.ts';
import type { OutsideCommand, Stop } from '../controls.ts';
import { checkAlways } from '../turns/always.ts';
import { endIfStopped, startActionAfter, startActionsAt } from '../turns/scheduled.ts';
import { takeTurns, type RemainingLimits } from '../turns/turns.ts';
import { endIfWoundDown } from '../turns/wind-down.ts';
import { endInError } from './endings.ts';
import { judge } from './judge.ts';
import { present, type Run } from './run.ts';

/** Runs until the verdict, or until one of the caller's limits is reached. */
export function proceed(run: Run, limits: RemainingLimits): Stop {
  if (run.pendingAdvance) return run.state.phase === 'over' ? 'ended' : 'advancing';
  for (;;) {
    try {
      const stop = takePhase(run, limits);
      if (stop) return stop;
    } catch (error) {
      failRun(run, error);
    }
  }
}

/** Ends the run in error because the plant or the procedure broke a rule. Any other error is rethrown. */
function failRun(run: Run, error: unknown): void {
  endInError(run, error);
  if (run.setup.stand?.holdEnding(run, run.task ?? run.monitor)) return;
  if (!restartIfIsolated(run)) finish(run);
}

/** Makes an outside command take effect now, as a procedure's would. */
export function applyCommandNow(run: Run, command: OutsideCommand): void {
  const { state } = run;
  try {
    applyCommand(run, command);
    settle(run);
  } catch (error) {
    return failRun(run, error);
  }
  state.round.moved = true;
  if (state.phase !== 'rest') return;
  // The cycle had ended, so it is reopened. The procedures and `ALWAYS` then see the command at the time it was given.
  state.phase = 'turns';
  state.statementsThisCycle = 0;
  const unlimited = { budget: Infinity, statements: Infinity, breakpoints: undefined };
  proceed(run, { ...unlimited, toCycle: run.plant.cycle, defersAftermath: run.hasControllers });
}

/** Closes a run that has its ending. */
export function finish(run: Run): void {
  const { state } = run;
  const ending = present(state.ending);
  state.phase = 'over';
  state.exchange = null;
  if (state.aftermath) closeAftermath(run, state.aftermath);
  // Margins are sampled as the plant leaves a cycle, so the last cycle must be sampled here. After an error it is not,
  // since the plant may be unsettled.
  if (ending.verdict !== 'error') for (const { watch } of state.invariants) run.watches.sample(watch);
  run.setup.onCycle?.(run.plant.cycle);
  const { verdict, reason, statement } = ending;
  run.emit?.({ kind: 'verdict', verdict, passed: judge(run, ending) === null, reason }, statement, null);
}

function takePhase(run: Run, limits: RemainingLimits): Stop | undefined {
  const { state } = run;
  switch (state.phase) {
    case 'timed':
      makeTimedChanges(run);
      state.phase = 'settled';
      return undefined;
    case 'settled':
      run.setup.readListener?.afterChange();
      state.exchange = takeExchange(run);
      state.phase = state.exchange ? 'exchange' : 'turns';
      return state.exchange ? 'exchange' : undefined;
    case 'exchange':
      state.exchange = null;
      state.phase = 'turns';
      return undefined;
    case 'turns':
      if (state.aftermath) return endCycle(run);
      runPrologue(run);
      return takeTurns(run, limits) ?? endCycle(run);
    case 'rest':
      if (state.aftermath ? limits.defersAftermath : run.plant.cycle >= limits.toCycle) return 'cycle';
      if (!state.aftermath && ((limits.toScrub && state.scrub) || limits.until?.())) return 'cycle';
      return limits.budget <= 0 ? 'budget' : advance(run, limits);
    case 'over':
      return 'ended';
  }
}

/** Steps 1 and 2 of a cycle: makes the changes that are due, and settles the plant. */
function makeTimedChanges(run: Run): void {
  const { failures, pulses, scheduled, queued, aftermath } = run.state;
  run.actAs(null, null);
  if (failures.size > 0) endDueFailures(run);
  if (pulses.size > 0) endDuePulses(run);
  if (aftermath) return settle(run);
  beginDueFailures(run);
  if (scheduled.length > 0) startActionsAt(run);
  if (queued.length > 0) for (const command of queued.splice(0)) applyCommand(run, command);
  settle(run);
}

/** Step 4 of a cycle: checks every ALWAYS, and sees whether the run has ended. */
function endCycle(run: Run): undefined {
  const { state } = run;
  const { isShown } = run;
  if (run.setup.stand?.holdEnding(run, run.task)) return;
  run.setup.readListener?.afterChange();
  checkAlways(run);
  if (state.aftermath) {
    if (restartIfIsolated(run)) return;
    if (!state.ending) reviewAftermath(run, state.aftermath);
  } else {
    if (!state.ending && startActionAfter(run)) return;
    if (!state.ending) endIfStopped(run);
    if (!state.ending) endIfWoundDown(run);
  }
  if (run.setup.stand?.holdEnding(run, null)) return;
  if (state.ending) return void finish(run);
  state.phase = 'rest';
  if (isShown) run.setup.onCycle?.(run.plant.cycle);
}

/** Lets the plant run by itself, up to the next cycle in which the executive has something to do. */
function advance(run: Run, limits: RemainingLimits): Stop | undefined {
  const { plant, state } = run;
  const from = plant.cycle;
  const toCycle = state.aftermath ? Infinity : limits.toCycle;
  const until = Math.max(from + 1, Math.floor(Math.min(nextDue(run), toCycle, from + limits.budget)));
  run.actAs(null, null);
  state.statementsThisCycle = 0;
  const { onCycle, readListener } = run.setup;
  const hasSettled = plant.advance(until, (onCycle !== undefined && run.isShown) || !!readListener?.needsEachChange);
  if (typeof hasSettled !== 'boolean') {
    run.pendingAdvance = awaitAdvance(run, hasSettled);
    return 'advancing';
  }
  state.phase = hasSettled ? 'settled' : 'timed';
  limits.budget -= plant.cycle - from;
  return undefined;
}

async function awaitAdvance(run: Run, hasSettled: Promise<boolean>): Promise<void> {
  try {
    const phase = (await hasSettled) ? 'settled' : 'timed';
    // The run may have been aborted meanwhile.
    if (run.state.phase === 'rest') run.state.phase = phase;
  } catch (error) {
    if (run.state.phase === 'rest') failRun(run, error);
  } finally {
    run.pendingAdvance = undefined;
  }
}

function nextDue(run: Run): number {
  const { main, tasks, monitors, invariants, scheduled, queued, pending, aftermath } = run.state;
  let next = Math.min(nextFailureEnd(run), nextPulseEnd(run), nextExchange(run));
  for (const { due } of invariants) if (due < next) next = due;
  if (aftermath) return Math.min(next, nextReview(run, aftermath));
  if (queued.length > 0) return run.plant.cycle + 1;
  next = Math.min(next, run.setup.lastCycle, pending[0]?.cycle ?? Infinity);
  if (scheduled[0] && scheduled[0].cycle < next) next = scheduled[0].cycle;
  if (main.wait && main.wait.due < next) next = main.wait.due;
  for (const { wait } of tasks) if (wait && wait.due < next) next = wait.due;
  for (const { due } of monitors) if (due < next) next = due;
  return next;
}
