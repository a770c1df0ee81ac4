import { describe, expect, it } from 'vitest';
import { diagnoses, statementsOf } from './support.ts';

const NETWORK = ':DIM .G(4,29); :DIM .HP(4,29); :DIM .P(4); :DIM .Q(4,4);';

describe('a statement becomes', () => {
  it.each([
    ['A(2, 0.15) = B', '(relay A B 2 0.15)'],
    ['A(0, 0) = B', '(assign A B)'],
    ['CALL DLM(A, X, 1, 2)', '(assign A (inside X 1 2))'],
    ['DLM(A, X, 1, Y, OUT)', '(assign A (not (inside X 1 Y)))'],
    ['DLM(A, X, 1, 2, IN, 3, 4)', '(relay A (inside X 1 2) 3 4)'],
    ['DLM(A, X, 1, 2, 3, 4)', '(relay A (inside X 1 2) 3 4)'],
    ['DLM(A, X, 1, 2, OUT, (3, 0))', '(relay A (not (inside X 1 2)) 3 0)'],
    ['INTGRL(X, Y)', '(integrate X Y _ _ _)'],
    ['INTGRL(X, Y, HI=Z, DELTA=0.5, LOW=-1)', '(integrate X Y 0.5 -1 Z)'],
    ['UPDATE(X, Y, 0.1)', '(update X Y 0.1)'],
    ['PROP(X, 4, Y, 0.5, Z, 8)', '(propagate X [(Y 0.5) (Z 8)])'],
    ['PROP(1, 4, A, 1)', '(propagate ON [(A 1)])'],
    ['DECODE(A, 31, X)', '(assign A (bit 31 X))'],
    ['DECODE(Y, Z, X)', '(assign Y (switch (bit Z X) 1 0))'],
    ['DIF [A] DIF [B] X = 1', '(if A (if B (assign X 1)))'],
    ['FLOW(4, 1, .G, .HP, .P, .Q)', '(flow 4 1 0 1 2 3)'],
    ['FLOW(3, 2, .G, .HP, .P, .Q, .W, .W, .W, .W, .W)', '(flow 3 2 0 1 2 3)'],
    ['ASRT(.W, .P, 3, 2)', '(sort 4 2 3)'],
  ])('%s', (text, expected) => expect(statementsOf(`${NETWORK} :DIM .W(3); :CMOD; ${text};`)).toEqual([expected]));
});

describe('a segment', () => {
  diagnoses([
    ['BMOD holds no INTGRL', ':BMOD; INTGRL(X, 1);', '1 statement-in-segment', 'CMOD'],
    ['BMOD holds no UPDATE', ':BMOD; UPDATE(X, 1, 0);', '1 statement-in-segment'],
    ['BMOD holds PROP and relays', ':BMOD; PROP(X, 1, Y, 1); A(1, 1) = B;', ''],
    ['DMOD assigns no number', ':DMOD; X = 1;', '1 target-type', 'DMOD'],
    ['DMOD assigns no array', ':DIM .A(1); :DMOD; .A(1) = 1;', '1 statement-in-segment'],
    [
      'DMOD holds no DIF and no call',
      ':DMOD; DIF [A] B = 1;\nDLM(D, X, 0, 1);',
      '1 statement-in-segment, 2 statement-in-segment',
    ],
    ['has a constant T', ':CMOD (X); Y = 1;', '1 not-constant'],
    ['has a T above 0', ':CMOD (0); Y = 1;', '1 constant-range'],
  ]);
});

