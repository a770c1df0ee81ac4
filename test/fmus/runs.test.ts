// Runs and campaigns on the FMU of tank.c. Its faults, each of which costs a process, are in test/slow/fmu.test.ts.
import { describe, expect, it } from 'vitest';
import { sweepBothWays } from '../campaign/both-ways.ts';
import { campaign, namesOf } from '../campaign/support.ts';
import { prepareGoal, projectOf, runGoal } from '../support/project.ts';
import { canBuild, descriptionOf, tankFiles, tankFmu } from './tank.ts';

const near = (value) => expect.closeTo(value, 9);

describe.skipIf(!canBuild)('a run on an FMU', () => {
  it.each([2, 3])(
    'of version %i stops in the cycle that a condition turns true, and goes on from there',
    async (version) => {
      const { values, log } = await runGoal(
        tankFiles(version),
        `ATTACH (TANK); CYCLE 0.125 SEC; APPLY 50 CM TO <LEVEL_START>; APPLY 0.125 TO <RATE>;
      PRINT <LEVEL>; TURN ON <PUMP>; WAIT UNTIL <FULL> IS ON; PRINT <ELAPSED>; TURN OFF <PUMP>; WAIT 1 MIN;`,
      );
      expect(log.map(({ text }) => text)).toEqual(['0.5 M', '12 SEC']);
      expect(values).toMatchObject({ LEVEL: 2, ELAPSED: 72 });
    },
  );

  it('sets the elements of an array', async () => {
    const text = 'APPLY 0.3 TO <FLOWS_1>; WAIT 1 SEC; APPLY 0.1 TO <FLOWS_2>; WAIT 2 SEC;';
    expect((await runGoal(tankFiles(3), text)).values.LEVEL).toEqual(near(0.7));
  });

  it('feeds the FMU a failed input or parameter, and fails an output for its readers alone', async () => {
    const { values, verdict } = await runGoal(
      tankFiles(),
      `FAIL <PUMP> TO ON AT 1 SEC FOR 10 SEC; FAIL <LEVEL> AT 3 SEC; WAIT 20 SEC;
      VERIFY ACTUAL <LEVEL> IS 1 +/- 1E-9; FAIL <LEAK> TO 20; WAIT 0.05 SEC; VERIFY ACTUAL <LEVEL> IS 0 +/- 1E-9;`,
    );
    expect([verdict, values.LEVEL]).toEqual(['go', near(0.195)]);
  });

  it.each([
    [
      'WAIT 1 SEC; APPLY 1 TO <RATE>; WAIT 1 SEC;',
      'At 1 s the FMU TANK cannot take a new value of RATE, which is fixed',
    ],
    ['FAIL <LEVEL> TO 0; WAIT 1 SEC;', 'cannot have its output LEVEL failed, since that is physical'],
  ])('refuses %s', async (text, says) => {
    const files = tankFiles();
    files['tank.csv'] = files['tank.csv'].replace('LEVEL,C,M,sensor', 'LEVEL,C,M,physical');
    expect(await runGoal(files, text)).toMatchObject({ verdict: 'error', reason: expect.stringContaining(says) });
  });

  it('works in a loop with a model, which never sees an output before the FMU has started', async () => {
    const files = tankFiles();
    files['tank.csv'] = files['tank.csv'].replace('LEVEL_START,C,M,,', 'LEVEL_START,C,M,,1');
    files['own.model'] = `DATABANK TANK; :SYS OWN; :INIT C SHARE /0/;
      :BMOD; SHARE = 1 / LEVEL; PUMP = ON; VALVE = LEVEL / 40; :SYSEND;`;
    let level = 1;
    for (let cycle = 0; cycle < 200; cycle++) level += (0.1 - (level / 40) * level) * 0.05;
    expect((await runGoal(files, 'WAIT 10 SEC;')).values).toMatchObject({ LEVEL: near(level), SHARE: near(1 / level) });
  });

  it.each([
    [{}, 0.05],
    [{ refinement: 4 }, 0.0125],
    [{ refinement: 4, keepsCycle: true }, 0.0125],
    [{ refinement: 4, fixedStep: 0.025 }, 0.025],
  ])('with %j takes steps of %d s', async ({ fixedStep, ...options }, step) => {
    const { values } = await runGoal(tankFiles(2, { fixedStep }), 'TURN ON <PUMP>; WAIT 10 SEC;', options);
    expect(values).toMatchObject({ STEP: step, LEVEL: near(1) });
  });

  it('goes on from a checkpoint with the state that the FMU had, even one that it does not publish', () => {
    const { program } = prepareGoal(
      tankFiles(),
      'APPLY 5 TO <LIFE>; WAIT 1 SEC; TURN ON <PUMP> FOR 1 SEC; WAIT UNTIL <BURST> IS ON;',
    );
    const simulation = program.start();
    const checkpoints = [10, 60].map((toCycle) => (simulation.run({ toCycle }), simulation.checkpoint()));
    for (const checkpoint of [...checkpoints, ...checkpoints]) {
      simulation.restore(checkpoint);
      simulation.run();
      expect(simulation.outcome.time).toBe(6.05);
    }
    program.release(simulation);
  });

  it('passes over a lull that an earlier run found, and still heeds a model and a hidden timer in it', () => {
    const own = 'DATABANK TANK; :SYS OWN; :INIT D CMD /OFF/; :INIT D GO /OFF/; :DMOD; PUMP(900, 0) = CMD; :SYSEND;';
    const { program } = prepareGoal(
      { ...tankFiles(), 'own.model': own },
      `CYCLE 1 SEC; APPLY 0 TO <RATE>; APPLY 2000 SEC TO <LIFE>; IF <GO> IS ON, TURN ON <CMD>;
      VERIFY <BURST> IS ON WITHIN 1 HR ELSE PRINT TEXT(Whole);`,
    );
    const times = [0, 1, 0, 1].map((value) => {
      const simulation = program.start({ values: [{ variable: program.names.ids.get('GO'), value }] });
      simulation.run();
      program.release(simulation);
      return simulation.outcome.time;
    });
    expect(times).toEqual([3600, 2901, 3600, 2901]);
  });

  it('waits a day for what is hidden in the FMU, unless the test states its aftermath', async () => {
    const text =
      'CYCLE 1 SEC; APPLY 5 HR TO <LIFE>; ALWAYS ACTUAL <BURST> IS OFF; TURN ON <PUMP> FOR 1 SEC; WAIT 2 SEC;';
    expect(await runGoal(tankFiles(), text)).toMatchObject({ verdict: 'hazard', time: 18_001 });
    expect((await runGoal(tankFiles(), `AFTERMATH 1 MIN; ${text}`)).verdict).toBe('go');
  });
});

