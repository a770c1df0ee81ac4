// The diagnostics of plants, systems and copies.
import { defineError } from '../../diagnostic.ts';
import { MAX_COPY_NESTING, MAX_PLANT_STATEMENTS, MAX_STATE_BYTES } from '../../limits.ts';
import { describeLocation as place, type Location } from '../../location.ts';
import { MAX_CYCLE, MIN_CYCLE } from '../../time.ts';
import { countOf, didYouMean, grouped } from '../../words.ts';
import { seconds } from './wording.ts';

export const cycleOutOfRange = defineError('cycle-range', "A plant's cycle is out of range.", (cycle: number) => [
  `A cycle of ${seconds(cycle)} is out of range: it must be from ${MIN_CYCLE} to ${seconds(MAX_CYCLE)}.`,
  'The cycle is in seconds: 50 ms is 0.05.',
]);

export const cyclesDisagree = defineError(
  'cycle-conflict',
  'Two files of one databank state different cycles.',
  (databank: string, cycle: number, other: number, otherAt: Location) => [
    `The cycle of ${databank} is ${seconds(cycle)} here, but ${seconds(other)} at ${place(otherAt)}.`,
    'Make them agree, or state the cycle in one file only.',
  ],
);

export const nameTaken = defineError(
  'duplicate-model-name',
  'A system, copy, parameter or array has the name of another.',
  (what: string, name: string, firstAt: Location) => [
    `The ${what} ${name} is already defined at ${place(firstAt)}.`,
    `Give each ${what} a name of its own.`,
  ],
);

export const unknownSystem = defineError(
  'unknown-system',
  'A `:SUBSYS` names a system that does not exist.',
  (name: string, nearest: string | undefined) => [
    `There is no system ${name} in this databank, in the project or in the shipped parts.`,
    didYouMean(nearest, `Define it with :SYS ${name}(...); the form of a copy is :SUBSYS system AS copy(arguments);`),
  ],
);

export const ambiguousSystem = defineError(
  'ambiguous-system',
  'A `:SUBSYS` names a system that is defined more than once.',
  (name: string, first: Location, second: Location) => [
    `The system ${name} is ambiguous: it is defined at ${place(first)} and at ${place(second)}.`,
    'Rename one of them.',
  ],
);

export const copiesItself = defineError(
  'recursive-copy',
  'A template copies itself, directly or through others.',
  (ring: readonly string[]) => [
    `${ring[0]} copies itself${ring.length > 1 ? `, through ${ring.slice(1).join(', then ')}` : ''}.`,
    'Such a plant would have no end. Remove one :SUBSYS of the ring.',
  ],
);

export const copiesTooDeep = defineError('copy-nesting-limit', 'Copies are nested too deeply.', (name: string) => [
  `Through this copy of ${name}, copies are nested more than ${MAX_COPY_NESTING} deep, which is the limit.`,
  'Make the inner copies from a system further out.',
]);

export const copiesTooLarge = defineError('copy-size-limit', "A plant's copies are too large.", (name: string) => [
  `With this copy of ${name}, the plant's copies pass the limit of ${grouped(MAX_PLANT_STATEMENTS)} statements in all.`,
  'Copies of copies multiply. Make fewer, or split the plant into several databanks.',
]);

export const stateTooLarge = defineError('state-limit', "A plant's state is too large.", (what: string) => [
  `With ${what}, the plant's state passes the limit of ${MAX_STATE_BYTES / 2 ** 20} MB.`,
  'Each element of an array and each cycle of a PROP delay takes 8 bytes, in each copy. Make them smaller.',
]);

export const wrongCopyArguments = defineError(
  'copy-arguments',
  'A copy has more or fewer arguments than its template has parameters.',
  (system: string, parameters: readonly string[], given: number, definedAt: Location) => [
    `${system} takes ${countOf(parameters.length, 'argument')}, but this copy gives ${given}.`,
    `It is defined as ${system}${parameters.length ? `(${parameters.join(', ')})` : ''} at ${place(definedAt)}.`,
  ],
);

export const argumentIsFormula = defineError(
  'copy-argument-kind',
  "A copy's argument is neither a variable nor a constant.",
  (text: string) => [
    `The argument of a copy must be a variable of the plant or a constant, and ${text} is neither.`,
    'Declare a variable with :INIT, assign it in a segment, and pass that.',
  ],
);

export const argumentUnfit = defineError(
  'copy-argument-use',
  "A copy's argument does not suit what the template does with the parameter.",
  (system: string, parameter: string, needed: string, given: string, usedAt: Location) => [
    `${system} needs ${needed} for its parameter ${parameter}, but ${given}.`,
    `See how it uses ${parameter} at ${place(usedAt)}, and check the order of the arguments.`,
  ],
);
