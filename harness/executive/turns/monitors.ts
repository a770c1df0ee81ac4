// Arms, runs and releases monitors, which are `EVERY`, `WHENEVER` and `ALWAYS`. `always.ts` has what is special to the
// last.
import type { Instruction } from '../../goal/bytecode/instruction.ts';
import { MAX_MONITORS } from '../../core/limits.ts';
import { NEVER } from '../../core/time.ts';
import { grouped } from '../../core/words.ts';
import { durationOf, RuleBroken } from '../../plant/conditions/evaluate.ts';
import { present, type Run } from '../run/run.ts';
import { noteReleased } from '../run/proven.ts';
import { NO_WATCH, type Monitor, type Task } from '../run/state.ts';
import { originAt, startTask } from './tasks.ts';
import { closeWatch, decidingVariables, openWatch, readWatch } from './watching.ts';

type Arming = Instruction & { kind: 'every' | 'whenever' | 'always' };

export function arm(run: Run, task: Task, instruction: Arming): void {
  const { state, plant } = run;
  const { kind } = instruction;
  const origin = originAt(run, task);
  const duration =
    kind === 'every' ? instruction.period : kind === 'whenever' ? instruction.holdFor : instruction.within;
  const span = duration ? run.cycles(durationOf(duration, origin.activation.locals, plant)) : 0;
  if (kind === 'every' && span === 0) throw new RuleBroken('the period of an EVERY is 0');
  if (state.liveMonitors >= MAX_MONITORS)
    throw new RuleBroken(`more than ${grouped(MAX_MONITORS)} EVERY, WHENEVER and ALWAYS statements are live`);
  const condition = kind === 'every' ? null : instruction.condition;
  const monitor: Monitor = {
    kind,
    origin,
    condition,
    ofTest: task.owner !== 'procedure',
    span,
    armed: plant.cycle,
    watch: condition ? openWatch(run, condition, origin.activation, kind === 'always' ? 'least' : undefined) : NO_WATCH,
    seen: kind === 'always' ? 'true' : 'false',
    due: kind === 'every' ? plant.cycle : NEVER,
    released: false,
  };
  state.liveMonitors++;
  (kind === 'always' ? state.invariants : state.monitors).push(monitor);
  run.emit?.({ kind: 'monitorArmed', monitor: kind });
  if (kind !== 'always') takeMonitorTurn(run, monitor);
}

export function statementOf({ origin }: Monitor): number {
  return present(origin.chain[0]);
}

/** Gives an `EVERY` or a `WHENEVER` its turn, and tells whether it started a task. */
export function takeMonitorTurn(run: Run, monitor: Monitor): boolean {
  const { cycle } = run.plant;
  const { condition, origin } = monitor;
  if (condition) pollMonitor(run, monitor, 'true');
  if (monitor.due > cycle) return false;
  monitor.due = condition ? NEVER : cycle + monitor.span;
  if (condition) {
    trip(run, monitor);
    run.state.running.push(monitor);
  }
  startTask(run, origin, monitor.ofTest ? 'test' : 'procedure');
  return true;
}

/**
 * Reads a `WHENEVER`'s condition again after its task's first turn, so that it notices if the action has cleared it.
 */
export function finishMonitorTurn(run: Run, monitor: Monitor): void {
  run.state.running.pop();
  if (monitor.released) return;
  run.actAs(null, statementOf(monitor), monitor);
  pollMonitor(run, monitor, 'true');
}

/** Starts the monitor's timer when its condition becomes `alarming`, and stops it when the condition changes back. */
export function pollMonitor(run: Run, monitor: Monitor, alarming: 'true' | 'false'): void {
  const now = readWatch(run, monitor.watch, present(monitor.condition), monitor.origin.activation) ? 'true' : 'false';
  if (now === monitor.seen) return;
  monitor.seen = now;
  monitor.due = now === alarming ? run.plant.cycle + monitor.span : NEVER;
}

/** Counts and reports that a `WHENEVER` fired or an `ALWAYS` was violated. */
export function trip(run: Run, monitor: Monitor): void {
  const { kind, condition, origin } = monitor;
  run.countTrip(statementOf(monitor));
  run.emit?.({
    kind: 'monitorTripped',
    monitor: kind,
    variables: decidingVariables(run, present(condition), origin.activation),
  });
}

export function releaseMonitor(run: Run, monitor: Monitor): void {
  if (monitor.released) return;
  monitor.released = true;
  run.state.liveMonitors--;
  closeWatch(run, monitor.watch, monitor.origin.activation);
  noteReleased(run, monitor);
  run.emit?.({ kind: 'monitorReleased', monitor: monitor.kind }, statementOf(monitor));
}
