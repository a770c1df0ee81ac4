import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadProject } from '../../harness/project/load.ts';
import { runProgram } from '../../harness/run/run.ts';
import { eventually, rawClient, refusedAs, started, TANK } from './support.ts';

const FILL = { file: 'fill.goal' };

test('load, list, get and kill', async () => {
  const { instructor, crew } = await started();
  const loaded = await instructor.call('load', { plant: 'tank' });
  const { id } = loaded;
  expect(loaded).toEqual({
    id,
    name: 'TANK',
    file: null,
    commands: 0,
    owner: 'instructor',
    loadTime: expect.stringMatching(/^\d{4}-.*Z$/),
    health: 'stopped',
    time: 0,
    rate: 0,
  });
  expect(await crew.call('list', {})).toEqual([{ ...loaded, commands: null }]);
  await instructor.call('command', { id, text: 'fail GAUGE 4;' });
  expect(await instructor.call('command', { id, text: 'step;' })).toEqual({ time: 0.05 });
  expect(await instructor.call('get', { id, names: ['gauge', 'PUMP', 'ELAPSED'] })).toEqual({
    time: 0.05,
    values: {
      GAUGE: { value: 4, type: 'C', initialized: false, failed: true },
      PUMP: { value: false, type: 'D', initialized: true, failed: false },
      ELAPSED: { value: 0.05, type: 'C', initialized: true, failed: false },
    },
  });
  await expect(instructor.call('get', { id, names: ['GUAGE'] })).rejects.toMatchObject({
    data: { hint: 'Did you mean GAUGE?' },
  });
  await instructor.call('kill', { id });
  expect(await crew.call('list', {})).toEqual([]);
  await refusedAs('notFound', instructor.call('get', { id, names: [] }));
});

test('what cannot be loaded is refused with its diagnostics, and leaves nothing behind', async () => {
  const { instructor } = await started({ ...TANK, 'bad.goal': '\nTURN ON <PUMB>;' });
  await refusedAs('invalid', instructor.call('load', { file: 'bad.goal' }), /^bad.goal:2: .*PUMB/);
  await refusedAs('notFound', instructor.call('load', { plant: 'PAD' }));
  await refusedAs('badParameters', instructor.call('load', { plant: 'TANK', file: 'fill.goal' }), /either/);
  expect(await instructor.call('list', {})).toEqual([]);
});

test('a watch is answered, then gives the present values, then only changes, until unwatch', async () => {
  const { server, instructor } = await started();
  const { id } = await server.load({ plant: 'TANK' });
  const raw = await rawClient(server.port);
  await raw.call('connect', { user: 'a', host: 'b', token: server.tokens.crew });
  expect(await raw.call('watch', { id, names: ['pump', 'FLOW'] })).toEqual({ jsonrpc: '2.0', id: 1, result: {} });
  expect(await raw.next()).toEqual({
    jsonrpc: '2.0',
    method: 'change',
    params: { id, time: 0, values: { PUMP: false, FLOW: 2 } },
  });
  for (const text of ['step', 'set PUMP ON']) await instructor.call('command', { id, text });
  expect((await raw.next()).params).toEqual({ id, time: 0.05, values: { PUMP: true } });
  await raw.call('unwatch', { id, names: ['PUMP'] });
  for (const text of ['set PUMP OFF', 'set FLOW 3']) await instructor.call('command', { id, text });
  expect((await raw.next()).params.values).toEqual({ FLOW: 3 });
  await instructor.call('kill', { id });
  expect(await raw.next()).toMatchObject({ method: 'killed', params: { id } });
});

test('in real time it never runs ahead of the wall, and a command is answered once it has taken effect', async () => {
  const { server, instructor } = await started();
  const { id } = await server.load({ plant: 'TANK' });
  const tracker = instructor.tracker(id);
  await tracker.watch(['PUMP', 'ELAPSED']);
  const began = performance.now();
  await tracker.command('resume 1;');
  const { time } = await tracker.command('set PUMP ON;');
  expect([time > 0, tracker.values.get('PUMP')]).toEqual([true, true]);
  await eventually(() => expect(tracker.time).toBeGreaterThan(0.3));
  expect(tracker.time * 1000).toBeLessThanOrEqual(performance.now() - began);
  expect(await instructor.call('list', {})).toMatchObject([{ health: 'running', rate: 1 }]);
});

