// The test stand's procedure, in real time, against a second process that serves its plant.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE_FOLDER } from '../../harness/project/package.ts';
import { goalJson } from '../support/cli.ts';
import { folderOf } from '../support/project.ts';
import { cableTo, runOn, serveDevice } from './support.ts';

const FIRING = 'procedures/firing.goal';
const COMMANDS = ['RUN_CMD', 'ISO_CMD', 'PRESS_CMD', 'VENT_CMD', 'IGNITER'];
const SAFE = [false, false, false, true, false];

function copyOfStand() {
  const folder = folderOf({});
  for (const part of ['models', 'procedures'])
    cpSync(join(PACKAGE_FOLDER, 'docs', 'examples', 'stand', part), join(folder, part), { recursive: true });
  return folder;
}

/** Plays the crew, who do by hand what they are asked. `inBurn` and `onFailure` can break and mend things. */
async function fire({ inBurn = () => {}, onFailure = () => {} } = {}) {
  const folder = copyOfStand();
  const device = await serveDevice(folder);
  const cable = await cableTo(device.port);
  const options = [FIRING, '--uncertified', '--stale', '2', '--operator', 'Conductor', '--as-run', 'log.csv'];
  const result = await runOn(folder, cable.port, options, async (line, run) => {
    const answer = (text) => run.stdin.write(`${text}\n`);
    if (line.startsWith('(CELL CLEAR)')) await device.command('TURN OFF <CREW_IN>;').then(() => answer('yes'));
    if (line.startsWith('(OPEN HV1)')) await device.command('OPEN <HV1>;').then(() => answer('done'));
    if (line.startsWith('(SUPPLY)')) answer('3000 psia');
    if (line.includes('<RUN_CMD> OPEN')) {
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

// The firings run side by side, since each takes its real time. A machine that stalls can miss the 0.6 s in which the
// engine must light, and the run then rightly scrubs, so the test is tried again.
test(
  'the firing ends as the simulation does, and is made safe if it is broken off in mid-burn',
  { retry: 2 },
  async () => {
    const [whole, frozen, cut, stopped] = await Promise.all([
      fire(),
      fire({
        inBurn: ({ device }) => device.child.kill('SIGSTOP'),
        onFailure: ({ device }) => device.child.kill('SIGCONT'),
      }),
      fire({ inBurn: ({ cable }) => cable.cut(), onFailure: ({ cable }) => setTimeout(cable.mend, 500) }),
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
      [frozen, 'no answer in 2 s'],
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
  },
);
