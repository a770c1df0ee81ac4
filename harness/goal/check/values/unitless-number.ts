// The record of which units a number with no unit has been used in. `unitless.ts` fills it in and reports conflicts.
import type { Location } from '../../../core/location.ts';
import type { Unit } from '../../../core/units/unit.ts';

/**
 * How closely a number is tied to a unit or to another number, closest first: as it stands, after a plain factor, or as
 * one factor of a product. A factor may turn counts into a pressure, so the last two clash only within one dimension.
 */
export const COUPLING = { exact: 0, scaled: 1, factor: 2 } as const;
export type Coupling = (typeof COUPLING)[keyof typeof COUPLING];

export interface UnitUse {
  readonly unit: Unit;
  readonly coupling: Coupling;
  /** Who met the unit, and where. */
  readonly who: string;
  readonly where: string;
}

/** A variable, a local or a parameter that has no unit. */
export interface Unitless {
  /** Tells it from the same local in another copy of its program. */
  readonly id: number;
  /** As a procedure writes it: `<RAW>` or `(LIMIT)`. */
  readonly name: string;
  readonly uses: Map<string, UnitUse>;
  readonly links: Map<Unitless, Coupling>;
  /** A variable gets one warning, and anything gets one error. */
  isWarned: boolean;
  isRefused: boolean;
}

/** One of them, as part of a formula. */
export interface UnitlessPart {
  readonly number: Unitless;
  readonly coupling: Coupling;
  readonly at: Location;
}
