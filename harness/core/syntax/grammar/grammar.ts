// Parses single statements, and caches each parse by the kinds of the statement's tokens.
import type { Diagnostic } from '../../diagnostic.ts';
import { chainTooLong, nestedTooDeep } from '../../diagnostics/syntax.ts';
import { locate, InvalidValue, type Token } from '../text/token.ts';
import { Earley, type Mismatch } from './earley.ts';
import { buildTree, planOf, TooDeep, type Plan } from './plan.ts';
import type { Rule } from './rules.ts';

export type Tokens = readonly [Token, ...Token[]];
export type Outcome<T> = { readonly value: T } | { readonly mismatch: Mismatch } | { readonly refusal: Diagnostic };

/** A trie over the kinds of a statement's tokens. */
interface Shape {
  readonly next: Map<string, Shape>;
  parse?: Plan | Mismatch;
}

const MAX_SHAPE = 200;
const MAX_SHAPES = 50_000;

/** Parses one statement at a time. A large plant repeats a few shapes of statement, so nearley sees each shape once. */
export class Grammar<T> {
  readonly earley: Earley;
  #shapes: Shape = { next: new Map() };
  #shapeCount = 0;

  constructor(statement: Rule<T>) {
    this.earley = new Earley(statement);
  }

  parse(tokens: Tokens): Outcome<T> {
    try {
      const shape = this.#shapeOf(tokens);
      shape.parse ??= this.#recognize(tokens);
      return 'index' in shape.parse ? { mismatch: shape.parse } : { value: buildTree(shape.parse, tokens) as T };
    } catch (error) {
      if (error instanceof InvalidValue) return { refusal: error.diagnostic };
      if (!(error instanceof TooDeep)) throw error;
      return { refusal: (error.depth === 'nesting' ? nestedTooDeep : chainTooLong)(locate(tokens[0])) };
    }
  }

  #recognize(tokens: Tokens): Plan | Mismatch {
    const result = this.earley.recognize(tokens);
    if (!Array.isArray(result)) return result;
    const [derivation, other] = result;
    if (derivation !== undefined && other === undefined) return planOf(derivation);
    throw new Error(`The grammar is ambiguous for: ${tokens.map(({ kind }) => kind).join(' ')}`);
  }

  #shapeOf(tokens: Tokens): Shape {
    if (tokens.length > MAX_SHAPE) return { next: new Map() };
    if (this.#shapeCount > MAX_SHAPES) [this.#shapes, this.#shapeCount] = [{ next: new Map() }, 0];
    let shape = this.#shapes;
    for (const { kind } of tokens) {
      let next = shape.next.get(kind);
      if (!next) {
        shape.next.set(kind, (next = { next: new Map() }));
        this.#shapeCount++;
      }
      shape = next;
    }
    return shape;
  }
}
