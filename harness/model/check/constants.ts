// Works out the constants of a model, such as delays, bounds and the arguments of copies.
import { calculate } from '../../core/arithmetic.ts';
import { constantOutOfRange, notConstant } from '../../core/diagnostics/models.ts';
import type { Expression } from '../syntax/tree.ts';
import { UNKNOWN, type Constant, type Instance, type Unknown } from './instance.ts';
import { show } from './show.ts';
import { isArithmetic } from './walk.ts';

/** The discrete constant `ON`. */
export const ON = { kind: 'state', on: true } as const;
/** The discrete constant `OFF`. */
export const OFF = { kind: 'state', on: false } as const;

/** Gives the constant for the name `ON` or `OFF`, and undefined for any other. */
export function stateNamed(name: string): Constant | undefined {
  return name === 'ON' ? ON : name === 'OFF' ? OFF : undefined;
}

/** Gives the value of a number, `ON`, `OFF`, a constant parameter, or arithmetic on those, and otherwise undefined. */
export function constantOf(expression: Expression, instance: Instance): Constant | Unknown | undefined {
  switch (expression.kind) {
    case 'number':
      return { kind: 'number', value: expression.value };
    case 'name': {
      const value = instance.binding(expression.name)?.value ?? stateNamed(expression.name);
      return value?.kind === 'name' ? undefined : value;
    }
    case 'negate': {
      const operand = constantOf(expression.operand, instance);
      if (operand?.kind === 'number') return { kind: 'number', value: -operand.value };
      return operand?.kind === 'state' ? (operand.on ? OFF : ON) : operand;
    }
    case 'binary':
      return constantChain(expression, instance);
    case 'element':
    case 'function':
      return undefined;
  }
}

function constantChain(first: Expression, instance: Instance): Constant | Unknown | undefined {
  const chain = [];
  for (; first.kind === 'binary'; first = first.left) chain.push(first);
  let left = constantOf(first, instance);
  for (const { operator, right: operand } of chain.reverse()) {
    const right = constantOf(operand, instance);
    if (!left || !right || left.kind === 'state' || right.kind === 'state' || !isArithmetic(operator)) return undefined;
    if (left.kind === 'unknown' || right.kind === 'unknown') left = UNKNOWN;
    else left = { kind: 'number', value: calculate(operator, left.value, right.value) };
  }
  return left?.kind === 'number' && !Number.isFinite(left.value) ? undefined : left;
}

/** The numbers that are allowed somewhere, and the words that a message uses for them. */
export interface Range {
  readonly holds: (value: number) => boolean;
  readonly words: string;
  readonly advice: string;
}

/** The whole numbers from `least` to `most`. */
export function wholeNumbers(least: number, most: number, advice: string): Range {
  const words = most === Infinity ? `a whole number from ${least} up` : `a whole number from ${least} to ${most}`;
  return { holds: (value) => Number.isInteger(value) && value >= least && value <= most, words, advice };
}

/** The range of a delay, which may be 0. */
export const DELAY: Range = { holds: (time) => time >= 0, words: '0 or more', advice: 'A delay of 0 assigns at once.' };
/** The range of a time that must be above 0. */
export const SOME_TIME: Range = {
  holds: (time) => time > 0,
  words: 'at least one cycle',
  advice: 'Give a time in seconds, such as 0.1.',
};

/** Gives the value of a constant number in the range. For anything else it reports an error, and gives undefined. */
export function requireNumber(
  expression: Expression,
  instance: Instance,
  what: string,
  range?: Range,
): number | undefined {
  const constant = constantOf(expression, instance);
  if (constant?.kind === 'unknown') return undefined;
  const blame = (needed: string, given: string) =>
    expression.kind === 'name' && instance.blameArgument(expression, needed, given);

  if (constant?.kind !== 'number') {
    if (!blame('a constant number', constant ? 'discrete' : 'a variable')) {
      instance.complain(notConstant(expression.at, what, show(expression)));
    }
    return undefined;
  }
  if (!range || range.holds(constant.value)) return constant.value;
  if (!blame(range.words, 'not that')) {
    instance.complain(constantOutOfRange(expression.at, what, constant.value, range.words, range.advice));
  }
  return undefined;
}
