import { describe, expect, test } from 'vitest';
import { check, checked, lastStatement, places, reportsNothing, reportsOnly, show } from './support.ts';

describe('commands', () => {
  test.each([
    ['TURN ON <A>, <B>;', ['1', '1']],
    ['SET <VENT>, <BREAKER> TO CLOSED;', ['0', '1']],
    ['OPEN <VENT>, <BREAKER>;', ['1', '0']],
    ['CLOSE <VENT>, <BREAKER>;', ['0', '1']],
    ['DECLARE STATE (S) = ON; SET <A> TO (S);', ['#0']],
  ])('%s', (text, values) => expect(lastStatement(text).sets.map(({ value }) => show(value))).toEqual(values));

  test('a pulse is in seconds', () => expect(show(lastStatement('TURN ON <A> FOR 2 MIN;').pulse)).toBe('120'));

  reportsOnly([
    ['TURN ON <P>;', 'wrong-command', 'APPLY'],
    ['APPLY 1 TO <A>;', 'wrong-command', 'TURN ON'],
    ['APPLY ON TO <A>;', 'wrong-command'],
    ['APPLY <A> TO <P>;', 'not-a-number'],
    ['SET <A> TO 5;', 'not-a-state'],
    ['SET <VENT>, <A> TO OPEN;', 'unknown-state', '<A>'],
    ['OPEN <A>;', 'open-without-states', '<A>'],
    ['APPLY 0 TO <CDT>;', 'read-only', 'START COUNTDOWN'],
    ['TURN ON <HOLDING>;', 'read-only'],
    ['FAIL <ELAPSED>;', 'read-only'],
    ['RESET FAIL <CDT>;', 'read-only'],
    ['APPLY 5 TO <GAUGE>;', 'command-computed', 'FAIL'],
    ['TURN ON <LAMP>;', 'command-computed', 'FAIL'],
  ]);

  reportsNothing(['APPLY 5 GAL TO <LEVEL>;']);
});

describe('failures', () => {
  test.each([
    ['FAIL <TF> TO 100 DEGC;', 'stuck', '212'],
    ['FAIL <VENT> TO CLOSED;', 'stuck', '0'],
    ['FAIL <TF> BY -10 DEGC;', 'bias', '-18'],
    ['FAIL <ULLAGE> BY 5 PSIG;', 'bias', '5'],
    ['FAIL <TF> DRIFTING 60 DEGC/MIN;', 'drift', '1.8'],
    ['FAIL <GAUGE> DRIFTING 30 GPM;', 'drift', '0.5'],
    ['FAIL <RAW> DRIFTING 30 COUNTS/MIN;', 'drift', '0.5'],
    ['FAIL <X> DRIFTING 30 GAL/MIN;', 'drift', '0.5'],
    ['FAIL <P> DRIFTING 2;', 'drift', '2'],
  ])('%s', (text, failure, amount) => {
    const statement = lastStatement(text);
    expect([statement.failure, show(statement.amount)]).toEqual([failure, amount]);
  });

  test('a frozen variable has times and no amount', () => {
    expect(lastStatement('FAIL <LEVEL> AT 1 MIN FOR 2 SEC;')).toMatchObject({
      failure: 'frozen',
      amount: undefined,
      onset: { value: 60 },
      duration: { value: 2 },
    });
  });

  reportsOnly([
    ['FAIL <A> BY 1;', 'impossible-failure', 'discrete'],
    ['FAIL <LEVEL> BY 1 GAL;', 'impossible-failure', 'INTGRL'],
    ['FAIL <TOTAL> DRIFTING 1;', 'impossible-failure', 'pile up'],
    ['FAIL <A> TO 5;', 'not-a-state'],
    ['FAIL <P> TO ON;', 'stray-word'],
    ['FAIL <P> DRIFTING 1 PSI;', 'wrong-unit', 'PSI/SEC'],
    ['FAIL <P> AT T-0:05;', 'fail-at-countdown', 'MEANWHILE WHEN <CDT> IS T-0:05'],
    ['FAIL <P> AT T+0:05;', 'fail-at-countdown'],
    ['FAIL <P> AT T-0;', 'fail-at-countdown'],
    ['FAIL <P> AT -5 SEC;', 'fail-at-countdown'],
  ]);
  reportsNothing(['FAIL <LEVEL> TO 5; FAIL <TOTAL> TO 1; RESET FAIL <LEVEL>, <TOTAL>; RESET ALL;']);
});

describe('locals', () => {
  test('a local may be declared from the one before it', () => {
    const { action } = lastStatement('DECLARE NUMBER (N) = 2, (M) = (N) + 1;');
    expect(action.map(({ sets }) => sets.map(({ value }) => show(value)))).toEqual([['2'], ['(#0 + 1)']]);
  });

  reportsOnly([
    ['DECLARE NUMBER (N) = <A>;', 'not-a-number', 'DECLARE STATE'],
    ['DECLARE STATE (S) = 1;', 'not-a-state'],
    ['DECLARE STATE (S); ASSIGN (S) = AJAR;', 'unknown-state'],
    ['DECLARE STATE (S); READ <P> AND SAVE AS (S);', 'not-a-state'],
    ['DECLARE NUMBER (N); READ <A> AND SAVE AS (N);', 'not-a-number'],
    ['DECLARE NUMBER (N); READ <P>, <X> AND SAVE AS (N);', 'read-lengths', '2 variables', '1 local'],
  ]);
});

