// Proves that an expression cannot be NaN or infinite. Every stored value is finite, because storing any other traps.
import type { ModelExpression, ModelFunction } from '../check/plant.ts';

const FINITE_IF_ARGUMENTS_ARE = new Set<ModelFunction>([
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
const MAX_DEPTH = 8;

/** True if the value is finite whatever it reads. False says only that this could not be shown. */
export function surelyFinite(expression: ModelExpression, depth = 0): boolean {
  const finite = (operand: ModelExpression) => depth < MAX_DEPTH && surelyFinite(operand, depth + 1);
  switch (expression.kind) {
    case 'number':
      return Number.isFinite(expression.value);
    case 'negate':
      return finite(expression.operand);
    case 'switch':
      return finite(expression.on) && finite(expression.off);
    case 'call':
      return FINITE_IF_ARGUMENTS_ARE.has(expression.name) && expression.args.every(finite);
    case 'lookup':
      return false;
    case 'arithmetic': {
      const { operator, left, right } = expression;
      if (operator === '**') return false;
      if (operator === '/') return right.kind === 'number' && Math.abs(right.value) >= 1 && finite(left);
      const harmless = (term: ModelExpression) =>
        term.kind === 'number' && Math.abs(term.value) <= (operator === '*' ? 1 : NEGLIGIBLE_TERM);
      return (harmless(right) && finite(left)) || (harmless(left) && finite(right));
    }
    case 'variable':
    case 'local':
    case 'element':
    case 'state':
    case 'not':
    case 'compare':
    case 'logic':
    case 'inside':
    case 'bit':
      return true;
  }
}
