import { type Code, leaveWith, when } from '../../codegen/wasm/code.ts';
import { i32 } from '../../codegen/wasm/instructions.ts';
import type { Locals } from '../../codegen/wasm/locals.ts';
import type { Callable } from '../../codegen/wasm/module.ts';
import { type Target, NodeScope } from '../../codegen/emit/scope.ts';
import { UNFORESEEN } from '../../codegen/memory.ts';
import type { Packs } from '../packs/packs.ts';
import type { Family } from '../../schedule/families.ts';
import { enqueue } from '../../codegen/runtime/places.ts';
import { SAME_WORD, NODE_SIGNATURE } from '../../codegen/runtime/queue.ts';
import { CourseCode } from './course.ts';
import { Lanes } from './lanes.ts';
import { pickCourse } from './pick.ts';
import { takeWithTroop } from './troop.ts';

const takeAlone =
  (target: Target, family: Family) =>
  (locals: Locals): Code => {
    const scope = new NodeScope(target, family, locals);
    const lanes = new Lanes(family, [scope]);
    const decline = enqueue(target.layout.regions, scope.node, i32.of(UNFORESEEN));
    return pickCourse(
      scope,
      family,
      (course) => new CourseCode(family, course, target.options.timebase).take(lanes),
      decline,
    );
  };

/** Wraps a family's general function in one that tries the foreseen courses first. `packs` is for a family that is in troops. */
export function withForesight(target: Target, family: Family, general: Callable, packs: Packs | undefined): Callable {
  // For one segment by itself, the general function is as quick.
  if (family.courses.length === 0 || (!packs && family.shape.kind === 'single')) return general;
  const take = packs ? takeWithTroop(target, family, packs) : takeAlone(target, family);
  return target.module.define(`shape${family.index}Foreseen`, NODE_SIGNATURE, (locals) => {
    const { frame, mask, now, node } = new NodeScope(target, family, locals);
    return [when(mask.get, leaveWith(general(frame, mask.get, now, node))), take(locals), SAME_WORD];
  });
}
