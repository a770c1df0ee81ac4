// Writes the functions that run the timers of relays and the delay lines of `PROP`.
import { NEVER } from '../../../core/time.ts';
import { choose, type Code, leaveWith, repeatWhile, when } from '../wasm/code.ts';
import { f64, i32, increase, plus, type Slot, times } from '../wasm/instructions.ts';
import type { Callable, ModuleBuilder } from '../wasm/module.ts';
import { ENTRY, LINE, type Regions, TIMER } from '../memory.ts';
import { cycle, putOnWheel, timerWheel } from './places.ts';

/** The runtime's functions for timers. */
export interface TimerFunctions {
  /** `(timer, due)`: puts the timer on the wheel, unless it is `NEVER` due. */
  readonly setTimer: Callable;
  /** `(timer)`: makes its assignment if it is due, and puts it back on the wheel if there is more to come. */
  readonly visitTimer: Callable;
  /** `(line, value)`: gives a `PROP` its value of this cycle. */
  readonly feedLine: Callable;
}

/** One field of a timer's record. */
export function timerField(regions: Regions, timer: Code, field: number): Slot {
  return i32.at(times(timer, TIMER.size), regions.timers + field);
}

function entryOf(line: Code, index: Code): { value: Slot; cycle: Slot } {
  const entry = i32.add(line, times(i32.remainder(index, i32.at(line, LINE.capacity).get), ENTRY.size));
  return { value: f64.at(entry, LINE.entries + ENTRY.value), cycle: i32.at(entry, LINE.entries + ENTRY.cycle) };
}

/** A timer changes its variable by calling `assign`. */
export function defineTimerFunctions(module: ModuleBuilder, regions: Regions, assign: Callable): TimerFunctions {
  const setTimer = module.export('setTimer', { params: ['i32', 'i32'] }, (locals) => {
    const [timer, due] = [locals.parameter(0), locals.parameter(1)];
    return [
      timerField(regions, timer.get, TIMER.due).set(due.get),
      when(i32.lt(due.get, i32.of(NEVER)), putOnWheel(locals, timerWheel(regions), timer.get, due.get, cycle.get)),
    ];
  });

  const visitTimer = module.define('visitTimer', { params: ['i32'] }, (locals) => {
    const timer = locals.parameter(0);
    const line = locals.add('i32');
    const field = (offset: number) => timerField(regions, timer.get, offset);
    const [due, cursor] = [field(TIMER.due), field(TIMER.cursor)];
    const nextArrival = choose(
      'i32',
      i32.lt(cursor.get, i32.at(line.get, LINE.count).get),
      i32.add(entryOf(line.get, cursor.get).cycle.get, field(TIMER.delay).get),
      i32.of(NEVER),
    );
    return [
      when(i32.gt(due.get, cycle.get), leaveWith(setTimer(timer.get, due.get))),
      when(i32.isZero(line.tee(field(TIMER.line).get)), [
        due.set(i32.of(NEVER)),
        leaveWith(assign(field(TIMER.variable).get, f64.fromSigned(field(TIMER.value).get))),
      ]),
      repeatWhile(i32.le(nextArrival, cycle.get), increase(cursor)),
      when(cursor.get, assign(field(TIMER.variable).get, entryOf(line.get, plus(cursor.get, -1)).value.get)),
      setTimer(timer.get, choose('i32', field(TIMER.everyCycle).get, plus(cycle.get, 1), nextArrival)),
    ];
  });

  const feedLine = module.define('feedLine', { params: ['i32', 'f64'] }, (locals) => {
    const [line, value] = [locals.parameter(0), locals.parameter(1)];
    const [tap, arrival] = [locals.add('i32'), locals.add('i32')];
    const count = i32.at(line.get, LINE.count);
    const [latest, fresh] = [entryOf(line.get, plus(count.get, -1)), entryOf(line.get, count.get)];
    const firstTap = i32.at(line.get, LINE.firstTap).get;
    return [
      when(count.get, [
        when(i32.eq(latest.cycle.get, cycle.get), leaveWith(latest.value.set(value.get))),
        when(f64.eq(latest.value.get, value.get), leaveWith()),
      ]),
      fresh.value.set(value.get),
      fresh.cycle.set(cycle.get),
      increase(count),
      tap.set(firstTap),
      repeatWhile(i32.lt(tap.get, i32.add(firstTap, i32.at(line.get, LINE.taps).get)), [
        arrival.set(i32.add(cycle.get, timerField(regions, tap.get, TIMER.delay).get)),
        when(i32.lt(arrival.get, timerField(regions, tap.get, TIMER.due).get), setTimer(tap.get, arrival.get)),
        increase(tap),
      ]),
    ];
  });

  return { setTimer, visitTimer, feedLine };
}
