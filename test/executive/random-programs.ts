// Random GOAL programs for the rig. Every one is valid, and most live long enough for their tasks to meet.
import fc from 'fast-check';
import type { ScheduledFailure } from '../../harness/executive/controls.ts';

/** Fills each gap of a template with a random value. */
function text(parts: TemplateStringsArray, ...gaps: fc.Arbitrary<unknown>[]): fc.Arbitrary<string> {
  return fc.tuple(...gaps).map((values) => String.raw(parts, ...values));
}

const pick = fc.constantFrom;
const often = (weight: number, arbitrary: fc.Arbitrary<string>) => ({ weight, arbitrary });
const maybe = (arbitrary: fc.Arbitrary<string>) => fc.oneof(pick(''), arbitrary);

const time = text`${pick(0, 0.05, 0.1, 0.12, 0.5, 1, 1, 1.05, 2, 3)} SEC`;
const number = pick(0, 0.3, 1, 2, 2.5, 9, 10, 12);
const input = pick('<A>', '<A>', '<PUMP>', '<PUMP>', '<B>', '<C>');
const discrete = fc.oneof(input, pick('<LAMP>', '<LATE>', '<SPLIT>'));
const analog = pick(
  '<LEVEL>',
  '<GAUGE>',
  'ACTUAL <GAUGE>',
  '<P>',
  '<GAP>',
  '(N)',
  '<GAUGE> * 2 - (N)',
  'ABS(<P> - 11)',
);
const state = pick('ON', 'OFF');
const order = pick('.LT.', '.LE.', '.EQ.', '.NE.', '.GE.', '.GT.');

const test = fc.oneof(
  often(6, text`${discrete} IS ${state}`),
  often(6, text`${analog} ${order} ${number}`),
  often(2, text`${analog} IS ${pick('', 'NOT')} BETWEEN ${pick(0, 0.3, 1)} AND ${pick(1, 2.5, 10)}`),
  often(2, text`${pick('<CDT>', '<ELAPSED>')} IS ${pick(-1, 0, 0.33, 2, 4)} SEC`),
  often(2, text`${pick('<CDT>', '<ELAPSED>')} ${order} ${pick(-1, 0.5, 2, 4)} SEC`),
  often(1, text`<HOLDING> IS ${state}`),
  often(1, text`<A> IS OFF OR 1 GAL / (<GAUGE> - 2) .LT. (N)`),
);

const condition = fc.oneof(
  often(6, test),
  often(3, text`${test} ${pick('AND', 'OR')} ${test}`),
  often(1, text`NOT (${test} ${pick('AND', 'OR')} ${test})`),
  often(1, text`AT LEAST 2 OF (${test}, ${test}, ${test})`),
);

const window = text`${maybe(text`WITHIN ${time}`)} ${maybe(text`FOR ${time}`)}`;
const lasting = maybe(text`FOR ${time}`);
const failure = fc.oneof(
  text`${discrete} ${maybe(text`TO ${state}`)}`,
  text`${pick('<P>', '<GAUGE>')} ${maybe(text`${pick('TO', 'BY', 'DRIFTING')} ${number}`)}`,
  text`<LEVEL> ${maybe(text`TO ${number}`)}`,
);

const simple = fc.oneof(
  often(12, text`TURN ${pick('ON', 'ON', 'OFF')} ${input} ${lasting};`),
  often(2, text`APPLY ${number} TO ${pick('<P>', '<Q>')};`),
  often(12, text`WAIT ${time};`),
  often(6, text`WAIT ${time} OR UNTIL ${condition};`),
  often(4, text`FAIL ${failure} ${maybe(text`AT ${time}`)} ${lasting};`),
  often(1, pick('RESET ALL;', 'RESET FAIL <P>, <A>;')),
  often(3, pick('START COUNTDOWN AT T-0:02;', 'START COUNTDOWN AT T-0:01.33;', 'HOLD COUNTDOWN;', 'RESUME COUNTDOWN;')),
  often(4, pick('LET (N) = (N) + 1;', 'LET (N) = 0;')),
  often(4, pick('PRINT <GAUGE>, <P>, <LATE>, <CDT>, (N);')),
  often(1, text`VERIFY ${condition} OR ${pick('<LATE> IS OFF', '<GAUGE> .LT. 2')} ${window};`),
  often(
    2,
    text`ALWAYS ${condition} OR ${pick('<LATE> IS OFF', '<ELAPSED> .LT. 3 SEC')} ${maybe(text`WITHIN ${pick(0.5, 3, 9)} SEC`)};`,
  ),
  often(2, text`ALWAYS ${analog} .LT. ${pick(13, 50)};`),
  often(
    2,
    pick(
      'RELEASE ALL;',
      'RELEASE STEP 1;',
      'IF <ELAPSED> IS 2 SEC, SCRUB TEXT(RANDOM);',
      'IF <LATE> IS ON, TERMINATE;',
    ),
  ),
);

