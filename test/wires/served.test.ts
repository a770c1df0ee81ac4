// The bytes that these tests send and expect were worked out by hand from the protocols.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { connect as connectTcp } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { listen } from '../../harness/links/wires/listen.ts';
import { connect } from '../live/support.ts';
import { hex, RIG } from './support.ts';

const { serve } = await import('../../dist/apps/live/server/serve.js');

const host = '127.0.0.1';
const root = mkdtempSync(join(tmpdir(), 'goal-'));
const radio = createSocket('udp4');
let server, ports, instructor, frames;
const command = (text) => instructor.call('command', { id: 1, text });
const valueOf = async (name) => (await instructor.call('get', { id: 1, names: [name] })).values[name].value;

beforeAll(async () => {
  for (const [name, text] of Object.entries({ ...RIG, 'hold.goal': 'WAIT UNTIL <LIMIT> < 0 GAL;' }))
    writeFileSync(join(root, name), text);
  await once(radio.bind(0, host), 'listening');
  radio.on('message', (frame) => frames.push(frame.toString('hex')));
  server = await serve({ root, cache: false });
  await server.load({ file: 'hold.goal' });
  const format = { words: 7, rate: 40, frames: 4, sync: 'FAF320' };
  ports = await server.wire(1, { host, modbus: 0, bus1553: 0, pcm: { host, port: radio.address().port, format } });
  instructor = await connect({ port: server.port, token: server.tokens.instructor });
});

beforeEach(async () => {
  frames = [];
  const [loaded] = await instructor.call('checkpoints', { id: 1 });
  await instructor.call('rewind', { id: 1, checkpoint: loaded.checkpoint });
});

afterAll(async () => {
  instructor.close();
  radio.close();
  await server.close();
  rmSync(root, { recursive: true });
});

/** Sends the bytes on a connection of their own, and gives all that comes back. */
async function exchange(port, request) {
  const chunks = [];
  const socket = connectTcp(port, host)
    .on('data', (chunk) => chunks.push(chunk))
    .on('error', () => {});
  await new Promise((closed) => socket.on('close', closed).end(request));
  return Buffer.concat(chunks).toString('hex');
}

const plain = (text) => text.replace(/\s/g, '');
const bus = (words) => exchange(ports.bus1553, hex(words));
async function modbus(body) {
  const header = `1234 0000 00${(hex(body).length + 1).toString(16).padStart(2, '0')} 11`;
  return (await exchange(ports.modbus, hex(header + body))).slice(14);
}

test('an answer has the transaction and the unit of its request, and requests may come together', async () => {
  expect(await exchange(ports.modbus, hex('abcd 0000 0006 07 04 0000 0001  0002 0000 0006 ff 02 0000 0001'))).toBe(
    plain('abcd 0000 0005 07 04 02 04d2  0002 0000 0004 ff 02 01 01'),
  );
});

test('Modbus writes commands, which the log and the record have', async () => {
  expect(await modbus('05 0001 ff00')).toBe(plain('05 0001 ff00'));
  expect(await modbus('01 0000 0002')).toBe(plain('01 01 02'));
  expect(await modbus('0f 0000 0002 01 01')).toBe(plain('0f 0000 0002'));
  expect([await valueOf('PUMP'), await valueOf('VENT')]).toEqual([true, false]);
  // 10 is 1.25 x 2^3, which as a float32 is 41200000.
  expect(await modbus('10 0000 0002 04 41200000')).toBe(plain('10 0000 0002'));
  expect(await modbus('03 0000 0002')).toBe(plain('03 04 41200000'));
  expect(await modbus('02 0000 0001')).toBe(plain('02 01 00'));
  await modbus('10 0000 0002 04 41200000');
  const { text } = await instructor.call('record', { id: 1 });
  expect(text.match(/APPLY 10 TO <LIMIT>/g)).toHaveLength(1);
});

