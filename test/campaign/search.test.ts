import { expect, test } from 'vitest';
import * as stand from '../bench/defects/stand.mjs';
import { projectOf, runGoal } from '../support/project.ts';
import { campaign } from './support.ts';

const sound = projectOf(stand.files);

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
