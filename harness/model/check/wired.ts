import type { CheckedPlant, PlantArray, Segment } from './plant.ts';
import type { PlantNames, Variable, VariableId } from './variable.ts';

/**
 * A checked plant in sections, and how their segments are joined. Its statements are reached only through `derive`, so
 * all that is worked out from them can be kept, and an edit costs the work only of the sections made from its file.
 */
export interface WiredPlant extends PlantNames {
  readonly arrays: readonly PlantArray[];
  readonly sections: readonly Section[];
  /** In the order of the queue. */
  readonly segments: readonly WiredSegment[];
}

export interface WiredSegment extends Pick<Segment, 'inputs' | 'outputs' | 'level' | 'loop'> {
  readonly section: number;
  /** Among the segments of its section. */
  readonly index: number;
}

/** Consecutive systems and copies. */
export interface Section {
  /** The plant's id for each of the section's own. */
  readonly variables: readonly VariableId[];
  /** Its arrays are consecutive among the plant's. */
  readonly firstArray: number;
  /** `make` gives plain data, which must depend on the body and the key alone. The key is plain JSON. */
  derive<Result>(key: unknown, make: (body: SectionBody) => Result): Result;
}

export type SectionSegment = Omit<Segment, 'level' | 'loop'>;

/** It numbers variables and arrays by itself, so it does not change with the rest of the plant. */
export interface SectionBody {
  readonly variables: readonly Pick<Variable, 'name' | 'type'>[];
  readonly arrays: readonly PlantArray[];
  readonly segments: readonly SectionSegment[];
}

export function asOneSection(plant: CheckedPlant): WiredPlant {
  const section: Section = {
    variables: plant.variables.map((_, id) => id),
    firstArray: 0,
    derive: (_, make) => make(plant),
  };
  return {
    ...plant,
    sections: [section],
    segments: plant.segments.map(({ inputs, outputs, level, loop }, index) => {
      return { section: 0, index, inputs, outputs, level, loop };
    }),
  };
}
