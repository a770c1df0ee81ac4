// The diagnostics of `CASES`.
import { defineError, defineWarning } from '../../diagnostic.ts';
import { MAX_CASES } from '../../limits.ts';
import { countOf, didYouMean, grouped } from '../../words.ts';

export const badCase = defineError(
  'bad-case',
  'A `CASES` statement stands in the wrong place, has a value that is ambiguous or no constant, or makes one case twice.',
  (message: string, hint: string) => [message, hint],
);

export const tooManyCases = defineError(
  'too-many-cases',
  'The `CASES` statements of a program make more cases than the limit.',
  (count: number) => [
    `These statements make ${grouped(count)} cases, and the limit is ${grouped(MAX_CASES)}.`,
    'List the combinations that matter in a table, or let a campaign draw them with MAY VARY.',
  ],
);

export const unknownCaseTable = defineError(
  'unknown-cases',
  '`CASES FROM` names a table that the project does not have.',
  (name: string, suggestion: string | undefined) => [
    `The project has no table ${name}.`,
    didYouMean(suggestion && `(${suggestion})`, `Put ${name.toLowerCase()}.csv or .xlsx beside this file.`),
  ],
);

export const needsCase = defineError(
  'needs-case',
  'A program with `CASES` is performed or started as a whole, where only one run can be made.',
  (name: string, count: number, first: string, isPerformed: boolean) => [
    `(${name}) has ${countOf(count, 'case')}, and this can make only one run.`,
    isPerformed
      ? `Perform one case, as in PERFORM PROGRAM (${first}); or move the CASES to the test, and pass the values WITH.`
      : `Give the name of one case as the program, such as "${first}".`,
  ],
);

export const caseUnused = defineError(
  'case-unused',
  'A program never reads a value that its cases give.',
  (name: string) => [
    `The cases give values for (${name}), but the program never reads it, so those values are not tested.`,
    `Use it, as in APPLY (${name}) TO <V>, or take it out of the cases.`,
  ],
);

export const caseDeclared = defineError(
  'case-declared',
  'A table of cases has a column for a local that already has its value.',
  (name: string) => [
    `The program gives (${name}) a value itself, so those of this column would not be tested.`,
    `Take out the DECLARE or the other CASES of (${name}), or delete the column.`,
  ],
);

export const caseColumnIgnored = defineWarning(
  'case-column-ignored',
  'A table of cases has a column of numbers that names no local of the program.',
  (name: string) => [
    `The program reads no local (${name}), so the values of this column are not tested.`,
    `If they should be, use it, as in APPLY (${name}) TO <V>.`,
  ],
);
