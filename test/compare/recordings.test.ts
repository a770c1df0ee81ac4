// Recordings as loggers write them. Each is read to its numbers, or refused with one message.
import { describe, expect, test } from 'vitest';
import { readRun } from '../../harness/analysis/compare/recorded-run.ts';
import { NO_LISTS } from '../../harness/apps/cli/recording-options.ts';
import { Problems } from '../../harness/core/syntax/text/problems.ts';
import { goal, goalJson } from '../support/cli.ts';
import { folderOf, projectOf } from '../support/project.ts';

const PLANT = {
  'rig.csv': `name,type,unit,hardware
    TANK,C,kPa,PT-401A
    ULLAGE,C,psia,Dev1/ai0
    DEPTH,C,cm,Slot 3
    TEMP,C,K,Slot 3
    TEMP_INLET,C,K
    THRUST,C,N
    TORQUE,C,N*m
    FLOW,C,g/s
    RATIO,C
    DRAG,C,lbs
    DEMAND,C,cm
    PUMP,D`,
  'rig.model': `DATABANK RIG; :SYS S; :BMOD; TANK = 200; ULLAGE = 0; TEMP = 0; TEMP_INLET = 0; THRUST = 0; TORQUE = 0;
    FLOW = 0; RATIO = 0; DRAG = 0; :CMOD(0.05); CALL INTGRL(DEPTH, DEMAND); :SYSEND;`,
};
const { names } = projectOf(PLANT).plant();

/** Gives the times and each column's values, with the diagnostics as `said`. */
function read(text, options = {}) {
  const problems = new Problems();
  const run = readRun({ file: 'run.csv', text }, names, 0.05, { ...NO_LISTS, ...options }, problems);
  const said = problems.list.map(({ line, message, hint }) => `${line} ${message} ${hint}`);
  const columns = [...(run?.commands ?? []), ...(run?.measured ?? [])];
  const values = columns.map(({ name, values }) => [name, [...values].map((value) => +value.toPrecision(5))]);
  return { said, times: run && [...run.times], ...Object.fromEntries(values) };
}

const TWO_BAR = { said: [], times: [0, 1], TANK: [200, 200] };
const under = (head) => `${head}\n0,2\n1,2\n`;
const mapped = (variable) => ({ map: [['column 2', variable]] });

