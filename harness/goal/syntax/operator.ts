// The grammar of operator steps, of their slips and answers, and of the headers about the operator.
import { SLIP_KINDS } from '../../core/slips.ts';
import { after, list, optional, present, Rule, sequence } from '../../core/syntax/grammar/rules.ts';
import { local, name, node, text } from './atoms.ts';
import { clause, plantCommand } from './commands.ts';
import { condition } from './conditions.ts';
import { formula, sensed, value } from './formulas.ts';
import { probability, range } from './may-fail.ts';
import type { HeaderBody, Statement, StatementBody, StepBody } from './tree.ts';

const byHand = sequence([plantCommand], ([body], first, last): Statement => {
  return { ...node(first, last), tags: [], fullEnd: last.end, ...body };
});

/** A step, without its `ELSE`. */
export const step = new Rule<StepBody>()
  .or(['CONFIRM', name, text, 'THAT', condition, 'WITHIN', formula], ([, step, prompt, , condition, , within]) => {
    return { kind: 'confirm', step, prompt, condition, within };
  })
  .or(['ENTER', local, text, 'FROM', sensed, 'WITHIN', formula], ([, step, prompt, , source, , within]) => {
    return { kind: 'enter', step, prompt, source, within };
  })
  .or(
    ['DIRECT', name, text, 'TO', list(byHand, 'AND'), 'WITHIN', formula],
    ([, step, prompt, , commands, , within]) => ({ kind: 'direct', step, prompt, commands, within }),
  );

const slipKind = new Rule<(typeof SLIP_KINDS)[number]>();
for (const kind of SLIP_KINDS) slipKind.or([kind.toUpperCase()], () => kind);

const how = new Rule<Pick<Extract<StatementBody, { kind: 'slip' }>, 'slip' | 'misreading' | 'value'>>()
  .or([slipKind], ([slip]) => ({ slip }))
  .or(['WRONG', 'AS', text], ([, , misreading]) => ({ slip: 'wrong', misreading }))
  .or(['TO', value], ([, value]) => ({ slip: 'wrong', value }));

export const operatorStatement = new Rule<StatementBody>()
  .orAny(step)
  .or(['FAIL', 'OPERATOR', name, how, optional('ONCE'), clause('AT', formula)], ([, , step, how, once, onset]) => {
    return { kind: 'slip', step, ...how, once: once !== undefined, ...present('onset', onset) };
  })
  .or(['ANSWER', name, 'WITH', value, clause('BY', text)], ([, step, , value, by]) => {
    return { kind: 'answer', step, value, ...present('by', by) };
  })
  .or(['OPERATOR', 'IS', 'LIVE'], () => ({ kind: 'operator', isLive: true }))
  .or(['OPERATOR', 'IS', 'SIMULATED'], () => ({ kind: 'operator', isLive: false }));

const steps = list(name, ',');

const which = new Rule<Pick<Extract<HeaderBody, { kind: 'maySlip' }>, 'slips' | 'amount'>>()
  .or([list(slipKind, 'OR')], ([slips]) => ({ slips }))
  .or(['TO', range], ([, amount]) => ({ amount }));

export const operatorHeader = new Rule<HeaderBody>()
  .or(['OPERATOR', 'TAKES', range], ([, , time]) => ({ kind: 'operatorTakes', time }))
  .or(['OPERATOR', name, 'TAKES', range], ([, step, , time]) => ({ kind: 'stepTakes', step, time }))
  .or(
    [
      'MAY',
      'FAIL',
      'OPERATOR',
      optional(steps),
      optional(which),
      clause('EXCEPT', steps),
      clause('PROBABILITY', probability),
    ],
    ([, , , steps = [], which, exceptions = [], probability]) => {
      return { kind: 'maySlip', steps, ...which, exceptions, ...present('probability', probability) };
    },
  );

/** One of the failed things in an `ACCEPT`. */
export const acceptedStep = after('OPERATOR', name);
