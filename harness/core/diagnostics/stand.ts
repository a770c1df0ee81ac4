// The diagnostics of `goal run --on`.
import { defineError, defineWarning } from '../diagnostic.ts';

export const notForStand = defineError(
  'not-for-stand',
  'A program that is to run on a stand injects failures, acts on the truth, or does something else that needs a simulation.',
  (what: string, cause: string) => [
    `${what} cannot run on a real stand: ${cause}.`,
    'Run the procedure itself, and keep this in the tests that perform it.',
  ],
);

export const notOnDevice = defineError(
  'not-on-device',
  'A program that is to run on a stand reads or sets a variable that the device does not offer for that.',
  (name: string, verb: string, cause: string) => [
    `${name} cannot be ${verb} on the device: ${cause}.`,
    "Check its role, and its cell in the databank's column modbus.",
  ],
);

export const uncheckedOnStand = defineWarning(
  'unchecked-on-stand',
  'A check of the truth cannot be made on a stand, so the run there cannot end `go`.',
  (text: string, name: string) => [
    `${text} is not checked on the stand, since no device can tell ${name}. So this run cannot end go.`,
    'Move the check to the tests that perform this procedure, or make it on a sensor.',
  ],
);

export const noSafing = defineWarning('no-safing', 'A program that commands a stand has no `ON SCRUB`.', () => [
  'This program has no ON SCRUB, so whatever stops it leaves the stand as it is.',
  'Before its first command, add an ON SCRUB that makes the stand safe.',
]);