test('an injected failure scrubs the count, the crew sees it, and the saved test repeats it', async () => {
  const { root, server, instructor, crew } = await started();
  const { id } = await server.load(FILL);
  const seen = { status: undefined, failures: undefined };
  await crew.tracker(id).subscribe('status', (status) => (seen.status = status));
  await instructor.tracker(id).subscribe('truth', ({ failures }) => (seen.failures = failures));
  const menu = await instructor.call('scenarios', { id });
  expect(menu).toEqual([
    {
      file: 'fill.test.goal',
      program: 'SMOKE IN THE COUNT',
      description: 'A cigarette.',
      statements: [
        'FAIL <GAUGE> BY 0.25 GAL;',
        'CONCURRENTLY BEGIN SEQUENCE; WAIT UNTIL <CDT> IS T-0:05; FAIL <SMOKE> TO ON; END SEQUENCE;',
      ],
    },
  ]);
  await instructor.call('inject', { id, ...menu[0] });
  expect(seen.failures).toMatchObject([{ name: 'GAUGE', kind: 'bias', value: 0.25, actual: 0 }]);
  await instructor.call('command', { id, text: 'resume 1000' });
  await eventually(() =>
    expect(seen.status).toMatchObject({
      health: 'scrub',
      verdict: 'scrub',
      reason: 'Smoke (aft)',
      countdown: -5,
      holding: true,
      rate: 0,
    }),
  );
  await refusedAs('refused', instructor.call('command', { id, text: 'step' }), /ended/);

  const { file } = await instructor.call('save', { id });
  expect([file, (await instructor.call('save', { id })).file]).toEqual([
    'recordings/fill.test.goal',
    'recordings/fill-2.test.goal',
  ]);
  expect(readFileSync(join(root, file), 'utf8')).toBe((await instructor.call('record', { id })).text);
  const project = loadProject(root, { cache: false });
  expect(project.check().filter((found) => found.file.startsWith('recordings'))).toEqual([]);
  expect(await runProgram(project.prepare({ file }).program)).toMatchObject({
    verdict: 'scrub',
    passed: true,
    time: seen.status.time,
  });
});

test('a rewind takes back the values, the log, the verdict and the commands', async () => {
  const { server, instructor } = await started();
  const { id } = await server.load(FILL);
  const tracker = instructor.tracker(id);
  let [log, status] = [[], undefined];
  await tracker.subscribe(
    'log',
    ({ entries, reset }) => (log = [...(reset ? [] : log), ...entries.map(({ text }) => text)]),
  );
  await tracker.subscribe('status', (latest) => (status = latest));
  await tracker.watch(['FLOW']);
  await instructor.call('runTo', { id, countdown: -9 });
  await eventually(() => expect(status).toMatchObject({ time: 1, health: 'stopped' }));
  const { checkpoint } = await instructor.call('checkpoint', { id, label: 'full' });
  for (const text of ['PRINT TEXT(Later)', 'set FLOW 9', 'set LEVEL 60']) await tracker.command(text);
  expect([log, status.health]).toEqual([
    ['Filling', 'Truly 0 GAL', 'PRINT TEXT(Later)', 'Later', 'APPLY 9 TO <FLOW>', 'APPLY 60 TO <LEVEL>'],
    'hazard',
  ]);
  expect(await instructor.call('rewind', { id, checkpoint })).toEqual({ time: 1 });
  expect([log, status.health, status.rewinds, tracker.values.get('FLOW')]).toEqual([
    ['Filling', 'Truly 0 GAL'],
    'stopped',
    1,
    2,
  ]);
  expect((await instructor.call('record', { id })).text).not.toContain('MEANWHILE');
  await instructor.call('rewind', { id, checkpoint: 1 });
  expect([log, await instructor.call('checkpoints', { id })]).toMatchObject([[], [{ label: 'Loaded' }]]);
  await refusedAs('notFound', instructor.call('rewind', { id, checkpoint }));
});