function statement(depth: number, calls: string[]): fc.Arbitrary<string> {
  const plain = calls.length > 0 ? fc.oneof(often(9, simple), often(1, pick(...calls))) : simple;
  if (depth === 0) return plain;
  const action = text`BEGIN SEQUENCE; ${block(depth - 1, calls, 3)} END SEQUENCE;`;
  return fc.oneof(
    often(12, plain),
    often(3, text`${pick('CONCURRENTLY', 'CONCURRENTLY', 'MEANWHILE', 'ON SCRUB', 'FINALLY')} ${action}`),
    often(2, text`MEANWHILE ${pick('AT', 'AFTER')} ${pick(0, 0.05, 1, 2)} SEC, ${fc.oneof(simple, action)}`),
    often(1, text`EVERY ${pick(0.3, 1, 2)} SEC CONCURRENTLY ${action}`),
    often(2, text`WHENEVER ${condition} ${lasting}, ${action}`),
    often(1, text`CONCURRENTLY WHEN ${condition}, ${action}`),
    often(2, text`VERIFY ${condition} ${window} ELSE ${action}`),
    often(1, text`VERIFY ${condition} ${window}, ${action} ELSE ${action}`),
  );
}

function block(depth: number, calls: string[], maxLength: number, minLength = 1): fc.Arbitrary<string> {
  return fc.array(statement(depth, calls), { minLength, maxLength, size: 'max' }).map((lines) => lines.join('\n'));
}

const CALLS = ['PERFORM PROGRAM (SUB) WITH (N) + 1;', 'PERFORM PROGRAM (SUB) WITH 0;', 'RELEASE PROGRAM (SUB);'];
const armed = (calls: string[]) => text`S 1 WHENEVER ${condition} ${lasting}, ${statement(0, calls)}`;

/** Its second line is empty, for statements that must stand first. */
export const programs = text`BEGIN PROGRAM (MAIN); TIME LIMIT 20 SEC; AFTERMATH 10 SEC; ${maybe(pick('EXPECT GO OR SCRUB;'))}

DECLARE NUMBER (N);
${armed(CALLS)}
${block(2, CALLS, 10, 5)}
S 2 ${block(2, CALLS, 10, 3)}
WAIT ${pick(0.5, 1, 4)} SEC; IF <ELAPSED> .LT. ${pick(0, 5, 12, 12, 30)} SEC, GOTO S 2;
END PROGRAM;
BEGIN PROGRAM (SUB) WITH (N);
${armed([])}
${block(1, [], 4)}
END PROGRAM;`;

export type NamedFailure = Omit<ScheduledFailure, 'variable'> & { name: string };

export const failures: fc.Arbitrary<NamedFailure[]> = fc.array(
  fc
    .tuple(
      fc.oneof(
        fc.record({ name: pick('A', 'PUMP', 'LATE'), failure: pick('stuck', 'frozen'), amount: pick(0, 1) }),
        fc.record({ name: pick('P', 'GAUGE'), failure: pick('stuck', 'frozen', 'bias', 'drift'), amount: number }),
      ),
      fc.record({ onset: pick(0, 0.05, 0.12, 0.5, 1, 1, 2, 3), duration: pick(undefined, 0, 0.5, 1) }),
    )
    .map(([what, when]) => ({ ...what, ...when })),
  { minLength: 1, maxLength: 4 },
);

export function statementOf({ name, failure, amount, onset, duration }: NamedFailure): string {
  const value = ['P', 'GAUGE'].includes(name) ? amount : amount ? 'ON' : 'OFF';
  const how = { stuck: `TO ${value}`, bias: `BY ${value}`, drift: `DRIFTING ${value}`, frozen: '' }[failure];
  return `FAIL <${name}> ${how} AT ${onset} SEC ${duration === undefined ? '' : `FOR ${duration} SEC`};`;
}
