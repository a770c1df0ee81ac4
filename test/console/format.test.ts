import { expect, test } from 'vitest';
import { highlight } from '../../harness/apps/console/author/highlight.ts';
import { ChartHistory } from '../../harness/apps/console/charts/history.ts';
import { ticksOf } from '../../harness/apps/console/charts/ticks.ts';
import { formatDigits, formatValue, parseDestination, parseDuration } from '../../harness/apps/console/format.ts';
import { groupByConsole } from '../../harness/apps/console/panels/groups.ts';
import { alarmOf } from '../../harness/apps/live/alarm-limits.ts';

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

test.each([
  ['5', 5],
  ['5 s', 5],
  [' .5SEC ', 0.5],
  ['250 ms', 0.25],
  ['2 min 30 s', 150],
  ['1 hr', 3600],
  ['2:30', 150],
  ['1,5', undefined],
  ['1 5', undefined],
  ['-5 s', undefined],
  ['5 psi', undefined],
])('a duration of %j is %s s', (text, seconds) => expect(parseDuration(text)).toBe(seconds));

test("a chart's history asks for what it lacks, and keeps only what the chart shows", () => {
  const history = new ChartHistory();
  const take = (time, times, values, start) =>
    history.take({ time, count: [], series: { X: { times, values } } }, start);
  take(10, [0, 4, 8], [1, 2, 3], 0);
  expect([history.neededFrom(0), history.neededFrom(50)]).toEqual([10, 50]);
  take(20, [8, 15], [3, 4], 5);
  expect(history.table('X')).toEqual([
    [4, 8, 15, 20],
    [2, 3, 4, 4],
  ]);
});

test("a chart's axis reads as the clock did, before the count, in it and in a hold", () => {
  const count = [
    { time: 12, countdown: -65, holding: false },
    { time: 47, countdown: -30, holding: true },
    { time: 70, countdown: -30, holding: false },
  ];
  expect([...ticksOf(count, 0, 90, 10)].join(' | ')).toBe(
    '0,0:00 | 10,0:10 | 27,T-0:50 | 37,T-0:40 | 47,T-0:30 | 57,held 0:10 | 67,held 0:20 | 80,T-0:20 | 90,T-0:10',
  );
});

test('colouring keeps every line and character', () => {
  const lines = highlight('$ two\r\nlines $ PRINT TEXT(5 $ (each)), <A:B>;\n');
  expect(lines.map((runs) => runs.map(({ kind, text }) => `${kind}:${text}`))).toEqual([
    ['comment:$ two'],
    ['comment:lines $', 'plain: PRINT ', 'words:TEXT(5 $ (each))', 'plain:, ', 'variable:<A:B>', 'plain:;'],
    [],
  ]);
});
