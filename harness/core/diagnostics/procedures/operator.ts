// The diagnostics of operator steps and their slips.
import { defineError } from '../../diagnostic.ts';

export const unknownOperatorStep = defineError(
  'unknown-operator-step',
  'A slip, an answer or an ACCEPT names an operator step that the run does not have.',
  (name: string, meant: string | undefined) => [
    `Neither this program nor any that it performs has an operator step (${name}).`,
    meant ? `Did you mean (${meant})?` : 'Use the name of a CONFIRM or a DIRECT, or the local of an ENTER.',
  ],
);

export const stepNameReused = defineError(
  'step-name-reused',
  'Operator steps of different kinds have the same name.',
  (name: string, verb: string, place: string) => [
    `(${name}) is already the name of the ${verb} at ${place}.`,
    'Rename one of them, so that a slip or an answer can tell them apart.',
  ],
);

export const stepInJudgement = defineError('step-in-finally', 'An operator step stands under FINALLY.', () => [
  "FINALLY judges the plant, and a person's word may be wrong.",
  'Write FINALLY VERIFY for what must be true. An operator step belongs in the procedure, or under ON SCRUB.',
]);

export const judgesEntry = defineError(
  'judges-entry',
  'ALWAYS or FINALLY reads a value that the operator enters, and the test may make that entry wrong.',
  (local: string, step: string) => [
    `The check reads (${local}), which a slip at (${step}) may make wrong, and that can hide the hazard.`,
    'Judge the physical variable against a limit that does not come from the operator.',
  ],
);

export const impossibleSlip = defineError(
  'impossible-slip',
  'A slip or an answer does not suit its operator step.',
  (cause: string, hint: string) => [`${cause}.`, hint],
);

export const noSlips = defineError('no-slips', 'MAY FAIL OPERATOR selects nothing.', () => [
  'MAY FAIL OPERATOR has no slip to try here.',
  'The campaign must perform a CONFIRM, an ENTER or a DIRECT that is not excepted.',
]);

export const answerOutsideTest = defineError(
  'answer-outside-test',
  'ANSWER or OPERATOR IS stands outside a test file.',
  (words: string) => [
    `${words} decides for the operator, so a procedure cannot have it.`,
    'Move it to a *.test.goal file.',
  ],
);
