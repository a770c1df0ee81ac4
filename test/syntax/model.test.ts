import { describe, expect, test } from 'vitest';
import { bare, clean, inSegment, model, said, sample } from './support.ts';

function show(node) {
  if (node.kind === 'binary') return `(${show(node.left)} ${node.operator} ${show(node.right)})`;
  if (node.kind === 'negate') return `(-${show(node.operand)})`;
  const inside = node.args ?? node.indices;
  return inside ? `${node.name}[${inside.map(show)}]` : String(node.name ?? node.value);
}
const statements = (text) => clean(model(inSegment(text))).systems[0].segments[0].statements;

test.each([
  ['-2**2 + 2**3**2', '((-(2 ** 2)) + (2 ** (3 ** 2)))'],
  ['2 ** -1 * 3', '((2 ** (-1)) * 3)'],
  ['8./4/.5 - 1 - +1', '((((8 / 4) / 0.5) - 1) - 1)'],
  ['a + b & -c * d', '(A + (B & ((-C) * D)))'],
  ['p .GT. 5 & b', '(P > (5 & B))'],
  ['5.gt.x', '(5 > X)'],
  ['1.EQ.1.E3', '(1 = 1000)'],
  ['5..NE..5', '(5 != 0.5)'],
  ['x.LE..a(1, 2)', '(X <= .A[1,2])'],
  ['max(t1:v:pos, $ a; comment $ 2.5E-3)', 'MAX[T1:V:POS,0.0025]'],
  ['call + go + to + dif + continue + c + as', '((((((CALL + GO) + TO) + DIF) + CONTINUE) + C) + AS)'],
  ['1\u00a0\u2212\u20092', '(1 - 2)'],
])('the expression %s is %s', (text, expected) => {
  expect(show(statements(`X = ${text};`)[0].value)).toBe(expected);
});

test('no word is reserved', () => {
  const parsed = statements('CALL = 1; DIF = 2; GO(1, 2) = TO; DATABANK = 3; CALL(A, B); CALL CALL(A); GOTO 5;');
  expect(parsed.map(({ kind }) => kind)).toEqual(['assign', 'assign', 'relay', 'assign', 'call', 'call', 'jump']);
});

test('a file becomes systems, declarations and segments', () => {
  const file = clean(model(sample('all.model')));
  expect(file).toMatchObject({ databank: { name: 'PAD' }, cycle: { value: 0.05 }, broken: false });
  const [pad, valve] = file.systems;
  expect(pad.inits.map((init) => [init.type, init.name, show(init.value), init.words.name])).toEqual([
    ['C', 'LEVEL', '(-0.25)', 'GAL/MIN'],
    ['D', 'VENT', 'ON', 'OPEN/CLOSED'],
  ]);
  expect(pad.inits[0].at).toEqual({ file: 'p.model', line: 4, column: 9, length: 5 });
  expect(pad.arrays.map(({ name, bounds }) => `${name} ${bounds.map(show)}`)).toEqual(['.A 3', '.G 4,29']);
  expect(pad.segments).toMatchObject([
    { kind: 'CMOD', name: { name: 'FILL' }, period: { value: 0.1 }, oncePerCycle: true },
    { kind: 'DMOD', oncePerCycle: false, statements: [{ kind: 'relay' }] },
  ]);
  const calls = pad.segments[0].statements.filter(({ kind }) => kind === 'call');
  expect(calls.map(({ args }) => args.at(-1).kind)).toEqual(['keyword', 'delays', 'number']);
  expect([pad.parameters, bare(valve.parameters)]).toEqual([undefined, [{ name: 'CMD' }, { name: 'LAG' }]]);
});

test.each([':CMOD\nX = 1;', ':CMOD $ note $\nX = 1;', ':CMOD\n(0.5);X = 1;', ':CMOD\n;X = 1;', ':CMOD\rX = 1;'])(
  'a segment may start with %j',
  (text) => {
    const { segments } = clean(model(`DATABANK P; :SYS S; ${text} :SYSEND;`)).systems[0];
    expect(segments).toMatchObject([{ statements: [{ target: { name: 'X' } }] }]);
  },
);

