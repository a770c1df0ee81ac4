import type { Position, Range } from 'vscode-languageserver';
import type { Location } from '../../core/location.ts';
import type { Name } from '../../core/syntax/tree.ts';

/** One place where a name is written. */
export interface Mention {
  /** The last part of the name, which all mentions of one thing share. */
  readonly word: string;
  readonly at: Location;
  readonly declares: boolean;
  /** What it may stand for: a name in a template is a variable of each copy. Mentions that share a key are of one thing. */
  readonly keys: () => readonly string[];
  /** For a hover: a line of code, and then any prose. The plant itself tells of its variables. */
  readonly about?: readonly [code: string, ...prose: string[]] | undefined;
}

export function mentionOf(
  { name, at }: Name,
  keys: string | Mention['keys'],
  declares = false,
  about?: Mention['about'],
): Mention {
  const word = name.slice(name.lastIndexOf(':') + 1);
  return { word, at, declares, about, keys: typeof keys === 'string' ? () => [`${keys} ${name}`] : keys };
}

export const variableKey = (plant: string, name: string): string => `variable ${plant} ${name}`;
export const copyKey = (plant: string, path: string): string => `copy ${plant} ${path}`;

export function variableOfKey(key: string): { plant: string; name: string } | undefined {
  const [kind, plant = '', name = ''] = key.split(' ');
  return kind === 'variable' ? { plant, name } : undefined;
}

/** `OUTER` and `OUTER:INNER` of `OUTER:INNER:NAME`, each at its own last part. The name starts at `column`. */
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

/** Of things in the order of their file, the last that starts by `position`. */
export function lastBefore<Item extends { readonly at: Location }>(
  items: readonly Item[],
  { line, character }: Position,
): Item | undefined {
  return items.findLast(({ at }) => at.line - 1 < line || (at.line - 1 === line && at.column - 1 <= character));
}

/** Calls `visit` for each node of a syntax tree that has a `kind`, parents first. */
export function walk<Node extends { readonly kind: string }>(tree: unknown, visit: (node: Node) => void): void {
  // A long sum is as deep as it is long, so this keeps a stack of its own.
  const stack = [tree];
  while (stack.length > 0) {
    const node = stack.pop();
    if (typeof node !== 'object' || node === null || 'column' in node) continue;
    if ('kind' in node) visit(node as Node);
    for (const child of Object.values(node).reverse()) stack.push(child);
  }
}
