import * as chai from 'chai';
import { describe, expect, test } from 'vitest';
import { goalChai } from '../../harness/apps/api/chai.ts';
import { createProject, InvalidSourceError } from '../../harness/index.ts';
import { HOSTILE, TANK } from '../support/tank.ts';

const project = createProject(TANK);

describe('a project', () => {
  test('runs a file, with discretes as booleans', async () => {
    const result = await project.run('./procedures/fill.goal');
    expect(result).toMatchObject({ verdict: 'go', passed: true, time: 26, values: { FILL: false, VALVE: true } });
  });

  test('refuses a campaign as text, which it would run only once', async () => {
    await expect(project.runText('MAY FAIL <GAUGE> TO 0; ALWAYS <LEVEL> < 9 GAL;')).rejects.toThrow('campaign-in-text');
  });

  test('refuses text with errors, and shows them', async () => {
    const error = await project.runText('TURN ON <FIL>;').catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InvalidSourceError);
    expect(error.message).toContain('1 | TURN ON <FIL>;');
    await expect(project.run('fill.goal')).rejects.toThrow('procedures/fill.goal');
  });

  test('stops a run at its timeout or signal', async () => {
    const endless = 'EVERY 50 MSEC CONCURRENTLY VERIFY <FILL> IS OFF; WAIT 99 HRS;';
    await expect(project.runText(endless, { timeout: 20 })).rejects.toMatchObject({
      name: 'TimeoutError',
      message: 'The run was stopped after 0.02 s of wall time.',
    });
    await expect(project.runText(endless, { signal: AbortSignal.abort(new Error('enough')) })).rejects.toThrow(
      'enough',
    );
  });

  test('says which plants it has', () => {
    expect(() => project.simulate({ plant: 'PAD' })).toThrow('the project has TANK');
    expect(() => project.simulate({ cycle: 3 })).toThrow(RangeError);
    expect(() => createProject({}).simulate()).toThrow(InvalidSourceError);
  });
});

describe('a simulation', () => {
  test('fails variables in each way, and resets them', () => {
    const tank = project.simulate();
    tank.fail('gauge', { by: 5 });
    expect([tank.read('GAUGE'), tank.readActual('GAUGE')]).toEqual([5, 0]);
    tank.fail('GAUGE', { drifting: 2 });
    tank.advance(3);
    expect(tank.read('GAUGE')).toBeCloseTo(6);
    tank.reset();
    tank.fail('VALVE', { to: true, for: 1 });
    tank.advance(2);
    expect([tank.read('VALVE'), tank.read('ELAPSED')]).toEqual([false, 5]);
    expect(tank.read('GAUGE')).toBeCloseTo(2);
  });

  test('pulses, steps and goes back to a checkpoint', () => {
    const tank = project.simulate({ cycle: 0.01 });
    tank.set('FILL', true, { for: 0.01 });
    const checkpoint = tank.checkpoint();
    tank.step();
    expect([tank.time, tank.read('FILL')]).toEqual([0.01, false]);
    tank.restore(checkpoint);
    expect([tank.time, tank.read('FILL')]).toEqual([0, true]);
    expect(() => project.simulate().restore(checkpoint)).toThrow(TypeError);
  });

  test('runs a program beside the commands, and goes no further than its verdict', () => {
    const tank = project.start('procedures/fill.goal');
    tank.advance(5);
    tank.fail('VALVE', { to: false });
    tank.advance(100);
    expect([tank.verdict, tank.time]).toEqual(['nogo', 30]);
    expect(() => tank.advance(1)).toThrow('has ended');
  });

  test("throws a model's error", () => {
    const model = 'DATABANK B; :SYS S; :INIT C X /1/; :INIT C Y /1/; :BMOD; Y = 1 / X; :SYSEND;';
    expect(() => createProject({ 'b.model': model }).simulate().set('X', 0)).toThrow('b.model:1');
  });

  test.each([
    [(tank) => tank.read('LEVL'), 'Did you mean LEVEL?'],
    [(tank) => tank.set('FILL', 1), 'true or false'],
    [(tank) => tank.set('LEVEL', NaN), 'finite number'],
    [(tank) => tank.set('CDT', 1), 'can only be read'],
    [(tank) => tank.set('LEVEL', 1, { for: 1 }), 'only a discrete'],
    [(tank) => tank.fail('GAUGE', { stuck: 1 }), 'at most one of'],
    [(tank) => tank.fail('GAUGE', 5), 'at most one of'],
    [(tank) => tank.fail('LEVEL', { by: 1 }), /stuck or frozen/],
    [(tank) => tank.advance(-1), 'from 0 up'],
    [(tank) => tank.advance(1e12), 'cannot run past'],
    [(tank) => tank.advanceUntil(async () => true, 1), 'true or false'],
  ])('refuses %s', (misuse, message) => expect(() => misuse(project.simulate())).toThrow(message));
});

describe('the chai plugin', () => {
  chai.use(goalChai);

  test('judges verdicts and reasons, and shows the run when it fails', async () => {
    const result = await project.runText(`SCRUB TEXT(${HOSTILE});`);
    chai.expect(result).to.have.verdict('scrub', 'ALERT').and.not.have.verdict('go');
    expect(() => chai.expect(result).to.have.verdict('go')).toThrow(`to end go, but it ended SCRUB: ${HOSTILE}`);
    expect(() => chai.expect(result).to.have.verdict('scrub', 'rain')).toThrow(chai.AssertionError);
  });

  test('counts the last cycle of a window, and no more', () => {
    const filling = () => {
      const tank = project.simulate();
      tank.set('FILL', true);
      return tank;
    };
    chai.expect(filling()).to.becomeTrueWithin(1, 'VALVE');
    expect(() => chai.expect(filling()).to.becomeTrueWithin(0.95, 'VALVE')).toThrow('still false at 0.95 s');
    const tank = filling();
    expect(() => chai.expect(tank).to.stayTrueFor(1, () => !tank.read('VALVE'))).toThrow('false at 1 s');
  });

  test('misuse does not pass under a not', async () => {
    const running = project.runText('WAIT 1 SEC;');
    expect(() => chai.expect(running).not.to.have.verdict('hazard')).toThrow('await');
    const result = await running;
    expect(() => chai.expect(result).not.to.have.verdict('HAZZARD')).toThrow(TypeError);
    expect(() => chai.expect(project.simulate()).not.to.becomeTrueWithin(1, 'LEVEL')).toThrow(TypeError);
  });
});
