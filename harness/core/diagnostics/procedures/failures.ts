// The diagnostics of injected failures, and of reading true values in place of sensors.
import { defineError, defineWarning } from '../../diagnostic.ts';
import { FAILURE_KINDS, FAILURES, FIXED_KINDS, nounOf, type FailureKind } from '../../failures.ts';

const FIXED_FORMS = FIXED_KINDS.map((kind) => {
  const { amount } = FAILURES[kind];
  return `${kind} (${amount ? `${amount.keyword} a ${amount.kind}` : 'with no value'})`;
}).join(' or ');
const SENSOR_KINDS = FAILURE_KINDS.flatMap((kind) => (FAILURES[kind].followsTruth ? nounOf(kind) : [])).join(' or ');

export const impossibleFailure = defineError(
  'impossible-failure',
  'A bias, a drift or noise is given to a variable that cannot have one.',
  (name: string, failure: FailureKind, reason: string) => [
    `<${name}> cannot have ${nounOf(failure)}: ${reason}.`,
    `It can only be ${FIXED_FORMS}. For ${SENSOR_KINDS}, fail a sensor that reads it.`,
  ],
);

export const notAboveZero = defineError(
  'failure-range',
  'The sigma of a noisy failure is negative, or the period of an intermittent one is 0.',
  (clause: 'NOISY' | 'INTERMITTENT', written: string) =>
    clause === 'NOISY'
      ? [`A standard deviation cannot be negative, but ${written} is.`, 'Noise goes both ways, so leave the sign out.']
      : [
          `The period of INTERMITTENT must be above 0, but it is ${written}.`,
          'The failure is there for the first half of each period, as in INTERMITTENT 2 SEC.',
        ],
);

export const scheduledAtCountdown = defineError(
  'cue-at-countdown',
  'The time of a MEANWHILE or a STOP is a countdown time, where it must be an elapsed time.',
  (written: string) => [
    `AT and AFTER take an <ELAPSED> time, from 0 on, but ${written} is a time in the count.`,
    `Write MEANWHILE WHEN <CDT> IS ${written}, ...;`,
  ],
);

export const stopOutsideTest = defineError('stop-outside-test', 'STOP AFTER stands outside a test file.', () => [
  'STOP AFTER ends the run as a go without finishing the procedure or running FINALLY, so it is meant for tests.',
  'Move it to a *.test.goal file, or end the procedure with TERMINATE or SCRUB.',
]);

export const failAtCountdown = defineError(
  'fail-at-countdown',
  'The AT of a failure is a countdown time, where it must be an elapsed time.',
  (written: string, name: string) => [
    `AT takes an <ELAPSED> time, from 0 on, but ${written} is a time in the count.`,
    `Write MEANWHILE WHEN <CDT> IS ${written}, FAIL <${name}> ...;`,
  ],
);

export const commandComputed = defineWarning(
  'command-computed',
  'A procedure sets a variable that the model computes.',
  (name: string) => [
    `<${name}> is computed by the model, so this value lasts only until its segment runs again.`,
    `To hold it at a value, write FAIL <${name}> TO that value.`,
  ],
);

export const commandsSensor = defineError(
  'commands-sensor',
  'A test sets a sensor that the model computes.',
  (name: string) => [
    `The model computes <${name}>, and would overwrite this value as soon as it ran again, so the test would go on with a sound sensor.`,
    `Write FAIL <${name}> TO that value, or set the physical variable that it measures.`,
  ],
);

export const finallyOnlyPrints = defineError(
  'finally-only-prints',
  'The ELSE of a VERIFY under FINALLY does nothing but PRINT.',
  () => [
    'This check of the end state cannot fail the run, because its ELSE only prints.',
    'Remove the ELSE: a failed VERIFY reports its values by itself. For a mere note, write IF.',
  ],
);

export const sensorJudged = defineWarning(
  'sensor-without-actual',
  'ALWAYS or FINALLY reads a sensor without ACTUAL or SEEN.',
  (name: string) => [
    `<${name}> is a sensor, so a failure of it can hide a hazard from ALWAYS or FINALLY.`,
    `Write ACTUAL <${name}>, or read the physical variable that it measures.`,
  ],
);

export const unclearValue = defineError(
  'actual-or-seen',
  'ALWAYS or FINALLY reads a variable that the test may fail, and does not say which value it means.',
  (name: string, role: string | undefined) => [
    `<${name}> may be failed in this test, and the check would then read the failed value, which can hide the hazard.`,
    role === 'command'
      ? `Write SEEN <${name}> for what the plant receives, which is what a stuck command changes. ACTUAL <${name}> is only what the procedure last sent.`
      : role
        ? `Write ACTUAL <${name}> for its true value, or check the physical variable behind it. Write SEEN <${name}> if the failed value is what you mean.`
        : `If it is a part of the plant, give it the role physical in the databank. If it is a sensor, give it that role and write ACTUAL <${name}>. Write SEEN <${name}> if the failed value is what you mean.`,
  ],
);

export const actualWithoutRole = defineError(
  'actual-without-role',
  'ALWAYS or FINALLY reads ACTUAL of a variable that may fail, that the model reads, and that has no role.',
  (name: string) => [
    `ACTUAL <${name}> is the value that it would have had without its failure, but the model acts on the failed one. A valve that is stuck open would be judged shut.`,
    `Give <${name}> a role in the databank: physical if the failed value is the truth, and otherwise sensor or command.`,
  ],
);

export const actualOfIntegral = defineError(
  'actual-of-integral',
  'ALWAYS or FINALLY reads ACTUAL of an integral that the test may fail.',
  (name: string) => [
    `<${name}> is kept by an INTGRL or UPDATE, so a failure holds its true value too, and ACTUAL cannot see past it.`,
    'Integrate a physical variable, compute the sensor from it, and check the physical one.',
  ],
);

export const bypassesFailure = defineError(
  'bypasses-failure',
  'A procedure reads the truth in place of a sensor that its campaign fails.',
  (read: string, sensor: string) => [
    `The procedure reads ${read}, so it would survive any failure of <${sensor}>. On real hardware it can read only sensors.`,
    `Act on <${sensor}> or on another sensor. The truth is for ALWAYS, FINALLY and *.test.goal files.`,
  ],
);

export const truthRead = defineWarning(
  'reads-the-truth',
  'A procedure reads ACTUAL or a physical variable outside ALWAYS, FINALLY, MEANWHILE and test files.',
  (name: string, actual: boolean) => [
    `${actual ? `ACTUAL <${name}> sees through failures` : `<${name}> is physical`}, and a real procedure can read only sensors.`,
    'Act on a sensor. The truth is for ALWAYS, FINALLY and *.test.goal files.',
  ],
);
