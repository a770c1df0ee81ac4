// mbpoll is an independent Modbus client, built on libmodbus.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE_FOLDER } from '../../harness/project/package.ts';
import { partsOf, saveBlock, wordsOf } from '../support/page.ts';
import { BUILT_GOAL, execute, shell } from '../support/process.ts';
import { folderOf } from '../support/project.ts';
import { RIG } from '../wires/support.ts';
import { mbpoll, serveDevice } from './support.ts';

test("mbpoll drives the served plant, with the crew's rights", async () => {
  const table = RIG['rig.csv'].replace('12.34,physical,', '12.34,physical,input 2 float32');
  const device = await serveDevice(folderOf({ ...RIG, 'rig.csv': table }));
  const poll = (line) => mbpoll(device.port, line);
  expect([await poll('-t 3 -r 0'), await poll('-t 4:float -r 0 -c 2'), await poll('-t 1 -r 0')]).toEqual([
    [1234],
    [14, 12.34],
    [1],
  ]);

  await poll('-t 4:float -r 0 = 12.5');
  await poll('-t 0 -r 0 = 1 1');
  await poll('-t 0 -r 1 = 0');
  expect([await poll('-t 0 -r 0 -c 2'), await device.read('LIMIT')]).toEqual([[1, 0], 12.5]);
  await expect.poll(() => poll('-t 1 -r 0'), { timeout: 60_000 }).toEqual([0]);

  await device.command('FAIL <GAUGE> TO 99 GAL;');
  expect(await poll('-t 3 -r 0')).toEqual([9900]);
  expect(await poll('-t 3 -r 7')).toBe('Illegal data address');
  expect(await poll('-t 3:float -r 2')).toBe('Illegal data address');
  expect(await poll('-t 4:float -r 2 = 1')).toBe('Illegal data address');
  expect(await device.read('COPY')).toBeGreaterThan(12);
});

test('the example of docs/modbus.md fills the tank', async () => {
  const folder = folderOf({});
  const parts = partsOf(readFileSync(join(PACKAGE_FOLDER, 'docs', 'modbus.md'), 'utf8'));
  for (const part of parts) saveBlock(folder, part);
  const [serve, ...others] = parts
    .find(({ info }) => info === 'sh')
    .body.trim()
    .split('\n');
  expect(serve).toBe('npx goal serve --modbus-port 5020');
  const { port } = await serveDevice(folder);
  const [run, poll] = others.map((line) => line.replace('5020', port));
  // A busy machine must not make the readings stale.
  const ran = await execute(folder, [process.execPath, BUILT_GOAL, ...wordsOf(run).slice(2), '--stale', '30']);
  expect([ran.status, ran.output]).toEqual([0, expect.stringContaining('FILL passed.')]);
  expect(Number(/\[0\]:\s+(\S+)/.exec(await shell(folder, `${poll} -o 10`))[1])).toBeGreaterThanOrEqual(1);
  const [log] = readdirSync(join(folder, 'reports', 'as-run'));
  expect(readFileSync(join(folder, 'reports', 'as-run', log), 'utf8')).toContain('NOT CERTIFIED');
});
