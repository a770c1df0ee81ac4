import { describe, expect, test } from 'vitest';
import { quote } from '../../harness/goal/syntax/quote.ts';
import { bare, clean, goal, sample } from './support.ts';

const body = (text) => clean(goal(text)).programs[0].body;

function show(node) {
  const not = node.negated ? 'not ' : '';
  const shapes = {
    variable: () => `${node.qualifier === 'ACTUAL' ? '!' : ''}<${node.name}>`,
    local: () => `{${node.name}}`,
    word: () => node.name,
    number: () => node.parts.map(({ value, unit }) => `${value}${unit?.name.toUpperCase() ?? ''}`).join('_'),
    countdown: () => `T${node.seconds}`,
    arithmetic: () => `(${show(node.left)} ${node.operator} ${show(node.right)})`,
    order: () => `${show(node.subject)} ${node.operator} ${show(node.limit)}`,
    is: () => `${node.subjects.map(show)} is ${not}${show(node.value)}`,
    between: () => `${show(node.subject)} ${not}in ${show(node.low)}..${show(node.high)}`,
    around: () => `${show(node.subject)} ${not}near ${show(node.centre)}~${show(node.tolerance)}`,
  };
  return (
    shapes[node.kind]?.() ??
    `${node.kind}${node.count ?? ''}(${(node.operands ?? [node.operand]).map(show).join('; ')})`
  );
}

const outline = (action) =>
  action
    .map(
      ({ kind, action, otherwise }) =>
        kind + (action ? `[${outline(action)}]` : '') + (otherwise ? `else[${outline(otherwise)}]` : ''),
    )
    .join(' ');

test.each([
  ['8. Volts', '8VOLTS'],
  ['5 GAL/MIN / 2', '(5GAL/MIN / 2)'],
  ['1 MIN / 30 SEC', '(1MIN / 30SEC)'],
  ['-4 MIN 58 SEC', 'negate(4MIN_58SEC)'],
  ['2s + 2 seconds + 1.5e3ms', '((2S + 2SECONDS) + 1500MS)'],
  ['20°C + 20 ° C + 20 deg C', '((20°C + 20°C) + 20DEGC)'],
  ['50% * 3 %/s', '(50% * 3%/S)'],
  ['5 psig - 3 gpm', '(5PSIG - 3GPM)'],
  ['T-4:58', 'T-298'],
  ['t-6:00:00', 'T-21600'],
  ['T-0:06.6', 'T-6.6'],
  ['T-0', 'T0'],
  ['T+0:05', 'T5'],
  ['T-9 MIN 30 SEC', 'negate(9MIN_30SEC)'],
  ['-2 ** 3 ** 2 - 1 - 1', '((negate((2 ** (3 ** 2))) - 1) - 1)'],
  ['ABS (X) + ABS((X) - 1)', '(abs({X}) + abs(({X} - 1)))'],
  ['ACTUAL < v1:pos >', '!<V1:POS>'],
  ['(5 PSI)', '5PSI'],
  ['(2s)', '2S'],
  ['(5 V/S)', '5V/S'],
  ['(-1.E3 * 4 MIN 58 SEC)', '(negate(1000) * 4MIN_58SEC)'],
  ['(T-0:31)', 'T-31'],
  ['(3CERR)', '{3CERR}'],
  ['(2nd  stage\n tank)', '{2ND STAGE TANK}'],
  ['(T-0 TIME LEFT)', '{T-0 TIME LEFT}'],
  ['(3 WAY VALVE)', '{3 WAY VALVE}'],
  ['(température)', '{TEMPÉRATURE}'],
])('the formula %j is %s', (text, expected) => {
  expect(show(body(`LET (X) = ${text};`)[0].value)).toBe(expected);
});

test.each([
  ['<A> < <B>', '<A> < <B>'],
  ['<A>>=5', '<A> >= 5'],
  ['5.GT.<A>', '5 > <A>'],
  ['(X) IS NOT GREATER THAN OR EQUAL TO 1 OR (X) IS EQUAL TO 2', 'or({X} < 1; {X} = 2)'],
  ['<A> IS NOT HOLD', '<A> is not HOLD'],
  ['<A>, <B> ARE OPEN', '<A>,<B> is OPEN'],
  ['<A> IS BETWEEN 1 V AND 2 V AND <B> IS 5 +/- 1', 'and(<A> in 1V..2V; <B> near 5~1)'],
  ['NOT <A> IS ON AND <B> IS ON OR <C> IS ON', 'or(and(not(<A> is ON); <B> is ON); <C> is ON)'],
  ['(<A> + 1) * 2 = 4 AND (<B> IS ON OR <C> IS ON)', 'and(((<A> + 1) * 2) = 4; or(<B> is ON; <C> is ON))'],
  ['AT LEAST 2 OF (<A> = <B>, <C>, <D> ARE ON)', 'atLeast2(<A> = <B>; <C>,<D> is ON)'],
])('the condition %s is %s', (text, expected) => {
  expect(show(body(`VERIFY ${text};`)[0].condition)).toBe(expected);
});

