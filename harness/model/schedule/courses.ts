import { at } from '../../core/at.ts';
import { SPOKES } from '../codegen/memory.ts';
import type { Family } from './families.ts';
import { hasPart, isBitwise, isInstruction } from './parts.ts';
import type { Cell, Shape, ShapedSegment, Step, Value } from './shape.ts';
import { isLong, LARGEST_LOOP } from './nodes.ts';

/**
 * What a node usually does when some of its integrals are due: they move, the continuous values that depend on
 * them change, and no discrete does. Knowing the runs ahead of time spares the queue, the clocks and most loads and stores.
 */
export interface Course {
  /** The bits of the segments that are due. */
  readonly due: number;
  readonly runs: readonly ForeseenRun[];
}

export interface ForeseenRun {
  readonly segment: ShapedSegment;
  /** Whether it runs because its `T` is up, or has already run in this cycle, or neither. */
  readonly cause: 'due' | 'again' | 'input';
  /** Whether its `T` is up in this course. */
  readonly isDue: boolean;
  /** The cells that it changes. */
  readonly changes: ReadonlySet<number>;
}

const MAX_COURSE = 12;
/** With more segments that integrate, only each alone and all together are foreseen. */
const MAX_COMBINED = 3;
export const MAX_COURSES = LARGEST_LOOP + 1;

/** A course has no branches, so it computes both sides of an `LFS`. That is not worth it for these. */
const isCostly = (value: Value) =>
  (value.kind === 'call' && !isInstruction(value.name)) ||
  (value.kind === 'chain' && value.rest.some(([operator]) => operator === '**'));

const isAwkward = (value: Value) =>
  value.kind === 'bit' ||
  (value.kind === 'element' && value.indexed !== undefined) ||
  (value.kind === 'call' && isBitwise(value.name)) ||
  (value.kind === 'switch' && (hasPart(value.on, isCostly) || hasPart(value.off, isCostly)));

function valuesOf(step: Step): Value[] {
  if (step.kind === 'if') return [step.test, ...valuesOf(step.then)];
  if (step.kind !== 'integrate') return 'value' in step ? [step.value] : [];
  return [step.rate, step.delta, step.low?.value, step.high?.value].filter((value) => value !== undefined);
}

function canForesee(step: Step): boolean {
  const values = valuesOf(step);
  if (values.some((value) => hasPart(value, isAwkward))) return false;
  if (step.kind === 'if') return canForesee(step.then) && !values.some((value) => hasPart(value, isCostly));
  return step.kind === 'assign' || step.kind === 'integrate' || step.kind === 'relay';
}

const reads = (value: Value, cells: ReadonlySet<number>) =>
  hasPart(value, (part) => part.kind === 'cell' && cells.has(part.cell));

/** A larger course would cost more to compile than it saves. */
const MAX_PARTS = 600;

function isSmall(runs: readonly ForeseenRun[]): boolean {
  let parts = 0;
  const values = runs.flatMap(({ segment }) => segment.statements.flatMap(valuesOf));
  return !values.some((value) => hasPart(value, () => ++parts > MAX_PARTS));
}

const placeOf = ({ home }: Cell) => (home && 'frame' in home ? home.frame : undefined);

/** `fresh` are the places that have changed since the segment last ran. */
function foreseeChanges(segment: ShapedSegment, due: boolean, fresh: ReadonlySet<number | undefined>): Set<number> {
  const integrals = due ? segment.statements.flatMap((step) => (step.kind === 'integrate' ? [step.cell] : [])) : [];
  const changes = new Set(integrals);
  const moving = new Set([
    ...integrals,
    ...segment.cells.flatMap((cell, number) => (fresh.has(placeOf(cell)) ? [number] : [])),
  ]);
  for (const step of segment.statements)
    if (step.kind === 'assign' && !at(segment.cells, step.cell).discrete && reads(step.value, moving)) {
      moving.add(step.cell);
      changes.add(step.cell);
    }
  return changes;
}

function foresee({ segments }: Shape, due: number): Course | undefined {
  const runs: ForeseenRun[] = [];
  const fresh = new Map(segments.map((segment) => [segment, new Set<number | undefined>()]));
  for (let mask = due; mask !== 0;) {
    const segment = segments.find(({ bit }) => (mask & bit) !== 0);
    if (!segment || runs.length === MAX_COURSE || segment.oncePerCycle || !segment.statements.every(canForesee))
      return undefined;
    const cause = runs.some((run) => run.segment === segment) ? 'again' : due & segment.bit ? 'due' : 'input';
    const changes = foreseeChanges(segment, cause === 'due', fresh.get(segment) ?? new Set());
    mask &= ~segment.bit;
    for (const cell of [...changes].map((number) => at(segment.cells, number))) {
      mask |= cell.output?.inside ?? 0;
      if (cell.home) for (const places of fresh.values()) places.add(placeOf(cell));
    }
    fresh.get(segment)?.clear();
    runs.push({ segment, cause, isDue: (due & segment.bit) !== 0, changes });
  }
  return isSmall(runs) ? { due, runs } : undefined;
}

export function foreseeCourses(shape: Shape): Course[] {
  if (shape.kind === 'strand' || shape.segments.some(isLong)) return [];
  const bits = shape.segments
    .filter(({ statements }) => statements.some(({ kind }) => kind === 'integrate'))
    .map(({ bit }) => bit);
  const combinations =
    bits.length <= MAX_COMBINED
      ? bits.reduce((masks, bit) => [...masks, ...masks.map((mask) => mask | bit)], [0]).slice(1)
      : [...bits, bits.reduce((all, bit) => all | bit)];
  return combinations.flatMap((due) => foresee(shape, due) ?? []);
}

/** The `T` in cycles of all the family's segments that integrate, if they have just one and it is within the wheel. */
export function paceOf({ shape, places, sample, courses }: Family): number | undefined {
  const periods = shape.segments
    .filter(({ bit }) => courses.some(({ due }) => due & bit))
    .map(({ period }) => (period && places[period.cycles] === undefined ? at(sample, period.cycles) : Infinity));
  const pace = Math.max(...periods);
  return pace < SPOKES && pace === Math.min(...periods) ? pace : undefined;
}