test('PRINT has each unit as declared and each state’s own words', () => {
  expect(lastStatement('DECLARE QUANTITY (V) = 8 Volts; PRINT TEXT(Hi), (V), <VENT>, <CDT>;').items).toMatchObject([
    { kind: 'text', text: 'Hi' },
    { kind: 'number', unit: 'VOLTS' },
    { kind: 'state', states: ['OPEN', 'CLOSED'] },
    { kind: 'number', unit: 'SEC' },
  ]);
});

test.each([
  ['S 1 [T-1] VERIFY <A>\n  IS ON $ why $ WITHIN 1 SEC ELSE SCRUB;', 'VERIFY <A> IS ON WITHIN 1 SEC'],
  ['PRINT TEXT($5 or $6), $ why $ <A>;', 'PRINT TEXT($5 or $6), <A>'],
  ['SCRUB TEXT(over $1; by $2);', 'SCRUB TEXT(over $1; by $2)'],
])('%s is quoted as written', (text, quoted) => expect(lastStatement(text).text).toBe(quoted));

describe('labels', () => {
  const sequence = (text) => `BEGIN SEQUENCE;\n${text} END SEQUENCE;`;
  reportsOnly([
    ['S 5105 TERMINATE;\nGO TO STEP 5150;', 'unknown-step:2', '5150', 'STEP 5105'],
    ['RELEASE STEP 4;', 'unknown-step'],
    ['BEGIN PROGRAM (M); GOTO S 1; END PROGRAM; BEGIN PROGRAM (N); S 1 SCRUB; END PROGRAM;', 'unknown-step'],
    ['S 1 WAIT 1 SEC;\nSTEP1 WAIT 1 SEC;', 'duplicate-step:2', 'line 1'],
    [`GOTO S 1; ${sequence('S 1 SCRUB;')}`, 'jump-into-sequence'],
    [`IF <A> IS ON, GOTO S 1; ELSE ${sequence('S 1 SCRUB;')}`, 'jump-into-sequence'],
    [`GOTO S 1; CONCURRENTLY ${sequence('S 1 SCRUB;')}`, 'jump-across-tasks', 'enter'],
    ...['CONCURRENTLY', 'EVERY 1 SEC CONCURRENTLY', 'WHENEVER <A> IS ON,', 'MEANWHILE', 'ON SCRUB', 'FINALLY'].map(
      (starter) => [`S 1 WAIT 1 SEC; ${starter} GOTO S 1;`, 'jump-across-tasks', 'leave'],
    ),
    ['S 1 WAIT 1 SEC; RELEASE STEP 1;', 'releases-nothing'],
  ]);
  reportsNothing([
    `S 1 WHEN <A> IS ON, ${sequence('IF <B> IS ON, GOTO S 1; GOTO S 2;')} S 2 SCRUB;`,
    `CONCURRENTLY ${sequence('S 1 WAIT 1 SEC; GOTO S 1;')}`,
    'S 1 WAIT 1 SEC AND ALWAYS <A> IS ON; CONCURRENTLY RELEASE STEP 1;',
  ]);

  test('a label covers its whole chain', () => {
    expect(lastStatement('S 7 TURN ON <A> AND WAIT 1 SEC;')).toMatchObject({ label: 7, action: { length: 2 } });
  });
});

describe('tags', () => {
  reportsOnly([['[HAZ-40] VERIFY <A> IS ON;', 'unknown-requirement', '[HAZ-04]']], { requirements: ['HAZ-04'] });
  reportsNothing(['[haz-04] VERIFY <A> IS ON;'], { requirements: ['Haz-04'] });
  reportsNothing(['[ANY-1] VERIFY <A> IS ON;']);

  test('they cover each link of a chain, and each action', () => {
    const { body } = checked('[T-1] TURN ON <A> AND FINALLY VERIFY <A> IS ON; SCRUB;').routines[0];
    expect([...body, ...body[1].action].map(({ tags }) => tags)).toEqual([['T-1'], ['T-1'], [], ['T-1']]);
  });
});

describe('firing-room statements', () => {
  reportsOnly([
    ['MODIFY <PAGE-A> LINE 1 COLUMN 2 TO COLUMN 9 RED;', 'unsupported', 'MODIFY'],
    ['SEND INTEGER <N> TO CONSOLE <C1>;', 'unsupported', 'SEND'],
    ['INHIBIT PROGRAM LEVEL INTERRUPT CHECK FOR <KEY1>;', 'unsupported', 'INHIBIT'],
    ['UNLOCK SRB MDM FOR <VENT> CRITICAL;', 'unsupported', 'UNLOCK'],
    ['SET (VALVE TABLE) FUNCTIONS TO ON;', 'unsupported', 'FUNCTIONS'],
  ]);
});

test('a syntax error brings no follow-on errors, and hides no others', () => {
  const { diagnostics } = check('DECLARE NUMBER (N) = ;\nS 1 WAIT;\nPRINT (N); GOTO S 1;\nPRINT <NOPE>;');
  expect(places(diagnostics)).toEqual(['syntax case.goal:1', 'syntax case.goal:2', 'unknown-variable case.goal:4']);
});
