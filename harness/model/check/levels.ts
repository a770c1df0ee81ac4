// Puts the segments into the order of the queue. A segment's level is above that of every segment whose output it reads
// at once. Segments that read each other form a feedback loop, and share a level.
import { forEachComponent, graphOf } from './graph.ts';
import type { VariableId } from './variable.ts';
import type { WiredSegment } from './wired.ts';

/** A checked segment whose place in the queue is not known yet. */
export interface DraftSegment extends WiredSegment {
  level: number;
  loop: number | undefined;
  /** The variables that it assigns with no delay. */
  readonly immediate: readonly VariableId[];
}

/**
 * Gives each segment its level and loop, and returns them in the queue's order. Within a level they keep the order of
 * the drafts.
 */
export function orderByLevel(drafts: readonly DraftSegment[], variableCount: number): WiredSegment[] {
  const loops = assignLevels(drafts, variableCount);
  const byLevel: number[][] = [];
  drafts.forEach((segment, index) => (byLevel[segment.level] ??= []).push(index));

  // Loops are numbered along the queue, so that their numbers do not depend on the path of the search.
  const numbers = new Map<number, number>();
  const queue: WiredSegment[] = [];
  for (const level of byLevel) {
    for (const index of level) {
      const segment = drafts[index]!;
      const loop = loops[index]!;
      if (loop && !numbers.has(loop)) numbers.set(loop, numbers.size);
      if (loop) segment.loop = numbers.get(loop);
      queue.push(segment);
    }
  }
  return queue;
}

/** Returns for each segment a number above 0 that stands for its feedback loop, or 0. */
function assignLevels(drafts: readonly DraftSegment[], variableCount: number): Int32Array {
  const count = drafts.length;
  // Variables are nodes too, after the segments: many writers and many readers then cost their sum, not their product.
  const edgeCount = drafts.reduce((sum, { inputs, immediate }) => sum + inputs.length + immediate.length, 0);
  const edges = new Int32Array(2 * edgeCount);
  let end = 0;
  const link = (from: number, to: number) => {
    edges[end++] = from;
    edges[end++] = to;
  };
  drafts.forEach(({ inputs, immediate }, index) => {
    for (const variable of inputs) link(index, count + variable);
    for (const variable of immediate) link(count + variable, index);
  });
  const graph = graphOf(count + variableCount, edges);
  const { starts, targets } = graph;
  const levelOfReaders = new Int32Array(count + variableCount);
  const loops = new Int32Array(count);

  forEachComponent(graph, (members, from, to) => {
    let level = 0;
    let segments = 0;
    for (let i = from; i < to; i++) {
      const node = members[i]!;
      if (node < count) segments++;
      for (let edge = starts[node]!; edge < starts[node + 1]!; edge++) {
        level = Math.max(level, levelOfReaders[targets[edge]!]!);
      }
    }
    for (let i = from; i < to; i++) {
      const node = members[i]!;
      levelOfReaders[node] = segments ? level + 1 : level;
      if (node >= count) continue;
      drafts[node]!.level = level;
      if (segments > 1) loops[node] = members[from]! + 1;
    }
  });
  return loops;
}
