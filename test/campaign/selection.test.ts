import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { planOf } from '../../harness/apps/nightly/plan.ts';
import { isSelected } from '../../harness/goal/check/headers/targets.ts';
import { rangesText } from '../../harness/model/check/failure-text.ts';
import { Project } from '../../harness/project/project.ts';
import { campaign, FILE, namesOf } from './support.ts';

const CSV = `name,type,unit,role,low,high,failures per hour
CMD,D,,command
LEVEL,C,GAL,physical
LA,C,GAL,sensor,0,100,0.001
LB,C,GAL,sensor,0,100
V:POS,C,PCT,physical
V:OPEN,D,,sensor
V:SHUT,D,,sensor
`;
const MODEL = `DATABANK TANK;
:SYS TANK;
:SUBSYS VALVE AS V(CMD, 1, 0);
:CMOD FILL(0.1); CALL INTGRL(LEVEL, V:POS / 100);
:BMOD GAUGES; LA = LEVEL; LB = LEVEL;
:SYSEND;`;
const BODY =
  'ALWAYS <LEVEL> < 60 GAL; TURN ON <CMD>; WAIT 40 SEC OR UNTIL <LA> > 30 GAL OR <LB> > 30 GAL; TURN OFF <CMD>;';
const tank = Project.fromFiles({ 'tank.model': MODEL, 'tank.csv': CSV });
const withRows = (rows, segments = '') =>
  tank.with({ 'tank.csv': CSV + rows, 'tank.model': MODEL.replace(':SYSEND', `${segments} :SYSEND`) });

function checked(header, on = tank, body = BODY) {
  const project = on.with({ [FILE]: `${header}\n${body}` });
  const { program, diagnostics } = project.checkProgram({ file: FILE });
  const { variables } = project.plant('TANK').names;
  const modes = (program?.header.campaign.modes ?? []).map((mode) => {
    const variable = variables[mode.variable];
    return { ...mode, label: `${variable.name} ${mode.words ?? rangesText(variable, mode).trim()}`.trim() };
  });
  return { project, modes, diagnostics };
}

const sensor = (name) => ['stuck', 'frozen', 'offset', 'drift', 'dropout'].map((words) => `${name} ${words}`);
const POS = ['V:POS seized', 'V:POS fails shut', 'V:POS will not seat'];
const SWITCHES = ['V:OPEN stuck', 'V:OPEN glitch', 'V:SHUT stuck', 'V:SHUT glitch'];

test.each([
  ['EVERYTHING', ['CMD stuck', ...sensor('LA'), ...sensor('LB'), ...POS, ...SWITCHES]],
  ['every sensor', [...sensor('LA'), ...sensor('LB'), ...SWITCHES]],
  ['EVERY DISCRETE SENSOR, EVERY COMMAND', [...SWITCHES, 'CMD stuck']],
  ['EVERY PHYSICAL VARIABLE', POS],
  ['<l?>', [...sensor('LA'), ...sensor('LB')]],
  ['<*S>', POS],
  ['<LA>', ['LA frozen']],
  ['<LEVEL>, <V:POS>', ['LEVEL', 'V:POS seized']],
  ['<LA> AS DECLARED', sensor('LA')],
  ['<LA>, <LEVEL>, <*:POS>', [...sensor('LA'), 'LEVEL', ...POS]],
  ['<L*> TO 5 GAL', ['LA TO 5 GAL', 'LB TO 5 GAL', 'LEVEL TO 5 GAL']],
  ['EVERY CONTINUOUS SENSOR EXCEPT <LB> BY 2', ['LA BY 2 GAL']],
  ['EVERY SENSOR TO ANY EXCEPT <V:*>', ['LA stuck', 'LB stuck']],
  ['<V:POS> AS TEXT(Will  not seat) OR FROZEN', ['V:POS will not seat', 'V:POS seized']],
  ['EVERYTHING AS BIASED', ['LA offset', 'LB offset']],
  ['<V:*> AS TRANSIENT', ['V:OPEN glitch', 'V:SHUT glitch']],
  ['EVERYTHING EXCEPT EVERY SENSOR, <CMD>', POS],
  ['<V:*> EXCEPT TRANSIENT EXCEPT <V:POS>, <V:OPEN> AS STUCK', ['V:POS seized', 'V:SHUT stuck']],
  ['<V:P*> EXCEPT TEXT(seized)', POS.slice(1)],
  ['<V:O*> FOR 5 SEC', ['V:OPEN stuck']],
  ['<LA> TO ANY; MAY FAIL <LA*>; MAY FAIL <LA>', sensor('LA')],
])('MAY FAIL %s', (text, labels) => {
  const { modes, diagnostics } = checked(`MAY FAIL ${text};`);
  expect(diagnostics).toEqual([]);
  expect(modes.map(({ label }) => label).sort()).toEqual(labels.toSorted());
});

