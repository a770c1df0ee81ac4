// Typed combinators in which both grammars are written.
import type { Token } from '../text/token.ts';

/** A class of tokens. It sees only their kind, so that statements of one shape can share a parse. */
export interface Terminal {
  /** What an error says was expected. */
  readonly label: string;
  readonly accepts: (kind: string) => boolean;
}

/** A string stands for that keyword or mark of punctuation. */
export type Part = string | Terminal | Rule<unknown>;
export type ValueOf<P> = P extends Rule<infer T> ? T : Token;
export type Values<Parts extends readonly Part[]> = { -readonly [I in keyof Parts]: ValueOf<Parts[I]> };
export type Build<Parts extends readonly Part[], T> = (values: Values<Parts>, first: Token, last: Token) => T;

/** The limit that an alternative counts toward, each time it stands inside another. */
export type Depth = 'nesting' | 'chain';

export interface Alternative<T = unknown> {
  readonly parts: readonly Part[];
  /** If there is no `build`, the value is that of the only part. */
  readonly build?: (values: never, first: Token, last: Token) => T;
  readonly depth?: Depth;
}

/** A nonterminal whose value is a `T`. Alternatives are added after it is made, so that rules can refer to each other. */
export class Rule<T> {
  readonly alternatives: Alternative<T>[] = [];
  /** What an error says was expected, in place of all that the rule can start with. */
  readonly label: string | undefined;

  constructor(label?: string) {
    this.label = label;
  }

  or<const Parts extends readonly Part[]>(parts: Parts, build: Build<Parts, T>, depth?: Depth): this {
    this.alternatives.push({ parts, build, depth });
    return this;
  }

  orAny(...rules: readonly Rule<T>[]): this {
    for (const rule of rules) this.alternatives.push({ parts: [rule] });
    return this;
  }
}

export function sequence<const Parts extends readonly Part[], T>(parts: Parts, build: Build<Parts, T>): Rule<T> {
  return new Rule<T>().or(parts, build);
}

export function oneOf(...literals: readonly string[]): Rule<Token> {
  const rule = new Rule<Token>();
  for (const literal of literals) rule.alternatives.push({ parts: [literal] });
  return rule;
}

export function labelled<T>(label: string, rule: Rule<T>): Rule<T> {
  return new Rule<T>(label).orAny(rule);
}

export function optional<P extends Part>(part: P): Rule<ValueOf<P> | undefined> {
  const rule = new Rule<ValueOf<P> | undefined>().or([], () => undefined);
  rule.alternatives.push({ parts: [part] });
  return rule;
}

/** Matches a keyword or a mark and then `part`, and has the value of `part`. */
export function after<P extends Part>(lead: Part, part: P): Rule<ValueOf<P>> {
  return sequence([lead, part], ([, value]) => value);
}

/** Matches one or more items. The rule recurs on the left, which an Earley parser handles in linear time. */
export function list<P extends Part>(item: P, separator?: Part): Rule<[ValueOf<P>, ...ValueOf<P>[]]> {
  const rule = new Rule<[ValueOf<P>, ...ValueOf<P>[]]>().or([item], (values) => values);
  const append = (items: [ValueOf<P>, ...ValueOf<P>[]], last: ValueOf<P>) => {
    items.push(last);
    return items;
  };
  return separator === undefined
    ? rule.or([rule, item], ([items, last]) => append(items, last))
    : rule.or([rule, separator, item], ([items, , last]) => append(items, last));
}

export function terminal(label: string, ...kinds: readonly string[]): Terminal {
  return { label, accepts: (kind) => kinds.includes(kind) };
}

/** No word is reserved: a keyword is one only where a rule names it. */
export function isWord(kind: string): boolean {
  return kind === 'word' || /^[A-Z]/.test(kind);
}

/** Returns `{ key: value }`, or an empty object if there is no value, so that a tree survives JSON unchanged. */
export function present<Key extends string, T>(key: Key, value: T | undefined): { [K in Key]?: T } {
  return (value === undefined ? {} : { [key]: value }) as { [K in Key]?: T };
}