test.each([
  ['VERIFY <A> IS OPEN AND OPEN <B>;', 'chain[verify set]'],
  ['READ <A> AND SAVE AS (X) AND TERMINATE;', 'chain[read terminate]'],
  ['VERIFY <A> IS ON ELSE SCRUB AND TERMINATE;', 'verifyelse[scrub terminate]'],
  ['SCRUB AND WHEN <A> IS ON, SCRUB AND TERMINATE;', 'chain[scrub when[scrub terminate]]'],
  ['IF <A> IS ON, IF <B> IS ON THEN SCRUB; ELSE TERMINATE;', 'branch[branch[scrub]else[terminate]]'],
  ['IF 1 = 1, IF 2 = 2, SCRUB; ELSE TERMINATE; ELSE RESET ALL;', 'branch[branch[scrub]else[terminate]]else[reset]'],
  ['IF 1 = 1, VERIFY 2 = 2; ELSE SCRUB;', 'branch[verify]else[scrub]'],
  ['IF 1 = 1, VERIFY 2 = 2 ELSE SCRUB;', 'branch[verifyelse[scrub]]'],
  ['WHEN 1 = 1, VERIFY 2 = 2, SCRUB; ELSE TERMINATE;', 'when[branch[scrub]else[terminate]]'],
  ['IF 1 = 1, BEGIN SEQUENCE; IF 2 = 2, SCRUB; END SEQUENCE; ELSE TERMINATE;', 'branch[branch[scrub]]else[terminate]'],
  ['IF 1 = 1, SCRUB; ELSE BEGIN SEQUENCE; END SEQUENCE; TERMINATE;', 'branch[scrub]else[] terminate'],
  ['ON SCRUB SCRUB AND BEGIN SEQUENCE; TERMINATE; END SEQUENCE;', 'onScrub[scrub sequence[terminate]]'],
  ['BEGIN SEQUENCE; SCRUB; S 9 END SEQUENCE;', 'sequence[scrub sequence[]]'],
  ['SET (T) FUNCTIONS TO ON; SEND INTEGER <N> TO CONSOLE <C>; SCRUB;', 'unsupported unsupported scrub'],
  ['SEND BEGIN SEQUENCE; SCRUB;', 'unsupported scrub'],
])('%s has the shape %s', (text, expected) => {
  expect(outline(body(text))).toBe(expected);
});

test.each(['STEP 20', 'STEP20', 'S 20', 's20'])('%s is a label', (label) => {
  expect(bare(body(`${label} [haz-04] GO TO ${label};`))).toEqual([
    { kind: 'goto', label: { step: 20 }, tags: [{ name: 'HAZ-04' }], target: { step: 20 } },
  ]);
});

test('text is kept as typed, with line breaks as blanks', () => {
  const [{ items }, next] = body('PRINT TEXT $ c $ (Cost: $5;\r\n(a)\u00a0<b>), (X);\nSCRUB;');
  expect([items[0].text, items[1].name, next.at.line]).toEqual(['Cost: $5; (a) <b>', 'X', 3]);
});

test('spans quote the source', () => {
  const text = 'S 1 [T] VERIFY (<A> + 1) $ why $ .GT. 5 gal\n  WITHIN 2 SEC, SCRUB; ELSE TERMINATE;';
  const [branch] = body(text);
  const { subject, operatorSpan, limit } = branch.condition;
  expect([branch, subject, operatorSpan, limit].map((span) => quote(text, span))).toEqual([
    'VERIFY (<A> + 1) .GT. 5 gal WITHIN 2 SEC',
    '(<A> + 1)',
    '.GT.',
    '5 gal',
  ]);
  expect(text.slice(branch.fullEnd)).toBe(';');
  expect(branch.at).toEqual({ file: 'case.goal', line: 1, column: 9, length: 35 });
});

test('a quotation keeps the dollars of a TEXT', () => {
  const text = 'SCRUB $ a $ TEXT(from $5 (or so) to $6);';
  expect(quote(text, body(text)[0])).toBe('SCRUB TEXT(from $5 (or so) to $6)');
});

describe('programs', () => {
  test('a file with no BEGIN PROGRAM is one, named after the file', () => {
    expect(goal('', 'a.b/my  fill.test.goal').programs).toMatchObject([
      { name: 'MY FILL', implicit: true, broken: false },
    ]);
  });

  test('have a header, parameters and a revision', () => {
    const [main, part] = clean(goal(sample('all.goal'))).programs;
    expect(main).toMatchObject({ name: 'ALL OF IT', kind: 'program', revision: '3A', broken: false });
    expect(main.header.map(({ kind }) => kind).join(' ')).toBe(
      'use cycle timeLimit attach expect mayFail mayFail mayVary tolerate runs accept',
    );
    const { how, onset, duration } = main.header[5];
    expect([how.amount, onset, duration].map(({ low, high }) => `${show(low)} ${show(high)}`)).toEqual([
      '0PCT 100%',
      '0SEC 4MIN',
      '1S 30SECONDS',
    ]);
    expect([part.kind, ...part.parameters.map(show)]).toEqual(['subroutine', '<V>', '{TIME}']);
  });

  test('may have a name that would be a value elsewhere', () => {
    expect(body('PERFORM PROGRAM (2 FAULTS);')[0].program.name).toBe('2 FAULTS');
  });
});
