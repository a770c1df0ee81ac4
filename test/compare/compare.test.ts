import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { goal, goalJson } from '../support/cli.ts';
import { folderOf } from '../support/project.ts';
import { workbook } from '../support/workbook.ts';

/** The level rises by 1 GAL a second while the pump is on, and the switch follows the pump by a second. */
const PLANT = {
  'tank.csv':
    'name,type,unit,states,role,low,high,description\nPUMP,D,,RUN/STOP,command\nLEVEL,C,GAL,,physical,0,200,<b>&\nGAUGE,C,GAL,,sensor\nAIR,C,DEGC,,sensor\nSKIN,C,DEGC\nFLOWING,D\n',
  'tank.model': `DATABANK TANK; :SYS TANK; :CMOD FILL(0.1); CALL INTGRL(LEVEL, LFS(PUMP, 1, 0));
    :BMOD; GAUGE = LEVEL; SKIN = AIR + 0 / (1000 - AIR); :DMOD; FLOWING(1, 1) = PUMP; :SYSEND;`,
};

async function compare(data, flags = '--tolerance 0.01', { file = 'tank.model', name = 'run.csv', files = {} } = {}) {
  const args = flags.match(/"[^"]*"|\S+/g)?.map((arg) => arg.replaceAll('"', '')) ?? [];
  return goalJson(folderOf({ ...PLANT, ...files, [name]: data }), 'compare', file, name, ...args);
}

/** The pump runs from the first time to the second, 2 s later; the third is 5 s after the first. */
const at = (heading, ...times) => `${heading},PUMP,LEVEL\n${times[0]},1,0\n${times[1]},0,2\n${times[2]},0,2\n`;
const CLEAN = at('time', 0, 2, 5);

describe('recordings as people save them', () => {
  test.each([
    ['plain', CLEAN],
    [
      'German',
      'Versuch 7;;\r\nZeit:;12:00\r\nZeit;Pump;Level\r\ns;-;l\r\n0,0;WAHR;0\r\n2,0;FALSCH;7,57\r\n;;\r\n5,0;FALSCH;7,57\r\n',
    ],
    [
      'tabs and UTF-16',
      Buffer.from('\ufeffT [ms]\t<pump>\tlevel [qt]\n0\trun\t0\n2000\tstop\t8\n5000\tstop\t8\n', 'utf16le'),
    ],
    ['gaps', 'time,PUMP,LEVEL\n0,on,0\n1,,NaN\n2,off,2 gal\n3,N/A,\n5,-,2\n'],
    ['NumPy', '# time,PUMP,LEVEL\n0.0e+00,1.000e+00,0\n2.0e+00,0.000e+00,2\n5.0e+00,0,2\n'],
    ['milliseconds', at('time_ms', 100, 2100, 5100)],
    ['epoch seconds', at('timestamp', 1936000000.1, 1936000002.1, 1936000005.1)],
    ['negative times', at('time (s)', -4, -2, 1)],
    ['a countdown', at('time', 'T-0:02', 'T-0', 'T+0:03')],
    ['minutes', at('time (mm:ss)', '0:59', '1:01', '1:04')],
    ['past midnight', at('Time', '23:59:59.5', '00:00:01.5', '00:00:04.5')],
    ['past noon', at('Time', '11:59:59 AM', '12:00:01 PM', '12:00:04 PM')],
    [
      'ISO with zones',
      at('Timestamp', '2032-02-29T23:59:59Z', '2032-03-01T02:00:01+02:00', '2032-02-29 19:00:04-0500'),
    ],
    ['a date column', at('Date,Time', '31.12.2031,23:59:59', '01.01.2032,00:00:01', '01.01.2032,00:00:04')],
    ['one American date', at('Date/Time', '5/4/2031 1:00:00 PM', '5/4/2031 1:00:02 PM', '5/4/2031 1:00:05 PM')],
  ])('%s', async (_, data) => {
    const result = await compare(data);
    expect(result).toMatchObject({ diagnostics: [], status: 0, verdict: 'match', duration: 5, commands: ['PUMP'] });
    expect(result.measured).toMatchObject([{ name: 'LEVEL', samples: 3, outside: 0 }]);
  });

  test('a workbook, whichever sheet has the recording', async () => {
    const data = workbook({
      Notes: [['Run 7']],
      Data: [
        ['Time', 'PUMP', 'LEVEL'],
        [0, true, 0],
        [2, false, 2.001],
        [5, false, 2],
      ],
    });
    expect(await compare(data, undefined, { name: 'run.xlsx' })).toMatchObject({ status: 0, rows: 3 });
  });

  test('headings that are not the names of variables', async () => {
    const data = ',clock,XV-1,LT-1 (gal),notes\n0,0,1,0,go\n1,2000,0,2,\n';
    const flags =
      '--tolerance LT-1=0.1 --time clock --time-unit ms --map XV-1=pump --map lt-1=LEVEL --ignore "col*,notes"';
    expect(await compare(data, flags)).toMatchObject({ status: 0, duration: 2, ignored: ['column 1', 'notes'] });
  });

  test('a temperature converts with its zero, and its tolerance without', async () => {
    const { measured, diagnostics } = await compare(
      'time,AIR (°F),SKIN (K)\n0,212,373.15\n1,32,274.15\n',
      '--tolerance 0.9degF',
    );
    expect(measured).toMatchObject([{ tolerance: 0.5, outside: 1, worst: { recorded: 1, simulated: 0 } }]);
    expect(diagnostics).toMatchObject([{ code: 'sensor-as-command', severity: 'warning' }]);
  });
});

