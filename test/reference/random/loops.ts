import fc from 'fast-check';
import { pick, text, weighted } from './expressions.ts';

const oneOf = (...texts: string[]) => fc.constantFrom(...texts);

const header = weighted([6, pick(':CMOD(PERIOD); :CMOD;')], [1, oneOf(':CMOD(0.5);', ':CMOD S(PERIOD),1;')]);
const anyHeader = fc.oneof(header, pick(':BMOD;'));
const limits = oneOf('', ', LOW=0, HI=6', ', DELTA=0.01', ', DELTA=0.01, LOW=-2, HI=GAIN');
const extra = weighted(
  [5, fc.constant('')],
  [
    1,
    oneOf(
      '\nB@ = B@ + 1;',
      '\nB@ = A7 - A9;',
      '\nDIF [SWITCH] B@ = A8;',
      '\nE@(LAG, 0) = A7 .GT. 1;',
      '\nB@ = 1 / (A8 - 2);',
    ),
  ],
);

const tank = text`${header}\nCALL INTGRL(A7, ${oneOf('LEVEL - A8', '-A8', 'LFS(D7, 2, 0) - A8', 'A9 - A7')}${limits});${extra}`;
const pipe = text`${anyHeader}\n${oneOf(
  'A8 = 0.25 * (A7 - A9);',
  'A8 = LFS(SWITCH, 0.5 * SQRT(MAX(A7, 0)), 0);',
  'A8 = CLAMP(GAIN * (A7 - A9), -1, 1);',
  'A8 = INT(A7);',
  'DIF [SWITCH] A8 = A7 / 4;',
)}${extra}`;
const receiver = weighted(
  [3, text`${header}\nCALL INTGRL(A9, ${oneOf('A8', 'A8 - A9 / 4')}${limits});${extra}`],
  [1, text`${header}\nCALL UPDATE(A9, (A8 + A9) / 2, 0.01);${extra}`],
  [2, text`${anyHeader}\nA9 = MIN(A7, 3) / 2;${extra}`],
);
const control = oneOf(
  ':DMOD;\nD7 = A7 .LT. 2;',
  ':BMOD;\nD7 = (A7 .LT. 1) + D7 & (A7 .LT. 3);',
  ':DMOD;\nD7(LAG, 0) = A7 .LT. 2;',
);

/** The loops that real plants are made of, and chance seldom makes: a tank, a pipe, a second tank and a controller. */
export const processLoops = fc
  .tuple(tank, pipe, receiver, control, fc.shuffledSubarray([0, 1, 2, 3], { minLength: 2 }))
  .map((all) => all[4].map((index) => String(all[index]).replaceAll('@', String(7 + index))));

const shaped = oneOf(
  'EXP(-A7 ** 2)',
  'A7 ** GAIN',
  'LOOKUP(A7, 0, 1, 2, 3, 5, 0)',
  'MAX(1 / A7, SQRT(A7), 1)',
  'CLAMP(A7, MIN(GAIN, 2), 2)',
  'LFS(SWITCH .EQ. (A7 .GE. 1), SQRT(A7 - 1), -A7)',
  'LFS(-SWITCH, 0, ABS(A7))',
  'B7 + 1',
);
const lagExtra = fc.oneof(
  fc.constant(''),
  text`\nB7 = ${shaped};`,
  text`\nDIF [A7 .GT. 1] B7 = ${shaped};`,
  oneOf('\nDIF [A7 .GT. 2] A7 = 0;', '\nCALL DLM(D7, A7, 1, 2, OUT);', '\nXXN = XXN + 1; B7 = XXN;'),
);
const second = fc.oneof(fc.constant(''), text`\nCALL INTGRL(A8, ${oneOf('A7', '-A8', 'LFS(SWITCH, 1, 0)')}${limits});`);

/** One segment that integrates, with all that a fast path can compute. */
export const lags = text`${header}\n${oneOf('', 'B8 = A7;')}
CALL INTGRL(A7, ${oneOf('LEVEL - A7', '(GAIN - A7) / 4', 'LFS(SWITCH, 1, -0.5)')}${limits});${lagExtra}${second}${lagExtra}`;

/** Two integrals of one `T`, which a command to the second's input puts out of step with each other. */
export const twins = fc.constant([
  ':CMOD(PERIOD);\nCALL INTGRL(A7, LFS(D7, 1, -1));',
  ':CMOD(PERIOD);\nCALL INTGRL(A8, LFS(D7 .EQ. SWITCH, LEVEL + 1, -1));',
  ':BMOD;\nD7 = A7 + A8 .LT. 20;',
]);

/** It counts its runs, to show whether it is woken just when it should be. */
export const listener = fc.subarray([':BMOD;\nXXV = A7 + B7; XXRUNS = XXRUNS + 1; D8 = MOD(XXRUNS, 3) .EQ. 0;']);
