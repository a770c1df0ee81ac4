// The top of GOAL's grammar, which parses whatever stands between two `;`.
import { Grammar } from '../../core/syntax/grammar/grammar.ts';
import { isWord, list, optional, present, Rule, sequence, type Terminal } from '../../core/syntax/grammar/rules.ts';
import { action, chain, statementOf } from './actions.ts';
import { label, local, name, node, programWord, tag, variable } from './atoms.ts';
import { clause } from './commands.ts';
import { header } from './headers.ts';
import type { HeaderStatement, Local, Program, Statement, Variable } from './tree.ts';

export type ProgramHead = Pick<Program, 'name' | 'at' | 'kind' | 'revision' | 'parameters'>;

/** What stands between two `;`, before it is put in its program and sequence. */
export type Line =
  | { readonly kind: 'begin'; readonly head: ProgramHead }
  | { readonly kind: 'statement'; readonly statement: Statement }
  | { readonly kind: 'else'; readonly action: Statement[] }
  /** `marker` is an empty sequence that carries the label and tags, if there are any. */
  | { readonly kind: 'header'; readonly statement: HeaderStatement; readonly marker?: Statement }
  | { readonly kind: 'endProgram' | 'endSequence'; readonly marker?: Statement };

const revisionPart: Terminal = {
  label: 'a revision',
  accepts: (kind) => ['number', 'step', '-'].includes(kind) || kind === 'word' || kind === 'S',
};
const revision = new Rule<string>()
  .or([list(revisionPart)], ([tokens]) => tokens.map(({ value }) => value).join(''))
  .or(
    [{ label: 'a revision', accepts: (kind) => isWord(kind) && !revisionPart.accepts(kind) }],
    ([{ value }]) => value,
  );
const parameter = new Rule<Variable | Local>().orAny(variable, local);

const marker = new Rule<Statement | undefined>().or(
  [optional(label), optional(list(tag))],
  ([label, tags], first, last) => {
    if (!label && !tags) return undefined;
    return {
      ...statementOf({ kind: 'sequence', action: [] }, node(first, last)),
      ...present('label', label),
      tags: tags ?? [],
    };
  },
);

/** The tags at the start of a chain cover all of it. */
const chained = sequence([chain], ([[head, ...more]], _, last): Statement => {
  if (more.length === 0) return head;
  const end = more.at(-1)?.end ?? head.end;
  const action = [{ ...head, tags: [] }, ...more];
  return { kind: 'chain', action, at: head.at, start: head.start, end, tags: head.tags, fullEnd: last.end };
});
const placedHeader = sequence([header], ([body], first, last): HeaderStatement => ({ ...body, ...node(first, last) }));

export const line = new Rule<Line>('a statement')
  .or([optional(label), chained], ([label, statement]) => {
    return { kind: 'statement', statement: label ? { ...statement, label } : statement };
  })
  .or(['ELSE', action], ([, action]) => ({ kind: 'else', action }))
  .or([marker, placedHeader], ([marker, statement]) => ({ kind: 'header', statement, marker }))
  .or([marker, 'END', 'SEQUENCE'], ([marker]) => ({ kind: 'endSequence', marker }))
  .or([marker, 'END', programWord], ([marker]) => ({ kind: 'endProgram', marker }))
  .or(
    ['BEGIN', programWord, name, clause('REVISION', revision), clause('WITH', list(parameter, ','))],
    ([, word, name, revision, parameters = []]) => {
      const kind = word.kind === 'PROGRAM' ? 'program' : 'subroutine';
      return { kind: 'begin', head: { ...name, kind, ...present('revision', revision), parameters } };
    },
  );

export const goalGrammar = new Grammar(line);