describe('the figures', () => {
  const data = 'time,PUMP,LEVEL\n0,1,0\n1,1,4\n2,1,\n3,1,7\n4,1,4\n';

  test('worst error, RMS and the samples outside', async () => {
    const { status, measured } = await compare(data, '--tolerance 3');
    expect(status).toBe(1);
    expect(measured).toMatchObject([{ samples: 4, gaps: 1, outside: 1, rms: expect.closeTo(2.5, 9), passed: false }]);
    expect(measured[0].worst).toMatchObject({ error: expect.closeTo(-4, 9), time: 3, line: 5, recorded: 7 });
  });

  test.each([
    ['--tolerance 4', 0],
    ['--tolerance 3.999', 1],
    ['--tolerance 2%', 0],
    ['--tolerance 1.9%', 1],
    ['--tolerance L*=1 --tolerance 9', 1],
    ['--tolerance 16qt --tolerance 1psi', 0],
    ['--tolerance 3 --outside 25', 0],
    ['--tolerance 3 --outside 24', 1],
  ])('%s gives %i', async (flags, status) => expect((await compare(data, flags)).status).toBe(status));

  const switched = (isOn, pumpUntil = 9) =>
    `time,PUMP,FLOWING\n${Array.from({ length: 51 }, (_, i) => `${i / 10},${Number(i / 10 < pumpUntil)},${Number(isOn(i / 10))}\n`).join('')}`;
  test.each([
    ['on time', switched((t) => t >= 1), '', true],
    ['late, with no allowance', switched((t) => t >= 1.3), '', false],
    ['late, within it', switched((t) => t >= 1.3), '--allowance 300ms', true],
    ['later', switched((t) => t >= 1.4), '--allowance 0.3', false],
    ['early, within it', switched((t) => t >= 0.7), '--allowance FLOWING=0.3s', true],
    ['earlier', switched((t) => t >= 0.6), '--allowance 0.3', false],
    ['a glitch in the recording', switched((t) => t >= 1 && t !== 3), '--allowance 0.5', false],
    ['a pulse in the model alone', switched(() => false, 1.2), '--allowance 1', false],
  ])('a discrete: %s', async (_, recording, flags, passed) => {
    expect(await compare(recording, flags)).toMatchObject({ passed, status: passed ? 0 : 1 });
  });

  test('--command holds a variable that a model computes', async () => {
    const result = await compare(
      'time,PUMP,LEVEL,GAUGE\n0,1,5,5\n3,1,5,5\n4,1,50,50\n',
      '--tolerance 0 --command level',
    );
    expect(result).toMatchObject({ status: 0, commands: ['PUMP', 'LEVEL'] });
  });
});

