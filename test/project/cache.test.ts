import fc from 'fast-check';
import { existsSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { wirePlant } from '../../harness/model/check/check.ts';
import { checkSegments } from '../../harness/model/check/segments.ts';
import { lowerSection } from '../../harness/model/lower/section.ts';
import { compilePlant } from '../../harness/model/compile.ts';
import { buildId } from '../../harness/project/cache/build-id.ts';
import { DiskCache } from '../../harness/project/cache/disk-cache.ts';
import { treeCodec } from '../../harness/project/cache/tree-codec.ts';
import { loadProject } from '../../harness/project/load.ts';
import { parseGoal } from '../../harness/goal/syntax/parse.ts';
import { parseModel } from '../../harness/model/syntax/parse.ts';
import { times } from '../support/text.ts';
import { folderOf, runGoal } from '../support/project.ts';

vi.mock('../../harness/goal/syntax/parse.ts', { spy: true });
vi.mock('../../harness/model/syntax/parse.ts', { spy: true });
vi.mock('../../harness/model/check/check.ts', { spy: true });
vi.mock('../../harness/model/check/segments.ts', { spy: true });
vi.mock('../../harness/model/lower/section.ts', { spy: true });
vi.mock('../../harness/model/compile.ts', { spy: true });
vi.mock('../../harness/project/cache/build-id.ts', { spy: true });
beforeEach(() => void vi.clearAllMocks());

const PADDING = `$ ${'A plant this small would not be cached. '.repeat(250)} $`;
const tank = (rate) =>
  `DATABANK RIG;\n:SYS TANK;\n:INIT C LEVEL /0/ GAL;\n:CMOD (0.1); INTGRL(LEVEL, ${rate} * GAIN);\n:SYSEND;\n${PADDING}`;
const FILES = {
  'tank.model': tank(1),
  'lamp.model': 'DATABANK RIG;\n:SYS LAMP;\n:DMOD;\nLIT(0.07, 0.07) = ON;\n:SYSEND;',
  'rig.csv': 'name,type,initial,states,low,high,description\nGAIN,C,1,,0,9,Gain\nLIT,D,,LIT/DARK,,,\n',
  'case.goal': 'WAIT 10 SEC;',
};

const run = async (folder, options?) => {
  const { values, diagnostics } = await runGoal(loadProject(folder), undefined, options);
  return { level: +values.LEVEL.toFixed(6), lit: values.LIT, diagnostics };
};
const work = () => [parseModel, wirePlant, compilePlant].map((step) => step.mock.calls.length);
const entriesOf = (folder) => readdirSync(join(folder, '.goal/cache')).map((name) => join(folder, '.goal/cache', name));

describe('a warm load', () => {
  test('parses, checks and compiles no model, and gives the same result, warnings included', async () => {
    const folder = folderOf(FILES);
    const cold = await run(folder);
    expect(cold).toMatchObject({ level: 10, lit: true, diagnostics: [{ severity: 'warning', file: 'lamp.model' }] });
    expect(work()).toEqual([2, 1, 1]);
    writeFileSync(join(folder, 'case.goal'), 'WAIT 10000 MSEC;');
    expect(await run(folder)).toEqual(cold);
    expect(loadProject(folder).check()).toEqual(cold.diagnostics);
    expect(work()).toEqual([2, 1, 1]);
    expect(readFileSync(join(folder, '.goal/.gitignore'), 'utf8')).toBe('*\n');
  });

  test('has all that the names had', () => {
    const folder = folderOf(FILES);
    const [cold, warm] = [0, 1].map(() => loadProject(folder).plant().names);
    expect(wirePlant).toHaveBeenCalledOnce();
    expect(warm).toEqual(cold);
  });
});

test('after an edit, on disk or in a copy, only that model is parsed', async () => {
  const folder = folderOf(FILES);
  const cold = await run(folder);
  writeFileSync(join(folder, 'tank.model'), tank(2));
  expect(await run(folder)).toEqual({ ...cold, level: 20 });
  expect(work()).toEqual([3, 2, 2]);

  const entries = entriesOf(folder);
  expect((await runGoal(loadProject(folder).with({ 'tank.model': tank(3) }))).values.LEVEL).toBeCloseTo(30);
  expect(work()).toEqual([4, 3, 3]);
  expect(entriesOf(folder)).toEqual(entries);
});

describe('in a plant of many files', () => {
  const stage = (number, rate = '1', more = '') =>
    `DATABANK RIG; :SYS S${number}; :INIT C X${number} /0/; ${more}
     :CMOD (0.1); INTGRL(X${number}, ${rate});\n${`XXA = X${number};\n`.repeat(120)}:SYSEND;`;
  const many = {
    ...Object.fromEntries(Array.from({ length: 100 }, (_, number) => [`s${number}.model`, stage(number)])),
    'case.goal': 'WAIT 10 SEC;',
  };

  test('an edit costs the check and the forms of one section, even if it renumbers every variable', async () => {
    const folder = folderOf(many);
    await runGoal(loadProject(folder));
    expect(lowerSection.mock.calls.length).toBeGreaterThan(3);
    vi.clearAllMocks();
    writeFileSync(join(folder, 's7.model'), stage(7, 'A + X99', ':INIT C A /2/;'));
    const { values } = await runGoal(loadProject(folder));
    expect([parseModel, checkSegments, lowerSection].map((step) => step.mock.calls.length)).toEqual([1, 1, 1]);
    expect(values.X7).toBeCloseTo(20 + 49.5);
    expect(values).toEqual((await runGoal(loadProject(folder, { cache: false }))).values);
  });

  test('what is wrong is found in a file that was not edited', async () => {
    const folder = folderOf({ ...many, 's90.model': stage(90, 'A'), 's7.model': stage(7, '1', ':INIT C A /2/;') });
    expect(loadProject(folder).check()).toEqual([]);
    for (const [declaration, code] of [
      ['', 'undeclared-name'],
      [':INIT D A /ON/;', 'mixed-types'],
    ]) {
      writeFileSync(join(folder, 's7.model'), stage(7, '1', declaration));
      expect(loadProject(folder).check()).toMatchObject([{ file: 's90.model', code }]);
    }
  });
});

test('the size of a key does not grow with the arguments of copies', () => {
  const folder = folderOf({
    'p.model': `DATABANK RIG; :SYS MAIN; :INIT C Q /0/; ${times(6000, (copy) => `:SUBSYS OUTER AS K${copy}(Q);`)} :SYSEND;
      :SYS OUTER(A); :SUBSYS WIDE AS W(${times(100, () => 'A', ',')}); :SYSEND;
      :SYS WIDE(${times(100, (parameter) => `P${parameter}`, ',')}); :SYSEND;`,
  });
  const read = vi.spyOn(DiskCache.prototype, 'read');
  expect(loadProject(folder).check()).toEqual([]);
  const keys = read.mock.calls.map(([key]) => JSON.stringify(key)).filter((key) => key.includes('wiring'));
  read.mockRestore();
  expect(keys.length).toBeGreaterThan(1);
  expect(Math.max(...keys.map(({ length }) => length))).toBeLessThan(200);
});

test('a long procedure is parsed once, until it is edited', async () => {
  const folder = folderOf({ ...FILES, 'case.goal': 'PERFORM PROGRAM (LONG);', 'long.goal': `WAIT 3 SEC; ${PADDING}` });
  const levels = [(await run(folder)).level, (await run(folder)).level];
  writeFileSync(join(folder, 'long.goal'), `WAIT 4 SEC; ${PADDING}`);
  expect([...levels, (await run(folder)).level]).toEqual([3, 3, 4]);
  expect(parseGoal.mock.calls.filter(([{ file }]) => file === 'long.goal')).toHaveLength(2);
});

test('a tree comes back as it was stored', () => {
  const { encode, decode } = treeCodec();
  const key = fc.oneof(fc.constantFrom('kind', 'type', 'at', '"}; throw 1; //'), fc.string());
  const numbers = fc.constantFrom(0, -0, -1, 0.5, 2 ** 28 - 1, 2 ** 28, 2 ** 32, NaN, Infinity);
  const small = fc.constantFrom(1, 0, -0, 255, 256, 65535, 65536, 1.5, -1, undefined);
  const place = fc.record(
    { file: fc.string(), line: small, column: small, length: small, more: small },
    { requiredKeys: ['file', 'line'], noNullPrototype: true },
  );
  const data = fc.anything({
    key: key.filter((name) => name !== '__proto__'),
    values: [place.map((at) => ({ at })), numbers, fc.string(), fc.boolean(), fc.constantFrom(null, undefined)],
  });
  fc.assert(
    fc.property(data, (tree) => void expect(decode(encode(tree))).toStrictEqual(tree)),
    { seed: 1, numRuns: 300 },
  );
});

describe('nothing stale is used after', () => {
  test.each([
    ['an edit of a model', 'tank.model', tank(2), 20],
    ['an edit of the databank', 'rig.csv', FILES['rig.csv'].replace('C,1', 'C,3'), 30],
    ['a new model', 'more.model', 'DATABANK RIG;\n:SYS MORE;\n:BMOD;\nGAIN = 4;\n:SYSEND;', 40],
  ])('%s, even with the old size and date', async (_, file, text, level) => {
    const folder = folderOf(FILES);
    await run(folder);
    const { mtime } = statSync(join(folder, 'tank.model'));
    writeFileSync(join(folder, file), text);
    utimesSync(join(folder, file), mtime, mtime);
    expect(await run(folder)).toMatchObject({ level });
  });

  test('a change of options, or of the harness', async () => {
    const folder = folderOf(FILES);
    for (const options of [{}, { refinement: 2 }, { without: ['sleep'] }, {}]) await run(folder, options);
    expect(compilePlant).toHaveBeenCalledTimes(3);
    await buildId.withImplementation(
      () => 'another build',
      () => run(folder),
    );
    expect(compilePlant).toHaveBeenCalledTimes(4);
  });

  test.each([
    ['cut short', (bytes) => bytes.subarray(0, bytes.length / 2)],
    ['emptied', () => ''],
    ['changed by one bit', (bytes) => bytes.with(-9, bytes.at(-9) ^ 1)],
    ['swapped', (_, next) => next],
  ])('its entries are %s, and they are made again', async (_, damage) => {
    const folder = folderOf(FILES);
    const cold = await run(folder);
    const contents = entriesOf(folder).map((entry) => readFileSync(entry));
    entriesOf(folder).forEach((entry, i) => writeFileSync(entry, damage(contents[i], contents.at(i - 1))));
    expect([await run(folder), await run(folder)]).toEqual([cold, cold]);
    expect(work()).toEqual([4, 2, 2]);
  });
});

describe('the folder', () => {
  test('need not be writable', async () => {
    expect(await run(folderOf({ ...FILES, '.goal': 'a file is in the way' }))).toMatchObject({ level: 10 });
  });

  test('is not made for a tiny plant, or when the cache is off', async () => {
    const [tiny, off] = [folderOf({ ...FILES, 'tank.model': tank(1).replace(PADDING, '') }), folderOf(FILES)];
    await run(tiny);
    await runGoal(loadProject(off, { cache: false }));
    expect([tiny, off].map((folder) => existsSync(join(folder, '.goal')))).toEqual([false, false]);
  });

  test('keeps within its bound, dropping what was used longest ago and nothing of anyone else', () => {
    const folder = folderOf({ '.goal/cache/notes.txt': '' });
    const bytes = new Uint8Array(968);
    for (let key = 0; key < 50; key++) {
      const cache = new DiskCache(folder, 10_000);
      for (const entry of entriesOf(folder)) utimesSync(entry, 0, statSync(entry).mtimeMs / 1000 - 10);
      cache.read(0);
      cache.write(key, bytes);
      expect(entriesOf(folder).reduce((sum, entry) => sum + statSync(entry).size, 0)).toBeLessThanOrEqual(10_000);
    }
    expect([0, 1, 49].map((key) => new DiskCache(folder).read(key) !== undefined)).toEqual([true, false, true]);
    expect(existsSync(join(folder, '.goal/cache/notes.txt'))).toBe(true);
  });
});
