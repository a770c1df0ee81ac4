import type { CompileOptions } from '../codegen/options.ts';
import type { FormedSegment } from './segments.ts';

/**
 * What the queue holds.
 * - `single`: one segment that is in no feedback loop.
 * - `loop`: a whole feedback loop, which settles inside one function without going back to the queue.
 * - `strand`: one segment of a loop that is too large for that, or whose order among other segments matters.
 */
export interface Node {
  readonly kind: 'single' | 'loop' | 'strand';
  readonly members: readonly FormedSegment[];
}

/** Each takes up to two bits of a mask. */
export const LARGEST_LOOP = 15;

/** An engine takes time with the square of a function's size, and refuses one past a limit. So a longer segment is compiled in pieces. */
export const MAX_PIECE = 200;
export const isLong = ({ statements }: { readonly statements: readonly unknown[] }): boolean =>
  statements.length > MAX_PIECE;

function nodeOf(kind: Node['kind'], members: readonly FormedSegment[]): Node {
  let used = 0;
  for (const member of members) {
    member.bit = 1 << used++;
    member.stirBit = member.form.stirs ? 1 << used++ : 0;
  }
  return { kind, members };
}

/**
 * The nodes, in the order of the queue. Segments of one level that are not in one loop and not entangled cannot affect
 * each other, so a loop may be gathered at the place of its first segment and nothing that can be seen changes.
 */
export function groupIntoNodes(segments: readonly FormedSegment[], { skipping }: CompileOptions): Node[] {
  const loops = new Map<number, FormedSegment[]>();
  for (const segment of segments) {
    const { loop } = segment.wired;
    if (loop === undefined) continue;
    if (!loops.get(loop)?.push(segment)) loops.set(loop, [segment]);
  }
  const nodes: Node[] = [];
  for (const segment of segments) {
    const loop = segment.wired.loop === undefined ? undefined : loops.get(segment.wired.loop);
    if (!loop) nodes.push(nodeOf('single', [segment]));
    else if (!skipping || loop.length > LARGEST_LOOP || loop.some(({ entangled, form }) => entangled || isLong(form)))
      nodes.push(nodeOf('strand', [segment]));
    else if (loop[0] === segment) nodes.push(nodeOf('loop', loop));
  }
  return nodes;
}
