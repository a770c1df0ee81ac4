// The built command, in processes of its own.
import { chmodSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { model, PAST, program, projectWith } from '../limits/inputs.ts';
import { times } from '../support/text.ts';
import { BUILT_GOAL, execute } from '../support/process.ts';
import { folderOf } from '../support/project.ts';

const run = (folder, megabytes, ...flags) =>
  execute(folder, [process.execPath, `--max-old-space-size=${megabytes}`, BUILT_GOAL, 'run', 't.goal', ...flags]);

test.each(PAST)('%s: past the limit, it is refused under a heap of 1 GB', async (_, files, place, words) => {
  const { status, output } = await run(folderOf(projectWith(files())), 1024);
  expect(output).toMatch(new RegExp(`${words}.*\n  --> ${place}:`));
  expect(status).toBe(2);
});

// A tenth of the heap and of the input shows the same as the whole, in a tenth of the time.
const SMALL_HEAP = 100;
const loops = (count) =>
  times(count, (i) => `:INIT C V${i} /0/;`) + times(count, (i) => `:CMOD; INTGRL(V${i}, A - V${i});`);
const template = `:SYS W(); :INIT C V /0/; :INIT C Z /0/; :BMOD; V = 1${'+Z'.repeat(9000)}; :SYSEND;`;

test.each([
  ['model', 'p.model', () => model(loops(100_000))],
  [
    'set of copies',
    'p.model',
    () =>
      model(
        times(10_000, (i) => `:SUBSYS W AS W${i};`),
        template,
      ),
  ],
  ['procedure', 't.goal', () => program(times(200_000, () => 'VERIFY <A> IS BETWEEN 0 AND 2;'))],
  ['databank', 'p.csv', () => ({ 'p.csv': `name,type\n${times(600_000, (i) => `V${i},C`)}` })],
])('a %s that is within the limits but not the heap is refused', async (_, file, files) => {
  const { status, stdout, output } = await run(folderOf(projectWith(files())), SMALL_HEAP, '--json');
  expect(status, output).toBe(2);
  const message = expect.stringContaining(`${SMALL_HEAP} MB`);
  expect(JSON.parse(stdout).diagnostics).toMatchObject([{ code: 'out-of-memory', file, message }]);
});

test('the library refuses such a project with no V8 flag, and then loads others however much garbage is left', async () => {
  const verifying = (count) => folderOf(projectWith(program(times(count, () => 'VERIFY <A> IS BETWEEN 0 AND 2;'))));
  const script = `
    import { runInNewContext } from 'node:vm';
    import { loadProject } from '${new URL('../../dist/index.js', import.meta.url)}';
    const [large, small] = process.argv.slice(1);
    const check = (folder) => {
      try {
        return loadProject(folder).check().length;
      } catch (error) {
        return error.diagnostic.code;
      }
    };
    console.log(...[large, small, small, small, small, large].map(check), runInNewContext('typeof gc'));`;
  const node = [process.execPath, `--max-old-space-size=${2 * SMALL_HEAP}`, '--input-type=module', '-e', script];
  const { output } = await execute(folderOf({}), [...node, verifying(400_000), verifying(20_000)]);
  expect(output.trim()).toBe('out-of-memory 0 0 0 0 out-of-memory undefined');
});

test('millions of line ends and of odd characters take little room', async () => {
  const text = model(`$${'\x93\r\n'.repeat(2e6)}$ :BMOD; X = N;`)['p.model'];
  const { output } = await run(folderOf(projectWith({ 'p.model': Buffer.from(text, 'latin1') })), SMALL_HEAP);
  expect(output).toContain('2000002 | $ :BMOD; X = N;');
});

const COMMAND = [process.execPath, BUILT_GOAL, 'run', 't.goal', '--json'];
const worthCaching = () => folderOf(projectWith(model(loops(500))));

test('runs at once, with no cache or a damaged one, all give one result', async () => {
  const folder = worthCaching();
  const values = async (...flags) => JSON.parse((await execute(folder, [...COMMAND, ...flags])).stdout).values;
  const expected = await values('--no-cache');
  expect(expected.V499).toBeCloseTo(1 - Math.exp(-1), 1);
  expect(await Promise.all([values(), values(), values()])).toEqual([expected, expected, expected]);
  const entries = readdirSync(join(folder, '.goal/cache'));
  expect(entries.length).toBeGreaterThan(0);
  for (const entry of entries) writeFileSync(join(folder, '.goal/cache', entry), 'damaged');
  expect(await Promise.all([values(), values()])).toEqual([expected, expected]);
});

test('a project in a read-only folder runs', async ({ skip }) => {
  const folder = worthCaching();
  // Nothing is read-only to root.
  const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  const version = await execute('/', [process.execPath, BUILT_GOAL, '--version'], user).catch(() => undefined);
  skip(version?.status !== 0, 'only root can read this checkout');
  chmodSync(folder, 0o555);
  const { status, output } = await execute(folder, COMMAND, user).finally(() => chmodSync(folder, 0o755));
  expect(status, output).toBe(0);
  expect(readdirSync(folder)).not.toContain('.goal');
});
