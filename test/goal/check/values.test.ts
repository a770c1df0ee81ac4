import { describe, expect, test } from 'vitest';
import { check, checked, lastStatement, places, reportsNothing, reportsOnly, show } from './support.ts';

const becomes = (rows) =>
  test.each(rows)('%s', (text, expected) => expect(show(lastStatement(`VERIFY ${text};`).condition)).toBe(expected));

describe('a value is converted to the unit of what it meets', () => {
  becomes([
    ['<P> .GT. 1 BAR', 'P > 14.5038'],
    ['1 BAR .LT. <P>', '14.5038 < P'],
    ['<P> = <PK>', 'P = (PK * 0.145038)'],
    ['1 BAR + <P> = 20', '(14.5038 + P) = 20'],
    ['<TF> = <TC>', 'TF = ((TC * 1.8) + 32)'],
    ['<TF> = -40 DEGC', 'TF = -40'],
    ['<ULLAGE> = 20 PSIG', 'ULLAGE = 34.696'],
    ['<PG> + 1 BAR = 5 PSIG', '(PG + 14.5038) = 5'],
    ['<RAW> = 5 COUNTS', 'RAW = 5'],
    ['<P> * 2 = 1 BAR', '(P * 2) = 14.5038'],
    ['2 * <P> / 4 = 1 BAR', '((2 * P) / 4) = 14.5038'],
    ['ABS(<P> - <PG>) < 1 BAR', 'abs((P - PG)) < 14.5038'],
    ['<X> = 1 MIN / 30 SEC', 'X = 2'],
    ['<P> / 1 BAR = 2', '(P / 14.5038) = 2'],
  ]);

  test('APPLY converts for each variable', () => {
    const { sets } = lastStatement('APPLY 1 BAR TO <P>, <PK>, <X>;');
    expect(sets.map(({ value }) => show(value))).toEqual(['14.5038', '100', '1']);
  });

  test('a local keeps its declared unit, or else takes the first that it is given', () => {
    const { locals, body } = checked(
      'DECLARE QUANTITY (D) = 1 MIN, (Q); DECLARE NUMBER (N); LET (D) = 30 SEC; READ <P>, <PK> AND SAVE AS (Q), (N);',
    ).routines[0];
    expect(locals.map(({ unit }) => unit)).toEqual(['MIN', 'PSI', undefined]);
    expect(body.slice(2).flatMap(({ sets }) => sets.map(({ value }) => show(value)))).toEqual(['0.5', 'P', 'PK']);
  });

  reportsOnly([
    ['VERIFY <ULLAGE> .GT. 5 GAL;', 'wrong-unit', 'GAL (volume)', 'PSIA (pressure)'],
    ['VERIFY <P> + <GAUGE> = 1;', 'wrong-unit'],
    ['VERIFY <TF> * 2 = 1 PSIG;', 'wrong-unit'],
    ['APPLY 5 V TO <P>;', 'wrong-unit'],
    ['DECLARE QUANTITY (Q) = 1 PSI; LET (Q) = 1 SEC;', 'wrong-unit'],
    ['VERIFY <P> IS 5 PSI +/- 5 PCT;', 'wrong-unit'],
    ['VERIFY <CDT> IS 5 PSI;', 'wrong-unit'],
    ['VERIFY <P> = 5 KPAS;', 'wrong-unit', 'Did you mean KPA?'],
    ['VERIFY <RAW> = 5 PSI;', 'wrong-unit', 'matches only itself'],
    ['VERIFY 5 W = 5 MW;', 'wrong-unit', 'MEGAWATT or MILLIWATT'],
    ['VERIFY <X> = 1 / 0;', 'not-finite'],
    ['VERIFY <X> .GT. 5 PSI;\nAPPLY 1 PSI TO <X>;\nVERIFY <P> = <X>;', 'unitless-variable', '<X>', 'PSI'],
    ['VERIFY 2 * <X> + 1 .GT. <P>;', 'unitless-variable'],
    ['DECLARE NUMBER (N) = 5 PSI;', 'unit-dropped', 'QUANTITY'],
  ]);
  reportsNothing(['VERIFY <X> .GT. 5 AND <P> .GT. 5;', 'WAIT <X> * 1 SEC;']);
});