describe('nothing passes by accident', () => {
  test.each([
    ['', undefined, 'recording', 1, 'heading `time`'],
    ['time,PUMP,LEVEL\n', undefined, 'recording', 1, 'no rows'],
    ['time,PUMP,LEVEL\n0,1,0\n', undefined, 'recording-time', 1, 'less than one cycle'],
    ['time,PUMP\n0,1\n1,1\n', undefined, 'recording', 1, 'No column is measured'],
    ['time,PUMP,LEVEL\n0,1,\n1,1,\n', undefined, 'recording', 1, 'no values'],
    ['time,GAUGE,LEVLE\n0,0,0\n1,0,0\n', undefined, 'unmatched-column', 1, 'LEVLE=LEVEL'],
    ['time,LEVEL,level\n0,0,0\n1,0,0\n', undefined, 'recording', 1, 'both LEVEL'],
    ['time,LEVEL (psi)\n0,0\n1,0\n', undefined, 'recording', 1, 'does not convert'],
    ['time,LEVEL\n0,0\n1,OVER\n', undefined, 'recording', 3, 'not a value'],
    ['time,PUMP,LEVEL\n0,2,0\n1,0,0\n', undefined, 'recording', 2, 'RUN, STOP'],
    ['time,LEVEL\n0,0\n1,0,5\n', undefined, 'table', 3, '3 cells'],
    ['time;LEVEL\n0;0\n1;1.234\n', undefined, 'ambiguous-number', 3, 'ambiguous'],
    [at('time', 0, 2, 1), undefined, 'recording-time', 4, 'backward'],
    [at('time', 0, '', 1), undefined, 'recording-time', 3, 'no time'],
    [at('time', 0, '0:00:02', 5), undefined, 'recording-time', 3, 'alike'],
    [at('time', '10:01', '10:02', '10:03'), undefined, 'recording-time', 2, 'minutes or hours'],
    [at('time', '1/2/2031 0:00', '1/3/2031 0:00', '1/4/2031 0:00'), undefined, 'recording-time', 3, 'year first'],
    [at('time (V)', 0, 2, 5), undefined, 'recording-time', 2, 'unit of time'],
    [at('time', 0, 2, 1e12), undefined, 'recording-time', 1, '400 hours'],
    [CLEAN, '', 'no-tolerance', 1, 'LEVEL'],
    [CLEAN, '--tolerance 1psi', 'no-tolerance', 1, 'does not convert'],
    [CLEAN.replace('LEVEL', 'GAUGE'), '--tolerance 1%', 'no-tolerance', 1, 'no low and high'],
    [CLEAN, '--tolerance 9 --tolerance LEVLE=1', 'idle-option', 1, 'LEVLE'],
    [CLEAN, '--tolerance 9 --measured PMP', 'idle-option', 1, 'PMP'],
    [CLEAN, '--tolerance 1,5', 'usage', 1, 'invalid'],
    [CLEAN, '--tolerance 1 --plot run.csv', 'usage', 1, '.svg'],
  ])('%j %s is %s', async (data, flags, code, line, words) => {
    const { status, passed, diagnostics } = await compare(data, flags);
    expect({ status, passed, diagnostics }).toMatchObject({ status: 2, passed: false, diagnostics: [{ code, line }] });
    expect(diagnostics[0].message + diagnostics[0].hint).toContain(words);
  });

  test('files that are missing or the wrong way round', async () => {
    const folder = folderOf({ ...PLANT, 'run.csv': CLEAN });
    expect((await goalJson(folder, 'compare', 'tank.model', 'gone.csv')).diagnostics).toMatchObject([
      { code: 'unreadable' },
    ]);
    expect((await goalJson(folder, 'compare', 'run.csv', 'tank.model')).diagnostics).toMatchObject([{ code: 'usage' }]);
  });

  test('a model that fails in the last row', async () => {
    const result = await compare('time,AIR,LEVEL\n0,0,0\n1,1000,0\n');
    expect(result).toMatchObject({ status: 1, stopped: { verdict: 'error', location: { file: 'tank.model' } } });
  });

  test('a setup that fails', async () => {
    const files = { 'up.goal': 'WAIT 1 SEC; VERIFY <GAUGE> .GT. 50;' };
    expect(await compare(CLEAN, undefined, { file: 'up.goal', files })).toMatchObject({
      status: 1,
      stopped: { verdict: 'nogo', time: 1 },
    });
  });
});

test('the plant goes on after its setup, which --start gives time', async () => {
  const files = { 'up.goal': 'APPLY 10 GAL TO <LEVEL>; TURN ON <PUMP> FOR 3 SEC; TERMINATE;' };
  const data = 'time,PUMP,LEVEL\n0,1,13\n2,0,15\n';
  expect((await compare(data, '--tolerance 0.01 --start 5', { file: 'up.goal', files })).status).toBe(0);
  expect((await compare(data, '--tolerance 0.01', { file: 'up.goal', files })).status).toBe(1);
});

test.each([
  [
    'tank.model',
    'START COUNTDOWN AT T-0:09; PRINT TEXT(a, "b"); TURN ON <PUMP> FOR 1.35 SEC; WAIT 4 SEC; APPLY 7 TO <AIR>;',
  ],
  ['case.goal', 'CYCLE 20 MSEC; EXPECT SCRUB; TURN ON <PUMP>; WAIT 1 SEC; FAIL <GAUGE> BY 3 GAL; WAIT 2 SEC; SCRUB;'],
])('a trace matches %s exactly, and no other model', async (file, program) => {
  const folder = folderOf({ ...PLANT, 'case.goal': program });
  expect((await goal(folder, 'run', 'case.goal', '--trace', 'run.csv', '--vars', '*')).status).toBe(0);
  const data = readFileSync(join(folder, 'run.csv'));
  const files = { 'case.goal': program };
  const same = await compare(data, '--tolerance 0', { file, files });
  expect(same.status).toBe(0);
  expect(same.measured.length).toBeGreaterThan(3);
  const other = { ...files, 'tank.model': PLANT['tank.model'].replace('PUMP, 1,', 'PUMP, 1.0001,') };
  expect((await compare(data, '--tolerance 0', { file, files: other })).status).toBe(1);
});

