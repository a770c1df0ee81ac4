import { describe, expect, test } from 'vitest';
import { parseRequirements } from '../../harness/formats/table/requirements.ts';
import { bare, clean, databank, said, sample } from '../syntax/support.ts';

const rows = (text) => bare(clean(databank(text)).rows);

test('every column is read', () => {
  expect(rows(sample('all.csv'))).toEqual([
    {
      name: 'ULLAGE',
      type: 'C',
      unit: 'PSIA',
      initial: 14.696,
      low: 0,
      high: 1500,
      alarmLow: -2.5,
      alarmHigh: 1200.5,
      role: 'sensor',
      console: 'LOX',
      hardware: 'AI-3',
      description: 'Ullage pressure, at the 6" vent',
    },
    { name: 'TEMP', type: 'C', unit: '°C', initial: -183, role: 'physical', description: 'Température' },
    expect.objectContaining({ name: 'VENT', type: 'D', states: ['OPEN', 'CLOSED'], initial: 1 }),
    { name: 'V1:SHUT', type: 'D', initial: 1 },
  ]);
});

test.each([
  ['semicolons and decimal commas', 'name;type;initial\nP;C;14,696\nV;D;0'],
  ['semicolons and decimal points', 'name;type;initial\nP;C;14.6960\nV;D;OFF'],
  ['tabs', 'name\tunit\ttype\tinitial\nP\t\tC\t14.696\nV\t\tD\tFALSE'],
  ['a sep= line', 'sep=^\nname^type^initial\nP^C^14.696\nV^D^false'],
  ['a title', '"Stand 4; 6 inch line,,\n,,\nname,type,initial\nP,C,14.696\nV,D,0'],
  ['empty rows and notes', 'name,type,initial\n\n,,\n# P,C,1\nP,C,14.696\nThe valves,,\n \nV,D,0\n\n'],
  ['loose headings', ' INITIAL ,"Na\nme", Type ,Notes\n14.696, p , Continuous,x\n0,<V>,d'],
  ['a repeated header', 'name,type,initial\nP,C,14.696\nname,type,initial\nV,D,0'],
  ['trailing delimiters', 'name,type,initial\nP,C,1.4696E+01,,\nV,D,0,'],
  ['blanks around quotes', 'name,type,initial\n"P" , "C" , "14.696"\nV,D,0'],
])('a databank with %s', (_, text) => {
  expect(rows(text)).toEqual([
    { name: 'P', type: 'C', initial: 14.696 },
    { name: 'V', type: 'D', initial: 0 },
  ]);
});

describe('numbers', () => {
  const table = (delimiter, cells) =>
    [['name', 'type', 'unit', 'initial'], ...cells.map((cell, i) => [`X${i}`, 'C', 'pct', `"${cell}"`])]
      .map((row) => row.join(delimiter))
      .join('\n');

  test.each([
    [',', ['1,234.5', '1,234', '1.234'], [1234.5, 1234, 1.234]],
    [';', ['1.234,5', '1.234', '1,234'], [1234.5, 1234, 1.234]],
    [';', ['0.5', '1.234'], [0.5, 1.234]],
    ['\t', ['0,5', '1,234'], [0.5, 1.234]],
    [',', ['1,5', '0,125'], [1.5, 0.125]],
    [',', ['1\u202f234.5', "1'234", '\u22125', '+.5', '50%', '5 PCT', '-0'], [1234.5, 1234, -5, 0.5, 50, 5, 0]],
  ])('with %j, %j are %j', (delimiter, cells, expected) => {
    expect(rows(table(delimiter, cells)).map(({ initial }) => initial)).toEqual(expected);
  });

  test.each([
    [',', ['1,234']],
    ['\t', ['1,234']],
    [';', ['1.234']],
    [';', ['1.234', '0,5']],
    [';', ['1,234', '0,5', '0.5']],
  ])('with %j, the first of %j is ambiguous', (delimiter, cells) => {
    expect(said(databank(table(delimiter, cells)))).toEqual([expect.stringMatching(/^2:.*ambiguous.*1.2340 .* 1234 /)]);
  });

  test.each(['0x10', '1e999', 'Infinity', '1.2.3', '12,34,5', '#DIV/0!', '5 BAR', '(5)', '-'])(
    '%s is refused',
    (cell) => {
      expect(databank(table(',', [cell])).diagnostics).toMatchObject([{ code: 'table-cell', line: 2 }]);
    },
  );
});