test('AT and FOR apply to each declared mode', () => {
  const { modes } = checked('MAY FAIL <LA*> AT 1 SEC THRU 1 MIN FOR 3 SEC;');
  const times = { onset: { low: 1, high: 60 }, duration: { low: 3, high: 3 } };
  expect(modes).toMatchObject(Array(5).fill(times));
});

test.each([
  ['<LB> TO 5', undefined],
  ['<LA> TO 5', { perHour: 0.001 }],
  ['<LA> AS DRIFTING', { perHour: 0.001 }],
  ['<LA> AS DRIFTING PROBABILITY 0.01', { probability: 0.01 }],
  ['<LA> PROBABILITY 0.2; MAY FAIL <LA> PROBABILITY 0.1; MAY FAIL <LA>', { probability: 0.2 }],
])('the likelihood of %s', (text, likelihood) => {
  expect(checked(`MAY FAIL ${text};`).modes.map((mode) => mode.likelihood)).toEqual([likelihood]);
});

describe('nothing is left out unseen', () => {
  test.each([
    ['<X*>', 'matches-nothing', 'matches no variable,'],
    ['<L?>, <X*>', 'matches-nothing', '<X*>'],
    ['<LEV*>', 'matches-nothing', 'declared failure mode'],
    ['<LEVEL> AS DECLARED', 'matches-nothing', 'declared failure mode'],
    ['EVERY CONTINUOUS COMMAND', 'matches-nothing', 'column `role`'],
    ['EVERYTHING AS STUCK OR TEXT(siezed)', 'matches-nothing', 'Did you mean TEXT(seized)?'],
    ['<LA>, <CMD> AS DRIFTING', 'matches-nothing', '<CMD>'],
    ['<L?> EXCEPT <CMD>', 'excepts-nothing', '<CMD>'],
    ['<L?> EXCEPT <LA>, <X*>', 'excepts-nothing', '<X*>'],
    ['<L?> EXCEPT TEXT(drfit)', 'excepts-nothing', 'Did you mean TEXT(drift)?'],
    ['<L?> TO 5 EXCEPT STUCK', 'excepts-nothing', 'STUCK'],
    ['<L?> EXCEPT <LC>', 'unknown-variable', '<LC>'],
    ['<L?>, <CMD> EXCEPT EVERY SENSOR', 'excepts-all', '<L?>'],
    ['EVERY SENSOR BY 5', 'impossible-failure', 'This is about <V:OPEN>'],
    ['<L*> TO 5 PSI', 'wrong-unit', 'This is about <LA>'],
    ['<*> TO ANY', 'any-without-range', '<LEVEL>'],
    ['EVERYTHING EXCEPT <LA> TO ANY', 'syntax', 'not to the exception'],
    ['<L?> EXCEPT <LA> FOR 1 SEC', 'syntax', 'not to the exception'],
    ['<L?> AS STUCK TO 5', 'syntax', 'states a new one'],
    ['<LA> TO 5 BY 2', 'syntax', 'already says'],
    ['<LA> PROBABILITY 2', 'syntax', 'at most 1'],
    ['<LA> PROBABILITY 0', 'syntax', 'above 0'],
    ['<LA>; FAIL <L*>', 'syntax', 'only in `MAY FAIL`'],
  ])('MAY FAIL %s has one error', (text, code, words) => {
    const { diagnostics } = checked(`MAY FAIL ${text};`);
    expect(diagnostics).toMatchObject([{ code: expect.stringContaining(code), severity: 'error', line: 1 }]);
    expect(`${diagnostics[0].message} ${diagnostics[0].hint}`).toContain(words);
  });

  const many = (row) => Array.from({ length: 300 }, (_, index) => `T${index},${row}\n`).join('');

  test('300 sensors with no range get one error, which EXCEPT or a stated failure cures', () => {
    const on = withRows(many('C,,sensor'));
    expect(checked('MAY FAIL EVERYTHING;', on).diagnostics).toMatchObject([
      { code: 'mode-without-amount', severity: 'error', message: expect.stringContaining('and 297 more') },
    ]);
    expect(checked('MAY FAIL EVERYTHING EXCEPT <T*>; MAY FAIL <T*> TO 0 THRU 5;', on).diagnostics).toEqual([]);
  });

  test('a sensor that is an integral keeps three modes, with a warning', () => {
    const { modes, diagnostics } = checked(
      'MAY FAIL <T*>;',
      withRows('T,C,,sensor,0,9\n', ':CMOD; CALL INTGRL(T, 1);'),
    );
    expect(modes.map(({ words }) => words)).toEqual(['stuck', 'frozen', 'dropout']);
    expect(diagnostics).toMatchObject([{ code: 'mode-without-offset' }]);
  });

  test.each([
    ['EVERYTHING', '<HORN>, <LC>'],
    ['EVERY SENSOR', '<LC>,'],
    ['EVERY COMMAND', '<HORN>,'],
    ['<L*>', '<LC>,'],
  ])('%s warns of what it passes over for want of a role', (text, names) => {
    const [on, body] = [withRows('LC,C\nHORN,D\n'), `IF <LC> > 1, TURN ON <HORN>; ${BODY}`];
    expect(checked(`MAY FAIL ${text};`, on, body).diagnostics).toMatchObject([
      { code: 'left-out-without-role', message: expect.stringContaining(`never fails ${names}`) },
    ]);
    expect(checked(`MAY FAIL ${text}; MAY FAIL <LC>, <HORN>;`, on, body).diagnostics).toEqual([]);
  });

  test('a pattern matches as its regular expression does', () => {
    const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
    const property = fc.property(textOf('A', 'B', ':', '*', '?'), textOf('A', 'B', ':'), (pattern, name) => {
      const expected = new RegExp(`^${pattern.replaceAll('?', '.').replaceAll('*', '.*')}$`).test(name);
      return isSelected({ kind: 'pattern', name: pattern }, { name }) === expected;
    });
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });
});

