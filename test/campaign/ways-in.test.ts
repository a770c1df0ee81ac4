import fc from 'fast-check';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runTest } from '../../harness/apps/api/run-test.ts';
import { ProgressBar } from '../../harness/apps/cli/progress.ts';
import { createProject } from '../../harness/index.ts';
import { goal, goalJson } from '../support/cli.ts';
import { folderOf } from '../support/project.ts';
import { FILE, prepareCampaign, TANK } from './support.ts';

const SOUND = 'MAY FAIL <LA>, <LB> TO 0 THRU 100; RUNS 40;';
const WEAK = `${SOUND} MAY FAIL <VALVE> TO ANY;`;
const filesOf = (header) => ({ ...TANK, [FILE]: `${header}\nPERFORM PROGRAM (FILL);` });

describe('goal campaign', () => {
  test('prints the JSON of the reference', async () => {
    expect(await goalJson(folderOf(filesOf(WEAK)), 'campaign', FILE, '--runs', '30', '--seed', '7')).toMatchObject({
      status: 1,
      program: 'CASE',
      passed: false,
      seed: 7,
      runs: 30,
      wall: { run: expect.any(Number) },
      findings: [
        {
          verdict: 'hazard',
          location: { file: 'fill.goal', line: 2 },
          faults: [{ name: 'VALVE', kind: 'stuck', value: true, at: 0, for: null }],
        },
      ],
    });
  });

  test('says that a pass is a sample', async () => {
    const { status, stdout } = await goal(folderOf(filesOf(SOUND)), 'campaign', FILE);
    expect([status, stdout]).toEqual([
      0,
      expect.stringMatching(/PASSED .*no finding in 40 runs[^]*a sample, not a proof/),
    ]);
  });

  test('a budget of wall time still tries each mode', async () => {
    const result = await goalJson(folderOf(filesOf(SOUND)), 'campaign', FILE, '--time', '0.001');
    expect(result).toMatchObject({ status: 0, runs: 17, incomplete: null });
  });

  test('--save writes a replay once, and never over another file', async () => {
    const taken = 'replays/case-with-valve-failed.test.goal';
    const folder = folderOf({ ...filesOf(WEAK), [taken]: '$ mine $' });
    await goal(folder, 'campaign', FILE, '--save');
    const [{ saved, time }] = (await goalJson(folder, 'campaign', FILE, '--save')).findings;
    expect(readFileSync(join(folder, taken), 'utf8')).toBe('$ mine $');
    expect(readdirSync(join(folder, 'replays'))).toHaveLength(2);
    expect(await goalJson(folder, 'run', saved)).toMatchObject({ verdict: 'hazard', time });
  });

  test('findings are printed even if they cannot be saved', async () => {
    const { status, stdout } = await goal(folderOf({ ...filesOf(WEAK), replays: '' }), 'campaign', FILE, '--save');
    expect([status, stdout]).toEqual([1, expect.stringMatching(/FAIL <VALVE> TO OPEN[^]*Cannot write to replays/)]);
  });

  test.each([
    'MAY FAIL <LA> TO 9 THRU 1;',
    'MAY FAIL <LA> FOR 2 SEC THRU 1 SEC;',
    'MAY FAIL <LC>;',
    'MAY FAIL <LA> TO 1 PSI;',
    'MAY FAIL <VALVE> BY 1;',
  ])('%s is an error at its line', async (header) => {
    const result = await goalJson(folderOf(filesOf(`\n${header}`)), 'campaign', FILE);
    expect(result).toMatchObject({ status: 2, diagnostics: [{ severity: 'error', line: 2 }] });
  });

  test.each([[['fill.goal']], [[FILE, '--runs', '0']], [[FILE, '--strategy', 'lucky']]])('refuses %j', async (args) => {
    expect(await goalJson(folderOf(filesOf(SOUND)), 'campaign', ...args)).toMatchObject({ status: 2, passed: false });
  });

  test('draws its progress only on a terminal', () => {
    const drawn = [true, false].map((isTTY) => {
      let text = '';
      const bar = new ProgressBar(
        { runs: 200, seconds: Infinity },
        { isTTY, columns: 80, write: (more) => (text += more) },
      );
      bar.show({ runs: 50, extraRuns: 0, findings: 1 });
      return text;
    });
    expect(drawn).toEqual([expect.stringContaining('25%  50 runs, 1 finding'), '']);
  });
});

describe('a campaign as a test', () => {
  const run = (header, options = {}) => {
    const { project } = prepareCampaign(header);
    return runTest(project, project.tests()[0], options);
  };

  test('passes after its RUNS', async () => {
    expect(await run(SOUND)).toMatchObject({
      failure: undefined,
      summary: { passed: true },
      campaign: { runs: 40, seed: 1 },
    });
  });

  test('fails with its findings, and attaches their replays', async () => {
    const { failure, summary, underFailures, campaign } = await run(WEAK);
    expect(failure.message).toMatch(/^HAZARD: 1 finding in 40 runs[^]*FAIL <VALVE> TO OPEN AT 0 SEC;/);
    expect(summary).toMatchObject({ passed: false, verdict: 'hazard', location: { file: 'fill.goal', line: 2 } });
    expect(underFailures.findings.map(({ finding }) => finding)).toEqual(campaign.findings);
  });

  test.each([
    [
      { runsFactor: 1.5, seed: 9 },
      { runs: 60, seed: 9 },
    ],
    [{ runs: 1 }, { runs: 3 }],
  ])('takes the settings %j', async (campaigns, campaign) => {
    expect(await run(SOUND, { campaigns })).toMatchObject({ campaign });
  });
});

test('the failure space is an arbitrary, whose counterexamples fast-check shrinks', async () => {
  const space = await createProject(filesOf(`${WEAK} TOLERATE 3 FAULTS;`)).failureSpace(FILE);
  const property = fc.asyncProperty(space.arbitrary, async (scenario) => (await space.run(scenario)).values.LEVEL > 1);
  const { counterexample } = await fc.check(property, { seed: 1, numRuns: 300 });
  expect(fc.stringify(counterexample[0])).toMatch(/^FAIL <(VALVE> TO CLOSED|L[AB]> TO 100 GAL) AT 0 SEC;$/);
});
