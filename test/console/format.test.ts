import { expect, test } from 'vitest';
import { highlight } from '../../harness/apps/console/author/highlight.ts';
import { History } from '../../harness/apps/console/charts/history.ts';
import { alarmOf, formatDigits, formatValue, parseDestination } from '../../harness/apps/console/format.ts';
import { groupByConsole } from '../../harness/apps/console/panels/groups.ts';

test.each([
  [98.66, { low: 0, high: 105, unit: 'PCT' }, '98.7 PCT'],
  [-0.001, { low: 0, high: 105 }, '0.0'],
  [15800.4, { low: 0, high: 20000 }, '15800'],
  [0.1 + 0.2, {}, '0.3'],
  [1e300, { low: 0, high: 1 }, '1e+300'],
  [false, { states: ['WET', 'DRY'] }, 'DRY'],
  [true, {}, 'ON'],
])('%s with %j reads %s', (value, variable, text) => expect(formatValue(value, variable)).toBe(text));

test('a value at its limit is within it', () => {
  const alarms = [0.9, 1, 2, 2.1].map((value) => alarmOf(value, { alarmLow: 1, alarmHigh: 2 }));
  expect(alarms).toEqual(['LOW', undefined, undefined, 'HIGH']);
});

test('the clock keeps its width, and never shows 60', () => {
  expect([-21600, -6.6, 59.99, 0].map(formatDigits)).toEqual(['06:00:00.0', '00:00:06.6', '00:00:59.9', '00:00:00.0']);
});

test.each([
  ['T-9:00', { countdown: -540 }],
  ['t - 0:06.6', { countdown: -6.6 }],
  ['T−01:00:00.0', { countdown: -3600 }],
  ['T-0', { countdown: 0 }],
  ['T+5', { countdown: 5 }],
  ['1:30', { time: 90 }],
  ['soon', undefined],
  ['T9', undefined],
])('running ahead to %s', (text, destination) => expect(parseDestination(text)).toEqual(destination));

test('panels go by console, or else by copy, unless there are too many copies', () => {
  const panels = (variables) => [...groupByConsole(variables, 'RIG').keys()];
  expect(panels([{ name: 'A', console: 'Fuel' }, { name: 'B', console: 'FUEL' }, { name: 'V:C' }])).toEqual([
    'FUEL',
    'OTHER',
  ]);
  expect(panels([{ name: 'V10:POS' }, { name: 'V2:POS' }, { name: 'LEVEL' }])).toEqual(['RIG', 'V2', 'V10']);
  expect(panels(Array.from({ length: 99 }, (_, n) => ({ name: `V${n}:POS` })))).toEqual(['RIG']);
});

test("a chart's history is bounded, keeps its ends, and forgets what a rewind undoes", () => {
  const history = new History();
  history.add('X');
  for (let time = 0; time <= 20_000; time++) history.sample(time, () => 2 * time);
  expect(history.times.length).toBeLessThanOrEqual(6000);
  expect([history.times[0], history.times.at(-1)]).toEqual([0, 20_000]);
  history.sample(19_000, () => 38_000);
  expect(history.times.slice(-2)).toEqual([18_999, 19_000]);
  expect(history.columns.get('X')).toEqual(history.times.map((time) => 2 * time));
});

test('colouring keeps every line and character', () => {
  const lines = highlight('$ two\r\nlines $ PRINT TEXT(5 $ (each)), <A:B>;\n');
  expect(lines.map((runs) => runs.map(({ kind, text }) => `${kind}:${text}`))).toEqual([
    ['comment:$ two'],
    ['comment:lines $', 'plain: PRINT ', 'words:TEXT(5 $ (each))', 'plain:, ', 'variable:<A:B>', 'plain:;'],
    [],
  ]);
});
