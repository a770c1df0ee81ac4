import { branchIf, type Code, loop, when } from '../wasm/code.ts';
import { f64, i32, plus, setBits } from '../wasm/instructions.ts';
import { withForesight } from '../../optimize/speculation/function.ts';
import { ACTIVITY, TRAP, HEADER } from '../memory.ts';
import type { Packs } from '../../optimize/packs/packs.ts';
import type { Family } from '../../schedule/families.ts';
import type { Shape, ShapedSegment } from '../../schedule/shape.ts';
import { enqueue, header, headerDouble, markActivity } from '../runtime/places.ts';
import { SAME_WORD, NODE_SIGNATURE } from '../runtime/queue.ts';
import { awaitNextRun, clocksOf } from './clocks.ts';
import { count } from './probes.ts';
import { type Target, NodeScope } from './scope.ts';
import { emitTurn } from './segment.ts';

/** Ends a loop that never settles. It leaves the queue as it was, so that the machine can watch a few more laps. */
function countRun(scope: NodeScope, { kind }: Shape, segment: ShapedSegment): Code {
  if (kind === 'single') return [];
  const requeue = enqueue(scope.target.layout.regions, scope.node, i32.or(scope.mask.get, i32.of(segment.bit)));
  const runaway = [requeue, scope.fault(segment.site, TRAP.runaway)];
  const limit = header(HEADER.runLimit).get;
  if (segment.runCount === undefined) {
    const runs = scope.locals.add('i32');
    return when(i32.ge(runs.tee(plus(runs.get, 1)), limit), runaway);
  }
  const [stamp, settling] = [scope.state('f64', segment.runCount), headerDouble(HEADER.settling).get];
  return [
    stamp.set(f64.add(f64.quickMax(stamp.get, settling), f64.of(1))),
    when(f64.ge(f64.sub(stamp.get, settling), f64.fromSigned(limit)), runaway),
  ];
}

function emitNode(scope: NodeScope, shape: Shape): Code {
  const { mask, now } = scope;
  const clocks = clocksOf(scope, shape);
  const queued = (bits: number) => i32.and(mask.get, i32.of(bits));
  // A lone segment with no clock is only ever visited to be run, and a bank queues its gates without their masks.
  const alwaysQueued = shape.segments.length === 1 && clocks.length === 0;
  return [
    clocks.map(({ segment, due }) => [
      count(scope, segment, 'byClock', i32.and(i32.le(due, now), i32.isZero(queued(segment.bit)))),
      setBits(mask, i32.mul(i32.le(due, now), i32.of(segment.bit))),
    ]),
    loop((again) =>
      shape.segments.map((segment) => {
        const earlier = segment.bit - 1;
        const goesBack = segment.cells.some(({ output }) => output && (output.inside & earlier) !== 0);
        const turn = [
          emitTurn(scope, segment, countRun(scope, shape, segment)),
          goesBack ? branchIf(again, queued(earlier)) : [],
        ];
        return alwaysQueued ? turn : when(queued(segment.bit), turn);
      }),
    ),
    markActivity(scope.target.options, ACTIVITY.queue),
    awaitNextRun(scope, clocks),
    shape.rewind === undefined ? SAME_WORD : scope.operand(shape.rewind),
  ];
}

/** Puts a function for each `VARIANT` in the table. */
export function defineFamily(target: Target, family: Family, inTroops: boolean, packs: Packs): void {
  const { module, options } = target;
  const define = (name: string, faulted: boolean) =>
    module.define(name, NODE_SIGNATURE, (locals) =>
      emitNode(new NodeScope(target, family, locals, { faulted }), family.shape),
    );
  const faulted = define(`shape${family.index}Faulted`, true);
  const general = options.skipping ? define(`shape${family.index}`, false) : faulted;
  module.tabulate(withForesight(target, family, general, inTroops ? packs : undefined));
  module.tabulate(faulted);
  module.tabulate(packs.defineLeaving(family) ?? faulted);
}
