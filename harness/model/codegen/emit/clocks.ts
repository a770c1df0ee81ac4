// Writes the code that reads the clocks of a node's segments, and that puts the node on the timing wheel.
import { NEVER } from '../../../core/time.ts';
import type { KernelSegment } from '../../schedule/kernel.ts';
import { CLOCK } from '../memory.ts';
import { nodeWheel, putOnWheel } from '../runtime/places.ts';
import { type Code, when } from '../wasm/code.ts';
import { i32 } from '../wasm/instructions.ts';
import type { NodeScope } from './scope.ts';

/** A segment that keeps time, and the cycle in which it is next due. */
export interface Clock {
  readonly segment: KernelSegment;
  readonly due: Code;
}

/** The clocks of a node, in the order of its segments. */
export function clocksOf(scope: NodeScope): Clock[] {
  return scope.kernel.segments.flatMap((segment) =>
    segment.clock === undefined ? [] : [{ segment, due: scope.inFrame('i32', segment.clock + CLOCK.due).get }],
  );
}

/** Has the node queued in that cycle, so that it looks at its clocks. */
export const visitAt = ({ locals, target, node, now }: NodeScope, due: Code): Code =>
  putOnWheel(locals, nodeWheel(target.layout.regions), node, due, now);

/** Puts the node on the wheel for the soonest of these clocks, unless none will ever be due. */
export function awaitNextRun(scope: NodeScope, clocks: readonly Clock[]): Code {
  if (clocks.length === 0) return [];
  const soonest = scope.locals.add('i32');
  const period = clocks.find(({ segment }) => segment.period)?.segment.period;
  const usual = period && i32.add(scope.now, scope.operand(period.cycles));
  const otherwise = when(i32.lt(soonest.get, i32.of(NEVER)), visitAt(scope, soonest.get));
  return [
    clocks.map(({ due }, index) => soonest.set(index === 0 ? due : i32.min(due, soonest.get))),
    // Usually that is one `T` away. A branch on this lets the processor store, and go on, before the arithmetic is
    // done.
    usual === undefined ? otherwise : when(i32.eq(soonest.get, usual), visitAt(scope, usual), otherwise),
  ];
}