describe('times', () => {
  test.each([
    ['4 MIN 58 SEC', '298'],
    ['-4 MIN 58 SEC', '-298'],
    ['1 DAY 1 HR 1 MIN 1 SEC 500 MSEC', '90061.5'],
    ['T-4:58', '-298'],
    ['T-6:00:00', '-21600'],
    ['T-0:06.6', '-6.6'],
    ['T-0', '0'],
    ['T+0:05', '5'],
    ['(T-0:31) + (5 SEC)', '-26'],
  ])('%s', (time, seconds) => expect(show(lastStatement(`START COUNTDOWN AT ${time};`).time)).toBe(seconds));

  test('a duration that is not constant is converted as it runs', () => {
    expect(show(lastStatement('DECLARE QUANTITY (D) = 2 MIN; WAIT (D);').duration)).toBe('(#0 * 60)');
  });

  reportsOnly([
    ['WAIT 5;', 'needs-time-unit', '5 SEC'],
    ['WAIT 5 PSI;', 'needs-time-unit', 'PSI'],
    ['WAIT 5 SCE;', 'needs-time-unit', 'Did you mean SEC?'],
    ['WAIT <X>;', 'needs-time-unit'],
    ['VERIFY <A> IS ON WITHIN 5;', 'needs-time-unit'],
    ['TURN ON <A> FOR 5;', 'needs-time-unit'],
    ['START COUNTDOWN AT -9;', 'needs-time-unit'],
    ['WAIT 5 SEC 4 MIN;', 'time-parts'],
    ['WAIT 5 SEC 4 SEC;', 'time-parts'],
    ['APPLY 5 BAR 3 PSI TO <P>;', 'time-parts'],
    ['WAIT -1 SEC;', 'negative-duration'],
    ['WAIT 1 SEC - 1 MIN;', 'negative-duration'],
    ['WAIT T-0:31;', 'negative-duration', '<CDT>'],
    ['ALWAYS <A> IS ON WITHIN -1 SEC;', 'negative-duration'],
    ['WHENEVER <A> IS ON FOR -1 SEC, SCRUB;', 'negative-duration'],
    ['EVERY 0 SEC CONCURRENTLY PRINT <A>;', 'zero-period'],
  ]);
  reportsNothing(['WAIT 0 SEC; TURN ON <A> FOR 0 SEC; FAIL <A> FOR 0 SEC;']);
});

describe('tests', () => {
  becomes([
    ['<A> IS ON', 'A on'],
    ['<A> IS NOT ON', 'A off'],
    ['<VENT> IS OPEN', 'VENT on'],
    ['<BREAKER> IS OPEN', 'BREAKER off'],
    ['<VENT> IS OFF', 'VENT off'],
    ['<VENT>, <BREAKER> ARE NOT CLOSED', 'and(VENT on, BREAKER off)'],
    ['<A> IS NOT EQUAL TO OFF', 'A on'],
    ['<A> = <B>', 'A = B'],
    ['<HOLDING> IS ON', 'HOLDING on'],
    ['<P> IS GREATER THAN OR EQUAL TO 5', 'P >= 5'],
    ['<P> IS BETWEEN 5 AND 1 BAR', 'P in 5..14.5038'],
    ['<P> IS BETWEEN 0.1 + 0.2 AND 0.3', 'P in 0.3..0.3'],
    ['<P> IS NOT BETWEEN 1 AND 2', 'not(P in 1..2)'],
    ['<TF> IS 100 DEGC +/- 10 DEGC', 'TF in 194..230'],
    ['<CDT> IS T-0:31', 'CDT reached -31'],
    ['<ELAPSED> IS NOT 2 MIN', 'not(ELAPSED reached 120)'],
    ['<CDT> .LT. -1 MIN', 'CDT < -60'],
    ['NOT <A> IS ON AND <B> IS ON OR <A> IS ON', 'or(and(not(A on), B on), A on)'],
    ['AT LEAST 2 OF (<A> IS ON, <B> IS ON, <P> > 1)', 'atLeast2(A on, B on, P > 1)'],
  ]);

  test('each carries its wording', () => {
    const { operands } = lastStatement('VERIFY <P>  .GT. $ why $ 1 BAR AND <A>, <VENT> ARE ON;').condition;
    expect(operands[0].wording).toEqual({ text: '<P> .GT. 1 BAR', subject: '<P>', unit: 'PSI' });
    expect(operands[1].operands[1].wording).toMatchObject({ text: '<VENT> IS ON', states: ['OPEN', 'CLOSED'] });
  });

  reportsOnly([
    ['VERIFY <P> IS 5 PSI;', 'exact-is', '+/-'],
    ['WAIT UNTIL <ELAPSED> IS T-0:31;', 'elapsed-before-start', '<CDT> IS T-0:31'],
    ['VERIFY <P> IS ON;', 'not-a-state', '<P>'],
    ['VERIFY <A> IS 5;', 'not-a-state'],
    ['VERIFY <A> .GT. 0;', 'not-a-number', '<A>'],
    ['VERIFY <A> + 1 = 2;', 'not-a-number'],
    ['VERIFY <A> IS BETWEEN 0 AND 1;', 'not-a-number'],
    ['VERIFY <A> IS OPEN;', 'unknown-state', 'ON or OFF'],
    ['VERIFY <VENT> IS SHUT;', 'unknown-state', 'OPEN, CLOSED, ON or OFF'],
    ['VERIFY <P> .GT. ULLAGE;', 'stray-word', '<ULLAGE>'],
    ['VERIFY <P> IS BETWEEN 1 BAR AND 14 PSI;', 'backward-range', 'BETWEEN 14 PSI AND 1 BAR'],
    ['VERIFY <P> IS NOT BETWEEN 2 AND 1;', 'backward-range'],
    ['VERIFY <P> IS BETWEEN 9E-13 AND 1E-13;', 'backward-range'],
    ['VERIFY <P> IS <PK> +/- -1;', 'backward-range'],
    ['VERIFY AT LEAST 3 OF (<A> IS ON, <B> IS ON);', 'vote-count', 'never'],
    ['VERIFY AT LEAST 0 OF (<A> IS ON, <B> IS ON);', 'vote-count', 'always'],
  ]);
});

