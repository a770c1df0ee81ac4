import { expect, test } from 'vitest';
import { campaign } from '../campaign/support.ts';
import { fill, on, sweep } from './tank.ts';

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

test('pruning gives each cell the ending of its own run', async () => {
  const header = 'MAY FAIL <LT:A> NOISY 0.01 THRU 9; MAY FAIL <LT:A> TO 50 INTERMITTENT 3 SEC;';
  const [pruned, whole] = [
    await sweep(header, fill('LT:VOTED', 11), true),
    await sweep(header, fill('LT:VOTED', 11), false),
  ];
  expect(pruned.cells).toEqual(whole.cells);
  expect(pruned.runs).toBeLessThan(whole.runs);
});

test('MAY VARY NOISE finds a redline that noise alone trips, and needs noise and a run', async () => {
  const header = 'MAY VARY NOISE; TOLERATE 0 FAULTS WITHOUT SCRUB;';
  const redline = (limit) => `AFTERMATH 1 SEC; ALWAYS <LEVEL> < 1; WHENEVER <LT:A> > ${limit}, SCRUB; WAIT 3 SEC;`;
  const tight = await campaign(header, { on, body: redline(1.5), runs: 100 });
  expect(tight.findings).toMatchObject([{ verdict: 'scrub', noiseSeed: expect.any(Number), replayed: true }]);
  expect(await campaign(header, { on, body: redline(4), runs: 30 })).toMatchObject({ passed: true, runs: 30 });
  expect((await campaign(header, { on, body: redline(4), runs: 1 })).diagnostics).toMatchObject([
    { code: 'never-varied' },
  ]);
  await expect(campaign(header)).rejects.toThrow(/no noise to vary/);
});
