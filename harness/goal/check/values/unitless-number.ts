// The record of which units a number with no unit has been used in. `unitless.ts` fills it in and reports conflicts.
import type { Location } from '../../../core/location.ts';
import type { Unit } from '../../../core/units/unit.ts';

/**
 * How directly a number is used in a unit or with another number: as it stands, after a plain factor, or as one factor
 * of a product. A factor may turn counts into a pressure, so the last two conflict only within one dimension.
 */
export const COUPLING = { exact: 0, scaled: 1, factor: 2 } as const;
export type Coupling = (typeof COUPLING)[keyof typeof COUPLING];

export interface UnitUse {
  readonly unit: Unit;
  readonly coupling: Coupling;
  /** The name that was used in the unit, and the place. */
  readonly who: string;
  readonly where: string;
}

/** A variable, a local or a parameter that has no unit. */
export interface Unitless {
  /** This distinguishes it from the same local in another copy of its program. */
  readonly id: number;
  /** The name as a procedure writes it, such as `<RAW>` or `(LIMIT)`. */
  readonly name: string;
  readonly uses: Map<string, UnitUse>;
  readonly links: Map<Unitless, Coupling>;
  /** These two keep it from being warned of, or refused, more than once. */
  isWarned: boolean;
  isRefused: boolean;
}

/** One occurrence of such a number in a formula. */
export interface UnitlessPart {
  readonly number: Unitless;
  readonly coupling: Coupling;
  readonly at: Location;
}
