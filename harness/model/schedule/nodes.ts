// Groups segments into nodes. A node is what the queue holds, and what one call of a function runs.
import { remember } from '../../core/remember.ts';
import type { LoweredSegment } from '../lower/lower.ts';

/**
 * - `single`: one segment that is in no feedback loop.
 * - `loopMember`: one segment of a feedback loop. It can queue nodes that stand before it.
 * - `wholeLoop`: all the segments of a feedback loop, which settle without going back to the queue.
 */
export type NodeKind = 'single' | 'loopMember' | 'wholeLoop';

/** A segment in its node. Each node has a mask, whose bits say which of its segments are queued. */
export interface Member {
  readonly segment: LoweredSegment;
  /** The bit of the mask that queues it. */
  readonly bit: number;
  /** For a segment with an `UPDATE`, a second bit, which says that an input has changed. Otherwise 0. */
  readonly inputBit: number;
}

/** One entry of the queue. */
export interface Node {
  readonly kind: NodeKind;
  readonly members: readonly Member[];
}

/** Each takes up to two bits of the mask, which leaves the highest two bits free. */
export const MAX_MEMBERS = 15;

/** The choice that grouping leaves to its caller. */
export interface GroupingPolicy {
  /** Whether the segments of a feedback loop become one node. The plain answer is no. */
  isOneNode(loop: readonly LoweredSegment[]): boolean;
}

function nodeOf(kind: NodeKind, segments: readonly LoweredSegment[]): Node {
  let used = 0;
  const members = segments.map((segment) => ({
    segment,
    bit: 1 << used++,
    inputBit: segment.ir.updates.length > 0 ? 1 << used++ : 0,
  }));
  return { kind, members };
}

/** Gives the nodes in the order of the queue. A whole loop stands in the place of its first segment. */
export function groupIntoNodes(segments: readonly LoweredSegment[], policy: GroupingPolicy): Node[] {
  const loops = new Map<number, LoweredSegment[]>();
  for (const segment of segments)
    if (segment.wired.loop !== undefined) remember(loops, segment.wired.loop, () => []).push(segment);
  const whole = new Map([...loops].filter(([, loop]) => policy.isOneNode(loop)));

  const nodes: Node[] = [];
  for (const segment of segments) {
    const { loop } = segment.wired;
    const members = loop === undefined ? undefined : whole.get(loop);
    if (!members) nodes.push(nodeOf(loop === undefined ? 'single' : 'loopMember', [segment]));
    else if (members[0] === segment) nodes.push(nodeOf('wholeLoop', members));
  }
  return nodes;
}
