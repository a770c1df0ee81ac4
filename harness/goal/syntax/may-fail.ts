// The grammar of `MAY FAIL`.
import { FAILURE_KINDS, FAILURES, type FailureKind } from '../../core/failures.ts';
import { after, list, oneOf, optional, present, Rule, sequence, terminal } from '../../core/syntax/grammar/rules.ts';
import { numberOf, refuse, type Token } from '../../core/syntax/text/token.ts';
import { innerName, node, number, text, variable, word } from './atoms.ts';
import { clause } from './commands.ts';
import { formula } from './formulas.ts';
import type { HeaderBody, MayFailClauses, ModeFilter, Range, Selection, Target, Value } from './tree.ts';

export const range = sequence([formula, clause('THRU', formula)], ([low, high]): Range => ({
  low,
  ...present('high', high),
}));
const rangeOrState = new Rule<Range<Value>>('a value').orAny(range).or([word], ([low]) => ({ low }));

const valueType = new Rule<'C' | 'D'>().or(['CONTINUOUS'], () => 'C').or(['DISCRETE'], () => 'D');
const role = new Rule<'sensor' | 'command' | 'physical'>()
  .or([oneOf('SENSOR', 'COMMAND')], ([{ kind }]) => (kind === 'SENSOR' ? 'sensor' : 'command'))
  .or(['PHYSICAL', optional('VARIABLE')], () => 'physical');

const target = new Rule<Target>()
  .orAny(variable)
  .or([terminal('a `<PATTERN*>`', 'pattern')], ([token]) => ({
    kind: 'pattern',
    ...node(token, token),
    ...innerName(token),
  }))
  .or(['EVERY', optional(valueType), role], ([, type, role], first, last) => {
    return { kind: 'role', role, ...present('type', type), ...node(first, last) };
  })
  .or(['EVERYTHING'], ([token]) => ({ kind: 'everything', ...node(token, token) }));

const KIND_WORDS: Readonly<Record<FailureKind, string>> = {
  stuck: 'STUCK',
  frozen: 'FROZEN',
  bias: 'BIASED',
  drift: 'DRIFTING',
  noise: 'NOISY',
};

const filter = new Rule<ModeFilter>()
  .orAny(text)
  .or(['TRANSIENT'], ([token]) => ({ kind: 'transient', ...node(token, token) }));
for (const failure of FAILURE_KINDS)
  filter.or([KIND_WORDS[failure]], ([token]) => ({ kind: 'failureKind', failure, ...node(token, token) }));

const filters = list(filter, 'OR');
const declared = sequence(['DECLARED'], ([token]): ModeFilter[] => [{ kind: 'declared', ...node(token, token) }]);

const selection = sequence(
  [list(target, ','), clause('AS', new Rule<ModeFilter[]>().orAny(filters, declared))],
  ([targets, filters]): Selection => ({ targets, ...present('filters', filters) }),
);

const exception = after(
  'EXCEPT',
  new Rule<Selection>().orAny(selection).or([filters], ([filters], first, last) => {
    return { targets: [{ kind: 'everything', ...node(first, last) }], filters };
  }),
);

export const probability = sequence([number], ([token]) => {
  const chance = numberOf(token);
  if (chance > 0 && chance <= 1) return chance;
  return refuse(token, 'A probability is above 0, and at most 1.', 'Write 0.01 for one run in a hundred.');
});

const part = new Rule<MayFailClauses>()
  .or(['INTERMITTENT', range], ([, period]) => ({ period }))
  .or(['AT', range], ([, onset]) => ({ onset }))
  .or(['FOR', range], ([, duration]) => ({ duration }))
  .or(['PROBABILITY', probability], ([, probability]) => ({ probability }))
  .or([exception], ([exception]) => ({ exceptions: [exception] }));
for (const failure of FAILURE_KINDS) {
  const { amount: form } = FAILURES[failure];
  const amounts: Rule<Range<Value>> = form?.kind === 'value' ? rangeOrState : range;
  if (form) part.or([form.keyword, amounts], ([, amount]) => ({ how: { failure, amount } }));
}
const placedPart = sequence([part], ([clauses], first) => ({ clauses, first }));

/** The clauses come in any order. Only `EXCEPT` may repeat. */
function join(
  { targets, filters }: Selection,
  parts: readonly { clauses: MayFailClauses; first: Token }[],
): MayFailClauses {
  let all: MayFailClauses = {};
  for (const [index, { clauses, first }] of parts.entries()) {
    const { how, period, onset, duration, exceptions } = clauses;
    if (!exceptions && Object.keys(clauses).some((key) => key in all))
      refuse(first, `This statement already says what \`${first.value}\` says.`, 'Write another `MAY FAIL` for it.');
    if (how && filters)
      refuse(
        first,
        `\`AS\` picks declared modes, and \`${first.value}\` states a new one.`,
        'Write one `MAY FAIL` for each.',
      );
    // A reader could take these for a part of the exception, while they would narrow all the other modes.
    const narrows = period ?? onset ?? duration ?? (how && targets.some(({ kind }) => kind === 'everything'));
    if (parts[index - 1]?.clauses.exceptions && narrows)
      refuse(
        first,
        `\`${first.value}\` would apply to all that may fail, and not to the exception.`,
        'If you mean that, put it before `EXCEPT`. To leave out one mode, write `EXCEPT <V> AS TEXT(its words)`.',
      );
    all = { ...all, ...clauses, ...present('exceptions', exceptions && [...(all.exceptions ?? []), ...exceptions]) };
  }
  return all;
}

export const mayFail = sequence(
  ['MAY', 'FAIL', selection, optional(list(placedPart))],
  ([, , selection, parts = []]): HeaderBody => ({ kind: 'mayFail', ...selection, ...join(selection, parts) }),
);
