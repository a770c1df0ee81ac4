// Defines an occurrence of a name, and the helpers that find occurrences in either language.
import type { Position, Range } from 'vscode-languageserver';
import type { Location } from '../../core/location.ts';
import type { Name } from '../../core/syntax/tree.ts';

/** One place where a name is written. */
export interface Occurrence {
  /** The last part of the name, which all occurrences of one symbol share. */
  readonly word: string;
  readonly at: Location;
  readonly declares: boolean;
  /**
   * Identifies the symbols that the name may stand for. A name in a template has one key for each copy, and occurrences
   * that share a key are of the same symbol.
   */
  readonly keys: () => readonly string[];
  /** The hover text, as a line of code and then any prose. A variable's hover comes from the plant instead. */
  readonly about?: readonly [code: string, ...prose: string[]] | undefined;
}

export function occurrenceOf(
  { name, at }: Name,
  keys: string | Occurrence['keys'],
  declares = false,
  about?: Occurrence['about'],
): Occurrence {
  const word = name.slice(name.lastIndexOf(':') + 1);
  return { word, at, declares, about, keys: typeof keys === 'string' ? () => [`${keys} ${name}`] : keys };
}

export const variableKey = (plant: string, name: string): string => `variable ${plant} ${name}`;
export const copyKey = (plant: string, path: string): string => `copy ${plant} ${path}`;

export function variableOfKey(key: string): { plant: string; name: string } | undefined {
  const [kind, plant = '', name = ''] = key.split(' ');
  return kind === 'variable' ? { plant, name } : undefined;
}

/**
 * Gives the copies `OUTER` and `OUTER:INNER` for the name `OUTER:INNER:NAME`, each located at its last part. The name
 * starts at `column`.
 */
export function copiesIn({ name, at }: Name, column = at.column): Name[] {
  return [...name.matchAll(/\w+(?=:)/g)].map(({ 0: part, index }) => ({
    name: name.slice(0, index + part.length),
    at: { ...at, column: column + index, length: part.length },
  }));
}

/** Columns count UTF-16 code units, as the protocol's do. */
export function rangeOf({ line, column, length = 1 }: Location): Range {
  return { start: { line: line - 1, character: column - 1 }, end: { line: line - 1, character: column - 1 + length } };
}

/** Gives the last item that starts at or before `position`. The items must be in the order of their file. */
export function lastBefore<Item extends { readonly at: Location }>(
  items: readonly Item[],
  { line, character }: Position,
): Item | undefined {
  return items.findLast(({ at }) => at.line - 1 < line || (at.line - 1 === line && at.column - 1 <= character));
}
