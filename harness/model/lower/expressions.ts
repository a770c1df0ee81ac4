// Lowers each kind of checked expression to a value of the IR.
import { at } from '../../core/at.ts';
import { claimMemory } from '../../core/memory.ts';
import type { Element, ModelExpression } from '../check/plant.ts';
import { noiseCycles } from '../check/timing.ts';
import { surelyFinite } from './finite.ts';
import type { ArrayElement, ChainOperator, Value } from './ir.ts';
import type { SegmentBuilder } from './segment-builder.ts';

type ExpressionOf<Kind> = Extract<ModelExpression, { kind: Kind }>;

/** All segments use the same objects for their first leaves, which spares making and comparing half of their parts. */
function shared(make: (number: number) => Value): (number: number) => Value {
  const made = Array.from({ length: 256 }, (_, number) => make(number));
  return (number) => made[number] ?? make(number);
}

const cellValue = shared((cell) => ({ kind: 'cell', cell }));
const numberValue = shared((operand) => ({ kind: 'number', operand }));

const isSquare = ({ operator, right }: ExpressionOf<'arithmetic'>) =>
  operator === '**' && right.kind === 'number' && right.value === 2;

/** Lowers the expressions of one segment. */
export class ExpressionLowering {
  readonly #builder: SegmentBuilder;

  constructor(builder: SegmentBuilder) {
    this.#builder = builder;
  }

  lower(expression: ModelExpression): Value {
    claimMemory();
    switch (expression.kind) {
      case 'variable':
      case 'local':
        return cellValue(this.#builder.cellOf(expression));
      case 'number':
        return numberValue(this.#builder.operand('number', expression.value));
      case 'state':
        return { kind: 'state', on: expression.on };
      case 'element':
        return this.element(expression);
      case 'negate': {
        const { operand } = expression;
        if (operand.kind === 'number') return this.lower({ kind: 'number', value: -operand.value });
        return { kind: 'negate', operand: this.lower(operand) };
      }
      case 'not':
        return { kind: 'not', operand: this.lower(expression.operand) };
      case 'arithmetic':
        return isSquare(expression)
          ? { kind: 'square', operand: this.lower(expression.left) }
          : this.#chain(expression);
      case 'logic':
        return this.#chain(expression);
      case 'compare': {
        const { operator, left, right } = expression;
        return { kind: 'compare', operator, left: this.lower(left), right: this.lower(right) };
      }
      case 'switch':
        return {
          kind: 'switch',
          discrete: this.isDiscrete(expression),
          test: this.lower(expression.test),
          on: this.lower(expression.on),
          off: this.lower(expression.off),
        };
      case 'call': {
        const { name } = expression;
        const { segment, section } = this.#builder;
        const args: readonly ModelExpression[] =
          name === 'NOISE'
            ? [...expression.args, { kind: 'number', value: noiseCycles(segment, section.timebase) }]
            : expression.args;
        return this.#pseudoExtreme(expression) ?? { kind: 'call', name, args: args.map((arg) => this.lower(arg)) };
      }
      case 'lookup':
        return {
          kind: 'lookup',
          x: this.lower(expression.x),
          table: this.#builder.operand('table', this.#builder.section.tables.push(expression.points) - 1),
        };
      case 'inside': {
        const { x, low, high } = expression;
        return { kind: 'inside', x: this.lower(x), low: this.lower(low), high: this.lower(high) };
      }
      case 'bit':
        return { kind: 'bit', bit: this.lower(expression.bit), word: this.lower(expression.word) };
    }
  }

  element({ array, indices }: Element): ArrayElement {
    const builder = this.#builder;
    const { rows, columns } = at(builder.section.body.arrays, array);
    const start = at(builder.section.arrayStarts, array);
    const axes = indices.map((index, axis) => ({
      index,
      bound: axis === 0 ? rows : columns,
      stride: axis === 0 ? columns : 1,
    }));
    const offset = axes.reduce((sum, { index, bound, stride }) => {
      const inBounds = index.kind === 'number' && index.value >= 1 && index.value < bound + 1;
      return inBounds ? sum + (Math.trunc(index.value) - 1) * stride : NaN;
    }, 0);
    if (!Number.isNaN(offset)) return { kind: 'element', address: builder.operand('element', start + offset) };
    const lowered = axes.map(({ index, bound, stride }) => ({ value: this.lower(index), bound, stride }));
    return {
      kind: 'element',
      address: builder.operand('element', start),
      indexed: { array: builder.operand('array', array), indices: lowered },
    };
  }

  isDiscrete(expression: ModelExpression): boolean {
    switch (expression.kind) {
      case 'variable':
      case 'local':
        return this.#builder.isDiscrete(expression);
      case 'switch':
        return this.isDiscrete(expression.on);
      case 'state':
      case 'not':
      case 'compare':
      case 'logic':
      case 'inside':
      case 'bit':
        return true;
      case 'number':
      case 'element':
      case 'negate':
      case 'arithmetic':
      case 'call':
      case 'lookup':
        return false;
    }
  }

  /**
   * A `MIN` or `MAX` with at most one argument that may not be finite. That argument goes first, so a NaN comes
   * through.
   */
  #pseudoExtreme({ name, args }: ExpressionOf<'call'>): Value | undefined {
    if (name !== 'MIN' && name !== 'MAX') return undefined;
    const unproven = args.findIndex((arg) => !surelyFinite(arg));
    if (unproven >= 0 && !args.every((arg, index) => index <= unproven || surelyFinite(arg))) return undefined;
    const first = Math.max(unproven, 0);
    return {
      kind: name === 'MIN' ? 'pseudoMin' : 'pseudoMax',
      first: this.lower(at(args, first)),
      others: args.filter((_, index) => index !== first).map((arg) => this.lower(arg)),
    };
  }

  /** Goes down the left side of `a + b + c + ...` in a loop, since a chain may be thousands long. */
  #chain(root: ModelExpression): Value {
    const links: [ChainOperator, ModelExpression][] = [];
    let left = root;
    for (; left.kind === 'logic' || (left.kind === 'arithmetic' && !isSquare(left)); left = left.left)
      links.push([left.operator, left.right]);
    return {
      kind: 'chain',
      first: this.lower(left),
      rest: links.reverse().map(([operator, right]) => [operator, this.lower(right)]),
    };
  }
}
