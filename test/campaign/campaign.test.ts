import { describe, expect, test } from 'vitest';
import { runCampaign, trialSettingsOf } from '../../harness/campaign/run-campaign.ts';
import { Project } from '../../harness/project/project.ts';
import { TrialServer } from '../../harness/campaign/trial-server.ts';
import { campaign, namesOf, prepareCampaign, tank, TANK } from './support.ts';

const GAUGES = 'MAY FAIL <LA>, <LB> TO 0 THRU 100;';
const TWO = `${GAUGES} MAY FAIL <SPARE> TO ANY; TOLERATE 2 FAULTS;`;

/** Runs through a runner that `change` may tamper with, and keeps every trial. */
async function through(header, options = {}, change = (results, _batch) => results) {
  const { project, prepared } = prepareCampaign(header, options);
  const server = new TrialServer(project, trialSettingsOf(prepared, options));
  const batches = [];
  const run = async (trials, batch) => change(await server.run(trials, batch), batches.push(trials));
  const decide = async (job, signal) => {
    const answer = await server.decide(job, signal);
    const trials = answer.cells.map(({ scenario }) => scenario);
    return { ...answer, results: await change(answer.results, batches.push(trials)) };
  };
  const runner = { run, decide, slots: 1 };
  return { ...(await runCampaign(project, prepared, { ...options, runner })), trials: batches.flat() };
}

