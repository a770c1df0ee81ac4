// Speculation. A node that only its clocks have queued first tries a fast path: straight code for what it usually does,
// with a guard for each thing that is assumed. That spares the mask, the clocks, and most loads and stores. A fast path
// knows nothing of failures, so it stands in the nominal function alone.
import { NodeScope } from '../../codegen/emit/scope.ts';
import { enqueue } from '../../codegen/runtime/places.ts';
import { NODE_SIGNATURE, SAME_WORD } from '../../codegen/runtime/queue.ts';
import type { Target } from '../../codegen/target.ts';
import { type Code, leaveWith, when } from '../../codegen/wasm/code.ts';
import { i32 } from '../../codegen/wasm/instructions.ts';
import type { Callable } from '../../codegen/wasm/module.ts';
import type { Kernel } from '../../schedule/kernel.ts';
import type { OptimizationReport } from '../optimizations.ts';
import { pickFastPath, SLOW_PATH } from './fast-path.ts';
import { Lanes } from './lanes.ts';
import type { Speculation } from './predict.ts';

/** Writes the code that has a node take a fast path, or else queues it for its general function. */
export type TakeFastPath = (scope: NodeScope) => Code;

/**
 * Says whether a node gains from a fast path that it takes alone. For a single segment the general function is as
 * quick.
 */
export const worthSpeculating = (kernel: Kernel): boolean => kernel.kind === 'wholeLoop';

/** The node takes its fast path by itself. */
export function takeAlone(target: Target, { paths }: Speculation): TakeFastPath {
  return (scope) => {
    const lanes = new Lanes([scope]);
    const giveUp = enqueue(target.layout.regions, scope.node, i32.of(SLOW_PATH));
    return pickFastPath(scope, paths(), (path) => path.take(lanes), giveUp);
  };
}

/** Defines the nominal function of a kernel that has fast paths. */
export function defineSpeculation(target: Target, kernel: Kernel, general: Callable, take: TakeFastPath): Callable {
  return target.module.define(`kernel${kernel.index}Nominal`, NODE_SIGNATURE, (locals) => {
    const scope = new NodeScope(target, kernel, locals);
    const { frame, mask, now, node } = scope;
    return [when(mask.get, leaveWith(general(frame, mask.get, now, node))), take(scope), SAME_WORD];
  });
}

/** Counts the fast paths. */
export function reportSpeculation(speculated: readonly Speculation[]): OptimizationReport['speculation'] {
  return {
    fastPaths: speculated.reduce((sum, { paths }) => sum + paths().length, 0),
    kernels: speculated.length,
    nodes: speculated.reduce((sum, { nodes }) => sum + nodes.length, 0),
  };
}
