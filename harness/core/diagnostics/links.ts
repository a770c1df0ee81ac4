// The diagnostics of link files and controllers.
import { defineError, defineWarning } from '../diagnostic.ts';
import { didYouMean } from '../words.ts';

export const linkSyntax = defineError('link-syntax', 'A link file is not JSON.', (cause: string) => [
  `This is not JSON: ${cause}.`,
  'JSON puts keys and texts in double quotes, and has no comments and no comma before a closing bracket.',
]);

export const linkShape = defineError(
  'link-shape',
  'A link file has an unknown key, lacks one, or gives one a value of the wrong kind.',
  (cause: string, hint: string) => [`${cause}.`, hint],
);

export const linkFileMissing = defineError(
  'link-file-missing',
  "One of a link's `files` is not in the project.",
  (path: string, cause: string) => [
    `${path} cannot be one of the controller's files: ${cause}.`,
    'Name a file within the project, by its path from the folder of the link file. If it is built, build it first.',
  ],
);

export const linkUnknownVariable = defineError(
  'link-unknown-variable',
  'A link file names a variable that the plant does not have.',
  (name: string, plant: string, nearest: string | undefined) => [
    `The plant ${plant} has no variable ${name}.`,
    didYouMean(nearest, 'Declare it in a model or in the databank.'),
  ],
);

export const linkRepeatedVariable = defineError(
  'link-repeated-variable',
  'A list of a link file names a variable twice.',
  (name: string) => [`${name} is in this list already.`, 'Take one of them out.'],
);

export const linkContinuousInterrupt = defineError(
  'link-continuous-interrupt',
  'An interrupt of a link file is not a discrete.',
  (name: string) => [
    `${name} is continuous, and only a discrete that goes ON can interrupt.`,
    'Let a model compare it with a limit, as DLM does, and list that discrete.',
  ],
);

export const linkPeriodTooShort = defineError(
  'link-period-too-short',
  "A controller's period is shorter than the cycle.",
  (every: number, cycle: number) => [
    `A period of ${every} s is shorter than the cycle of ${cycle} s.`,
    'Lengthen the period, or give the program a shorter CYCLE.',
  ],
);

export const linkPeriodRounded = defineWarning(
  'link-period-rounded',
  "A controller's period is not a whole number of cycles.",
  (every: number, rounded: number, cycle: number) => [
    `A period of ${every} s is rounded up to ${rounded} s, a whole number of cycles of ${cycle} s.`,
    'Make the period a multiple of the cycle.',
  ],
);

export const linkReadsTruth = defineWarning(
  'link-reads-truth',
  'A controller is sent a physical variable.',
  (name: string) => [
    `${name} is physical: no real controller could read it, and no sensor failure would reach this one.`,
    'Send the variable of a sensor that measures it.',
  ],
);

export const linkSetsComputed = defineWarning(
  'link-sets-computed',
  'A controller may set a variable that a model computes.',
  (name: string) => [
    `A model computes ${name}, and will overwrite what the controller sets.`,
    'Let the controller set a command that the model reads.',
  ],
);

export const linkSharedOutput = defineWarning(
  'link-shared-output',
  'Two controllers of one program may set one variable.',
  (name: string, other: string) => [
    `The controller ${other} may set ${name} too, and the later answer wins.`,
    'Give each controller a variable of its own, and let a model choose between them.',
  ],
);
