// Gives the variables of one section numbers of their own, so that the section does not change with the rest of the
// plant.
import type { Scalar } from './plant.ts';
import type { Table } from './table.ts';
import type { ValueType, VariableId } from './variable.ts';

/** A variable, and what the segments of one section do with it. */
export interface UsedVariable {
  readonly name: string;
  readonly type: ValueType;
  computed: boolean;
  integrated: boolean;
  selfReading: boolean;
  noisy?: true;
  /** A segment assigns it unconditionally, so no other may. */
  claimed: boolean;
}

/**
 * The plant's variables as one section sees them, numbered as it meets them. They are all that it knows of the rest.
 */
export class SectionTable {
  readonly plant: Table;
  readonly variables: UsedVariable[] = [];
  /** The plant's id for each. */
  readonly ids: VariableId[] = [];
  /** Whether it has asked for a name that is not declared, or whose type is disputed. */
  missed = false;
  /** One node for each variable, which all the expressions share. */
  readonly #nodes = new Map<string, Scalar>();

  constructor(plant: Table) {
    this.plant = plant;
  }

  find(name: string): Scalar | undefined {
    const known = this.#nodes.get(name);
    if (known) return known;
    const id = this.plant.ids.get(name);
    if (id !== undefined && !this.plant.disputed.has(name)) return this.add(id);
    this.missed = true;
    return undefined;
  }

  add(id: VariableId): Scalar {
    const { name, type } = this.plant.variables[id]!;
    const node = { kind: 'variable', variable: this.ids.push(id) - 1 } as const;
    this.variables.push({ name, type, computed: false, integrated: false, selfReading: false, claimed: false });
    if (!this.plant.disputed.has(name)) this.#nodes.set(name, node);
    return node;
  }
}
