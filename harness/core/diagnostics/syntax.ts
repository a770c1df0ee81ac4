// The diagnostics of reading source text and tables.
import { defineError, defineWarning } from '../diagnostic.ts';
import { MAX_NESTING, MAX_OPERATOR_CHAIN } from '../limits.ts';
import { grouped } from '../words.ts';

export const syntaxError = defineError(
  'syntax',
  'The text of a model or a procedure does not parse.',
  (message: string, hint: string) => [message, hint],
);

export const statementTooLong = defineError(
  'statement-too-long',
  'A statement has too many tokens or characters.',
  (limit: number, of: 'tokens' | 'characters') => [
    `This statement is longer than the limit of ${grouped(limit)} ${of}.`,
    'Split it into several statements, and check that each ends in `;`.',
  ],
);

export const nestedTooDeep = defineError(
  'nested-too-deep',
  'Parentheses, actions or sequences are nested too deep.',
  () => [
    `This is nested deeper than the limit of ${MAX_NESTING} levels.`,
    'Give an inner part a name of its own: a local, or a program to PERFORM.',
  ],
);

export const chainTooLong = defineError('chain-too-long', 'An expression has too many operators in a row.', () => [
  `This chain of operators is nested deeper than the limit of ${grouped(MAX_OPERATOR_CHAIN)} operations.`,
  'Group its terms in parentheses, or compute it in several statements.',
]);

export const tooManyStatements = defineError(
  'too-many-statements',
  'One file has more statements than a whole plant may.',
  (limit: number) => [
    `This file has more than the limit of ${grouped(limit)} statements.`,
    'Make it smaller. The rest of it was not read.',
  ],
);

export const readingStopped = defineError(
  'reading-stopped',
  'A file has so many errors that the rest of it was not read.',
  (errors: number) => [
    `Reading stopped here, after ${grouped(errors)} errors.`,
    'Check that this is the kind of file that its name says.',
  ],
);

export const notText = defineError(
  'not-text',
  'A file is binary or damaged, or its encoding is not one that can be read.',
  (message: string, hint: string) => [message, hint],
);

export const badTable = defineError(
  'table',
  'The header, a row or the quoting of a databank or of the requirements cannot be read.',
  (message: string, hint: string) => [message, hint],
);

export const badCell = defineError(
  'table-cell',
  'A cell of a databank or of the requirements does not hold what its column needs.',
  (message: string, hint: string) => [message, hint],
);

export const ambiguousNumber = defineError(
  'ambiguous-number',
  'A number in a table could be read in two ways.',
  (cell: string, asDecimal: string, asThousands: string) => [
    `The number ${cell} is ambiguous: its separator may mark decimals or thousands.`,
    `Write ${asDecimal} for the one, or ${asThousands} for the other.`,
  ],
);

export const badSpreadsheet = defineError(
  'spreadsheet',
  'An `.xlsx` workbook is damaged or too large, or it is not clear which sheet to read.',
  (message: string, hint: string) => [message, hint],
);

export const misnamedColumn = defineError(
  'misnamed-column',
  'A column of the databank would be ignored, though its heading is close to one that a verdict depends on.',
  (heading: string, meant: string) => [
    `The column ${heading} would be ignored, and tests would run with no ${meant} for any variable.`,
    `To have it read, call it \`${meant}\`. If it means something else, give it a heading that is less alike.`,
  ],
);

export const ignoredRow = defineWarning(
  'ignored-row',
  'A row of the databank is left out, since its type is neither a number nor a state.',
  (name: string, type: string) => [
    `${name} is left out, since a ${type} is neither a number nor a state.`,
    'Delete the row, or start it with `#`.',
  ],
);

export const ignoredColumn = defineWarning(
  'ignored-column',
  'A column is ignored, though its heading is close to one that has a meaning.',
  (heading: string, meant: string) => [`The column ${heading} is ignored.`, `To have it read, call it \`${meant}\`.`],
);
