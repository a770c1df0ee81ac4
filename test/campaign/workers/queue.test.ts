import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { parseAddress } from '../../../harness/campaign/workers/queue/address.ts';
import { admit } from '../../../harness/campaign/workers/queue/admit.ts';
import { harnessVersion } from '../../../harness/campaign/version.ts';
import { decode, encode, PROTOCOL, Chunk } from '../../../harness/campaign/workers/queue/messages.ts';
import { projectOf } from '../../support/project.ts';
import { CAMPAIGN, FILE, SETTINGS } from './plant.ts';

describe('an address', () => {
  test('is shown without its user and password', () => {
    expect(parseAddress('rediss://me:se%23cret@[::1]:7000/2')).toEqual({
      shown: 'rediss://[::1]:7000/2',
      options: { host: '::1', port: 7000, db: 2, username: 'me', password: 'se#cret', tls: {} },
    });
  });

  test('for TLS names its server', () =>
    expect(parseAddress('rediss://localhost').options.tls).toEqual({ servername: 'localhost' }));

  test.each([
    'secret',
    'http://:secret@localhost',
    'redis://:secret#1@localhost',
    'redis://localhost?password=secret',
    'redis://:secret%@localhost',
  ])('%s is refused, and not repeated', (text) =>
    expect(() => parseAddress(text)).toThrow(/^The address of the queue is not a Redis URL\.$/),
  );
});

describe('a message', () => {
  test('keeps the numbers that JSON lacks', () => {
    const numbers = [Infinity, -Infinity, NaN, -0, 0.1];
    expect(decode(z.unknown(), encode(z.unknown(), numbers), 'It')).toEqual(numbers);
  });

  test.each([
    ['{', 'It is not JSON.'],
    ['{"protocol":1,"trials":[]}', 'at "protocol"'],
    ['{"protocol":2,"trials":[{"faults":[],"values":["1"]}]}', 'at "trials.0.values.0"'],
  ])('%s is refused', (text, message) => expect(() => decode(Chunk, text, 'It')).toThrow(message));
});

describe('a worker', () => {
  const offering = (files, { offer = {}, snapshot = projectOf(files).snapshot(), leave = false } = {}) =>
    admit(
      JSON.stringify({
        protocol: PROTOCOL,
        harness: harnessVersion(),
        sources: projectOf(files).hash,
        settings: SETTINGS,
        ...offer,
      }),
      async () => JSON.stringify(snapshot),
      leave,
    );
  const LINK = {
    'procedures/pump.link.json': JSON.stringify({
      command: ['node', 'pump.js'],
      fast: { every: 1, send: ['GAUGE'], receive: ['FILL'] },
    }),
  };

  test('takes sources that match their hash', async () => {
    expect((await offering(CAMPAIGN)).project.hash).toBe(projectOf(CAMPAIGN).hash);
  });

  test('refuses another harness, and another protocol', async () => {
    await expect(offering(CAMPAIGN, { offer: { harness: '9.9.9' } })).rejects.toThrow('the campaign has 9.9.9');
    await expect(offering(CAMPAIGN, { offer: { protocol: 99 } })).rejects.toThrow('Install the same');
  });

  test('refuses other sources, and damaged ones', async () => {
    const other = projectOf({ ...CAMPAIGN, 'procedures/more.goal': 'WAIT 1 SEC;' }).snapshot();
    await expect(offering(CAMPAIGN, { snapshot: other })).rejects.toThrow('not those that the campaign named');
    const damaged = { ...other, hash: projectOf(CAMPAIGN).hash };
    await expect(offering(CAMPAIGN, { snapshot: damaged })).rejects.toThrow('do not match its hash');
  });

  test('runs no controller without leave, not even for a replay', async () => {
    const attaching = { ...CAMPAIGN, ...LINK, [FILE]: CAMPAIGN[FILE].replace('TOLERATE', 'ATTACH (PUMP);\nTOLERATE') };
    await expect(offering(attaching)).rejects.toThrow('without --allow-controllers');
    expect((await offering(attaching, { leave: true })).project.files).toContain('procedures/pump.link.json');
    expect((await offering({ ...CAMPAIGN, ...LINK })).project.files).not.toContain('procedures/pump.link.json');
  });
});