describe('findings', () => {
  test('a sound procedure passes, after its whole plan and 200 runs of search', async () => {
    const result = await campaign(GAUGES);
    const { cells, decided, simulated } = result.plan;
    const runs = 1 + simulated + 200;
    expect(result).toMatchObject({ passed: true, runs, extraRuns: 0, findings: [], seed: 1, diagnostics: [] });
    expect([decided, Object.values(result.verdicts).reduce((sum, count) => sum + count)]).toEqual([cells, runs]);
  });

  test('a finding is shrunk to the failures that it needs, and to round numbers', async () => {
    const result = await campaign(`${TWO.replace('2 FAULTS', '3 FAULTS')}`);
    expect(result).toMatchObject({ passed: false, incomplete: null });
    expect(result.findings).toMatchObject([
      {
        verdict: 'hazard',
        location: { file: 'fill.goal', line: 2 },
        tags: ['HAZ-1'],
        minimal: true,
        replayed: true,
        statements: ['FAIL <LA> TO 0 GAL AT 0 SEC;', 'FAIL <LB> TO 0 GAL AT 0 SEC;'],
        refined: { verdict: 'hazard', vanished: false },
        count: result.verdicts.hazard,
      },
    ]);
    expect(result.cutSets).toMatchObject([{ text: 'ALWAYS <LEVEL> < 60', sets: [['LA', 'LB']] }]);
  });

  test('a duration is shrunk to about the shortest that does harm', async () => {
    const { findings } = await campaign('MAY FAIL <VALVE> TO OPEN AT 40 SEC FOR 1 SEC THRU 15 SEC;');
    // 9.8 gallons are left below the limit, at 2 a second.
    expect(findings[0].statements[0]).toMatch(/^FAIL <VALVE> TO OPEN AT 40 SEC FOR (4\.9|5) SEC;$/);
  });

  test('a replay has the header, repeats the finding, and passes once the defect is fixed', async () => {
    const { findings, replay, project } = await campaign(`CYCLE 100 MSEC; ${TWO}`);
    const [finding] = findings;
    expect(finding.replay).toContain('USE (TANK);\nCYCLE 0.1 SEC;\nTIME LIMIT 4151 SEC;\nEXPECT GO OR SCRUB;\n');
    expect(await replay(finding.replay)).toMatchObject({ verdict: 'hazard', time: finding.time, passed: false });
    const fixed = project.with({ 'fill.goal': TANK['fill.goal'].replace('40 SEC', '27 SEC') });
    expect(await replay(finding.replay, fixed)).toMatchObject({ verdict: 'scrub', passed: true });
  });

  test.each([
    ['<LA> BY -90 THRU -70 AT 1 SEC THRU 2 SEC', 'FAIL <LA> BY -70 GAL AT 1 SEC;'],
    ['<LA> DRIFTING -3 THRU -2 AT 0 SEC', 'FAIL <LA> DRIFTING -2 GAL/SEC AT 0 SEC;'],
    ['<LA> TO 1E-7 THRU 2E-7', 'FAIL <LA> TO 1E-7 GAL AT 0 SEC;'],
    ['<LA>', 'FAIL <LA> AT 0 SEC;'],
  ])('MAY FAIL %s is replayed as %s', async (mode, statement) => {
    const on = tank.with({ 'fill.goal': TANK['fill.goal'].replace(' OR <LB> > 50 GAL', '') });
    const { findings } = await campaign(`MAY FAIL ${mode}; RUNS 20;`, { on });
    expect(findings).toMatchObject([{ statements: [statement], replayed: true }]);
  });

  test('a replay that cannot run is marked, and its finding still fails', async () => {
    const result = await campaign(TWO, {
      on: tank.with({ 'twin.test.goal': 'BEGIN PROGRAM (CASE); WAIT 1 SEC; END PROGRAM;' }),
    });
    expect(result).toMatchObject({
      passed: false,
      findings: [{ replayed: false }],
      diagnostics: [{ code: 'replay-differs' }],
    });
  });

  test('WITHOUT SCRUB makes a scrub a finding', async () => {
    const header = 'MAY FAIL <VALVE> TO CLOSED; RUNS 20;';
    expect((await campaign(header)).passed).toBe(true);
    const { findings } = await campaign(`${header} TOLERATE 1 FAULTS WITHOUT SCRUB;`);
    expect(findings).toMatchObject([
      { verdict: 'scrub', replayed: true, replay: expect.stringContaining('EXPECT GO;') },
    ]);
  });

  test.each([
    ['SCRUB;', 'scrub'],
    ['VERIFY <SPARE> IS ON;', 'nogo'],
    ['WAIT 1 SEC;', 'go'],
  ])('a fault-free run that fails as a test (%s) is the only finding', async (body, verdict) => {
    const result = await campaign(GAUGES, { body });
    expect(result).toMatchObject({ passed: false, runs: 1, findings: [{ verdict, faults: [], replayed: true }] });
  });

  test('a run that never ends is a timeout, at 10 times the fault-free run and an hour', async () => {
    const body = 'ALWAYS <LEVEL> < 1E9; TURN ON <CMD>; WAIT 2 SEC; WAIT UNTIL <VALVE> IS OPEN;';
    const { findings } = await campaign('MAY FAIL <VALVE> TO CLOSED; RUNS 5;', { body });
    expect(findings).toMatchObject([{ verdict: 'timeout', time: 3620, replayed: true }]);
  });

  test('a dispersion stays within its range, and shrinks toward the initial value', async () => {
    const body = 'ALWAYS <LEVEL> < 60; TURN ON <CMD>; WAIT 20 SEC; TURN OFF <CMD>;';
    const { findings, trials } = await through('MAY VARY <RATE> FROM 1 THRU 3.5; MAY FAIL <SPARE> TO ON;', { body });
    expect(findings).toMatchObject([{ faults: [], statements: ['APPLY 3 TO <RATE>;'], replayed: true }]);
    expect(trials[0].values).toEqual([]);
    for (const { values } of trials.filter(({ values }) => values.length > 0))
      expect(values).toEqual([expect.toSatisfy((v) => v >= 1 && v <= 3.5)]);
  });

  test('a line gets 10 findings, and the rest are counted', async () => {
    const names = Array.from({ length: 14 }, (_, index) => `X${index}`);
    const on = Project.fromFiles({
      'x.model': `DATABANK X; :SYS X; ${names.map((name) => `:INIT D ${name} /OFF/;`).join('')} :SYSEND;`,
    });
    const list = names.map((name) => `<${name}>`).join(', ');
    const result = await campaign(`MAY FAIL ${list} TO ON; RUNS 15;`, {
      on,
      body: `ALWAYS ${list.replaceAll('<', 'SEEN <')} ARE OFF; WAIT 5 SEC;`,
    });
    expect([result.findings.length, result.counted[0].runs, result.verdicts.hazard]).toEqual([10, 4, 14]);
  });

  test('a finding that is only the steps’ doing is marked', async () => {
    const on = Project.fromFiles({
      'x.model': 'DATABANK X; :SYS X; :INIT C K /1/; :INIT C X /1/; :CMOD DECAY(0.1); CALL INTGRL(X, -K * X); :SYSEND;',
    });
    const result = await campaign('MAY FAIL <K> TO 25 AT 0 SEC; RUNS 2;', { on, body: 'ALWAYS <X> < 2; WAIT 5 SEC;' });
    expect(result).toMatchObject({ passed: false, findings: [{ refined: { verdict: 'go', vanished: true } }] });
  });

  test('forty failures are shrunk to those needed, within 200 runs', async () => {
    const names = Array.from({ length: 40 }, (_, index) => `U${index}`);
    const on = Project.fromFiles({
      'x.model': `DATABANK X; :SYS X; ${names.map((name) => `:INIT C ${name} /0/;`).join('')}
        :INIT C SUM /0/; :BMOD; SUM = ${names
          .map((name, index) => `${index % 3 ? '-' : '+'} ${name}`)
          .join(' ')
          .slice(1)}; :SYSEND;`,
    });
    const header = `MAY FAIL ${names.map((name) => `<${name}>`).join(', ')} TO 0 THRU 1 AT 0 SEC; TOLERATE 40 FAULTS;`;
    const options = { on, body: 'ALWAYS <SUM> < 11.5; WAIT 1 SEC;', runs: 1500 };
    const { findings, extraRuns } = await campaign(header, { ...options, untilFinding: true });
    expect(findings[0]).toMatchObject({ minimal: true, replayed: true, faults: Array(12).fill({ value: 1 }) });
    expect(extraRuns).toBeLessThanOrEqual(202 * findings.reduce((sum, { count }) => sum + count, 0));
    expect((await campaign(header, { ...options, strategy: 'random' })).findings).toEqual([]);
  });
});

