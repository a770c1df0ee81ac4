// Each row is run, so it shows the number that a procedure gets and not only that the text is accepted.
import { describe, expect, test } from 'vitest';
import { check, projectOf, runGoal } from '../../support/project.ts';

const DECLARED = {
  P: '100 PSI',
  PK: '200 KPA',
  PG: '10 PSIG',
  PA: '34.696 PSIA',
  AREA: '10 SQIN',
  VOLTS: '28 V',
  AMPS: '500 mA',
  FLOW: '30 GPM',
  SPELL: '20 SEC',
  TANK: '40 GAL',
  MASS: '2 KG',
  OPENING: '50 PCT',
  RAW: '2000 COUNTS',
  SPEED: '600 RPM',
  TONE: '2 KHZ',
  TORQUE: '100 N*M',
  TIN: '20 DEGC',
  TOUT: '30 DEGC',
  TF: '104 DEGF',
  TK: '300 K',
  RAMP: '2 DEGC/MIN',
  SPARK: '5 mJ',
  HV: '500 kV',
  X: '5',
  Y: '7',
  COPY: '0',
};
const inits = Object.entries(DECLARED).map(([name, text]) => `:INIT C ${name} /${text.replace(/ |$/, '/ ')};`);
const plant = { 'rig.model': `DATABANK RIG; :SYS RIG; ${inits.join('\n')} :BMOD; COPY = PK; :SYSEND;` };
const project = projectOf(plant);
const errorsOf = (text) => check({ ...plant, 'a.test.goal': text }).filter(({ severity }) => severity === 'error');

const passes = (texts) =>
  test.each(texts)('%s', async (text) => {
    expect(errorsOf(text)).toEqual([]);
    expect(await runGoal(project, text, { file: 'a.test.goal' })).toMatchObject({ verdict: 'go' });
  });
const holds = (conditions) => passes(conditions.map((condition) => `VERIFY ${condition};`));
const refuses = (code, texts) =>
  test.each(texts)(`${code}: %s`, (text) => expect(errorsOf(text).map((error) => error.code)).toEqual([code]));
const withSubroutine = (main, parameters, body) =>
  `BEGIN PROGRAM (MAIN); ${main} END PROGRAM; BEGIN SUBROUTINE (SUB) WITH ${parameters}; ${body} END SUBROUTINE;`;

