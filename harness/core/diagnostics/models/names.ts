// The diagnostics of a model's declarations and names.
import { defineError, defineWarning } from '../../diagnostic.ts';
import { describeLocation as place, type Location } from '../../location.ts';
import { didYouMean } from '../../words.ts';
import { TYPE, type ValueType } from './wording.ts';

export const initOfParameter = defineError('init-of-parameter', 'An `:INIT` declares a parameter.', (name: string) => [
  `${name} is a parameter, so :INIT cannot declare it.`,
  'A parameter stands for its argument. Declare the variable where the copy is made.',
]);

const whyNotVariable = (name: string) =>
  name.startsWith('XX') ? 'a name that starts with XX is local to its segment' : 'it is a constant';

export const reservedName = defineError(
  'reserved-model-name',
  'A declaration names `ON`, `OFF` or an `XX` local.',
  (name: string) => [
    `${name} cannot be declared: ${whyNotVariable(name)}.`,
    name.startsWith('XX') ? 'A local needs no declaration. Remove this one, or drop the XX.' : 'Choose another name.',
  ],
);

export const hiddenRow = defineError(
  'hidden-databank-name',
  'The databank file declares a name that no model can use.',
  (name: string) => [
    `No model can use the variable ${name}: there, ${whyNotVariable(name)}.`,
    'A check of it would see a value that never moves. Choose another name.',
  ],
);

export const noSuchMember = defineWarning(
  'unknown-copy-variable',
  'A declaration of `COPY:NAME` matches nothing that a copy declares.',
  (name: string, nearest: string | undefined) => [
    `No copy declares ${name}, so this makes a new variable that no copy uses.`,
    didYouMean(nearest, "Check the copy's name and the template's :INIT statements."),
  ],
);

export const unusedMember = defineError(
  'unused-copy-variable',
  'A declaration of `COPY:NAME` matches nothing that a copy declares or that a segment uses.',
  (name: string, nearest: string | undefined) => [
    `No copy declares ${name} and no segment uses it, so what is said of it is lost, and a check of it would see a value that never moves.`,
    didYouMean(nearest, "Check the copy's name and the template's :INIT statements, or delete the declaration."),
  ],
);

export const typesDisagree = defineError(
  'type-conflict',
  'One name is declared with two types.',
  (name: string, type: ValueType, other: ValueType, otherAt: Location) => [
    `${name} is declared ${TYPE[type]} here, but ${TYPE[other]} at ${place(otherAt)}.`,
    'A variable has one type. Correct one declaration, or rename one variable.',
  ],
);

export const declarationsDisagree = defineError(
  'declaration-conflict',
  'Two declarations of one name give different initial values, units, states or other details.',
  (name: string, detail: string, value: string, other: string, otherAt: Location) => [
    `${name} has the ${detail} ${value} here, but ${other} at ${place(otherAt)}.`,
    'Make the two declarations agree, or remove one.',
  ],
);

export const badInitialValue = defineError(
  'initial-value',
  "An initial value is not a constant of the variable's type.",
  (name: string, type: ValueType, text: string, states: readonly string[] | undefined) => [
    `${name} is ${TYPE[type]}, so it cannot start as ${text}.`,
    type === 'C'
      ? 'Give a number, such as /0.0/.'
      : `Give one of ${[...(states ?? []), 'ON, OFF, 1 or 0'].join(', ')}.`,
  ],
);

export const badStates = defineError(
  'model-states',
  "A discrete's states are not two different words.",
  (name: string, text: string) => [
    `${name} is discrete, and ${text} is not a pair of states.`,
    'Give two different words, the ON word first, such as OPEN/CLOSED. ON and OFF keep their own meanings.',
  ],
);

export const undeclaredName = defineError(
  'undeclared-name',
  'A model uses a name that nothing declares.',
  (name: string, nearest: string | undefined) => [
    `${name} is not declared.`,
    didYouMean(nearest, `Declare it with :INIT C ${name} /0.0/; or :INIT D ${name} /OFF/; or in the databank file.`),
  ],
);

export const unassignedLocal = defineError(
  'unassigned-local',
  'A segment reads an `XX` local that it never assigns.',
  (name: string, nearest: string | undefined, inDmod: boolean) => [
    `${name} is local to its segment, which never assigns it.`,
    inDmod
      ? 'Each statement of a DMOD is a segment of its own. Use a BMOD, or a declared variable.'
      : didYouMean(nearest, 'To share a value between segments, declare a variable whose name does not start with XX.'),
  ],
);

export const undeclaredArray = defineError(
  'undeclared-array',
  'A system uses an array that it does not declare.',
  (name: string, nearest: string | undefined) => [
    `The array ${name} is not declared in this system.`,
    didYouMean(nearest, `An array is local to its system. Declare it there with :DIM ${name}(size);`),
  ],
);

export const wrongIndexCount = defineError(
  'index-count',
  'An array has more or fewer indices than bounds.',
  (name: string, bounds: number, given: number, declaredAt: Location) => [
    `${name} takes ${bounds === 1 ? '1 index' : `${bounds} indices`}, not ${given}.`,
    `It is declared at ${place(declaredAt)}.`,
  ],
);

export const indexOutOfBounds = defineError(
  'index-bounds',
  'A constant index is out of bounds.',
  (name: string, index: number, bound: number, declaredAt: Location) => [
    `The index ${index} is out of bounds for ${name}: it must be from 1 to ${bound}.`,
    `Indices start at 1. The array is declared at ${place(declaredAt)}.`,
  ],
);
