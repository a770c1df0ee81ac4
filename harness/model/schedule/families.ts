import { at } from '../../core/at.ts';
import { Interner } from '../../core/interner.ts';
import type { Form } from '../lower/form.ts';
import type { CompileOptions } from '../codegen/options.ts';
import { type Course, foreseeCourses } from './courses.ts';
import { Draft, type PlacedSegment } from './draft.ts';
import type { Inventory } from './inventory.ts';
import { Relocation } from './relocate.ts';
import type { Shape, ShapedSegment } from './shape.ts';
import type { Node } from './nodes.ts';

/** The nodes of one shape. An operand on which they all agree goes into the code; any other into each one's frame. */
export interface Family {
  readonly index: number;
  readonly shape: Shape;
  /** The operands of its first node. */
  readonly sample: readonly number[];
  /** For each operand, its place in the frame, or undefined if all agree. */
  readonly places: readonly (number | undefined)[];
  readonly frameSize: number;
  readonly courses: readonly Course[];
}

export interface ShapedNode {
  readonly family: Family;
  readonly operands: readonly number[];
  /** For each of its segments. */
  readonly firstTimers: readonly number[];
}

interface Gathering {
  readonly shape: Shape;
  readonly sample: readonly number[];
  readonly varies: boolean[];
  readonly index: number;
}

/** A shape, with the numbers of its segments' forms in place of their steps. It is much quicker to make and to compare. */
interface Outline extends Omit<Shape, 'segments'> {
  readonly segments: readonly PlacedSegment[];
}

function outlineOf(draft: Draft, node: Node, numberOf: (form: Form) => number): Outline {
  const { kind, members } = node;
  draft.adoptVariables(node);
  const segments = members.map((member) => draft.place(member, numberOf(member.form), kind));
  const rewind = kind === 'strand' ? draft.operand('count', draft.earliestReader >>> 6) : undefined;
  return { kind, stateSize: draft.stateSize, segments, operands: draft.kinds, rewind };
}

function shapeOf(outline: Outline, { members }: Node): Shape {
  let sites = 0;
  const segments = outline.segments.map((placed, index): ShapedSegment => {
    const { firstOperand, firstState, bit, stirBit, restless, runCount, probe, cells } = placed;
    const { oncePerCycle, clock, period, statements } = at(members, index).form;
    const moved = new Relocation(firstOperand, firstState);
    const lastValues = new Map(placed.lastValues);
    return {
      firstState,
      bit,
      stirBit,
      restless,
      runCount,
      probe,
      cells,
      oncePerCycle,
      clock: moved.optionalState(clock),
      period: period && { cycles: moved.operand(period.cycles), seconds: moved.operand(period.seconds) },
      site: (sites += statements.length) - statements.length,
      statements: statements
        .map((step) => moved.step(step))
        .map((step) =>
          step.kind === 'integrate' ? { ...step, lastValue: lastValues.get(step.cell) ?? step.lastValue } : step,
        ),
    };
  });
  return { ...outline, segments };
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
  nodes: readonly Node[],
  inventory: Inventory,
): { families: Family[]; shaped: ShapedNode[] } {
  const outlines = new Interner<Outline>();
  const forms = new Map<Form, number>();
  const numberOf = (form: Form) => forms.get(form) ?? forms.set(form, forms.size).size - 1;
  const gatherings: Gathering[] = [];
  const drafted = nodes.map((node, number) => {
    const draft = new Draft(inventory, number);
    const outline = outlineOf(draft, node, numberOf);
    const { operands, firstTimers } = draft;
    const index = outlines.numberOf(outline);
    const gathering = (gatherings[index] ??= {
      shape: shapeOf(outline, node),
      sample: operands,
      varies: operands.map(() => false),
      index,
    });
    for (let operand = 0; operand < operands.length; operand++)
      if (!Object.is(operands[operand], gathering.sample[operand])) gathering.varies[operand] = true;
    return { index, operands, firstTimers };
  });
  const families = gatherings.map((gathering) => familyOf(gathering, inventory.options));
  return {
    families,
    shaped: drafted.map(({ index, operands, firstTimers }) => ({ family: at(families, index), operands, firstTimers })),
  };
}
