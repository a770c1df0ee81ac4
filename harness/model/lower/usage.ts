import type { ModelExpression, ModelStatement, Scalar, Segment } from '../check/plant.ts';
import { operandsOf } from '../check/walk.ts';

/** A variable's id or, if negative, the complement of the index of one of the segment's `XX` locals. */
export type CellKey = number;

export const keyOf = (scalar: Scalar): CellKey => (scalar.kind === 'variable' ? scalar.variable : ~scalar.local);

/** What one segment does with values, as far as the text shows. */
export interface Usage {
  /** Read before the run has surely assigned them, so that one run can bear on the next. */
  readonly readFirst: ReadonlySet<CellKey>;
  /** Assigned during a run. */
  readonly assigned: ReadonlySet<CellKey>;
  /** Surely assigned by the end of any run. */
  readonly certain: ReadonlySet<CellKey>;
  /** The targets of relays and taps, with a repeat for each further statement that assigns one. */
  readonly delayed: readonly CellKey[];
  readonly arraysRead: readonly number[];
  readonly arraysWritten: readonly number[];
}

class UsageWalk implements Usage {
  readonly readFirst = new Set<CellKey>();
  readonly assigned = new Set<CellKey>();
  readonly certain = new Set<CellKey>();
  readonly delayed: CellKey[] = [];
  readonly arraysRead: number[] = [];
  readonly arraysWritten: number[] = [];
  /** For each label ahead, how many of `certain` (which keeps its order) hold on every jump to it. */
  #jumps: Map<number, number> | undefined;

  read(root: ModelExpression | undefined): void {
    const pending = root ? [root] : [];
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (node.kind === 'variable' || node.kind === 'local') {
        if (!this.certain.has(keyOf(node))) this.readFirst.add(keyOf(node));
      } else {
        if (node.kind === 'element') this.arraysRead.push(node.array);
        for (const operand of operandsOf(node)) pending.push(operand);
      }
    }
  }

  statement(statement: ModelStatement, surely: boolean): void {
    switch (statement.kind) {
      case 'assign':
        this.read(statement.value);
        if (statement.target.kind === 'element') {
          this.read(statement.target);
          this.arraysWritten.push(statement.target.array);
        } else {
          this.assigned.add(keyOf(statement.target));
          if (surely) this.certain.add(keyOf(statement.target));
        }
        return;
      case 'relay':
        this.read(statement.value);
        this.delayed.push(keyOf(statement.target));
        return;
      case 'integrate':
        for (const part of [statement.rate, statement.delta, statement.low, statement.high]) this.read(part);
        this.#keepsState(statement.target);
        return;
      case 'update':
        for (const part of [statement.value, statement.tolerance]) this.read(part);
        this.#keepsState(statement.target);
        return;
      case 'propagate':
        this.read(statement.value);
        for (const { target } of statement.taps) this.delayed.push(keyOf(target));
        return;
      case 'sort':
        this.arraysRead.push(statement.values);
        this.arraysWritten.push(statement.order);
        return;
      case 'flow':
        this.arraysRead.push(statement.conductances, statement.heads);
        this.arraysWritten.push(statement.pressures, statement.flows);
        return;
      case 'if':
        this.read(statement.test);
        this.statement(statement.then, false);
        return;
      case 'jump':
        this.#jumps ??= new Map();
        if (!this.#jumps.has(statement.label)) this.#jumps.set(statement.label, this.certain.size);
        return;
      case 'label':
        this.#arriveAt(statement.label);
    }
  }

  #keepsState(target: Scalar): void {
    this.readFirst.add(keyOf(target));
    this.assigned.add(keyOf(target));
  }

  #arriveAt(label: number): void {
    const kept = this.#jumps?.get(label);
    if (kept === undefined || !this.#jumps) return;
    this.#jumps.delete(label);
    for (const key of [...this.certain].slice(kept)) this.certain.delete(key);
    for (const [ahead, count] of this.#jumps) this.#jumps.set(ahead, Math.min(count, kept));
  }
}

export function usageOf(segment: Pick<Segment, 'statements'>): Usage {
  const walk = new UsageWalk();
  for (const statement of segment.statements) walk.statement(statement, true);
  return walk;
}

/** For the target of a relay or a tap: whether another statement of the segment assigns it too. */
export const isAssignedTwice = ({ assigned, delayed }: Usage, key: CellKey): boolean =>
  assigned.has(key) || delayed.indexOf(key) !== delayed.lastIndexOf(key);
