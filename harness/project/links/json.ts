// Parses JSON and keeps the place of every value. `JSON.parse` tells neither where a value is, nor always where an error
// is, and it lets a repeated key pass.
import { createRequire } from 'node:module';
import type * as Jsonc from 'jsonc-parser';
import type { Location } from '../../core/location.ts';
import { once } from '../../core/remember.ts';
import { plainSpaces } from '../../core/syntax/text/characters.ts';

export type JsonPath = readonly PropertyKey[];

export interface LocatedJson {
  readonly value: unknown;
  /** Gives the place of a value, or of its key. For a value that is absent, it is the nearest one that would hold it. */
  readonly locate: (path: JsonPath, part?: 'key') => Location;
}

export class JsonError extends Error {
  readonly at: Location;

  constructor(message: string, at: Location) {
    super(message);
    this.at = at;
  }
}

/** The parser is recursive, so deep nesting would overflow its stack. */
const MAX_DEPTH = 20;
const STRICT = { disallowComments: true };

/** What was expected in place of each of the parser's errors. The other errors are inside a token. */
const EXPECTED: Partial<Record<ReturnType<typeof Jsonc.printParseErrorCode>, string>> = {
  PropertyNameExpected: 'a key',
  ValueExpected: 'a value',
  ColonExpected: 'a colon',
  CommaExpected: 'a comma',
  CloseBraceExpected: 'a comma or }',
  CloseBracketExpected: 'a comma or ]',
  EndOfFileExpected: 'the end of the file',
};

/** Only a project with a link file loads the parser. */
const jsonc = once(() => createRequire(import.meta.url)('jsonc-parser') as typeof Jsonc);

/** It throws a `JsonError` at the first mistake. */
export function parseJson(file: string, text: string): LocatedJson {
  const { visit, parse, parseTree, findNodeAtLocation, printParseErrorCode } = jsonc();
  const locationOf = (offset: number, length: number): Location => {
    const lines = text.slice(0, offset).split('\n');
    return { file, line: lines.length, column: lines.at(-1)!.length + 1, length: Math.max(1, length) };
  };
  // Non-breaking spaces between tokens count as blanks. Values are taken from the text as written, at the same offsets.
  const plain = plainSpaces(text);
  const written = (offset: number, length: number) => text.slice(offset, offset + length);

  let depth = 0;
  const enter = (offset: number) => {
    if (++depth > MAX_DEPTH) throw new JsonError(`it is nested more than ${MAX_DEPTH} deep`, locationOf(offset, 1));
  };
  const leave = () => void depth--;
  const onError = (code: Jsonc.ParseErrorCode, offset: number, length: number) => {
    const found = written(offset, Math.min(length, 40)) || 'the end of the file';
    const expected = EXPECTED[printParseErrorCode(code)] ?? 'a key or a value';
    throw new JsonError(`expected ${expected}, but found ${found}`, locationOf(offset, length));
  };
  visit(plain, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave, onError }, STRICT);

  const valueOf = ({ type, children = [], offset, length }: Jsonc.Node): unknown => {
    if (type === 'array') return children.map(valueOf);
    if (type !== 'object') return parse(written(offset, length));
    const members = new Map<unknown, unknown>();
    for (const property of children) {
      const [key, value] = property.children as [Jsonc.Node, Jsonc.Node];
      if (members.has(valueOf(key)))
        throw new JsonError(`the key ${written(key.offset, key.length)} is given twice`, placeOf(key));
      members.set(valueOf(key), valueOf(value));
    }
    return Object.fromEntries(members);
  };
  /** The place of an object or an array is its opening bracket. */
  const placeOf = ({ offset, length, children }: Jsonc.Node) => locationOf(offset, children ? 1 : length);

  const root = parseTree(plain)!;
  const locate: LocatedJson['locate'] = (path, part) => {
    const node = findNodeAtLocation(root, path as Jsonc.JSONPath);
    if (!node) return locate(path.slice(0, -1));
    return placeOf((part === 'key' && node.parent?.children?.[0]) || node);
  };
  return { value: valueOf(root), locate };
}
