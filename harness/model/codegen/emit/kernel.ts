// Writes the general function of a kernel, which is right for any instance in any state. It runs the node's segments
// that are queued or due, and then puts the node on the timing wheel for its next run.
import type { Kernel, KernelSegment } from '../../schedule/kernel.ts';
import { ACTIVITY, HEADER, TRAP } from '../memory.ts';
import { enqueue, header, headerDouble, markActivity } from '../runtime/places.ts';
import { NODE_SIGNATURE, SAME_WORD } from '../runtime/queue.ts';
import type { Target } from '../target.ts';
import { branchIf, type Code, loop, when } from '../wasm/code.ts';
import { f64, i32, plus, setBits } from '../wasm/instructions.ts';
import type { Callable } from '../wasm/module.ts';
import { awaitNextRun, clocksOf } from './clocks.ts';
import { count } from './probes.ts';
import { NodeScope } from './scope.ts';
import { emitTurn } from './segment.ts';

/**
 * Traps in a feedback loop that does not settle. The segment stays queued, so that the host can watch a few more laps.
 */
function countRun(scope: NodeScope, segment: KernelSegment): Code {
  if (scope.kernel.kind === 'single') return [];
  const requeue = enqueue(scope.target.layout.regions, scope.node, i32.or(scope.mask.get, i32.of(segment.bit)));
  const runaway = [requeue, scope.trap(segment.firstSite, TRAP.runaway)];
  const limit = header(HEADER.runLimit).get;
  if (segment.runCount === undefined) {
    const runs = scope.locals.add('i32');
    return when(i32.ge(runs.tee(plus(runs.get, 1)), limit), runaway);
  }
  const [runs, settling] = [scope.inFrame('f64', segment.runCount), headerDouble(HEADER.settling).get];
  return [
    runs.set(f64.add(f64.pseudoMax(runs.get, settling), f64.of(1))),
    when(f64.ge(f64.sub(runs.get, settling), f64.fromSigned(limit)), runaway),
  ];
}

function emitNode(scope: NodeScope): Code {
  const { kernel, mask, now } = scope;
  const clocks = clocksOf(scope);
  const queued = (bits: number) => i32.and(mask.get, i32.of(bits));
  // A node of one segment with no clock is only ever queued to be run, so its mask does not matter.
  const ignoresMask = kernel.segments.length === 1 && clocks.length === 0;
  return [
    clocks.map(({ segment, due }) => [
      count(scope, segment, 'byClock', i32.and(i32.le(due, now), i32.isZero(queued(segment.bit)))),
      setBits(mask, i32.mul(i32.le(due, now), i32.of(segment.bit))),
    ]),
    // The earliest queued segment always runs next, just as the earliest node does in the queue.
    loop((again) =>
      kernel.segments.map((segment) => {
        const earlier = segment.bit - 1;
        const goesBack = segment.cells.some(({ output }) => output && (output.innerReaders & earlier) !== 0);
        const turn = [
          emitTurn(scope, segment, countRun(scope, segment)),
          goesBack ? branchIf(again, queued(earlier)) : [],
        ];
        return ignoresMask ? turn : when(queued(segment.bit), turn);
      }),
    ),
    markActivity(scope.target.options, ACTIVITY.queue),
    awaitNextRun(scope, clocks),
    kernel.rewind === undefined ? SAME_WORD : scope.operand(kernel.rewind),
  ];
}

/** The function has the `NODE_SIGNATURE`. */
export function defineKernel(target: Target, kernel: Kernel): Callable {
  return target.module.define(`kernel${kernel.index}`, NODE_SIGNATURE, (locals) =>
    emitNode(new NodeScope(target, kernel, locals)),
  );
}
