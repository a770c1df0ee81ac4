// The diagnostics of programs, names and labels in procedures.
import { defineError, defineWarning } from '../../diagnostic.ts';
import { countOf, didYouMean } from '../../words.ts';

// Programs

export const unknownProgram = defineError(
  'unknown-program',
  'A program is named that neither the file nor the project has.',
  (name: string, place: string, suggestion: string | undefined) => [
    `There is no program (${name}) in ${place}.`,
    didYouMean(suggestion && `(${suggestion})`, `Define it with BEGIN PROGRAM (${name}); or correct the name.`),
  ],
);

export const ambiguousProgram = defineError(
  'ambiguous-program',
  'A performed program is not in the same file, and several other files have one of that name.',
  (name: string, places: string) => [
    `Several programs are named (${name}): ${places}.`,
    'Rename all but one, or move the one that you mean into this file.',
  ],
);

export const hidesProgram = defineError(
  'hides-program',
  'A program in a test file has the name of one outside the test files.',
  (name: string, place: string) => [
    `This (${name}) hides the one at ${place}, so the tests of this file could pass without running the real procedure.`,
    'Rename this one, or remove it so that PERFORM finds the real one.',
  ],
);

export const duplicateProgram = defineError(
  'duplicate-program',
  'A file has two programs of one name.',
  (name: string, line: number) => [
    `This file already has a program (${name}), on line ${line}.`,
    'Rename one of them.',
  ],
);

export const nothingToRun = defineError(
  'nothing-to-run',
  'A file that is run has no PROGRAM without parameters.',
  () => [
    'This file has no PROGRAM without parameters, so there is nothing to run.',
    'Name the subroutine to run, or write a program that performs it.',
  ],
);

export const runWithParameters = defineError(
  'run-with-parameters',
  'A program with parameters can only be performed.',
  (name: string) => [
    `(${name}) has parameters, so it cannot be run by itself.`,
    `Run a program that says PERFORM PROGRAM (${name}) WITH its arguments.`,
  ],
);

export const recursion = defineError(
  'recursion',
  'A program performs itself, however indirectly.',
  (name: string, path: string) => [
    `(${name}) performs itself: ${path}.`,
    'Recursion is not allowed. To repeat, use GO TO or EVERY.',
  ],
);

export const performArguments = defineError(
  'perform-arguments',
  'A PERFORM has more or fewer arguments than the program has parameters.',
  (name: string, parameters: readonly string[], given: number) => [
    `(${name}) takes ${countOf(parameters.length, 'argument')}, but is given ${given}.`,
    `Write PERFORM PROGRAM (${name})${parameters.length > 0 ? ` WITH ${parameters.join(', ')}` : ''};`,
  ],
);

export const variableArgument = defineError(
  'variable-argument',
  'The argument for a <V> parameter is not a plain variable.',
  (argument: string, parameter: string) => [
    `The parameter <${parameter}> stands for a variable of the plant, but is given ${argument}.`,
    `Pass a plain <NAME>, or make the parameter (${parameter}) so that it takes a value.`,
  ],
);

export const tooManyRoutines = defineError(
  'too-many-performs',
  'Programs are performed with too many different sets of variables and units.',
  (name: string, limit: string) => [
    `Performing (${name}) here passes the limit of ${limit}.`,
    'A program is copied for each different set of <V> arguments and argument units. Pass fewer variables down, or split the test.',
  ],
);

export const unsupported = defineError(
  'unsupported',
  'A firing-room statement of GOAL that has no meaning against a plant model.',
  (name: string) => [
    `The firing-room statement ${name} is unsupported.`,
    'It acts on consoles or hardware that a plant model does not have. Remove it, or command variables with SET, TURN or APPLY.',
  ],
);

// Names

export const unknownVariable = defineError(
  'unknown-variable',
  'A procedure names a variable that its plant does not have.',
  (name: string, plant: string | undefined, suggestion: string | undefined) => [
    `Unknown variable <${name}>${plant === undefined ? '' : ` in the plant ${plant}`}.`,
    didYouMean(suggestion, 'Declare it with :INIT in a model, or add it to the databank file.'),
  ],
);

export const unknownLocal = defineError(
  'unknown-local',
  'A local is used before, or without, its DECLARE.',
  (name: string, suggestion: string | undefined) => [
    `Unknown local (${name}).`,
    didYouMean(suggestion, `Declare it before this line, as in DECLARE NUMBER (${name}) = 0;`),
  ],
);

export const duplicateLocal = defineError(
  'duplicate-local',
  'A program declares a local or a parameter twice.',
  (written: string, line: number) => [
    `${written} is already declared, on line ${line}.`,
    'Give it another name. To change the value of a local, use LET or ASSIGN.',
  ],
);

export const unknownRequirement = defineError(
  'unknown-requirement',
  'A tag is not listed in requirements.csv.',
  (tag: string, suggestion: string | undefined) => [
    `The requirement [${tag}] is not in requirements.csv.`,
    didYouMean(suggestion && `[${suggestion}]`, 'Add a row for it, or correct the tag.'),
  ],
);

// Labels

export const unknownStep = defineError(
  'unknown-step',
  'A GO TO or RELEASE names a label that its program does not have.',
  (step: number, program: string, suggestion: string | undefined) => [
    `There is no STEP ${step} in (${program}).`,
    didYouMean(suggestion && `STEP ${suggestion}`, `Put the label STEP ${step} before a statement of this program.`),
  ],
);

export const duplicateStep = defineError(
  'duplicate-step',
  'Two statements of a program have one label.',
  (step: number, line: number) => [`STEP ${step} is already the label of line ${line}.`, 'Renumber one of them.'],
);

export const jumpIntoSequence = defineError(
  'jump-into-sequence',
  'A GO TO leads into a sequence from outside it.',
  (step: number, line: number) => [
    `STEP ${step}, on line ${line}, is inside a sequence, and GO TO cannot enter one.`,
    'Put the label on the statement that begins the sequence.',
  ],
);

export const jumpAcrossTasks = defineError(
  'jump-across-tasks',
  'A GO TO leads into or out of a task, a safing action or a FINALLY action.',
  (step: number, line: number, direction: 'leave' | 'enter', owner: string) => [
    `STEP ${step}, on line ${line}, is in another task: GO TO cannot ${direction} the action of ${owner}.`,
    'Set a local that the other task waits for, or PERFORM the shared steps as a subroutine.',
  ],
);

export const releasesNothing = defineWarning(
  'releases-nothing',
  'RELEASE STEP names a statement that starts nothing.',
  (step: number, line: number) => [
    `STEP ${step}, on line ${line}, starts nothing that RELEASE could stop.`,
    'Put the label on the CONCURRENTLY, EVERY, WHENEVER or ALWAYS itself. For what a performed program started, use RELEASE PROGRAM.',
  ],
);