describe('products, quotients and powers', () => {
  holds([
    '<P> * <AREA> = 1000 LBF',
    '4448.2 N IS <AREA> * <P> +/- 0.1 N',
    '<PG> * <AREA> = 100 LBF',
    '<P> * <AREA> + 1 KLBF = 2000 LBF',
    '<P> * <AREA> = 1000',
    '<VOLTS> * <AMPS> = 14 W',
    '<VOLTS> / <AMPS> = 56 OHM',
    '<VOLTS> ** 2 / 56 OHM = 0.014 KW',
    '<FLOW> * <SPELL> = 10 GAL',
    '<FLOW> * <SPELL> / <TANK> = 0.25',
    '<FLOW> * <SPELL> / <TANK> = 25 PCT',
    '100 * <FLOW> * <SPELL> / <TANK> = 25 PCT',
    '<MASS> / 4 L = 500 KG/M3',
    '0.5 * <MASS> * (3 M/SEC) ** 2 = 9 J',
    '(<AREA> * 14.4) ** 0.5 = 1 FT',
    '((8 L) ** (1 / 3)) ** 3 = 8000 ML',
    '(2 FT) ** -1 = 1 / 24 IN',
    '2 ** (1 MIN / <SPELL>) = 8',
    '<RAW> * 0.05 PSI/COUNTS = <P>',
    '<RAW> / <SPELL> = 6000 COUNTS/MIN',
    '<FLOW> * <OPENING> = 15 GPM',
    '<FLOW> * <OPENING> / 100 = 15 GPM',
    '(1 - <OPENING> / 100) * <FLOW> = 15 GPM',
    '(100 PCT - <OPENING>) * <FLOW> = 15 GPM',
    '(<OPENING> / 100) ** 2 * <P> = 25 PSI',
    '<OPENING> ** 2 * <P> = 25 PSI',
    '<OPENING> * <OPENING> = 25 PCT',
    '<OPENING> / 100 = 20 GAL / <TANK>',
    '<OPENING> / <SPELL> = 150 PCT/MIN',
    '90 PCT * <P> = 90',
    '<P> * (20 GAL / <TANK>) + 144 PSF = 51',
    '1 / <SPELL> = 50 mHz',
    '10 / <TONE> = 5 MSEC',
    '<TONE> * <SPELL> = 40000',
    '<SPEED> * <SPELL> = 200 REV',
    '<TORQUE> * <SPEED> IS 6.2832 KW +/- 1 W',
    '<SPEED> * 1 M / 1 RAD IS 62.832 M/SEC +/- 0.001 M/SEC',
    '<SPEED> * 10 CC/REV = 6 LPM',
    '<PA> / <PG> IS 1.4049 +/- 0.0001',
    '<TK> * 2 J/DEGC = 600 J',
    '(<TOUT> - <TIN>) * <MASS> * 4 KJ/KG/K = 80 KJ',
    '(<TIN> * 3 GPM + <TOUT> * 1 GPM) / 4 GPM = 22.5 DEGC',
  ]);
  passes([
    'FAIL <P> DRIFTING 1 PSI / 1 MIN; WAIT 2 MIN; VERIFY <P> = 102 PSI;',
    'FAIL <X> DRIFTING 30 GAL / 1 MIN; WAIT 2 SEC; VERIFY <X> = 6;',
    'FAIL <TIN> DRIFTING 9 DEGF / 1 MIN; WAIT 1 MIN; VERIFY <TIN> = 25;',
    'FAIL <TANK> BY <FLOW> * 2 SEC; VERIFY <TANK> = 41;',
    'WAIT <TANK> / <FLOW>; VERIFY <ELAPSED> = 80 SEC;',
    'APPLY 1000 N / 0.01 M2 TO <PK>; VERIFY <PK> = 100;',
    'DECLARE QUANTITY (F); LET (F) = <P> * <AREA>; VERIFY (F) = 1 KIP;',
    'TIME LIMIT 10 GAL / 1 GPM; WAIT 9 MIN; VERIFY <X> = 5;',
    withSubroutine('PERFORM SUBROUTINE (SUB) WITH <P> * <AREA>;', '(F)', 'VERIFY (F) = 1 KIP;'),
  ]);
  test('PRINT names the unit of a product, and none for a ratio', async () => {
    const text =
      'DECLARE QUANTITY (A) = <P> * <AREA>, (B) = 1 / <SPELL> ** 2, (C) = 1 MIN / <SPELL>; PRINT (A), (B), (C);';
    expect((await runGoal(project, text)).log[0].text).toBe('1000 PSI*SQIN 0.0025 1/SEC^2 3');
  });
  refuses('wrong-unit', [
    'VERIFY <P> * <AREA> < 2000 PSI;',
    'VERIFY <P> ** 2 < 1 BAR;',
    'VERIFY 1 / <P> < 1 BAR;',
    'VERIFY <P> / <PK> < 5 PSI;',
    'VERIFY <P> ** <X> < 5 PSI;',
    'VERIFY 2 ** <SPELL> < 5;',
    'VERIFY <RAW> * <P> < 5 PSI;',
    'VERIFY <SPEED> * 1 M < 5 M/SEC;',
    'VERIFY 60 / <SPELL> < 5 RPM;',
    'FAIL <X> DRIFTING 30 GPM;',
  ]);
  refuses('needs-time-unit', ['WAIT <SPELL> * <SPELL>;', 'WAIT <SPELL> / 1 SEC;']);
  refuses('unclear-unit', [
    'VERIFY <AMPS> * <VOLTS> > 100;',
    'VERIFY <FLOW> * <OPENING> > 40;',
    'VERIFY <FLOW> * <SPELL> IS BETWEEN 0 AND 900;',
    'VERIFY 0.9 * <TORQUE> * <SPEED> - 100 > 0;',
    'DECLARE NUMBER (LEAST) = 100; VERIFY <AMPS> * <VOLTS> > (LEAST);',
    'DECLARE QUANTITY (W); LET (W) = <AMPS> * <VOLTS>; VERIFY (W) > 100;',
  ]);
  // A plain limit is in the obvious unit, or in the one that the product is converted to by hand.
  holds([
    '<AMPS> * <VOLTS> > 0',
    '<AMPS> * <VOLTS> / 1000 = 14',
    '<FLOW> * <SPELL> / 60 = 10',
    '<FLOW> * 2 MIN = 60',
    '<FLOW> * <OPENING> / 100 = 15',
    '<TORQUE> * <SPEED> / 9549 IS 6.28 +/- 0.01',
    '<P> / <SPELL> = 5',
    '<TANK> / <FLOW> = 4 / 3',
    '<VOLTS> * 2 A = 56',
    '3 FT * 2 LBF = 6',
  ]);
  // None of these factors is a conversion.
  holds([
    '<P> / 2 < 4 BAR',
    '<P> * 0.5 > 100 INHG',
    '<P> * 2 > 400 INHG',
    '<P> * 7 > 4000 KPA',
    '<P> / 60 < 1 BAR',
    '<MASS> * 0.001 < 1 LB',
    '10 PCT * <PK> = 0.2 BAR',
    '4 * <FLOW> * 1 MIN > 454 L',
    '0.9 * <TORQUE> * <SPEED> < 6 KW',
    '<FLOW> * 60 SEC = 30 GAL',
    '60 * 1 MIN > <SPELL>',
    '<OPENING> IS 50.4 PCT +/- 0.01 * <OPENING>',
  ]);
  passes([
    'DECLARE QUANTITY (HOUR) = 60 * 1 MIN; VERIFY (HOUR) = 3600 SEC;',
    'DECLARE NUMBER (N) = 60; DECLARE QUANTITY (T); LET (T) = (N) * 1 MIN; VERIFY (T) = 3600 SEC;',
    'DECLARE QUANTITY (SHARE); LET (SHARE) = <OPENING> / 100; VERIFY <FLOW> * (SHARE) = 15 GPM;',
    'DECLARE QUANTITY (SHARE) = <OPENING> / 100; VERIFY <FLOW> * (SHARE) = 15; LET (SHARE) = <OPENING> * 0.01;',
    'DECLARE NUMBER (SHARE); LET (SHARE) = <OPENING> / 100; VERIFY <FLOW> * (SHARE) = 15 GPM;',
    'DECLARE QUANTITY (FULL) = 0 PCT; LET (FULL) = 100 * 20 GAL / <TANK>; VERIFY <FLOW> / (FULL) = 60 GPM;',
    withSubroutine(
      'PERFORM SUBROUTINE (SUB) WITH <OPENING> / 100; PERFORM SUBROUTINE (SUB) WITH <OPENING>;',
      '(SHARE)',
      'VERIFY <FLOW> * (SHARE) = 15 GPM;',
    ),
  ]);
  refuses('converted-twice', [
    'VERIFY <OPENING> / 100 < 40 PCT;',
    'VERIFY 40 PCT > 0.01 * <OPENING>;',
    'VERIFY <TORQUE> * <SPEED> * 2 * 3.14159 / 60 < 20 KW;',
    'VERIFY 0.9 * <TORQUE> * <SPEED> * 2 * 3.14 / 60 < 20 KW;',
    'VERIFY <FLOW> * <SPELL> / 60 < 100 L;',
    'VERIFY <P> * 2 SQFT * 144 < 2000 N;',
    'VERIFY <FLOW> * 8.34 LB/GAL / 60 < 5 KG/SEC;',
    'VERIFY <AMPS> / 1000 < 0.01 A;',
    'VERIFY <FLOW> / 60 < 4 LPS;',
    'VERIFY <PK> < <P> * 6.895;',
    'APPLY <P> * 6.9 TO <PK>;',
    'VERIFY <SPELL> / 60 < 1 MIN;',
    'DECLARE NUMBER (K) = 60; VERIFY <FLOW> * <SPELL> / (K) < 5 GAL;',
    'DECLARE NUMBER (WHOLE) = 100; VERIFY <FLOW> * <OPENING> / (WHOLE) < 5 GPM;',
    'DECLARE QUANTITY (R); LET (R) = <FLOW> / 60; VERIFY (R) * 120 SEC < 100 GAL;',
    'DECLARE QUANTITY (R) = 0 GPM; LET (R) = <FLOW> / 60; VERIFY (R) * 120 SEC < 100 GAL;',
    'DECLARE QUANTITY (S) = 0 PCT; LET (S) = <OPENING> / 100; VERIFY <FLOW> * (S) < 5 GPM;',
    'DECLARE QUANTITY (S) = 0 PCT; ALWAYS <FLOW> * (S) < 5 GPM; LET (S) = <OPENING> / 100;',
    'DECLARE QUANTITY (S) = <OPENING> / 100; ALWAYS <FLOW> * (S) > 5 GPM; LET (S) = <OPENING>;',
    withSubroutine('PERFORM SUBROUTINE (SUB) WITH <AMPS> / 1000;', '(I)', 'VERIFY (I) < 0.01 A;'),
    'VERIFY <FLOW> * <SPELL> / 60 < 5 GAL;',
    'VERIFY <P> * <AREA> * 4.448 < 2000 N;',
    'VERIFY <FLOW> * <SPELL> / <TANK> / 60 < 0.1;',
    'VERIFY 2 * 3.1416 / <SPELL> * 1 REV < 5 RAD/SEC;',
    'DECLARE QUANTITY (V); LET (V) = <FLOW> * <SPELL> / 60; VERIFY (V) < 5 GAL;',
  ]);
  refuses('reading-in-product', [
    'VERIFY <TIN> * 2 J/K < 100 J;',
    'VERIFY <P> * <TANK> / <TIN> < 100 J/K;',
    'VERIFY <TIN> ** 2 < 500 K2;',
  ]);
  refuses('one-and-fraction', ['VERIFY <P> > 200 PSI * (1 - 5 PCT);']);
});

