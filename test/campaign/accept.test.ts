import { expect, test } from 'vitest';
import { Findings } from '../../harness/campaign/findings.ts';
import { FailureSpace } from '../../harness/campaign/space.ts';
import { compileProgram } from '../../harness/goal/bytecode/compile.ts';
import { trialSettingsOf } from '../../harness/campaign/run-campaign.ts';
import { Project } from '../../harness/project/project.ts';
import { TrialServer } from '../../harness/campaign/trial-server.ts';
import { campaign, namesOf, prepareCampaign } from './support.ts';

const on = Project.fromFiles({
  'sum.model': `DATABANK SUM;
:SYS SUM;
:INIT C A /0/; :INIT C B /0/; :INIT C TOTAL /0/;
:BMOD ADD; TOTAL = A + B;
:SYSEND;`,
});
const open = ({ findings }) => findings.filter(({ accepted }) => accepted === null);
const ACCEPT = 'ACCEPT <A> FOR [H1] TEXT(Known);';

test('shrinking does not slide from one check to an accepted one on the same line', async () => {
  const body = '[H1] ALWAYS <TOTAL> < 90; [H2] ALWAYS <TOTAL> < 60;\nWAIT 1 SEC;';
  const result = await campaign(`MAY FAIL <A> TO 0 THRU 100; ${ACCEPT}`, { on, body });
  expect(result.passed).toBe(false);
  expect(open(result)).toMatchObject([{ tags: ['H2'], replayed: true }]);
});

test('rounding does not turn two failures that are both needed into an accepted one', async () => {
  const body = '[H1] ALWAYS <TOTAL> < 100;\nWAIT 1 SEC;';
  const header = `MAY FAIL <A> TO 0 THRU 100; MAY FAIL <B> TO 30; TOLERATE 2 FAULTS; ${ACCEPT}`;
  const result = await campaign(header, { on, body });
  expect(result.passed).toBe(false);
  expect(namesOf({ findings: open(result) })).toEqual(['A+B']);
  expect(open(result)).toMatchObject([{ minimal: true, replayed: true }]);
});

test.each([
  ['an error', 'WAIT 1 SEC;\n[H1] VERIFY 1 / (5 - <TOTAL>) > 0;', 'error'],
  ['a wait that never ends', 'ALWAYS <TOTAL> < 9;\nWAIT 1 SEC;\n[H1] WAIT UNTIL <TOTAL> < 1;', 'timeout'],
])('%s at a statement with the tag is not a failed check', async (_, body, verdict) => {
  const result = await campaign(`MAY FAIL <A> TO 5; RUNS 10; ${ACCEPT}`, { on, body });
  expect(result).toMatchObject({ passed: false, findings: [{ verdict, accepted: null }] });
});

test('a run that shrinks to an accepted failure is made again without it', async () => {
  const { prepared, project } = prepareCampaign(`MAY FAIL <A>, <B> TO 0 THRU 100; TOLERATE 2 FAULTS; ${ACCEPT}`, {
    on,
    body: '[H1] ALWAYS <TOTAL> < 50;\nWAIT 1 SEC;',
  });
  const { checked, plant, timebase } = prepared;
  const server = new TrialServer(project, trialSettingsOf(prepared), prepared);
  const space = new FailureSpace(checked.header.campaign, plant.checked(), timebase, 1);
  const findings = new Findings(checked, compileProgram(checked).statements, space, (all) => server.run(all), 60);
  const scenario = { faults: [0, 1].map((mode) => ({ mode, amount: 70, onset: 0, duration: null })), values: [] };
  await findings.take([{ scenario, result: (await server.run([scenario]))[0], run: 2 }]);
  expect(namesOf({ findings: findings.list })).toEqual(['A', 'B']);
});
