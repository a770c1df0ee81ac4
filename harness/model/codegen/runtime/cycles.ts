// Writes the loop over cycles. In each cycle it makes the timed changes, lets the plant settle, and evaluates the
// watches. It returns to JavaScript only when a watch changes or the time is up.
import { cyclesPerStatedCycle, NEVER, type Timebase } from '../../../core/time.ts';
import type { BuildOptions } from '../../options.ts';
import { ACTIVITY, DRIFT, HEADER, KEY, type Regions, VARIABLE, WATCH } from '../memory.ts';
import { block, branch, branchIf, choose, type Code, leaveWith, loop, repeatWhile, trap, when } from '../wasm/code.ts';
import { f64, i32, i64, increase, plus, setBits, times, v128 } from '../wasm/instructions.ts';
import type { Local, Locals } from '../wasm/locals.ts';
import type { Callable, ModuleBuilder, Signature } from '../wasm/module.ts';
import {
  cycle,
  failureOf,
  header,
  markActivity,
  nodeWheel,
  secondsOf,
  spokeOf,
  timerWheel,
  type Wheel,
} from './places.ts';
import { anyIn, lowestMember, withoutLowest } from './queue.ts';
import type { Runtime } from './runtime.ts';

/** A watch's function takes its record, evaluates it, and says whether its state changed. */
export const WATCH_SIGNATURE: Signature = { params: ['i32'], result: 'i32' };

/** `advance` has reached its last cycle, or has stopped for a change, or must simply be called again. */
export const ADVANCE_RESULT = { arrived: 0, stopped: 1, paused: 2 } as const;

/** `advance` returns this often, because an engine can only swap in optimised code between calls. */
const CYCLES_PER_CALL = 4096;

/** Code that an extension adds to each cycle. */
export interface CycleHooks {
  /**
   * `(until)`: gives the next cycle to run, which is `until` at the latest. With none, every cycle runs and counts as
   * busy.
   */
  readonly nextCycle: Callable | undefined;
  /** Runs before the timers of a cycle fire. */
  readonly beforeTimers: Code;
  /** These two run within `advance` only, in each cycle in which something is due. */
  readonly beforeSettling: Code;
  readonly afterSettling: Code;
}

const busy = header(HEADER.busy);
const drifts = header(HEADER.drifts);

/**
 * If anything is on this cycle's spoke, gives `take` each stretch of `step` bytes and its offset. `take` must clear it.
 */
function clearSpoke(locals: Locals, wheel: Wheel, step: number, take: (stretch: Code, offset: Code) => Code): Code {
  const [spoke, offset] = [locals.add('i32'), locals.add('i32')];
  const flag = i32.byteAt(times(spokeOf(cycle.get), 2), wheel.flags);
  return when(flag.get, [
    flag.set(i32.of(0)),
    busy.set(i32.of(1)),
    spoke.set(plus(times(spokeOf(cycle.get), wheel.words * 8), wheel.start)),
    repeatWhile(i32.lt(offset.get, i32.of(wheel.words * 8)), [
      take(i32.add(spoke.get, offset.get), offset.get),
      increase(offset, step),
    ]),
  ]);
}

function visitTimers(locals: Locals, regions: Regions, visitTimer: Callable): Code {
  const bits = locals.add('i64');
  return clearSpoke(locals, timerWheel(regions), 8, (stretch, offset) => [
    bits.set(i64.at(stretch).get),
    i64.at(stretch).set(i64.of(0)),
    repeatWhile(anyIn(bits.get), [
      visitTimer(lowestMember(i32.shiftRight(offset, i32.of(3)), bits.get)),
      bits.set(withoutLowest(bits.get)),
    ]),
  ]);
}

function queueDueNodes(locals: Locals, regions: Regions): Code {
  return clearSpoke(locals, nodeWheel(regions), 16, (stretch, offset) => {
    const [due, queued] = [v128.at(stretch), v128.at(offset, regions.queue)];
    return [queued.set(v128.or(queued.get, due.get)), due.set(v128.zero)];
  });
}