test('breakpoints, and stepping by statement and by cycle', async () => {
  const { server, instructor } = await started();
  const { id } = await server.load(FILL);
  const tracker = instructor.tracker(id);
  let status, tasks;
  await tracker.subscribe('status', (latest) => (status = latest));
  await tracker.subscribe('tasks', (latest) => (tasks = latest.tasks));
  expect(tasks).toMatchObject([{ id: 0, status: 'waiting', chain: [{ at: { line: 8 } }] }]);
  expect(await instructor.call('source', { id, ...FILL })).toEqual({
    text: TANK['fill.goal'],
    lines: [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 15, 16, 17, 18],
  });
  await refusedAs('notFound', instructor.call('breakpoints', { id, set: [{ ...FILL, line: 13 }] }));
  await instructor.call('breakpoints', { id, set: [{ ...FILL, line: 9 }] });
  await tracker.command('resume 1000');
  await eventually(() =>
    expect(status).toMatchObject({ time: 0.5, health: 'stopped', pausedAt: { ...FILL, line: 9 } }),
  );
  expect(await instructor.call('inspect', { id })).toMatchObject({
    values: { PUMP: true },
    changed: ['PUMP', 'RUNNING'],
    files: ['fill.goal'],
  });
  const lines = [];
  for (let count = 0; count < 3; count++)
    lines.push([(await instructor.call('stepStatement', { id })).time > 0.5, status.pausedAt.line]);
  expect(lines).toEqual([
    [false, 10],
    [false, 11],
    [true, 6],
  ]);
  expect(tasks.find((task) => task.status === 'running').chain[0].text).toBe('TURN OFF <PUMP>');
  const { time } = status;
  expect([await tracker.command('step'), status.pausedAt]).toEqual([{ time }, null]);
});

test('the catalog, the description and the drawing', async () => {
  const { server, instructor, crew } = await started({ ...TANK, 'Tank.svg': '<svg/>' });
  const { id } = await server.load(FILL);
  const { plants, programs } = await instructor.call('catalog', {});
  expect([plants, programs.map(({ program }) => program)]).toEqual([
    ['TANK'],
    ['FILL', 'SMOKE IN THE COUNT', 'ANOTHER PROCEDURE'],
  ]);
  const { variables, ...rest } = await instructor.call('describe', { id });
  expect(rest).toEqual({ plant: 'TANK', cycle: 0.05, file: 'fill.goal', controllers: [] });
  expect(variables).toContainEqual({
    name: 'PUMP',
    type: 'D',
    role: 'command',
    description: 'Fill pump',
    computed: false,
    settable: true,
    modes: [{ words: 'stuck', kind: 'stuck', amount: { low: 0, high: 1 } }],
  });
  expect(await crew.call('drawing', { id })).toEqual({ svg: '<svg/>' });
  await refusedAs('refused', instructor.call('report', { id }), /No controller/);
});

test('the STS-68 failure, injected into the running countdown, is repeated by the record', async () => {
  const { root, server, instructor, crew } = await started({}, { root: join(import.meta.dirname, '../..') });
  const { id } = await server.load({ file: 'procedures/countdown.test.goal' });
  const tracker = instructor.tracker(id);
  let status;
  await tracker.subscribe('status', (latest) => (status = latest));
  await instructor.call('runTo', { id, countdown: -31 });
  await eventually(() => expect(status.prompts).toMatchObject([{ step: 'WEATHER', console: 'WEATHER' }]));
  expect(status).toMatchObject({ health: 'stopped', countdown: -540, hold: { resumable: false } });
  for (let console = 0; console < 10; console++) await crew.call('command', { id, text: 'yes' });
  await instructor.call('runTo', { id, countdown: -31 });
  await eventually(() => expect(status).toMatchObject({ health: 'stopped', countdown: -31 }));
  await tracker.command('resume 1');
  await instructor.call('inject', {
    id,
    ...(await instructor.call('scenarios', { id })).find(({ program }) => program.startsWith('STS-68')),
  });
  await instructor.call('runTo', { id, countdown: 0 });
  await eventually(() =>
    expect(status).toMatchObject({ reason: expect.stringMatching(/turbine temperature/), runningTo: null }),
  );
  await tracker.command('stop');
  const { text } = await instructor.call('record', { id });
  const replay = await runProgram(
    loadProject(root, { cache: false }).prepare({ text, file: 'saved.test.goal' }).program,
  );
  expect(replay).toMatchObject({ verdict: 'scrub', passed: true, time: status.time, countdown: status.countdown });
});
