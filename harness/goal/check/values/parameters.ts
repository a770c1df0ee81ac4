// Passes what is known about a numeric argument to its parameter.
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

/** Returns a key for an argument. Calls whose arguments have equal keys can share one copy of a program. */
export function describeArgument(argument: NumberValue): string {
  const { unit, unitless } = argument;
  // A copy's use of a number with no unit constrains the caller's own local, so callers with different locals need
  // different copies.
  if (!unit) return `number ${unitless.map(({ number, coupling }) => `${number.id}:${coupling}`).join()}`;
  const { datum, ...rest } = asStored(argument);
  return JSON.stringify([unit.name, unit.inCapitals, datum.zeroUnit?.name, datum.weights, datum.looksLike, rest]);
}