describe('names', () => {
  reportsOnly([
    ['VERIFY <ULAGE> + 1 GAL .GT. 5 PSI;', 'unknown-variable', '<ULAGE>', '<ULLAGE>'],
    ['VERIFY <POSITION> .GT. 5;', 'unknown-variable', '<LV1:POSITION>'],
    ['VERIFY <ELASPED> IS 5 SEC;', 'unknown-variable', '<ELAPSED>'],
    ['OPEN <VNET>;', 'unknown-variable', '<VENT>'],
    ['DECLARE NUMBER (TRIES); PRINT <TRIES>;', 'unknown-variable', '(TRIES)'],
    ['DECLARE NUMBER (C3ERR);\nLET (3CERR) = (3CERR) + 1;', 'unknown-local:2', '(C3ERR)'],
    ['PRINT (ULLAGE);', 'unknown-local', '<ULLAGE>'],
    ['PRINT (N);\nDECLARE NUMBER (N);', 'unknown-local'],
    ['DECLARE NUMBER (N) = (N);', 'unknown-local'],
    ['DECLARE NUMBER (N);\nDECLARE STATE (n);', 'duplicate-local:2', 'line 1'],
    ['DECLARE QUANTITY (D) = <NOPE>; WAIT (D);', 'unknown-variable'],
  ]);
  reportsNothing(['DECLARE NUMBER (a   name); LET (A NAME) = <lv1:position>;']);

  test('each side of a test is checked, whatever is wrong with the other', () => {
    expect(check('VERIFY <NOPE> .GT. (NOR THIS);').diagnostics).toHaveLength(2);
  });
});

describe('sensors and the truth', () => {
  test('ACTUAL of a physical variable is its failed value', () => {
    expect(show(lastStatement('ALWAYS ACTUAL <GAUGE> = ACTUAL <LEVEL>;').condition)).toBe('ACTUAL GAUGE = LEVEL');
  });

  const safe = '\nBEGIN SUBROUTINE (SAFE);\nVERIFY <LEVEL> = 0 AND <GAUGE> = 0; END SUBROUTINE;';
  reportsOnly([
    ['ALWAYS <GAUGE> < 5;', 'sensor-without-actual', 'ACTUAL <GAUGE>'],
    ['FINALLY IF <A> IS ON, VERIFY <GAUGE> < 5;', 'sensor-without-actual'],
    [`BEGIN PROGRAM (M); FINALLY PERFORM SUBROUTINE (SAFE); END PROGRAM;${safe}`, 'sensor-without-actual:3'],
    [`BEGIN PROGRAM (M); PERFORM SUBROUTINE (SAFE); END PROGRAM;${safe}`, 'reads-the-truth:3', '<LEVEL>'],
    ['WAIT UNTIL ACTUAL <GAUGE> > 5;', 'reads-the-truth', 'ACTUAL'],
  ]);
  reportsNothing(['ALWAYS ACTUAL <GAUGE> < <LEVEL>; FINALLY VERIFY <LEVEL> = 0; VERIFY <GAUGE> = 0; FAIL <LEVEL>;']);

  test('a test file may read the truth, but not what it performs', () => {
    const files = { 'a.test.goal': 'VERIFY <LEVEL> = 0; PERFORM PROGRAM (B);', 'b.goal': 'VERIFY <LEVEL> = 0;' };
    expect(places(check(files).diagnostics)).toEqual(['reads-the-truth b.goal:1']);
  });
});
