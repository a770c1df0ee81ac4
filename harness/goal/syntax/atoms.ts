// The grammar of GOAL's smallest parts: names, variables, locals, tags, texts and labels.
import {
  after,
  isWord,
  list,
  oneOf,
  Rule,
  sequence,
  terminal,
  type Terminal,
} from '../../core/syntax/grammar/rules.ts';
import { variableName } from '../../core/variable-name.ts';
import { normalName, plainSpaces } from '../../core/syntax/text/characters.ts';
import { locate, locateAll, wholeNumberOf, written, type Token } from '../../core/syntax/text/token.ts';
import type { Label, Local, Name, Node, Text, Variable, Word } from './tree.ts';

export function node(first: Token, last: Token): Node {
  return { at: locateAll(first, last), start: first.start, end: last.end };
}

/** Returns the name between a token's brackets. */
export function innerName(token: Token): Name {
  return { name: normalName(token.value.slice(1, -1).replace(/\$[^$]*\$/g, '')), at: locateAll(token, token) };
}

export function variableOf(token: Token, qualifier?: Token): Variable {
  const { name, at } = innerName(token);
  const variable = { kind: 'variable', name: variableName(name), at, start: token.start, end: token.end } as const;
  if (!qualifier) return variable;
  return { ...variable, start: qualifier.start, qualifier: qualifier.kind === 'SEEN' ? 'SEEN' : 'ACTUAL' };
}

export function wordOf(token: Token): Word {
  return { kind: 'word', name: token.value, ...node(token, token) };
}

export const number = terminal('a number', 'number');
export const count = sequence([number], ([token]) => wholeNumberOf(token));

export const variableToken = terminal('a `<VARIABLE>`', 'variable');
export const variable = sequence([variableToken], ([token]) => variableOf(token));
export const variables = list(variable, ',');

export const local = sequence([terminal('a `(LOCAL)`', 'name')], ([token]): Local => {
  return { kind: 'local', ...node(token, token), ...innerName(token) };
});
export const name = sequence([terminal('a `(NAME)`', 'name')], ([token]) => innerName(token));
export const tag = sequence([terminal('a `[TAG]`', 'tag')], ([token]) => innerName(token));
export const programWord = oneOf('PROGRAM', 'SUBROUTINE');
export const programName = after(programWord, name);

export const text = new Rule<Text>('`TEXT(...)`').or(['TEXT', terminal('`(`', 'text')], ([first, body]) => {
  const typed = plainSpaces(written(body).slice(1, -1));
  return { kind: 'text', text: typed.replace(/\r\n?|\n/g, ' '), ...node(first, body) };
});

export const label = new Rule<Label>('a label such as `STEP 20`')
  .or([oneOf('STEP', 'S'), count], ([, step], first, last) => ({ step, at: locateAll(first, last) }))
  .or([terminal('a label', 'step')], ([token]) => {
    return { step: wholeNumberOf(token, token.value.replace(/^\D+/, '')), at: locate(token) };
  });

/** The words that join the parts of a statement. Any other may be a state: `OPEN`, `HOLD`, `GO`. */
const CONNECTIVES = new Set('NOT AND OR THEN ELSE IS ARE BETWEEN TO FOR WITHIN AT THRU ABS ACTUAL TEXT'.split(' '));
const stateWord: Terminal = {
  label: 'a state',
  accepts: (kind) => kind === 'step' || (isWord(kind) && !CONNECTIVES.has(kind)),
};
export const word = sequence([stateWord], ([token]) => wordOf(token));