describe('arguments', () => {
  const cases = [
    ['ON = A', 'not-assignable'],
    ['X(1, 1) = 5', 'target-type'],
    ['A(X, 1) = B', 'not-constant'],
    ['A(1, -1) = B', 'constant-range'],
    ['A(ON, 1) = B', 'not-constant'],
    ['CALL INTEGRL(X, 1)', 'unknown-routine', 'Did you mean INTGRL?'],
    ['DLM(X, Y, 0, 1)', 'target-type'],
    ['DLM(A, B, 0, 1)', 'mixed-types'],
    ['DLM(A, X, 0)', 'model-arguments'],
    ['DLM(A, X, 0, 1, OUTSIDE)', 'model-arguments'],
    ['DLM(A, X, 0, 1, 5)', 'model-arguments'],
    ['DLM(A, X, 0, 1, OUT, 5)', 'model-arguments', 'two delays'],
    ['DLM(A, X, 0, 1, (1, 2), (1, 2))', 'model-arguments'],
    ['DLM(A, X, 2, 1)', 'empty-range'],
    ['INTGRL(A, 1)', 'target-type'],
    ['INTGRL(X + 1, 1)', 'model-arguments'],
    ['INTGRL(X, LOW=1)', 'model-arguments'],
    ['INTGRL(X, 1, 0, 5)', 'model-arguments'],
    ['INTGRL(X, 1, HIGH=5)', 'model-arguments', 'HI=h'],
    ['INTGRL(X, 1, HI=5, HI=6)', 'model-arguments', 'twice'],
    ['INTGRL(X, 1, LOW=2 * 3, HI=5)', 'low-above-high'],
    ['UPDATE(X, 1)', 'model-arguments'],
    ['UPDATE(A, 1, 0)', 'target-type'],
    ['PROP(X, 1)', 'model-arguments'],
    ['PROP(X, 1, Y, 1, Z)', 'model-arguments'],
    [`PROP(X, 1${', Y, 1'.repeat(6)})`, 'model-arguments', '1 to 5 taps'],
    ['PROP(X, 1, A, 1)', 'target-type'],
    ['PROP(X, 1, Y, 0)', 'constant-range'],
    ['PROP(X, 1, Y, Z)', 'not-constant'],
    ['PROP(X, Z, Y, 1)', 'not-constant'],
    ['DECODE(A, 32, X)', 'constant-range'],
    ['DECODE(A, 0, B)', 'mixed-types'],
    ['ASRT(.W, .P, 3, 1)', 'constant-range'],
    ['ASRT(.W, .P, 4, 2)', 'model-arguments', '.W(4)'],
    ['ASRT(.W, .G, 3, 2)', 'model-arguments'],
    ['ASRT(.W, .W, 3, 2)', 'model-arguments'],
    ['ASRT(X, .P, 3, 2)', 'model-arguments'],
    ['FLOW(257, 1, .G, .HP, .P, .Q)', 'constant-range', '256'],
    ['FLOW(4, 5, .G, .HP, .P, .Q)', 'constant-range'],
    ['FLOW(4, 1, .G, .HP, .W, .Q)', 'model-arguments'],
    ['FLOW(4, 1, .G, .P, .P, .Q)', 'model-arguments', '.P(4, 4)'],
    ['FLOW(4, 1, .G, .HP, .P, .G)', 'model-arguments'],
    ['FLOW(4, 1, .G, .HP, .P, .Q, .GONE)', 'undeclared-array'],
  ];
  diagnoses(
    cases.map(([text, code, ...words]) => [text, `${NETWORK} :DIM .W(3); :CMOD; ${text};`, `1 ${code}`, ...words]),
  );
});

describe('a jump', () => {
  const timekeepers = ['INTGRL(X, 1)', 'UPDATE(X, 1, 0)', 'PROP(Y, 1, X, 1)', 'B(0, 1) = D', 'DLM(B, X, 0, 1, 1, 1)'];
  diagnoses([
    ['goes forward', ':CMOD; DIF [A] GO TO 1; X = 1; 1 CONTINUE; INTGRL(Y, 1);', ''],
    ['never goes backward', ':BMOD; 1 CONTINUE;\nDIF [A] GO TO 1;', '2 jump-backward', 'no loops'],
    ['stays in its segment', ':BMOD; GO TO 1; :BMOD; 1 CONTINUE;', '1 unknown-model-label'],
    ['has one label', ':BMOD; GO TO 1; 1 CONTINUE;\n1 CONTINUE;', '2 duplicate-model-label'],
    ['may skip a relay with no delay', ':BMOD; DIF [A] B(0, 0) = D;', ''],
    [
      'reaches past a nearer label',
      ':CMOD; DIF [A] GO TO 2; GO TO 1; 1 CONTINUE;\nINTGRL(X, 1); 2 CONTINUE;',
      '2 conditional-timekeeper',
      'GO TO 2',
    ],
    ...timekeepers.flatMap((text) => [
      [`never skips ${text}`, `:CMOD; DIF [A] GO TO 1;\n${text}; 1 CONTINUE;`, '2 conditional-timekeeper'],
      [`nor does DIF skip ${text}`, `:CMOD; DIF [A] ${text};`, '1 conditional-timekeeper'],
    ]),
  ]);
});

