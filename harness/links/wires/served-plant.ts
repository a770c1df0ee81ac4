// Declares what a served wire needs of the simulation behind it.
import type { Setting } from '../../executive/controls.ts';
import type { VariableId } from '../../model/check/variable.ts';

export type Read = (variable: VariableId) => number;

export interface ServedPlant {
  readonly read: Read;
  /** Sets all the variables at once. It gives false if the simulation takes no more commands. */
  write(sets: readonly Setting[]): boolean;
}
