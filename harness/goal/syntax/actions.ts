// The grammar of `AND` chains, and of the statements that take an action.
import {
  after,
  list,
  oneOf,
  optional,
  present,
  Rule,
  sequence,
  type Terminal,
} from '../../core/syntax/grammar/rules.ts';
import type { Token } from '../../core/syntax/text/token.ts';
import { local, node, tag } from './atoms.ts';
import { check, clause, command } from './commands.ts';
import { condition } from './conditions.ts';
import { formula } from './formulas.ts';
import { operatorStatement, step } from './operator.ts';
import type { Node, Statement, StatementBody } from './tree.ts';

export function statementOf(body: StatementBody, head: Node, fullEnd = head.end): Statement {
  return { at: head.at, start: head.start, end: head.end, tags: [], fullEnd, ...body };
}

const whole = (body: StatementBody, first: Token, last: Token) => statementOf(body, node(first, last));

function tagged(statement: Rule<Statement>): Rule<Statement> {
  return new Rule<Statement>('a statement')
    .orAny(statement)
    .or([list(tag), statement], ([tags, statement]) => ({ ...statement, tags }));
}

const plain = new Rule<StatementBody>().orAny(command, operatorStatement);
const simple = tagged(sequence([plain], ([body], first, last) => whole(body, first, last)));

/** The statements that take the rest of their chain. */
const compound = new Rule<Statement>();
const lastLink = new Rule<Statement>().orAny(simple, tagged(compound));

export const chain = new Rule<[Statement, ...Statement[]]>('a statement')
  .or([lastLink], (links) => links)
  .or([list(simple, 'AND'), 'AND', lastLink], ([links, , last]) => [...links, last]);

/** An empty action is a `BEGIN SEQUENCE`, which the statements that follow will fill. */
export const action = new Rule<Statement[]>('a statement').or(
  [chain],
  ([links]) => (links.length === 1 && links[0].kind === 'sequence' && links[0].tags.length === 0 ? [] : links),
  'nesting',
);

/** Adds a statement that is a head and then an action. */
function addCompound<T>(
  head: Rule<T>,
  tail: Rule<Statement[]>,
  build: (head: T, action: Statement[]) => StatementBody,
) {
  const placed = sequence([head], ([value], first, last) => ({ value, place: node(first, last) }));
  compound.or([placed, tail], ([{ value, place }, action], _, last) =>
    statementOf(build(value, action), place, last.end),
  );
}

const then = after(oneOf(',', 'THEN').orAny(after(',', 'THEN')), action);
const whenever = sequence(['WHENEVER', condition, clause('FOR', formula)], ([, condition, holdFor]) => {
  return { condition, ...present('holdFor', holdFor) };
});
const schedule = new Rule<NonNullable<Extract<StatementBody, { kind: 'meanwhile' }>['schedule']>>()
  .or(['MEANWHILE', 'AT', formula], ([, , time]) => ({ moment: 'at', time }))
  .or(['MEANWHILE', 'AFTER', formula], ([, , time]) => ({ moment: 'after', time }))
  .or(['STOP', 'AFTER', formula], ([, , time]) => ({ moment: 'stop', time }));
const every = sequence(['EVERY', formula, 'CONCURRENTLY'], ([, period]) => period);

addCompound(after('IF', condition), then, (condition, action) => ({ kind: 'branch', condition, action }));
addCompound(check, then, (check, action) => ({ kind: 'branch', ...check, action }));
addCompound(check, after('ELSE', action), (check, otherwise) => ({ kind: 'verify', ...check, otherwise }));
addCompound(step, after('ELSE', action), (step, otherwise) => ({ ...step, otherwise }));
addCompound(after('WHEN', condition), then, (condition, action) => ({ kind: 'when', condition, action }));
addCompound(whenever, then, (head, action) => ({ kind: 'whenever', ...head, action }));
addCompound(every, action, (period, action) => ({ kind: 'every', period, action }));
addCompound(oneOf('CONCURRENTLY'), action, (_, action) => ({ kind: 'concurrently', action }));
addCompound(oneOf('MEANWHILE'), action, (_, action) => ({ kind: 'meanwhile', action }));
addCompound(schedule, then, (schedule, action) => ({ kind: 'meanwhile', schedule, action }));
addCompound(oneOf('FINALLY'), action, (_, action) => ({ kind: 'finally', action }));
addCompound(after('ON', 'SCRUB'), action, (_, action) => ({ kind: 'onScrub', action }));

const anything: Terminal = { label: 'the rest of the statement', accepts: () => true };
const rest = optional(list(anything));

compound
  .or(['BEGIN', 'SEQUENCE'], (_, first, last) => whole({ kind: 'sequence', action: [] }, first, last))
  .or([oneOf('MODIFY', 'SEND', 'INHIBIT', 'UNLOCK'), rest], ([verb], first, last) => {
    return whole({ kind: 'unsupported', name: verb.kind }, first, last);
  })
  .or(['SET', local, 'FUNCTIONS', rest], (_, first, last) =>
    whole({ kind: 'unsupported', name: 'SET FUNCTIONS' }, first, last),
  );
