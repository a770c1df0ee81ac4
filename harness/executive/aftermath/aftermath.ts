// The aftermath: when a procedure has ended go or scrub, the plant runs on under its ALWAYS statements alone. If they
// all hold, the plant is put back, so the run reports the moment at which the procedure ended.
import { NEVER } from '../../core/time.ts';
import type { Agenda } from '../../plant/plant.ts';
import { nextExchangeAfterCommands } from '../changes/exchanges.ts';
import { end } from '../run/endings.ts';
import { copyState } from '../run/new-state.ts';
import { noteHeld } from '../run/proven.ts';
import { present, type Run } from '../run/run.ts';
import type { Aftermath, Ending, Monitor } from '../run/state.ts';
import { keepMargin, keepSlack } from '../turns/always.ts';
import { closeWatch, openWatch } from '../turns/watching.ts';
import { withClocksStopped } from './clocks.ts';
import { isSettled, Outlook, takeSample, variablesOf } from './outlook.ts';
import { upstreamOf } from './upstream.ts';

const MIN_SECONDS = 10 * 60;
const MAX_SECONDS = 24 * 3600;

/** The shares of its length at which the aftermath is looked at, to see whether it can stop and to measure trends. */
const LOOKS = [1 / 256, 1 / 64, ...Array.from({ length: 32 }, (_, index) => (index + 1) / 32)];

/** Ends the run as the procedure did, unless an aftermath must first show that the plant stays safe. */
export function endAfterAftermath(run: Run, ending: Ending): void {
  const { state, plant } = run;
  const from = plant.cycle;
  const lastCommands = Math.min(nextExchangeAfterCommands(run), from + run.cycles(MAX_SECONDS));
  const until = Math.min(NEVER - 1, Math.max(from + lengthOf(run), lastCommands));
  if (until === from) return end(run, ending);

  state.invariants = state.invariants.map((invariant) => rearm(run, invariant));
  state.aftermathRecord = { from: run.time, length: run.seconds(until - from), decided: false };
  const agenda = plant.structure?.agenda();
  if (lastCommands === from && mayStop(run, agenda)) return end(run, ending);

  const needed = upstreamOf(
    run,
    state.invariants.flatMap(({ condition }) => variablesOf(present(condition))),
  );
  const variables = [...needed];
  const aftermath = (state.aftermath = {
    ending,
    from,
    until,
    lastCommands,
    isOvertime: false,
    variables,
    samples: [takeSample(run, variables, agenda)],
    bookmark: plant.bookmark(),
    failures: new Map(state.failures),
    restart: null,
  });
  // Nobody will see the rest of the plant unless something is violated, and then it can be simulated after all.
  const canRestart = 'plant' in aftermath.bookmark && !run.hasControllers && !run.setup.showsAftermath;
  if (canRestart && run.setup.stopsAftermathEarly && plant.structure?.isolate(needed))
    state.aftermath = { ...aftermath, restart: { ...copyState(state), phase: 'rest' } };
}

/** If part of the plant was left out and something has gone wrong, starts the aftermath again with all of it. Says whether it did. */
export function restartIfIsolated({ state, plant }: Run): boolean {
  const { aftermath, ending, accepted } = state;
  if (!aftermath?.restart || (!ending && accepted === aftermath.restart.accepted)) return false;
  plant.returnTo(aftermath.bookmark);
  Object.assign(state, copyState(aftermath.restart));
  return true;
}

/** The next cycle at which `reviewAftermath` has something to do. */
export function nextLook({ plant }: Run, aftermath: Aftermath): number {
  return lookAfter(plant.cycle, aftermath);
}

/** At the end of a cycle in which every ALWAYS held: ends the aftermath, or makes it longer. */
export function reviewAftermath(run: Run, aftermath: Aftermath): void {
  const { state, plant } = run;
  if (lookAfter(plant.cycle - 1, aftermath) !== plant.cycle) return;
  const agenda = plant.structure?.agenda();
  if (plant.cycle >= aftermath.lastCommands && mayStop(run, agenda)) return end(run, aftermath.ending);
  const sampled = { ...aftermath, samples: [...aftermath.samples, takeSample(run, aftermath.variables, agenda)] };
  const next = plant.cycle < aftermath.until ? sampled : extended(run, sampled);
  if (!next) return end(run, aftermath.ending);
  state.aftermath = next;
  state.aftermathRecord = { ...present(state.aftermathRecord), length: run.seconds(next.until - next.from) };
}