describe('a unit that the file states is never dropped', () => {
  test.each([
    ...['Tank {bar}', 'Tank<bar>', '[bar] Tank', 'Tank / bar', 'Tank/bar', 'tank_bar', 'tankBar', 'Tank in bar'],
    ...[
      'Tank (in bar)',
      '"Tank, bar"',
      '"Tank\n(bar)"',
      'PT-401A (bar)',
      'pt_401a_bar',
      'Tank (PT-401A) [bar]',
      'Tank\uff08bar\uff09',
      'TANKBAR',
      'Tank @bar',
      '"Tank (mean, bar)"',
    ],
  ])('in the heading %j', (heading) => {
    expect(read(under(`time,${heading}`))).toEqual(TWO_BAR);
    expect(read(under(`time,${heading}`), mapped('TANK'))).toEqual(TWO_BAR);
  });

  test.each(['P1 (bar) mean', 'bar', 'p_bar_filtered', 'N2 (A) [bar]', 'HP line A bar'])(
    'in %j, under --map',
    (text) => {
      expect(read(under(`time,${text}`), mapped('TANK'))).toEqual(TWO_BAR);
    },
  );

  test.each([
    's,bar\ntime,tank',
    'Units:,bar\ntime,tank',
    '# units: s, bar\n# time,tank',
    'All pressures in bar\ntime,tank',
    '# PT-401A: bar\ntime,tank',
    'Tank,bar\nAmbient (psi),14.7\nRelief set to 90 psi\ntime,tank',
    'time,tank\n# s, bar',
    'time,tank\nUnit,{bar}',
    '"TOA5","Stand"\n"time","tank"\n"s","bar"\n"","Avg"',
    'time,tank\nTime (s),Pressure (bar)',
  ])('in %j', (head) => expect(read(under(head))).toEqual(TWO_BAR));

  test.each([
    ['time,temp\n,deg C', { TEMP: [275.15, 275.15] }],
    ['time,Temp\u2103', { TEMP: [275.15, 275.15] }],
    ['time,Temp oC', { TEMP: [275.15, 275.15] }],
    ['time,temp_C', { TEMP: [275.15, 275.15] }],
    ['time,Temp (inlet)', { TEMP_INLET: [2, 2] }],
    ['time,Dev1/ai0 [bar(g)]', { ULLAGE: [43.704, 43.704] }],
    ['time,Depth in m', { DEPTH: [200, 200] }],
    ['time,flow_kg_s', { FLOW: [2000, 2000] }],
    ['time,Thrust (lbs)', { THRUST: [8.8964, 8.8964] }],
    ['time,Drag (kN)', { DRAG: [449.62, 449.62] }],
    ['time,Thrust (kg)', { THRUST: [19.613, 19.613] }],
    ['time,Torque (ft-lbs)', { TORQUE: [2.7116, 2.7116] }],
    ['Depth: bar graph in m\ntime,tank (kPa)', { TANK: [2, 2] }],
  ])('%j', (head, values) => expect(read(under(head))).toEqual({ said: [], times: [0, 1], ...values }));

  test('a note gives each column that it names its own', () => {
    const text = '# tank: bar, ullage: ksi\ntime,tank,ullage\n0,2,2\n1,2,2';
    expect(read(text)).toEqual({ ...TWO_BAR, ULLAGE: [2000, 2000] });
  });

  test.each([
    ['time,p_volts', 'TANK', /in volts, which does not convert/],
    ['time,tank_%', 'TANK', /in %/],
    ['time,load_g', 'THRUST', /in g,/],
    ['time,p_mTorr', 'TANK', /in mTorr/],
    ['time,p_psix10', 'TANK', /both `psi` and `x10`/],
    ['time,P\n,0.1 bar', 'TANK', /in 0.1 bar/],
    ['time,p_mpa', 'TANK', /in mpa, which does not convert/],
    ['time,P (counts) mean', 'TANK', /in counts/],
    ['time,P (x10) [bar]', 'TANK', /both `x10` and `bar`/],
    ['time,P (psi)\ns,bar', 'TANK', /both `psi` and `bar`/],
    ['time,Level in', 'DEPTH', /`in` in this heading may or may not/],
    ['Torsion bar test\ntime,P', 'TANK', /Line 1 says `bar`.*--unit "P=bar"/],
    ['P: 0 to 10 bar\ntime,P', 'TANK', /Line 1 says `bar`/],
    ['time,P (bar)', 'RATIO', /RATIO has no unit/],
  ])('%j as %s gets a message', (head, variable, message) => {
    expect(read(under(head), mapped(variable)).said).toEqual([expect.stringMatching(message)]);
  });

  test('--unit fills in or settles a unit, and contradicts none', () => {
    const unit = [['TANK', 'bar']];
    for (const head of ['time,tank', 'time,tank (Volts)', 'psi rig\ntime,tank'])
      expect(read(under(head), { unit })).toEqual(TWO_BAR);
    expect(read(under('time,tank (psi)'), { unit }).said).toEqual([expect.stringMatching(/in psi.*says bar/)]);
    expect(read(under('time (s),tank'), { timeUnit: 'min' }).said).toEqual([expect.stringMatching(/in s.*says min/)]);
  });
});

