// Sleep. A CMOD whose run changed nothing that its next run reads is not put on the timing wheel, and waits for an
// input to change. A `PROP` tap waits for its next change in the same way. Time then jumps to the next cycle with
// anything due. A command onto the output of a sleeper must be undone just when it would have been, so the host wakes
// that sleeper.
import { HEADER, SPOKES } from '../codegen/memory.ts';
import { cycle, header, spokeOf } from '../codegen/runtime/places.ts';
import { anyIn } from '../codegen/runtime/queue.ts';
import type { Target } from '../codegen/target.ts';
import { block, branchIf, type Code, leaveWith, loop, when } from '../codegen/wasm/code.ts';
import { i32, i64, increase, plus, setBits, times } from '../codegen/wasm/instructions.ts';
import type { Locals } from '../codegen/wasm/locals.ts';
import type { Callable } from '../codegen/wasm/module.ts';
import type { LoweredSegment } from '../lower/lower.ts';
import type { Schedule } from '../schedule/schedule.ts';
import type { OptimizationReport } from './optimizations.ts';

/** A CMOD may sleep only if all that can change its next run would also queue it. */
export const maySleep = ({ alwaysActive }: LoweredSegment): boolean => !alwaysActive;

/** A tap must undo in every cycle what another writer assigns. */
export const tapMaySleep = ({ hasOtherWriter }: { readonly hasOtherWriter: boolean }): boolean => !hasOtherWriter;

/**
 * The first cycle before `latest` that has something on a wheel, or else `latest`. It looks at four spokes at a time.
 */
function nextOccupied(locals: Locals, latest: Code): Code {
  const [next, flags] = [locals.add('i32'), locals.add('i64')];
  const fourSpokes = i64.at(times(spokeOf(i32.and(next.get, i32.of(~3))), 2), HEADER.occupied).get;
  const spokesAhead = i32.shiftRight(i32.wrap(i64.trailingZeros(flags.get)), i32.of(4));
  return [
    next.set(cycle.get),
    block((nothingSooner) =>
      loop((again) => [
        increase(next),
        branchIf(nothingSooner, i32.ge(next.get, latest)),
        // A shift counts modulo 64, so this drops those of the four spokes that come before `next`.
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

/** Defines `(until)`, which gives the next cycle in which a drift, a watch, a timer or a node has something to do. */
export function defineNextBusyCycle({ module }: Target): Callable {
  return module.define('nextBusyCycle', { params: ['i32'], result: 'i32' }, (locals) => {
    const latest = locals.parameter(0);
    return [
      when(header(HEADER.drifts).get, leaveWith(plus(cycle.get, 1))),
      latest.set(i32.min(latest.get, header(HEADER.watchesDue).get)),
      nextOccupied(locals, latest.get),
    ];
  });
}

/** Counts what may sleep. */
export function reportSleep({ instances, resources }: Schedule): OptimizationReport['sleep'] {
  let cmods = 0;
  for (const { kernel } of instances)
    for (const { period, runsEveryPeriod } of kernel.segments) if (period && !runsEveryPeriod) cmods++;
  return { cmods, taps: resources.timers.filter(({ tap }) => tap && !tap.everyCycle).length };
}
