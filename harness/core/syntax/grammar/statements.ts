// Reads a source file statement by statement, and recovers from a missing `;`.
import { fileTooLarge } from '../../diagnostics/project.ts';
import { statementTooLong, syntaxError, tooManyStatements } from '../../diagnostics/syntax.ts';
import { MAX_PLANT_STATEMENTS, MAX_SOURCE_BYTES, MAX_STATEMENT_LENGTH, MAX_STATEMENT_TOKENS } from '../../limits.ts';
import type { Source } from '../../location.ts';
import { claimMemory } from '../../memory.ts';
import type { Problems } from '../text/problems.ts';
import type { Scanner } from '../text/scanner.ts';
import { locate, type Token } from '../text/token.ts';
import { explain, missingSemicolon, type Hints } from './explain.ts';
import type { Grammar, Tokens } from './grammar.ts';

export interface Language<T> {
  readonly grammar: Grammar<T>;
  readonly hints: Hints;
  scan(source: Source): Pick<Scanner, 'next' | 'suspectComment'>;
  /** Tells whether this one token is a whole statement, although `next` follows it with no `;`. */
  standsAlone?(token: Token, next: Token): boolean;
}

/** Takes each statement in turn. One that did not parse has no value, and its error has been reported. */
export type Receiver<T> = (value: T | undefined, tokens: Tokens) => void;

/** Splits a source at each `;` and parses the statements one by one: nearley is quadratic over a whole file. */
export function readStatements<T>(
  source: Source,
  language: Language<T>,
  problems: Problems,
  receive: Receiver<T>,
): void {
  if (source.text.length > MAX_SOURCE_BYTES)
    return problems.stop(fileTooLarge({ file: source.file, line: 1, column: 1 }, source.text.length));
  const scanner = language.scan(source);
  let tokens: Token[] = [];
  let count = 0;
  const finish = (terminator?: Token) => {
    if (isFilled(tokens)) {
      claimMemory(locate(tokens[0]), tokens.length);
      if (++count > MAX_PLANT_STATEMENTS) problems.stop(tooManyStatements(locate(tokens[0]), MAX_PLANT_STATEMENTS));
      else parseStatement(tokens, terminator, language, problems, receive);
    }
    tokens = [];
  };
  for (let token = scanner.next(); token && !problems.stopped; token = scanner.next()) {
    const first = tokens[0];
    if (token.kind === 'openComment' || token.kind === 'openText')
      problems.stop(neverClosed(token, scanner.suspectComment));
    else if (token.value === ';') finish(token);
    else {
      if (first && tokens.length === 1 && language.standsAlone?.(first, token)) finish(token);
      if (tokens.push(token) > MAX_STATEMENT_TOKENS)
        problems.stop(statementTooLong(locate(tokens[0]!), MAX_STATEMENT_TOKENS, 'tokens'));
      else if (token.end - tokens[0]!.start > MAX_STATEMENT_LENGTH)
        problems.stop(statementTooLong(locate(tokens[0]!), MAX_STATEMENT_LENGTH, 'characters'));
    }
  }
  if (!problems.stopped) finish();
}

function parseStatement<T>(
  all: Tokens,
  terminator: Token | undefined,
  { grammar, hints }: Language<T>,
  problems: Problems,
  receive: Receiver<T>,
): void {
  let tokens = all;
  while (!problems.stopped) {
    const outcome = grammar.parse(tokens);
    if ('value' in outcome) {
      if (!terminator) problems.add(missingSemicolon(lastOf(tokens)));
      return receive(outcome.value, tokens);
    }
    const split = 'mismatch' in outcome ? splitInTwo(tokens, outcome.mismatch.index, grammar) : undefined;
    if (!split) {
      problems.add('refusal' in outcome ? outcome.refusal : explain(tokens, outcome.mismatch, terminator, hints));
      return receive(undefined, tokens);
    }
    problems.add(missingSemicolon(lastOf(split.head), split.rest[0]));
    receive(split.value, split.head);
    tokens = split.rest;
  }
}

/** Finds where a `;` was left out: a whole statement ends at the mismatch or before its line, and another starts there. */
function splitInTwo<T>(tokens: Tokens, index: number, grammar: Grammar<T>) {
  const line = tokens[index]?.line;
  for (const cut of new Set([tokens.findIndex((token) => token.line === line), index])) {
    const [head, rest] = [tokens.slice(0, cut), tokens.slice(cut)];
    if (cut < 0 || !isFilled(head) || !isFilled(rest)) continue;
    const first = grammar.parse(head);
    if (!('value' in first)) continue;
    const second = grammar.parse(rest);
    const onNewLine = rest[0].line > lastOf(head).line;
    const starts = 'value' in second || (onNewLine && 'mismatch' in second && second.mismatch.index > 1);
    // Within a line, a plain word is too weak a sign of a new statement: `IF (A) X = 1;` is not a call and an
    // assignment.
    if (starts && (onNewLine || rest[0].kind !== 'word')) {
      return { value: first.value, head, rest };
    }
  }
  return undefined;
}

function neverClosed(token: Token, suspectComment: number | undefined) {
  if (token.kind === 'openText') {
    return syntaxError(locate(token), 'This `TEXT(` is never closed.', 'Parentheses in a text must come in pairs.');
  }
  const earlier =
    suspectComment === undefined ? '' : ` The one on line ${suspectComment} may be the one that lacks its end.`;
  const hint = `A comment runs from \`$\` to the next \`$\`, not to the end of the line.${earlier}`;
  return syntaxError({ ...locate(token), length: 1 }, 'This comment is never closed.', hint);
}

function isFilled(tokens: readonly Token[]): tokens is Tokens {
  return tokens.length > 0;
}

export function lastOf(tokens: Tokens): Token {
  return tokens.at(-1) ?? tokens[0];
}
