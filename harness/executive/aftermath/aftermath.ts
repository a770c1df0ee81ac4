// The aftermath: when a procedure has ended go or scrub, the plant runs on under its ALWAYS statements alone. If they
// all hold, the plant is put back, so the run reports the moment at which the procedure ended.
import { NEVER } from '../../core/time.ts';
import { nextExchangeAfterCommands } from '../changes/exchanges.ts';
import { end } from '../run/endings.ts';
import { noteHeld } from '../run/proven.ts';
import { present, type Run } from '../run/run.ts';
import type { Aftermath, Ending, Monitor } from '../run/state.ts';
import { keepMargin, keepSlack } from '../turns/always.ts';
import { closeWatch, openWatch } from '../turns/watching.ts';
import { withClocksStopped } from './clocks.ts';
import { isHeadingForViolation, isSettled, takeSample } from './outlook.ts';

const MIN_SECONDS = 10 * 60;
const MAX_SECONDS = 24 * 3600;

/** The shares of its length at which the aftermath is looked at, to see whether it can stop and to measure rates. */
const LOOKS = [1 / 256, 1 / 64, 1 / 16, 1 / 4, 1 / 2, 15 / 16, 1];

/** Ends the run as the procedure did, unless an aftermath must first show that the plant stays safe. */
export function endAfterAftermath(run: Run, ending: Ending): void {
  const { state, machine } = run;
  const from = machine.cycle;
  const lastCommands = Math.min(nextExchangeAfterCommands(run), from + run.cycles(MAX_SECONDS));
  const until = Math.min(NEVER - 1, Math.max(from + lengthOf(run), lastCommands));
  if (until === from) return end(run, ending);

  state.invariants = state.invariants.map((invariant) => rearm(run, invariant));
  state.aftermathRecord = { from: run.time, length: run.seconds(until - from), decided: false };
  if (lastCommands === from && mayStop(run)) return end(run, ending);
  const saved = { machine: machine.checkpoint(), failures: new Map(state.failures) };
  const isFixed = run.setup.program.header.aftermath !== undefined;
  state.aftermath = { ending, from, until, lastCommands, isFixed, isOvertime: false, samples: [], saved };
}

/** The next cycle at which `reviewAftermath` has something to do. */
export function nextLook({ machine }: Run, { from, until }: Aftermath): number {
  return LOOKS.map((share) => from + Math.ceil((until - from) * share)).find((look) => look > machine.cycle) ?? until;
}

/** At the end of a cycle in which every ALWAYS held: ends the aftermath, or makes it longer. */
export function reviewAftermath(run: Run, aftermath: Aftermath): void {
  const { cycle } = run.machine;
  const { from, until, samples, ending } = aftermath;
  if (!LOOKS.some((share) => from + Math.ceil((until - from) * share) === cycle)) return;
  if (cycle >= aftermath.lastCommands && mayStop(run)) return end(run, ending);
  const next = cycle < until ? aftermath : extended(run, aftermath);
  if (!next) return end(run, ending);
  run.state.aftermath = { ...next, samples: [...samples.slice(-1), takeSample(run)] };
  run.state.aftermathRecord = { ...present(run.state.aftermathRecord), length: run.seconds(next.until - from) };
}

/** Once the run has its ending. If that is the procedure's, the plant goes back to where the procedure left it. */
export function closeAftermath(run: Run, { ending, from, saved }: Aftermath): void {
  const { state, machine } = run;
  const events = state.heldEvents.splice(0);
  state.aftermath = null;
  if (state.ending === ending) {
    for (const invariant of state.invariants.splice(0)) {
      keepExtremes(run, invariant);
      noteHeld(run, invariant);
    }
    machine.restore(saved.machine);
    state.failures.clear();
    for (const [variable, failure] of saved.failures) state.failures.set(variable, failure);
    return;
  }
  state.aftermathRecord = {
    ...present(state.aftermathRecord),
    length: run.seconds(machine.cycle - from),
    decided: true,
  };
  for (const event of events) run.setup.onEvent?.(event);
}

function lengthOf(run: Run): number {
  const stated = run.setup.program.header.aftermath;
  if (run.state.invariants.length === 0) return 0;
  if (stated !== undefined) return run.cycles(stated);
  // An outside process may be slow, or tied to the wall clock.
  return Math.max(run.machine.cycle, run.hasControllers ? 0 : run.cycles(MIN_SECONDS));
}

function mayStop(run: Run): boolean {
  return run.setup.stopsAftermathEarly && isSettled(run);
}

/** Undefined if the aftermath is over. */
function extended(run: Run, aftermath: Aftermath): Aftermath | undefined {
  const { from, until, samples, isFixed, isOvertime } = aftermath;
  if (isOvertime) return undefined;
  const horizon = Math.min(NEVER - 1, from + run.cycles(MAX_SECONDS));
  if (!isFixed && until < horizon && isHeadingForViolation(run, samples, horizon))
    return { ...aftermath, until: Math.min(horizon, from + 2 * (until - from)) };
  // An `ALWAYS ... WITHIN` that is false now is neither kept nor violated until its time has run out.
  const due = Math.max(...run.state.invariants.map(({ seen, due }) => (seen === 'false' ? due : 0)), 0);
  return due > until ? { ...aftermath, until: Math.min(due, NEVER - 1), isOvertime: true } : undefined;
}

/** A new watch sees the clocks stand still, and measures the least margin of the aftermath alone. */
function rearm(run: Run, invariant: Monitor): Monitor {
  const { activation } = invariant.origin;
  keepExtremes(run, invariant);
  closeWatch(run, invariant.watch, activation);
  const condition = withClocksStopped(present(invariant.condition), run.machine);
  return { ...invariant, condition, watch: openWatch(run, condition, activation, 'least') };
}

function keepExtremes(run: Run, invariant: Monitor): void {
  run.watches.sample(invariant.watch);
  keepMargin(run, run.state.margins, invariant);
  keepSlack(run, run.state.slack, invariant);
}
