// The rules of a run on real hardware. In a simulation, a failure ends the run at once. On a stand that would leave the
// valves as they are, so the verdict is held back until the safing has run.
import type { Location } from '../core/location.ts';
import { NEVER } from '../core/time.ts';
import { canBeProven } from '../plant/conditions/evaluate.ts';
import { holdCountdown } from './changes/commands.ts';
import { end, endAt } from './run/endings.ts';
import type { Run, StandHooks } from './run/run.ts';
import type { Ending, Monitor, Origin, Task } from './run/state.ts';
import { releaseInvariant } from './turns/always.ts';
import { releaseMonitor } from './turns/monitors.ts';
import { pruneEnded } from './turns/prune.ts';
import { frameOf, stopTask } from './turns/tasks.ts';

export interface StandOptions {
  /** Whether the device has confirmed all that it was sent. The run does not end before it has. */
  readonly isConfirmed: () => boolean;
  /** Why the run can neither be `go` nor pass, even if nothing fails. */
  readonly unproven?: { readonly reason: string; readonly at: Location } | undefined;
}

export class StandRules implements StandHooks {
  readonly abandoned: Origin[] = [];
  readonly #options: StandOptions;
  #failure: Ending | undefined;
  #woundDownAt: number | undefined;
  #isOver = false;

  constructor(options: StandOptions) {
    this.#options = options;
  }

  get failure(): Ending | undefined {
    return this.#failure;
  }

  holdEnding(run: Run, culprit: Task | Monitor | null): boolean {
    const { state } = run;
    if (!state.ending && waitsInVain(run, state.main)) {
      culprit = state.main;
      endAt(run, 'error', 'The safing waits with no limit for a reading that is lost', run.chainOf(culprit));
    }
    const { ending } = state;
    if (!ending || this.#isOver) return false;
    const isFirst = !this.#failure;
    if (!this.#failure || (ending.verdict === 'hazard' && this.#failure.verdict !== 'hazard')) this.#failure = ending;
    state.ending = null;
    run.actAs(null, null);
    run.addToLog(`${ending.verdict.toUpperCase()}: ${ending.reason}`, true);

    if (state.stage !== 'safing') beginSafing(run, isFirst && !state.scrub);
    else if (culprit === state.main) this.#abandonAction(run);
    else if (culprit && 'frames' in culprit) stopTask(run, culprit);
    else if (culprit && culprit.kind !== 'always') releaseMonitor(run, culprit);
    stopTheTest(run);
    // An ALWAYS that lacks a reading would be reported as violated, which nobody knows.
    const isSpent = (invariant: Monitor) =>
      invariant === culprit ||
      (ending.verdict === 'hazard' && invariant.due <= run.plant.cycle) ||
      run.plant.lacksReadings;
    for (const invariant of state.invariants.filter(isSpent)) releaseInvariant(run, invariant);
    pruneEnded(state);
    state.statementsThisCycle = 0;
    state.round.moved = true;
    if (state.phase === 'rest') state.phase = 'turns';
    return true;
  }

  /** The aftermath takes real time, so it lasts only as long as a program states. */
  endIfDone(run: Run, ending: Ending): void {
    const { state, plant, setup } = run;
    const { aftermath = 0, leastAftermath } = setup.program.header;
    const isWatching = !this.#failure && state.invariants.length > 0;
    const until =
      (this.#woundDownAt ??= plant.cycle) + (isWatching ? run.cycles(Math.max(aftermath, leastAftermath)) : 0);
    if (plant.cycle < until || state.pulses.size > 0 || !this.#options.isConfirmed()) return;
    const { unproven } = this.#options;
    const isUnproven = unproven && (ending.verdict === 'go' || setup.expected.includes('scrub'));
    this.#isOver = true;
    end(
      run,
      this.#failure ??
        (isUnproven ? { ...ending, verdict: 'nogo', reason: unproven.reason, location: unproven.at } : ending),
    );
  }

  /** What follows a failed check may rely on it, so the rest of this action is left out. The other actions still run. */
  #abandonAction(run: Run): void {
    const { main } = run.state;
    if (main.origin) this.abandoned.push(main.origin);
    stopTask(run, main);
  }
}

/** No time limit ends a safing, so such a wait would keep all the other actions from running. */
function waitsInVain(run: Run, task: Task): boolean {
  if (!run.plant.lacksReadings || !task.wait || task.wait.due < NEVER) return false;
  const { address, activation } = frameOf(task);
  const instruction = run.instruction(address);
  return (
    instruction.kind === 'wait' && !!instruction.until && !canBeProven(instruction.until, activation.locals, run.plant)
  );
}

function beginSafing(run: Run, warnsOfNone: boolean): void {
  const { state } = run;
  if (warnsOfNone && state.safing.length === 0)
    run.addToLog('No ON SCRUB is in force, so the stand is left as it is', true);
  holdCountdown(run);
  state.stage = 'safing';
  for (const monitor of state.monitors) releaseMonitor(run, monitor);
  for (const task of [...state.tasks, state.main]) stopTask(run, task);
}

/** A SCRUB leaves a test's own tasks and FINALLY actions alone. After a failure they must not get in the safing's way. */
function stopTheTest(run: Run): void {
  const { state } = run;
  for (const monitor of state.monitors) if (monitor.ofTest) releaseMonitor(run, monitor);
  for (const task of state.tasks) if (task.owner !== 'procedure') stopTask(run, task);
  state.scheduled.length = state.finals.length = 0;
  state.finalsAhead = [];
}
