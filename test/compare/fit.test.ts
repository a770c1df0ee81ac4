// The recordings come from the equations' own solutions, and not from the harness.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { estimate } from '../../harness/analysis/fit/estimate.ts';
import { errorsOf, seriesOf } from '../../harness/analysis/fit/samples.ts';
import { replaceInBytes } from '../../harness/formats/replace-text.ts';
import { random } from '../bench/support/random.mjs';
import { goal, goalJson } from '../support/cli.ts';
import { folderOf } from '../support/project.ts';

function gaussian(seed) {
  const next = random(seed);
  return () => Math.sqrt(-2 * Math.log(1 - next())) * Math.cos(2 * Math.PI * next());
}

const OVEN = {
  'oven.csv': 'name;type;unit;initial\r\nPOWER;C;W;0\r\nLOSS;C;;"2,5";\r\nIDLE;C;;1\r\n',
  'oven.model': `DATABANK OVEN;\r\n:SYS OVEN; $ 20 °C $ :INIT C MASS /40/; :INIT C SHARE /1/; :INIT C TEMP /20/ DEGC;\r
    :CMOD(0.05); CALL INTGRL(TEMP, (SHARE * POWER - LOSS * (TEMP - 20)) / MASS); :SYSEND;`,
};

/** The oven loses 4 W for each degree, and takes 60 J to warm by one. The heater is on until `off`. */
function ovenRun({ power = 400, off = 30, seed = 1, loss = 4, extra = (time) => 0 * time } = {}) {
  const noise = gaussian(seed);
  const rise = (time) => (power / loss) * (1 - Math.exp((-loss * Math.max(0, time)) / 60));
  const row = (_, time) =>
    `${time},${time < off ? power : 0},${(20 + rise(time) - rise(time - off) + extra(time) + 0.5 * noise()).toFixed(2)}`;
  return `time,power,temp\n${Array.from({ length: 61 }, row).join('\n')}`;
}

const RUNS = {
  'a.csv': ovenRun(),
  'b.csv': ovenRun({ power: 900, off: 10, seed: 2 }),
  'leaky.csv': ovenRun({ loss: 5 }),
  'cold.csv': ovenRun({ power: 0 }),
  'ringing.csv': ovenRun({ extra: (time) => 15 * Math.sin(time / 4) }),
  'spike.csv': ovenRun({ extra: (time) => (time === 20 ? -400 : 0) }),
};
const BOTH = '--vary LOSS=0.1..50 --vary MASS=10..200';
const fitOven = (words, folder = folderOf({ ...OVEN, ...RUNS })) =>
  goalJson(folder, 'fit', 'oven.model', ...words.split(' '));
const textOf = (folder, file) => readFileSync(join(folder, file), 'utf8');

function expectToCover({ value, uncertainty, doubt }, truth, within) {
  expect(Math.abs(value - truth)).toBeLessThan(1.5 * uncertainty);
  expect([uncertainty < within, doubt]).toEqual([true, undefined]);
}

test('it recovers planted values from noisy data, predicts another run, and changes no file', async () => {
  const folder = folderOf({ ...OVEN, ...RUNS });
  const result = await fitOven(`a.csv ${BOTH} --check b.csv --tolerance 2 --plot fit.svg`, folder);
  expect(result).toMatchObject({ status: 0, verdict: 'fitted', confounded: [], patterned: [] });
  expectToCover(result.parameters[0], 4, 0.05);
  expectToCover(result.parameters[1], 60, 1);
  const [{ rmsBefore, rms }] = result.recordings[1].measured;
  expect([result.recordings[1].heldOut, rmsBefore > 10, rms < 0.65]).toEqual([true, true, true]);
  expect(textOf(folder, 'fit.svg')).toMatch(/b.csv: TEMP[^]*held out; RMS/);
  expect(textOf(folder, 'fit.svg')).not.toMatch(/NaN|Infinity/);
  for (const file of Object.keys(OVEN)) expect(textOf(folder, file)).toBe(OVEN[file]);
});

