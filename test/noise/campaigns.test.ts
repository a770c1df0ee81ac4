import { expect, test } from 'vitest';
import { trialSettingsOf } from '../../harness/campaign/run-campaign.ts';
import { ThreadRunner } from '../../harness/campaign/workers/thread-runner.ts';
import { campaign, prepareCampaign } from '../campaign/support.ts';
import { projectOf } from '../support/project.ts';

const on = projectOf({
  'tank.model': `DATABANK TANK;
:SYS TANK;
:INIT D PUMP /OFF/; :INIT D SPARE /OFF/; :INIT C LEVEL /0/;
:SUBSYS NOISY_TRIPLEX AS LT(LEVEL, -10, 100, 0.5);
:CMOD; CALL INTGRL(LEVEL, LFS(PUMP, 2, 0));
:SYSEND;`,
});
const fill = (gauge, limit) =>
  `AFTERMATH 1 SEC; ALWAYS <LEVEL> < ${limit}; TURN ON <PUMP>; WAIT 20 SEC OR UNTIL <${gauge}> > 10; TURN OFF <PUMP>;`;
const MODES =
  'MAY FAIL <LT:A> NOISY 0.01 THRU 9; MAY FAIL <LT:A>, <LT:B> TO 0 THRU 50 INTERMITTENT 1 SEC THRU 9 SEC; MAY FAIL <LT:B> BY -3 THRU 3;';

test('a campaign varies the seed, and the replay states the one that it needs', async () => {
  const result = await campaign('MAY FAIL <SPARE> TO ON;', { on, body: fill('LT:A', 10.5) });
  const [finding] = result.findings;
  expect(finding).toMatchObject({ faults: [], name: 'CASE WITH NOISE VARIED', replayed: true });
  expect(finding.statements).toEqual([`NOISE SEED ${finding.noiseSeed};`]);
  expect(await result.replay(finding.replay)).toMatchObject({ verdict: 'hazard', time: finding.time });
  expect(await result.replay(finding.replay.replace(/NOISE SEED.*/, ''))).toMatchObject({ verdict: 'go' });
});

test("a finding that needs no seed of its own is replayed with the campaign's", async () => {
  const { findings } = await campaign('NOISE SEED 77; MAY FAIL <LT:A> TO 0 INTERMITTENT 9 SEC;', {
    on,
    body: fill('LT:A', 13),
  });
  expect(findings).toMatchObject([{ replayed: true, faults: [{ period: 9 }] }]);
  expect(findings[0].replay).toMatch(/NOISE SEED 77;\nFAIL <LT:A> TO 0 INTERMITTENT 9 SEC AT /);
});

test('one seed gives the same result with no checkpoints, and on two workers', async () => {
  const header = 'MAY FAIL <LT:B> NOISY 9; MAY FAIL <SPARE> TO ON INTERMITTENT 3 SEC;';
  const settings = { on, body: fill('LT:A', 10.5) };
  const run = async (options) => ({ ...(await campaign(header, { ...settings, ...options })), project: 0, replay: 0 });
  const usual = await run({ pruning: false });
  expect(usual.findings.some(({ noiseSeed }) => noiseSeed)).toBe(true);
  expect(usual.findings.every(({ replayed }) => replayed)).toBe(true);
  expect(await run({ pruning: false, checkpoints: false })).toEqual(usual);
  const { project, prepared } = prepareCampaign(header, settings);
  const runner = new ThreadRunner(project, trialSettingsOf(prepared, { pruning: false }), { workers: 2 });
  expect(await run({ pruning: false, runner }).finally(() => runner.close())).toEqual(usual);
});

test.each(['LT:VOTED', 'LT:A'])('pruning gives each cell the ending of its own run, acting on %s', async (gauge) => {
  const endings = async (pruning) => {
    const cells = new Map();
    const onCell = ({ scenario }, { verdict, time, path }) =>
      cells.set(JSON.stringify(scenario), [verdict, time, path]);
    const { plan } = await campaign(`${MODES} RUNS 1;`, { on, body: fill(gauge, 11), sweep: true, pruning, onCell });
    return { cells, plan };
  };
  const [pruned, whole] = [await endings(true), await endings(false)];
  expect(pruned.cells).toEqual(whole.cells);
  expect(pruned.plan.simulated).toBeLessThan(whole.plan.simulated);
});