/** Once the run has its ending. If that is the procedure's, the plant goes back to where the procedure left it. */
export function closeAftermath(run: Run, { ending, from, bookmark, failures }: Aftermath): void {
  const { state, plant } = run;
  const events = state.heldEvents.splice(0);
  state.aftermath = null;
  if (state.ending === ending) {
    for (const invariant of state.invariants.splice(0)) {
      keepExtremes(run, invariant);
      noteHeld(run, invariant);
    }
    plant.returnTo(bookmark);
    state.failures.clear();
    for (const [variable, failure] of failures) state.failures.set(variable, failure);
    return;
  }
  state.aftermathRecord = { ...present(state.aftermathRecord), length: run.seconds(plant.cycle - from), decided: true };
  for (const event of events) run.setup.onEvent?.(event);
}

function lookAfter(cycle: number, { from, until }: Aftermath): number {
  const at = (share: number) => from + Math.ceil((until - from) * share);
  return at(LOOKS.find((share) => at(share) > cycle) ?? 1);
}

function lengthOf(run: Run): number {
  const { aftermath: stated, leastAftermath } = run.setup.program.header;
  if (run.state.invariants.length === 0) return 0;
  if (stated !== undefined) return run.cycles(stated);
  // An outside process may be slow, or tied to the wall clock.
  return Math.max(run.plant.cycle, run.cycles(Math.max(leastAftermath, run.hasControllers ? 0 : MIN_SECONDS)));
}

function mayStop(run: Run, agenda: Agenda | undefined): boolean {
  return run.setup.stopsAftermathEarly && isSettled(run, agenda);
}

/** Undefined if the aftermath is over. */
function extended(run: Run, aftermath: Aftermath): Aftermath | undefined {
  const { from, until, isOvertime } = aftermath;
  if (isOvertime) return undefined;
  const horizon = run.setup.program.header.aftermath === undefined ? horizonOf(run, aftermath) : until;
  if (horizon > until) return { ...aftermath, until: Math.min(horizon, from + 2 * (until - from)) };
  // An `ALWAYS ... WITHIN` that is false now is neither kept nor violated until its time has run out.
  const due = Math.max(0, ...run.state.invariants.map(({ seen, due }) => (seen === 'false' ? due : 0)));
  return due > until ? { ...aftermath, until: Math.min(due, NEVER - 1), isOvertime: true } : undefined;
}

/** The cycle up to which there is reason to go on. */
function horizonOf(run: Run, aftermath: Aftermath): number {
  const after = (seconds: number) => Math.min(NEVER - 1, aftermath.from + run.cycles(seconds));
  const day = after(MAX_SECONDS);
  if (aftermath.until >= day) return day;
  const outlook = new Outlook(run, aftermath);
  if (outlook.usesUpMargin(day)) return day;
  // A day of exchanges with a controller takes minutes, which only a shrinking margin is reason enough for.
  const horizon = run.hasControllers ? after(MIN_SECONDS) : day;
  return aftermath.until < horizon && outlook.isUnderWay(horizon) ? horizon : aftermath.until;
}

/** A new watch sees the clocks stand still, and measures the least margin of the aftermath alone. */
function rearm(run: Run, invariant: Monitor): Monitor {
  const { activation } = invariant.origin;
  keepExtremes(run, invariant);
  closeWatch(run, invariant.watch, activation);
  const condition = withClocksStopped(present(invariant.condition), run.plant);
  return { ...invariant, condition, watch: openWatch(run, condition, activation, 'least') };
}

function keepExtremes(run: Run, invariant: Monitor): void {
  run.watches.sample(invariant.watch);
  keepMargin(run, run.state.margins, invariant);
  keepSlack(run, run.state.slack, invariant);
}
