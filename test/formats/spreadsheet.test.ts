import { expect, test } from 'vitest';
import { decodeSource } from '../../harness/formats/decode.ts';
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
  expect(said(file)).toEqual([expect.stringMatching(/^2:.*#DIV\/0!/), expect.stringMatching(/^3:.*#UNCOMPUTED!/)]);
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
  ['too large', () => zip({ 'xl/a.xml': ' '.repeat(2 ** 26 + 1) }), '64 MB'],
])('a workbook that is %s is refused', (_, bytes, cause) => {
  expect(said(decodeSource('pad.xlsx', bytes()))).toEqual([expect.stringContaining(cause)]);
});
