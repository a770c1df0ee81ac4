// Writes the code of one fast path. It computes all its results in registers, tests its guards, and only then stores.
// So a node whose guards fail is untouched, and its general function can start afresh.
import { at } from '../../../core/at.ts';
import { NEVER, type Timebase } from '../../../core/time.ts';
import { queueOuterReaders } from '../../codegen/emit/cell.ts';
import { awaitNextRun, clocksOf, visitAt } from '../../codegen/emit/clocks.ts';
import type { NodeScope } from '../../codegen/emit/scope.ts';
import { CLOCK, TIMER } from '../../codegen/memory.ts';
import { enqueue } from '../../codegen/runtime/places.ts';
import { timerField } from '../../codegen/runtime/timers.ts';
import { block, branch, type Code, select, when } from '../../codegen/wasm/code.ts';
import { i32, i64, plus } from '../../codegen/wasm/instructions.ts';
import { constantOf, type Kernel } from '../../schedule/kernel.ts';
import type { Lanes } from './lanes.ts';
import { type PredictedRun, traceRun } from './run.ts';
import type { Term } from './terms.ts';
import { Trace } from './trace.ts';

/** A bit of a node's mask that stands for no segment. A node with any bit of its mask set runs its general function. */
export const SLOW_PATH = 1 << 30;

const wholeClock = (lastRun: Code, due: Code) =>
  i64.or(
    i64.shiftLeft(i64.extend(lastRun), i64.of(8 * CLOCK.lastRun)),
    i64.shiftLeft(i64.extend(due), i64.of(8 * CLOCK.due)),
  );

/** What an instance of a kernel usually does when certain of its segments are due. */
export class FastPath {
  /** The bits of those segments. */
  readonly due: number;
  readonly trace: Trace;
  /** Whether all the guards hold. */
  readonly holds: Term;
  /** All the terms that decide what is done. */
  readonly results: readonly Term[];

  constructor(kernel: Kernel, due: number, runs: readonly PredictedRun[], timebase: Timebase) {
    const trace = new Trace(kernel);
    for (const run of runs) traceRun(trace, run, timebase);
    this.due = due;
    this.trace = trace;
    this.holds = trace.conclude();
    this.results = [
      this.holds,
      ...[...trace.stores.values()].map(({ value }) => value),
      ...trace.changedOutputs.values(),
      ...trace.staysActive.values(),
    ];
  }

  /**
   * Has the node in each lane take the path and then run `afterward`, or else queues it for its general function.
   * `onWheelIn` says that the nodes are on the wheel already, for so many cycles from now.
   */
  take(lanes: Lanes, onWheelIn?: number, afterward?: (scope: NodeScope) => Code): Code {
    return [
      lanes.compute(this.trace.terms.all, this.results),
      lanes.scopes.map((scope, lane) => {
        const { regions } = scope.target.layout;
        const holds = [...this.trace.idleTimers].reduce(
          (soFar, timer) =>
            select(i32.lt(timerField(regions, scope.operand(timer), TIMER.due).get, i32.of(NEVER)), i32.of(0), soFar),
          lanes.isOn(this.holds, lane),
        );
        return when(
          holds,
          [this.#commit(lanes, lane, onWheelIn), afterward?.(scope) ?? []],
          enqueue(regions, scope.node, i32.of(SLOW_PATH)),
        );
      }),
    ];
  }

  #commit(lanes: Lanes, lane: number, onWheelIn: number | undefined): Code {
    const { stores, changedOutputs, staysActive } = this.trace;
    const scope = at(lanes.scopes, lane);
    const setClocks: Code[] = [];
    // These are the clocks for which the node may have to go on the wheel.
    const clocks = clocksOf(scope).flatMap((clock) => {
      const { segment } = clock;
      const stays = staysActive.get(segment);
      if (!stays || !segment.period || segment.clock === undefined) return [clock];
      const { cycles } = segment.period;
      const due = select(lanes.isOn(stays, lane), i32.add(scope.now, scope.operand(cycles)), i32.of(NEVER));
      setClocks.push(scope.inFrame('i64', segment.clock).set(wholeClock(scope.now, due)));
      const isVisitedInTime = onWheelIn !== undefined && (constantOf(scope.kernel, cycles) ?? 0) >= onWheelIn;
      return isVisitedInTime || (stays.kind === 'state' && !stays.on) ? [] : [{ segment, due }];
    });
    return [
      lanes.store(stores, lane),
      setClocks,
      [...changedOutputs].map(([output, changed]) => when(lanes.isOn(changed, lane), queueOuterReaders(scope, output))),
      onWheelIn === undefined
        ? awaitNextRun(scope, clocks)
        : clocks.map(({ due }) => when(i32.lt(due, plus(scope.now, onWheelIn)), visitAt(scope, due))),
    ];
  }
}

/** Runs `onMatch` for the path whose segments are just those that are due in the node, or else `otherwise`. */
export function pickFastPath(
  scope: NodeScope,
  paths: readonly FastPath[],
  onMatch: (path: FastPath) => Code,
  otherwise: Code,
): Code {
  const clocks = clocksOf(scope);
  return block((picked) => {
    const decide = (candidates: readonly FastPath[], depth: number): Code => {
      const [clock, path] = [clocks[depth], candidates[0]];
      if (!path) return [];
      if (!clock) return [onMatch(path), branch(picked)];
      const side = (isDue: boolean) =>
        decide(
          candidates.filter(({ due }) => ((due & clock.segment.bit) !== 0) === isDue),
          depth + 1,
        );
      return when(i32.le(clock.due, scope.now), side(true), side(false));
    };
    return [decide(paths, 0), otherwise];
  });
}