describe('ACCEPT', () => {
  const accept = (what) => campaign(`${TWO} ACCEPT ${what} TEXT(No third gauge);`);

  test('passes a finding of just those variables at that tag, and lists it', async () => {
    expect(await accept('<LA>, <LB> FOR [HAZ-1]')).toMatchObject({
      passed: true,
      diagnostics: [],
      findings: [{ accepted: 'No third gauge' }],
    });
  });

  test.each(['<LA> FOR [HAZ-1]', '<LA>, <LB>, <SPARE> FOR [HAZ-1]', '<LA>, <LB> FOR [SEQ-1]'])(
    '%s matches nothing',
    async (what) => {
      expect(await accept(what)).toMatchObject({ passed: false, diagnostics: [{ code: 'accept-unused', line: 2 }] });
    },
  );

  test('hides no other finding at its line', async () => {
    const result = await campaign(`${TWO} MAY FAIL <VALVE> TO OPEN; ACCEPT <VALVE> FOR [HAZ-1] TEXT(One valve);`, {
      runs: 400,
    });
    expect(result.passed).toBe(false);
    expect(namesOf({ findings: result.findings.filter(({ accepted }) => !accepted) })).toEqual(['LA+LB']);
  });
});

describe('the runs', () => {
  test.each(['guided', 'random'])('%s: stay within what the header allows', async (strategy) => {
    const header = `MAY FAIL <LA>, <LB> BY -5 THRU 7 AT 3.02 SEC THRU 20 SEC FOR 0.33 SEC THRU 4 SEC;
      MAY FAIL <LA> TO 20; MAY FAIL <VALVE> TO ANY; TOLERATE 2 FAULTS;`;
    const { trials } = await through(header, { strategy, runs: 300 });
    const variables = ['LA', 'LB', 'LA', 'VALVE'];
    const isAllowed = ({ mode, amount, onset, duration }) =>
      mode < 2
        ? amount >= -5 && amount <= 7 && onset >= 3.02 && onset <= 20 && duration >= 0.33 && duration <= 4
        : duration === null && onset >= 0 && (mode === 2 ? [20] : [0, 1]).includes(amount);
    const isWrong = ({ faults }) =>
      faults.length > 2 ||
      new Set(faults.map(({ mode }) => variables[mode])).size < faults.length ||
      !faults.every(isAllowed);
    expect(trials.length).toBeGreaterThan(299);
    expect(trials.filter(isWrong)).toEqual([]);
  });

  test.each([
    ['guided', ''],
    ['random', ''],
    ['guided', 'TOLERATE 5 FAULTS;'],
    ['guided', 'MAY VARY <RATE> FROM 2 THRU 9;'],
  ])('%s %s: one run for each mode tries them all', async (strategy, more) => {
    const header = `${GAUGES} MAY FAIL <VALVE>, <SPARE>, <CMD> TO ANY; MAY FAIL <LB> AT 50 SEC THRU 9 MIN; ${more}`;
    for (const seed of [1, 2, 3, 4]) {
      const { coverage } = await campaign(header, { runs: 7, strategy, seed });
      expect(coverage.modes.filter(({ runs }) => runs === 0)).toEqual([]);
    }
  });

  test('depend on the seed alone: not on checkpoints, nor on who makes them or in what order', async () => {
    const header = `${TWO} MAY FAIL <VALVE> TO ANY FOR 1 SEC THRU 9 SEC;`;
    const { project, prepared } = prepareCampaign(header);
    const wire = (data) => JSON.parse(JSON.stringify(data));
    const servers = [0, 1, 2].map(
      () => new TrialServer(Project.fromSnapshot(wire(project.snapshot())), trialSettingsOf(prepared)),
    );
    const run = async (trials) => {
      const results = [];
      for (let index = trials.length; index-- > 0;)
        [results[index]] = wire(await servers[index % 3].run([wire(trials[index])]));
      return results;
    };
    let jobs = 0;
    const decide = async (job) => wire(await servers[jobs++ % 3].decide(wire(job)));
    const plain = await runCampaign(project, prepared, { checkpoints: false });
    expect(await runCampaign(project, prepared, { runner: { run, decide, slots: 1 } })).toEqual(plain);
    expect((await runCampaign(project, prepared, { seed: 2 })).coverage).not.toEqual(plain.coverage);
  });

  test.each([
    ['a runner that gives up', () => Promise.reject(new Error('The worker died.'))],
    ['a missing result', (results) => results.slice(1)],
  ])('%s fails the campaign, in the plan or in the search', async (_, lose) => {
    for (const at of [3, 6]) {
      const result = await through(GAUGES, {}, (results, batch) => (batch === at ? lose(results) : results));
      expect(result).toMatchObject({ passed: false, incomplete: { cause: 'lost' } });
      expect(result.plan.decided < result.plan.cells).toBe(at === 3);
    }
  });

  test('a run that outlasts its wall time fails the campaign, and is named', async () => {
    const body = 'ALWAYS <LEVEL> < 60; S 1 WAIT 0.05 SEC; IF <SPARE> IS ON, GOTO S 1;';
    const result = await campaign('TIME LIMIT 10000 HRS; MAY FAIL <SPARE> TO ON AT 0 SEC; RUNS 2;', {
      body,
      runTimeout: 300,
    });
    expect(result).toMatchObject({
      passed: false,
      incomplete: { message: expect.stringContaining('FAIL <SPARE> TO ON AT 0 SEC;') },
    });
  });

  test.each([1, 2, 5])('an interruption in batch %i leaves a partial result that does not pass', async (at) => {
    const stop = new AbortController();
    const result = await through(
      GAUGES,
      { signal: stop.signal },
      (results, batch) => (batch === at && stop.abort(), results),
    );
    expect(result).toMatchObject({ passed: false, incomplete: { cause: 'interrupted' } });
    expect(result.runs).toBeLessThan(100);
  });
});