describe('times', () => {
  const at = (heading, from, to) => `${heading},tank\n${from},200\n${to},200\n`;

  test.each([
    at('timestamp', 1900000000123, 1900000001123),
    at('epoch', '1900000000123456', '1900000001123456'),
    at('Time (UTC)', '1900000000123456789', '1900000001123456789'),
    at('time_ns', 5e9, 6e9),
    at('timeMs', 0, 1000),
    at('timems', '0 ms', '1000 ms'),
    at('Time', '31-May-2031 23:59:59', '"June 1, 2031 00:00:00"'),
    at('micros', 0, 1e6),
    at('Time', '31-May-31 23:59:59', '01-Jun-31 00:00:00'),
    at('Time', '124:23:59:59.5', '125:00:00:00.5'),
    at('Time', '0 days 23:59:59', '1 days 00:00:00'),
    at('Time', '5/4/2031 10:00:00:250', '5/4/2031 10:00:01:250'),
    at('Time', '2031-05-04 10:00:00 EDT', '2031-05-04 10:00:01 EDT'),
    at('Datum,Uhrzeit', '04.05.2031,10:00:00', '04.05.2031,10:00:01'),
    at('t/µs', 0, 1e6),
    at('Time unit: ms\ntime', 0, 1000),
    at('Interval: 100 ms\nRelative Time', 0, 1),
  ])('%j lasts a second', (text) => expect(read(text)).toEqual(TWO_BAR));

  test.each([
    ['0, 200,\n1, 200,\n', { time: 'column 1', ...mapped('TANK') }],
    ['Logger ready\n0,0;200,0\n1,0;200,0\n', { time: 'column 1', ...mapped('TANK') }],
    ['2031-05-04 10:00:00\t200\n2031-05-04 10:00:01\t200\n', { time: 'column 1', ...mapped('TANK') }],
    ['s,bar\n0,2\n1,2\n', { time: 'column 1', ...mapped('TANK') }],
    ['x,P (bar)\n0,2\n1,2\n', { time: 'column 1', ...mapped('TANK') }],
    ['  0.0   200\n  1.0   200\n', { time: 'column 1', ...mapped('TANK') }],
    ['# time (s)  tank (bar)\n0.0 2\n1.0 2\n', {}],
    ['tank [bar]\n2\n2\n', { period: 1 }],
    ['tank\n200\n# valve opened\n200\n', { period: 1 }],
    ['time,tank\n0,200\n// opened, by hand\n# tank relief set to 90 psi\n1,200\nEnd of data', {}],
    ['time,tank\n0,200\n# said, "go\n1,200\n# then stop"', {}],
    ['time tank\n0 200\n% valve opened\n1 200', {}],
    ['200\n200\n', { period: 1, map: [['column 1', 'TANK']] }],
    ['time,tank\ns,bar\n0,2\ntime,tank\ns,bar\n1,2\n', {}],
  ])('%j with %j', (text, options) => expect(read(text, options)).toEqual(TWO_BAR));

  test('with no header, a first row that has a gap is still the first', () => {
    expect(read('0,\n1,7\n2,8', { time: 'column 1', ...mapped('TANK') }).TANK).toEqual([NaN, 7, 8]);
  });

  test.each([
    'secs,nanos,tank\n1900000000,750000000,1\n1900000001,0,2\n1900000001,250000000,3',
    'Date,Time,Millitm,tank\n04.05.2031,10:00:00,750,1\n04.05.2031,10:00:01,0,2\n04.05.2031,10:00:01,250,3',
  ])('the parts of a second in %j count', (text) => expect(read(text).times).toEqual([0, 0.25, 0.5]));

  test.each([
    'Time,Tag,Value,Unit\n10:00:00,PT-401A,2,bar\n10:00:01,Pump,1,\n10:00:02,PT-401A,3,bar',
    `#datatype,string,long,dateTime:RFC3339,double,string,string\n,result,table,_time,_value,_field,_measurement
      ,,0,2031-05-05T00:00:00Z,1,pump,rig\n,,1,2031-05-04T23:59:59Z,200,tank,rig\n,,1,2031-05-05T00:00:01Z,300,tank,rig`,
  ])('%j has a row for each sample of each tag', (text) => {
    expect(read(text)).toEqual({ said: [], times: [0, 1, 2], PUMP: [NaN, 1, NaN], TANK: [200, NaN, 300] });
  });

  test.each([0.0001, 0.001, 0.01, 0.02, 0.04, 1])('seconds since midnight in steps of %d are not days', (step) => {
    const rows = Array.from({ length: 1001 }, (_, row) => `${(47000 + row * step).toFixed(4)},200`);
    const { said, times } = read(['Time,tank', ...rows].join('\n'));
    expect([said, times[1]]).toEqual([[], step]);
  });

  test('each channel may have a time column of its own', () => {
    expect(read('Time,Pump,Time,Tank\n10.5,1,10,7\n12,0,11,8\n,,12,9\n')).toEqual({
      said: [],
      times: [0, 0.5, 1, 2],
      PUMP: [NaN, 1, NaN, 0],
      TANK: [7, NaN, 8, 9],
    });
  });

  test.each([
    ['0,200\n1,200\n', {}, /no header/],
    ['time,tank\n0,"1\n1,2\n2,3\n', {}, /^2 A double quote/],
    [at('time', 64e16, 65e16), {}, /may not be seconds/],
    [at('Date/Time', 47000.25, 47000.75), {}, /--time-unit days/],
    [at('Time', 47000.585532, 47000.585544), {}, /--time-unit days/],
    [at('Time', 47000.5, 47000.500694), {}, /--time-unit days/],
    [at('Time', 47000.5, 47000.541667), {}, /--time-unit days/],
    ['tank\n1\n\n2\n', { period: 1 }, /^3 This line holds no sample/],
    ['time,tank (bar)\n0,2\ntime,tank (psi)\n1,2\n', {}, /^3 /],
    ['time,tank (kPa)\n0,200\n# Units: bar\n1,2\n', {}, /Line 3 gives this column the unit `bar`/],
    ['time,tank\n0,200\n0.5 900 1\n1,200\n', {}, /^3 The time/],
    [at('time', 100059, 100100), {}, /hours, minutes and seconds/],
    [at('time', '01:59:59 EST', '03:00:00 EDT'), {}, /^3 /],
    ['time,tag,value,unit\n0,tank,2,bar\n1,tank,2,psi\n', {}, /both `bar` and `psi`/],
    ['time,tag,value\n0,a,2\n1,b,2\n', { map: [['value', 'TANK']] }, /applies to no column/],
    ['unit,time,tag,value\nbar,0,tank,2\n%,1,tank,2\nbar,2,tank,2', {}, /both `bar` and `%`/],
    ['time,slot 3\n0,1\n1,1\n', {}, /hardware of both DEPTH and TEMP/],
    ['time,a,b,c\n0,1,1,1\n1,1,1,1\n', {}, /`a` matches no variable of RIG. Nor do `b`, `c`/],
  ])('%j with %j is refused', (text, options, message) => {
    expect(read(text, options).said[0]).toMatch(message);
  });
});

