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
  /** Its unit is that of a variable or a local, which a literal's unit gives way to. */
  readonly named: boolean;
  /** One number, variable or local. */
  readonly single: boolean;
  readonly datum: Datum;
  /** For a sum that mixes zeros: the term whose unit it should end in. */
  readonly leadingTerm: NumberValue | undefined;
  /** Its unit comes from a product, a quotient or a power, and gives way to any that was written or declared. */
  readonly isDerived: boolean;
  readonly typed: TypedNumbers;
  /** The locals in it that hold a percentage, or a value in a unit with a zero. */
  readonly locals: readonly LocalSlot[];
  /** If it has no unit: the variables and locals in it. */
  readonly unitless: readonly UnitlessPart[];
}

export interface StateValue {
  readonly type: 'state';
  readonly node: tree.Node;
  readonly formula: Formula;
  readonly states: States;
  /** For a local with no words of its own: those of the state that it was given. */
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
