import { block, branch, type Code, when } from '../../codegen/wasm/code.ts';
import { i32 } from '../../codegen/wasm/instructions.ts';
import { clocksOf } from '../../codegen/emit/clocks.ts';
import type { NodeScope } from '../../codegen/emit/scope.ts';
import type { Course } from '../../schedule/courses.ts';
import type { Family } from '../../schedule/families.ts';

/** Runs `onMatch` for the course that the node's clocks call for, if there is one, and else `otherwise`. */
export function pickCourse(scope: NodeScope, family: Family, onMatch: (course: Course) => Code, otherwise: Code): Code {
  const clocks = clocksOf(scope, family.shape);
  return block((picked) => {
    const decide = (candidates: readonly Course[], depth: number): Code => {
      const [clock, course] = [clocks[depth], candidates[0]];
      if (!course) return [];
      if (!clock) return [onMatch(course), branch(picked)];
      const side = (isDue: boolean) =>
        decide(
          candidates.filter(({ due }) => ((due & clock.segment.bit) !== 0) === isDue),
          depth + 1,
        );
      return when(i32.le(clock.due, scope.now), side(true), side(false));
    };
    return [decide(family.courses, 0), otherwise];
  });
}
