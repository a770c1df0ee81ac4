import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { messageLength } from '../../harness/formats/wires/modbus.ts';
import { listen } from '../../harness/links/wires/listen.ts';
import { ModbusServer } from '../../harness/links/wires/modbus-server.ts';
import { loadProject } from '../../harness/project/load.ts';
import { goalJson } from '../support/cli.ts';
import { folderOf } from '../support/project.ts';
import { RIG } from './support.ts';

const PUMP =
  'ON SCRUB TURN OFF <PUMP>; TURN ON <PUMP>; VERIFY <GAUGE> IS 3 GAL +/- 1 GAL; WAIT 0.05 SEC; TURN OFF <PUMP>;';

/** A project, and a device on which all reads 0 but the gauge. */
async function stand({ isMapped = true, ...files } = {}) {
  const folder = folderOf({
    ...RIG,
    'pump.goal': PUMP,
    'other.goal': PUMP,
    'pumping.test.goal': 'PERFORM PROGRAM (PUMP);',
    ...files,
  });
  const project = loadProject(folder, { cache: false });
  const { variables, ids } = project.plant('RIG').names;
  const values = new Map([[ids.get('GAUGE'), 3]]);
  const writes = [];
  const write = (sets) => sets.every(({ variable, value }) => writes.push(value) && values.set(variable, value));
  const device = new ModbusServer(isMapped ? variables : [], { read: (id) => values.get(id) ?? 0, write });
  const { port, close } = await listen(
    { lengthOf: messageLength, answer: async (bytes) => device.answer(bytes) },
    '127.0.0.1',
    0,
  );
  onTestFinished(close);

  const save = (name, text) => writeFileSync(join(folder, name), text);
  const sources = Object.fromEntries(project.snapshot().files.map(({ path, hash }) => [path, hash]));
  const night = (decision, coverage = []) =>
    save(
      'night.json',
      JSON.stringify({ decision, coverage, certified: { started: 'May 4', sourcesHash: project.hash, sources } }),
    );
  const run = (file, ...options) =>
    goalJson(folder, 'run', file, '--on', `modbus://127.0.0.1:${port}`, '--stale', '60', ...options);
  return { folder, writes, save, night, run };
}

const refusal = (words) => ({ status: 2, passed: false, diagnostics: [{ message: expect.stringContaining(words) }] });

test('only sources that the last night called GO reach the device', async () => {
  const { writes, save, night, run } = await stand();
  const certified = (file = 'pump.goal') => run(file, '--readiness', 'night.json');
  expect(await run('pump.goal')).toMatchObject(refusal('there is no'));
  save('night.json', '{"decision": "GO"}');
  expect(await certified()).toMatchObject(refusal('is not the report of a night'));
  night('NO-GO');
  expect(await certified()).toMatchObject(refusal('the night of May 4 was NO-GO'));
  const missing = (contingency) => [{ file: 'pump.goal', missed: [{ line: 1, text: 'ON SCRUB', contingency }] }];
  night('GO', missing(false));
  expect(await certified()).toMatchObject(refusal('no test of the night of May 4 came to it'));
  night('GO', missing(true));
  expect(await certified('other.goal')).toMatchObject(refusal('no test performs it'));
  save('rig.csv', RIG['rig.csv'].replace('coil 1', 'coil 2'));
  expect(await certified()).toMatchObject(refusal('rig.csv changed after'));
  expect(writes).toEqual([]);

  save('rig.csv', RIG['rig.csv']);
  expect(await certified()).toMatchObject({
    status: 0,
    verdict: 'go',
    certified: 'May 4',
    values: { PUMP: false, GAUGE: 3 },
  });
  expect(writes).toEqual([1, 0]);
});

test('a failure is an exception of the as-run log, and the trace has what the device gave', async () => {
  const { folder, writes, save, run } = await stand();
  save('pump.goal', PUMP.replace('3 GAL', '9 GAL'));
  const result = await run('pump.goal', '--uncertified', '--as-run', 'log.html', '--trace', 'trace.csv');
  expect(result).toMatchObject({ status: 1, verdict: 'nogo', certified: null, notSafed: [] });
  expect(writes).toEqual([1, 0]);
  expect(readFileSync(join(folder, 'log.html'), 'utf8')).toMatch(
    /NOT CERTIFIED[^]*Exceptions[^]*NOGO: VERIFY[^]*Hazards[^]*Safing begins/,
  );
  expect(readFileSync(join(folder, 'trace.csv'), 'utf8')).toMatch(/PUMP,GAUGE[^]*\n0,,0,3,/);
});

test('a device with another map, or a program that injects a failure, gets no command', async () => {
  const { writes, save, run } = await stand({ isMapped: false });
  expect(await run('pump.goal', '--uncertified')).toMatchObject(
    refusal('exception 2, illegal data address). Nothing was sent'),
  );
  save('pump.goal', `FAIL <VENT> TO ON; ${PUMP}`);
  expect(await run('pump.goal', '--uncertified')).toMatchObject(
    refusal('failures can be injected only into a simulation'),
  );
  expect(writes).toEqual([]);
});

test('which program and which case reach the device is never left to a default', async () => {
  const { writes, save, night, run } = await stand({
    'other.goal': `CASES (SPELL) = 0 SEC, 1 SEC; WAIT (SPELL); ${PUMP}`,
    'spell.test.goal': 'PERFORM PROGRAM (OTHER: SPELL=0 SEC);',
  });
  night('GO');
  expect(await run('other.goal', '--uncertified')).toMatchObject(refusal('A stand runs one case, and there are 2'));
  expect(await run('other.goal', '--case', 'SPELL=1s', '--readiness', 'night.json')).toMatchObject(
    refusal('no test performs it'),
  );
  save('pump.goal', `BEGIN PROGRAM (A); ${PUMP} END PROGRAM; BEGIN PROGRAM (B); ${PUMP} END PROGRAM;`);
  expect(await run('pump.goal', '--uncertified')).toMatchObject(refusal('has 2 programs'));
  expect(writes).toEqual([]);
  save('pump.goal', PUMP);
  expect(await run('other.goal', '--case', 'SPELL=0s', '--readiness', 'night.json')).toMatchObject({ status: 0 });
});

test('an option of the stand without --on is refused', async () => {
  expect(await goalJson(folderOf({}), 'run', 'pump.goal', '--uncertified')).toMatchObject(
    refusal('is for a run on a device'),
  );
});
