// Joins the lexer and the grammar of models, and gives the hints for their syntax errors.
import { FAILURE_SYNTAX } from '../../core/failures.ts';
import type { Hints } from '../../core/syntax/grammar/explain.ts';
import type { Language } from '../../core/syntax/grammar/statements.ts';
import { defineLexer, Scanner } from '../../core/syntax/text/scanner.ts';
import { modelGrammar, type Line } from './grammar.ts';

const lexer = defineLexer({
  path: /[A-Z]\w*:[A-Z](?:[\w:]*\w)?/,
  word: /[A-Z]\w*/,
  array: /\.[A-Z]\w*/,
  directive: /:[A-Z]\w*/,
  quoted: /["\u201c\u201e][^"\u201c\u201d\n]*["\u201c\u201d]/,
  power: /\*\*/,
});

const USAGE: Readonly<Record<string, string>> = {
  DATABANK: 'DATABANK name [(cycle)];',
  ':SYS': ':SYS name [(parameter, ...)];',
  ':SYSEND': ':SYSEND;',
  ':INIT': ':INIT C|D name /constant/ [unit or states];',
  ':SUBSYS': ':SUBSYS system AS copy [(argument, ...)];',
  ':DIM': ':DIM .name(rows[, columns]);',
  ':FAIL': `:FAIL name, ... "words" [${FAILURE_SYNTAX}] [FOR seconds] [RATE number PER HOUR];`,
  ':BMOD': ':BMOD [name] [,1];',
  ':CMOD': ':CMOD [name] [(seconds [, step])] [,1];',
  ':DMOD': ':DMOD [name];',
  CALL: 'CALL routine(argument, ...);',
  DIF: 'DIF [condition] statement;',
  GO: 'GO TO number;',
  GOTO: 'GO TO number;',
  number: 'number CONTINUE;',
};

const hints: Hints = {
  habit({ tokens, found, index }) {
    const word = found?.value ?? '';
    const [first, second] = tokens;
    if (/^\.?(?:AND|OR|NOT)$|^\|/.test(word)) return 'On discretes `&` is and, `+` is or and `-` is not.';
    const compares = /^[<>]/.test(word) || (word === '!' && tokens[index + 1]?.kind === '=');
    if (compares || (word === '=' && tokens.slice(0, index).some(({ kind }) => kind === '=' || kind === '['))) {
      return 'A model compares with `.LT.`, `.LE.`, `.EQ.`, `.NE.`, `.GE.` and `.GT.`.';
    }
    if (first.value === 'IF') return 'A condition is written `DIF [condition] statement;`.';
    if (first.kind === 'word' && `:${first.value}` in USAGE && second?.kind !== '=') {
      return `\`:${first.value}\` starts with a colon.`;
    }
    if (word === '=' && second?.kind === '(') return 'A timer relay has two delays: `D(on, off) = value;`.';
    if (
      found?.kind === 'word' &&
      tokens[index - 1]?.kind === 'number' &&
      index > 1 &&
      tokens[index + 1]?.kind !== '='
    ) {
      return 'A number in a model has no unit: times are in seconds, and values in the unit of their variable.';
    }
    return undefined;
  },
  usage: ({ tokens }) => `The form is \`${USAGE[tokens[0].kind] ?? 'name = value;'}\``,
};

/** Says whether a kind of token starts a segment. */
export const isSegmentDirective = (kind: string) => kind === ':BMOD' || kind === ':CMOD' || kind === ':DMOD';

/** All that the reader of statements needs to know about models. */
export const modelLanguage: Language<Line> = {
  grammar: modelGrammar,
  hints,
  scan: (source) => new Scanner(source, lexer, modelGrammar.earley.literals),
  standsAlone: (token, next) =>
    next.line > token.line && isSegmentDirective(token.kind) && next.kind !== '(' && next.kind !== ',',
};
