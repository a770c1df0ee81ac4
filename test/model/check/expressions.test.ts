import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { joinLogic } from '../../../harness/model/check/logic.ts';
import { check, diagnoses, statementsOf } from './support.ts';

describe('the type that is needed settles an operator', () => {
  it.each([
    ['X = Y + -Z - -2', '(- (+ Y (negate Z)) -2)'],
    ['A = B + -D & E', '(or B (and (not D) E))'],
    ['A = 1 + 0', '(or ON OFF)'],
    ['X = 1 + 0', '(+ 1 0)'],
    ['A = B .EQ. 1', '(same B ON)'],
    ['A = 0 .NE. B', '(differs OFF B)'],
    ['A = 1 .EQ. X', '(= 1 X)'],
    ['A = (X + 1 .GT. 5) & B', '(and (> (+ X 1) 5) B)'],
    ['A = (X .LT. 1) .NE. (Y .GE. 1)', '(differs (< X 1) (>= Y 1))'],
    ['A = LFS(B, 1, D)', '(switch B ON D)'],
    ['X = LFS(1, 1, 0)', '(switch ON 1 0)'],
    ['X = MAX(Y, 2, ATAN2(Y, Z))', '(MAX [Y 2 (ATAN2 [Y Z])])'],
    ['X = LOOKUP(Y, -1, 5, 2, -6)', '(lookup Y [[-1 5] [2 -6]])'],
  ])('%s', (text, expected) => expect(statementsOf(`:BMOD; ${text};`)).toEqual([`(assign ${text[0]} ${expected})`]));
});

describe('mixing the types', () => {
  it.each([
    ['A = P .GT. 5 & B', 'Write (P .GT. 5) & B'],
    ['A = B & P .GT. 5', 'Write B & (P .GT. 5)'],
    ['A = P + 1 .GT. 5 + B', 'Write (P + 1 .GT. 5) + B'],
    ['A = B + P .LE. Q * 2', 'Write B + (P .LE. Q * 2)'],
    ['A = -B & P .EQ. 5', 'Write -B & (P .EQ. 5)'],
    ['X = LFS(P .GT. 5 & B, 1, 2)', 'Write (P .GT. 5) & B'],
    ['X = A', 'LFS(A, 1, 0)'],
    ['X = ON', 'ON is discrete'],
    ['X = Y * A + B', 'A is discrete, but the operator * needs a continuous value'],
    ['X = Y .GT. 1', 'LFS(Y .GT. 1, 1, 0)'],
    ['A = X', 'the assignment to A needs a discrete value'],
    ['A = 2', 'ON, OFF, 1 and 0'],
    ['A = B - D', 'A & -B'],
    ['A = B .GT. D', 'the operator .GT.'],
    ['A = B .EQ. X', 'X is continuous'],
    ['A = ABS(X)', 'ABS(X) is continuous'],
    ['X = SQRT(A)', 'SQRT needs'],
    ['X = LFS(Y, 1, 2)', 'the test of LFS'],
    ['X = LFS(A, Y, B)', 'B is discrete'],
    ['DIF [X] Y = 1', 'DIF needs'],
  ])('%s is one error, which says %s', (text, words) => {
    const { diagnostics } = check(`:BMOD; ${text};`);
    expect(diagnostics.map(({ code }) => code)).toEqual(['mixed-types']);
    expect(`${diagnostics[0].message} ${diagnostics[0].hint}`).toContain(words);
  });
});

