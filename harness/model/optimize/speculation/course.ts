import { at } from '../../../core/at.ts';
import { NEVER, type Timebase } from '../../../core/time.ts';
import { type Code, select, when } from '../../codegen/wasm/code.ts';
import { i32, i64, plus } from '../../codegen/wasm/instructions.ts';
import { wakeOutside } from '../../codegen/emit/cell.ts';
import { awaitNextRun, clocksOf, visitAt } from '../../codegen/emit/clocks.ts';
import type { NodeScope } from '../../codegen/emit/scope.ts';
import { CLOCK, TIMER, UNFORESEEN } from '../../codegen/memory.ts';
import type { Course } from '../../schedule/courses.ts';
import type { Family } from '../../schedule/families.ts';
import { enqueue } from '../../codegen/runtime/places.ts';
import { timerField } from '../../codegen/runtime/timers.ts';
import { Forecast } from './forecast.ts';
import type { Lanes } from './lanes.ts';
import { RunForecast } from './run.ts';
import type { Term } from './terms.ts';

const wholeClock = (lastRun: Code, due: Code) =>
  i64.or(
    i64.shiftLeft(i64.extend(lastRun), i64.of(8 * CLOCK.lastRun)),
    i64.shiftLeft(i64.extend(due), i64.of(8 * CLOCK.due)),
  );

/** The code of one course of a family. */
export class CourseCode {
  readonly course: Course;
  readonly forecast: Forecast;
  readonly holds: Term;
  /** The terms that decide what is done. */
  readonly results: readonly Term[];
  readonly #family: Family;

  constructor(family: Family, course: Course, timebase: Timebase) {
    const forecast = new Forecast(family);
    for (const run of course.runs) new RunForecast(forecast, run, timebase).add();
    const { stores, wakes, awake } = forecast;
    this.#family = family;
    this.course = course;
    this.forecast = forecast;
    this.holds = forecast.conclude();
    this.results = [
      this.holds,
      ...[...stores.values()].map(({ value }) => value),
      ...wakes.values(),
      ...awake.values(),
    ];
  }

  /**
   * A node for which the course does not hold is left as it was, and queued for its general function.
   * With a `pace`, the nodes are on the wheel already, for that many cycles on.
   */
  take(lanes: Lanes, pace?: number, afterward?: (scope: NodeScope) => Code): Code {
    return [
      lanes.compute(this.forecast.terms.all, this.results),
      lanes.scopes.map((scope, lane) => {
        const { regions } = scope.target.layout;
        const holds = [...this.forecast.idleTimers].reduce(
          (soFar, timer) =>
            select(i32.lt(timerField(regions, scope.operand(timer), TIMER.due).get, i32.of(NEVER)), i32.of(0), soFar),
          lanes.isOn(this.holds, lane),
        );
        return when(
          holds,
          [this.#commit(lanes, lane, pace), afterward?.(scope) ?? []],
          enqueue(regions, scope.node, i32.of(UNFORESEEN)),
        );
      }),
    ];
  }

  #commit(lanes: Lanes, lane: number, pace: number | undefined): Code {
    const { stores, wakes, awake } = this.forecast;
    const { shape, places, sample } = this.#family;
    const scope = at(lanes.scopes, lane);
    const nextRuns: Code[] = [];
    const clocks = clocksOf(scope, shape).flatMap((clock) => {
      const { segment } = clock;
      const stays = awake.get(segment);
      if (!stays || !segment.period || segment.clock === undefined) return [clock];
      const { cycles } = segment.period;
      const due = select(lanes.isOn(stays, lane), i32.add(scope.now, scope.operand(cycles)), i32.of(NEVER));
      nextRuns.push(scope.state('i64', segment.clock).set(wholeClock(scope.now, due)));
      const isLater = pace !== undefined && places[cycles] === undefined && at(sample, cycles) >= pace;
      return isLater || (stays.kind === 'state' && !stays.on) ? [] : [{ segment, due }];
    });
    return [
      lanes.store(stores, lane),
      nextRuns,
      [...wakes].map(([output, changed]) => when(lanes.isOn(changed, lane), wakeOutside(scope, output))),
      pace === undefined
        ? awaitNextRun(scope, clocks, this.course.runs[0]?.segment)
        : clocks.map(({ due }) => when(i32.lt(due, plus(scope.now, pace)), visitAt(scope, due))),
    ];
  }
}
