import { at } from '../../../core/at.ts';
import { Interner } from '../../../core/interner.ts';
import type { CompileOptions } from '../options.ts';
import { adoptVariables } from './cells.ts';
import { type Course, foreseeCourses } from './courses.ts';
import { Draft } from './draft.ts';
import type { Inventory } from './inventory.ts';
import { shapeSegment } from './segments.ts';
import type { Shape } from './shape.ts';
import type { Unit } from './units.ts';

/** The units of one shape. An operand on which they all agree goes into the code; any other into each one's frame. */
export interface Family {
  readonly index: number;
  readonly shape: Shape;
  /** The operands of its first unit. */
  readonly sample: readonly number[];
  /** For each operand, its place in the frame, or undefined if all agree. */
  readonly places: readonly (number | undefined)[];
  readonly frameSize: number;
  readonly courses: readonly Course[];
}

export interface ShapedUnit {
  readonly family: Family;
  readonly operands: readonly number[];
}

interface Gathering {
  readonly shape: Shape;
  readonly sample: readonly number[];
  readonly varies: boolean[];
  readonly index: number;
}

function shapeUnit(draft: Draft, { kind, members }: Unit): Shape {
  adoptVariables(draft, members);
  const segments = members.map((member) => shapeSegment(draft, member, kind));
  const rewind = kind === 'strand' ? draft.operand('count', draft.earliestReader >>> 6) : undefined;
  return { kind, operands: draft.kinds, stateSize: draft.stateSize, segments, rewind };
}

function familyOf({ shape, sample, varies, index }: Gathering, options: CompileOptions): Family {
  const places = new Array<number | undefined>(sample.length).fill(undefined);
  let size = shape.stateSize;
  // Doubles go first, to keep them aligned.
  for (const width of [8, 4])
    shape.operands.forEach((kind, operand) => {
      if (varies[operand] && (kind === 'number' ? 8 : 4) === width) places[operand] = (size += width) - width;
    });
  const courses = options.skipping && !options.profiling ? foreseeCourses(shape) : [];
  return { index, shape, sample, places, frameSize: Math.ceil(size / 8) * 8, courses };
}

export function findFamilies(
  units: readonly Unit[],
  inventory: Inventory,
): { families: Family[]; shaped: ShapedUnit[] } {
  const shapes = new Interner<Shape>();
  const gatherings: Gathering[] = [];
  const drafted = units.map((unit, number) => {
    const draft = new Draft(inventory, number);
    const shape = shapeUnit(draft, unit);
    const { operands } = draft;
    const index = shapes.numberOf(shape);
    const gathering = (gatherings[index] ??= { shape, sample: operands, varies: operands.map(() => false), index });
    for (let operand = 0; operand < operands.length; operand++)
      if (!Object.is(operands[operand], gathering.sample[operand])) gathering.varies[operand] = true;
    return { index, operands };
  });
  const families = gatherings.map((gathering) => familyOf(gathering, inventory.options));
  return { families, shaped: drafted.map(({ index, operands }) => ({ family: at(families, index), operands })) };
}
