// A checked plant in sections, which is what the compiler takes. Its wiring is what each segment reads and assigns.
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

/** A segment's wiring and its place in the queue, without its statements. */
export interface WiredSegment extends Pick<Segment, 'inputs' | 'outputs' | 'level' | 'loop'> {
  readonly section: number;
  /** Its index among the segments of its section. */
  readonly index: number;
}

/** A run of consecutive systems and copies, which is checked and lowered by itself. */
export interface Section {
  /** The plant's id for each of the section's variables. */
  readonly variables: readonly VariableId[];
  /** Its arrays are consecutive among the plant's. */
  readonly firstArray: number;
  /** `make` gives plain data, which must depend on the body and the key alone. The key is plain JSON. */
  derive<Result>(key: unknown, make: (body: SectionBody) => Result): Result;
}

/** A segment as its section knows it, with no place in the queue. */
export type SectionSegment = Omit<Segment, 'level' | 'loop'>;

/**
 * The statements of a section. It numbers variables and arrays by itself, so it does not change with the rest of the
 * plant.
 */
export interface SectionBody {
  readonly variables: readonly Pick<Variable, 'name' | 'type'>[];
  readonly arrays: readonly PlantArray[];
  readonly segments: readonly SectionSegment[];
}

/** Gives a checked plant as a wired one that keeps nothing in a cache. */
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
