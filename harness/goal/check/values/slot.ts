// What the checker knows about one local or `(X)` parameter of a routine.
import type { Location } from '../../../core/location.ts';
import type { Unit } from '../../../core/units/unit.ts';
import type { TypedNumbers } from './typed-numbers.ts';
import type { Unitless } from './unitless-number.ts';
import type { Datum } from './datum.ts';

export type States = readonly [on: string, off: string];

export interface LocalSlot {
  readonly index: number;
  readonly name: string;
  readonly at: Location;
  /** This is undefined after an error, or for a parameter with no caller. Nothing is then reported about its uses. */
  readonly type: 'number' | 'state' | undefined;
  unit: Unit | undefined;
  /** A parameter has the words of its argument. */
  states?: States;
  /** A QUANTITY declared with no value takes the unit of the first that it is given, unless it is read before. */
  awaitsUnit: boolean;
  contents: Contents;
  /** The units that it has met, while it has none. */
  readonly unitless: Unitless;
  /** A STATE knows only ON and OFF, but these are the words of the first variable that it was given. */
  givenStates?: States | undefined;
}

/** What is known about the numbers that a local is given and how they are used. `contents.ts` keeps it up to date. */
export interface Contents {
  /** It has no weights once it has been given both a reading and a difference. */
  datum: Datum;
  /** This and `typed` mean what they do in `NumberValue`. */
  isDerived: boolean;
  typed: TypedNumbers;
  /**
   * It has held only the constant that it was declared with, so its first assignment decides whether it is a reading or
   * a difference.
   */
  isFresh: boolean;
  /** It was given a number that was converted from another zero, as a reading. */
  isShifted: boolean;
  /** It was given a number that was converted from another zero, as a difference. */
  isScaled: boolean;
  /** It has been used as a difference. */
  metDifference: boolean;
  /** It has been compared with a reading, or given to a variable. */
  metReading: boolean;
  /** It has been a factor of a product of units. */
  isFactor: boolean;
  /** The weights that conversions have assumed for it. */
  readonly assumedWeights: Set<number>;
  /** The locals that were assigned a formula which reads it. */
  readonly dependents: Set<LocalSlot>;
}