test('what was covered', async () => {
  const body = `WHENEVER <LEVEL> < -1, SCRUB;
    ON SCRUB IF <LEVEL> < -1, PERFORM PROGRAM (FILL); [SEQ-2] IF <LEVEL> < -1, [SEQ-2] VERIFY <CMD> IS OFF;
    PERFORM PROGRAM (FILL);`.replace(', [SEQ-2] V', ', V');
  const header = 'MAY FAIL <VALVE> TO CLOSED; MAY FAIL <SPARE> TO ON; MAY FAIL <LA> AT 2 HRS; TOLERATE 2 FAULTS;';
  const { coverage, diagnostics, verdicts, runs } = await campaign(header, { body });
  expect(coverage).toMatchObject({
    modes: [
      { text: '<VALVE> TO CLOSED', changedNothing: false, alone: ['scrub', 'scrub', 'go'] },
      { changedNothing: true, alone: ['go', 'go', 'go'] },
      { runs: 0, changedNothing: false, alone: [null, null, null] },
    ],
    stretches: [{ from: 0 }, { from: 10 }, { from: 35.1, to: 55.1 }],
    pairs: {
      possible: 3,
      tried: 1,
      untried: [
        [0, 2],
        [1, 2],
      ],
    },
    scrubs: [{ at: { line: 6 }, reason: 'SLOW', runs: verdicts.scrub }],
    unreached: [
      { kind: 'contingency', at: { line: 3 } },
      { kind: 'safing', text: 'PERFORM PROGRAM (FILL)' },
    ],
  });
  expect(coverage.requirements).toContainEqual({ id: 'SEQ-1', checked: runs, tripped: verdicts.scrub });
  expect(diagnostics).toMatchObject([{ code: 'modes-not-tried' }]);
});