test.each([
  ['a function that it lacks', '2b 0e 01 00', 'ab01'],
  ['an address with no variable', '04 0001 0001', '8402'],
  ['a read that runs past the last variable', '01 0000 0003', '8102'],
  ['a read of 200 registers', '03 0000 00c8', '8303'],
  ['a read of nothing', '03 0000 0000', '8303'],
  ['a request that is cut short', '03 0000', '8303'],
  ['a coil that is neither on nor off', '05 0000 0001', '8503'],
  ['a wrong count of bytes', '10 0000 0002 03 412000', '9003'],
  ['a float that is no number', '10 0000 0002 04 7fc00000', '9003'],
  ['half of a float', '06 0000 4120', '8602'],
  ['a write to a sensor', '10 0002 0002 04 41200000', '9002'],
  ['a write to a command and a sensor together', '10 0000 0004 08 41200000 41200000', '9002'],
])('Modbus answers %s with an exception, and sets nothing', async (_, request, exception) => {
  expect(await modbus(request)).toBe(exception);
  expect([await valueOf('LIMIT'), await valueOf('PUMP')]).toEqual([14, false]);
});

test('a write after the end of the run is a failure of the device', async () => {
  await modbus('10 0000 0002 04 bf800000');
  expect(await modbus('05 0000 ff00')).toBe('8504');
  expect(await bus('2821 0001')).toBe('2808');
});

test('both ports hang up on a web page', async () => {
  const post = Buffer.concat([Buffer.from('POST / HTTP/1.1\r\n\r\n'), hex('2821 0001'.repeat(40))]);
  expect([await exchange(ports.modbus, post), await exchange(ports.bus1553, post)]).toEqual(['', '']);
  expect(await valueOf('PUMP')).toBe(false);
});

test.each([
  ['transmits', '2c41', '2800 04d2'],
  ['transmits 32 words for a count of 0', '2c40', `2800 04d2 ${'0000'.repeat(31)}`],
  ['receives, and transmits what it has received', '2822 8001 0064  2c22', '2800  2800 8001 0064'],
  ['does not answer for another', '3441  2c41', '2800 04d2'],
  [
    'flags a subaddress that it lacks, until the next message',
    '2c61  2c02  2c12  2c41  2c02',
    '2c00  2c00  2c00 2c02  2800 04d2  2800',
  ],
  ['does not let a sensor be written', '2841 0000  2c41', '2c00  2800 04d2'],
  ['takes a broadcast in silence, and says so when asked', 'f821 0001  2fe2  2c21', '2810  2800 0001'],
  ['synchronizes and resets, and refuses other mode codes', '2c01  2811 1234  2c08  2c00', '2800  2800  2800  2c00'],
])('a 1553 terminal %s', async (_, request, answer) => {
  expect(await bus(request)).toBe(plain(answer));
});

test('the wires show a failed sensor, and can be failed themselves', async () => {
  await command('FAIL <GAUGE> TO 2.55 GAL;');
  expect([await modbus('04 0000 0001'), await bus('2c41')]).toEqual(['040200ff', '280000ff']);
  await command('FAIL <BUSY> TO ON;');
  expect(await bus('2c41  2821 0001')).toBe('28082808');
  await command('FAIL <MUTE> TO ON; FAIL <DROP> TO ON;');
  expect([await bus('2c41 2821 0001'), await modbus('05 0000 ff00'), await valueOf('PUMP')]).toEqual(['', '', false]);
});

test('the downlink sends each frame with the values of its own cycle, and none in a dropout', async () => {
  await command('TURN ON <VENT>; FAIL <GAUGE> TO 2.55 GAL AT 0.05 SEC; FAIL <DROP> TO ON AT 0.1 SEC FOR 0.05 SEC;');
  await instructor.call('runTo', { id: 1, time: 0.2 });
  const expected = ['00 02 04d2', '01 82 04d2', '02 02 00ff', '03 82 00ff', '02 02 00ff', '03 82 00ff'];
  await vi.waitFor(() => expect(frames).toEqual(expected.map((rest) => plain(`faf320 ${rest}`))), { timeout: 30_000 });
});

test('a client that never reads is no longer heard, and others are still answered', async () => {
  const [large, small] = [Buffer.alloc(1 << 20), Buffer.from('ok')];
  let answered = 0;
  const answer = async ([byte]) => (byte === 0 ? (answered++, large) : small);
  const listener = await listen({ lengthOf: () => 1, answer }, host, 0);
  const deaf = connectTcp(listener.port, host)
    .pause()
    .on('error', () => {});
  onTestFinished(() => (deaf.destroy(), listener.close()));
  deaf.write(Buffer.alloc(10_000));
  await vi.waitFor(() => expect(answered).toBeGreaterThan(0), { timeout: 30_000 });
  for (let round = 0; round < 20; round++) expect(await exchange(listener.port, hex('01'))).toBe('6f6b');
  expect(answered).toBeLessThan(200);
});