test.each([
  ['', /No row has the headings `name` and `type`/],
  ['name,type,Type\nP,C,D', /^1:11 Two columns/],
  ['name,type\nP,gauge', /^2:3 `gauge` cannot stand in the column `type`/],
  ['name,type\nP', /no type/],
  ['name,type\n,C', /no name/],
  ['name,type\n#REF!,C', /`#REF!`/],
  ['name,type,unit\nP\tC\tPSI', /^2:1 `P C PSI` cannot stand in the column `name`/],
  ['name,type\n207,C', /A name has a letter/],
  ['name,type,initial\nP,C,\u20135', /en dash/],
  ['name,type,initial\nP,C,14,7', /4 cells, but the header has 3/],
  ['name,type,initial,high\nP,C,14,7,\nQ,C,1,2', /5 cells/],
  ['name,type,initial\nV,D,2', /A discrete starts/],
  ['name,type,states\nV,D,OPEN', /two different words/],
  ['name,type,states\nV,D,OFF/ON', /ON first/],
  ['name,type,states\nP,C,OPEN/SHUT', /Only a discrete/],
  ['name,type,alarm high\nV,D,1', /Only a continuous/],
  ['name,type,low,high\nP,C,5,1', /low 5 is above the high 1/],
  ['name,type,role\nP,C,input', /`sensor`/],
  ['name,type,description\nP,C,x\n\nQ,C,"open\nR,C,y', /^4:1 A double quote/],
  ['name,type,description\nP,C,"open\nQ,C,"x"\nR,C,y', /^2:1 A double quote/],
  ['name,type,description\nP,C,"two\nlines"\n\nQ,X', /^5:3 /],
])('the databank %j is refused', (text, expected) => {
  const file = databank(text);
  expect([file.broken, ...said(file)]).toEqual([true, expect.stringMatching(expected)]);
});

test('a heading that is nearly a known one gets a warning, or an error if a verdict could depend on it', () => {
  const file = databank('name,type,Untis,intial,Alarm Lwo,status,notes,row\nP,C');
  expect(file.diagnostics.map(({ severity }) => severity)).toEqual(['error', 'error', 'warning']);
  expect(file.diagnostics.map(({ hint }) => /`(.*)`/.exec(hint)[1])).toEqual(['unit', 'initial', 'alarm low']);
});

test.each([
  [',The mains are off at the end', 1],
  ['R2 Mains off at the end', 1],
  ['The mains shall be off', 1],
  ['Thermal limits', 0],
  [',# Thermal limits', 0],
  [',-----', 0],
])('a requirement with one cell is not taken for a heading: %j', (row, errors) => {
  const file = parseRequirements({ file: 'requirements.csv', text: `id,text\nR1,It stays cool\n${row}` });
  expect(said(file)).toEqual(Array(errors).fill(expect.stringMatching(/^3:.*only one cell/)));
});

test('requirements are read as databanks are, and their ids must differ and suit a tag', () => {
  const text = 'Rules\nID;Text;Console\nhaz-04;"No leak;\never";LOX\n[PWR-01];Power\nHAZ-04;Again\nHAZ\u201305;Dash';
  const file = parseRequirements({ file: 'requirements.csv', text });
  expect(bare(file.requirements)).toEqual([
    { id: 'HAZ-04', text: 'No leak; ever', console: 'LOX' },
    { id: 'PWR-01', text: 'Power' },
  ]);
  expect(said(file)).toEqual([expect.stringMatching(/^6:1 .*line 3/), expect.stringMatching(/^7:1 .*en dash/)]);
});
