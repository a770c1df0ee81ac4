// Checks a formula, and works out its type and its unit.
import * as problem from '../../../core/diagnostics/procedures.ts';
import { remember } from '../../../core/remember.ts';
import { conversionBetween, convert } from '../../../core/units/convert.ts';
import { SECONDS, type Unit } from '../../../core/units/unit.ts';
import { ON_OFF } from '../../../core/words.ts';
import type * as tree from '../../syntax/tree.ts';
import type { Formula } from '../condition.ts';
import { report, written, type Scope } from '../scope.ts';
import { requireFinite } from './convert.ts';
import { resolveLocal, valueOfLocal } from './locals.ts';
import { checkPower, checkProduct, finishProduct } from './product.ts';
import { checkSum, finishSum } from './sum.ts';
import { newUnitless } from './unitless.ts';
import { COUPLING } from './unitless-number.ts';
import { constant, singleValue, type NumberValue, type Value } from './value.ts';
import { isVariable, readVariable, resolveVariable } from './variables.ts';
import type { Reference } from './reference.ts';
import { DIFFERENCE, differenceIn, datumOf, scaledDatum } from './datum.ts';

/** Checks a whole formula, which may be a number or a state. */
export function checkValue(scope: Scope, node: tree.Formula): Value | undefined {
  const value = checkPart(scope, node);
  const whole = value?.type === 'number' ? finishProduct(scope, value) : value;
  return whole?.type === 'number' ? finishSum(scope, whole) : whole;
}

/** Checks a part of a formula. The rest of the formula may still change its unit. */
function checkPart(scope: Scope, node: tree.Formula): Value | undefined {
  switch (node.kind) {
    case 'variable': {
      const reference = resolveVariable(scope, node);
      return reference && variableValue(scope, node, reference, readVariable(scope, node, reference));
    }
    case 'local':
      return localValue(scope, node);
    case 'number':
      return literalValue(scope, node, node.parts);
    case 'countdown':
      return singleValue(node, constant(node.seconds), SECONDS);
    case 'negate':
    case 'abs': {
      const operand = asNumber(scope, checkPart(scope, node.operand));
      return operand && signed(node, operand);
    }
    case 'arithmetic': {
      const [left, right] = [
        asNumber(scope, checkPart(scope, node.left)),
        asNumber(scope, checkPart(scope, node.right)),
      ];
      return left && right && checkOperation(scope, node, left, right);
    }
    default:
      return node satisfies never;
  }
}

function signed(node: tree.Node & { kind: 'negate' | 'abs' }, operand: NumberValue): NumberValue {
  const { formula, datum, single } = operand;
  const isAbs = node.kind === 'abs';
  // The sign of `-40 DEGC` is part of the one value.
  if (formula.kind === 'number')
    return { ...operand, node, formula: constant(isAbs ? Math.abs(formula.value) : -formula.value) };
  // ABS makes sense only for a deviation, so `ABS(<T> - 20 DEGC)` is a difference.
  const isDeviation =
    isAbs && datum.zeroUnit && datum.weights.includes(DIFFERENCE) && (!single || datum.looksLike === DIFFERENCE);
  return {
    ...operand,
    node,
    formula: { kind: node.kind, operand: formula },
    single: false,
    datum: isDeviation ? differenceIn(datum.zeroUnit) : scaledDatum(datum, isAbs ? NaN : -1),
  };
}

function checkOperation(
  scope: Scope,
  node: Extract<tree.Formula, { kind: 'arithmetic' }>,
  left: NumberValue,
  right: NumberValue,
): NumberValue | undefined {
  const { operator } = node;
  if (operator === '*' || operator === '/') return checkProduct(scope, node, left, operator, right);
  const [a, b] = [finishProduct(scope, left), finishProduct(scope, right)];
  if (!a || !b) return undefined;
  return operator === '**' ? checkPower(scope, node, a, b) : checkSum(scope, node, a, operator, b);
}

export function checkNumber(scope: Scope, node: tree.Value, hint?: string): NumberValue | undefined {
  if (node.kind === 'word') return report(scope, problem.strayWord(node.at, node.name, bracketed(scope, node.name)));
  return asNumber(scope, checkValue(scope, node), hint);
}

export function asNumber(scope: Scope, value: Value | undefined, hint?: string): NumberValue | undefined {
  if (value?.type !== 'state') return value;
  return report(scope, problem.notANumber(value.node.at, written(scope, value.node), hint));
}

function variableValue(scope: Scope, node: tree.Node, reference: Reference, formula: Formula): Value {
  if (reference.type === 'C') return continuousValue(scope, node, reference, formula);
  const states = (reference.kind === 'plant' ? reference.variable.states : undefined) ?? ON_OFF;
  return { type: 'state', node, formula, states };
}

export function continuousValue(scope: Scope, node: tree.Node, reference: Reference, formula: Formula): NumberValue {
  const { name, unit } = reference;
  if (unit) return { ...singleValue(node, formula, unit), named: true, datum: datumOf(unit, true) };
  const copied = reference.kind === 'plant' ? reference.variable.copiedUnit : undefined;
  const number = remember(scope.plant.unitless, name, () =>
    newUnitless(scope, `<${name}>`, copied === undefined ? undefined : scope.session.unit(copied)),
  );
  return { ...singleValue(node, formula, undefined), unitless: [{ number, coupling: COUPLING.exact, at: node.at }] };
}

function localValue(scope: Scope, node: tree.Local): Value | undefined {
  const slot = resolveLocal(scope, node);
  if (!slot) return undefined;
  slot.awaitsUnit = false;
  if (slot.type === 'number') return valueOfLocal(node, slot);
  const formula: Formula = { kind: 'local', local: slot.index };
  return { type: 'state', node, formula, states: slot.states ?? ON_OFF, givenStates: slot.givenStates };
}

/** Checks a typed number. One with several parts, such as `4 MIN 58 SEC`, is a time in the unit of its last part. */
function literalValue(
  scope: Scope,
  node: tree.Node,
  [first, ...rest]: readonly [tree.Amount, ...tree.Amount[]],
): NumberValue | undefined {
  const unitOf = (part: tree.Amount): Unit | undefined => part.unit && scope.session.unit(part.unit.name);
  let [total, unit] = [first.value, unitOf(first)];
  for (const part of rest) {
    const next = unitOf(part);
    const down = unit && next && conversionBetween(next, SECONDS) && conversionBetween(unit, next);
    if (!down || down.factor <= 1) return report(scope, problem.badTimeSum(node.at, written(scope, node)));
    [total, unit] = [convert(total, down) + part.value, next];
  }
  const formula = requireFinite(scope, { node }, constant(total));
  return formula && singleValue(node, formula, unit);
}

function bracketed(scope: Scope, word: string): string | undefined {
  if (scope.locals.has(word)) return `(${word})`;
  return isVariable(scope, word) ? `<${word}>` : undefined;
}
