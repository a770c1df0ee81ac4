// Walks the values of the IR.
import type { Value } from './ir.ts';

function partsOf(value: Value): readonly Value[] {
  switch (value.kind) {
    case 'cell':
    case 'number':
    case 'literal':
    case 'state':
    case 'clock':
      return [];
    case 'element':
      return value.indexed?.indices.map((index) => index.value) ?? [];
    case 'negate':
    case 'not':
    case 'square':
    case 'likely':
    case 'conservative':
      return [value.operand];
    case 'chain':
      return [value.first, ...value.rest.map(([, operand]) => operand)];
    case 'compare':
      return [value.left, value.right];
    case 'switch':
      return [value.test, value.on, value.off];
    case 'call':
      return value.args;
    case 'pseudoMin':
    case 'pseudoMax':
      return [value.first, ...value.others];
    case 'lookup':
      return [value.x];
    case 'limit':
    case 'inside':
      return [value.x, value.low, value.high].filter((part) => part !== undefined);
    case 'bit':
      return [value.bit, value.word];
  }
}

/** Says whether the value itself, or any part of it however deep, passes the test. */
export function hasPart(value: Value, test: (part: Value) => boolean): boolean {
  return test(value) || partsOf(value).some((part) => hasPart(part, test));
}
