import type { Scalar } from '../../../checker/plant/plant.ts';
import { at } from '../../../core/at.ts';
import type { Draft } from './draft.ts';
import type { Cell, Output } from './shape.ts';
import type { Member } from './units.ts';
import { type CellKey, keyOf, type Usage, usageOf } from './usage.ts';

/** With more readers than this, a loop over a table is smaller and no slower than code for each. */
const MOST_INLINE_READERS = 4;

/** Gives a place in the unit's frame to each variable that it is the first to assign, and to each plain input that it alone reads. */
export function adoptVariables(draft: Draft, members: readonly Member[]): void {
  const { values, readers, plant, together } = draft.inventory;
  const adopt = (variable: number) => {
    const value = at(values, variable);
    if (value.unit !== -1 || together.has(variable)) return;
    value.unit = draft.unit;
    value.offset = draft.reserve();
  };
  for (const { segment } of members) {
    segment.outputs.forEach(adopt);
    for (const input of segment.inputs)
      if (!at(plant.variables, input).computed && readers[input]?.length === 2) adopt(input);
  }
}

/** Numbers the variables and locals of one segment, in the order that it meets them. */
export class CellTable {
  readonly cells: Cell[] = [];
  readonly #draft: Draft;
  readonly #member: Member;
  readonly #usage: Usage;
  readonly #numbers = new Map<CellKey, number>();
  /** The locals that a timer assigns, and their ids. */
  readonly #timedLocals = new Map<CellKey, number>();

  constructor(draft: Draft, member: Member) {
    this.#draft = draft;
    this.#member = member;
    this.#usage = usageOf(member.segment);
    for (const key of this.#usage.delayed) {
      if (key >= 0 || this.#timedLocals.has(key)) continue;
      const value = { discrete: this.#isDiscrete(key), initial: 0, unit: draft.unit, offset: draft.reserve() };
      this.#timedLocals.set(key, draft.inventory.values.push(value) - 1);
    }
  }

  numberOf(scalar: Scalar): number {
    const key = keyOf(scalar);
    let number = this.#numbers.get(key);
    if (number === undefined) {
      number =
        this.cells.push({ discrete: this.#isDiscrete(key), home: this.#home(key), output: this.#output(key) }) - 1;
      this.#numbers.set(key, number);
    }
    return number;
  }

  /** The id by which a timer assigns it. */
  idOf(scalar: Scalar): number {
    return this.#timedLocals.get(keyOf(scalar)) ?? keyOf(scalar);
  }

  isDiscrete(scalar: Scalar): boolean {
    return this.#isDiscrete(keyOf(scalar));
  }

  #isDiscrete(key: CellKey): boolean {
    return key >= 0
      ? at(this.#draft.inventory.values, key).discrete
      : at(this.#member.segment.locals, ~key).type === 'D';
  }

  #home(key: CellKey): Cell['home'] {
    const draft = this.#draft;
    const id = key >= 0 ? key : this.#timedLocals.get(key);
    if (id === undefined) return this.#usage.readFirst.has(key) ? { frame: draft.reserve() } : undefined;
    const { unit, offset } = at(draft.inventory.values, id);
    return unit === draft.unit ? { frame: offset } : { address: draft.operand('variable', id) };
  }

  #output(key: CellKey): Output | undefined {
    const draft = this.#draft;
    const usage = this.#usage;
    const { bit, stirBit } = this.#member;
    const delayed = usage.delayed.includes(key);
    if (!usage.assigned.has(key) && !delayed) return undefined;

    const pairs = (key >= 0 && draft.inventory.readers[key]) || [];
    const others: number[] = [];
    let inside = 0;
    for (let index = 0; index < pairs.length; index += 2) {
      if (pairs[index] === draft.unit) inside = at(pairs, index + 1) & ~(bit | stirBit);
      else others.push(index);
    }
    draft.earliestReader = Math.min(draft.earliestReader, pairs[0] ?? Infinity);
    const reader = (index: number) => ({
      unit: draft.operand('count', at(pairs, index)),
      bits: draft.operand('count', at(pairs, index + 1)),
    });
    return {
      kept: delayed || usage.readFirst.has(key) || !usage.certain.has(key),
      carried: usage.readFirst.has(key),
      canFail: key >= 0,
      inside,
      outside: others.length > MOST_INLINE_READERS ? { variable: draft.operand('count', key) } : others.map(reader),
    };
  }
}
