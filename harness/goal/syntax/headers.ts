// The grammar of header statements.
import { list, oneOf, optional, present, Rule, sequence, after } from '../../core/syntax/grammar/rules.ts';
import { count, name, tag, text, variables, word } from './atoms.ts';
import { clause, failure } from './commands.ts';
import { formula } from './formulas.ts';
import type { ExpectedVerdict, HeaderBody, Range, Value } from './tree.ts';

const range = sequence([formula, clause('THRU', formula)], ([low, high]): Range => ({ low, ...present('high', high) }));
const rangeOrState = new Rule<Range<Value>>('a value').orAny(range).or([word], ([low]) => ({ low }));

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
  .or(
    ['MAY', 'FAIL', variables, failure(rangeOrState, range), clause('AT', range), clause('FOR', range)],
    ([, , targets, failure, onset, duration]) => {
      return { kind: 'mayFail', targets, ...failure, ...present('onset', onset), ...present('duration', duration) };
    },
  )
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
