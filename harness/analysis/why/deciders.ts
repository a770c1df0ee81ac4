// Finds which inputs of an expression decided its value. A branch that was not taken decided nothing, and neither did an
// operand that a zero or an OFF has masked. What each operator means is in model/evaluate.ts.
import type { Element, ModelExpression, Scalar } from '../../model/check/plant.ts';
import type { VariableId } from '../../model/check/variable.ts';
import { operandsOf } from '../../model/check/walk.ts';
import { evaluate, type Operation } from '../../model/evaluate.ts';

/** A value, and the variables that decided it. The value is NaN where it rests on state that no trace shows. */
export interface Decided {
  readonly value: number;
  readonly by: readonly VariableId[];
}

export type Reader = (place: Scalar | Element) => Decided;

export const UNKNOWN: Decided = { value: NaN, by: [] };

export function decidedBy(value: number, parts: readonly Decided[]): Decided {
  return { value, by: [...new Set(parts.flatMap(({ by }) => by))] };
}

export function decide(expression: ModelExpression, read: Reader): Decided {
  if (expression.kind === 'variable' || expression.kind === 'local' || expression.kind === 'element')
    return read(expression);
  const operands = operandsOf(expression).map((operand) => decide(operand, read));
  const value = evaluate(
    expression,
    operands.map((operand) => operand.value),
  );
  return attribute(expression, operands, value);
}

/** Picks the operands that account for `value`. */
function attribute(operation: Operation, operands: readonly Decided[], value: number): Decided {
  const [first = UNKNOWN, second = UNKNOWN, third = UNKNOWN] = operands;
  switch (operation.kind) {
    case 'number':
    case 'state':
    case 'negate':
    case 'not':
    case 'lookup':
      return decidedBy(value, operands);
    case 'arithmetic': {
      const factors = operation.operator === '*' ? operands : operation.operator === '/' ? [first] : [];
      return dominated(0, factors) ?? decidedBy(value, operands);
    }
    case 'compare':
      return stateOf(value, operands);
    case 'logic':
      if (operation.operator === 'and') return dominated(0, operands) ?? stateOf(value, operands);
      if (operation.operator === 'or') return dominated(1, operands) ?? stateOf(value, operands);
      return stateOf(value, operands);
    case 'switch':
      return Number.isNaN(first.value)
        ? decidedBy(NaN, operands)
        : decidedBy(value, [first, first.value ? second : third]);
    case 'call': {
      if (operation.name === 'CLAMP') {
        const limits = [second, third].filter((limit) => limit.value === value);
        return decidedBy(isKnown(operands) ? value : NaN, [first, ...limits]);
      }
      // A constant that wins, as in MAX(P, 0), wins because of the others.
      const winner = operation.name === 'MIN' || operation.name === 'MAX' ? dominated(value, operands) : undefined;
      return winner?.by.length ? winner : decidedBy(value, operands);
    }
    case 'inside':
      if (first.value < second.value) return stateOf(value, [first, second]);
      return stateOf(value, first.value > third.value ? [first, third] : operands);
    case 'bit':
      return stateOf(value, [second, first]);
  }
}

function isKnown(parts: readonly Decided[]): boolean {
  return parts.every(({ value }) => !Number.isNaN(value));
}

/** A state that is worked out from an unknown is unknown too. */
function stateOf(value: number, parts: readonly Decided[]): Decided {
  return decidedBy(isKnown(parts) ? value : NaN, parts);
}

/** Operands that have `value` settle the result by themselves, as a zero does in a product. */
function dominated(value: number, operands: readonly Decided[]): Decided | undefined {
  const dominant = operands.filter((operand) => operand.value === value);
  return dominant.length > 0 ? decidedBy(value, dominant) : undefined;
}
