// The grammar of the statements that take no action.
import { FAILURE_KINDS, FAILURES, type FailureKind } from '../../core/failures.ts';
import { after, list, oneOf, optional, present, Rule, sequence, terminal } from '../../core/syntax/grammar/rules.ts';
import { label, local, programName, text, variable, variables, variableToken, wordOf } from './atoms.ts';
import { condition } from './conditions.ts';
import { formula, reading, sensed, value } from './formulas.ts';
import type { Local, StatementBody, Text, Variable } from './tree.ts';

export const clause = <T>(keyword: string, rule: Rule<T>) => optional(after(keyword, rule));

/** `TO value`, `BY offset`, `DRIFTING rate`, `NOISY sigma`, or nothing. */
function failure<T>(stuckAt: Rule<T>, offset: Rule<T>): Rule<{ failure: FailureKind; amount?: T }> {
  const rule = new Rule<{ failure: FailureKind; amount?: T }>();
  for (const failure of FAILURE_KINDS) {
    const { amount: form } = FAILURES[failure];
    if (form) rule.or([form.keyword, form.kind === 'value' ? stuckAt : offset], ([, amount]) => ({ failure, amount }));
    else rule.or([], () => ({ failure }));
  }
  return rule;
}

export const check = sequence(
  ['VERIFY', condition, clause('WITHIN', formula), clause('FOR', formula)],
  ([, condition, within, holdFor]) => ({ condition, ...present('within', within), ...present('holdFor', holdFor) }),
);

const pulse = sequence([clause('FOR', formula)], ([duration]) => present('pulse', duration));
const wait = oneOf('WAIT', 'DELAY');
const declared = sequence([local, clause('=', value)], ([local, value]) => ({ local, ...present('value', value) }));
const printItem = new Rule<Text | Variable | Local>('`TEXT(...)`, a `<VARIABLE>` or a `(LOCAL)`').orAny(text, reading);
const screenPlace = list(terminal('a place or a colour on the page', 'word', 'number'));
const screens = list(sequence(['TO', variableToken, optional(screenPlace)], () => undefined));

/** The statements that command the plant. */
export const plantCommand = new Rule<StatementBody>()
  .or(['APPLY', optional('ANALOG'), value, 'TO', variables], ([, , value, , targets]) => ({
    kind: 'apply',
    value,
    targets,
  }))
  .or(['SET', variables, 'TO', value, pulse], ([, targets, , state, pulse]) => {
    return { kind: 'set', verb: 'SET', targets, state, ...pulse };
  })
  .or(['TURN', oneOf('ON', 'OFF'), variables, pulse], ([, state, targets, pulse]) => {
    return { kind: 'set', verb: 'TURN', targets, state: wordOf(state), ...pulse };
  })
  .or([oneOf('OPEN', 'CLOSE'), variables, pulse], ([verb, targets, pulse]) => {
    return { kind: 'set', verb: verb.kind as 'OPEN' | 'CLOSE', targets, state: wordOf(verb), ...pulse };
  });

/** The statements that take no action. */
export const command = new Rule<StatementBody>()
  .or(['DECLARE', oneOf('NUMBER', 'QUANTITY', 'STATE'), list(declared, ',')], ([, { kind }, locals]) => {
    return { kind: 'declare', type: kind.toLowerCase() as 'number' | 'quantity' | 'state', locals };
  })
  .orAny(plantCommand)
  .or(
    [
      'FAIL',
      variable,
      failure(value, formula),
      clause('INTERMITTENT', formula),
      clause('AT', formula),
      clause('FOR', formula),
    ],
    ([, target, failure, period, onset, duration]) => {
      const times = { ...present('period', period), ...present('onset', onset), ...present('duration', duration) };
      return { kind: 'fail', target, ...failure, ...times };
    },
  )
  .or(['RESET', 'FAIL', variables], ([, , targets]) => ({ kind: 'reset', targets }))
  .or(['RESET', 'ALL'], () => ({ kind: 'reset', targets: 'all' }))
  .or(['START', 'COUNTDOWN', 'AT', formula], ([, , , time]) => ({ kind: 'startCountdown', time }))
  .or(['HOLD', 'COUNTDOWN'], () => ({ kind: 'holdCountdown' }))
  .or(['RESUME', 'COUNTDOWN'], () => ({ kind: 'resumeCountdown' }))
  .or([oneOf('LET', 'ASSIGN'), local, '=', value], ([verb, local, , value]) => {
    return { kind: 'let', verb: verb.kind as 'LET' | 'ASSIGN', local, value };
  })
  .or(['READ', list(sensed, ','), 'AND', 'SAVE', 'AS', list(local, ',')], ([, sources, , , , locals]) => {
    return { kind: 'read', sources, locals };
  })
  .or([oneOf('PRINT', 'DISPLAY', 'RECORD'), list(printItem, ','), optional(screens)], ([, items]) => ({
    kind: 'print',
    items,
  }))
  .or([wait, formula], ([, duration]) => ({ kind: 'wait', duration }))
  .or([wait, formula, 'OR', 'UNTIL', condition], ([, duration, , , until]) => ({ kind: 'wait', duration, until }))
  .or([wait, 'UNTIL', condition], ([, , until]) => ({ kind: 'wait', until }))
  .or([check], ([check]) => ({ kind: 'verify', ...check }))
  .or(['ALWAYS', condition, clause('WITHIN', formula)], ([, condition, within]) => {
    return { kind: 'always', condition, ...present('within', within) };
  })
  .or([oneOf('GOTO').orAny(after('GO', 'TO')), label], ([, target]) => ({ kind: 'goto', target }))
  .or(['PERFORM', programName, clause('WITH', list(value, ','))], ([, program, args = []]) => ({
    kind: 'perform',
    program,
    args,
  }))
  .or(['TERMINATE'], () => ({ kind: 'terminate' }))
  .or(['RELEASE', label], ([, target]) => ({ kind: 'releaseStep', target }))
  .or(['RELEASE', programName], ([, program]) => ({ kind: 'releaseProgram', program }))
  .or(['RELEASE', 'ALL'], () => ({ kind: 'releaseAll' }))
  .or(['SCRUB', optional(text)], ([, reason]) => ({ kind: 'scrub', ...present('reason', reason) }));
