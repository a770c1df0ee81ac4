// The diagnostics of the failure modes that a model or a databank declares.
import { defineError, defineWarning } from '../../diagnostic.ts';

export const badFailureMode = defineError(
  'bad-failure-mode',
  'A declared failure mode does not suit its variable, or one of its ranges runs backward.',
  (name: string, words: string, problem: string, hint: string) => [
    `${name} cannot have the failure mode "${words}": ${problem}.`,
    hint,
  ],
);

export const failureOfConstant = defineWarning(
  'failure-of-constant',
  'A part declares a failure mode of a parameter, and a copy gives that parameter a constant.',
  (system: string, parameter: string, words: string) => [
    `${system} declares the failure mode "${words}" of ${parameter}, but a constant cannot fail, so no campaign tries it in this copy.`,
    'Pass a variable that has this initial value.',
  ],
);