test.each(['°C', '%', 'deg F', 'ft/sec2', '1/SEC', 'm³/h', 'N*M', 'kΩ', 'W/M^2'])(':INIT takes the unit %s', (unit) => {
  const [init] = clean(model(`DATABANK P; :SYS S; :INIT C X /0/ ${unit}; :SYSEND;`)).systems[0].inits;
  expect(init.words.name).toBe(unit.replace('deg ', 'DEG'));
});

describe('a mistake gives one error, with its cause', () => {
  test.each([
    ['X = 1\nY = 2;', /^2:5 A `;` is missing before `Y`/],
    ['X = 1', /^2:5 A `;` is missing before `:SYSEND`/],
    ['X = ;', /^2:5 Expected a value, but found `;`/],
    ['X = (1 + 2;', /A `\(` is not closed/],
    ['X = A > 5;', /`\.GT\.`/],
    ['X = A == 5;', /`\.EQ\.`/],
    ['X = A .AND. B;', /`&` is and/],
    ['X = 2 ^ 3;', /`\*\*`/],
    ['X = 1,5;', /decimal point/],
    ['X = 5 \u2013 3;', /^2:7 .*U\+2013 is an en dash\. Type `-`/],
    ['X = LEV\u0415L;', /Cyrillic letter .* Type `E`/],
    ['X = 1E999;', /too large/],
    ['X = 1; // note\nY = 2;', /A comment runs from/],
    ['IF (A) X = 1;', /DIF \[condition\]/],
    ['D(0.5) = A;', /two delays/],
    ['GO TO 1.5;', /whole number/],
    [':CMOD A(1 SEC);', /no unit/],
    [':BMOD A,2;', /Only `,1`/],
    [':BMOD A(1);', /`:BMOD \[name\] \[,1\];`/],
    [':CMDO A;', /Did you mean `:CMOD`/],
    [':INIT C X /0/;', /after a segment/],
    ['$ never closed', /^2:1 This comment is never closed/],
  ])('%j', (text, expected) => {
    const file = model(inSegment(text));
    expect(said(file)).toEqual([expect.stringMatching(expected)]);
    expect([file.broken, file.systems[0].broken]).toEqual([true, true]);
  });

  test.each([
    [':SYS S; :SYSEND;', /does not name its databank/],
    ['DATABANK P;', /holds no system/],
    ['DATABANK P; :SYS S;', /S never ends/],
    ['DATABANK P; :SYS S; :SYS T; :SYSEND;', /S never ends/],
    ['DATABANK P; :SYS S; X = 1; Y = 2; :SYSEND;', /outside a segment/],
    ['DATABANK P; :INIT C X /0/; :CMOD; X = 1; :SYSEND;', /outside a system/],
    ['DATABANK P; :SYS S; :SYSEND; DATABANK Q;', /stands once/],
    ['DATABANK P; :SYS S; INIT C X /0/; :SYSEND;', /starts with a colon/],
    ['DATABANK P; :SYS S; :INIT C X /0/\n:INIT C Y /0/; :SYSEND;', /`;` is missing/],
    ['DATABANK P; :SYS S; :SYSEND', /missing at the end of the file/],
  ])('%j', (text, expected) => {
    expect(said(model(text))).toEqual([expect.stringMatching(expected)]);
  });
});

test('errors leave the other statements and systems as they are', () => {
  const file = model('DATABANK P;\n:SYS A; :BMOD;\nX = ;\nY = 1;\nZ = *;\n:SYSEND;\n:SYS B; :SYSEND;');
  expect(file.diagnostics.map(({ line }) => line)).toEqual([3, 5]);
  expect(file.systems).toMatchObject([{ broken: true, segments: [{ statements: [{}] }] }, { broken: false }]);
});
