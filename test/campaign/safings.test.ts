// Runs that scrub into the same state share their safing, but only where nothing in it could tell them apart.
import { expect, test } from 'vitest';
import { runCampaign } from '../../harness/campaign/run-campaign.ts';
import { Project } from '../../harness/project/project.ts';
import { prepareGoal } from '../support/project.ts';
import { FILE } from './support.ts';

const MODEL = `DATABANK RIG;
:SYS RIG;
:INIT D VENTCMD /OFF/; :INIT D VENT /OFF/; :INIT C PRESSURE /10/;
:INIT C A /0/; :INIT C B /0/; :INIT C C /0/; :INIT C TWICE /0/;
:DMOD VALVE;
  VENT = VENTCMD;
:CMOD TANK(0.5);
  CALL INTGRL(PRESSURE, LFS(VENT, -2, 0), LOW=0);
:BMOD GAUGES;
  A = PRESSURE; B = PRESSURE; C = PRESSURE;
:BMOD SCALING;
  TWICE = 2 * C;
:SYSEND;`;

async function sweep(pruning, { header, safing = '', ending = '', model = MODEL }) {
  const program = `BEGIN PROGRAM (CASE); CYCLE 0.5 SEC; ${header}
    ON SCRUB BEGIN SEQUENCE; TURN ON <VENTCMD>; WAIT 3 SEC; ${safing} WAIT 4 SEC; END SEQUENCE;
    [VENTED] FINALLY VERIFY <PRESSURE> < 1;
    WAIT 5 SEC;
    VERIFY <A> < 15 ELSE SCRUB TEXT(A); VERIFY <B> < 15 ELSE SCRUB TEXT(B); VERIFY <C> < 15 ELSE SCRUB TEXT(C);
    PERFORM PROGRAM (VENT); ${ending}
    END PROGRAM;
    BEGIN SUBROUTINE (VENT); TURN ON <VENTCMD>; VERIFY <PRESSURE> < 1 WITHIN 9 SEC ELSE SCRUB TEXT(Full); END SUBROUTINE;`;
  const project = Project.fromFiles({ 'rig.model': model, [FILE]: program });
  const cells = new Map();
  const onCell = ({ scenario, isSimulated }, { verdict, location, passed, scrub, time }) =>
    cells.set(JSON.stringify(scenario), { ending: [verdict, location, passed, scrub, time], isSimulated, scenario });
  const prepared = prepareGoal(project, undefined, { file: FILE }).program;
  const result = await runCampaign(project, prepared, { sweep: true, pruning, onCell });
  return { ...result, cells, sets: result.cutSets.flatMap(({ sets }) => sets.map((set) => set.join(' '))).sort() };
}

async function sweepBothWays(parts) {
  const [pruned, plain] = [await sweep(true, parts), await sweep(false, parts)];
  const endingsOf = ({ cells }) => Object.fromEntries([...cells].map(([cell, { ending }]) => [cell, ending]));
  expect(endingsOf(pruned)).toEqual(endingsOf(plain));
  expect([pruned.sets, pruned.passed]).toEqual([plain.sets, plain.passed]);
  return pruned;
}

const TWO = 'TOLERATE 2 FAULTS; MAY FAIL <A>, <B>, <C> TO 20;';

test('a second fault in a safing that three scrubs share is run for only one of them', async () => {
  const { cells, passed } = await sweepBothWays({ header: `${TWO} MAY FAIL <VENT> TO ON;` });
  const inSafing = [...cells.values()].filter(
    ({ scenario }) => scenario.faults[1]?.mode === 3 && scenario.faults[1].onset > 5,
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
  const { cells, passed } = await sweepBothWays({ header, safing });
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
  ['the model reads it', { model: MODEL.replace('VENT = VENTCMD', 'VENT = VENTCMD & (C .LT. 15)') }],
  [
    'the model may break on it',
    { model: MODEL.replace('2 * C', '1 / (C - 20 + PRESSURE)').replace('C = PRESSURE', 'C = 1') },
  ],
])('a failed gauge still counts after the scrub if %s', async (_, parts) => {
  const { sets } = await sweepBothWays({ header: 'MAY FAIL <A>, <B>, <C> TO 20;', ...parts });
  expect(sets).toEqual(['C']);
});

test('a drift that begins late has the value that it would have had', async () => {
  const safing = 'IF <C> > 24, TURN OFF <VENTCMD>;';
  const { sets, plan } = await sweepBothWays({ header: 'MAY FAIL <C> DRIFTING 3;', safing });
  expect([sets, plan.simulated < plan.cells]).toEqual([['C'], true]);
});
