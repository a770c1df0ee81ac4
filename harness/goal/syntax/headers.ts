// The grammar of header statements.
import { list, oneOf, optional, present, Rule, sequence, after } from '../../core/syntax/grammar/rules.ts';
import { count, name, tag, text, variables } from './atoms.ts';
import { formula } from './formulas.ts';
import { mayFail } from './may-fail.ts';
import type { ExpectedVerdict, HeaderBody } from './tree.ts';

const verdict = sequence(
  [oneOf('GO', 'SCRUB', 'NOGO', 'HAZARD')],
  ([{ kind }]) => kind.toLowerCase() as ExpectedVerdict,
);

export const header = new Rule<HeaderBody>('a statement')
  .or(['USE', name], ([, name]) => ({ kind: 'use', name }))
  .or(['ATTACH', name], ([, name]) => ({ kind: 'attach', name }))
  .or(['CYCLE', formula], ([, time]) => ({ kind: 'cycle', time }))
  .or(['TIME', 'LIMIT', formula], ([, , time]) => ({ kind: 'timeLimit', time }))
  .or(['AFTERMATH', formula], ([, time]) => ({ kind: 'aftermath', time }))
  .or(['EXPECT', list(verdict, 'OR'), optional(text)], ([, verdicts, reason]) => {
    return { kind: 'expect', verdicts, ...present('reason', reason) };
  })
  .orAny(mayFail)
  .or(['MAY', 'VARY', variables, 'FROM', formula, 'THRU', formula], ([, , targets, , low, , high]) => {
    return { kind: 'mayVary', targets, low, high };
  })
  .or(['TOLERATE', count, oneOf('FAULTS', 'FAULT'), optional(after('WITHOUT', 'SCRUB'))], ([, count, , strict]) => {
    return { kind: 'tolerate', count, withoutScrub: strict !== undefined };
  })
  .or(['RUNS', count], ([, count]) => ({ kind: 'runs', count }))
  .or(['ACCEPT', variables, 'FOR', tag, text], ([, targets, , tag, reason]) => ({
    kind: 'accept',
    targets,
    tag,
    reason,
  }));