describe.skipIf(!canBuild)('a campaign on an FMU', () => {
  const on = (settings) => projectOf(tankFiles(2, settings));

  // The planted defect: the fill trusts one switch, and has no time limit.
  const header = 'CYCLE 0.5 SEC; AFTERMATH 10 SEC; RUNS 40; MAY FAIL <FULL>, <VALVE>;';
  const body = `ALWAYS ACTUAL <LEVEL> < 3 M; WAIT 10 SEC; TURN ON <PUMP>;
    WAIT UNTIL <FULL> IS ON; TURN OFF <PUMP>; WAIT 10 SEC;`;
  const findingsOf = ({ findings }) => findings.map(({ faults, verdict, time }) => ({ faults, verdict, time }));

  it('finds the same defect with and without restores, checkpoints and pruning, and its replay fails', async () => {
    const found = await campaign(header, { body, on: on({}) });
    const plain = await campaign(header, { body, on: on({ restore: false }), checkpoints: false, pruning: false });
    expect(namesOf(found)).toEqual(['FULL']);
    expect(findingsOf(plain)).toEqual(findingsOf(found));
    expect((await found.replay(found.findings[0].replay)).verdict).toBe('hazard');
  });

  it('shares a safing between two scrubs, but not between FMUs that differ only inside', async () => {
    const model = `DATABANK TANK; :SYS RIG; :INIT D RELAY /OFF/; :INIT C A /0/ M; :INIT C B /0/ M;
      :BMOD; PUMP = RELAY; :BMOD GAUGES; A = LEVEL; B = LEVEL; :SYSEND;`;
    // The pump moves no water, so only the time of the burst tells when it ran.
    const { cells, sets } = await sweepBothWays(
      `AFTERMATH 1 SEC; TOLERATE 2 FAULTS; MAY FAIL <A>, <B> TO 20 M; MAY FAIL <RELAY> TO ON FOR 0.5 SEC;
      APPLY 0 TO <RATE>; APPLY 11 SEC TO <LIFE>; ALWAYS ACTUAL <BURST> IS OFF; ON SCRUB WAIT 7 SEC;
      WAIT 5 SEC; VERIFY <A> < 15 M ELSE SCRUB TEXT(A); VERIFY <B> < 15 M ELSE SCRUB TEXT(B);`,
      { model, files: tankFiles() },
    );
    const inSafing = [...cells.values()].filter(
      ({ scenario: { faults } }) => faults[0].onset <= 5 && faults[1]?.mode === 2 && faults[1].onset > 5,
    );
    const firstFaults = (some) => new Set(some.map(({ scenario }) => scenario.faults[0].mode)).size;
    expect([firstFaults(inSafing), firstFaults(inSafing.filter(({ isSimulated }) => isSimulated))]).toEqual([2, 1]);
    expect(sets).toEqual(['A RELAY', 'B RELAY']);
  });

  it('runs on while something inside the FMU creeps', async () => {
    const found = await campaign('CYCLE 1 SEC; RUNS 4; MAY FAIL <PUMP> TO ON FOR 1 SEC;', {
      body: 'APPLY 30 MIN TO <LIFE>; ALWAYS ACTUAL <BURST> IS OFF; WAIT 2 SEC;',
      on: on({ longestTimer: 0 }),
    });
    expect(namesOf(found)).toEqual(['PUMP']);
  });

  it.each([
    [undefined, ['PUMP']],
    [7200, ['PUMP']],
    [60, []],
  ])(
    'with a longestTimer of %s, and a timer of 2 hours that is not published, finds %j',
    async (longestTimer, names) => {
      const files = tankFiles(2, { longestTimer }, tankFmu(2, descriptionOf().replace(/.*"fatigue".*/, '')));
      const found = await campaign('CYCLE 1 SEC; RUNS 3; MAY FAIL <PUMP> TO ON FOR 1 SEC;', {
        body: 'APPLY 2 HR TO <LIFE>; ALWAYS ACTUAL <BURST> IS OFF; WAIT 2 SEC;',
        on: projectOf(files),
      });
      expect(namesOf(found)).toEqual(names);
    },
  );
});
