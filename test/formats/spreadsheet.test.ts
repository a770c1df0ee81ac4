import { expect, test } from 'vitest';
import { Problems } from '../../harness/core/syntax/text/problems.ts';
import { decodeSource } from '../../harness/formats/decode.ts';
import { headerSigns } from '../../harness/formats/recording/headings.ts';
import { readRecording } from '../../harness/formats/recording/read.ts';
import { readTimes } from '../../harness/formats/recording/times.ts';
import { workbook, zip } from '../support/workbook.ts';
import { bare, clean, databank, said } from '../syntax/support.ts';

const HEADER = ['Name', 'Type', 'Unit', 'Initial', 'Description'];
const read = (sheets) => databank(clean(decodeSource('models/Pad.XLSX', workbook(sheets))).text);

test('a workbook is read from the sheet that has the headings, and a line is a row', () => {
  const { rows } = clean(
    read({
      Cover: [['Stand 4']],
      Channels: [
        ['Channel list'],
        [],
        HEADER,
        ['P', 'C', 'psia', ['', '<f>A1</f><v>14.696</v>'], 'a, "b"\nc'],
        ['V', 'D', '', true],
        ['L', 'C', '%', ['s="1"', '<v>0.55</v>']],
      ],
    }),
  );
  expect(rows.map(({ at }) => at.line)).toEqual([4, 5, 6]);
  expect(bare(rows)).toEqual([
    { name: 'P', type: 'C', unit: 'PSIA', initial: 14.696, description: 'a, "b" c' },
    { name: 'V', type: 'D', initial: 1 },
    { name: 'L', type: 'C', unit: '%', initial: 55 },
  ]);
});