describe('a comparison that shows too little', () => {
  const sampled = (...levels) => `time,PUMP,LEVEL\n${levels.map((level, row) => `${row * 10},1,${level}\n`).join('')}`;

  test.each([
    [[0, '', '', '', ''], 1],
    [[0, 10, '', '', ''], 1],
    [['', '', '', 30, 40], 1],
    [['', 10, '', 30, ''], 0],
  ])('samples %j end with status %d', async (levels, status) => {
    const result = await compare(sampled(...levels));
    expect(result).toMatchObject({ status, measured: [{ outside: 0, passed: status === 0 }] });
    expect(result.measured[0].tooLittle?.includes('less than half') ?? false).toBe(status === 1);
  });

  test.each([
    ['0,0,0\n30,0,0\n31,1,\n60,0,', 'no sample after the first command, at 31 s'],
    ['0,0,0\n10,1,\n30,0,\n50,0,20', 'empty throughout the middle half'],
  ])('%j is no match', async (rows, why) => {
    const { status, measured } = await compare(`time,PUMP,LEVEL\n${rows}\n`);
    expect([status, measured[0].outside, measured[0].tooLittle]).toEqual([1, 0, expect.stringContaining(why)]);
  });

  test('rows that are far apart match, if each has its sample', async () => {
    expect((await compare('time,PUMP,LEVEL\n0,1,0\n2,0,2\n60,0,2\n')).status).toBe(0);
  });

  test('the summary says why, and what to do', async () => {
    const folder = folderOf({ ...PLANT, 'run.csv': sampled(0, 10, '', '', '') });
    const { stdout } = await goal(folder, 'compare', 'tank.model', 'run.csv', '--tolerance', '1');
    expect(stdout).toMatch(
      /TOO LITTLE[^]*span 10 s[^]*--ignore "LEVEL"[^]*NO MATCH +1 of 1 measured column with too little/,
    );
  });

  test('an allowance as long as the recording is no match', async () => {
    const data = 'time,PUMP,FLOWING\n0,1,0\n4,1,0\n5,1,1\n8,1,1\n';
    expect((await compare(data, '--allowance 4s')).status).toBe(0);
    expect((await compare(data, '--allowance 200')).measured).toMatchObject([{ passed: false, outside: 0 }]);
  });

  test('a column is not compared with what the recording feeds it', async () => {
    const result = await compare('time,PUMP,ACTUAL PUMP\n0,1,1\n4,0,0\n', '--measured "ACTUAL PUMP"');
    expect(result).toMatchObject({ status: 2, diagnostics: [{ message: expect.stringContaining('itself feeds') }] });
  });
});

test.each([
  ['SPARK (J)', '0.005', '0.1mJ', 0],
  ['SPARK (mJ)', '6 mJ', '0.1mJ', 1],
  ['SPARK (MJ)', '5', '0.1mJ', 2],
  ['SPARK (mJ)', '5 MJ', '0.1mJ', 2],
  ['SPARK', '6', '0.1MJ', 2],
])('%s with %s, within %s, ends with status %d', async (heading, cell, tolerance, status) => {
  const files = { 'more.model': 'DATABANK TANK; :SYS MORE; :INIT C SPARK /0/ mJ; :BMOD; SPARK = 5; :SYSEND;' };
  const data = `time,${heading}\n0,${cell}\n1,${cell}\n`;
  expect((await compare(data, `--tolerance ${tolerance}`, { files })).status).toBe(status);
});

test('the plot of a long recording is small, keeps a lone bad sample, and escapes text', async () => {
  const rows = Array.from({ length: 20_001 }, (_, i) => `${i / 100},1,${i === 7777 ? 150 : i / 100}\n`);
  const folder = folderOf({ ...PLANT, 'run.csv': `time,PUMP,LEVEL\n${rows.join('')}` });
  await goal(folder, 'compare', 'tank.model', 'run.csv', '--tolerance', '1', '--plot', 'out/run.svg');
  const svg = readFileSync(join(folder, 'out/run.svg'), 'utf8');
  expect(svg.length).toBeLessThan(150_000);
  expect(svg).toContain('1 of 20001');
  expect(svg.match(/<path d="M[\d. ]+h0" stroke="#c0262d"/g)).toHaveLength(2);
  expect(svg).toContain('&lt;b&gt;&amp;');
  expect(svg).not.toContain('NaN');
});