describe('the rules of a pass hold for declared modes', () => {
  const errorsOf = (...args) =>
    checked(...args).diagnostics.flatMap(({ severity, code }) => (severity === 'error' ? code : []));

  test('a hazard is judged on the truth', () => {
    expect(errorsOf('MAY FAIL EVERYTHING;', tank, `ALWAYS <LA> < 60 GAL; ${BODY}`)).toEqual(['actual-or-seen']);
  });

  test.each(['ACTUAL <LA>', '<LEVEL>'])('a procedure may not read %s', (read) => {
    const on = tank.with({ 'fill.goal': `BEGIN PROGRAM (FILL); WAIT UNTIL ${read} > 3 GAL; END PROGRAM;` });
    const body = 'ALWAYS <LEVEL> < 60 GAL; PERFORM PROGRAM (FILL);';
    expect(errorsOf('MAY FAIL EVERYTHING;', on, body)).toEqual(['bypasses-failure']);
  });

  test('a check of a signal that comes from two sensors has one error', async () => {
    const on = withRows('MEAN,C,GAL\n', ':BMOD; MEAN = (LA + LB) / 2;');
    const { passed, diagnostics } = await campaign('MAY FAIL EVERY SENSOR; RUNS 15;', {
      on,
      body: `ALWAYS <MEAN> < 900 GAL; ${BODY}`,
    });
    expect(passed).toBe(false);
    expect(diagnostics.filter(({ message }) => message.includes('<MEAN>'))).toHaveLength(1);
  });
});

test('a campaign of EVERYTHING finds the valve and its command, and its replays are plain FAILs', async () => {
  const result = await campaign('MAY FAIL EVERYTHING;', { on: tank, body: BODY });
  expect(namesOf(result)).toEqual(['CMD', 'V:POS']);
  expect(result.coverage.modes).toContainEqual(
    expect.objectContaining({ words: 'drift', likelihood: { perHour: 0.001 } }),
  );
  for (const { statements, replayed } of result.findings) {
    expect(statements).toEqual([expect.stringMatching(/^FAIL <[\w:]+>/)]);
    expect(replayed).toBe(true);
  }
});

test.each([
  ['EVERYTHING', []],
  ['EVERYTHING EXCEPT <LB> AS DRIFTING', ['LB drift']],
  ['EVERYTHING EXCEPT <CMD>; MAY FAIL <CMD> TO ON', ['CMD stuck, in part']],
  ['EVERYTHING EXCEPT <CMD>; MAY FAIL <CMD> TO OFF', ['CMD stuck, in part']],
  ['EVERYTHING EXCEPT <CMD>; MAY FAIL <CMD> TO ON; MAY FAIL <CMD> TO OFF', []],
  ['EVERYTHING EXCEPT <CMD>; MAY FAIL <CMD*> AT 5 SEC', ['CMD stuck, in part']],
  ['EVERYTHING EXCEPT <CMD>; MAY FAIL <CMD*> FOR 5 SEC', ['CMD stuck, in part']],
  ['EVERYTHING EXCEPT <V:POS>; MAY FAIL <V:POS> TO 0 THRU 100', ['V:POS seized']],
  [
    'EVERYTHING EXCEPT <LA> AS STUCK; MAY FAIL <LA> TO 0 THRU 40; MAY FAIL <LA> TO 41 THRU 100',
    ['LA stuck, in part', 'LA dropout'],
  ],
])('after MAY FAIL %s the night lists %j', (text, listed) => {
  const { unplannedModes } = planOf(checked(`MAY FAIL ${text};`).project);
  expect(unplannedModes.map(({ name, words, inPart }) => `${name} ${words}${inPart ? ', in part' : ''}`)).toEqual(
    listed,
  );
});
