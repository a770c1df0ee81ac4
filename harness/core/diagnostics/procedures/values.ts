// The diagnostics of types, units and tests in procedures.
import { defineError, defineWarning } from '../../diagnostic.ts';
import type { PrefixDoubt } from '../../units/prefixes.ts';
import { countOf, didYouMean } from '../../words.ts';

// Types

export const notANumber = defineError(
  'not-a-number',
  'A state stands where a number is needed.',
  (written: string, hint: string = 'A state has no size. Test it with IS ON or IS OFF.') => [
    `${written} is a state, but a number is needed here.`,
    hint,
  ],
);

export const notAState = defineError(
  'not-a-state',
  'A number stands where a state is needed.',
  (written: string, hint: string) => [`${written} is a number, but a state is needed here.`, hint],
);

export const strayWord = defineError(
  'stray-word',
  'A bare word stands where a number is needed.',
  (word: string, suggestion: string | undefined) => [
    `A number is needed here, not the word ${word}.`,
    didYouMean(suggestion, 'Write a number, a <VARIABLE> or a (LOCAL).'),
  ],
);

export const unknownState = defineError(
  'unknown-state',
  'A word is not ON, OFF or one of the states that the databank gives the variable.',
  (word: string, subject: string, words: readonly string[]) => [
    `${word} is not a state of ${subject}.`,
    `Write ${words.slice(0, -1).join(', ')} or ${words.at(-1)}. A variable's own words come from the databank's states column.`,
  ],
);

export const wrongCommand = defineError(
  'wrong-command',
  'APPLY is used on a discrete, or SET, TURN, OPEN or CLOSE on a continuous variable.',
  (verb: string, name: string, type: 'discrete' | 'continuous') => [
    `${verb} cannot set <${name}>, which is ${type}.`,
    type === 'discrete' ? `Write TURN ON <${name}> or TURN OFF <${name}>.` : `Write APPLY value TO <${name}>.`,
  ],
);

export const openWithoutStates = defineError(
  'open-without-states',
  'OPEN or CLOSE is used on a variable whose states do not say which is ON.',
  (verb: string, name: string) => [
    `${verb} has no meaning for <${name}>: its states do not say whether ON is open or closed.`,
    'Give it the states OPEN/CLOSED (a valve) or CLOSED/OPEN (a switch), or use TURN ON and TURN OFF.',
  ],
);

const CLOCK_COMMANDS = 'The count is changed with START COUNTDOWN, HOLD COUNTDOWN and RESUME COUNTDOWN.';

export const readOnly = defineError('read-only', 'A built-in variable is commanded or failed.', (name: string) => [
  `<${name}> is built in and read-only.`,
  name === 'ELAPSED' ? 'Time passes only by waiting.' : CLOCK_COMMANDS,
]);

export const readLengths = defineError(
  'read-lengths',
  'READ has more or fewer variables than locals.',
  (variables: number, locals: number) => [
    `READ has ${countOf(variables, 'variable')} but ${countOf(locals, 'local')} to save in.`,
    'Give one local for each variable, in the same order.',
  ],
);

// Units

export const wrongUnit = defineError(
  'wrong-unit',
  'A value meets a unit of another dimension.',
  (written: string, from: string, to: string, hint: string) => [
    `${written} is in ${from}, which cannot be converted to ${to}.`,
    hint,
  ],
);

export const mixedZeros = defineError(
  'mixed-zeros',
  'Units with different zeros meet where it is not clear whether a formula is a reading or a difference.',
  (written: string, from: string, to: string, cure: string = `Write every term in ${to}, and the limit too.`) => [
    `It is not clear whether ${written} is a reading or a difference${from === to ? '' : `, and ${from} and ${to} have different zeros`}.`,
    `A wrong guess would move the limit by the gap between the zeros. ${cure}`,
  ],
);

export const cureForDifference = (reading: string) =>
  `To keep a margin from a limit, subtract the two readings and compare that with the margin. If ${reading} holds a difference, use it as a tolerance, or give both sides one unit.`;

export const shiftedTwice = defineError(
  'shifted-twice',
  'A formula seems to move a reading to another zero with a typed number, which the checker would then do again.',
  (written: string, from: string, to: string) => [
    `${written} seems to be converted from ${from} to ${to} by hand, and would be converted again.`,
    `Converted twice, it could pass a check that it should fail. Remove the number. If it is no conversion, write both sides in ${from}.`,
  ],
);

export const unclearUnit = defineError(
  'unclear-unit',
  'A plain number meets a product whose unit is not the obvious one, such as `MA*V` or `GPM*SEC`.',
  (number: string, product: string, unit: string) => [
    `${number} has no unit, so it would be taken to be in ${unit}, the unit of ${product}.`,
    `If another unit was meant, a check could pass on the wrong number. Give ${number} its unit.`,
  ],
);

export const readingAndDifference = defineError(
  'reading-and-difference',
  'A local serves both as a reading and as a difference, and meets a unit with another zero.',
  (name: string) => [
    `(${name}) serves both as a reading and as a difference, and it meets a unit with another zero.`,
    `10 DEGC is 50 DEGF as a reading and 18 DEGF as a difference, so a check could pass on the wrong number. Use one local for each, or write all that (${name}) meets in its own unit.`,
  ],
);

export const readingInProduct = defineError(
  'reading-in-product',
  'A product has a reading that counts from one zero, and a unit that counts from another.',
  (written: string, reading: string, other: string) => [
    `${written} has a reading in ${reading} as a factor, which cannot stand for one in ${other}: their zeros differ.`,
    `The product would be too large or too small. Convert the reading first, as in DECLARE QUANTITY (X) = 0 ${other}; and LET (X) = the reading; or subtract another reading to make it a difference.`,
  ],
);

