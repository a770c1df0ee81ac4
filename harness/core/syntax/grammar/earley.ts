// Compiles typed rules to a grammar for nearley, an Earley parser, and says what was expected where a parse fails.
import nearley from 'nearley';
import { derive, type Derivation } from './plan.ts';
import { Rule, terminal, type Terminal } from './rules.ts';

/** What nearley is given for a token. */
interface Leaf {
  readonly value: string;
  readonly index: number;
}

interface TerminalSymbol extends Terminal {
  readonly literal?: string;
  test(leaf: Leaf): boolean;
}

/** An Earley item, as nearley keeps it. */
interface Item {
  readonly rule: { readonly name: string; readonly symbols: readonly (string | TerminalSymbol)[] };
  readonly dot: number;
  readonly reference: number;
}

export interface Mismatch {
  /** The index of the first token that fits no rule, or the number of tokens if the statement stops short. */
  readonly index: number;
  /** What would have fitted, in words. */
  readonly expected: readonly string[];
  /** The keywords that would have fitted. */
  readonly keywords: readonly string[];
}

const START = 'rule0';

class QuietParser extends nearley.Parser {
  /** nearley's own report is slow, and is written for the author of the grammar. */
  reportError(): string {
    return 'mismatch';
  }
}

/** Typed rules, compiled to a nearley grammar over the kinds of tokens. */
export class Earley {
  /** The keywords and punctuation that the rules name. */
  readonly literals = new Map<string, string>();
  readonly #labels = new Map<string, string | undefined>();
  readonly #grammar: nearley.Grammar;

  constructor(start: Rule<unknown>) {
    const names = new Map([[start, START]]);
    const rules: nearley.ParserRule[] = [];
    // The loop also visits the rules that it adds to `names`.
    for (const [rule, name] of names) {
      this.#labels.set(name, rule.label);
      for (const alternative of rule.alternatives) {
        const symbols = alternative.parts.map((part) => {
          if (!(part instanceof Rule)) return this.#terminalSymbol(part);
          if (!names.has(part)) names.set(part, `rule${names.size}`);
          return names.get(part);
        });
        const postprocess = (data: (Derivation | Leaf)[], first = 0) =>
          derive(alternative, data.map(indexIfLeaf), first);
        rules.push({ name, symbols, postprocess });
      }
    }
    this.#grammar = nearley.Grammar.fromCompiled({ ParserStart: START, ParserRules: rules });
  }

  /** Returns every derivation of the tokens, or else where and why there is none. It may throw `TooDeep`. */
  recognize(tokens: readonly { readonly kind: string }[]): Derivation[] | Mismatch {
    const parser = new QuietParser(this.#grammar, { lexer: lexerOver(tokens) });
    try {
      parser.feed('');
      if (parser.results.length > 0) return parser.results as Derivation[];
    } catch (error) {
      if (!(error instanceof Error && 'token' in error)) throw error;
    }
    return this.#mismatch(parser.save().states as Item[], parser.current);
  }

  #terminalSymbol(part: string | Terminal): TerminalSymbol {
    if (typeof part !== 'string') return { ...part, test: ({ value }) => part.accepts(value) };
    this.literals.set(part, part);
    return { ...terminal(`\`${part}\``, part), literal: part, test: ({ value }) => value === part };
  }

  #mismatch(items: readonly Item[], index: number): Mismatch {
    const nextOf = ({ rule, dot }: Item) => rule.symbols[dot];
    const wanted = new Set(index === 0 ? [START] : items.filter(({ reference }) => reference < index).map(nextOf));
    const expected = new Set<string>();
    for (const symbol of wanted) {
      const label = typeof symbol === 'string' ? this.#labels.get(symbol) : symbol?.label;
      if (label !== undefined) expected.add(label);
      else
        for (const item of items) if (item.rule.name === symbol && item.reference === index) wanted.add(nextOf(item));
    }
    if (items.some((item) => item.rule.name === START && nextOf(item) === undefined)) expected.add('`;`');
    const keywords = items.map(nextOf).flatMap((symbol) => (typeof symbol === 'object' ? (symbol.literal ?? []) : []));
    return { index, expected: [...expected], keywords: [...new Set(keywords)].filter((word) => /^:?[A-Z]/.test(word)) };
  }
}

function indexIfLeaf(child: Derivation | Leaf): Derivation {
  return typeof child === 'object' && 'index' in child ? child.index : child;
}

function lexerOver(tokens: readonly { readonly kind: string }[]): nearley.Lexer {
  let index = 0;
  return {
    reset: () => undefined,
    save: () => ({}),
    formatError: () => '',
    next: (): Leaf | undefined => {
      const token = tokens[index];
      return token && { value: token.kind, index: index++ };
    },
  };
}
