import { describe, expect, test } from 'vitest';
import { checkProgram, listTests } from '../../../harness/goal/check/check.ts';
import { check, checkAll, checked, PAD, parse, places, plantOf, reportsOnly, show, sourcesOf } from './support.ts';

const program = (name, body) => `BEGIN PROGRAM (${name}); ${body} END PROGRAM;\n`;
const subroutine = (name, parameters, body) =>
  `BEGIN SUBROUTINE (${name})${parameters && ` WITH ${parameters}`}; ${body} END SUBROUTINE;\n`;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('');

describe('the program that is run', () => {
  const text = subroutine('S', '', '') + 'BEGIN PROGRAM (P) WITH (X); END PROGRAM;\n' + program('A B', '');

  test('is the first PROGRAM without parameters, or the named one', () => {
    expect(checked(text).name).toBe('A B');
    expect(checked(text + program('C D', ''), { program: ' c  d ' }).name).toBe('C D');
    expect(checked(text, { program: 's' }).name).toBe('S');
  });

  test('is named after a file with no BEGIN PROGRAM', () => {
    expect(checked({ 'procedures/fill.test.goal': 'WAIT 1 SEC;' }).name).toBe('FILL');
  });

  test('need not be in the project', () => {
    const sources = sourcesOf({ 'b.goal': 'WAIT 1 SEC;' });
    const { routines } = checkProgram(sources, parse('replay.goal', 'PERFORM PROGRAM (B);')).program;
    expect(routines.map(({ name }) => name)).toEqual(['REPLAY', 'B']);
  });

  reportsOnly([[text, 'run-with-parameters:2']], { program: 'P' });
  reportsOnly([[text, 'unknown-program', '(A B)']], { program: 'AB' });
  reportsOnly([
    [subroutine('S', '', ''), 'nothing-to-run'],
    [program('A', '') + program('a', ''), 'duplicate-program:2', 'line 1'],
  ]);

  test('a test is a PROGRAM without parameters', () => {
    const tests = listTests(sourcesOf({}), parse('a.test.goal', text + program('C', 'MAY FAIL <A>;')));
    expect(tests).toMatchObject([
      { name: 'A B', at: { line: 3 }, campaign: false },
      { name: 'C', campaign: true },
    ]);
  });
});

describe('what stops a run', () => {
  const files = {
    'a.goal': program('A', 'PERFORM PROGRAM (GOOD);') + program('SIBLING', 'WAIT 5; PERFORM PROGRAM (BAD);'),
    'b.goal': program('GOOD', '') + program('BAD', 'WAIT 5;'),
    'c.goal': 'WAIT;',
  };

  test('not an error in a program that it does not perform', () => expect(check(files).diagnostics).toEqual([]));

  test('for the whole file, an error anywhere in that file', () => {
    expect(places(check(files, { wholeFile: true }).diagnostics)).toEqual(['needs-time-unit a.goal:2']);
  });

  test('a syntax error in its file, or in what it performs', () => {
    expect(places(check(program('A', '') + program('B', 'WAIT;')).diagnostics)).toEqual(['syntax case.goal:2']);
    expect(places(check({ ...files, 'a.goal': 'PERFORM PROGRAM (C);' }).diagnostics)).toEqual(['syntax c.goal:1']);
  });
});

describe('PERFORM', () => {
  const bump = subroutine('BUMP', '<CMD>, (TIME)', 'TURN ON <CMD>; WAIT (TIME);');
  const calling = (...args) => program('M', args.map((each) => `PERFORM PROGRAM (BUMP) WITH ${each};`).join('')) + bump;

  test('makes one routine for each set of variables and units', () => {
    const { routines } = checked(calling('<A>, 1 SEC', '<A>, 2 SEC', '<B>, 2 SEC', '<A>, 2 MIN'));
    expect(routines[0].body.map(({ routine, args }) => `${routine} ${args.map(show)}`)).toEqual([
      '1 1',
      '1 2',
      '2 2',
      '3 2',
    ]);
    const meanings = routines.slice(1).map(({ body }) => `${body[0].sets[0].variable} ${show(body[1].duration)}`);
    expect(meanings).toEqual(['0 #0', '1 #0', '0 (#0 * 60)']);
  });

  test('passes states, clocks and its own parameters on; a parameter hides a variable', () => {
    const { routines } = checked(
      program('M', 'PERFORM PROGRAM (ONE) WITH <CDT>, <B>;') +
        subroutine('ONE', '<A>, (S)', 'PERFORM PROGRAM (TWO) WITH <A>, (S), OFF;') +
        subroutine('TWO', '<V>, (S), (T)', 'VERIFY <V> IS T-0:05 AND (S) IS ON AND (T) IS OFF;'),
    );
    expect(show(routines[2].body[0].condition)).toBe('and(CDT reached -5, #0 on, #1 off)');
  });

  test('looks in the same file first, then in the project, where the name must be unique', () => {
    const others = { 'b.goal': program('X', ''), 'c.goal': program('X', '') };
    const main = program('M', 'PERFORM PROGRAM (X);');
    expect(checked({ 'a.goal': main + program('X', ''), ...others }).routines[1].at.file).toBe('a.goal');
    expect(check({ 'a.goal': main, ...others }).diagnostics).toMatchObject([
      { code: 'ambiguous-program', message: expect.stringContaining('b.goal:1, c.goal:1') },
    ]);
  });

  reportsOnly([
    [program('M', 'PERFORM PROGRAM (BUMPS) WITH <LEVEL>;') + bump, 'unknown-program', '(BUMP)'],
    ['RELEASE PROGRAM (NOPE);', 'unknown-program'],
    [calling('<A>'), 'perform-arguments', 'WITH <CMD>, (TIME)'],
    [calling('5, 1 SEC'), 'variable-argument'],
    [calling('ACTUAL <A>, 1 SEC'), 'variable-argument'],
    [calling('<NOPE>, 1 SEC'), 'unknown-variable'],
    [calling('<A>, 1 SEC', '<P>, 1 SEC'), 'wrong-command:2', '<P>', 'PERFORM at case.goal:1'],
    [calling('<A>, 1', '<B>, 2'), 'needs-time-unit:2'],
    [program('M', 'DECLARE NUMBER (N); PERFORM PROGRAM (S);') + subroutine('S', '', 'PRINT (N);'), 'unknown-local:2'],
    [program('M', 'PERFORM PROGRAM (S) WITH <A>, <B>;') + subroutine('S', '<V>, <V>', ''), 'duplicate-local:2'],
    ['IF <A> IS ON, CONCURRENTLY PERFORM PROGRAM (CASE);', 'recursion'],
    [
      program('A', 'PERFORM PROGRAM (B);') + program('B', 'PERFORM PROGRAM (A);'),
      'recursion:2',
      '(A) performs (B) performs (A)',
    ],
  ]);

  test('refuses to make copies without end', () => {
    const names = times(8, (index) => `${index ? ', ' : ''}<V${index}>`);
    const calls = (index) =>
      ['<A>', '<B>', '<X>', '<P>'].map(
        (name) => `PERFORM PROGRAM (L${index + 1}) WITH ${names.replace(`<V${index}>`, name)};`,
      );
    const text =
      program('M', `PERFORM PROGRAM (L0) WITH ${names.replace(/V\d/g, 'A')};`) +
      times(8, (index) => subroutine(`L${index}`, names, calls(index).join(''))) +
      subroutine('L8', names, '');
    expect(check(text).diagnostics).toMatchObject([
      { code: 'too-many-performs', message: expect.stringContaining('10,000') },
    ]);
  });

  test('follows a chain longer than the JavaScript stack', () => {
    const text = times(5000, (index) => program(`P${index}`, `PERFORM PROGRAM (P${index + 1});`));
    expect(checked(text + program('P5000', '')).routines).toHaveLength(5001);
  });
});