export const oneAndFraction = defineError(
  'one-and-fraction',
  'A factor adds a plain 1 to a percentage.',
  (written: string, unit: string) => [
    `In ${written} the 1 has no unit, so it would be taken for 1 ${unit}, and not for the whole.`,
    'Write 100 PCT in its place.',
  ],
);

export const convertedTwice = defineError(
  'converted-twice',
  'A formula seems to convert its own units with a plain factor, and would then be converted again.',
  (written: string, from: string, to: string, factor: number) => [
    `${written} has a factor of ${Number(factor.toPrecision(6))}, which converts ${from} to ${to} by hand, and it would be converted again.`,
    'Converted twice, it could pass a check that it should fail. Remove the factor. If it is no conversion, write it as a percentage, such as 10 PCT for a tenth.',
  ],
);

export const prefixInDoubt = defineError(
  'prefix-in-doubt',
  'A unit in capitals, such as `MJ`, meets one that suggests its other meaning, such as `mJ`.',
  ({ typed, beside, meanings }: PrefixDoubt) => [
    `Beside ${beside}, it is not clear whether the M of ${typed} is milli or mega.`,
    `A wrong guess would move the number a billion times. Write ${meanings}.`,
  ],
);

export const twoUnits = defineError(
  'two-units',
  'A NUMBER, or a variable with no unit, meets two different units.',
  (name: string, first: string, second: string) => [
    `${name} has no unit, but it meets two: ${first}, and ${second}.`,
    `Nothing would be converted, so a check could pass on a number in the wrong unit. ${
      name.startsWith('<')
        ? 'Give it a unit in the databank file or in its :INIT.'
        : 'Declare it as a QUANTITY with a unit, give its argument a unit, or use one local for each unit.'
    }`,
  ],
);

export const needsTimeUnit = defineError(
  'needs-time-unit',
  'A duration or a time has no unit of time.',
  (written: string, unit: string | undefined, example: string) => [
    `A unit of time is needed here, but ${written} ${unit === undefined ? 'has no unit' : `is in ${unit}`}.`,
    example,
  ],
);

export const badTimeSum = defineError(
  'time-parts',
  'Amounts stand side by side that are not times in falling units.',
  (written: string) => [
    `${written} is not a time in falling units.`,
    'Only times add up like this, largest unit first: 1 HR 4 MIN 58 SEC. Otherwise join the amounts with +.',
  ],
);

export const unitlessVariable = defineWarning(
  'unitless-variable',
  'A variable with no unit meets a value that has one.',
  (name: string, unit: string) => [
    `${name} has no unit, so it is taken to be in ${unit}, and nothing is converted.`,
    'Give it a unit in the databank file or in its :INIT.',
  ],
);

export const oppositeStates = defineError(
  'opposite-states',
  'A state is given to, or compared with, one that has the same words the other way round.',
  (text: string, subject: string, on: string, off: string) => [
    `${text} is ON when ${on}, and ${subject} is ON when ${off}, so ${on} here means ${off} there.`,
    `States pass as ON and OFF, not as words, so a check could pass while the two disagree. Name the state of each, as in IF ${text} IS ${on}, ...`,
  ],
);

export const builtinHidesVariable = defineError(
  'hidden-by-built-in',
  'A procedure reads CDT, ELAPSED or HOLDING, and the plant has a variable of that name too.',
  (name: string) => [
    `<${name}> is built in, so this does not read the plant's own variable ${name}.`,
    'A check of it would pass whatever the plant did. Give the variable of the plant another name.',
  ],
);

export const unitDropped = defineWarning(
  'unit-dropped',
  'A NUMBER is declared with a value that has a unit.',
  (name: string, unit: string) => [
    `(${name}) is a NUMBER, so the unit ${unit} is dropped and will not be converted.`,
    `Write DECLARE QUANTITY (${name}) to keep it.`,
  ],
);

// Values and tests

export const notFinite = defineError('not-finite', 'A constant formula has no finite value.', (written: string) => [
  `${written} is not a finite number.`,
  'Look for a division by zero, a root of a negative number or an overflow.',
]);

export const negativeDuration = defineError('negative-duration', 'A duration is negative.', (written: string) => [
  `A duration cannot be negative, but ${written} is.`,
  'Remove the sign. To wait for a time in the count, write WAIT UNTIL <CDT> IS T-0:31.',
]);

export const zeroPeriod = defineError('zero-period', 'The period of an EVERY is 0.', () => [
  'The period of EVERY cannot be 0.',
  'Give it one cycle or more. To act on a change, use WHENEVER or ALWAYS.',
]);

export const exactIs = defineError(
  'exact-is',
  'IS is followed by a number, for something that is not a clock.',
  (subject: string, value: string) => [
    `${subject} IS ${value} does not say how close is close enough.`,
    `Write ${subject} IS ${value} +/- a tolerance, or ${subject} = ${value} for equality.`,
  ],
);

export const elapsedBeforeStart = defineWarning(
  'elapsed-before-start',
  'A clock test asks whether <ELAPSED> has reached a negative time.',
  (time: string) => [
    `<ELAPSED> starts at 0, so it has always passed ${time}.`,
    `For a time in the count, write <CDT> IS ${time}.`,
  ],
);

export const emptyRange = defineError(
  'backward-range',
  'No value lies in a range.',
  (written: string, hint: string) => [`The range ${written} is empty.`, hint],
);

export const voteCount = defineError(
  'vote-count',
  'AT LEAST asks for none of its conditions, or for more than there are.',
  (wanted: number, given: number) => [
    `AT LEAST ${wanted} OF ${countOf(given, 'condition')} is ${wanted < 1 ? 'always' : 'never'} true.`,
    `Ask for 1 to ${given} of them.`,
  ],
);