describe('LabVIEW', () => {
  const lvm = (columns, ...segments) =>
    `LabVIEW Measurement\nSeparator|Tab\nX_Columns|${columns}\nTime|09:00:00\n***End_of_Header***\n\n${segments.join('\n\n')}\n`.replaceAll(
      '|',
      '\t',
    );
  const segment = (tags, ...rows) => `Channels|1\nDate|2030/03/04\n${tags}\n***End_of_Header***\n${rows.join('\n')}`;
  const BAR = 'Y_Unit_Label|bar\nX0|0\nDelta_X|1';
  const HEAD = 'X_Value|Tank|Comment';

  test.each([
    [
      'decimal commas and a comment',
      lvm('No', segment('Y_Unit_Label|bar\nDelta_X|1,000', HEAD, '|2,000|"go', '|2,000')),
    ],
    ['commas between cells', lvm('One', segment(BAR, HEAD, '5,2', '6,2')).replaceAll('\t', ',')],
    ['a remark in a name', lvm('One', segment(BAR, 'X_Value|Tank (Filtered)|Comment', '0|2', '1|2'))],
    [
      'a special block',
      lvm('One', segment(BAR, HEAD, '0|2', '***Start_Special***', '7|7', '***End_Special***', '1|2')),
    ],
    ['segments that go on', lvm('No', segment(BAR, HEAD, '|2'), segment('X0|1', HEAD, '|2'))],
    [
      'segments that start again',
      lvm('One', ...['10:00:59.5', '10:01:00.5'].map((time) => segment(`Time|${time}\n${BAR}`, HEAD, '0|2'))),
    ],
    [
      'a channel for the time',
      lvm('No', segment('Y_Unit_Label|ms|bar\nDelta_X|7|7', 'X_Value|Time|Tank', '|0|2', '|1000|2')),
    ],
  ])('with %s', (_, text) => expect(read(text)).toEqual(TWO_BAR));

  test.each([
    lvm('Multi', segment('Delta_X|1||2', 'X_Value|Tank|X_Value|Flow|Comment', '0|7|0|4', '1|8|2|5', '2|9')),
    lvm('One', segment('Delta_X|1|2', 'X_Value|Tank|Flow|Comment', '0|7|4', '1|8|5', '2|9')),
    lvm('No', segment('Delta_X|1|2', 'X_Value|Tank|Flow|Comment', '|7|4', '|8|5', '|9')),
  ])('channels keep their own sample periods: %#', (text) => {
    expect(read(text)).toEqual({ said: [], times: [0, 1, 2], TANK: [7, 8, 9], FLOW: [4, NaN, 5] });
  });

  test.each([
    [lvm('One', segment(BAR, HEAD, '0|2'), segment('Y_Unit_Label|psi', HEAD, '1|2')), /other channels or units/],
    [lvm('No', segment(BAR, HEAD, '|2', '|2'), segment(BAR, HEAD, '|2')), /starts before/],
    [lvm('One', segment('X_Dimension|Frequency', HEAD, '0|2', '1|2')), /against `Frequency`/],
    [lvm('No', segment('X0|0', HEAD, '|2', '|2')), /neither times nor a sample period/],
    [lvm('One', segment('Y_Unit_Label|Volts', HEAD, '0|2', '1|2')), /in Volts.*--unit/],
    [lvm('One', segment(BAR, HEAD, '0|2', 'oops|2', '2|2')), /oops/i],
    [lvm('One', segment(BAR, HEAD)), /no rows/],
  ])('is refused: %#', (text, message) => expect(read(text).said).toEqual([expect.stringMatching(message)]));
});

test('--interpolate moves a command between its samples, and the summary names each conversion', async () => {
  // The demand rises from 0 to 10 cm/s, so the depth is half the square of the time.
  const folder = folderOf({ ...PLANT, 'run.csv': 'time,demand_m,depth\n0,0,0\n4,,8\n10,0.1,50\n' });
  const args = ['compare', 'rig.model', 'run.csv', '--tolerance', '0.3'];
  expect((await goalJson(folder, ...args)).measured).toMatchObject([{ worst: { error: -50 } }]);
  expect(await goal(folder, ...args, '--interpolate', 'demand')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Converted: DEMAND from m'),
  });
  expect((await goalJson(folder, ...args, '--interpolate', 'depth')).diagnostics).toMatchObject([
    { code: 'idle-option' },
  ]);
});
