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
  /** Undefined after an error, or for a parameter with no caller. Then nothing is said about its uses. */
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
  /** These two are as in `NumberValue`. */
  isDerived: boolean;
  typed: TypedNumbers;
  /** It has had only the number that it was declared with, which says nothing of what it is for. */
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
  /** The weights that conversions have taken it to have. */
  readonly assumedWeights: Set<number>;
  /** The locals that were given a formula of it. */
  readonly dependents: Set<LocalSlot>;
}
