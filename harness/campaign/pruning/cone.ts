// The cone of a signal is the signal itself and all that the model computes from it without memory, as a voter or a
// scaling does. While the rest of the plant and the procedure see the same from the cone, they do the same.
import { memoize, remember } from '../../core/remember.ts';
import type { CheckedPlant, ModelExpression, Scalar, Segment } from '../../model/check/plant.ts';
import type { VariableId } from '../../model/check/variable.ts';
import { partsOf } from '../../model/check/walk.ts';
import * as interval from './intervals.ts';
import type { Interval } from './intervals.ts';

/** A larger cone takes longer to evaluate than the plant takes to run. */
const MAX_SEGMENTS = 16;

const FUNCTIONS = ['ABS', 'MIN', 'MAX', 'CLAMP'];

const readersOf = memoize(({ segments }: CheckedPlant) => {
  const readers = new Map<VariableId, Segment[]>();
  for (const segment of segments) for (const input of segment.inputs) remember(readers, input, () => []).push(segment);
  return readers;
});

const writersOf = memoize(({ segments }: CheckedPlant) => {
  const counts = new Map<VariableId, number>();
  for (const output of segments.flatMap(({ outputs }) => outputs)) counts.set(output, (counts.get(output) ?? 0) + 1);
  return counts;
});

export class Cone {
  readonly signal: VariableId;
  readonly members: ReadonlySet<VariableId>;
  /** The members that a segment outside the cone reads. */
  readonly outlets: readonly VariableId[];
  /** The variables outside the cone that its segments read. */
  readonly inputs: readonly VariableId[];
  /** Whether some values would break a rule of the model, as in a division by zero, even if nothing reads the result. */
  readonly mayBreak: boolean;
  readonly #segments: readonly Segment[];

  /** `disturbed` has the variables that something other than the model may set, vary or fail. */
  constructor(plant: CheckedPlant, signal: VariableId, disturbed: ReadonlySet<VariableId>) {
    const isOwn = (output: VariableId) => writersOf(plant).get(output) === 1 && !disturbed.has(output);
    const readers = (variable: VariableId) => readersOf(plant).get(variable) ?? [];
    const members = new Set([signal]);
    const segments = new Set<Segment>();
    for (const member of members)
      for (const segment of readers(member)) {
        if (segments.size === MAX_SEGMENTS || segments.has(segment)) continue;
        if (!isMemoryless(segment) || !segment.outputs.every(isOwn) || segment.outputs.includes(signal)) continue;
        segments.add(segment);
        for (const output of segment.outputs) members.add(output);
      }
    this.signal = signal;
    this.members = members;
    this.outlets = [...members].filter((member) => readers(member).some((reader) => !segments.has(reader)));
    this.#segments = [...segments].sort((a, b) => a.level - b.level);
    this.inputs = [...new Set(this.#segments.flatMap(({ inputs }) => inputs))].filter((input) => !members.has(input));
    this.mayBreak = !this.evaluate(interval.ANY_VALUE, (input) => {
      const { computed, initial } = plant.variables[input]!;
      return computed || disturbed.has(input) ? interval.ANY_VALUE : [initial, initial];
    });
  }

  /** Gives the range of each member, or undefined if computing one may break a rule of the model. */
  evaluate(seen: Interval, inputs: (variable: VariableId) => Interval): ReadonlyMap<VariableId, Interval> | undefined {
    const values = new Map([[this.signal, seen]]);
    for (const { statements } of this.#segments) {
      const locals: Interval[] = [];
      const read = (place: Scalar) =>
        place.kind === 'local' ? locals[place.local]! : (values.get(place.variable) ?? inputs(place.variable));
      for (const statement of statements) {
        if (statement.kind !== 'assign' || statement.target.kind === 'element') return undefined;
        const value = rangeOf(statement.value, read);
        if (interval.isBroken(value)) return undefined;
        if (statement.target.kind === 'local') locals[statement.target.local] = value;
        else values.set(statement.target.variable, value);
      }
    }
    return values;
  }
}

/** Whether the segment only assigns, at once, and reads nothing that its own last run left. */
function isMemoryless({ kind, oncePerCycle, loop, statements, outputs }: Segment): boolean {
  if (kind === 'CMOD' || oncePerCycle || loop !== undefined) return false;
  const keyOf = (place: Scalar) => (place.kind === 'local' ? ~place.local : place.variable);
  const assigned = new Set<number>();
  const isKnown = (node: ModelExpression) => {
    if (node.kind === 'local') return assigned.has(keyOf(node));
    if (node.kind === 'variable') return assigned.has(keyOf(node)) || !outputs.includes(node.variable);
    return node.kind === 'call' ? FUNCTIONS.includes(node.name) : !['element', 'lookup', 'bit'].includes(node.kind);
  };
  return statements.every(
    (statement) =>
      statement.kind === 'assign' &&
      statement.target.kind !== 'element' &&
      partsOf([statement.value]).every(isKnown) &&
      assigned.add(keyOf(statement.target)),
  );
}

const exactly = (a: number, b: number) => a === b;

function rangeOf(node: ModelExpression, read: (place: Scalar) => Interval): Interval {
  const of = (part: ModelExpression) => rangeOf(part, read);
  const { BROKEN, compare, greatest, isExactly, least } = interval;
  switch (node.kind) {
    case 'variable':
    case 'local':
      return read(node);
    case 'number':
      return [node.value, node.value];
    case 'state':
      return node.on ? interval.TRUE : interval.FALSE;
    case 'negate':
      return interval.negate(of(node.operand));
    case 'not':
      return interval.not(of(node.operand));
    case 'arithmetic':
      return interval.calculate(node.operator, of(node.left), of(node.right));
    case 'compare':
      return compare(node.operator, of(node.left), of(node.right), exactly);
    case 'logic': {
      const [left, right] = [of(node.left), of(node.right)];
      if (node.operator === 'and') return least(left, right);
      return node.operator === 'or'
        ? greatest(left, right)
        : compare(node.operator === 'same' ? '=' : '!=', left, right);
    }
    case 'switch': {
      const test = of(node.test);
      if (interval.isBroken(test)) return BROKEN;
      return isExactly(test, 1)
        ? of(node.on)
        : isExactly(test, 0)
          ? of(node.off)
          : interval.hull(of(node.on), of(node.off));
    }
    case 'inside': {
      const [x, low, high] = [of(node.x), of(node.low), of(node.high)];
      return low[1] <= high[0] ? least(compare('>=', x, low, exactly), compare('<=', x, high, exactly)) : BROKEN;
    }
    case 'call': {
      const args = node.args.map(of);
      const [x = BROKEN, low = BROKEN, high = BROKEN] = args;
      if (args.some(interval.isBroken)) return BROKEN;
      if (node.name === 'ABS') return interval.abs(x);
      if (node.name === 'CLAMP') return low[1] <= high[0] ? least(greatest(x, low), high) : BROKEN;
      return node.name === 'MIN' ? args.reduce(least) : node.name === 'MAX' ? args.reduce(greatest) : BROKEN;
    }
    case 'element':
    case 'lookup':
    case 'bit':
      return BROKEN;
  }
}