describe('readings and differences', () => {
  holds([
    '<TOUT> - <TIN> = 18 DEGF',
    '18 DEGF = <TOUT> - <TIN>',
    '<TOUT> - <TIN> = 10 K',
    'ABS(<TIN> - <TOUT>) = 18 DEGF',
    '-(<TIN> - <TOUT>) * 2 = 36 DEGF',
    '<TF> - <TOUT> = 10 DEGC',
    '<TF> - <TOUT> = 18',
    '<PA> - <PG> = 10 PSIG',
    'ABS(<TOUT> - 20 DEGC) = 18 DEGF',
    '<TOUT> - 20 DEGC = 10 DEGC',
    '<TOUT> IS <TIN> +/- <TF>',
    '<TOUT> + 18 DEGC > <TF>',
    '<PA> - 5 PSI = 15 PSIG',
    '<PA> - 14.696 PSI = 20',
    'ABS(<TF> - 50 DEGC) = 18',
    '50 DEGC - <TF> = 10 K',
    '<TOUT> - <TIN> - 5 DEGC = 9 DEGF',
    '<TOUT> + 18 DEGF = <TF>',
    '<TOUT> + 18 DEGF = 40',
    '<TOUT> = <TF> - 10 DEGC',
    '<TF> + (<TOUT> - <TIN>) = 50 DEGC',
    '(<TIN> + <TOUT>) / 2 = 77 DEGF',
    '(<TIN> + <TF>) / 2 = 30',
    '(<TF> + 20 DEGC) / 2 = 86',
    '(<TIN> + <TOUT> + <TF>) / 3 = 86 DEGF',
    '<RAMP> * 5 MIN = 18 DEGF',
    '<TIN> + <RAMP> * 10 MIN = <TF>',
    '<TF> IS <TOUT> +/- <TOUT> - <TIN>',
  ]);
  passes([
    'DECLARE QUANTITY (R) = 0 DEGF; LET (R) = <TOUT> - <TIN>; VERIFY (R) = 18 AND (R) = 10 DEGC;',
    'DECLARE QUANTITY (R), (COPY); LET (R) = <TOUT> - <TIN>; LET (COPY) = (R); VERIFY (COPY) = 18 DEGF;',
    'DECLARE QUANTITY (R) = <TOUT> - <TIN>; APPLY <TF> + (R) TO <TK>; VERIFY <TK> = 323.15;',
    'DECLARE QUANTITY (R) = <TOUT> - <TIN>; LET (R) = 0 DEGC; LET (R) = <TF> - <TIN>; VERIFY (R) = 36 DEGF;',
    'DECLARE QUANTITY (WAS) = 0 DEGF; READ <TIN> AND SAVE AS (WAS); VERIFY <TOUT> - (WAS) = 18 DEGF;',
    'DECLARE QUANTITY (MOST) = 18 DEGF; VERIFY <TOUT> - <TIN> = (MOST) AND <TIN> > (MOST);',
    'DECLARE QUANTITY (LIMIT); LET (LIMIT) = <TOUT> - 5 DEGC; APPLY (LIMIT) TO <TF>; VERIFY <TF> = 77;',
    'DECLARE QUANTITY (MEAN); LET (MEAN) = (<TIN> + <TOUT>) / (<Y> - <X>); VERIFY (MEAN) = 77 DEGF;',
    'DECLARE QUANTITY (Q); LET (Q) = <TOUT> - <TIN>; VERIFY (Q) = 10 DEGC; LET (Q) = <TIN>; VERIFY (Q) = 20 DEGC;',
    'APPLY <TOUT> - <TIN> TO <TIN>; VERIFY <TIN> = 10;',
    'APPLY <TOUT> + 1 TO <TF>; VERIFY <TF> = 87.8;',
    withSubroutine(
      'PERFORM SUBROUTINE (SUB) WITH <TOUT> - <TIN>, 18 DEGF;',
      '(A), (B)',
      'VERIFY (A) = (B) AND (A) = 10 K;',
    ),
    withSubroutine(
      'PERFORM SUBROUTINE (SUB) WITH <TOUT> - <TIN>, 18 DEGF; PERFORM SUBROUTINE (SUB) WITH <TIN>, 68 DEGF;',
      '(A), (B)',
      'VERIFY (A) = (B);',
    ),
  ]);
  refuses('mixed-zeros', [
    'VERIFY <TF> * 2 < 5 K;',
    'VERIFY <TOUT> - 5 DEGC < 200 DEGF;',
    'VERIFY <TOUT> - 5 < 200 DEGF;',
    'VERIFY <TOUT> - 68 DEGF < 10 DEGC;',
    'VERIFY <TK> - 273.15 < 90 DEGC;',
    'VERIFY (<TF> - 32) * 0.56 < 90 DEGC;',
    'DECLARE QUANTITY (T); LET (T) = <TOUT> - 2 DEGC; VERIFY (T) < 200 DEGF;',
    'DECLARE QUANTITY (MARGIN) = 2 DEGC; VERIFY <TOUT> - (MARGIN) < 200 DEGF;',
    withSubroutine('PERFORM SUBROUTINE (SUB) WITH <TOUT> - 2 DEGC;', '(T)', 'VERIFY (T) < 200 DEGF;'),
    'VERIFY <TF> > <TOUT> - <TIN>;',
    'VERIFY <TF> - 5 DEGF > <TOUT> - <TIN>;',
    'VERIFY <TF> IS BETWEEN <TOUT> - <TIN> AND 200 DEGF;',
    'APPLY <TOUT> - <TIN> TO <TF>;',
    'VERIFY <TF> + <TIN> < 500 DEGF;',
    'VERIFY <TF> - 20 DEGC < 50;',
    'VERIFY <TF> / <TIN> < 2;',
    'VERIFY <PA> - <P> < 5 PSIG;',
    'VERIFY <TOUT> - <TIN> + 2 DEGC < 20 DEGF;',
    'VERIFY 10 J / 2 J/K < 5 DEGC;',
    'DECLARE QUANTITY (SUM) = 0 DEGC; LET (SUM) = (SUM) + (<TOUT> - <TIN>); VERIFY (SUM) < 40 DEGF;',
  ]);
  refuses('shifted-twice', [
    'VERIFY <PA> - 14.7 PSI < 90 PSIG;',
    'VERIFY <PA> - 1 BAR < <PG>;',
    'VERIFY <PG> + 15 > 20 PSIA;',
    'VERIFY <TIN> + 273.15 K > 400 K;',
    'VERIFY <TK> - 273 < <TIN>;',
    'VERIFY <TF> + 460 > 500 DEGR;',
    'APPLY <TIN> + 273.15 TO <TK>;',
    'DECLARE QUANTITY (AIR) = 14.7 PSI; VERIFY <PG> + (AIR) > 90 PSIA;',
    'DECLARE QUANTITY (G); LET (G) = <PA> - 14.7 PSI; VERIFY (G) < 90 PSIG;',
    'DECLARE QUANTITY (G) = 0 PSIG; LET (G) = <PA> - 14.7 PSI;',
  ]);
  refuses('reading-and-difference', [
    'DECLARE QUANTITY (LEAST) = 0 DEGF; LET (LEAST) = <TOUT> - <TIN>; VERIFY <TF> > (LEAST);',
    'DECLARE QUANTITY (LEAST) = 0 DEGF; ALWAYS <TF> > (LEAST); LET (LEAST) = <TOUT> - <TIN>;',
    'DECLARE QUANTITY (MOST) = 18 DEGF; ALWAYS <TOUT> - <TIN> < (MOST); LET (MOST) = <TF>;',
    'DECLARE QUANTITY (Q); LET (Q) = <TOUT> - <TIN>; LET (Q) = <TIN>; VERIFY (Q) < 50 DEGF;',
    'DECLARE QUANTITY (Q); LET (Q) = <TOUT> - <TIN>; LET (Q) = 100 DEGC; VERIFY <TF> < (Q);',
    'DECLARE QUANTITY (Q); S 1 LET (Q) = <TIN>; VERIFY (Q) < 90 DEGF; LET (Q) = <TOUT> - <TIN>;',
    'DECLARE QUANTITY (Q) = 0 DEGC; ALWAYS (Q) < 40 DEGF; LET (Q) = <TOUT> - <TIN>;',
    'DECLARE QUANTITY (A) = 0 DEGC, (B); EVERY 1 SEC CONCURRENTLY LET (B) = (A); LET (A) = <TOUT> - <TIN>; VERIFY (B) < 40 DEGF;',
    'DECLARE QUANTITY (MOST) = 5 DEGF; LET (MOST) = 5 DEGC; VERIFY <TOUT> - <TIN> < (MOST);',
    'DECLARE QUANTITY (MOST) = 5 DEGF; ALWAYS <TOUT> - <TIN> < (MOST); LET (MOST) = 5 DEGC;',
    'DECLARE QUANTITY (TOL) = 1 DEGF; LET (TOL) = 1 DEGC; VERIFY <TF> IS 80 DEGF +/- (TOL);',
  ]);
});

