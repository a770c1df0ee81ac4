import { describe, expect, test } from 'vitest';
import { declaredModesOf } from '../../../harness/model/check/declared-modes.ts';
import { describeMode } from '../../../harness/model/check/failure-text.ts';
import { loadProject } from '../../../harness/project/load.ts';
import { briefly, check, folderOf, projectOf } from '../../support/project.ts';

const model = (body, templates = '') => `DATABANK RIG;\n:SYS RIG;\n${body}\n:SYSEND;\n${templates}`;
const filesOf = (body, csv = undefined, templates = '') => ({
  'rig.model': model(body, templates),
  ...(csv && { 'rig.csv': csv }),
});

function modesIn(project, name) {
  const { names, diagnostics } = project.plant('RIG');
  expect(briefly(diagnostics)).toEqual([]);
  const variable = names.variables[names.ids.get(name)];
  return declaredModesOf(variable).map(
    (mode) => `${mode.words.join('/')}: ${describeMode(variable, mode)}${mode.perHour ? ` @${mode.perHour}` : ''}`,
  );
}
const modesOf = (name, ...sources) => modesIn(projectOf(filesOf(...sources)), name);

const X = ':INIT C X /0/ PSI; :INIT D V /OFF/ OPEN/SHUT;';

describe(':FAIL', () => {
  test.each([
    ['X "Seized"', 'Seized: FROZEN'],
    ['X “cold; $5” frozen for 2', 'cold; $5: FROZEN FOR 2 SEC'],
    ['X "low" TO -1 THRU 2 * 3 RATE 2E-6 PER HOUR', 'low: TO -1 PSI THRU 6 PSI @0.000002'],
    ['X "off" BY 3 FOR 1 THRU 5', 'off: BY 3 PSI FOR 1 SEC THRU 5 SEC'],
    ['X "creeps" DRIFTING 0.5', 'creeps: DRIFTING 0.5 PSI/SEC'],
    ['V "open" TO OPEN', 'open: TO OPEN'],
    ['V "shut" TO SHUT', 'shut: TO SHUT'],
    ['V "shut" TO 0', 'shut: TO SHUT'],
    ['V "open" TO ON', 'open: TO OPEN'],
    ['V, X "either" TO ANY', 'either: TO ANY'],
  ])('%s', (text, mode) => expect(modesOf(text[0], `${X} :FAIL ${text};`)).toEqual([mode]));

  test('each copy has its own amounts, on the variable that it was passed', () => {
    const part = ':SYS PART(OUT, TOP); :FAIL OUT "high" TO TOP / 2 THRU TOP; :SYSEND;';
    const body = ':INIT C A /0/; :INIT C B /0/; :SUBSYS PART AS PA(A, 10); :SUBSYS PART AS PB(B, 50);';
    const folder = folderOf(filesOf(body, undefined, part));
    // The second load reads the cache.
    for (const project of [loadProject(folder), loadProject(folder)])
      expect([modesIn(project, 'A'), modesIn(project, 'B')]).toEqual([['high: TO 5 THRU 10'], ['high: TO 25 THRU 50']]);
  });

  test.each([
    [':FAIL Y "gone";', 'undeclared', 'Y'],
    [':FAIL X TO 5;', 'syntax', 'words in quotes'],
    [':FAIL X " ";', 'syntax', 'no words'],
    [':FAIL X "a" TO 5 THRU 1;', 'bad-failure-mode', 'runs backward'],
    [':FAIL X "a" FOR 0;', 'bad-failure-mode', 'would last 0 seconds'],
    [':FAIL X "a" TO ON;', 'bad-failure-mode', 'not a constant number'],
    [':FAIL X "a" BY ANY;', 'bad-failure-mode', 'not a constant number'],
    [':FAIL X "a" TO 0 THRU X;', 'not-constant', 'X'],
    [':FAIL X "a" RATE -1 PER HOUR;', 'constant-range', '0 or more'],
    [':FAIL V "a" TO AJAR;', 'bad-failure-mode', 'TO OPEN, TO SHUT or TO ANY'],
    [':FAIL V "a" BY 1;', 'bad-failure-mode', 'it is discrete'],
    [':FAIL X "a" BY 1; :CMOD; CALL INTGRL(X, 1);', 'bad-failure-mode', 'physical state'],
  ])('%s is refused', (text, code, words) => {
    const [only, ...others] = check(filesOf(`${X}\n${text}`));
    expect([only.severity, only.line, others]).toEqual(['error', 4, []]);
    expect(only.code).toContain(code);
    expect(`${only.message} ${only.hint}`).toContain(words);
  });

  test('a constant cannot fail, and the copy is told so', () => {
    expect(briefly(check(filesOf(`${X}\n:SUBSYS LEAK AS L(X, 0.5);`)))).toEqual([
      'warning failure-of-constant rig.model:4',
    ]);
  });

  test('a template that nothing copies is checked too', () => {
    const part = ':SYS PART(P); :INIT C Y /0/;\n:FAIL P, Y "a" TO P;\n:FAIL Y "b" TO 2 THRU 1; :SYSEND;';
    expect(briefly(check(filesOf(X, undefined, part)))).toEqual(['error bad-failure-mode rig.model:7']);
  });
});

