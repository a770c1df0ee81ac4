import { once } from 'node:events';
import { readdirSync, symlinkSync } from 'node:fs';
import { request as httpRequest } from 'node:http';
import { connect as connectSocket } from 'node:net';
import { join, relative } from 'node:path';
import { createInterface } from 'node:readline';
import { describe, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { folderOf } from '../support/project.ts';
import { connect, ERROR_CODES, eventually, rawClient, refusedAs, request, started, TANK } from '../live/support.ts';

/** Always to the test's own server; `headers` only say what a browser would. */
async function fetchRaw(url, path, headers = {}, method = 'GET') {
  const [response] = await once(httpRequest(url, { path, headers, method, agent: false }).end(), 'response');
  return {
    status: response.statusCode,
    headers: response.headers,
    body: Buffer.concat(await response.toArray()).toString(),
  };
}

async function webSocket(url, options = {}) {
  const socket = new WebSocket(url.replace('http', 'ws'), options);
  await once(socket, 'open');
  onTestFinished(() => socket.terminate());
  const send = async (text) => (socket.send(text), JSON.parse((await once(socket, 'message'))[0]));
  return { socket, send };
}

describe('getting in', () => {
  test('it listens on loopback, with tokens that differ', async () => {
    const [{ server }, other] = [await started(), await started()];
    expect([server.address, new URL(server.url).hostname]).toEqual(['127.0.0.1', '127.0.0.1']);
    expect(new Set([...Object.values(server.tokens), ...Object.values(other.server.tokens)]).size).toBe(4);
  });

  test('an empty list stands for no parameters', async () => {
    const { server } = await started();
    const raw = await rawClient(server.port);
    await raw.call('connect', { user: 'a', host: 'b', token: server.tokens.crew });
    expect((await raw.call('list', [])).result).toEqual([]);
  });

  test('nothing is answered before connect, and wrong tokens end the connection', async () => {
    const { server } = await started();
    await refusedAs('unauthorized', connect({ port: server.port, token: `${server.tokens.crew}x` }));
    const raw = await rawClient(server.port);
    for (const method of ['list', 'load', 'nonsense'])
      expect((await raw.call(method, { plant: 'TANK' })).error.code).toBe(ERROR_CODES.unauthorized);
    for (const token of ['', 'a', 'b', 'c', 'd'])
      expect((await raw.call('connect', { user: 'a', host: 'b', token })).error.code).toBe(ERROR_CODES.unauthorized);
    expect(await raw.next()).toBeUndefined();
  });

  test('a page of another origin and a foreign Host are refused', async () => {
    const { server } = await started(TANK, { allowHosts: ['pad.example'] });
    const { url, tokens } = server;
    const { origin, port } = new URL(url);
    const own = await webSocket(url, { origin });
    expect((await own.send(request('connect', { user: 'a', host: 'b', token: tokens.crew }))).result).toEqual({
      role: 'crew',
    });
    for (const other of ['http://other.example', 'null', 'http://127.0.0.1:1', `${origin}.other.example`]) {
      await expect(webSocket(url, { origin: other })).rejects.toThrow('403');
      expect((await fetchRaw(url, '/apps/live/protocol.js', { origin: other })).status).toBe(403);
    }
    const rebound = { host: `other.example:${port}`, origin: `http://other.example:${port}` };
    await expect(webSocket(url, { headers: rebound })).rejects.toThrow('403');
    const statusAs = async (host) =>
      (await fetchRaw(url, '/apps/live/protocol.js', { host: `${host}:${port}` })).status;
    expect(
      await Promise.all(['other.example', 'localhost.other.example', 'localhost', 'pad.example'].map(statusAs)),
    ).toEqual([403, 403, 200, 200]);
  });

  test('what a page posts to the port of the SimAPI is not obeyed', async () => {
    const { server, instructor } = await started();
    const { id } = await server.load({ plant: 'TANK' });
    const body = `\n${request('connect', { token: server.tokens.instructor })}\n${request('kill', { id })}\n`;
    const [response] = await once(
      httpRequest({ host: '127.0.0.1', port: server.port, method: 'POST', agent: false }).end(body),
      'response',
    );
    expect([response.statusCode, (await instructor.call('list', {})).length]).toEqual([400, 1]);
  });

  test("only the console's own files are served, under a strict policy", async () => {
    const { url } = (await started()).server;
    const { status, headers } = await fetchRaw(url, '/uplot/uPlot.esm.js');
    expect([status, headers['content-type']]).toEqual([200, 'text/javascript; charset=utf-8']);
    expect(headers['content-security-policy']).toMatch(
      /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'$/,
    );
    expect(headers['content-security-policy']).not.toMatch(/unsafe|\*/);
    for (const path of [
      '/../package.json',
      '/apps/console/../../cli/main.js',
      '/apps/console/%2e%2e/cli/main.js',
      '/apps/console/..\\cli\\main.js',
      '/apps/live/server/serve.js',
      '/tank.csv',
    ])
      expect((await fetchRaw(url, path)).status, path).toBe(404);
    expect((await fetchRaw(url, '/', {}, 'POST')).status).toBe(405);
  });
});

test('no path leads out of the project', async () => {
  const outside = folderOf({ 'secret.goal': 'TURN ON <PUMP>;', 'secret.svg': '<svg/>' });
  const { root, server, instructor } = await started();
  const { id } = await server.load({ plant: 'TANK' });
  for (const file of [join(outside, 'secret.goal'), relative(root, join(outside, 'secret.goal'))]) {
    await refusedAs('notFound', instructor.call('load', { file }));
    await refusedAs('notFound', instructor.call('source', { id, file }));
    await refusedAs('badParameters', instructor.call('save', { id, name: file }));
  }
  symlinkSync(join(outside, 'secret.svg'), join(root, 'tank.svg'));
  symlinkSync(outside, join(root, 'recordings'));
  await refusedAs('forbidden', instructor.call('drawing', { id }));
  await refusedAs('forbidden', instructor.call('save', { id }));
  expect(readdirSync(outside)).toEqual(['secret.goal', 'secret.svg']);
});

describe('the crew', () => {
  test('may hold, resume and set commands, and nothing else by any wording', async () => {
    const { server, instructor, crew } = await started();
    const { id } = await server.load({ file: 'fill.goal' });
    const forbidden = [
      ...[
        'stop;',
        'step;',
        'resume 1;',
        'resume',
        'fail PUMP ON;',
        'fail PUMP',
        'reset fail PUMP;',
        'reset all;',
        'FAIL <PUMP> TO ON;',
      ],
      ...[
        'set WIND 1;',
        'set SMOKE ON;',
        'set RUNNING ON;',
        'set GAUGE 1',
        'TURN ON <PUMP>, <SMOKE>;',
        'TURN ON <PUMP> AND TURN ON <smoke>;',
      ],
      ...[
        'APPLY 1 TO <$ a $WIND>;',
        'APPLY <WIND> TO <FLOW>;',
        'APPLY ACTUAL <GAUGE> / 1 SEC TO <FLOW>;',
        'set FLOW 1 TO <FLOW>; FAIL <PUMP>; APPLY 1',
      ],
      ...[
        'PERFORM PROGRAM (DRAIN);',
        'PERFORM PROGRAM (NONE);',
        'TURN ON <PUMP>; SCRUB;',
        'PRINT <GAUGE>;',
        'START COUNTDOWN AT T-0;',
        'RELEASE ALL;',
      ],
      ...[
        'MEANWHILE TURN ON <PUMP>;',
        'BEGIN SEQUENCE; FAIL <PUMP>; END SEQUENCE;',
        'IF <PUMP> IS OFF, TURN ON <PUMP>;',
        'STOP AFTER 0 SEC, TURN ON <PUMP>;',
      ],
    ];
    for (const text of forbidden)
      await expect(crew.call('command', { id, text }), text).rejects.toMatchObject({ code: ERROR_CODES.forbidden });
    expect((await instructor.call('record', { id })).text).not.toContain('MEANWHILE');

    for (const text of [
      'set FLOW 3;',
      'OPEN <VENT> AND TURN ON <PUMP> FOR 1 SEC;',
      'HOLD COUNTDOWN;',
      'resume countdown',
      'hold countdown;',
    ])
      await crew.call('command', { id, text });
    const { values } = await crew.call('get', { id, names: ['FLOW', 'VENT', 'HOLDING'] });
    expect(Object.values(values).map(({ value }) => value)).toEqual([3, true, true]);
  });

  test("may call none of the instructor's methods", async () => {
    const { server, crew } = await started();
    const { id } = await server.load({ file: 'fill.goal' });
    const methods =
      'catalog load reload kill record save scenarios inject checkpoint checkpoints rewind runTo source breakpoints stepStatement inspect report';
    for (const method of methods.split(' ')) await refusedAs('forbidden', crew.call(method, { id }));
    for (const topic of ['truth', 'tasks'])
      await refusedAs('forbidden', crew.call('subscribe', { id, topics: ['status', topic] }));
  });

  test('never learns the truth: not from a value, a hint, the log or a reason', async () => {
    const { server, instructor, crew } = await started();
    const { id } = await server.load({ file: 'fill.goal' });
    for (const method of ['get', 'watch'])
      await refusedAs('forbidden', crew.call(method, { id, names: ['GAUGE', 'level'] }));
    const heard = [await crew.call('describe', { id })];
    for (const topic of ['log', 'status']) await crew.tracker(id).subscribe(topic, (news) => heard.push(news));
    for (const text of ['fail GAUGE 0', 'PRINT ACTUAL <GAUGE>', 'resume 1000'])
      await instructor.call('command', { id, text });
    await eventually(async () => expect(await crew.call('list', {})).toMatchObject([{ health: 'nogo' }]));
    heard.push(await crew.call('get', { id, names: ['GAUGE'] }));
    heard.push(await crew.call('get', { id, names: ['LEVL'] }).catch(({ data }) => data));
    heard.push(await crew.call('command', { id, text: 'set LEVL 1' }).catch(({ data }) => data));
    expect(JSON.stringify(heard)).not.toMatch(/LEVEL|WIND|failed|Truly|VERIFY/);
    expect(heard.flatMap(({ entries = [] }) => entries.map(({ text }) => text))).toEqual(['Filling']);
  });

  test('does not read the truth in a PRINT of a local or a parameter', async () => {
    const { server, crew } = await started({
      ...TANK,
      'say.goal': `BEGIN PROGRAM (SAY);
        DECLARE QUANTITY (SEEN) = 0 GAL, (TRUTH) = 0 GAL;
        READ <GAUGE>, <LEVEL> AND SAVE AS (SEEN), (TRUTH);
        PRINT TEXT(Seen), (SEEN);
        PRINT TEXT(Truly), (TRUTH);
        PERFORM PROGRAM (REPEAT) WITH (TRUTH);
      END PROGRAM;
      BEGIN SUBROUTINE (REPEAT) WITH (AMOUNT);
        PRINT TEXT(Again), (AMOUNT);
      END SUBROUTINE;`,
    });
    const { id } = await server.load({ file: 'say.goal' });
    const heard = [];
    await crew.tracker(id).subscribe('log', ({ entries }) => heard.push(...entries.map(({ text }) => text)));
    await eventually(() => expect(heard).toEqual([expect.stringMatching(/^Seen/)]));
  });

  test("a connection that changes to the crew's token loses what it watched", async () => {
    const { server, instructor } = await started();
    const { id } = await server.load({ plant: 'TANK' });
    const raw = await rawClient(server.port);
    await raw.call('connect', { token: server.tokens.instructor });
    await raw.call('watch', { id, names: ['WIND'] });
    await raw.next();
    await raw.call('connect', { token: server.tokens.crew });
    await instructor.call('command', { id, text: 'set WIND 8' });
    expect(await raw.call('list')).toHaveProperty('result');
  });
});

describe('limits', () => {
  test('bad input gets an error, and the connection and the simulation go on', async () => {
    const { server } = await started();
    const { id } = await server.load({ plant: 'TANK' });
    for (const { send } of [await rawClient(server.port), await webSocket(server.url)]) {
      await send(request('connect', { token: server.tokens.instructor }));
      const cases = [
        ['{"jsonrpc"', 'badJson'],
        ['null', 'badRequest'],
        ['[]', 'badRequest'],
        ['['.repeat(100_000) + ']'.repeat(100_000), 'badRequest'],
        ['{"id":1,"method":"list"}', 'badRequest'],
        [request('constructor'), 'noSuchMethod'],
        [request('get', { id: '1', names: [] }), 'badParameters'],
        [request('get', { id, names: ['__proto__'] }), 'notFound'],
        [request('command', { id, text: ';'.repeat(10_001) }), 'badParameters'],
        [request('command', { id, text: `APPLY ${'('.repeat(4000)}1${')'.repeat(4000)} TO <FLOW>;` }), 'invalid'],
        [request('list', { padding: 'x'.repeat(1_000_000) }), 'limit'],
      ];
      for (const [text, kind] of cases)
        expect([await send(text)].flat()[0].error.code, text.slice(0, 60)).toBe(ERROR_CODES[kind]);
      const batch = `[${request('command', { id, text: 'stop' }, 'a')},{"jsonrpc":"2.0","method":"list"},${request('none', {}, 2)}]`;
      expect(await send(batch)).toMatchObject([
        { id: 'a', result: { time: 0 } },
        { id: 2, error: {} },
      ]);
    }
    const { socket } = await webSocket(server.url);
    socket.send('x'.repeat(4_000_001));
    expect((await once(socket, 'close'))[0]).toBe(1009);
  });

  test('requests that are sent together, and then no more, are all answered in order', async () => {
    const { server } = await started();
    const { id } = await server.load({ plant: 'TANK' });
    const raw = await rawClient(server.port);
    const steps = Array.from({ length: 300 }, (_, index) => request('command', { id, text: 'step' }, index + 1));
    raw.socket.end([request('connect', { token: server.tokens.instructor }, 0), ...steps].join('\r\n'));
    const answers = [];
    for (let answer; (answer = await raw.next());)
      answers.push([answer.id, Math.round((answer.result.time ?? 0) * 20)]);
    expect(answers).toEqual(Array.from({ length: 301 }, (_, index) => [index, index]));
  });

  test('connections and simulations past the limit are refused, until one is given up', async () => {
    const { server, instructor, crew, join } = await started(TANK, { maxConnections: 2, maxSimulations: 1 });
    await refusedAs('limit', join('crew'), /at most 2 connections/);
    await expect(webSocket(server.url)).rejects.toThrow('503');
    crew.close();
    await eventually(() => join('crew'));
    const load = () => instructor.call('load', { plant: 'TANK' });
    const first = load();
    await refusedAs('limit', load(), /at most 1 simulations/);
    await instructor.call('kill', { id: (await first).id });
    await load();
  });

  test('a watcher that does not read holds up nobody, and then gets the latest values, not a backlog', async () => {
    const names = Array.from({ length: 2000 }, (_, index) => `A_VERY_LONG_NAME_OF_A_VALUE_${index}`);
    const model = `DATABANK WIDE; :SYS WIDE; :INIT C X /0/; ${names.map((name) => `:INIT C ${name} /0/;`).join('\n')}
      :CMOD ALL(0.05); ${names.map((name) => `${name} = X / 3;`).join('\n')} :SYSEND;`;
    const { server, instructor } = await started({ 'wide.model': model });
    const { id } = await server.load({ plant: 'WIDE' });
    const slow = connectSocket(server.port, '127.0.0.1').pause();
    onTestFinished(() => void slow.destroy());
    slow.write(`${request('connect', { token: server.tokens.crew })}\n${request('watch', { id, names })}\n`);
    // Together, several times what the system's buffers hold.
    const changes = 400;
    for (let count = 1; count <= changes; count++)
      for (const text of [`set X ${count}`, 'step']) await instructor.call('command', { id, text });
    let received = 0;
    for await (const line of createInterface({ input: slow })) {
      received++;
      if (JSON.parse(line).params?.values[names[1999]] === changes / 3) break;
    }
    expect(received).toBeLessThan(changes / 2);
  });

  test('a simulation that spins or fails harms no other, and can be killed', async () => {
    const busy =
      'DECLARE NUMBER (N); S 1 LET (N) = (N) + 1; IF (N) < 300000, GOTO S 1; LET (N) = 0; WAIT 0.05 SEC; GOTO S 1;';
    const { server, instructor } = await started({ ...TANK, 'busy.goal': busy });
    const [spinning, failing, calm] = await Promise.all(
      [{ file: 'busy.goal' }, { plant: 'TANK' }, { plant: 'TANK' }].map((target) => server.load(target)),
    );
    await instructor.call('command', { id: spinning.id, text: 'resume 1e9' });
    const doomed = instructor.call('command', { id: failing.id, text: 'PERFORM PROGRAM (SPIN);' });
    for (let count = 1; count <= 4; count++)
      expect(await instructor.call('command', { id: calm.id, text: 'step' })).toEqual({ time: count / 20 });
    await doomed;
    expect((await instructor.call('list', {})).map(({ health }) => health)).toEqual(['running', 'error', 'stopped']);
    await instructor.call('kill', { id: spinning.id });
    expect(await instructor.call('list', {})).toHaveLength(2);
  });
});
