// What a `<NAME>` in a procedure refers to: a variable of the plant, or a built-in one.
import type { Unit } from '../../../core/units/unit.ts';
import type { ValueType, Variable, VariableId } from '../../../model/check/variable.ts';

interface Named {
  readonly name: string;
  readonly type: ValueType;
  readonly unit: Unit | undefined;
}

export interface PlantReference extends Named {
  readonly kind: 'plant';
  readonly id: VariableId;
  readonly variable: Variable;
}

export interface BuiltinReference extends Named {
  readonly kind: 'builtin';
  readonly name: 'CDT' | 'ELAPSED' | 'HOLDING';
}

/** What a `<NAME>` stands for. */
export type Reference = PlantReference | BuiltinReference;
