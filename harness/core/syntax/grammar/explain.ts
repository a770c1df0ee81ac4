// Turns a failed parse into a syntax error with a hint.
import type { Diagnostic } from '../../diagnostic.ts';
import { syntaxError } from '../../diagnostics/syntax.ts';
import { nearest } from '../../nearest.ts';
import { explainOddCharacter } from '../text/characters.ts';
import { excerpt, locateAll, written, type Token } from '../text/token.ts';
import type { Mismatch } from './earley.ts';
import type { Tokens } from './grammar.ts';

const MAX_COMMENT_SOUGHT = 4000;

/** A statement that did not parse. `found` is undefined if it stopped short. */
export interface Mistake extends Mismatch {
  readonly tokens: Tokens;
  readonly found: Token | undefined;
  readonly previous: Token | undefined;
}

/** What a language knows of its users' mistakes. */
export interface Hints {
  /** Returns a hint if the mistake is a habit from another language, or a well-known slip. */
  habit(mistake: Mistake): string | undefined;
  /** The right form of the statement. */
  usage(mistake: Mistake): string;
}

export function missingSemicolon(last: Token, next?: Token): Diagnostic {
  const place = next ? `before ${excerpt(written(next))}` : 'at the end of the file';
  return syntaxError(locateAll(last, last), `A \`;\` is missing ${place}.`, 'End each statement with `;`.');
}

export function explain(tokens: Tokens, mismatch: Mismatch, terminator: Token | undefined, hints: Hints): Diagnostic {
  const [previous, found] = [tokens[mismatch.index - 1], tokens[mismatch.index]];
  const mistake = { ...mismatch, tokens, found, previous };
  const culprit = found ?? terminator;
  const message = `Expected ${either(mismatch.expected)}, but ${culprit ? `found ${excerpt(written(culprit))}` : 'the file ends'}.`;
  const hint =
    runawayComment(mistake) ??
    oddCharacter(mistake) ??
    hints.habit(mistake) ??
    sharedHabit(mistake) ??
    spelling(mistake) ??
    hints.usage(mistake);
  const place = culprit ?? previous ?? tokens[0];
  return syntaxError(locateAll(place, place), message, hint);
}

function either(choices: readonly string[]): string {
  const [last = 'nothing more'] = choices.slice(-1);
  return choices.length > 1 ? `${choices.slice(0, -1).join(', ')} or ${last}` : last;
}

/** A look-alike character breaks the token that it stands in, so the parse may fail a little before it. */
function oddCharacter({ tokens, index }: Mistake): string | undefined {
  const near = tokens.slice(index, index + 4).filter(({ kind }) => kind === 'stray');
  return explainOddCharacter(near.map(({ value }) => value).join(''));
}

/** Someone who thinks that a `$` comment ends with its line has the words of the next comment read as a statement. */
function runawayComment({ tokens: [first], found }: Mistake): string | undefined {
  const before = first.source.text.slice(Math.max(0, first.start - MAX_COMMENT_SOUGHT), first.start);
  const comment = /\$([^$]*)\$[ \t]*$/.exec(before)?.[1];
  if (found?.line !== first.line || !comment?.includes('\n') || !comment.includes(';')) return undefined;
  const line = first.line - comment.split('\n').length + 1;
  return `A comment runs from \`$\` to the next \`$\`, not to the end of the line. The one on line ${line} may lack its end.`;
}

function sharedHabit({ tokens, found, previous, index, expected }: Mistake): string | undefined {
  const rest = found ? found.source.text.slice(found.start, found.start + 3) : '';
  if (/^(?:\/\/|\/\*|#|--|!(?!=))/.test(rest) || (previous?.kind === '/' && /^[/*]/.test(rest))) {
    return 'A comment runs from `$` to `$`.';
  }
  if (rest.startsWith('^')) return 'A power is written `**`.';
  const digitsFollow = found?.kind === ',' && tokens[index + 1]?.start === found.end && /^,\d/.test(rest);
  if (previous?.kind === 'number' && (digitsFollow || found?.kind === 'number')) {
    return 'Write a number with a decimal point and no separator of thousands, as in `1234.5`.';
  }
  const count = (kind: string) => tokens.filter((token) => token.kind === kind).length;
  if (!found && expected.includes('`)`') && count('(') > count(')')) return 'A `(` is not closed.';
  if (found?.kind === ')' && count(')') > count('(')) return 'This `)` has no `(`.';
  return undefined;
}

function spelling({ found, keywords }: Mistake): string | undefined {
  const meant = found && /^:?[A-Z]{2}/.test(found.value) ? nearest(found.value, keywords) : undefined;
  return meant && `Did you mean \`${meant}\`?`;
}