test('a check that a scrub cuts short is no evidence for its requirement', async () => {
  const body =
    'WHENEVER <SPARE> IS ON FOR 1 SEC, SCRUB; ALWAYS <LEVEL> < 60;\n[SEQ-9] VERIFY <LEVEL> < 1 FOR 9 SEC;\nIF <LEVEL> > 1,\nWAIT 1 SEC;';
  const { coverage } = await campaign('MAY FAIL <SPARE> TO ON AT 0 SEC; RUNS 5;', { body });
  expect(coverage).toMatchObject({ requirements: [{ id: 'SEQ-9', checked: 1 }], neverRun: [{ line: 6 }] });
});

test('the end of a range keeps all its digits', async () => {
  const body = 'ALWAYS SEEN <RATE> - 4294967290 < 1; WAIT 1 SEC;';
  const { findings, coverage } = await campaign('MAY FAIL <RATE> TO 0 THRU 4294967291; RUNS 3;', { body });
  expect([coverage.modes[0].text, findings[0].faults[0].value]).toEqual(['<RATE> TO 0 THRU 4294967291', 4294967291]);
});

test('a known risk is aimed at, and so confirmed within a few runs', async () => {
  const body = '[HAZ-1] ALWAYS SEEN <LA> > 0 OR SEEN <RATE> IS NOT BETWEEN 2 AND 2.1 OR <ELAPSED> < 1; WAIT 2 SEC;';
  const on = tank.with({
    'tank.model': TANK['tank.model'].replace('RATE /2/', 'RATE /3/').replace('LEVEL /0/', 'LEVEL /1/'),
  });
  const header =
    'MAY FAIL <LA>, <LB>, <RATE> TO 0 THRU 100; TOLERATE 2 FAULTS; ACCEPT <LA>, <RATE> FOR [HAZ-1] TEXT(Known);';
  expect(await campaign(header, { on, body, runs: 49 })).toMatchObject({
    passed: true,
    findings: [{ accepted: 'Known' }],
  });
});

describe('with no ALWAYS and no FINALLY', () => {
  const FILL = 'TURN ON <CMD>; WAIT 60 SEC OR UNTIL <LA> >= 40 GAL; TURN OFF <CMD>;';
  const CHECK = 'VERIFY <LEVEL> < 100;';

  test.each([
    [`${FILL} IF <LA> >= 40 GAL, ${CHECK} ELSE VERIFY <LA> < 100 GAL;`, ['go-not-judged']],
    [
      `DECLARE NUMBER (N) = 0; STEP 1 ${CHECK} IF (N) = 1, TERMINATE; LET (N) = 1; ${FILL} IF <LA> >= 40 GAL, GO TO STEP 1;`,
      ['go-not-judged'],
    ],
    [`${FILL} IF <LA> >= 40 GAL, ${CHECK} VERIFY <LEVEL> < 200;`, []],
  ])('a run must end with a check that its failure cannot fool: %s', async (body, codes) => {
    const on = tank.with({ 'tank.csv': 'name,type,unit,role\nLA,C,GAL,sensor\nLB,C,GAL,\nVALVE,D,,\n' });
    const { passed, diagnostics } = await campaign('MAY FAIL <LA> TO 0 GAL;', { on, body, runs: 30 });
    expect([passed, diagnostics.map(({ code }) => code)]).toEqual([codes.length === 0, codes]);
  });
});

test('each column of the map has a planned cell, though the procedure gives no command on the way', async () => {
  const body = 'ALWAYS <LEVEL> < 60; WAIT 1 MIN;';
  const { coverage } = await campaign('MAY FAIL <LA> TO 0 GAL; RUNS 1;', { body, sweep: true });
  expect(coverage.modes[0].alone).toEqual(Array(12).fill('go'));
});