test('a formula that failed or was never computed is not taken for an empty cell', () => {
  const file = read({
    A: [HEADER, ['P', 'C', '', ['t="e"', '<f>1/0</f><v>#DIV/0!</v>']], ['Q', 'C', '', ['', '<f>1+1</f>']]],
  });
  expect(said(file)).toEqual([expect.stringMatching(/^2:.*#DIV\/0!.*See also line 3/)]);
});

test('of several tables, only one named as the file is will do', () => {
  const [old, current] = [
    [HEADER, ['OLD', 'C']],
    [HEADER, ['NEW', 'C']],
  ];
  expect(read({ old, pad: current }).rows).toMatchObject([{ name: 'NEW' }]);
  expect(said(decodeSource('pad.xlsx', workbook({ old, current })))).toEqual([
    expect.stringMatching(/`old`, `current`.*`PAD`/),
  ]);
});

test.each([
  ['text', () => Buffer.from('name,type\n'), 'cannot be read'],
  ['cut short', () => workbook({ A: [HEADER] }).subarray(0, 300), 'cannot be read'],
  ['another archive', () => zip({ 'word/document.xml': '<a/>' }), 'cannot be read'],
  ['malformed', () => workbook({ A: '<row><c></row>' }), 'cannot be read'],
  ['out of order', () => workbook({ A: '<row r="2"/><row r="1"/>' }), 'row 1 is out of place'],
  ['only a chart', () => workbook({ Chart: null }), 'no sheet of cells'],
  ['far too wide', () => workbook({ A: '<row><c r="XFD1"><v>1</v></c></row>'.repeat(5000) }), '64 MB'],
  [
    'one long string many times over',
    () =>
      workbook(
        { A: `<row>${'<c t="s"><v>0</v></c>'.repeat(3000)}</row>` },
        { strings: [`<t>${'a'.repeat(30_000)}</t>`] },
      ),
    '64 MB',
  ],
  ['too large', () => zip({ 'xl/a.xml': ' '.repeat(2 ** 26 + 1) }), '64 MB'],
])('a workbook that is %s is refused', (_, bytes, cause) => {
  expect(said(decodeSource('pad.xlsx', bytes()))).toEqual([expect.stringContaining(cause)]);
});

const textOf = (rows, options) => clean(decodeSource('a.xlsx', workbook({ A: rows }, options))).text;
const styled = (value, style = 2) => [`s="${style}"`, `<v>${value}</v>`];

test('a chart sheet is passed over, and does not move the formats of the sheet after it', () => {
  const { rows } = clean(read({ Chart1: null, Channels: [HEADER, ['L', 'C', '%', styled(0.5, 1)]] }));
  expect(rows).toMatchObject([{ name: 'L', initial: 50 }]);
});

test('a note to the right of the table does not look like a shifted row', () => {
  expect(clean(read({ A: [HEADER, ['P', 'C', '', 1, '', 'ask about this']] })).rows).toMatchObject([{ initial: 1 }]);
});

test.each([
  ['0.0%', 0.5, '50%'],
  [10, 0.01234, '1.2340%'],
  ['[Red]0 %;-0 %', 0.07, '7%'],
  ['0.0_%', 0.5, '0.5'],
  ['0.0*%', 0.5, '0.5'],
  ['0.0\\%', 0.5, '0.5'],
  ['0.0"%"', 0.5, '0.5'],
  ['0.0" mm"', 2.5, '2.5'],
  ['0.0 psi', 2.5, '2.5'],
  ['General%', 0.5, '#FORMAT!'],
  [14, 47972, '2031-05-04T00:00:00'],
  [22, '47972.9999884259', '2031-05-04T23:59:59'],
  [22, '47972.9999999999', '2031-05-05T00:00:00'],
  ['yyyy-mm-dd hh:mm:ss.000', 47972.5 + 0.125 / 86400, '2031-05-04T12:00:00.125'],
  [21, '0.9999768518518518', '23:59:58'],
  [21, 0, '0:00:00'],
  ['[h]:mm:ss', 1.5, '36:00:00'],
  [45, -31 / 86400, '-0:00:31'],
  ['mm:ss.000000', 1.000025 / 86400, '0:00:01.000025'],
  [14, 1e20, '#DATE!'],
])('under the format %s, %s is %s', (format, value, text) => {
  expect(textOf([[styled(value)]], { formats: [format] })).toBe(`${text}\n`);
});

test('a workbook may count its dates from 1904', () => {
  expect(textOf([[styled(46510)]], { formats: [14], properties: 'date1904="1"' })).toBe('2031-05-04T00:00:00\n');
});

test('strings may be shared, rich or escaped, and cells need not state their places', () => {
  const strings = ['<r><t>A &amp; </t></r><r><t>B</t></r><rPh><t>guide</t></rPh>', '<t>a_x000D_b</t>'];
  const rows = `<row><c t="s"><v>1</v></c><c/><c t="s"><v>0</v></c></row>
    <x:row r="3"><x:c r="B3" t="str"><x:f>""</x:f><x:v/></x:c><x:c t="str"><x:f>A1</x:f></x:c></x:row>`;
  expect(textOf(rows, { strings })).toBe('a b,,A & B\n\n,,#UNCOMPUTED!\n');
});

/** The times of a recording whose styles are 2 for a date, 3 for a time and 4 for both. */
function timesOf(rows) {
  const [options, problems] = [{ isKnown: (name) => name === 'L' }, new Problems()];
  const bytes = workbook({ A: rows }, { formats: ['yyyy-mm-dd', 21, 22] });
  const { text } = clean(decodeSource('run.xlsx', bytes, headerSigns(options)[0]));
  const recording = readRecording({ file: 'run.xlsx', text }, options, problems);
  const times = readTimes(recording, recording.channels[0].clock, undefined, problems);
  return times ? [...times.seconds] : problems.list.map(({ hint }) => hint);
}

const AROUND_MIDNIGHT = [-2, -1, 0, 1, 2].map((seconds) => Number((47973 + seconds / 86400).toPrecision(15)));

test.each([
  ['a date and a time', ['date', 'time'], (at) => [styled(Math.floor(at)), styled(at % 1, 3)]],
  ['one stamp shown as a date and as a time', ['date', 'time'], (at) => [styled(at), styled(at, 3)]],
  ['a stamp', ['time'], (at) => [styled(at, 4)]],
  ['a time of day', ['time'], (at) => [styled(at % 1, 3)]],
  ['a time that runs on past 24:00', ['time'], (at) => [styled(at - 47972, 3)]],
])('a recording passes midnight in whole seconds, with %s', (_, headings, cellsAt) => {
  expect(timesOf([[...headings, 'L'], ...AROUND_MIDNIGHT.map((at) => [...cellsAt(at), 50])])).toEqual([0, 1, 2, 3, 4]);
});

test('midnight is not counted twice, by the date and by the hours', () => {
  const rows = AROUND_MIDNIGHT.map((at) => [styled(Math.floor(at)), styled(at - 47972, 3), 50]);
  expect(timesOf([['date', 'time', 'L'], ...rows])).toEqual([expect.stringContaining('start the hours again')]);
});