describe('a variable is not assigned', () => {
  diagnoses([
    ['by two segments', ':BMOD ONE; X = 1;\n:CMOD TWO; X = 2;', '2 assigned-twice', 'BMOD ONE of S at p.model:1'],
    ['by two statements of a DMOD', ':DMOD; A = B;\nA(1, 1) = D;', '2 assigned-twice'],
    ['by a tap and another segment', ':BMOD; PROP(Y, 1, X, 1);\n:BMOD; X = 2;', '2 assigned-twice'],
    ['by an integral and another segment', ':CMOD; INTGRL(X, 1);\n:BMOD; X = 2;', '2 assigned-twice'],
    ['by two integrals', ':CMOD; INTGRL(X, 1);\n:CMOD; INTGRL(X, 1);', '2 integrated-twice'],
    ['by INTGRL and UPDATE in one segment', ':CMOD; INTGRL(X, 1);\nUPDATE(X, 1, 0);', '2 integrated-twice'],
    ['by two integrals, if local', ':CMOD; INTGRL(XXA, 1);\nINTGRL(XXA, 1);', '2 integrated-twice'],
    ['unless they are locals of two segments', ':CMOD; INTGRL(XXA, 1); :CMOD; INTGRL(XXA, 1);', ''],
    ['unless in one segment', ':BMOD; X = 1; X = 2;', ''],
    ['unless under DIF', ':CMOD; INTGRL(X, 1); :BMOD; DIF [A] X = 0;', ''],
    ['unless a jump can skip it', ':BMOD; X = 1; :BMOD; DIF [A] GO TO 1; X = 2; 1 CONTINUE;', ''],
    ['after the jump has landed', ':BMOD; X = 1; :BMOD; GO TO 1; 1 CONTINUE;\nX = 2;', '2 assigned-twice'],
  ]);
});

describe('integrals', () => {
  const pair = (first: string, second: string, period = 0.5) => `:CMOD (0.1); ${first};\n:CMOD (${period}); ${second};`;
  diagnoses([
    ['that exchange need one T', pair('INTGRL(X, -Q)', 'INTGRL(Y, Q)'), '2 not-conserved', '0.5 s', '0.1 s'],
    [
      'that exchange need no DELTA',
      pair('INTGRL(X, -Q, DELTA=0.1)', 'INTGRL(Y, Q)', 0.1),
      '1 not-conserved',
      'X has a DELTA',
    ],
    [
      'exchange in one segment too',
      ':CMOD; XXQ = SQRT(P); INTGRL(X, -XXQ); INTGRL(Y, XXQ, DELTA=1);',
      '1 not-conserved',
    ],
    [
      'exchange through locals and capacities',
      pair('XXN = P - Q; INTGRL(X, XXN / Z)', 'INTGRL(Y, 2 * Q)'),
      '2 not-conserved',
    ],
    ['exchange by their difference', pair('INTGRL(X, P * (Y - X))', 'INTGRL(Y, (X - Y) * P)'), '2 not-conserved'],
    ['exchange by one formula', pair('INTGRL(X, -SQRT(X))', 'INTGRL(Y, LFS(A, SQRT(X), 0))'), '2 not-conserved'],
    [
      'conserve with one T, stated or not',
      ':CMOD; INTGRL(X, -Q); :CMOD (0.1); INTGRL(Y, Q, DELTA=0); :CMOD (1); INTGRL(Z, 1);',
      '',
    ],
    ['that share a supply exchange nothing', pair('INTGRL(X, Q)', 'INTGRL(Y, Q)'), ''],
    ['that share a speed exchange nothing', pair('INTGRL(X, LFS(A, Q, -Q))', 'INTGRL(Y, LFS(B, Q, -Q))'), ''],
    ['that lag another exchange nothing', pair('INTGRL(X, -0.1 * X)', 'INTGRL(Y, (X - Y) / 2)'), ''],
    ['with locals of one name exchange nothing', pair('XXQ = P; INTGRL(X, -XXQ)', 'XXQ = Q; INTGRL(Y, XXQ)'), ''],
    [
      'are not followed by an UPDATE of their segment',
      ':CMOD; UPDATE(Y, X, 0);\nINTGRL(X, 1);',
      '1 update-reads-integral',
    ],
    [
      'nor through a local',
      ':CMOD; INTGRL(X, 1); XXA = 2 * X;\nUPDATE(Y, XXA, 0);',
      '2 update-reads-integral',
      'reads X',
    ],
    ['are followed from another segment', ':CMOD; INTGRL(X, 1); :CMOD; INTGRL(Z, 1); UPDATE(Y, X + Y, 0);', ''],
  ]);
});
