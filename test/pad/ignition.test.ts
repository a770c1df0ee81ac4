// The model ends at ignition, so the hazards are judged in that cycle and in no later one.
import { expect, test } from 'vitest';
import { runProgram } from '../../harness/run/run.ts';
import { runGoal } from '../support/project.ts';
import { prepared, project, TERMINAL_COUNT } from './support.ts';

const HAZARDS = 'procedures/hazards.goal';

const terminalCountWith = (statement) =>
  runGoal(project, `USE (PAD); ${statement}; PERFORM PROGRAM (TERMINAL COUNT); WAIT 1 SEC;`, {
    file: 'procedures/case.test.goal',
  });

// Each comes after the last poll, so that no console can stop the launch.
test.each([
  ['HAZ-10', 'HOLD COUNTDOWN'],
  ['HAZ-11', 'FAIL <LO2:FULLNESS> TO 90 PCT'],
  ['HAZ-12', 'FAIL <LH2:TANK:PRESSURE> TO 30 PSIA'],
  ['HAZ-13', 'FAIL <LH2:FILL:POS> TO 50 PCT'],
  ['HAZ-14', 'FAIL <HOOD:POS> TO 50 PCT'],
  ['HAZ-15', 'FAIL <E2:POWER> TO 50 PCT'],
  ['HAZ-16', 'FAIL <E3:DISCHARGE> TO 1600 DEGR'],
  ['HAZ-17', 'FAIL <RSRB:HPU:PRESSURE> TO 2000 PSI'],
  ['HAZ-18', 'FAIL <MNC:BAR:VOLTS> TO 25 V'],
  ['HAZ-19', 'FAIL <WATER_FALLING> TO 0 GAL/MIN'],
  ['HAZ-20', 'FAIL <AFT_H2_AIR:PPM> TO 700 PPM'],
])('%s is judged in the cycle of ignition, and not in the next', async (tag, cause) => {
  const during = await terminalCountWith(`MEANWHILE WHEN <SRB_LIT> IS ON, ${cause}`);
  expect(during).toMatchObject({ verdict: 'hazard', tags: [tag], time: 540 });
  const after = await terminalCountWith(`MEANWHILE WHEN <SRB_LIT> IS ON, WAIT 20 MSEC AND ${cause}`);
  expect(after).toMatchObject({ verdict: 'go', passed: true, time: 541 });
});

test('a fire at T-0 ends go, and would give a false HAZ-11 if the hazards were not released', async () => {
  const options = { program: 'THE HAZARDS END AT IGNITION' };
  expect(await runProgram(prepared(TERMINAL_COUNT, options))).toMatchObject({
    verdict: 'go',
    passed: true,
    countdown: 0,
  });

  const unreleased = project.with({ [HAZARDS]: project.source(HAZARDS).replace(/MEANWHILE WHENEVER.*/, '') });
  const outcome = await runProgram(prepared(TERMINAL_COUNT, options, unreleased));
  expect(outcome).toMatchObject({ verdict: 'hazard', tags: ['HAZ-11'] });
  expect(outcome.countdown).toBeGreaterThan(10);
});