function updateDrifts(locals: Locals, regions: Regions, { assign, host }: Runtime, timebase: Timebase): Code {
  const { cycleMicroseconds } = timebase;
  const index = locals.add('i32');
  const entry = times(index.get, DRIFT.size);
  const variable = i32.at(entry, regions.drifts + DRIFT.variable).get;
  const failure = failureOf(
    regions.failures,
    i32.at(times(variable, VARIABLE.size), regions.variables + VARIABLE.address).get,
  );
  const age = secondsOf(i32.sub(cycle.get, i32.at(entry, regions.drifts + DRIFT.since).get), cycleMicroseconds);
  const rate = f64.at(entry, regions.drifts + DRIFT.rate).get;
  const place = f64.at(entry, regions.drifts + DRIFT.place).get;
  const noise = host.NOISE(rate, place, f64.of(cyclesPerStatedCycle(timebase)));
  return repeatWhile(i32.lt(index.get, drifts.get), [
    failure.amount.set(choose('f64', f64.ne(place, f64.of(0)), noise, f64.mul(rate, age))),
    assign(variable, failure.truth.get),
    busy.set(i32.of(1)),
    increase(index),
  ]);
}

/**
 * Moves `watch` along its list until it is one with a key that has changed, or is 0. The loop holds no call, so it is
 * tight.
 */
function findChanged(locals: Locals, watch: Local): Code {
  const differs = (key: Code, offset = 0) =>
    i64.ne(i64.at(i32.at(key, offset + KEY.address).get).get, i64.at(key, offset + KEY.value).get);
  return locals.borrow('i32', (key) =>
    block((found) =>
      repeatWhile(watch.get, [
        branchIf(found, differs(watch.get, WATCH.key)),
        when(
          key.tee(i32.at(watch.get, WATCH.key + KEY.next).get),
          loop((again) => [branchIf(found, differs(key.get)), branchIf(again, key.tee(i32.at(key.get, KEY.next).get))]),
        ),
        watch.set(i32.at(watch.get, WATCH.next).get),
      ]),
    ),
  );
}

/** Exports `makeTimedChanges`, `reviewWatches` and `advance`. */
export function defineCycles(
  module: ModuleBuilder,
  regions: Regions,
  options: BuildOptions,
  runtime: Runtime,
  hooks: CycleHooks,
): void {
  const makeTimedChanges = module.export('makeTimedChanges', { params: [] }, (locals) => [
    updateDrifts(locals, regions, runtime, options.timebase),
    hooks.beforeTimers,
    visitTimers(locals, regions, runtime.visitTimer),
    queueDueNodes(locals, regions),
  ]);

  // Watches that read no clock are left alone unless a value may have changed.
  const reviewWatches = module.export('reviewWatches', { params: ['i32'], result: 'i32' }, (locals) => {
    const [watch, changed] = [locals.add('i32'), locals.add('i32')];
    const review = (list: number) => [
      watch.set(header(list).get),
      repeatWhile(
        [findChanged(locals, watch), watch.get],
        [
          setBits(changed, module.callTabulated(WATCH_SIGNATURE, i32.at(watch.get, WATCH.code).get, watch.get)),
          watch.set(i32.at(watch.get, WATCH.next).get),
        ],
      ),
    ];
    return [
      markActivity(options, ACTIVITY.watches),
      header(HEADER.watchesDue).set(i32.of(NEVER)),
      review(HEADER.clockWatches),
      when(locals.parameter(0).get, review(HEADER.plainWatches)),
      markActivity(options, ACTIVITY.procedures),
      changed.get,
    ];
  });

  module.export('advance', { params: ['i32', 'i32'], result: 'i32' }, (locals) => {
    const [until, eachChange] = [locals.parameter(0), locals.parameter(1)];
    const cycles = locals.add('i32');
    return [
      loop((again) => [
        markActivity(options, ACTIVITY.queue),
        cycle.set(hooks.nextCycle?.(until.get) ?? plus(cycle.get, 1)),
        when(i32.ge(cycle.get, until.get), leaveWith(i32.of(ADVANCE_RESULT.arrived))),
        busy.set(i32.of(Number(!hooks.nextCycle))),
        makeTimedChanges(),
        when(busy.get, [hooks.beforeSettling, runtime.settle(), hooks.afterSettling]),
        when(
          i32.or(reviewWatches(busy.get), i32.and(eachChange.get, busy.get)),
          leaveWith(i32.of(ADVANCE_RESULT.stopped)),
        ),
        increase(cycles),
        when(i32.ge(cycles.get, i32.of(CYCLES_PER_CALL)), leaveWith(i32.of(ADVANCE_RESULT.paused))),
        branch(again),
      ]),
      trap,
    ];
  });
}
