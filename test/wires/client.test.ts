// The bytes that the device expects and answers were worked out by hand from the protocol.
import { expect, onTestFinished, test } from 'vitest';
import { messageLength } from '../../harness/formats/wires/modbus.ts';
import { ModbusClient, NoAnswer, Refused } from '../../harness/links/stand/client.ts';
import { listen } from '../../harness/links/wires/listen.ts';
import { hex } from './support.ts';

/** A device that gives these answers in turn. With null it hangs up, and with undefined it says nothing. */
async function clientOf(answers, seconds = 60) {
  const heard = [];
  const answer = async (request) => {
    const next = answers[heard.push(request.toString('hex')) - 1];
    return next === undefined ? undefined : hex(next);
  };
  const { port, close } = await listen({ lengthOf: messageLength, answer }, '127.0.0.1', 0);
  const client = new ModbusClient({ host: '127.0.0.1', port, unit: 9 }, seconds);
  onTestFinished(() => (client.close(), close()));
  return { client, heard };
}

test.each([
  [['read', 'input', 10, 2], '0006 09 04 000a 0002', '0007 09 04 04 42c80000', '42c80000'],
  [
    ['read', 'discrete', 1, 9],
    '0006 09 02 0001 0009',
    '0005 09 02 02 05 01',
    '0001 0000 0001 0000 0000 0000 0000 0000 0001',
  ],
  [['write', 'coil', 3, hex('0001')], '0006 09 05 0003 ff00', '0006 09 05 0003 ff00'],
  [['write', 'coil', 3, hex('0000 0001')], '0008 09 0f 0003 0002 01 02', '0006 09 0f 0003 0002'],
  [['write', 'holding', 2, hex('ff85')], '0006 09 06 0002 ff85', '0006 09 06 0002 ff85'],
  [['write', 'holding', 2, hex('42c80000')], '000b 09 10 0002 0002 04 42c80000', '0006 09 10 0002 0002'],
])('%j is sent as %s', async ([method, ...args], request, answer, words = undefined) => {
  const { client, heard } = await clientOf([`0001 0000 ${answer}`]);
  expect(await client[method](...args)).toEqual(words && hex(words));
  expect(heard).toEqual([hex(`0001 0000 ${request}`).toString('hex')]);
});

test.each([
  ['an exception', '0001 0000 0003 09 85 02', Refused, 'exception 2, illegal data address'],
  ["a gateway's exception", '0001 0000 0003 09 85 0b', NoAnswer, 'gateway got no answer'],
  ["another request's answer", '0007 0000 0006 09 05 0003 ff00', NoAnswer, 'does not fit'],
  ['an echo of another value', '0001 0000 0006 09 05 0003 0000', NoAnswer, 'does not fit'],
  ['another protocol', '48545450 2f312e31 20343030', NoAnswer, 'does not fit'],
  ['a closed connection', null, NoAnswer, 'connection'],
])('%s is no acknowledgement, and the next request still works', async (_, answer, kind, cause) => {
  const { client } = await clientOf([answer, '0002 0000 0004 09 01 01 01']);
  const error = await client.write('coil', 3, hex('0001')).catch((thrown) => thrown);
  expect([error.constructor, error.message]).toEqual([kind, expect.stringContaining(cause)]);
  expect(await client.read('coil', 3, 1)).toEqual(hex('0001'));
});

test('silence is no answer, and neither is a reading that is cut short', async () => {
  await expect((await clientOf([], 0.02)).client.read('coil', 0, 1)).rejects.toThrow('no answer in 0.02 s');
  await expect((await clientOf(['0001 0000 0005 09 04 02 42c8'])).client.read('input', 0, 2)).rejects.toThrow(
    'does not fit',
  );
});
