import { describe, expect, it } from 'vitest';
import { checkUncopiedTemplates } from '../../../harness/model/check/check.ts';
import { briefly, diagnoses, filesOf, plantOf, sourcesOf, statementsOf, variableOf } from './support.ts';

const template = (head: string, body = '') => `:SYS ${head}; ${body} :SYSEND;`;
const marked = (databank: string, mark: number) =>
  `DATABANK ${databank}; ${template('T()', `:INIT C MARK /${mark}/;`)}`;

describe('a system is sought', () => {
  const [user, inParts, inProject] = [
    filesOf(':SUBSYS T AS C;'),
    { 'parts/t.model': marked('B', 3) },
    { 'l.model': marked('LIB', 2) },
  ];
  it.each([
    ['first in the same databank', { ...user, ...inParts, ...inProject, 'z.model': marked('B', 1) }, 1],
    ['then in the project', { ...user, ...inParts, ...inProject }, 2],
    ['then in the shipped parts', { ...user, ...inParts }, 3],
  ])('%s', (_, files, mark) => expect(variableOf(files, 'C:MARK').initial).toBe(mark));

  it.each([
    ['l.model', 2],
    ['parts/l.model', 2],
  ])('from the databank of the template that copies it, in %s', (file, mark) => {
    const library = marked('LIB', mark) + template('OUTER()', ':SUBSYS T AS C;');
    const files = { ...filesOf(':SUBSYS OUTER AS O;'), 'z.model': marked('B', 1), [file]: library };
    expect(variableOf(files, 'O:C:MARK').initial).toBe(mark);
  });

  diagnoses([
    [
      'and must be unique in the project',
      { ...user, ...inProject, 'm.model': marked('MORE', 4) },
      '1 ambiguous-system',
      'l.model:1',
      'm.model:1',
    ],
    [
      'and must exist, with nothing to follow',
      `:SUBSYS VALV AS V(A); :BMOD; X = V:POS; --- ${template('VALVE(C)')}`,
      '1 unknown-system',
      'Did you mean VALVE?',
    ],
    [
      'and must have parsed',
      { ...user, 'l.model': `DATABANK LIB; ${template('T()', ':BMOD; X = ;')}` },
      'l.model:1 syntax',
    ],
  ]);
});