describe('the whole project', () => {
  const plants = [PAD, plantOf('RIG', { R: {} })];
  const use = (plant) => `USE (${plant}); PERFORM PROGRAM (LIB);`;

  test('a program is checked against each caller’s plant, and not its own', () => {
    const files = { 'a.goal': use('PAD'), 'lib.goal': 'USE (RIG);\nPRINT <A>;' };
    expect(checkAll(files, { plants })).toEqual([]);
    expect(places(checkAll({ ...files, 'b.goal': use('RIG') }, { plants }))).toEqual(['unknown-variable lib.goal:2']);
  });

  test('with no caller, against its own USE', () => {
    const files = { 'lib.goal': subroutine('LIB', '<V>, (X)', 'USE (RIG); OPEN <V>; WAIT (X);\nPRINT <A>;') };
    expect(places(checkAll(files, { plants }))).toEqual(['unknown-variable lib.goal:2']);
  });

  test('with neither, for all that needs no plant', () => {
    const files = { 'lib.goal': subroutine('LIB', '', 'PRINT <ANY>;\nWAIT 5;'), 'main.goal': 'PRINT <ANY>;' };
    expect(places(checkAll(files, { plants }))).toEqual(['needs-time-unit lib.goal:2', 'which-plant main.goal:1']);
  });

  test('a test is checked by itself even if it has a caller', () => {
    const files = { 'a.goal': use('PAD'), 'lib.test.goal': 'USE (RIG); PRINT <A>;' };
    expect(places(checkAll(files, { plants }))).toEqual(['unknown-variable lib.test.goal:1']);
  });

  test('the header of a performed program is checked too', () => {
    expect(places(checkAll({ 'a.goal': use('PAD'), 'lib.goal': 'CYCLE 9 SEC;' }))).toEqual([
      'header-out-of-range lib.goal:1',
    ]);
  });

  test('nothing is said twice', () => {
    const caller = (argument) => `PERFORM PROGRAM (LIB) WITH ${argument}; VERIFY <X> = 1 PSI;`;
    const files = { 'a.goal': caller('<A>'), 'b.goal': caller('<B>'), 'c.goal': subroutine('LIB', '<V>', 'WAIT 5;') };
    expect(places(checkAll(files))).toEqual(['unitless-variable a.goal:1', 'needs-time-unit c.goal:1']);
  });

  test('a circle that nothing performs is found, once', () => {
    const files = { 'a.goal': 'PERFORM PROGRAM (B);', 'b.goal': 'PERFORM PROGRAM (A);' };
    expect(places(checkAll(files))).toEqual(['recursion b.goal:1']);
  });
});

test('checking one test reads no other test and no other variable', () => {
  const text = times(50, (index) => program(`T${index}`, 'VERIFY <P> .GT. 1 BAR;'));
  const [testsRead, variablesRead] = [new Set(), new Set()];
  const watch = (target, note) => new Proxy(target, { get: (object, key) => (note(key), object[key]) });
  const parsed = parse('a.test.goal', text);
  const file = { ...parsed, programs: parsed.programs.map((each) => watch(each, () => testsRead.add(each.name))) };
  const names = { ...PAD, variables: watch(PAD.variables, (key) => variablesRead.add(key)) };
  const sources = sourcesOf({}, { plants: [names] });

  checkProgram(sources, file, { program: 'T0' }); // The first check indexes the file's names.
  testsRead.clear();
  expect(checkProgram(sources, file, { program: 'T31' }).program.name).toBe('T31');
  expect([[...testsRead], [...variablesRead]]).toEqual([['T31'], [String(PAD.ids.get('P'))]]);
});
