import { expect, test } from 'vitest';
import { trialSettingsOf } from '../../harness/campaign/run-campaign.ts';
import { ThreadRunner } from '../../harness/campaign/workers/thread-runner.ts';
import { campaign, prepareCampaign } from '../campaign/support.ts';
import { fill, on, sweep } from '../noise/tank.ts';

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

const MODES = `MAY FAIL <LT:A> NOISY 0.01 THRU 9; MAY FAIL <LT:B> BY -3 THRU 3; MAY FAIL <LT:C> NOISY 4 FOR 1 SEC;
  MAY FAIL <LT:B> TO 50 INTERMITTENT 1 SEC THRU 9 SEC; MAY FAIL <PUMP> INTERMITTENT 2 SEC;`;
const REDLINE = 'ON SCRUB TURN OFF <PUMP> AND WAIT 3 SEC; WHENEVER ABS(<LT:A> - <LT:B>) > 6 FOR 0.1 SEC, SCRUB;';
const guarded = (gauge) => fill(gauge, 11).replace('TURN ON', `${REDLINE} TURN ON`);

test.each([
  ['a voter', MODES, fill('LT:VOTED', 11)],
  ['one gauge', MODES, fill('LT:A', 11)],
  ['a redline that scrubs', MODES, guarded('LT:VOTED')],
  [
    'two faults',
    'MAY FAIL <LT:A> NOISY 5; MAY FAIL <LT:B> TO 50 INTERMITTENT 1 SEC; MAY FAIL <LT:C> NOISY 1; TOLERATE 2 FAULTS;',
    guarded('LT:VOTED'),
  ],
])('under noise, pruning gives each cell the ending of its own run, with %s', async (_, header, body) => {
  const [pruned, whole] = [await sweep(header, body, true), await sweep(header, body, false)];
  expect(pruned.cells).toEqual(whole.cells);
  expect(pruned.runs).toBeLessThan(whole.runs);
});
