// The grammar of header statements.
import { list, oneOf, optional, present, Rule, sequence, after } from '../../core/syntax/grammar/rules.ts';
import { count, local, name, tag, text, variable, variables } from './atoms.ts';
import { formula, value } from './formulas.ts';
import { mayFail } from './may-fail.ts';
import { acceptedStep, operatorHeader } from './operator.ts';
import type { ExpectedVerdict, HeaderBody, Name, Variable } from './tree.ts';

const verdict = sequence(
  [oneOf('GO', 'SCRUB', 'NOGO', 'HAZARD')],
  ([{ kind }]) => kind.toLowerCase() as ExpectedVerdict,
);

const accepted = list(new Rule<Variable | Name>().orAny(variable, acceptedStep), ',');

export const header = new Rule<HeaderBody>('a statement')
  .or(['USE', name], ([, name]) => ({ kind: 'use', name }))
  .or(['ATTACH', name], ([, name]) => ({ kind: 'attach', name }))
  .or(['CYCLE', formula], ([, time]) => ({ kind: 'cycle', time }))
  .or(['TIME', 'LIMIT', formula], ([, , time]) => ({ kind: 'timeLimit', time }))
  .or(['AFTERMATH', formula], ([, time]) => ({ kind: 'aftermath', time }))
  .or(['NOISE', 'SEED', count], ([, , count]) => ({ kind: 'noiseSeed', count }))
  .or(['CASES', local, '=', list(value, ',')], ([, local, , values]) => ({ kind: 'cases', local, values }))
  .or(['CASES', 'FROM', name], ([, , table]) => ({ kind: 'casesFrom', table }))
  .or(['EXPECT', list(verdict, 'OR'), optional(text)], ([, verdicts, reason]) => {
    return { kind: 'expect', verdicts, ...present('reason', reason) };
  })
  .orAny(mayFail, operatorHeader)
  .or(['MAY', 'VARY', variables, 'FROM', formula, 'THRU', formula], ([, , targets, , low, , high]) => {
    return { kind: 'mayVary', targets, low, high };
  })
  .or(['MAY', 'VARY', 'NOISE'], () => ({ kind: 'mayVaryNoise' }))
  .or(['TOLERATE', count, oneOf('FAULTS', 'FAULT'), optional(after('WITHOUT', 'SCRUB'))], ([, count, , strict]) => {
    return { kind: 'tolerate', count, withoutScrub: strict !== undefined };
  })
  .or(['RUNS', count], ([, count]) => ({ kind: 'runs', count }))
  .or(['ACCEPT', accepted, 'FOR', tag, text], ([, failed, , tag, reason]) => ({
    kind: 'accept',
    targets: failed.filter((each) => 'kind' in each),
    steps: failed.filter((each) => !('kind' in each)),
    tag,
    reason,
  }));
