import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { Project } from '../../harness/project/project.ts';
import { Execution } from '../../harness/run/execution.ts';
import { prepareGoal, runGoal } from '../support/project.ts';
import { LINK, program, rover, script, TRIP } from './rig.ts';

const lines = ({ log }) => log.map(({ time, text }) => `${time} ${text}`);

describe('a controller in lockstep', () => {
  it('closes the loop, and reports at the end', async () => {
    const run = await runGoal(rover(), program(TRIP));
    expect([run.verdict, run.reason]).toEqual(['go', null]);
    expect(lines(run)).toEqual(['1 note parked']);
  });

  it('is sent interrupt, tslow and tfast in that order, between steps 2 and 3, with what readers see', async () => {
    const link = { fast: { every: 0.1, send: ['lamp', 'ELAPSED'] }, slow: { ...LINK.slow, every: 0.2 } };
    const files = rover(`say('# ' + line); if (word === 'tslow') say('rslow lamp=1')`, link, `say('hello')`);
    const body = 'FAIL <STICK> TO -2.5; WAIT 0.15 SEC; TURN ON <BUMPER>; TURN OFF <BUMPER>; WAIT 0.15 SEC;';
    expect(lines(await runGoal(files, program(body)))).toEqual([
      '0 hello',
      '0 # tslow 0 STICK=0',
      '0 # tfast 0 LAMP=1 ELAPSED=0',
      '0.1 # tfast 0.1 LAMP=1 ELAPSED=0.1',
      '0.2 # interrupt 0.2 BUMPER',
      '0.2 # tslow 0.2 STICK=-2.5',
      '0.2 # tfast 0.2 LAMP=1 ELAPSED=0.2',
      '0.3 # tfast 0.3 LAMP=1 ELAPSED=0.3',
      '0.3 # report 0.3',
    ]);
  });

  it('takes its turn in the order attached, on a plant that has settled', async () => {
    const files = {
      ...rover(),
      'aft/a.link.json': JSON.stringify({
        command: LINK.command,
        files: LINK.files,
        slow: { every: 9, send: ['ECHO'] },
      }),
      'aft/drive.cjs': script(`say(line)`),
    };
    const run = await runGoal(files, program('WAIT 0.1 SEC;', 'ATTACH (A);'));
    expect(lines(run)).toEqual(['0 tslow 0 ECHO=4', '0.1 note parked', '0.1 report 0.1']);
  });

  it('may have interrupts alone, and answer them with settings', async () => {
    const files = rover(`say(line)`, { fast: undefined, slow: undefined }, `say('up')`);
    const run = await runGoal(files, program('WAIT 1 HR; TURN ON <BUMPER>; WAIT 1 SEC;'));
    expect(lines(run)).toEqual(['0 up', '3600.05 interrupt 3600.05 BUMPER', '3601 report 3601']);
  });

  it('may end its lines as Windows does, and write them in pieces', async () => {
    const body = `process.stdout.write('rfast PW'); return setTimeout(() => process.stdout.write('M=+1.5E0\\r\\nnote é\\r\\nGetInput:\\r\\n'), 5)`;
    const run = await runGoal(rover(body), program('VERIFY <PWM> IS EQUAL TO 1.5;'));
    expect([run.verdict, run.log[0].text]).toEqual(['go', 'note é']);
  });

  it('gets its arguments as they are written, with no shell between', async () => {
    const files = rover(
      '',
      { command: [...LINK.command, '$HOME; echo *', ''] },
      'say(JSON.stringify(process.argv.slice(2)))',
    );
    expect(lines(await runGoal(files, program('')))).toEqual(['0 ["$HOME; echo *",""]']);
  });

  it('runs from a snapshot, in a scratch folder that holds its files and then goes', async () => {
    const first = `say(process.cwd()); say(require('node:fs').readFileSync('gains/k.csv', 'utf8'))`;
    const files = { ...rover('', { files: ['drive.cjs', 'gains/k.csv'] }, first), 'gains/k.csv': 'K,7' };
    const run = await runGoal(Project.fromSnapshot(Project.fromFiles(files).snapshot()), program(''));
    expect(run.log[1].text).toBe('K,7');
    expect(existsSync(run.log[0].text)).toBe(false);
  });

  it('cannot be skipped by whoever drives the simulation, nor be copied', async () => {
    const prepared = prepareGoal(rover(), program('WAIT 1 SEC;')).program;
    expect(() => prepared.start()).toThrow('cannot wait for the controller DRIVE');
    const execution = new Execution(prepared);
    const { simulation } = execution;
    expect(() => simulation.checkpoint()).toThrow('no checkpoints');
    expect([simulation.run(), await execution.run()]).toEqual(['exchange', 'ended']);
    expect(simulation.outcome).toMatchObject({ verdict: 'error', reason: 'The run went on without its controllers.' });
  });
});
