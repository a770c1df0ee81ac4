import type { ModelFunction } from '../check/plant.ts';
import type { Value } from './shape.ts';

export const isBitwise = (name: ModelFunction): name is 'BAND' | 'BOR' | 'BXOR' =>
  name === 'BAND' || name === 'BOR' || name === 'BXOR';

/** Whether WebAssembly computes it with no call to the host. */
export const isInstruction = (name: ModelFunction): name is 'CLAMP' | 'ABS' | 'SQRT' | 'INT' | 'MIN' | 'MAX' =>
  ['CLAMP', 'ABS', 'SQRT', 'INT', 'MIN', 'MAX'].includes(name);

function partsOf(value: Value): readonly Value[] {
  switch (value.kind) {
    case 'cell':
    case 'number':
    case 'state':
      return [];
    case 'element':
      return value.indexed?.indices.map((index) => index.value) ?? [];
    case 'negate':
    case 'not':
    case 'square':
      return [value.operand];
    case 'chain':
      return [value.first, ...value.rest.map(([, operand]) => operand)];
    case 'compare':
      return [value.left, value.right];
    case 'switch':
      return [value.test, value.on, value.off];
    case 'call':
      return value.args;
    case 'quickMin':
    case 'quickMax':
      return [value.first, ...value.others];
    case 'lookup':
      return [value.x];
    case 'inside':
      return [value.x, value.low, value.high];
    case 'bit':
      return [value.bit, value.word];
  }
}

/** Whether the value itself, or any part of it however deep, passes the test. */
export function hasPart(value: Value, test: (part: Value) => boolean): boolean {
  return test(value) || partsOf(value).some((part) => hasPart(part, test));
}
