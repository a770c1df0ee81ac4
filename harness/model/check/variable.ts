// The variables of a checked plant.
import type { Location } from '../../core/location.ts';

/** An index into a plant's `variables`. */
export type VariableId = number;

/** A value is continuous (`C`) or discrete (`D`). */
export type ValueType = 'C' | 'D';
/** What the databank says that a variable is for. */
export type Role = 'sensor' | 'command' | 'physical';

/** Everywhere below the public API, a discrete's value is the number 1 or 0. */
export interface Variable {
  /** In capitals; `OUTER:INNER:NAME` if it belongs to a copy. */
  readonly name: string;
  readonly type: ValueType;
  readonly initial: number;
  /** Whether an `:INIT` or the databank gave the initial value. */
  readonly initialized: boolean;
  /** As declared, in capitals unless they would change its prefix. */
  readonly unit?: string;
  /** If it has no unit: that of the variables which the model copies it from or to, or compares it with. */
  readonly copiedUnit?: string;
  readonly states?: readonly [on: string, off: string];
  readonly low?: number;
  readonly high?: number;
  readonly alarmLow?: number;
  readonly alarmHigh?: number;
  readonly role?: Role;
  readonly console?: string;
  readonly description?: string;
  readonly hardware?: string;
  readonly declaredAt: Location;
  /** It is an input of some segment. */
  readonly read: boolean;
  /** Some segment assigns it, by any statement. */
  readonly computed: boolean;
  /** It is the `X` of an `INTGRL` or `UPDATE`: it can only be stuck or frozen. */
  readonly integrated: boolean;
  /** An assignment of it reads it, so a bias or drift would pile up. */
  readonly selfReading: boolean;
}

/** All that procedures need to know of a plant. It is plain data, and is cached without the segments. */
export interface PlantNames {
  /** The databank's name, in capitals. */
  readonly name: string;
  /** The default cycle in seconds. */
  readonly cycle: number;
  /** In an order that depends on the names alone, never on files. */
  readonly variables: readonly Variable[];
  readonly ids: ReadonlyMap<string, VariableId>;
}
