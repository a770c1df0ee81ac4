// The lexer of GOAL.
import type { Source } from '../../core/location.ts';
import { unitOf } from '../../core/units/unit.ts';
import { normalName } from '../../core/syntax/text/characters.ts';
import { defineLexer, FRACTION, NUMBER, Scanner, UNIT_SYMBOL } from '../../core/syntax/text/scanner.ts';
import type { Token } from '../../core/syntax/text/token.ts';

const GAP = String.raw`\s*(?:\$[^$]*\$\s*){0,4}`;
const COUNTDOWN = String.raw`T ?[-+] ?\d+(?::\d+){0,2}(?:${FRACTION})?`;

const lexer = defineLexer({
  variable: { match: new RegExp(String.raw`<${GAP}\w[\w:-]*${GAP}>`), lineBreaks: true },
  pattern: /< *[\w:]*[*?][\w:*?]* *>/,
  countdown: new RegExp(COUNTDOWN),
  step: /S(?:TEP)?\d+\b/,
  word: /[A-Z]\w*/,
  tag: /\[ *[^\s[\],;$][^\n[\],;$]*\]/,
  operator: /\*\*|\+\/-|<=|>=/,
});

/** After these, parentheses always hold a name. */
const BEFORE_A_NAME = new Set(['PROGRAM', 'SUBROUTINE', 'USE', 'ATTACH', 'CONFIRM', 'DIRECT', 'OPERATOR', 'ANSWER']);
/** In a `DECLARE` or a `BEGIN PROGRAM`, a new local follows one of these. */
const BEFORE_A_NEW_LOCAL = new Set(['NUMBER', 'QUANTITY', 'STATE', 'WITH', ',']);
/** Matches text in parentheses that could be a name. No real name comes near the bound on its length. */
const ENCLOSED = /\([^()<>;$]{0,2000}\)/y;

const UNIT_WORD = String.raw`(?:${UNIT_SYMBOL}|[A-Z]\w*)`;
const AMOUNT = new RegExp(
  String.raw`(?<![\w.])(?:${COUNTDOWN}|${NUMBER})(?:(\s*)(${UNIT_WORD}(?:\s*/\s*${UNIT_WORD}){0,3}))?`,
  'g',
);

/**
 * `(A NAME)` has a letter outside its numbers and their units; `(5 SEC)`, `(T-0:31)` and `(2 * 1.E3)` have none.
 * Letters that touch their number must be a known unit: `(2S)` is a value, and NASA's `(3CERR)` a name.
 * `(3 TRIES)` could be in a databank's own unit, so it is a name only from where the file declares it.
 */
function isName(enclosed: string, typed: string, isBeingDeclared: boolean): boolean {
  const rest = enclosed.replace(AMOUNT, (amount, gap: string | undefined, unit: string | undefined, start: number) => {
    if (!unit || (gap && !isBeingDeclared)) return '';
    const end = start + amount.length;
    return unitOf(unit).known || unitOf(typed.slice(end - unit.length, end)).known ? '' : unit;
  });
  return /\p{L}/u.test(rest);
}

/** Adds the tokens that depend on their context: `(A NAME)`, and the raw text after `TEXT`. */
export class GoalScanner extends Scanner {
  #previous = '';
  #declares = false;
  readonly #declared = new Set<string>();

  constructor(source: Source, literals: ReadonlyMap<string, string>) {
    super(source, lexer, literals);
  }

  override next(): Token | undefined {
    const next = super.next();
    const token = next?.kind === '(' ? this.#enclosed(next) : next;
    this.#previous = token?.kind ?? '';
    if (this.#previous === 'DECLARE' || this.#previous === 'BEGIN') this.#declares = true;
    else if (token?.value === ';') this.#declares = false;
    return token;
  }

  #enclosed(open: Token): Token {
    const kind = this.#previous === 'TEXT' ? 'text' : this.#startsName(open) ? 'name' : undefined;
    if (!kind) return open;
    const end = this.skipEnclosed();
    return end === undefined
      ? { ...open, kind: 'openText' }
      : { ...open, kind, end, value: this.folded.slice(open.start, end) };
  }

  #startsName(open: Token): boolean {
    ENCLOSED.lastIndex = open.start;
    const enclosed = ENCLOSED.exec(this.folded)?.[0];
    if (enclosed === undefined) return false;
    if (BEFORE_A_NAME.has(this.#previous)) return /[^\s()]/.test(enclosed);
    const typed = open.source.text.slice(open.start, open.start + enclosed.length);
    if (isName(enclosed, typed, false)) return true;
    const name = normalName(enclosed.slice(1, -1));
    if (this.#declares && BEFORE_A_NEW_LOCAL.has(this.#previous) && isName(enclosed, typed, true))
      this.#declared.add(name);
    return this.#declared.has(name);
  }
}