describe('a function', () => {
  const arities = {
    1: 'ABS SQRT EXP LOG LOG10 SIN COS TAN ASIN ACOS ATAN INT',
    2: 'BAND BOR BXOR ATAN2 MOD',
    3: 'CLAMP LFS',
  };
  const cases = Object.entries(arities).flatMap(([count, names]) =>
    names.split(' ').map((name) => [name, +count] as const),
  );
  it.each(cases)('%s takes %i', (name, count) => {
    const codes = (given: number) =>
      check(`:BMOD; X = ${name}(${Array(given).fill(1)});`).diagnostics.map(({ code }) => code);
    expect([codes(count), codes(count + 1)]).toEqual([[], ['model-arguments']]);
    if (count > 1) expect(codes(count - 1)).toEqual(['model-arguments']);
  });

  diagnoses([
    ['must exist', ':BMOD; A = SQTR(X);', '1 unknown-function', 'Did you mean SQRT?'],
    ['MIN takes two or more', ':BMOD; X = MIN(Y);', '1 model-arguments', '2 or more'],
    ['LOOKUP takes pairs', ':BMOD; X = LOOKUP(Y, 1, 2, 3);', '1 model-arguments'],
    ['LOOKUP takes a table', ':BMOD; X = LOOKUP(Y);', '1 model-arguments'],
    ['LOOKUP takes constants', ':BMOD; X = LOOKUP(Y, 1, Z, 2, 3);', '1 not-constant'],
    ['LOOKUP takes finite constants', ':BMOD; X = LOOKUP(Y, 1, 1 / 0);', '1 not-constant'],
    ['LOOKUP takes rising xs', ':BMOD; X = LOOKUP(Y, 1, 0, 1, 0, 0, 0);', '1 lookup-order'],
    ['CLAMP warns of crossed limits', ':BMOD; X = CLAMP(Y, 5, 1);', '1 empty-range'],
  ]);
});

describe('a local has the type of its first assignment', () => {
  it.each([
    ['XXA = 1', 'C'],
    ['XXA = LFS(A, 1, 0)', 'C'],
    ['XXA = ON', 'D'],
    ['XXA = 0 + -B', 'D'],
    ['XXA = X .GT. 1', 'D'],
    ['XXA = XXA + 1', 'C'],
    ['XXA = XXA + B', 'D'],
    ['DIF [A] XXA = B', 'D'],
    ['XXA = -XXB; XXB = XXC; XXC = A', 'D'],
    ['XXA = XXB; XXB = XXA', 'C'],
    ['XXA(1, 1) = 1', 'D'],
    ['DLM(XXA, X, 0, 1)', 'D'],
    ['INTGRL(XXA, 1)', 'C'],
    ['PROP(A, 1, XXA, 1)', 'D'],
  ])('%s', (text, type) => {
    const { plant, diagnostics } = check(`:CMOD; ${text};`);
    expect(diagnostics).toEqual([]);
    expect(plant.segments[0].locals[0]).toEqual({ name: 'XXA', type });
  });

  it('and a bit from DECODE reads as either type', () => {
    expect(statementsOf(':BMOD; DECODE(XXA, 0, Y); A = XXA; X = XXA;').slice(1)).toEqual([
      '(assign A XXA:D)',
      '(assign X (switch XXA:D 1 0))',
    ]);
  });

  diagnoses([
    ['and may be read before it, for its last value', ':CMOD; A = B & -XXWAS; XXWAS = B;', ''],
    ['and keeps it', ':BMOD; XXA = 1;\nXXA = A;', '2 mixed-types'],
    ['and must have one', ':BMOD; XXRATE = 1; X = XXRTAE;', '1 unassigned-local', 'Did you mean XXRATE?'],
    ['in its own segment', ':BMOD; XXA = 1; :BMOD; X = XXA;', '1 unassigned-local'],
    ['in its own statement of a DMOD', ':DMOD; XXA = B; A = XXA;', '1 unassigned-local', 'DMOD'],
    ['and none if that is in error', ':BMOD; XXA = GONE; A = XXA; X = XXA;', '1 undeclared-name'],
  ]);
});

describe('a chain of logic', () => {
  const APPLY = { and: (a, b) => a && b, or: (a, b) => a || b, same: (a, b) => a === b, differs: (a, b) => a !== b };
  const valueOf = (node) =>
    node.kind === 'state' ? node.on : APPLY[node.operator](valueOf(node.left), valueOf(node.right));
  const depthOf = (node) => (node.kind === 'logic' ? 1 + Math.max(depthOf(node.left), depthOf(node.right)) : 0);

  it('keeps its value when it is balanced', () => {
    const state = fc.boolean().map((on) => ({ kind: 'state' as const, on }));
    const link = fc.record({ operator: fc.constantFrom('and', 'or', 'same', 'differs'), right: state });
    const property = fc.property(state, fc.array(link), (first, links) => {
      const expected = links.reduce((left, { operator, right }) => APPLY[operator](left, right.on), first.on);
      expect(valueOf(joinLogic(first, links))).toBe(expected);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it('is shallow', () => {
    const { plant } = check(`:BMOD; A = ${Array(512).fill('B').join(' + ')};`);
    expect(depthOf(plant.segments[0].statements[0].value)).toBe(9);
  });
});