describe('a number with no unit', () => {
  passes([
    'DECLARE NUMBER (N) = 200; VERIFY <P> < (N) AND <PG> < (N) AND (N) > 5 PSID;',
    'DECLARE NUMBER (N); READ <P> AND SAVE AS (N); VERIFY (N) = 100 PSI;',
    'DECLARE NUMBER (GAIN) = 2; VERIFY <P> * (GAIN) = 200 PSI AND <PK> * (GAIN) = 400 KPA;',
    'DECLARE NUMBER (N), (M); READ <RAW> AND SAVE AS (N); LET (M) = (N) * 0.05; VERIFY (M) = <P>;',
    'DECLARE NUMBER (N); LET (N) = <SPELL>; WAIT (N) * 1 SEC; VERIFY <ELAPSED> = (N);',
    'DECLARE NUMBER (N); LET (N) = 100 * 20 GAL / <TANK>; VERIFY (N) = <OPENING>;',
    'VERIFY <COPY> = 200 KPA;',
    withSubroutine(
      'DECLARE NUMBER (N) = 100, (M) = 200; VERIFY <P> = (N) AND <PK> = (M); PERFORM SUBROUTINE (SUB) WITH (N); PERFORM SUBROUTINE (SUB) WITH (M);',
      '(V)',
      'VERIFY (V) > 0;',
    ),
    withSubroutine(
      'PERFORM SUBROUTINE (SUB) WITH <P>, 100; PERFORM SUBROUTINE (SUB) WITH <PK>, 200;',
      '<V>, (N)',
      'VERIFY <V> = (N);',
    ),
  ]);
  const hot = 'DECLARE NUMBER (N) = 0, (M), (K) = 1; LET (N) = 150 DEGF;';
  refuses('two-units', [
    `${hot} VERIFY <TIN> < (N);`,
    `${hot} VERIFY <TIN> < 2 * (N) + 1;`,
    `${hot} VERIFY <TIN> < (K) * (N);`,
    `${hot} LET (M) = (N); VERIFY <TIN> < (M);`,
    `${hot} LET (M) = 1.1 * (N); VERIFY <TIN> < (M);`,
    `${hot} APPLY (N) TO <X>; VERIFY <X> > 100 DEGC;`,
    `${hot} VERIFY <P> < (N);`,
    'DECLARE NUMBER (N), (M); ALWAYS <TIN> < (M); LET (M) = (N); LET (N) = 150 DEGF;',
    'DECLARE NUMBER (N) = 5 BAR; VERIFY <P> > (N);',
    'DECLARE QUANTITY (N) = 5; VERIFY <P> > (N) AND <PK> > (N);',
    'DECLARE NUMBER (N); DECLARE QUANTITY (Q); LET (N) = <PK>; LET (Q) = (N); LET (Q) = <P>;',
    'DECLARE NUMBER (N); LET (N) = 2 MIN; WAIT (N) * 1 SEC;',
    'DECLARE NUMBER (N); LET (N) = <P> / <PK>; VERIFY (N) < 50 PCT;',
    'DECLARE NUMBER (N); LET (N) = <PG>; VERIFY (N) < 20 PSIA;',
    'VERIFY <X> IS BETWEEN 1 BAR AND 20 PSI;',
    'VERIFY <X> IS 5 PSI +/- 1 KPA;',
    'APPLY 5 BAR TO <X>; FAIL <X> DRIFTING 1 PSI/MIN;',
    'VERIFY <X> < 9 BAR AND <Y> < 9 PSI AND <X> < <Y>;',
    'VERIFY <COPY> > 100 PSI;',
    'MAY FAIL <X> TO 1 BAR; ALWAYS ACTUAL <X> < 20 PSI;',
    withSubroutine(`${hot} PERFORM SUBROUTINE (SUB) WITH (N);`, '(V)', 'VERIFY <TIN> < (V);'),
    withSubroutine('PERFORM SUBROUTINE (SUB) WITH 5;', '(V)', 'VERIFY <P> > (V) AND <PK> > (V);'),
    withSubroutine('APPLY 5 BAR TO <X>; PERFORM SUBROUTINE (SUB) WITH <X>;', '<V>', 'VERIFY <V> < 20 PSI;'),
  ]);
  test('the error names both units and both places', () => {
    const [{ message, line }] = errorsOf('DECLARE NUMBER (N);\nLET (N) = 150 DEGF;\nVERIFY <TIN> < (N);');
    expect([line, message]).toEqual([
      3,
      '(N) has no unit, but it meets two: DEGF at a.test.goal:2, and DEGC at a.test.goal:3.',
    ]);
  });
});

