// The diagnostics of FMUs and their link files.
import { defineError } from '../diagnostic.ts';
import { didYouMean } from '../words.ts';

export const fmuUnreadable = defineError(
  'fmu-unreadable',
  'An FMU is missing, damaged, too large, or not for co-simulation under FMI 2 or 3.',
  (path: string, cause: string) => [
    `The FMU ${path} cannot be used: ${cause}.`,
    'Export it for co-simulation under FMI 2 or 3, and keep the file within the project.',
  ],
);

export const fmuUnknownPlant = defineError(
  'fmu-unknown-plant',
  "An FMU's link file names a plant that the project does not have.",
  (plant: string, nearest: string | undefined) => [
    `The FMU is to be a part of ${plant}, but there is no such plant.`,
    didYouMean(nearest, `Add a model file with DATABANK ${plant}; and one system, which may be empty.`),
  ],
);

export const fmuOfOtherPlant = defineError(
  'fmu-of-other-plant',
  'A program attaches an FMU that is a part of another plant.',
  (name: string, plant: string) => [
    `The FMU ${name} is no part of the plant ${plant}.`,
    'USE the plant that its link file names.',
  ],
);

export const fmuUnknownVariable = defineError(
  'fmu-unknown-variable',
  'A link file names an input, parameter or output that its FMU does not have.',
  (name: string, list: string, nearest: string | undefined) => [
    `The FMU has no number or Boolean ${JSON.stringify(name)} that can be one of its ${list}.`,
    didYouMean(nearest, "Write the name as the FMU's modelDescription.xml has it, in the same letter case."),
  ],
);

export const fmuUnlisted = defineError(
  'fmu-unlisted',
  'A variable is named after one of an FMU, but the link file does not join them, and no model does its work.',
  (name: string, theirs: string, list: string) => [
    `${name} is not joined to the FMU's ${JSON.stringify(theirs)}, so it would ${list === 'outputs' ? 'never change' : 'have no effect'}.`,
    `Add ${JSON.stringify(theirs)}: "${name}" to "${list}", or else remove or rename ${name}.`,
  ],
);

export const fmuWrongType = defineError(
  'fmu-wrong-type',
  'A discrete is joined to a number of an FMU, or a continuous variable to a Boolean.',
  (name: string, theirs: string, isBoolean: boolean) => [
    `${name} is ${isBoolean ? 'continuous' : 'discrete'}, but the FMU's ${theirs} is a ${isBoolean ? 'Boolean' : 'number'}.`,
    `Give it the type ${isBoolean ? 'D' : 'C'}, and let a model make the other from it.`,
  ],
);

export const fmuWrongUnit = defineError(
  'fmu-wrong-unit',
  'A variable is joined to one of an FMU that has another unit.',
  (name: string, unit: string, theirs: string, written: string, meant: string, areKnown: boolean) => [
    `${name} is in ${unit}, but the FMU's ${theirs} is in ${JSON.stringify(written)}, which is ${meant} here.`,
    areKnown
      ? `Nothing is converted on the way, so declare it in ${meant}, and convert its range and failure modes.`
      : `Declare it in ${meant}. If the two are one unit, add "units": {${JSON.stringify(written)}: ${JSON.stringify(unit)}} to the link file.`,
  ],
);

export const fmuOutputComputed = defineError(
  'fmu-output-computed',
  'An output of an FMU goes to a variable that something else computes too.',
  (name: string) => [
    `${name} is computed already, by a model or by another output.`,
    'Give the output a variable of its own.',
  ],
);

export const fmuStartsDisagree = defineError(
  'fmu-starts-disagree',
  'A variable with no initial value feeds an FMU that has no start value for it, or has two.',
  (name: string) => [
    `${name} has no initial value, and the FMU gives no single finite start value for it.`,
    'Give it an initial value, in the databank or in an :INIT.',
  ],
);

export const fmuStepMisfit = defineError(
  'fmu-step-misfit',
  "The cycle is not a whole number of an FMU's fixed steps.",
  (step: number, cycle: number) => [
    `The cycle of ${cycle} s is not a whole number of the FMU's steps of ${step} s.`,
    'Give the plant or the program a cycle that is.',
  ],
);
