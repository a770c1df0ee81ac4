import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { LIMITS } from '../../harness/apps/live/limits.ts';
import { folderOf } from '../support/project.ts';
import { connect, started, TANK } from './support.ts';

const HOME = join(import.meta.dirname, '../..');
const GOAL = join(HOME, 'dist/cli/main.js');
const page = readFileSync(join(HOME, 'docs/live.md'), 'utf8');
const block = (kind) => new RegExp(`^\`\`\`${kind}\\n(.*?)^\`\`\`$`, 'ms').exec(page)[1];
const REGULATOR = Object.fromEntries(
  ['models/regulator.model', 'procedures/regulator.test.goal'].map((file) => [file, readFileSync(join(HOME, file))]),
);

function launch(args, env = {}, cwd = HOME) {
  const child = spawn(process.execPath, args, { cwd, env: { PATH: process.env.PATH, ...env } });
  onTestFinished(() => void child.kill());
  return child;
}

async function node(args, input = '', env = {}) {
  const child = launch(args, env);
  child.stdin.on('error', () => {}).end(input);
  const [out, err, [status]] = await Promise.all([
    child.stdout.toArray(),
    child.stderr.toArray(),
    once(child, 'close'),
  ]);
  return { status, out: out.join(''), err: err.join('') };
}

test('goal serve --json says where it is, loads what it is given, and ends on a signal', async () => {
  const args = /^goal (.*)/.exec(block('sh'))[1].split(' ');
  const child = launch(
    [GOAL, ...args, '--json', '--port', '0', '--web-port', '0'],
    { GOAL_CREW_TOKEN: 'class' },
    folderOf(REGULATOR),
  );
  const first = JSON.parse((await once(createInterface({ input: child.stdout }), 'line'))[0]);
  expect(first).toEqual({
    port: expect.any(Number),
    url: expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+\/$/),
    tokens: { instructor: expect.stringMatching(/^[\da-f]{32}$/), crew: 'class' },
  });
  const crew = await connect({ port: first.port, token: 'class' });
  onTestFinished(() => crew.close());
  expect(await crew.call('list', {})).toMatchObject([{ name: 'DBANK', file: null }]);
  child.kill('SIGTERM');
  expect(await once(child, 'close')).toEqual([0, null]);
});

test('goal serve refuses a port in use, a program with errors and one token for both roles', async () => {
  const { root, server } = await started({ ...TANK, 'bad.goal': 'TURN ON <PUMB>;' });
  const serve = (args, env?) => node([GOAL, 'serve', '-p', root, '--web-port', '0', ...args], '', env);
  expect(await serve(['--port', `${server.port}`])).toMatchObject({
    status: 2,
    err: expect.stringContaining('is in use'),
  });
  expect(await serve(['--port', '0', '--load', 'bad.goal'])).toMatchObject({
    status: 2,
    out: expect.stringContaining('PUMB'),
  });
  expect(await serve(['--port', '0'], { GOAL_CREW_TOKEN: 'a', GOAL_INSTRUCTOR_TOKEN: 'a' })).toMatchObject({
    status: 2,
  });
});

test("the page's session with goal attach, whose saved test passes under goal run", async () => {
  const { root, server } = await started(REGULATOR);
  const lines = block('text session').split(/(?<=\n)/);
  const isTyped = (line) => /^goal( \d+)?> /.test(line);
  const script = lines.filter(isTyped).map((line) => line.replace(/^.*?> /, ''));
  const session = await node([GOAL, 'attach', '--port', `${server.port}`, '--user', 'you'], script.join(''), {
    GOAL_INSTRUCTOR_TOKEN: server.tokens.instructor,
  });
  expect(session).toEqual({ status: 0, err: '', out: lines.filter((line) => !isTyped(line)).join('') });
  const file = 'procedures/recordings/sag.test.goal';
  expect(readFileSync(join(root, file), 'utf8')).toBe(block('goal'));
  const run = await node([GOAL, 'run', '-p', root, file, '--json']);
  expect(JSON.parse(run.out)).toMatchObject({ verdict: 'go', passed: true, time: 3, values: { POWER: 24 } });
});

test('goal attach stops a script at a refusal, and says why it cannot connect', async () => {
  const { server, instructor } = await started();
  const { id } = await server.load({ plant: 'TANK' });
  const attach = (token, script?) => node([GOAL, 'attach', '--port', `${server.port}`, '--token', token], script);
  expect(await attach(server.tokens.crew, 'watch VENT\nset VENT OPEN\nstep\nset PUMP ON\n')).toMatchObject({
    status: 1,
    out: '0:00  VENT = CLOSED\n0:00  VENT = OPEN\nat 0:00\nerror: Only the instructor may step the simulation.\n',
  });
  expect((await instructor.call('get', { id, names: ['PUMP'] })).values.PUMP.value).toBe(false);
  expect(await attach('wrong')).toMatchObject({ status: 2, err: expect.stringContaining('The token is wrong') });
});

test("the page's example of the client library", async () => {
  const { server } = await started(REGULATOR);
  const env = { PORT: `${server.port}`, GOAL_INSTRUCTOR_TOKEN: server.tokens.instructor };
  expect(await node(['--input-type=module'], block('js'), env)).toEqual({
    status: 0,
    err: '',
    out: block('text output'),
  });
});

test('the page states every limit', () => {
  const stated = [...page.split('## Limits')[1].matchAll(/^\|[^|]+\| ([\d,]+) +\|/gm)].map(([, most]) =>
    Number(most.replaceAll(',', '')),
  );
  expect(stated.toSorted()).toEqual([...Object.values(LIMITS), 1_000_000].toSorted());
});

test('two servers with --port 0 stand side by side', async () => {
  const args = [GOAL, 'serve', '-p', folderOf(TANK), '--json', '--port', '0'];
  const urlOf = async ({ stdout }) => JSON.parse((await once(createInterface({ input: stdout }), 'line'))[0]).url;
  expect(new Set(await Promise.all([launch(args), launch(args)].map(urlOf))).size).toBe(2);
});
