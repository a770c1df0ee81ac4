import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { briefly, check, diagnoses, filesOf, variableOf } from './support.ts';

const UNITS = {
  PB: 'BAR',
  PS: 'PSI',
  PS2: 'PSID',
  PG: 'PSIG',
  PA: 'PSIA',
  TC: 'DEGC',
  TK: 'K',
  T2: 'DEGC',
  TF: 'DEGF',
  VOL: 'GAL',
  FL: 'GPM',
};
const declared = Object.entries({ ...UNITS, FS: 'GAL/SEC', E1: 'mJ', E2: 'MJ' })
  .map(([name, unit]) => `:INIT C ${name} /0/ ${unit};`)
  .join(' ');
const codesOf = (text) => briefly(check(`${declared} :DIM .R(3); :CMOD; ${text}`).diagnostics);

describe('two variables that meet with no arithmetic on either', () => {
  it.each([
    'PS = PB;',
    'E1 = E2;',
    'PA = PG;',
    'TK = TC;',
    'PS = -ABS(PB);',
    'PS = PB + 1;',
    'PS = PB - 0.0001 * FL * FL;',
    'X = FL; CALL INTGRL(VOL, X);',
    'CALL INTGRL(VOL, X); X = Y; Y = FL - 2 * SQRT(PS);',
    'CALL INTGRL(X, FL); VOL = X;',
    'PS = LFS(A, PB, 0);',
    'X = 2 * (PS - PB);',
    'X = SQRT(PA - PG);',
    'X = PS + 3 * Y + PB;',
    'A = B & (PS .GT. PB);',
    'A(1, 1) = TC .LT. TK;',
    'DIF [PS .GT. PB] X = 1;',
    'X = 2 * MAX(PS, 0, PB);',
    'PS = CLAMP(PB, 0, 100);',
    'CALL DLM(A, PS, 0, PB);',
    'CALL PROP(PB, 10, PS, 1);',
    'CALL UPDATE(PS, PB, 0.1);',
    'CALL INTGRL(PS, 1, HI=PB);',
    'CALL INTGRL(VOL, LFS(A, FL, 0));',
    'XXP = PB; PS = XXP;',
    'PS = XXWAS; XXWAS = PB;',
    'XXP = PB; DIF [A] XXP = PS2; PS = XXP;',
    '.R(1) = PB; PS = .R(X);',
    'X = PB; Y = X; PS = Y;',
    'PS = Y; X = PB; Y = X;',
  ])('%s is refused', (text) => expect(codesOf(text)).toBe('1 model-units'));

  it.each([
    'PS = PB * 14.5038;',
    'PS = PB + 13.5038 * PB;',
    'PS = PB; PS = PS * 14.5038;',
    'X = PB - 2 * FL; PS = X * 14.5038;',
    'X = FL; X = X / 60; CALL INTGRL(VOL, X);',
    'X = FL; CALL INTGRL(VOL, X / 60);',
    'PS = PS2; PG = PS;',
    'PA = PG + 14.696;',
    'PA = PG + PS;',
    'X = PG + 14.696 - PA;',
    'TK = TC + 273.15;',
    'A = PS .GT. 14.5 * PB;',
    'VOL = PS;',
    'X = PS / PB;',
    'XXP = PB; X = XXP * 2; XXP = PS2; PS = XXP;',
    '.R(1) = PB; .R(2) = PS2; PS = .R(2);',
    'CALL INTGRL(VOL, FS - FL / 60);',
  ])('%s is right', (text) => expect(codesOf(text)).toBe(''));

  it('a long chain is no trouble', () => {
    expect(codesOf(`X = ${'PS * 2 + '.repeat(3000)} PS + PB;`)).toBe('1 model-units');
  });

  it('a variable with no unit notes the one that it is copied from', () => {
    expect(variableOf(`${declared} :BMOD; X = PB; Y = X;`, 'Y').copiedUnit).toBe('BAR');
    expect(variableOf(`${declared} :BMOD; X = PB * 2;`, 'X').copiedUnit).toBeUndefined();
  });
});

const part = (name) => ({ [`parts/${name}.model`]: readFileSync(`models/parts/${name}.model`, 'utf8') });
diagnoses([
  ['the hint has the conversion', `${declared} :BMOD; TC = TK;`, '1 model-units', 'TK - 273.15'],
  [
    'the hint converts a difference too',
    `${declared} :BMOD; TF = TC - T2;`,
    '1 model-units',
    'TC * 1.8 + 32 for a reading',
    '(TC - T2) * 1.8 for a difference',
  ],
  ...[
    ['a scale', 'PB', '1 argument-unit', 'PB (BAR) is passed for I of T (PSIA)', 'PB * 14.50377'],
    ['a zero', 'PG', '1 argument-unit', 'PG + 14.696'],
    ['a dimension', 'VOL', '1 argument-unit'],
    ['a copy with no unit', 'X', '1 argument-unit', 'by way of X'],
    ['no zero', 'PS', ''],
    ['a constant', '5', ''],
  ].map(([what, argument, ...expected]) => [
    `an argument for a parameter in PSIA: ${what}`,
    `${declared} :INIT C X /0/; :SUBSYS T AS C1(${argument}); :BMOD; X = PB; ---\n:SYS T(I [psia]); :INIT C O /0/ PSIA; :BMOD; O = 2 * I; :SYSEND;`,
    ...expected,
  ]),
  [
    'a shipped part that is given kilowatts for watts',
    { ...filesOf(':INIT C POWER /2/ KW; :SUBSYS THERMAL_MASS AS M(POWER, 70, 1000, 1, 70);'), ...part('thermal') },
    '1 argument-unit',
    'POWER * 1000',
  ],
  ['the hint has the rate', `${declared} :CMOD; INTGRL(VOL, FL);`, '1 model-units', 'FL / 60', 'GAL/SEC'],
  [
    'each copy whose arguments do not suit is blamed',
    `${declared}\n:SUBSYS T AS C1(PB, PS);\n:SUBSYS T AS C2(PS, PS2);\n:SUBSYS T AS C3(TC, TK); ---\n:SYS T(I, O); :BMOD; O = I; :SYSEND;`,
    '2 model-units, 4 model-units',
    'p.model:5',
  ],
  [
    "a template's own mistake is reported once",
    ':SUBSYS T AS C1; :SUBSYS T AS C2; ---\n:SYS T(); :INIT C I /0/ BAR; :INIT C O /0/ PSI; :BMOD; O = I; :SYSEND;',
    '2 model-units',
  ],
  ...['SENSOR AS S1(PB, PS, 0, 99, 1)', 'SENSOR AS S1(PA, PG, 0, 99, 1)', 'GAUGE AS S1(TC, TK, 0, 99)'].map((copy) => [
    `the shipped ${copy}`,
    { ...filesOf(`${declared} :SUBSYS ${copy};`), ...part('sensor') },
    '1 model-units',
  ]),
]);
