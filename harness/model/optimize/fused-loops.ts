// Fused feedback loops. All the segments of a small feedback loop become one node, so the loop settles inside one
// function and does not go through the queue. Its segments then run one after another, ahead of other segments of their
// level. That cannot be seen, since segments of one level that share no loop, output or array do not affect each other.
import { isLong } from '../codegen/pieces.ts';
import type { LoweredSegment } from '../lower/lower.ts';
import { MAX_MEMBERS } from '../schedule/nodes.ts';
import type { Schedule } from '../schedule/schedule.ts';
import type { OptimizationReport } from './optimizations.ts';

/** Says whether the segments of one feedback loop can be one node. */
export const canFuse = (loop: readonly LoweredSegment[]): boolean =>
  loop.length <= MAX_MEMBERS && !loop.some((segment) => segment.aliased || isLong(segment));

/** Counts the fused loops. */
export function reportFusedLoops({ nodes }: Schedule): OptimizationReport['fusedLoops'] {
  const fused = nodes.filter(({ kind }) => kind === 'wholeLoop');
  return { loops: fused.length, segments: fused.reduce((sum, { members }) => sum + members.length, 0) };
}