describe('a copy', () => {
  it('has its own declarations; other names are its arguments or the plant’s', () => {
    const inner = template('INNER(IN, K)', ':INIT C X /K/; :BMOD; X = IN * K + Y;');
    const outer = template('OUTER(OUT, K)', ':INIT C Z /0/; :SUBSYS INNER AS I(Z, -K); :BMOD; OUT = I:X;');
    const model = `:SUBSYS OUTER AS O(P, 2); :BMOD; Q = O:I:X; --- ${inner} ${outer}`;
    expect(statementsOf(model)).toEqual(['(assign O:I:X (+ (* O:Z -2) Y))', '(assign P O:I:X)', '(assign Q O:I:X)']);
    expect(variableOf(model, 'O:I:X').initial).toBe(-2);
  });

  it('has its own arrays', () => {
    const model = `:SUBSYS T AS C1(2); :SUBSYS T AS C2(3); --- ${template('T(N)', ':DIM .A(N); :BMOD; .A(N) = 1;')}`;
    expect(plantOf(model).arrays.map(({ rows }) => rows)).toEqual([2, 3]);
    expect(statementsOf(model)).toEqual(['(assign (element 0 [2]) 1)', '(assign (element 1 [3]) 1)']);
  });

  it('takes a constant wherever a constant may stand', () => {
    const body = ':INIT D F /S/; :CMOD (K); A(K, 0) = S; X = LOOKUP(Y, 0, -K, K, 1); PROP(Y, K, Z, 2 * K);';
    const model = `:SUBSYS T AS C(2, 1); --- ${template('T(K, S)', body)}`;
    expect(statementsOf(model)).toEqual([
      '(relay A ON 2 0)',
      '(assign X (lookup Y [[0 -2] [2 1]]))',
      '(propagate Y [(Z 4)])',
    ]);
    expect(plantOf(model).segments[0]).toMatchObject({ period: 2, system: 'C' });
  });

  it('is described by the databank file', () => {
    const files = {
      ...filesOf(`:SUBSYS T AS C; --- ${template('T()', ':INIT C POS /5/;')}`),
      'b.csv': 'name,type,unit\nc:pos,C,PCT',
    };
    expect(variableOf(files, 'C:POS')).toMatchObject({ initial: 5, unit: 'PCT' });
  });

  it('is the only way that a template runs, while a plain system runs itself as well', () => {
    const counter = ':INIT C N /0/; :BMOD; N = 1;';
    const model = `:SUBSYS PLAIN AS C; --- ${template('PLAIN', counter)} ${template('IDLE()', counter)}`;
    expect(statementsOf(model)).toEqual(['(assign C:N 1)', '(assign N 1)']);
  });

  const using = (args: string, body: string) => `:SUBSYS T AS C(${args}); ---\n${template('T(U)', body)}`;
  diagnoses([
    ['has an argument for each parameter', using('X, Y', ':DMOD; U = A;'), '1 copy-arguments', 'T(U)'],
    ['has declared arguments', using('GONE', ':BMOD; X = U;'), '1 undeclared-name'],
    ['has no formula as an argument', using('X + 1', ':BMOD; Y = U;'), '1 copy-argument-kind'],
    ['has no local as an argument', using('XXA', ''), '1 copy-argument-kind'],
    [
      'gives no constant to be assigned',
      using('5', ':BMOD; U = 1;'),
      '1 copy-argument-use',
      '5 is a constant',
      'p.model:2',
    ],
    ['gives no variable for a constant', using('X', ':DMOD; A(U, U) = B;'), '1 copy-argument-use', 'X is a variable'],
    ['gives a constant that is in range', using('-1', ':DMOD; A(U, 0) = B;'), '1 copy-argument-use', '0 or more'],
    ['gives the type that is read', using('X', ':DMOD; A = U & -U;'), '1 copy-argument-use', 'X is continuous'],
    ['gives the type that is assigned', using('A', ':BMOD; U = X * 2;'), '1 copy-argument-use', 'A is discrete'],
    ['never declares a parameter', using('X', ':INIT C U /0/;'), '2 init-of-parameter'],
    [
      'says which copy is at fault',
      using('-1', ':CMOD; INTGRL(X, 1, LOW=0, HI=U);'),
      '2 low-above-high',
      'copy C, made at p.model:1',
    ],
    [
      'suggests a parameter',
      `:SUBSYS T AS C(1); --- ${template('T(RATE)', ':BMOD; X = RAET;')}`,
      '1 undeclared-name',
      'Did you mean RATE?',
    ],
    [
      'does not repeat the error of another',
      `:SUBSYS T AS C2(1); ${using('1', ':BMOD; XXA = GONE;')}`,
      '2 undeclared-name',
    ],
    [
      'does not fight another',
      `:SUBSYS T AS C2(X); ${using('X', ':BMOD; U = 1;')}`,
      '2 assigned-twice',
      'of C2 here',
      'of C at',
    ],
    ['has a name of its own', `:SUBSYS T AS C(X); ${using('X', ':BMOD; U = 1;')}`, '1 duplicate-model-name'],
    [
      'has a name of its own in the plant',
      `${using('X', '')}\n${template('V', ':SUBSYS T AS C(Y);')}`,
      '3 duplicate-model-name',
    ],
    ['has parameters that differ', `:SUBSYS T AS C(X, Y); --- ${template('T(U, U)')}`, '1 duplicate-model-name'],
    ['never copies itself', using('X', ':SUBSYS T AS D(U);'), '2 recursive-copy'],
    [
      'never copies itself through others',
      `${using('X', ':SUBSYS V AS D;')}\n${template('V()', ':SUBSYS T AS E(1);')}`,
      '3 recursive-copy',
      'T copies itself, through V',
    ],
    [
      'refuses a row that misses its variable',
      { ...filesOf(using('X', ':INIT C POS /0/;')), 'b.csv': 'name,type\nC:PSO,C' },
      'b.csv:2 unused-copy-variable',
      'C:POS',
    ],
    ['only warns of one that a segment uses', ':INIT C LINE:P /0/; :BMOD; LINE:P = X;', '1 unknown-copy-variable'],
  ]);
});

describe('a template that no plant copies', () => {
  it.each([
    [
      'may use any parameter and any name',
      ':INIT C OWN /U/; :DIM .A(U); :CMOD (U); U(U, U) = FREE & C:D; XXA = U; OWN = .A(7) + XXA;',
      '',
    ],
    ['has its own types checked', ':INIT C OWN /0/; :BMOD; U = OWN & FREE;', '1 mixed-types'],
    [
      'has its statements checked',
      ':BMOD; INTGRL(U, 1);\nGO TO 1;\nU = SQTR(2);',
      '1 statement-in-segment, 2 unknown-model-label, 3 unknown-function',
    ],
    ['has its copies checked', ':SUBSYS T AS C(U);\n:SUBSYS GONE AS G;', '1 recursive-copy, 2 unknown-system'],
    ['has no fights', ':INIT C OWN /0/; :BMOD; OWN = 1; :BMOD; OWN = 2;', '1 assigned-twice'],
  ])('%s', (_, body, expected) => {
    expect(briefly(checkUncopiedTemplates(sourcesOf({ 'p.model': `DATABANK LIB; ${template('T(U)', body)}` })))).toBe(
      expected,
    );
  });

  it('is left to the plant once that copies it', () => {
    const files = filesOf(`:SUBSYS T AS C; --- ${template('T()', ':BMOD; GO TO 1;')}`);
    expect(checkUncopiedTemplates(sourcesOf(files))).toEqual([]);
  });
});
