import type * as tree from '../../syntax/tree.ts';
import type { Scope } from '../scope.ts';
import { takeAsItIs } from './convert.ts';
import { asStored } from './contents.ts';
import { addLocal, valueOfLocal } from './locals.ts';
import type { NumberValue } from './value.ts';

/** Declares an `(X)` parameter that is given a number. */
export function addParameter(scope: Scope, parameter: tree.Local, argument: NumberValue): void {
  const slot = addLocal(scope, parameter, 'number', argument.unit, asStored(argument));
  if (slot && !argument.unit) takeAsItIs(scope, valueOfLocal(parameter, slot), argument);
}

/** Arguments with one description can share one copy of a program. */
export function describeArgument(argument: NumberValue): string {
  const { unit, unitless } = argument;
  // What a copy does with a number that has no unit tells the unit of the caller's, so it cannot serve another's.
  if (!unit) return `number ${unitless.map(({ number, coupling }) => `${number.id}:${coupling}`).join()}`;
  const { datum, ...rest } = asStored(argument);
  return JSON.stringify([unit.name, unit.inCapitals, datum.zeroUnit?.name, datum.weights, datum.looksLike, rest]);
}
