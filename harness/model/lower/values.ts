import type { Element, ModelExpression, ModelFunction } from '../check/plant.ts';
import { at } from '../../core/at.ts';
import { claimMemory } from '../../core/memory.ts';
import type { ArrayPlace, ChainOperator, Value } from '../schedule/shape.ts';
import type { FormDraft } from './draft.ts';

const FINITE_WITH_ARGUMENTS = new Set<ModelFunction>([
  'BAND',
  'BOR',
  'BXOR',
  'CLAMP',
  'ABS',
  'SIN',
  'COS',
  'ATAN',
  'ATAN2',
  'MIN',
  'MAX',
  'INT',
]);

/** Adding less than this to the largest double rounds back to it. */
const NEGLIGIBLE_TERM = 1e290;
const DEEPEST_PROOF = 8;

/** Whether the value is finite whatever it reads, given that all stored values are. */
export function surelyFinite(node: ModelExpression, depth = 0): boolean {
  const finite = (operand: ModelExpression) => depth < DEEPEST_PROOF && surelyFinite(operand, depth + 1);
  switch (node.kind) {
    case 'number':
      return Number.isFinite(node.value);
    case 'negate':
      return finite(node.operand);
    case 'switch':
      return finite(node.on) && finite(node.off);
    case 'call':
      return FINITE_WITH_ARGUMENTS.has(node.name) && node.args.every(finite);
    case 'lookup':
      return false;
    case 'arithmetic': {
      const { operator, left, right } = node;
      if (operator === '**') return false;
      if (operator === '/') return right.kind === 'number' && Math.abs(right.value) >= 1 && finite(left);
      const harmless = (term: ModelExpression) =>
        term.kind === 'number' && Math.abs(term.value) <= (operator === '*' ? 1 : NEGLIGIBLE_TERM);
      return (harmless(right) && finite(left)) || (harmless(left) && finite(right));
    }
    default:
      return true;
  }
}

/** Forms share their leaves, which spares making and comparing half of their parts. */
function shared(make: (number: number) => Value): (number: number) => Value {
  const made = Array.from({ length: 256 }, (_, number) => make(number));
  return (number) => made[number] ?? make(number);
}

const cellValue = shared((cell) => ({ kind: 'cell', cell }));
const numberValue = shared((operand) => ({ kind: 'number', operand }));

export class ValueShaper {
  readonly #draft: FormDraft;

  constructor(draft: FormDraft) {
    this.#draft = draft;
  }

  value(node: ModelExpression): Value {
    claimMemory();
    switch (node.kind) {
      case 'variable':
      case 'local':
        return cellValue(this.#draft.cellOf(node));
      case 'number':
        return numberValue(this.#draft.operand('number', node.value));
      case 'state':
        return { kind: 'state', on: node.on };
      case 'element':
        return this.element(node);
      case 'negate':
        if (node.operand.kind === 'number') return this.value({ kind: 'number', value: -node.operand.value });
        return { kind: 'negate', operand: this.value(node.operand) };
      case 'not':
        return { kind: 'not', operand: this.value(node.operand) };
      case 'arithmetic':
        if (isSquare(node)) return { kind: 'square', operand: this.value(node.left) };
        return this.#chain(node);
      case 'logic':
        return this.#chain(node);
      case 'compare':
        return { kind: 'compare', operator: node.operator, left: this.value(node.left), right: this.value(node.right) };
      case 'switch':
        return {
          kind: 'switch',
          discrete: this.isDiscrete(node),
          test: this.value(node.test),
          on: this.value(node.on),
          off: this.value(node.off),
        };
      case 'call':
        return this.#extreme(node) ?? { kind: 'call', name: node.name, args: node.args.map((arg) => this.value(arg)) };
      case 'lookup':
        return {
          kind: 'lookup',
          x: this.value(node.x),
          table: this.#draft.operand('table', this.#draft.section.tables.push(node.points) - 1),
        };
      case 'inside':
        return { kind: 'inside', x: this.value(node.x), low: this.value(node.low), high: this.value(node.high) };
      case 'bit':
        return { kind: 'bit', bit: this.value(node.bit), word: this.value(node.word) };
    }
  }

  element({ array, indices }: Element): ArrayPlace {
    const draft = this.#draft;
    const { rows, columns } = at(draft.section.body.arrays, array);
    const start = at(draft.section.arrayStarts, array);
    const axes = indices.map((index, axis) => ({
      index,
      bound: axis === 0 ? rows : columns,
      stride: axis === 0 ? columns : 1,
    }));
    const offset = axes.reduce((sum, { index, bound, stride }) => {
      const inBounds = index.kind === 'number' && index.value >= 1 && index.value < bound + 1;
      return inBounds ? sum + (Math.trunc(index.value) - 1) * stride : NaN;
    }, 0);
    if (!Number.isNaN(offset)) return { kind: 'element', address: draft.operand('element', start + offset) };
    const shaped = axes.map(({ index, bound, stride }) => ({ value: this.value(index), bound, stride }));
    return {
      kind: 'element',
      address: draft.operand('element', start),
      indexed: { array: draft.operand('array', array), indices: shaped },
    };
  }

  isDiscrete(node: ModelExpression): boolean {
    if (node.kind === 'variable' || node.kind === 'local') return this.#draft.isDiscrete(node);
    if (node.kind === 'switch') return this.isDiscrete(node.on);
    return ['state', 'not', 'compare', 'logic', 'inside', 'bit'].includes(node.kind);
  }

  #extreme({ name, args }: Extract<ModelExpression, { kind: 'call' }>): Value | undefined {
    if (name !== 'MIN' && name !== 'MAX') return undefined;
    const risky = args.findIndex((arg) => !surelyFinite(arg));
    if (risky >= 0 && !args.every((arg, index) => index <= risky || surelyFinite(arg))) return undefined;
    const first = Math.max(risky, 0);
    return {
      kind: name === 'MIN' ? 'quickMin' : 'quickMax',
      first: this.value(at(args, first)),
      others: args.filter((_, index) => index !== first).map((arg) => this.value(arg)),
    };
  }

  #chain(root: ModelExpression): Value {
    const links: [ChainOperator, ModelExpression][] = [];
    let node = root;
    for (; node.kind === 'logic' || (node.kind === 'arithmetic' && !isSquare(node)); node = node.left)
      links.push([node.operator, node.right]);
    return {
      kind: 'chain',
      first: this.value(node),
      rest: links.reverse().map(([operator, right]) => [operator, this.value(right)]),
    };
  }
}

function isSquare({ operator, right }: Extract<ModelExpression, { kind: 'arithmetic' }>): boolean {
  return operator === '**' && right.kind === 'number' && right.value === 2;
}
