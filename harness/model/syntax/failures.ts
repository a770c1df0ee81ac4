// The grammar of `:FAIL`, which declares a failure mode.
import { FAILURE_KINDS, FAILURES } from '../../core/failures.ts';
import { after, list, optional, present, Rule, sequence, terminal } from '../../core/syntax/grammar/rules.ts';
import { plainSpaces } from '../../core/syntax/text/characters.ts';
import { locate, refuse, written } from '../../core/syntax/text/token.ts';
import { expression, reference } from './expressions.ts';
import type { Bounds, Fail } from './tree.ts';

const words = sequence([terminal('words in quotes, such as `"seized"`', 'quoted')], ([token]) => {
  const text = plainSpaces(written(token).slice(1, -1)).replace(/\s+/g, ' ').trim();
  return text || refuse(token, 'This failure mode has no words.', 'Say what has happened, as in `"will not seat"`.');
});

const bounds = sequence([expression, optional(after('THRU', expression))], ([low, high]): Bounds => {
  return { low, ...present('high', high) };
});

const how = new Rule<Pick<Fail, 'failure' | 'amount'>>();
for (const failure of FAILURE_KINDS) {
  const { amount: form, words } = FAILURES[failure];
  if (form) how.or([form.keyword, bounds], ([, amount]) => ({ failure, amount }));
  else how.or([optional(words.toUpperCase())], () => ({ failure }));
}

const rate = sequence(['RATE', expression, 'PER', 'HOUR'], ([, perHour]) => perHour);

export const fail = sequence(
  [':FAIL', list(reference, ','), words, how, optional(after('FOR', bounds)), optional(rate)],
  ([first, targets, words, how, duration, perHour]): Fail => ({
    targets,
    words,
    ...how,
    ...present('duration', duration),
    ...present('perHour', perHour),
    at: locate(first),
  }),
);
