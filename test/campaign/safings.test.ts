// Runs that scrub into the same state share their safing, but only where nothing in it could tell them apart.
import { expect, test } from 'vitest';
import { MODEL, sweepBothWays } from './both-ways.ts';

function sweepPolls({ header, safing = '', ending = '', model = MODEL, subroutines = '' }) {
  const body = `${header}
    ON SCRUB BEGIN SEQUENCE; TURN ON <VENTCMD>; WAIT 3 SEC; ${safing} WAIT 4 SEC; END SEQUENCE;
    [VENTED] FINALLY VERIFY <PRESSURE> < 1;
    WAIT 5 SEC;
    VERIFY <A> < 15 ELSE SCRUB TEXT(A); VERIFY <B> < 15 ELSE SCRUB TEXT(B); VERIFY <C> < 15 ELSE SCRUB TEXT(C);
    PERFORM PROGRAM (VENT); ${ending}`;
  const vent =
    'BEGIN SUBROUTINE (VENT); TURN ON <VENTCMD>; VERIFY <PRESSURE> < 1 WITHIN 9 SEC ELSE SCRUB TEXT(Full); END SUBROUTINE;';
  return sweepBothWays(body, { model, subroutines: `${vent} ${subroutines}` });
}

const TWO = 'TOLERATE 2 FAULTS; MAY FAIL <A>, <B>, <C> TO 20;';

test('a second fault in a safing that three scrubs share is run for only one of them', async () => {
  const { cells, passed } = await sweepPolls({ header: `${TWO} MAY FAIL <VENT> TO ON;` });
  const inSafing = [...cells.values()].filter(
    ({ scenario }) => scenario.faults[0].onset <= 5 && scenario.faults[1]?.mode === 3 && scenario.faults[1].onset > 5,
  );
  const firstFaults = (some) => new Set(some.map(({ scenario }) => scenario.faults[0].mode)).size;
  expect([passed, firstFaults(inSafing), firstFaults(inSafing.filter(({ isSimulated }) => isSimulated))]).toEqual([
    true,
    3,
    1,
  ]);
});

test('a second fault that is accepted after one scrub is still a finding after the others', async () => {
  const safing = 'VERIFY <VENT> IS ON ELSE PRINT TEXT(Shut);';
  const header = `${TWO} MAY FAIL <VENT> TO OFF AT 7 SEC THRU 12 SEC; ACCEPT <A>, <VENT> FOR [VENTED] TEXT(Rare);`;
  const { cells, passed } = await sweepPolls({ header, safing });
  const failing = [...cells.values()].filter(({ ending, scenario }) => !ending[2] && scenario.faults.length === 2);
  expect([passed, new Set(failing.map(({ scenario }) => scenario.faults[0].mode))]).toEqual([
    false,
    new Set([0, 1, 2]),
  ]);
});

test.each([
  ['the safing reads it', { safing: 'IF <C> > 15, TURN OFF <VENTCMD>;' }],
  ['the safing reads what is computed from it', { safing: 'IF <TWICE> > 30, TURN OFF <VENTCMD>;' }],
  ['a monitor of the safing reads it', { safing: 'WHENEVER <C> > 15 FOR 0.5 SEC, TURN OFF <VENTCMD>;' }],
  ['a FINALLY that the scrub skipped reads it', { ending: 'FINALLY VERIFY SEEN <C> < 15;' }],
  [
    'a FINALLY that the safing jumps over reads it',
    {
      safing: 'PERFORM PROGRAM (REST);',
      subroutines:
        'BEGIN SUBROUTINE (REST); GO TO STEP 2; FINALLY VERIFY SEEN <C> < 15; STEP 2 WAIT 1 SEC; END SUBROUTINE;',
    },
  ],
  ['the model reads it', { model: MODEL.replace('VENT = VENTCMD', 'VENT = VENTCMD & (C .LT. 15)') }],
  [
    'the model may break on it',
    { model: MODEL.replace('2 * C', '1 / (C - 20 + PRESSURE)').replace('C = PRESSURE', 'C = 1') },
  ],
])('a failed gauge still counts after the scrub if %s', async (_, parts) => {
  const { sets } = await sweepPolls({ header: 'MAY FAIL <A>, <B>, <C> TO 20;', ...parts });
  expect(sets).toEqual(['C']);
});

test('a drift that begins late has the value that it would have had', async () => {
  const safing = 'IF <C> > 24, TURN OFF <VENTCMD>;';
  const { sets, plan } = await sweepPolls({ header: 'MAY FAIL <C> DRIFTING 3;', safing });
  expect([sets, plan.simulated < plan.cells]).toEqual([['C'], true]);
});

test('a failed gauge still counts if the safing reads it past a SCRUB that is accepted', async () => {
  const header = 'MAY FAIL <C> TO 20; ACCEPT <C> FOR [AGAIN] TEXT(Rare);';
  const safing = '[AGAIN] SCRUB; IF <C> > 15, TURN OFF <VENTCMD>;';
  expect((await sweepPolls({ header, safing })).passed).toBe(false);
});

// In these two, the safing is first run for an offset that stands in for a drift, and that takes another path.
const SAFING = 'ON SCRUB BEGIN SEQUENCE; TURN ON <VENTCMD>; WAIT 7 SEC; END SEQUENCE;';

test('a scrub that nothing judges fails the campaign, even if its safing was that of another run', async () => {
  const { diagnostics } = await sweepBothWays(`MAY FAIL <B> TO 20; MAY FAIL <A> DRIFTING 3; ${SAFING}
    EVERY 3 SEC CONCURRENTLY IF <A> > 15,
      BEGIN SEQUENCE; WAIT 2 SEC; IF <A> > 20.9, PRINT TEXT(Rising); SCRUB; END SEQUENCE;
    WAIT 6 SEC; ALWAYS <PRESSURE> < 12; WAIT 10 SEC;`);
  expect(diagnostics).toMatchObject([{ code: 'scrub-not-judged' }]);
});

test('an ALWAYS that held until its RELEASE is proven by a run that then shares its safing', async () => {
  const { coverage } = await sweepBothWays(`MAY FAIL <A> DRIFTING 3; ${SAFING} ALWAYS <PRESSURE> < 12; WAIT 5 SEC;
    VERIFY <A> < 15 ELSE BEGIN SEQUENCE;
      STEP 1 [SHUT] ALWAYS <VENT> IS OFF; WAIT 9 SEC; RELEASE STEP 1;
      VERIFY <A> < 30 ELSE PRINT TEXT(Rising); SCRUB;
    END SEQUENCE;`);
  expect(coverage.proven).toMatchObject([{ line: 3 }]);
});
