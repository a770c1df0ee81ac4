// Works out which values a segment reads before it assigns them, and which it surely assigns. That decides what a run
// must load, and what must be kept for the next run.
import { effectsOf, type Write } from '../check/effects.ts';
import type { ModelExpression, ModelStatement, Scalar, Segment } from '../check/plant.ts';
import { forEachRead, unguarded } from '../check/walk.ts';

/** A variable's id or, if negative, the complement of the index of one of the segment's `XX` locals. */
export type ScalarKey = number;

/** One number for each variable and each local of a segment. */
export const keyOf = (scalar: Scalar): ScalarKey => (scalar.kind === 'variable' ? scalar.variable : ~scalar.local);

/** What one segment does with values, as far as its text shows. */
export interface Usage {
  /** These are read before the run has surely assigned them, so one run can affect the next. */
  readonly readFirst: ReadonlySet<ScalarKey>;
  /** These may be assigned during a run. */
  readonly assigned: ReadonlySet<ScalarKey>;
  /** These may be assigned during a run by a statement other than `INTGRL` and `UPDATE`. */
  readonly plainlyAssigned: ReadonlySet<ScalarKey>;
  /** These are surely assigned by the end of any run. */
  readonly certain: ReadonlySet<ScalarKey>;
  /** The targets of relays and taps. One is repeated for each of those that assigns it. */
  readonly delayed: readonly ScalarKey[];
  readonly arraysRead: readonly number[];
  readonly arraysWritten: readonly number[];
}

class UsageWalk implements Usage {
  readonly readFirst = new Set<ScalarKey>();
  readonly assigned = new Set<ScalarKey>();
  readonly plainlyAssigned = new Set<ScalarKey>();
  readonly certain = new Set<ScalarKey>();
  readonly delayed: ScalarKey[] = [];
  readonly arraysRead: number[] = [];
  readonly arraysWritten: number[] = [];
  /** For each label ahead, how many members of `certain` are assigned on every jump to it. A set keeps its order. */
  #jumps: Map<number, number> | undefined;

  add(statement: ModelStatement): void {
    const { reads, writes, arraysRead, arraysWritten } = effectsOf(statement);
    const inner = unguarded(statement);
    for (const expression of reads) this.#read(expression);
    for (const write of writes) this.#write(write, inner === statement);
    for (const array of arraysRead) this.arraysRead.push(array);
    for (const array of arraysWritten) this.arraysWritten.push(array);
    if (inner.kind === 'jump') this.#jumpTo(inner.label);
    if (inner.kind === 'label') this.#arriveAt(inner.label);
  }

  #read(expression: ModelExpression): void {
    forEachRead(expression, (read) => {
      if (read.kind === 'element') this.arraysRead.push(read.array);
      else if (!this.certain.has(keyOf(read))) this.readFirst.add(keyOf(read));
    });
  }

  #write({ target, timing }: Write, surely: boolean): void {
    if (target.kind === 'element') {
      this.arraysWritten.push(target.array);
      return;
    }
    const key = keyOf(target);
    switch (timing) {
      case 'now':
        this.assigned.add(key);
        this.plainlyAssigned.add(key);
        if (surely) this.certain.add(key);
        return;
      case 'state':
        this.readFirst.add(key);
        this.assigned.add(key);
        return;
      case 'later':
      case 'nowOrLater':
        this.delayed.push(key);
    }
  }

  #jumpTo(label: number): void {
    this.#jumps ??= new Map();
    if (!this.#jumps.has(label)) this.#jumps.set(label, this.certain.size);
  }

  #arriveAt(label: number): void {
    const kept = this.#jumps?.get(label);
    if (kept === undefined || !this.#jumps) return;
    this.#jumps.delete(label);
    for (const key of [...this.certain].slice(kept)) this.certain.delete(key);
    for (const [ahead, count] of this.#jumps) this.#jumps.set(ahead, Math.min(count, kept));
  }
}

/** Follows the statements in order. */
export function usageOf(segment: Pick<Segment, 'statements'>): Usage {
  const walk = new UsageWalk();
  for (const statement of segment.statements) walk.add(statement);
  return walk;
}

/** For the target of a relay or a tap, says whether another statement of the segment assigns it too. */
export const isAssignedTwice = ({ assigned, delayed }: Usage, key: ScalarKey): boolean =>
  assigned.has(key) || delayed.indexOf(key) !== delayed.lastIndexOf(key);
