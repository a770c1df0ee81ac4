import { NEVER } from '../../../core/time.ts';
import { block, branch, branchIf, type Code, leaveWith, loop, repeatWhile, trap, when } from '../wasm/code.ts';
import { f64, i32, i64, increase, plus, setBits, times, v128 } from '../wasm/instructions.ts';
import type { Locals } from '../wasm/locals.ts';
import type { Callable, Declared, ModuleBuilder, Signature } from '../wasm/module.ts';
import { ACTIVITY, DRIFT, HEADER, KEY, type Regions, SPOKES, VARIABLE, WATCH } from '../memory.ts';
import type { CompileOptions } from '../options.ts';
import {
  cycle,
  failureOf,
  header,
  markActivity,
  secondsOf,
  spokeOf,
  timerWheel,
  nodeWheel,
  type Wheel,
} from './places.ts';
import { anyIn, lowestMember, withoutLowest } from './queue.ts';

/** `(watch)`: evaluates it, and says whether its state changed. */
export const WATCH_SIGNATURE: Signature = { params: ['i32'], result: 'i32' };

export const ADVANCE_RESULT = { arrived: 0, stopped: 1, paused: 2 } as const;

/** `advance` returns this often, because an engine can only swap in optimised code between calls. */
const CYCLES_PER_CALL = 4096;

/** For a plant that has packs. */
export interface PackHooks {
  readonly step: Declared;
  readonly show: Declared;
}

export interface CycleParts {
  readonly settle: Callable;
  readonly assign: Callable;
  readonly visitTimer: Callable;
  /** Each deals with the timers of one bank of relays. */
  readonly fireBanks: readonly Callable[];
  readonly packs: PackHooks | undefined;
}

const busy = header(HEADER.busy);
const drifts = header(HEADER.drifts);
const flagsOf = (cycleNumber: Code) => times(spokeOf(cycleNumber), 2);

/** Empties this cycle's spoke of the wheel, if anything is on it, giving `take` each stretch of `step` bytes and its offset. */
function clearSpoke(locals: Locals, wheel: Wheel, step: number, take: (stretch: Code, offset: Code) => Code): Code {
  const [spoke, offset] = [locals.add('i32'), locals.add('i32')];
  const flag = i32.byteAt(flagsOf(cycle.get), wheel.flags);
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

function updateDrifts(locals: Locals, regions: Regions, assign: Callable, cycleMicroseconds: number): Code {
  const index = locals.add('i32');
  const entry = times(index.get, DRIFT.size);
  const variable = i32.at(entry, regions.drifts + DRIFT.variable).get;
  const failure = failureOf(
    regions.failures,
    i32.at(times(variable, VARIABLE.size), regions.variables + VARIABLE.address).get,
  );
  const age = secondsOf(i32.sub(cycle.get, i32.at(entry, regions.drifts + DRIFT.since).get), cycleMicroseconds);
  return repeatWhile(i32.lt(index.get, drifts.get), [
    failure.amount.set(f64.mul(f64.at(entry, regions.drifts + DRIFT.rate).get, age)),
    assign(variable, failure.truth.get),
    busy.set(i32.of(1)),
    increase(index),
  ]);
}

function whenKeyChanged(locals: Locals, watch: Code, action: Code): Code {
  return locals.borrow('i32', (key) => [
    key.set(plus(watch, WATCH.key)),
    loop((again) =>
      when(
        i64.ne(i64.at(i32.at(key.get, KEY.address).get).get, i64.at(key.get, KEY.value).get),
        action,
        branchIf(again, key.tee(i32.at(key.get, KEY.next).get)),
      ),
    ),
  ]);
}

/** The first cycle before `latest` that has something on a wheel, or else `latest`. It looks at four spokes at a time. */
function nextOccupied(locals: Locals, latest: Code): Code {
  const [next, flags] = [locals.add('i32'), locals.add('i64')];
  const fourSpokes = i64.at(flagsOf(i32.and(next.get, i32.of(~3))), HEADER.occupied).get;
  const spokesAhead = i32.shiftRight(i32.wrap(i64.trailingZeros(flags.get)), i32.of(4));
  return [
    next.set(cycle.get),
    block((nothingSooner) =>
      loop((again) => [
        increase(next),
        branchIf(nothingSooner, i32.ge(next.get, latest)),
        // A shift counts modulo 64, so this drops the spokes of the four that come before `next`.
        when(anyIn(flags.tee(i64.shiftRight(fourSpokes, i64.extend(times(next.get, 16))))), [
          next.set(i32.add(next.get, spokesAhead)),
          leaveWith(i32.min(next.get, latest)),
        ]),
        setBits(next, i32.of(3)),
        branchIf(again, i32.lt(next.get, plus(cycle.get, SPOKES))),
      ]),
    ),
    latest,
  ];
}

export function defineCycles(
  module: ModuleBuilder,
  regions: Regions,
  options: CompileOptions,
  parts: CycleParts,
): void {
  const makeTimedChanges = module.export('makeTimedChanges', { params: [] }, (locals) => [
    updateDrifts(locals, regions, parts.assign, options.timebase.cycleMicroseconds),
    parts.fireBanks.map((fire) => fire()),
    visitTimers(locals, regions, parts.visitTimer),
    queueDueNodes(locals, regions),
  ]);

  // Watches that read no clock are left alone unless a value may have changed.
  const reviewWatches = module.export('reviewWatches', { params: ['i32'], result: 'i32' }, (locals) => {
    const [watch, changed] = [locals.add('i32'), locals.add('i32')];
    const review = (list: number) => [
      watch.set(header(list).get),
      repeatWhile(watch.get, [
        whenKeyChanged(
          locals,
          watch.get,
          setBits(changed, module.callTabulated(WATCH_SIGNATURE, i32.at(watch.get, WATCH.code).get, watch.get)),
        ),
        watch.set(i32.at(watch.get, WATCH.next).get),
      ]),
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

  const nextCycle = module.define('nextCycle', { params: ['i32'], result: 'i32' }, (locals) => {
    const latest = locals.parameter(0);
    if (!options.skipping) return plus(cycle.get, 1);
    return [
      when(drifts.get, leaveWith(plus(cycle.get, 1))),
      latest.set(i32.min(latest.get, header(HEADER.watchesDue).get)),
      nextOccupied(locals, latest.get),
    ];
  });

  module.export('advance', { params: ['i32', 'i32'], result: 'i32' }, (locals) => {
    const [until, eachChange] = [locals.parameter(0), locals.parameter(1)];
    const cycles = locals.add('i32');
    return [
      loop((again) => [
        markActivity(options, ACTIVITY.queue),
        cycle.set(nextCycle(until.get)),
        when(i32.ge(cycle.get, until.get), leaveWith(i32.of(ADVANCE_RESULT.arrived))),
        busy.set(i32.of(Number(!options.skipping))),
        makeTimedChanges(),
        when(busy.get, [parts.packs?.step() ?? [], parts.settle(), parts.packs?.show() ?? []]),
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
