import { NEVER } from '../../../core/time.ts';
import { type Code, when } from '../wasm/code.ts';
import { i32 } from '../wasm/instructions.ts';
import { CLOCK } from '../memory.ts';
import type { Shape, ShapedSegment } from '../../schedule/shape.ts';
import { putOnWheel, nodeWheel } from '../runtime/places.ts';
import type { NodeScope } from './scope.ts';

/** When a segment that keeps time is next due. */
export interface Clock {
  readonly segment: ShapedSegment;
  readonly due: Code;
}

export function clocksOf(scope: NodeScope, { segments }: Shape): Clock[] {
  return segments.flatMap((segment) =>
    segment.clock === undefined ? [] : [{ segment, due: scope.state('i32', segment.clock + CLOCK.due).get }],
  );
}

export const visitAt = ({ locals, target, node, now }: NodeScope, due: Code): Code =>
  putOnWheel(locals, nodeWheel(target.layout.regions), node, due, now);

/**
 * Puts the node on the wheel for its soonest clock. That is usually one `T` of a certain segment away. Branching on that
 * lets the processor know where the store goes, and start on the next node, before this one's arithmetic is done.
 */
export function awaitNextRun(
  scope: NodeScope,
  clocks: readonly Clock[],
  likely = clocks.find(({ segment }) => segment.period)?.segment,
): Code {
  if (clocks.length === 0) return [];
  const soonest = scope.locals.add('i32');
  const usual = likely?.period && i32.add(scope.now, scope.operand(likely.period.cycles));
  const unusual = when(i32.lt(soonest.get, i32.of(NEVER)), visitAt(scope, soonest.get));
  return [
    clocks.map(({ due }, index) => soonest.set(index === 0 ? due : i32.min(due, soonest.get))),
    usual === undefined ? unusual : when(i32.eq(soonest.get, usual), visitAt(scope, usual), unusual),
  ];
}
