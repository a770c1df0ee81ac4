import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { strFromU8, unzipSync } from 'fflate';
import { SaxesParser } from 'saxes';
import { expect, test } from 'vitest';
import { csvOf, workbookOf } from '../../harness/formats/table/write.ts';
import { worksheetsOf } from '../../harness/formats/workbook/workbook.ts';
import { formatPage } from '../../harness/report/readiness/page/page.ts';
import { reviewFilesOf } from '../../harness/report/safety/files.ts';
import { readinessOf, STAND } from '../nightly/support.ts';
import { goal, goalJson } from '../support/cli.ts';
import { folderOf } from '../support/project.ts';
import { bake, BOTH, OVEN, reviewed } from './support.ts';

const FILES = { 'oven.model': OVEN, 'bake.test.goal': bake(BOTH) };
const CAMPAIGN = ['campaign', 'bake.test.goal', '--workers', '1'];

/** It throws unless the XML is well formed. */
function elementsOf(xml) {
  const names = new Set();
  const parser = new SaxesParser();
  parser.on('opentag', ({ name }) => names.add(name));
  parser.write(xml).close();
  return [...names];
}

test('goal campaign writes the files, and its JSON has the review', async () => {
  const folder = folderOf(FILES);
  const read = (file) => readFileSync(join(folder, 'out', file));
  const result = await goalJson(folder, ...CAMPAIGN, '--fmea', 'out/a.XLSX', '--fault-tree', 'out/a.xml');
  expect(result).toMatchObject({ status: 1, version: 1, review: { trees: [{ tags: ['HAZ-HOT'] }] } });
  expect(readdirSync(join(folder, 'out'))).toEqual(['a.XLSX', 'a.svg', 'a.xml']);
  expect(worksheetsOf(read('a.XLSX')).map(({ name }) => name)).toEqual(['FMEA', 'Hazards', 'Importance', 'Basis']);
  expect(elementsOf(String(read('a.xml')))).toContain('define-fault-tree');
  expect(String(read('a.svg'))).toContain('Probability in a run: 1.5e-4');

  const again = await goal(folder, ...CAMPAIGN, '--fmea', 'out/a.csv', '--fault-tree', 'out/a.xml');
  expect(again.stdout).toContain('Wrote out/a.csv, out/a.xml, out/a.svg.');
  const rows = parse(read('a.csv'), { bom: true, columns: true });
  expect(rows.map((row) => row['Worst effect alone']).join(' ')).toBe('hazard hazard go go go go');
});

test.each([
  [['--fmea', 'a.ods'], 'Give the file the ending .csv or .xlsx.'],
  [['--fault-tree', 'a.png'], 'Give the file the ending .xml or .svg.'],
  [['--fmea', 'oven.xlsx'], "oven.xlsx is the name of one of the project's tables."],
  [['--fmea', 'oven.model/a.csv'], 'Cannot write'],
  [['--fmea', 'folder.csv'], 'folder.csv is a folder.'],
  [['--fault-tree', 'layout.xml'], 'would replace layout.svg, which is some other picture.'],
])('%s is refused before anything runs', async (options, message) => {
  const folder = folderOf({ ...FILES, 'layout.svg': '<svg/>', 'folder.csv/note.txt': '' });
  const { status, stdout, stderr } = await goal(folder, ...CAMPAIGN, ...options);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toContain(message);
  expect(readFileSync(join(folder, 'layout.svg'), 'utf8')).toBe('<svg/>');
  expect(existsSync(join(folder, 'layout.xml'))).toBe(false);
});

test('no text becomes a formula, and numbers stay numbers', async () => {
  const texts = ['=1+1', '+1', '-1', '@SUM(A1)', ' =1+1', '\t=1+1'];
  const rows = [...texts, 'a,"b"\n=1+1', '20 °C', -1.5].map((cell) => [cell]);
  const sheet = { name: 'A', columns: [{ title: 'Text', width: 9 }], rows };
  expect(parse(csvOf(sheet), { bom: true }).flat()).toEqual([
    'Text',
    ...texts.map((text) => `'${text}`),
    'a,"b"\n=1+1',
    '20 °C',
    '-1.5',
  ]);
  const parts = unzipSync(await workbookOf([{ ...sheet, rows: [...rows, ['\u0001<&']] }]));
  const cells = strFromU8(parts['xl/worksheets/sheet1.xml']);
  expect(elementsOf(cells)).not.toContain('f');
  expect(cells.match(/t="s"/g)).toHaveLength(rows.length + 1);
  expect(cells).toContain('<v>-1.5</v>');
  expect(elementsOf(strFromU8(parts['xl/sharedStrings.xml']))).toEqual(['sst', 'si', 't']);
});

test("users' text stays text in the Open-PSA file and the drawing", async () => {
  const campaign = await reviewed(bake(`${BOTH}\nACCEPT <RELAY> FOR [HAZ-HOT] TEXT(<b>"A" & ]]> B</b>);`));
  for (const { contents } of reviewFilesOf([campaign])[0].filter(({ path }) => path.includes('fault-tree'))) {
    expect(contents()).toContain('&lt;b&gt;&quot;A&quot; &amp; ]]&gt;');
    expect(elementsOf(contents())).not.toContain('b');
  }
});

test('the page links to files of its own for each campaign, however alike their names', async () => {
  const readiness = await readinessOf(STAND);
  const [campaign] = readiness.campaigns;
  const campaigns = ['../A B', 'a.b', 'ПЕЧЬ'].map((program) => ({
    ...campaign,
    review: { ...campaign.review, program },
  }));
  const paths = reviewFilesOf(campaigns).flatMap((files) => files.map(({ path }) => path));
  expect(paths.filter((path) => path.endsWith('.csv'))).toEqual(
    ['a-b', 'a-b-2', '_'].map((stem) => `safety/${stem}-fmea.csv`),
  );
  const page = formatPage({ ...readiness, campaigns });
  for (const path of paths) expect(page).toContain(`href="${path}"`);
  for (const text of [
    'Probability in a run: not known',
    'of the plan decided',
    'no proof',
    'With others: hazard [HAZ-1]',
  ])
    expect(page).toContain(text);
});
