// Defines tokens, and reads names, numbers and locations from them.
import type { Diagnostic } from '../../diagnostic.ts';
import { syntaxError } from '../../diagnostics/syntax.ts';
import type { Location, Source } from '../../location.ts';
import type { Comparison, Name, Span } from '../tree.ts';
import { plainCharacters } from './characters.ts';

export interface Token extends Span {
  /** All that a grammar sees: a keyword or a mark of punctuation itself, or a class in small letters such as `number`. */
  readonly kind: string;
  /** The text, with `a` to `z` in capitals. */
  readonly value: string;
  readonly source: Source;
  readonly line: number;
  readonly column: number;
}

/** A rule throws this if its tokens are in the right order but hold a wrong value. */
export class InvalidValue extends Error {
  readonly diagnostic: Diagnostic;

  constructor(diagnostic: Diagnostic) {
    super(diagnostic.message);
    this.diagnostic = diagnostic;
  }
}

export function refuse(token: Token, message: string, hint: string): never {
  throw new InvalidValue(syntaxError(locate(token), message, hint));
}

export function locate({ source, line, column, start, end }: Token): Location {
  return { file: source.file, line, column, length: end - start };
}

/** Returns the location from `first` to `last`, cut off at the end of the first line. */
export function locateAll(first: Token, last: Token): Location {
  const lineEnd = written(first, last).search(/[\r\n]/);
  const length = lineEnd < 0 ? last.end - first.start : lineEnd;
  return { file: first.source.file, line: first.line, column: first.column, length };
}

export function written(first: Token, last = first): string {
  return first.source.text.slice(first.start, last.end);
}

/** Prepares text to be quoted in a message: short, on one line, and without characters that a terminal would obey. */
export function excerpt(text: string): string {
  const short = text.length > 40 ? `${text.slice(0, 37)}...` : text;
  return `\`${short.replace(/\s+/g, ' ').replace(/\p{C}/gu, '?')}\``;
}

export function nameOf(token: Token): Name {
  return { name: token.value, at: locate(token) };
}

/** Joins words such as `GAL / MIN` into one name without blanks. The letter case is kept, because `mJ` is not `MJ`. */
export function joinedName(tokens: readonly Token[], first: Token, last: Token): Name {
  const words = tokens.map((token) => plainCharacters(written(token)).replace(/^DEG(?:REES?)? /i, 'DEG'));
  return { name: words.join('').replaceAll(' ', ''), at: locateAll(first, last) };
}

export function numberOf(token: Token): number {
  const value = Number(token.value);
  if (Number.isFinite(value)) return value;
  return refuse(token, `The number ${excerpt(token.value)} is too large.`, 'The largest number is about 1.8E308.');
}

export function wholeNumberOf(token: Token, digits = token.value): number {
  const value = Number(digits);
  if (Number.isInteger(value) && value < 1e9) return value;
  return refuse(token, `Expected a whole number, but found ${excerpt(token.value)}.`, 'Use at most 9 digits.');
}

export const DOTTED_COMPARISONS: Readonly<Record<string, Comparison>> = {
  '.LT.': '<',
  '.LE.': '<=',
  '.EQ.': '=',
  '.NE.': '!=',
  '.GE.': '>=',
  '.GT.': '>',
};
