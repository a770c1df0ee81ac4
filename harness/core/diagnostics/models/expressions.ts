// The diagnostics of a model's expressions and units.
import { defineError } from '../../diagnostic.ts';
import { describeLocation as place, type Location } from '../../location.ts';
import { didYouMean } from '../../words.ts';
import { TYPE, type ValueType } from './wording.ts';

export const mixedTypes = defineError(
  'mixed-types',
  'A discrete stands where a continuous value is needed, or the other way round.',
  (text: string, found: ValueType, user: string, rewrite: string) => [
    `Mixed types: ${text} is ${TYPE[found]}, but ${user} needs a ${TYPE[found === 'C' ? 'D' : 'C']} value.`,
    rewrite,
  ],
);

export const unknownFunction = defineError(
  'unknown-function',
  'An expression calls a function that does not exist.',
  (name: string, nearest: string | undefined, known: readonly string[]) => [
    `There is no function ${name}.`,
    didYouMean(nearest, `The functions are ${known.join(', ')}.`),
  ],
);

export const wrongArguments = defineError(
  'model-arguments',
  'A function or a `CALL` has the wrong number or kind of arguments.',
  (routine: string, problem: string, form: string) => [`${routine} ${problem}.`, `Its form is ${form}.`],
);

export const notConstant = defineError(
  'not-constant',
  'Something that must be known before the run is not a constant number.',
  (what: string, text: string) => [
    `${what} must be a constant number, and ${text} is not one.`,
    'Write a number. In a template, a parameter whose argument is a number will do too.',
  ],
);

export const constantOutOfRange = defineError(
  'constant-range',
  'A bound, count, bit or time is out of its range.',
  (what: string, value: number, range: string, advice: string) => [`${what} must be ${range}, not ${value}.`, advice],
);

export const tableNotRising = defineError(
  'lookup-order',
  'The `x` values of a `LOOKUP` do not rise.',
  (x: number, previous: number) => [
    `The x values of LOOKUP must rise, but ${x} follows ${previous}.`,
    'The table is pairs, x1, y1, x2, y2, ..., in rising order of x.',
  ],
);

export const limitsCrossed = defineError(
  'low-above-high',
  'The `LOW` of an `INTGRL` is above its `HI`.',
  (low: number, high: number) => [`LOW (${low}) is above HI (${high}).`, 'Swap the two limits, or correct one.'],
);

export const emptyRange = defineError(
  'empty-range',
  'The low limit of a `DLM` or `CLAMP` is above its high limit.',
  (routine: string, low: number, high: number) => [
    `The low limit of ${routine} (${low}) is above its high limit (${high}), so no value is between them.`,
    'The result would be the same whatever the value did. Put the low limit first.',
  ],
);

/** A variable that has a unit. `through` is the one with none that stands for it. */
export interface Measured {
  readonly name: string;
  readonly unit: string;
  readonly through?: string | undefined;
}

const JOINING = { copies: 'to', adds: 'to', compares: 'with', integrates: 'for' } as const;
export type Verb = keyof typeof JOINING;

const measured = ({ name, unit, through }: Measured) => `${name} (${unit}${through ? `, by way of ${through}` : ''})`;

export const unitsMixed = defineError(
  'model-units',
  'A model copies, adds or compares two variables whose units differ in scale or zero, or integrates a rate that is not per second.',
  (verb: Verb, from: Measured, to: Measured, rewrite: string, template: Location | undefined) => [
    `${template ? `In this copy, the statement at ${place(template)}` : 'This statement'} ${verb} ${measured(from)} ${JOINING[verb]} ${measured(to)} as if they were in one unit.`,
    `A model converts nothing, so a check could pass on a number in the wrong unit. Convert it, as in ${rewrite}, or correct a declared unit.`,
  ],
);

export const argumentUnit = defineError(
  'argument-unit',
  'An argument is not in the unit that the template or part declares for its parameter.',
  (argument: Measured, parameter: Measured, rewrite: string | undefined) => [
    `${measured(argument)} is passed for ${measured(parameter)}.`,
    `A model converts nothing, so a check could pass on a number in the wrong unit. Pass a variable in ${parameter.unit}${rewrite ? `, which a segment computes as ${rewrite}` : ''}, or correct a declared unit.`,
  ],
);