test('--write changes only the numbers, and goal compare then agrees with the fit', async () => {
  const folder = folderOf({ ...OVEN, ...RUNS });
  const { parameters, written, recordings } = await fitOven(`a.csv b.csv ${BOTH} --write`, folder);
  expect(written).toEqual(['oven.csv', 'oven.model']);
  expect(textOf(folder, 'oven.model')).toBe(OVEN['oven.model'].replace('/40/', `/${parameters[1].value}/`));
  expect(textOf(folder, 'oven.csv').replace(/"[34],\d+"/, '"2,5"')).toBe(OVEN['oven.csv']);
  const { measured } = await goalJson(folder, 'compare', 'oven.model', 'b.csv', '--tolerance', '2');
  expect(measured[0].rms).toBe(recordings[1].measured[0].rms);
});

test.each([
  [`a.csv ${BOTH} --vary SHARE=0.5..2`, 'LOSS, MASS and SHARE cannot be told apart'],
  [`a.csv ${BOTH} --vary IDLE=0..2`, 'IDLE has no effect'],
  ['a.csv --vary LOSS=5..9 --vary MASS=10..200', 'LOSS is at an end of its range'],
  [`a.csv ${BOTH} --check leaky.csv`, 'do not carry over to leaky.csv'],
  [`a.csv ${BOTH} --check cold.csv`, 'cold.csv does not depend on the fitted values'],
  [`ringing.csv ${BOTH}`, 'does not follow TEMP'],
  ['spike.csv --vary LOSS=0.001..5000 --vary MASS=1..90000', 'is not determined'],
  [`a.csv ${BOTH} --tolerance 0.1`, 'a.csv does not match'],
])('%s is in doubt, and writes nothing', async (words, objection) => {
  const folder = folderOf({ ...OVEN, ...RUNS });
  const result = await fitOven(`${words} --write`, folder);
  expect(result).toMatchObject({
    status: 1,
    written: [],
    objections: expect.arrayContaining([expect.stringContaining(objection)]),
  });
  expect(textOf(folder, 'oven.model')).toBe(OVEN['oven.model']);
});

test.each([
  ['a.csv --vary LOS=1..2', 'Did you mean LOSS'],
  ['a.csv --vary LOSS', 'has no range'],
  ['a.csv --vary LOSS=2..1', 'low end first'],
  ['a.csv --vary TEMP=1..2psi', 'does not convert'],
  ['a.csv --vary POWER=1..2', 'This column sets POWER'],
  ['a.csv --vary LOSS=1..2 --check a.csv', 'the same recording'],
  ['a.csv b.csv --vary LOSS=1..2 --ignore X', 'applies to no column'],
  ['a.csv --vary MASS=1e-9..2e-9', 'does the model run to the end'],
])('%s is refused', async (words, cause) => {
  const { status, diagnostics } = await fitOven(words);
  expect([status, ...diagnostics.map(({ message, hint }) => message + hint)]).toEqual([
    2,
    expect.stringContaining(cause),
  ]);
});

test("it fits a copy's argument, and knows a delay only to the cycle", async () => {
  const model = `DATABANK LINE; :SYS PIPE(OPEN, DELAY); :INIT D WET /OFF/; :DMOD; WET(DELAY, 0) = OPEN; :SYSEND;
    :SYS LINE; :INIT D VALVE /OFF/; :INIT C LEVEL /0/; :SUBSYS PIPE AS P (VALVE, 0.2);
    :CMOD(0.05); CALL INTGRL(LEVEL, LFS(P:WET, 1, 0)); :SYSEND;`;
  const folder = folderOf({
    'line.model': model,
    'a.csv': 'time,valve,level\n0,1,0\n1,1,0\n2,1,0.7\n3,1,1.7\n4,1,2.7',
  });
  const { stdout } = await goal(folder, 'fit', 'line.model', 'a.csv', '--vary', 'P:DELAY=0..3', '--write');
  const [, value, uncertainty] = /P:DELAY +0.2 +(\S+) +± (\S+)/.exec(stdout).map(Number);
  expect([Math.abs(value - 1.3) <= 0.05, uncertainty > 0.02 && uncertainty < 0.15]).toEqual([true, true]);
  expect(textOf(folder, 'line.model')).toBe(model.replace('0.2', value));
});