describe('a role', () => {
  const CSV =
    'name,type,low,high,role\nS,C,-100,500,sensor\nW,D,,,sensor\nK,D,,,command\nSET,C,0,9,command\nP,C,0,9,physical\nBARE,C,,,sensor\n';
  const SENSOR = [
    'stuck: TO -100 THRU 500',
    'frozen: FROZEN',
    'offset: BY -60 THRU 60',
    'drift: DRIFTING -0.1 THRU 0.1',
    'dropout: TO -100 FOR 0.1 SEC THRU 2 SEC',
  ];

  test.each([
    ['S', SENSOR],
    ['W', ['stuck: TO ANY', 'glitch: TO ANY FOR 0.1 SEC THRU 2 SEC']],
    ['K', ['stuck: TO ANY']],
    ['SET', ['stuck: TO 0 THRU 9', 'frozen: FROZEN']],
    ['P', []],
  ])('gives %s its modes', (name, modes) => expect(modesOf(name, X, CSV)).toEqual(modes));

  test('a sensor with no range keeps all five, and four say what they lack', () => {
    const modes = modesOf('BARE', X, CSV);
    expect([modes.length, modes.filter((mode) => mode.includes('no low and high')).length]).toEqual([5, 4]);
  });

  test.each([
    ['agree', 'S', '-100, 500'],
    ['the part alone has the range', 'BARE', '-100, 500'],
    ['the databank alone has the range', 'S', 'P, P'],
  ])('and a gauge give five modes where %s', (_, name, range) => {
    const modes = modesOf(name, `:SUBSYS GAUGE AS G(P, ${name}, ${range});`, CSV);
    expect(modes.sort()).toEqual(SENSOR.toSorted());
  });

  test('a narrower mode with the same words takes nothing away', () => {
    expect(modesOf('S', ':FAIL S "stuck" TO 0;', CSV)).toEqual(['stuck: TO 0', ...SENSOR]);
  });

  test('a mode that is declared twice counts once, with both its words and the greater rate', () => {
    const body = ':FAIL K "welded" TO ANY RATE 0.1 PER HOUR; :FAIL K "Welded" TO ANY RATE 0.2 PER HOUR;';
    expect(modesOf('K', body, CSV)).toEqual(['welded/stuck: TO ANY @0.2']);
  });
});

describe('the databank', () => {
  test.each([
    'name,type,unit,may fail,failures per hour\nX,C,PSI,worn: TO 0.5 THRU 2; gust: BY -3 FOR 1 THRU 5,1.5E-3\n',
    'Name;Type;Unit;May Fail;Failures per hour\r\nx;C;PSI;"worn:to 0,5 psi thru 2 psi;\ngust : by -3 for 1 sec thru 5 sec;";0,0015\r\n',
    'name,type,may fail,failures per hour\nX,C,worn: TO 0.5 THRU 2,0.0015\nX,C,gust: BY -3 FOR 1 THRU 5,0.0015\n',
  ])('gives more modes, and their rate: %j', (csv) => {
    expect(modesOf('X', `${X} :FAIL X "seized";`, csv)).toEqual([
      'worn: TO 0.5 PSI THRU 2 PSI @0.0015',
      'gust: BY -3 PSI FOR 1 SEC THRU 5 SEC @0.0015',
      'seized: FROZEN',
    ]);
  });

  test('a rate in a row with no mode is that of each mode that has none', () => {
    const csv = 'name,type,role,may fail,failures per hour\nV,D,command,,0.01\nV,D,,welded: TO open,0.5\n';
    expect(modesOf('V', X, csv)).toEqual(['welded: TO OPEN @0.5', 'stuck: TO ANY @0.01']);
  });

  test.each([
    'leaks',
    'leaks:',
    'a: TO',
    'a: FROZEN 5',
    'a: TO 1 b: TO 2',
    'a: TO 1; leaks',
    'a: TO 1 THRU 2 THRU 3',
    'a: TO 1 BAR',
    'a: TO 1 FOR 2 MIN',
    'a: TO 1 FOR',
    'a: TO 2 THRU 1',
    'a: FROZEN,often',
    'a: FROZEN,-1',
  ])('refuses %j', (cells) => {
    const found = check(filesOf(X, `name,type,unit,may fail,failures per hour\nX,C,PSI,${cells}\n`));
    expect(found).toMatchObject([{ severity: 'error', file: 'rig.csv', line: 2 }]);
  });

  test('refuses a heading that is nearly `may fail`', () => {
    expect(check(filesOf(X, 'name,type,may fails\nX,C,a: FROZEN\n'))).toMatchObject([{ severity: 'error', line: 1 }]);
  });
});
