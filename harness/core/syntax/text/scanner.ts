// The lexer rules and the scanner that both languages share.
import moo from 'moo';
import type { Source } from '../../location.ts';
import { fold } from './characters.ts';
import type { Token } from './token.ts';

/** A decimal point and its digits. In `5.GT.X` the point belongs to the comparison. */
export const FRACTION = String.raw`\.(?!(?:LT|LE|EQ|NE|GE|GT)\.)\d*`;
export const NUMBER = String.raw`(?:\d+(?:${FRACTION})?|\.\d+)(?:E[-+]?\d+)?`;

const UNIT_SIGN = String.raw`[%\u00b0\u00ba\u02da\u00b5\u03bc\u03a9\u2126\u2103\u2109]`;
/** A unit that is not a plain word: `%`, `°C`, `DEG F`, `µS`, `M³`, `M^3`. */
export const UNIT_SYMBOL = String.raw`(?:\u00b0|DEG(?:REES?)?) [CFKR]\b|[KM]?${UNIT_SIGN}[A-Z]*|(?:[CKM]?M|FT|IN|S|SEC)(?:[\u00b2\u00b3]|\^[23]\b)`;

/**
 * Makes the moo lexer of a language. Its own rules are tried in order, after the shared ones and before the rule for
 * stray characters.
 */
export function defineLexer(rules: moo.Rules): moo.Lexer {
  return moo.states({
    main: {
      // moo finds single characters without a regular expression, if they come first.
      space: { match: [' ', '\t', '\r', '\n'], lineBreaks: true },
      mark: ['(', ')', ',', ';', '=', '/', '-'],
      comment: { match: /\$[^$]*\$/, lineBreaks: true },
      openComment: { match: /\$[^$]*/, lineBreaks: true },
      comparison: /\.(?:LT|LE|EQ|NE|GE|GT)\./,
      number: new RegExp(NUMBER),
      symbol: new RegExp(UNIT_SYMBOL),
      ...rules,
      // Any other character: a mark that the grammar knows, or a mistake.
      stray: /[\ud800-\udbff][\udc00-\udfff]|[^\n]/,
    },
    enclosed: { open: '(', close: ')', other: { match: /[^()]+/, lineBreaks: true } },
  });
}

/** Reads the tokens of one source, without blanks and comments. It takes over its lexer, so read one source at a time. */
export class Scanner {
  /** The text that is lexed; see `fold`. */
  readonly folded: string;
  /** The line of the first comment that holds the end of a line of code, and so may lack its own closing `$`. */
  suspectComment: number | undefined;
  readonly #source: Source;
  readonly #lexer: moo.Lexer;
  readonly #literals: ReadonlyMap<string, string>;

  /** `literals` are the keywords and punctuation of the grammar, each of which is a kind of its own. */
  constructor(source: Source, lexer: moo.Lexer, literals: ReadonlyMap<string, string>) {
    this.folded = fold(source.text);
    this.#source = source;
    this.#lexer = lexer.reset(this.folded);
    this.#literals = literals;
  }

  next(): Token | undefined {
    for (let token = this.#lexer.next(); token; token = this.#lexer.next()) {
      const { type = 'stray', text, offset, line, col } = token;
      if (type === 'space') continue;
      if (type === 'comment') {
        if (token.lineBreaks > 0 && /;\s*\n/.test(text)) this.suspectComment ??= line;
        continue;
      }
      const kind = this.#literals.get(text) ?? type;
      return { kind, value: text, source: this.#source, line, column: col, start: offset, end: offset + text.length };
    }
    return undefined;
  }

  /** Passes over raw text, up to the `)` that matches the `(` just read. Returns the offset past it, if there is one. */
  skipEnclosed(): number | undefined {
    this.#lexer.pushState('enclosed');
    let depth = 1;
    for (let token = this.#lexer.next(); token; token = this.#lexer.next()) {
      if (token.type === 'open') depth++;
      if (token.type === 'close' && --depth === 0) {
        this.#lexer.popState();
        return token.offset + 1;
      }
    }
    return undefined;
  }
}
