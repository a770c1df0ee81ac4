// The test stand's procedure, in real time, against a second process that serves its plant.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE_FOLDER } from '../../harness/project/package.ts';
import { goalJson } from '../support/cli.ts';
import { folderOf } from '../support/project.ts';
import { cableTo, runOn, serveDevice } from './support.ts';

const FIRING = 'procedures/firing.goal';
const COMMANDS = ['RUN_CMD', 'ISO_CMD', 'PRESS_CMD', 'VENT_CMD', 'IGNITER'];
const SAFE = [false, false, false, true, false];

/** A busy machine can miss the 0.6 s in which the engine must light, so every check of the copy may take a minute. */
function copyOfStand(burn) {
  const folder = folderOf({});
  for (const part of ['models', 'procedures'])
    cpSync(join(PACKAGE_FOLDER, 'docs', 'examples', 'stand', part), join(folder, part), { recursive: true });
  const edit = (file, old, text) =>
    writeFileSync(join(folder, file), readFileSync(join(folder, file), 'utf8').replace(old, text));
  edit('procedures/hotfire.goal', /WITHIN [\d.]+ SEC/g, 'WITHIN 1 MIN');
  edit(FIRING, '3 SEC', burn);
  return folder;
}

/**
 * Plays the crew, who do by hand what they are asked. `inBurn` and `onFailure` can break and mend things. A burn that is
 * to be broken off is long, so that it cannot be missed.
 */
async function fire({ stale = 60, inBurn = undefined, onFailure = () => {} } = {}) {
  const folder = copyOfStand(inBurn ? '1 MIN' : '3 SEC');
  const device = await serveDevice(folder);
  const cable = await cableTo(device.port);
  const options = [FIRING, '--uncertified', '--stale', `${stale}`, '--operator', 'Conductor', '--as-run', 'log.csv'];
  const result = await runOn(folder, cable.port, options, async (line, run) => {
    const answer = (text) => run.stdin.write(`${text}\n`);
    if (line.startsWith('(CELL CLEAR)')) await device.command('TURN OFF <CREW_IN>;').then(() => answer('yes'));
    if (line.startsWith('(OPEN HV1)')) await device.command('OPEN <HV1>;').then(() => answer('done'));
    if (line.startsWith('(SUPPLY)')) answer('3000 psia');
    if (inBurn && line.includes('<RUN_CMD> OPEN')) {
      await expect.poll(() => device.read('CHAMBER'), { timeout: 30_000 }).toBeGreaterThan(280);
      inBurn({ device, cable, run });
    }
    if (line.includes('Waiting for the device')) onFailure({ device, cable });
  });
  const commands = await Promise.all(COMMANDS.map((name) => device.read(name)));
  return { ...result, commands, folder };
}

/** The commands and the checks of an as-run log, without their times and the values that were read. */
const stepsIn = (file) =>
  readFileSync(file, 'utf8')
    .split('\n')
    .filter((line) => /,(command|check),/i.test(line) && !line.includes('HV1'))
    .map((line) => /"[^"]*step[^"]*"/.exec(line)[0]);

// The firings run side by side, since each takes its real time.
test('the firing ends as the simulation does, and is made safe if it is broken off in mid-burn', async () => {
  // A run watches for late requests for `stale` seconds after an outage, so these two cannot be given a minute.
  const [whole, frozen, cut, stopped] = await Promise.all([
    fire(),
    fire({
      stale: 6,
      inBurn: ({ device }) => device.child.kill('SIGSTOP'),
      onFailure: ({ device }) => device.child.kill('SIGCONT'),
    }),
    fire({ stale: 10, inBurn: ({ cable }) => cable.cut(), onFailure: ({ cable }) => cable.mend() }),
    fire({ inBurn: ({ run }) => [0, 200].map((delay) => setTimeout(() => run.kill('SIGINT'), delay)) }),
  ]);

  const simulated = await goalJson(whole.folder, 'run', FIRING, '--as-run', 'simulated.csv');
  expect(whole).toMatchObject({
    status: 0,
    verdict: simulated.verdict,
    commands: COMMANDS.map((name) => simulated.values[name]),
  });
  const steps = stepsIn(join(whole.folder, 'log.csv'));
  expect(steps.length).toBeGreaterThan(15);
  expect(steps).toEqual(stepsIn(join(whole.folder, 'simulated.csv')));

  for (const [result, reason] of [
    [frozen, 'no answer in 6 s'],
    [cut, 'link to the device was lost'],
    [stopped, 'Ctrl-C'],
  ])
    expect(result).toMatchObject({
      status: 1,
      verdict: 'error',
      reason: expect.stringContaining(reason),
      commands: SAFE,
      notSafed: [],
    });
  for (const { log } of [frozen, cut]) {
    const [waiting, back] = ['Waiting for the device to acknowledge <RUN_CMD> CLOSED', 'answers again'].map((words) =>
      log.findIndex(({ text }) => text.includes(words)),
    );
    expect([waiting > 0, back]).toEqual([true, waiting + 1]);
  }
});
