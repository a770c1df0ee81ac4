import type { Unit } from '../../../core/units/unit.ts';
import type * as tree from '../../syntax/tree.ts';
import type { Formula } from '../condition.ts';
import type { LocalSlot } from '../scope.ts';
import type { UnitlessPart } from './unitless.ts';
import { footingOf, type Footing } from './zeros.ts';

export type States = readonly [on: string, off: string];

/** Stands in for a part that has an error. A program with an error never runs. */
export const PLACEHOLDER: Formula = { kind: 'number', value: 0 };

/** The typed numbers that have gone into a value. Any of them may be a conversion that was made by hand. */
export interface TypedNumbers {
  /** The plain numbers that it has been multiplied by. */
  readonly factors: readonly number[];
  /** Those that it may have been multiplied by, depending on what a local holds at the time. */
  readonly possibleFactors: readonly number[];
  /** The amounts that may have been added to it, in SI. They are kept only in a unit with a zero. */
  readonly terms: readonly number[];
}

export const NO_NUMBERS: TypedNumbers = { factors: [], possibleFactors: [], terms: [] };

export interface NumberValue {
  readonly type: 'number';
  readonly node: tree.Node;
  readonly formula: Formula;
  readonly unit: Unit | undefined;
  /** Its unit is that of a variable or a local, which a literal's unit gives way to. */
  readonly named: boolean;
  /** One number, variable or local. */
  readonly single: boolean;
  readonly footing: Footing;
  /** For a sum that mixes zeros: the term whose unit it should end in. */
  readonly home: NumberValue | undefined;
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
  const footing = footingOf(unit, named);
  const plain = { single: true, home: undefined, isDerived: false, locals: [], unitless: [] };
  return { type: 'number', node, formula, unit, named, footing, typed, ...plain };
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