describe('prefixes', () => {
  holds([
    '<SPARK> = 0.005 J',
    '<SPARK> = (5mJ)',
    '<SPARK> < 1 MEGAJOULE',
    '1 MJ = 1E9 mJ',
    '<VOLTS> * <AMPS> = (14000mW)',
    '<MASS> = 0.002 Mg',
    '<MASS> = 2E6 MG',
    '<VOLTS> = 28000 MV',
    '<HV> = 5E8 mV',
    '<PK> = 0.2 MPa AND <PK> = 2E8 mPa',
    '<SPARK> / 1 SEC = 5 mJ/s',
  ]);
  refuses('prefix-in-doubt', [
    'VERIFY <SPARK> < 10 MJ;',
    'DECLARE QUANTITY (MOST) = 10 MJ; VERIFY (MOST) > <SPARK>;',
    'FAIL <SPARK> DRIFTING 1 MJ/SEC;',
    'VERIFY <HV> > 1 MV;',
  ]);
  refuses('wrong-unit', ['VERIFY <SPARK> < 10 mj;', 'VERIFY <PK> < 1 mpa;']);
  test('a databank keeps its prefix, and a cell cannot repeat it with another', async () => {
    const files = (cell) => ({ ...plant, 'rig.csv': `name,type,unit,initial\nDRAG,C,mN,${cell}\n` });
    const run = await runGoal(projectOf(files('5 mN')), 'VERIFY <DRAG> = 0.005 N; PRINT <DRAG>;');
    expect([run.verdict, run.log[0].text]).toEqual(['go', '5 mN']);
    expect(check(files('5 MN')).map(({ file, severity }) => `${severity} ${file}`)).toEqual(['error rig.csv']);
  });
});