describe('the estimates', () => {
  const TIMES = Array.from({ length: 200 }, (_, row) => row / 20);
  /** Each of `columns` is a function of the values and the time, with what was measured. */
  function estimateOf(ranges, ...columns) {
    const parameters = ranges.map(([low, high], index) => ({ name: `P${index}`, low, high, value: low }));
    const series = seriesOf(columns.map(([, data]) => ({ name: 'Y', values: Float64Array.from(TIMES, data) })));
    return estimate(parameters, series, (values) =>
      errorsOf(
        series,
        columns.map(([model]) => Float64Array.from(TIMES, (time) => model(values, time))),
      ),
    );
  }
  const line = ([offset, slope], time) => offset + slope * time;

  test.each([0, 0.8])('most 95%% intervals hold the truth, with noise that keeps %d of itself', (kept) => {
    const held = Array.from({ length: 30 }, (_, seed) => {
      const noise = gaussian(seed + 1);
      let last = 0;
      const data = (time) => line([1, 2], time) + (last = kept * last + 0.3 * noise());
      const { fitted, uncertainty } = estimateOf(
        [
          [-9, 9],
          [-9, 9],
        ],
        [line, data],
      ).parameters[1];
      // With white noise the textbook gives 1.96 times 0.3, over the root of the sum of the times' squared deviations.
      if (kept === 0) expect(uncertainty / 0.0144).to.be.within(0.8, 1.5);
      return Math.abs(fitted - 2) <= uncertainty;
    });
    expect(held.filter(Boolean).length).toBeGreaterThanOrEqual(25);
  });

  test('a noisy sensor does not spoil what a good one shows', () => {
    const noise = gaussian(1);
    const columns = [0.01, 10].map((size) => [line, (time) => line([1, 2], time) + size * noise()]);
    expectToCover(
      ((each) => ({ ...each, value: each.fitted }))(
        estimateOf(
          [
            [-9, 9],
            [-9, 9],
          ],
          ...columns,
        ).parameters[1],
      ),
      2,
      0.001,
    );
  });

  test('it leaves a local minimum, and sees that two lags can change places', () => {
    const noise = gaussian(1);
    const pulse = ([at], time) => Math.exp(-((time - at) ** 2));
    expect(estimateOf([[0, 10]], [pulse, (time) => pulse([7], time)]).parameters[0].fitted).toBeCloseTo(7, 5);
    const lags = ([one, other], time) => Math.exp(-time / one) + Math.exp(-time / other);
    expect(
      estimateOf(
        [
          [0.1, 9],
          [0.1, 9],
        ],
        [lags, (time) => lags([0.5, 4], time) + 0.01 * noise()],
      ).confounded,
    ).toEqual([['P0', 'P1']]);
  });

  test('a wrong model leaves a pattern', () => {
    expect(
      estimateOf(
        [
          [-99, 99],
          [-99, 99],
        ],
        [line, (time) => time ** 2],
      ).patterned,
    ).toEqual(['Y']);
  });
});

test.each([
  ['UTF-8 with a mark', (text) => Buffer.from(`\ufeff${text}`)],
  ['Windows-1252', (text) => Buffer.from(text, 'latin1')],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['big-endian UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
])('a number is replaced in %s', (_, encode) => {
  const edits = [1, 2].map((line) => ({ at: { line, column: 3, length: 1 }, text: '77' }));
  expect(replaceInBytes(encode('° 1\r\n° 2\r'), edits)).toEqual(encode('° 77\r\n° 77\r'));
});
