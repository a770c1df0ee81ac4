import { once } from 'node:events';
import { connect as connectSocket, createServer } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { Client } from '../../dist/apps/live/client/client.js';
import { dialWebSocket } from '../../dist/apps/live/client/websocket.js';
import { connect, eventually, refusedAs, started } from './support.ts';

/** Stands between a client and the server, to count and to cut what passes. */
async function relayTo(port) {
  const relay = {
    port: 0,
    sockets: [],
    sent: '',
    isDown: false,
    cut: () => relay.sockets.forEach((socket) => socket.destroy()),
  };
  const listener = createServer((near) => {
    if (relay.isDown) return near.destroy();
    const far = connectSocket(port, '127.0.0.1');
    relay.sockets.push(
      near.on('error', () => {}),
      far.on('error', () => {}),
    );
    near
      .on('data', (chunk) => (relay.sent += chunk))
      .pipe(far)
      .pipe(near);
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void (relay.cut(), listener.close()));
  return Object.assign(relay, { port: listener.address().port });
}

async function throughRelay() {
  const { server, instructor } = await started();
  const { id } = await server.load({ plant: 'TANK' });
  const relay = await relayTo(server.port);
  const client = await connect({ port: relay.port, token: server.tokens.crew });
  onTestFinished(() => client.close());
  return { id, instructor, relay, client, tracker: client.tracker(id) };
}

test('many listeners share one connection, one watch and one copy of the values', async () => {
  const { id, relay, client, tracker } = await throughRelay();
  const [first, second] = [[], []];
  const stopFirst = await tracker.watch(['pump', 'FLOW'], ({ values }) => first.push(values));
  await client.tracker(id).watch(['PUMP'], ({ values }) => second.push(values));
  await tracker.command('set FLOW 3');
  await tracker.command('set PUMP ON');
  stopFirst();
  await tracker.command('set PUMP OFF');
  expect(first).toEqual([{ PUMP: false, FLOW: 2 }, { FLOW: 3 }, { PUMP: true }]);
  expect(second).toEqual([{ PUMP: false }, { PUMP: true }, { PUMP: false }]);
  expect([relay.sockets.length, relay.sent.match(/"watch"/g).length, [...tracker.values]]).toEqual([
    2,
    1,
    [['PUMP', false]],
  ]);
  expect(relay.sent).toContain(`"unwatch","params":{"id":${id},"names":["FLOW"]}`);
});

test('it reconnects and watches again, without the watch that was refused', async () => {
  const { id, instructor, relay, client, tracker } = await throughRelay();
  const [changes, states, times] = [[], [], []];
  client.onState((state) => states.push(state));
  await tracker.watch(['PUMP', 'FLOW'], ({ values }) => changes.push(values));
  await tracker.subscribe('status', ({ time }) => times.push(time));
  await refusedAs('forbidden', tracker.watch(['LEVEL']));
  relay.isDown = true;
  relay.cut();
  await refusedAs('disconnected', client.call('list', {}));
  for (const text of ['set FLOW 5', 'step']) await instructor.call('command', { id, text });
  relay.isDown = false;
  await eventually(() =>
    expect([changes, times]).toEqual([
      [{ PUMP: false, FLOW: 2 }, { FLOW: 5 }],
      [0, 0.05],
    ]),
  );
  expect(states).toEqual(['reconnecting', 'connected']);
});

test('it tells of a simulation that was killed while it was away', async () => {
  const { id, instructor, relay, tracker } = await throughRelay();
  const killed = vi.fn();
  tracker.onKilled(killed);
  await tracker.watch(['PUMP']);
  relay.isDown = true;
  relay.cut();
  await instructor.call('kill', { id });
  relay.isDown = false;
  await eventually(() => expect(killed).toHaveBeenCalledOnce());
});

test('a call that is too long is refused before it is sent', async () => {
  const { instructor } = await started();
  await refusedAs('limit', instructor.call('load', { plant: 'é'.repeat(600_000) }));
});

test('the same client works over a WebSocket', async () => {
  vi.stubGlobal('WebSocket', WebSocket);
  onTestFinished(() => void vi.unstubAllGlobals());
  const { server } = await started();
  const client = await Client.connect(dialWebSocket(`${server.url}#token=x`), {
    user: 'page',
    host: '',
    token: server.tokens.instructor,
  });
  onTestFinished(() => client.close());
  const tracker = client.tracker((await client.call('load', { plant: 'TANK' })).id);
  await tracker.watch(['PUMP']);
  await tracker.command('set PUMP ON');
  expect([client.role, tracker.values.get('PUMP')]).toEqual(['instructor', true]);
});

test('a heartbeat tells of a silent server within 5 s, and then gives the connection up', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const [states, unanswered] = [[], []];
  let isAnswering = true;
  const dial = async (onMessage) => ({
    close() {},
    send(message) {
      const answer = () => onMessage(JSON.stringify({ id: JSON.parse(message).id, result: { role: 'crew' } }));
      if (isAnswering) queueMicrotask(answer);
      else unanswered.push(answer);
    },
  });
  const client = await Client.connect(dial, { user: '', host: '', token: '' }, { heartbeat: true });
  onTestFinished(() => client.close());
  client.onState((state) => states.push(state));
  const after = async (seconds, answers) => {
    isAnswering = answers;
    if (answers) for (const answer of unanswered.splice(0)) answer();
    await vi.advanceTimersByTimeAsync(seconds * 1000);
    return states.splice(0);
  };
  expect(await after(60, true)).toEqual([]);
  expect(await after(4, false)).toEqual(['silent']);
  expect(await after(1, true)).toEqual(['connected']);
  expect(await after(20, false)).toEqual(['silent', 'reconnecting']);
  expect(await after(1, true)).toEqual(['connected']);
});
