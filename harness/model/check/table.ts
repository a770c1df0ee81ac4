// Numbers a plant's variables and arrays.
import { stateTooLarge } from '../../core/diagnostics/models.ts';
import { MAX_ARRAY_BOUND, MAX_STATE_BYTES } from '../../core/limits.ts';
import type { Location } from '../../core/location.ts';
import { requireNumber, wholeNumbers } from './constants.ts';
import type { Declarations, DraftVariable } from './declarations.ts';
import type { Instance } from './instance.ts';
import type { PlantArray } from './plant.ts';
import { compareText } from './report.ts';
import { BYTES_PER_VALUE } from './timing.ts';
import type { VariableId } from './variable.ts';

/** An array as `:DIM` declares it. */
export interface DeclaredArray {
  /** An index into the arrays of its section. */
  readonly id: number;
  readonly name: string;
  /** A bound that was in error is infinite, so that no use of the array seems wrong. */
  readonly bounds: readonly number[];
  readonly at: Location;
}

const BOUND = wholeNumbers(1, MAX_ARRAY_BOUND, 'For more elements, use two dimensions or several arrays.');

/** The variables and arrays of a plant, numbered by their names. */
export class Table {
  readonly variables: DraftVariable[];
  readonly ids = new Map<string, VariableId>();
  readonly arrays: PlantArray[] = [];
  readonly disputed: ReadonlySet<string>;
  /** Whether an error that is already reported may have cost this name its declaration. */
  readonly mayBeLost: (name: string) => boolean;
  #room: number;

  constructor({ variables, disputed }: Declarations, mayBeLost: (name: string) => boolean) {
    this.variables = [...variables.values()].sort((a, b) => compareText(a.name, b.name));
    this.variables.forEach(({ name }, id) => this.ids.set(name, id));
    this.disputed = disputed;
    this.mayBeLost = mayBeLost;
    this.#room = MAX_STATE_BYTES / BYTES_PER_VALUE - variables.size;
  }

  /** Adds the arrays of a system or copy, and returns them by name. */
  addArrays(instance: Instance, firstOfSection: number): Map<string, DeclaredArray> {
    const own = new Map<string, DeclaredArray>();
    const dims = instance.blueprint.system.arrays.toSorted((a, b) => compareText(a.name, b.name));
    for (const { name, at, bounds: stated } of dims) {
      const bounds = stated.map((bound) => requireNumber(bound, instance, `A bound of ${name}`, BOUND) ?? Infinity);
      const [rows = 1, columns = 1] = bounds;
      if (!own.has(name))
        own.set(name, { id: this.arrays.push({ name, rows, columns }) - 1 - firstOfSection, name, bounds, at });

      const size = Number.isFinite(rows * columns) ? rows * columns : 0;
      if (this.#room >= 0 && size > this.#room) instance.complain(stateTooLarge(at, `the array ${name}`));
      this.#room -= size;
    }
    return own;
  }
}
