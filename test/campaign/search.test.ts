// One seed and a small budget on the benchmark's plants. test/bench/defects.mjs has the whole table.
import { expect, test } from 'vitest';
import { runCampaign } from '../../harness/campaign/run-campaign.ts';
import * as stand from '../bench/defects/stand.mjs';
import { prepareGoal, projectOf, runGoal } from '../support/project.ts';
import { campaign } from './support.ts';

const sound = projectOf(stand.files);

test.each(Object.entries(stand.defects))('the guided search finds %s', async (_, { faults, from, to }) => {
  const project = sound.with({ [stand.edited]: stand.files[stand.edited].replace(from, to) });
  const { program } = prepareGoal(project, undefined, { file: 'campaign.test.goal' });
  const enough = new AbortController();
  const onProgress = ({ findings }) => findings > (to.includes('STUCK') ? 2 : 0) && enough.abort();
  const { findings } = await runCampaign(project, program, { runs: 1000, signal: enough.signal, onProgress });
  const finding = findings.find((each) => each.faults.length === faults);
  expect((await runGoal(sound, finding.replay, { file: 'replay.test.goal' })).passed).toBe(true);
});

test('an ALWAYS with a WITHIN tells the least that was left of it, for the optimiser to steer by', async () => {
  const body = `ALWAYS <FIRECMD> IS OFF WITHIN 10 SEC;
    TURN ON <FIRECMD> FOR 7 SEC; WAIT 9 SEC; TURN ON <FIRECMD> FOR 2 SEC; WAIT 9 SEC;`;
  expect((await runGoal(sound, body)).margins).toMatchObject([{ slack: 3 }]);
});

test.each([1, 2, 3])('seed %d fails a variable in a stretch that only a dispersion leads to', async (seed) => {
  const body = `WAIT 1 SEC;
    IF <RATE> > 5 THEN BEGIN SEQUENCE;
      WAIT 100 SEC; S 1 ALWAYS SEEN <LA> < 1; WAIT 60 SEC; RELEASE STEP 1; WAIT 40 SEC;
    END SEQUENCE;
    VERIFY <LB> >= 0;`;
  const { findings } = await campaign('MAY FAIL <LA> TO 5 FOR 1 SEC; MAY VARY <RATE> FROM 0 THRU 10;', { body, seed });
  expect(findings).toMatchObject([{ verdict: 'hazard', replayed: true }]);
});
