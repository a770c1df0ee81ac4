// Gives the declared failure modes of a variable: those that its part and the databank state, and those of its role.
import { FAILURES, type FailureKind, type Range } from '../../core/failures.ts';
import type { Location } from '../../core/location.ts';
import { normalName } from '../../core/syntax/text/characters.ts';
import { whyNoOffset, type StatedFailure, type Variable } from './variable.ts';

/** The offset of a sensor, and its drift in one minute, are at most these shares of its range. */
const OFFSET_SHARE = 0.1;
const DRIFT_SHARE = 0.01;
/** The seconds that a dropout or a glitch lasts. */
const BRIEF: Range = { low: 0.1, high: 2 };
/** Two ways of working out one amount may differ in the digits after these. */
const DIGITS = 12;

export interface DeclaredMode {
  /** There are several if the same mode was declared under several. The first is the one to show. */
  readonly words: readonly [string, ...string[]];
  readonly failure: FailureKind;
  /** As in a campaign's mode. It is also undefined if an obstacle hides it. */
  readonly amount: Range | undefined;
  readonly duration: Range | undefined;
  readonly perHour: number | undefined;
  /** The variable's role gives it this mode, and nothing states it. */
  readonly isDefault: boolean;
  /** Why no campaign can try it as the sources stand. */
  readonly obstacle: Obstacle | undefined;
  readonly at: Location;
}

export type Obstacle = 'no-range' | 'varying-amount' | 'no-offset';

export const OBSTACLES: Readonly<Record<Obstacle, string>> = {
  'no-range': 'the databank gives no low and high',
  'varying-amount': 'its part was given a variable where the amount needs a constant',
  'no-offset': 'an integral, or a variable that is computed from itself, cannot take an offset',
};

/** The stated modes come first. A mode that is declared twice is there once. */
export function declaredModesOf(variable: Variable): DeclaredMode[] {
  const all = [
    ...(variable.failures ?? []).map((stated) => resolve(variable, stated, false)),
    ...defaultsOf(variable).map((stated) => resolve(variable, stated, true)),
  ];
  const distinct = new Map<string, DeclaredMode>();
  for (const mode of all) {
    // A mode that lacks its amount gives way to one that has the same words, and so supplies the amount.
    if (mode.obstacle && all.some((other) => !other.obstacle && isNamesake(mode, other))) continue;
    const key = JSON.stringify([mode.failure, mode.amount, mode.duration, mode.obstacle && mode.words]);
    const first = distinct.get(key);
    distinct.set(key, first ? merge(first, mode) : mode);
  }
  return [...distinct.values()].map((mode) => ({ ...mode, perHour: mode.perHour ?? variable.failuresPerHour }));
}

export function hasWords(mode: DeclaredMode, words: string): boolean {
  return mode.words.some((own) => normalName(own) === normalName(words));
}

/** An absent range is within another absent one, and within no other. */
export function isWithin(inner: Range | undefined, outer: Range | undefined): boolean {
  if (!inner || !outer) return inner === outer;
  return rounded(outer.low) <= rounded(inner.low) && rounded(inner.high) <= rounded(outer.high);
}

export function rounded(value: number): number {
  return Number(value.toPrecision(DIGITS)) + 0;
}

function rangeOf({ type, low, high }: Variable): Range | undefined {
  if (type === 'D') return { low: 0, high: 1 };
  return low === undefined || high === undefined || low > high ? undefined : { low, high };
}

function defaultsOf(variable: Variable): StatedFailure[] {
  const { role, type, declaredAt: at } = variable;
  const mode = (words: string, failure: FailureKind, amount?: StatedFailure['amount'], duration?: Range) => {
    return { words, failure, amount, duration, perHour: undefined, at };
  };
  const stuck =
    type === 'D' ? [mode('stuck', 'stuck', 'any')] : [mode('stuck', 'stuck', 'any'), mode('frozen', 'frozen')];
  switch (role) {
    case undefined:
    case 'physical':
      return [];
    case 'command':
      return stuck;
    case 'sensor': {
      if (type === 'D') return [...stuck, mode('glitch', 'stuck', 'any', BRIEF)];
      // With no range, `any` gets the obstacle that all these modes then have.
      const range = rangeOf(variable);
      const share = (part: number) =>
        range ? { low: (range.low - range.high) * part, high: (range.high - range.low) * part } : 'any';
      return [
        ...stuck,
        mode('offset', 'bias', share(OFFSET_SHARE)),
        mode('drift', 'drift', share(DRIFT_SHARE / 60)),
        mode('dropout', 'stuck', range ? { low: range.low, high: range.low } : 'any', BRIEF),
      ];
    }
  }
}

function resolve(variable: Variable, stated: StatedFailure, isDefault: boolean): DeclaredMode {
  const given = stated.amount === 'any' ? rangeOf(variable) : stated.amount === 'unknown' ? undefined : stated.amount;
  // The ends of a stuck value stay exact, since a limit may stand at one of them.
  const amount =
    given && FAILURES[stated.failure].followsTruth ? { low: rounded(given.low), high: rounded(given.high) } : given;
  return { ...stated, words: [stated.words], amount, isDefault, obstacle: obstacleOf(variable, stated) };
}

function obstacleOf(variable: Variable, { failure, amount }: StatedFailure): Obstacle | undefined {
  if (FAILURES[failure].followsTruth && whyNoOffset(variable)) return 'no-offset';
  if (amount === 'unknown') return 'varying-amount';
  return amount === 'any' && !rangeOf(variable) ? 'no-range' : undefined;
}

function isNamesake(a: DeclaredMode, b: DeclaredMode): boolean {
  return a.failure === b.failure && !a.duration === !b.duration && hasWords(a, b.words[0]);
}

function merge(first: DeclaredMode, second: DeclaredMode): DeclaredMode {
  const rates = [first.perHour, second.perHour].filter((rate) => rate !== undefined);
  return {
    ...first,
    words: hasWords(first, second.words[0]) ? first.words : [...first.words, ...second.words],
    perHour: rates.length > 0 ? Math.max(...rates) : undefined,
  };
}
