// Runs the aftermath. When a procedure has ended go or scrub, the plant runs on and only its ALWAYS statements are
// checked. If they all hold, the plant is restored, so the run reports the moment at which the procedure ended.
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
import { isSettled, Projection, takeSample, variablesOf } from './projection.ts';
import { upstreamOf } from './upstream.ts';

const MIN_SECONDS = 10 * 60;
const MAX_SECONDS = 24 * 3600;

/** At these fractions of its length the aftermath is reviewed, to see whether it can stop and to measure trends. */
const REVIEW_POINTS = [1 / 256, 1 / 64, ...Array.from({ length: 32 }, (_, index) => (index + 1) / 32)];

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
    restorePoint: plant.restorePoint(),
    failures: new Map(state.failures),
    restart: null,
  });
  // Only the part of the plant that the ALWAYS statements depend on is simulated. The rest matters only after a
  // violation, and the aftermath is then run again in full.
  const canRestart = 'plant' in aftermath.restorePoint && !run.hasControllers && !run.setup.showsAftermath;
  if (canRestart && run.setup.stopsAftermathEarly && plant.structure?.isolate(needed))
    state.aftermath = { ...aftermath, restart: { ...copyState(state), phase: 'rest' } };
}

/** Restarts the aftermath with the whole plant, if part was left out and something went wrong. Tells whether it did. */
export function restartIfIsolated({ state, plant }: Run): boolean {
  const { aftermath, ending, accepted } = state;
  if (!aftermath?.restart || (!ending && accepted === aftermath.restart.accepted)) return false;
  plant.returnTo(aftermath.restorePoint);
  Object.assign(state, copyState(aftermath.restart));
  return true;
}

/** Gives the next cycle in which `reviewAftermath` has something to do. */
export function nextReview({ plant }: Run, aftermath: Aftermath): number {
  return reviewAfter(plant.cycle, aftermath);
}

/** Ends or extends the aftermath. It is called at the end of a cycle in which every ALWAYS held. */
export function reviewAftermath(run: Run, aftermath: Aftermath): void {
  const { state, plant } = run;
  if (reviewAfter(plant.cycle - 1, aftermath) !== plant.cycle) return;
  const agenda = plant.structure?.agenda();
  if (plant.cycle >= aftermath.lastCommands && mayStop(run, agenda)) return end(run, aftermath.ending);
  const sampled = { ...aftermath, samples: [...aftermath.samples, takeSample(run, aftermath.variables, agenda)] };
  const next = plant.cycle < aftermath.until ? sampled : extended(run, sampled);
  if (!next) return end(run, aftermath.ending);
  state.aftermath = next;
  state.aftermathRecord = { ...present(state.aftermathRecord), length: run.seconds(next.until - next.from) };
}

/**
 * Closes the aftermath of a run that has ended. If nothing was violated, the plant returns to where the procedure left
 * it.
 */
export function closeAftermath(run: Run, { ending, from, restorePoint, failures }: Aftermath): void {
  const { state, plant } = run;
  const events = state.heldEvents.splice(0);
  state.aftermath = null;
  if (state.ending === ending) {
    for (const invariant of state.invariants.splice(0)) {
      keepExtremes(run, invariant);
      noteHeld(run, invariant);
    }
    plant.returnTo(restorePoint);
    state.failures.clear();
    for (const [variable, failure] of failures) state.failures.set(variable, failure);
    return;
  }
  state.aftermathRecord = { ...present(state.aftermathRecord), length: run.seconds(plant.cycle - from), decided: true };
  for (const event of events) run.setup.onEvent?.(event);
}

function reviewAfter(cycle: number, { from, until }: Aftermath): number {
  const at = (share: number) => from + Math.ceil((until - from) * share);
  return at(REVIEW_POINTS.find((share) => at(share) > cycle) ?? 1);
}

function lengthOf(run: Run): number {
  const { aftermath: stated, leastAftermath } = run.setup.program.header;
  if (run.state.invariants.length === 0) return 0;
  if (stated !== undefined) return run.cycles(stated);
  // A controller may be slow, or tied to the wall clock, so a run with one has no minimum length of its own.
  return Math.max(run.plant.cycle, run.cycles(Math.max(leastAftermath, run.hasControllers ? 0 : MIN_SECONDS)));
}

function mayStop(run: Run, agenda: Agenda | undefined): boolean {
  return run.setup.stopsAftermathEarly && isSettled(run, agenda);
}

/** Gives the aftermath with a later end, or undefined if it is over. */
function extended(run: Run, aftermath: Aftermath): Aftermath | undefined {
  const { from, until, isOvertime } = aftermath;
  if (isOvertime) return undefined;
  const horizon = run.setup.program.header.aftermath === undefined ? horizonOf(run, aftermath) : until;
  if (horizon > until) return { ...aftermath, until: Math.min(horizon, from + 2 * (until - from)) };
  // An `ALWAYS ... WITHIN` that is false now is undecided until its time has run out, so the aftermath waits for it.
  const due = Math.max(0, ...run.state.invariants.map(({ seen, due }) => (seen === 'false' ? due : 0)));
  return due > until ? { ...aftermath, until: Math.min(due, NEVER - 1), isOvertime: true } : undefined;
}

/** Gives the cycle up to which the plant's trends justify running on. */
function horizonOf(run: Run, aftermath: Aftermath): number {
  const after = (seconds: number) => Math.min(NEVER - 1, aftermath.from + run.cycles(seconds));
  const day = after(MAX_SECONDS);
  if (aftermath.until >= day) return day;
  const projection = new Projection(run, aftermath);
  if (projection.usesUpMargin(day)) return day;
  // A day of exchanges with a controller takes minutes of wall time, so only a shrinking margin justifies it.
  const horizon = run.hasControllers ? after(MIN_SECONDS) : day;
  return aftermath.until < horizon && projection.isStillChanging(horizon) ? horizon : aftermath.until;
}

/** Gives an ALWAYS a new watch, in which the clocks stand still and the least margin is that of the aftermath alone. */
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
