// The diagnostics of a model's statements and their timing.
import { defineError, defineWarning } from '../../diagnostic.ts';
import { MAX_PROP_CYCLES } from '../../limits.ts';
import { describeLocation as place, type Location } from '../../location.ts';
import { MIN_CYCLE } from '../../time.ts';
import { didYouMean, grouped } from '../../words.ts';
import { seconds, TYPE, type ValueType } from './wording.ts';

// Statements

export const unknownRoutine = defineError(
  'unknown-routine',
  'A `CALL` names a routine that does not exist.',
  (name: string, nearest: string | undefined, known: readonly string[]) => [
    `There is no routine ${name} to call.`,
    didYouMean(nearest, `The routines are ${known.join(', ')}.`),
  ],
);

export const notAssignable = defineError('not-assignable', 'A statement assigns a constant.', (name: string) => [
  `${name} is a constant, and cannot be assigned.`,
  'Assign a variable.',
]);

export const wrongTarget = defineError(
  'target-type',
  'A statement assigns a variable of the wrong type.',
  (name: string, found: ValueType, user: string) => [
    `${name} is ${TYPE[found]}, but ${user} assigns only ${TYPE[found === 'C' ? 'D' : 'C']} variables.`,
    found === 'C'
      ? 'Assign a continuous variable with a plain X = ...; in a BMOD or a CMOD, or delay it with PROP.'
      : 'Use a continuous variable, and derive the discrete from it with a comparison or DLM.',
  ],
);

export const wrongSegment = defineError(
  'statement-in-segment',
  'A statement stands in a kind of segment that cannot hold it.',
  (statement: string, kind: 'BMOD' | 'DMOD', home: string) => [
    kind === 'DMOD'
      ? `A DMOD holds discrete assignments only, not ${statement}.`
      : `A BMOD cannot hold ${statement}, since it runs only when an input changes.`,
    `Move it to ${home}.`,
  ],
);

export const unknownLabel = defineError('unknown-model-label', 'A `GO TO` has no label.', (label: number) => [
  `There is no label ${label} in this segment.`,
  `A jump stays within its segment. Put ${label} CONTINUE; further down in it.`,
]);

export const duplicateLabel = defineError(
  'duplicate-model-label',
  'A segment has one label twice.',
  (label: number, firstAt: Location) => [
    `The label ${label} is already at ${place(firstAt)}.`,
    'Give each label of a segment a number of its own.',
  ],
);

export const guardedLabel = defineError('label-under-dif', 'A label stands under a `DIF`.', (label: number) => [
  `The label ${label} cannot stand under DIF.`,
  `Write ${label} CONTINUE; as a statement of its own.`,
]);

export const jumpBackward = defineError(
  'jump-backward',
  'A `GO TO` jumps backward.',
  (label: number, labelAt: Location) => [
    `GO TO ${label} jumps backward, to ${place(labelAt)}, and the model language has no loops.`,
    'To iterate, use CALL UPDATE in a CMOD, which takes one step every T.',
  ],
);

export const timekeeperSkipped = defineError(
  'conditional-timekeeper',
  'A statement that keeps time stands under a `DIF`, or is jumped over.',
  (statement: string, jump: { readonly label: number; readonly at: Location } | undefined) => [
    jump
      ? `${statement} keeps time, so GO TO ${jump.label} at ${place(jump.at)} cannot jump over it.`
      : `${statement} keeps time, so it cannot stand under DIF.`,
    'Let it run every time, and put the condition in its expression, as in LFS(condition, value, 0).',
  ],
);

export const assignedTwice = defineError(
  'assigned-twice',
  'Two segments both assign one variable unconditionally.',
  (name: string, here: string, there: string, thereAt: Location) => [
    `Two segments assign ${name} unconditionally: ${here} here, and ${there} at ${place(thereAt)}.`,
    'Whichever ran last would win. Combine them in one segment, or put one under DIF.',
  ],
);

export const integratedTwice = defineError(
  'integrated-twice',
  'One variable is the `X` of two `INTGRL` or `UPDATE` calls.',
  (name: string, here: string, there: string, thereAt: Location) => [
    `${name} has two INTGRL or UPDATE calls: in ${here} here, and in ${there} at ${place(thereAt)}.`,
    'A variable can have only one. Add the rates up in a single call.',
  ],
);

interface Integral {
  readonly name: string;
  readonly at: Location;
  readonly period: number;
  readonly hasDelta: boolean;
}

export const leakingExchange = defineWarning(
  'not-conserved',
  'Two integrals exchange a quantity, but differ in `T` or have a `DELTA`.',
  (one: Integral, other: Integral) => [
    `The integrals ${one.name} and ${other.name} (${place(other.at)}) exchange a quantity, but will not conserve it: ` +
      (one.period === other.period
        ? `${one.name} has a DELTA.`
        : `one has a T of ${seconds(one.period)} and the other of ${seconds(other.period)}.`),
    'Give both segments the same T, and neither INTGRL a DELTA.',
  ],
);

export const updateOfIntegral = defineError(
  'update-reads-integral',
  'An `UPDATE` reads an integral of its own segment.',
  (integral: string) => [
    `This UPDATE reads ${integral}, an integral of its own segment, and would not follow it: a check would see a stale value.`,
    'Only a change from outside the segment makes an UPDATE active. Move it to a CMOD of its own.',
  ],
);

// Times, which depend on the cycle of the run

export const shorterThanCycle = defineError(
  'shorter-than-cycle',
  'A stated `T` or a `PROP` delay is shorter than a cycle.',
  (what: string, time: number, cycle: number) => [
    `${what} of ${seconds(time)} is shorter than the cycle of ${seconds(cycle)}.`,
    `Make it at least one cycle, or shorten the cycle, as in DATABANK name (${MIN_CYCLE});`,
  ],
);

export const timeRounded = defineWarning(
  'time-rounded',
  'Rounding a time of a model up to whole cycles adds more than a tenth.',
  (what: string, time: number, rounded: number, cycle: number) => [
    `${what} of ${seconds(time)} is rounded up to ${seconds(rounded)}, a whole number of cycles of ${seconds(cycle)}.`,
    'Write a multiple of the cycle, or shorten the cycle.',
  ],
);

export const delayTooLong = defineError(
  'prop-delay-limit',
  'A `PROP` delay is too many cycles long.',
  (time: number, cycle: number) => [
    `A PROP delay of ${seconds(time)} passes the limit of ${grouped(MAX_PROP_CYCLES)} cycles.`,
    `With a cycle of ${seconds(cycle)}, the longest is ${seconds(MAX_PROP_CYCLES * cycle)}.`,
  ],
);
