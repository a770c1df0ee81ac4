// Defines a checked value: a formula, with all that is known about its type and unit.
import type { Unit } from '../../../core/units/unit.ts';
import type * as tree from '../../syntax/tree.ts';
import type { Formula } from '../condition.ts';
import type { LocalSlot, States } from './slot.ts';
import { NO_NUMBERS, type TypedNumbers } from './typed-numbers.ts';
import type { UnitlessPart } from './unitless-number.ts';
import { datumOf, type Datum } from './datum.ts';

/** Stands in for a part that has an error. A program with an error never runs. */
export const PLACEHOLDER: Formula = { kind: 'number', value: 0 };

export interface NumberValue {
  readonly type: 'number';
  readonly node: tree.Node;
  readonly formula: Formula;
  readonly unit: Unit | undefined;
  /** Its unit is that of a variable or a local. A typed number beside it is converted to that unit. */
  readonly named: boolean;
  /** It is one number, variable or local, with no operator. */
  readonly single: boolean;
  readonly datum: Datum;
  /** A sum that mixes zeros is finally converted to the unit of this term. */
  readonly leadingTerm: NumberValue | undefined;
  /**
   * Its unit comes from a product, a quotient or a power. It is converted to any unit beside it that was written or
   * declared.
   */
  readonly isDerived: boolean;
  readonly typed: TypedNumbers;
  /** The locals in it that hold a percentage, or a value in a unit with a zero. */
  readonly locals: readonly LocalSlot[];
  /** If it has no unit, these are the variables and locals in it. */
  readonly unitless: readonly UnitlessPart[];
}

export interface StateValue {
  readonly type: 'state';
  readonly node: tree.Node;
  readonly formula: Formula;
  readonly states: States;
  /** A local with no words of its own has those of the state that it was given. */
  readonly givenStates?: States | undefined;
}

export type Value = NumberValue | StateValue;

export function singleValue(node: tree.Node, formula: Formula, unit: Unit | undefined): NumberValue {
  const named = unit !== undefined && formula.kind !== 'number';
  const typed = !unit && formula.kind === 'number' ? { ...NO_NUMBERS, factors: [formula.value] } : NO_NUMBERS;
  const datum = datumOf(unit, named);
  const plain = { single: true, leadingTerm: undefined, isDerived: false, locals: [], unitless: [] };
  return { type: 'number', node, formula, unit, named, datum, typed, ...plain };
}

export function localsOf(left: Pick<NumberValue, 'locals'>, right: Pick<NumberValue, 'locals'>): readonly LocalSlot[] {
  return right.locals.length === 0 ? left.locals : [...new Set([...left.locals, ...right.locals])];
}

/** Adding 0 turns -0 into 0. */
export function constant(value: number): Formula {
  return { kind: 'number', value: value + 0 };
}

export function constantOf(formula: Formula | undefined): number | undefined {
  return formula?.kind === 'number' ? formula.value : undefined;
}

type Operator = Extract<Formula, { kind: 'arithmetic' }>['operator'];

const OPERATIONS: Record<Operator, (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
  '**': (left, right) => left ** right,
};

/** Works out an operation on two constants at once, so that limits and durations can be checked. */
export function arithmetic(left: Formula, operator: Operator, right: Formula): Formula {
  return left.kind === 'number' && right.kind === 'number'
    ? constant(OPERATIONS[operator](left.value, right.value))
    : { kind: 'arithmetic', operator, left, right };
}
