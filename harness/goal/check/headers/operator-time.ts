// Checks `OPERATOR TAKES`.
import { DEFAULT_OPERATOR_TIME } from '../stand-ins.ts';
import type { Range } from '../header.ts';
import type { Scope } from '../scope.ts';
import { checkDuration } from '../values/time.ts';
import { checkRange } from './constants.ts';
import { onlyOne } from './statements.ts';

export function checkOperatorTimes(scope: Scope): Range | undefined {
  return checkRange(scope, onlyOne(scope, 'operatorTakes', 'OPERATOR TAKES')?.time, (end) => checkDuration(scope, end));
}

/** Gives the time that a program states. Of a range, it is the time that is nearest to the default. */
export function checkOperatorTime(scope: Scope): number | undefined {
  const range = checkOperatorTimes(scope);
  return range && Math.min(range.high, Math.max(range.low, DEFAULT_OPERATOR_TIME));
}
