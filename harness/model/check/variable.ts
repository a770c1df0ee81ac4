// The variables of a checked plant.
import type { FailureKind, Range } from '../../core/failures.ts';
import type { Location } from '../../core/location.ts';
import { memoize } from '../../core/remember.ts';

/** An index into a plant's `variables`. */
export type VariableId = number;

/** A value is continuous (`C`) or discrete (`D`). */
export type ValueType = 'C' | 'D';
/** What the databank says that a variable is for. */
export type Role = 'sensor' | 'command' | 'physical';

/** A failure mode as a model or the databank states it. Variables with equal modes may share the object. */
export interface StatedFailure {
  readonly words: string;
  readonly failure: FailureKind;
  /** `any` is the variable's whole range. `unknown` is an amount made from a parameter that was given a variable. */
  readonly amount: Range | 'any' | 'unknown' | undefined;
  readonly duration: Range | undefined;
  readonly perHour: number | undefined;
  readonly at: Location;
}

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
  /** Its place on each wire, as the standard spelling of a cell that `readCell` accepts. */
  readonly modbus?: string;
  readonly pcm?: string;
  readonly bus1553?: string;
  /** What `:FAIL` and the databank state. `declaredModesOf` adds the modes that come with the role. */
  readonly failures?: readonly StatedFailure[];
  /** The rate of each of its failure modes that has none of its own. */
  readonly failuresPerHour?: number;
  readonly declaredAt: Location;
  /** Some expression of the model reads it. An integral that only adds to itself, as a totaliser does, is not read. */
  readonly read: boolean;
  /** Some segment assigns it, by any statement. */
  readonly computed: boolean;
  /** It is the `X` of an `INTGRL` or `UPDATE`: it can only be stuck or frozen. */
  readonly integrated: boolean;
  /** An assignment of it reads it, so a bias or drift would pile up. */
  readonly selfReading: boolean;
  /** A segment that calls `NOISE` assigns it. */
  readonly noisy?: true;
}

/** An FMU that is a part of the plant. Its inputs include its parameters, and may repeat. */
export interface FmuPart {
  readonly name: string;
  readonly at: Location;
  readonly inputs: readonly VariableId[];
  readonly outputs: readonly VariableId[];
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
  /** It is absent if the plant has none. */
  readonly fmus?: readonly FmuPart[];
}

/** Tells whether the noise seed matters to the plant even with nothing failed. */
export const hasNoise = memoize(({ variables }: PlantNames): boolean => variables.some(({ noisy }) => noisy));

/** Says why a variable can have no bias, drift or noise. Undefined if it can. */
export function whyNoOffset({ type, integrated, selfReading }: Variable): string | undefined {
  if (type === 'D') return 'it is discrete';
  if (integrated) return 'it is physical state, kept by an INTGRL or UPDATE';
  return selfReading ? 'its assignment reads it, so the offset would pile up' : undefined;
}

/** Whether it may be set from outside the plant: no model computes it, and it is neither a sensor nor physical. */
export function isCommand({ role, computed }: Variable): boolean {
  return !computed && role !== 'physical' && role !== 'sensor';
}
