// The plan must hold a value in each band, however the reading comes to its comparison.
import { expect, test } from 'vitest';
import { Project } from '../../harness/project/project.ts';
import { campaign } from './support.ts';

/** The main valve may open only when the line is at the supply's 3100, which takes the bypass 20 s. */
const rig = (conversion = 'RAW') =>
  Project.fromFiles({
    'rig.model': `DATABANK RIG; :SYS S; :INIT D BYPASS /OFF/; :INIT D MAIN /OFF/; :INIT C LINE /700/;
      :INIT C SUPPLY /3100/; :INIT C RAW /0/; :INIT C PA /0/; :INIT C PB /0/; :INIT C SETPOINT /0/;
      :CMOD(0.1); CALL INTGRL(LINE, LFS(BYPASS, 0.5 * (SUPPLY - LINE), 0));
      :BMOD; RAW = LINE; PB = SUPPLY; :BMOD; PA = ${conversion}; :SYSEND;`,
    'near.goal': `BEGIN SUBROUTINE (EQUALISE) WITH (X);
      IF ABS((X) - 3100) > 5, BEGIN SEQUENCE; TURN ON <BYPASS>; WAIT 20 SEC; END SEQUENCE; END SUBROUTINE;`,
  });

const unless = (condition) => `IF ${condition}, GO TO STEP 9; TURN ON <BYPASS>; WAIT 20 SEC;`;
const DIRECTLY = unless('ABS(<PA> - <PB>) < 5');

/** Gives the verdicts of the planned cells, with no help from the search. */
async function verdictsOf(steps, { on = rig(), failing = '<RAW> TO 0 THRU 5000', after = '' } = {}) {
  const body = `DECLARE NUMBER (A) = 0, (B) = 0; ALWAYS <MAIN> IS OFF OR <SUPPLY> - <LINE> < 100; WAIT 1 SEC;
    ${steps} STEP 9 TURN ON <MAIN>; WAIT 1 SEC; ${after}`;
  const verdicts = new Set();
  await campaign(`MAY FAIL ${failing}; RUNS 1;`, {
    on,
    body,
    sweep: true,
    onCell: (_, { verdict }) => verdicts.add(verdict),
  });
  return [...verdicts];
}

test.each([
  ['two saved readings', `LET (A) = <PA>; LET (B) = <PB>; ${unless('ABS((A) - (B)) < 5')}`],
  ['a saved difference', `LET (A) = <PA> - <PB>; ${unless('ABS((A)) < 5')}`],
  ['a copy of a local', `LET (A) = <PA>; LET (B) = (A); ${unless('(B) IS BETWEEN 3095 AND 3105')}`],
  ['a saved limit', `LET (A) = <PA>; ${unless('<PB> IS (A) +/- 5')}`],
  ['an argument', 'PERFORM SUBROUTINE (EQUALISE) WITH <PA>;'],
  ['a variable that it is applied to', `APPLY <PA> TO <SETPOINT>; ${unless('<SETPOINT> IS 3100 +/- 5')}`],
])('a band is found through %s', async (_, steps) => expect(await verdictsOf(steps)).toContain('hazard'));

test.each(['LOOKUP(RAW, 0, 0, 1000, 1000, 5000, 4000)', '50 * SQRT(RAW)', 'RAW * RAW / 1000', '900000 / (RAW + 1)'])(
  'a band is found through %s',
  async (conversion) => expect(await verdictsOf(DIRECTLY, { on: rig(conversion) })).toContain('hazard'),
);

test.each(['<PB> TO 0 THRU 5000', '<RAW> BY -5000 THRU 5000'])(
  'a later reading of another value hides no band of %s',
  async (failing) => {
    const after = 'VERIFY ABS(<PA> - <PB>) < 5 ELSE SCRUB;';
    expect(await verdictsOf(DIRECTLY, { failing, after })).toContain('hazard');
  },
);
