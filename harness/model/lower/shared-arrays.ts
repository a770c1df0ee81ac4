// Finds the arrays through which one segment can affect another. An array belongs to one system or copy, so all the
// segments that use it are in one section.
import { at } from '../../core/at.ts';
import type { SectionBody } from '../check/wired.ts';
import type { SharedArray } from './section-ir.ts';
import { usageOf } from './usage.ts';

/** What other segments do with the arrays that one segment uses. */
export type ArraySharing = 'readByAnother' | 'writtenByAnother';

/** Lists the arrays that one segment writes and another uses. */
export function sharedArraysOf({ arrays, segments }: SectionBody): SharedArray[] {
  if (arrays.length === 0) return [];
  const uses = arrays.map((_, array) => ({ array, readers: [] as number[], writers: [] as number[] }));
  segments.forEach((segment, index) => {
    const { arraysRead, arraysWritten } = usageOf(segment);
    for (const array of new Set(arraysRead)) at(uses, array).readers.push(index);
    for (const array of new Set(arraysWritten)) at(uses, array).writers.push(index);
  });
  return uses.filter(({ readers, writers }) => writers.length > 0 && new Set([...readers, ...writers]).size > 1);
}

/** Has an entry for each segment that uses one of the arrays. */
export function sharingOf(shared: readonly SharedArray[]): Map<number, ArraySharing> {
  const sharing = new Map<number, ArraySharing>();
  for (const { readers, writers } of shared)
    for (const user of [...readers, ...writers]) {
      if (writers.some((writer) => writer !== user)) sharing.set(user, 'writtenByAnother');
      else if (!sharing.has(user)) sharing.set(user, 'readByAnother');
    }
  return sharing;
}
