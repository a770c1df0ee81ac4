// Describes the kinds of failure. The grammar, the checker, campaigns, replays, reports, the API and the console all
// read this table. After a new kind is added here, the type checker names the code that must change, and tests name the
// editor's TextMate grammar and the reference interpreter.

/** What the number of a failure is: a value of the variable, a difference of two values, such a difference each second, or a standard deviation. */
export type AmountKind = 'value' | 'offset' | 'rate' | 'sigma';

/**
 * Both ends are included. They are in the variable's unit or in seconds, and a single number has `low` equal to `high`.
 */
export interface Range {
  readonly low: number;
  readonly high: number;
}

/** How likely a failure mode is: its chance in one run of a procedure, or its rate for each hour. */
export type Likelihood = { readonly probability: number } | { readonly perHour: number };

/** What readers of a failed variable are shown. */
export interface FailureInputs {
  readonly amount: number;
  /** The value that the variable would have without the failure. */
  readonly truth: number;
  /** What readers saw when the failure began. */
  readonly atOnset: number;
  /** Seconds since then. */
  readonly age: number;
  /** The variable's present sample of standard normal noise. */
  readonly noise: number;
}

interface Description {
  /** Null if the kind takes no number. `keyword` stands before it in a `FAIL` statement, and `option` names it in the API. */
  readonly amount: { readonly kind: AmountKind; readonly keyword: string; readonly option: string } | null;
  /** What readers see still depends on the true value. So a discrete or an integral cannot fail in this way. */
  readonly followsTruth: boolean;
  /** What readers see changes with time alone. */
  readonly changesWithTime: boolean;
  /** What reports say before the number. */
  readonly words: string;
  readonly seen: (inputs: FailureInputs) => number;
}

const KINDS_WITH_NUMBERS = {
  stuck: {
    amount: { kind: 'value', keyword: 'TO', option: 'to' },
    followsTruth: false,
    changesWithTime: false,
    words: 'stuck at',
    seen: ({ amount }) => amount,
  },
  bias: {
    amount: { kind: 'offset', keyword: 'BY', option: 'by' },
    followsTruth: true,
    changesWithTime: false,
    words: 'biased by',
    seen: ({ truth, amount }) => truth + amount,
  },
  drift: {
    amount: { kind: 'rate', keyword: 'DRIFTING', option: 'drifting' },
    followsTruth: true,
    changesWithTime: true,
    words: 'drifting by',
    seen: ({ truth, amount, age }) => truth + amount * age,
  },
  noise: {
    amount: { kind: 'sigma', keyword: 'NOISY', option: 'noisy' },
    followsTruth: true,
    changesWithTime: true,
    words: 'noisy with sigma',
    seen: ({ truth, amount, noise }) => truth + amount * noise,
  },
} as const satisfies Record<string, Description & { amount: object }>;

/** A `FAIL` with no keyword means `frozen`, so no other kind can do without a number. */
const KINDS = {
  ...KINDS_WITH_NUMBERS,
  frozen: {
    amount: null,
    followsTruth: false,
    changesWithTime: false,
    words: 'frozen',
    seen: ({ atOnset }) => atOnset,
  },
} as const satisfies Record<string, Description>;

export type FailureKind = keyof typeof KINDS;

/** The names that the API gives to the numbers of failures. */
export type FailureOption = NonNullable<(typeof KINDS)[FailureKind]['amount']>['option'];

/** The options whose number is a value of the variable. Only these may be a boolean, for a discrete. */
export type ValueOption = Extract<(typeof KINDS)[FailureKind]['amount'], { kind: 'value' }>['option'];

export const FAILURES: Readonly<Record<FailureKind, Description>> = KINDS;

export const FAILURE_KINDS = Object.keys(KINDS) as readonly FailureKind[];

/** Undefined for a kind that takes no number. */
export function amountKindOf(kind: FailureKind): AmountKind | undefined {
  return FAILURES[kind].amount?.kind;
}

/** The kinds that a discrete or an integral can have. */
export const FIXED_KINDS = FAILURE_KINDS.filter((kind) => !FAILURES[kind].followsTruth);

/** Gives the amount with which a failure changes nothing, for a variable whose value is `value`. */
export function neutralAmount(kind: FailureKind, value: number): number {
  return { value, offset: 0, rate: 0, sigma: 0 }[amountKindOf(kind) ?? 'offset'];
}

/** `TO value | BY offset | DRIFTING rate | NOISY sigma` */
export const FAILURE_SYNTAX = FAILURE_KINDS.flatMap((kind) => {
  const { amount } = FAILURES[kind];
  return amount ? `${amount.keyword} ${amount.kind}` : [];
}).join(' | ');

/** Names a kind as a thing that a variable may have, as in `a bias`. */
export function nounOf(kind: FailureKind): string {
  return kind === 'noise' ? kind : `a ${kind}`;
}
