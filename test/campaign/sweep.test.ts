import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { planStoreOf } from '../../harness/campaign/plan/store.ts';
import { runCampaign } from '../../harness/campaign/run-campaign.ts';
import { Project } from '../../harness/project/project.ts';
import { folderOf, prepareGoal } from '../support/project.ts';
import { campaign, namesOf, prepareCampaign, tank, TANK } from './support.ts';

const TWO = 'MAY FAIL <LA>, <LB> TO 0 THRU 100; MAY FAIL <VALVE>, <SPARE> TO ANY; TOLERATE 2 FAULTS; RUNS 5;';

describe('a sweep that is stopped', () => {
  function sweepIn(root, options = {}, on = tank) {
    const { project, prepared } = prepareCampaign(TWO, { on });
    return runCampaign(project, prepared, { sweep: true, store: planStoreOf(prepared, { root }), ...options });
  }
  const cellsOf = async (root, on) => {
    let cells = 0;
    await sweepIn(root, { onCell: () => cells++ }, on);
    return cells;
  };

  test('goes on where it stopped, and ends as one that was not', async () => {
    const root = folderOf({});
    const stop = new AbortController();
    const first = await sweepIn(root, { signal: stop.signal, onCell: () => stop.abort() });
    expect(first).toMatchObject({ passed: false, incomplete: { cause: 'interrupted' } });
    let cells = 0;
    const [second, whole] = [await sweepIn(root, { onCell: () => cells++ }), await sweepIn(folderOf({}))];
    expect([first.plan.decided > 0, first.plan.decided + cells]).toEqual([true, whole.plan.cells]);
    expect([second.plan, second.cutSets, second.coverage]).toEqual([whole.plan, whole.cutSets, whole.coverage]);
  });

  test('counts the failing cells that it has not yet shrunk, and shrinks them first when it goes on', async () => {
    const root = folderOf({});
    const [stop, stopAgain] = [new AbortController(), new AbortController()];
    const first = await sweepIn(root, { signal: stop.signal, onCell: (_, { passed }) => passed || stop.abort() });
    expect(first).toMatchObject({ findings: [], counted: [{ verdict: 'hazard', location: { line: 2 } }] });
    const second = await sweepIn(root, { signal: stopAgain.signal, onCell: () => stopAgain.abort() });
    expect(namesOf(second)).toEqual(['VALVE']);
  });

  test('still fails for what an earlier sitting found', async () => {
    const root = folderOf({});
    const first = await sweepIn(root);
    const again = await sweepIn(root, { runs: 1 });
    expect([again.passed, again.plan, namesOf(again)]).toEqual([false, first.plan, ['LA+LB', 'VALVE']]);
  });

  test('starts again if a model or the procedure has changed, or its file is damaged', async () => {
    const root = folderOf({});
    const all = await cellsOf(root);
    expect(await cellsOf(root)).toBe(0);
    const path = join(root, '.goal/sweeps', readdirSync(join(root, '.goal/sweeps'))[0]);
    const saved = readFileSync(path);
    for (const [file, from, to] of [
      ['tank.model', 'RATE /2/', 'RATE /1.9/'],
      ['fill.goal', '< 60', '< 59'],
    ]) {
      writeFileSync(path, saved);
      expect(await cellsOf(root, tank.with({ [file]: TANK[file].replace(from, to) }))).toBeGreaterThan(all / 2);
    }
    writeFileSync(path, saved.subarray(0, -9));
    expect(await cellsOf(root)).toBe(all);
  });
});

test('a small budget decides a part of the plan, and says so', async () => {
  const { plan, runs } = await campaign(TWO, { runs: 9 });
  expect([runs, plan.decided < plan.cells]).toEqual([9, true]);
});

test('a sweep that ends within its first order has still tried two faults at once', async () => {
  const header = 'MAY FAIL <VALVE> TO CLOSED; MAY FAIL <SPARE> TO ANY; TOLERATE 2 FAULTS;';
  const { passed, plan } = await campaign(header, { sweep: true, runs: 6 });
  expect([passed, plan.decided < plan.cells]).toEqual([true, true]);
});

test('under two faults, a complete plan has had every pair in force', async () => {
  const { coverage } = await campaign(TWO, { sweep: true });
  expect(coverage.pairs).toEqual({ possible: 6, tried: 6, untried: [] });
});

test('a second failure is tried in the safing that a first one causes', async () => {
  const body = `ALWAYS <LEVEL> < 10; ON SCRUB BEGIN SEQUENCE; WAIT 500 SEC; TURN ON <CMD>; WAIT 1 SEC;
    IF <LA> < 0, WAIT 9 SEC; TURN OFF <CMD>; END SEQUENCE; WAIT 5 SEC; VERIFY <SPARE> IS OFF ELSE SCRUB;`;
  const header = 'MAY FAIL <SPARE> TO ON; MAY FAIL <LA> TO -1 FOR 0.1 SEC; TOLERATE 2 FAULTS; RUNS 1;';
  expect(namesOf(await campaign(header, { body, sweep: true, runsFactor: 1 }))).toEqual(['LA+SPARE']);
});

test('a glitch is found at a reading that is saved and used later', async () => {
  const body = `DECLARE QUANTITY (ZERO) = 0 GAL; ALWAYS <LEVEL> < 60; WAIT 77.35 SEC; READ <LA> AND SAVE AS (ZERO);
    WAIT 300 SEC; TURN ON <CMD>; WAIT 40 SEC OR UNTIL <LB> - (ZERO) > 50 GAL; TURN OFF <CMD>;`;
  const { findings } = await campaign('MAY FAIL <LA> TO 0 THRU 100 FOR 0.05 SEC; RUNS 1;', { body, sweep: true });
  expect(findings).toMatchObject([{ faults: [{ name: 'LA', at: 77.35 }], replayed: true }]);
});

test('a glitch is found at an instant at which only the model heeds its variable', async () => {
  const on = Project.fromFiles({
    'x.model': `DATABANK X; :SYS X; :INIT D START /OFF/; :INIT D AIR /ON/; :INIT D UP /OFF/; :INIT D LATE /OFF/; :INIT D IN /OFF/;
      :DMOD; UP(17.35, 0) = START; LATE(0.15, 0) = UP; IN = UP & -LATE & AIR + IN; :SYSEND;`,
  });
  const header = 'MAY FAIL <AIR> TO OFF FOR 0.05 SEC THRU 0.3 SEC; RUNS 1;';
  const { findings } = await campaign(header, {
    on,
    body: 'TURN ON <START>; WAIT 50 SEC; ALWAYS <IN> IS ON; WAIT 1 SEC;',
    sweep: true,
  });
  expect(findings).toMatchObject([{ faults: [{ name: 'AIR' }], replayed: true }]);
});

test('with a dispersion on an early wait, a failure is filed under the statement that its run had reached', async () => {
  const body = `ALWAYS <LEVEL> < 60; WAIT 2 SEC; TURN ON <SPARE>; WAIT UNTIL <ELAPSED> > <RATE> * 100; TURN OFF <SPARE>; WAIT 2 SEC;
    TURN ON <CMD>; WAIT 2 SEC; VERIFY <VALVE> IS OPEN ELSE SCRUB; WAIT 1 SEC; TURN OFF <CMD>; WAIT 2 SEC;`;
  const header = 'MAY FAIL <VALVE> TO CLOSED; MAY VARY <RATE> FROM 1 THRU 3; RUNS 1;';
  const { coverage } = await campaign(header, { body, sweep: true });
  expect([coverage.modes[0].alone.at(-2), coverage.modes[0].alone.at(-1)]).toEqual(['scrub', 'go']);
});

test('a plan past the limit is refused before any cell is run, with what to narrow', async () => {
  const names = Array.from({ length: 10_100 }, (_, index) => `X${index}`);
  const project = Project.fromFiles({
    'x.model': `DATABANK X; :SYS X; :INIT C L /0/; ${names.map((name) => `:INIT D ${name} /OFF/;`).join('\n')} :SYSEND;`,
  });
  const text = 'MAY FAIL <X*> TO ON; TOLERATE 2 FAULTS; ALWAYS <L> < 1; WAIT 1 SEC;';
  const { program } = prepareGoal(project, text, { file: 'x.test.goal' });
  expect(await runCampaign(project, program, { sweep: true })).toMatchObject({
    passed: false,
    runs: 1,
    diagnostics: [{ code: 'plan-too-large', hint: expect.stringContaining('narrow') }],
  });
}, 60_000);

describe('pruning gives a cell the ending of its own run', () => {
  /** Gives the verdicts of the cells, which must be the same one by one with pruning and without. */
  async function verdictsOf(header, options) {
    const endingsOf = async (pruning) => {
      const cells = new Map();
      const onCell = ({ scenario }, { verdict, time }) => cells.set(JSON.stringify(scenario), [verdict, time]);
      await campaign(`${header} RUNS 1;`, { ...options, sweep: true, pruning, onCell });
      return cells;
    };
    const cells = await endingsOf(true);
    expect(cells).toEqual(await endingsOf(false));
    return new Set(Array.from(cells.values(), ([verdict]) => verdict));
  }
  const withModel = (text) => tank.with({ 'tank.model': TANK['tank.model'].replace(':DMOD', `${text} :DMOD`) });

  test.each([
    ['by a division', 'RATIO = 1 / (LA + 1);', 'MAY FAIL <LA> TO -1 FOR 1 SEC;'],
    ['by an overflow', 'RATIO = LA * 1E300;', 'MAY FAIL <LA> TO 1E20;'],
  ])('if the failure breaks a rule of the model in a value that nothing reads, %s', async (_, statement, header) => {
    const options = {
      on: withModel(`:INIT C RATIO /0/; :BMOD; ${statement}`),
      body: 'ALWAYS <LEVEL> < 60; WAIT 5 SEC; TURN ON <SPARE>; WAIT 5 SEC;',
    };
    expect(await verdictsOf(header, options)).toContain('error');
  });

  test('if a scrub skips the reading that a FINALLY needs, which is then made late', async () => {
    const body = `DECLARE QUANTITY (LEFT) = 0 GAL; ALWAYS <LEVEL> < 60; ON SCRUB WAIT 5 SEC; WAIT 5 SEC;
      VERIFY <LA> < 5 GAL ELSE SCRUB; LET (LEFT) = SEEN <LA>; FINALLY IF (LEFT) IS BETWEEN 40 GAL AND 60 GAL, TURN ON <CMD>;`;
    expect(await verdictsOf('MAY FAIL <LA> TO 10 THRU 100 AT 1 SEC;', { body })).toContain('hazard');
  });
});

test('a second failure is tried at a reading that is made late for a FINALLY', async () => {
  const body = `DECLARE QUANTITY (LEFT) = 0 GAL; ALWAYS <LEVEL> < 60; ON SCRUB WAIT 500 SEC; WAIT 5 SEC;
    VERIFY <SPARE> IS OFF ELSE SCRUB; LET (LEFT) = SEEN <LA>; FINALLY IF (LEFT) > 40 GAL AND <ELAPSED> > 9 SEC, TURN ON <CMD>;`;
  const header = 'MAY FAIL <SPARE> TO ON; MAY FAIL <LA> TO 50 FOR 0.1 SEC; TOLERATE 2 FAULTS; RUNS 1;';
  expect(namesOf(await campaign(header, { body, sweep: true }))).toEqual(['LA+SPARE']);
});

test('a second failure is tried in the safing that follows an accepted violation', async () => {
  const body = `ALWAYS <LEVEL> < 10; [KNOWN] ALWAYS SEEN <SPARE> IS OFF; ON SCRUB BEGIN SEQUENCE; WAIT 500 SEC; TURN ON <CMD>;
    WAIT 1 SEC; IF <LA> < 0, WAIT 9 SEC; TURN OFF <CMD>; END SEQUENCE; WAIT 5 SEC; VERIFY <SPARE> IS OFF ELSE SCRUB;`;
  const header = `MAY FAIL <SPARE> TO ON; MAY FAIL <LA> TO -1 FOR 0.1 SEC; TOLERATE 2 FAULTS; RUNS 1;
    ACCEPT <SPARE> FOR [KNOWN] TEXT(Known);`;
  expect(namesOf(await campaign(header, { body, sweep: true }))).toEqual(['LA+SPARE', 'SPARE']);
});

test('a pair that needs both its failures is not hidden by one that needs only an accepted failure', async () => {
  // The valve alone overfills the tank if it opens early. If the spare lengthens the run, it does so later too.
  const body = `AFTERMATH 0 SEC; [HAZ] ALWAYS <LEVEL> < 60; WAIT 1 SEC;
    IF <SPARE> IS ON, BEGIN SEQUENCE; WAIT 20 SEC; WAIT 40 SEC; END SEQUENCE; WAIT 40 SEC;`;
  const header = `MAY FAIL <VALVE> TO OPEN; MAY FAIL <SPARE> TO ON; TOLERATE 2 FAULTS; RUNS 1;
    ACCEPT <VALVE> FOR [HAZ] TEXT(Known);`;
  const result = await campaign(header, { body, sweep: true });
  expect([result.passed, namesOf(result)]).toEqual([false, ['SPARE+VALVE', 'VALVE']]);
});

describe('a failure that ends is found', () => {
  const plantOf = (text) => Project.fromFiles({ 'x.model': `DATABANK X; :SYS X; ${text} :SYSEND;` });

  test('where it has had all its time to build up before a command', async () => {
    const on = plantOf(`:INIT D LEAK /OFF/; :INIT D SPARK /OFF/; :INIT C GAS /0/;
      :CMOD(0.1); CALL INTGRL(GAS, LFS(LEAK, 1, 0) - 0.1 * GAS, DELTA=0.0001);`);
    const body = `ALWAYS <GAS> < 3.5 OR <SPARK> IS OFF; WAIT 3137 SEC; TURN ON <SPARK>; WAIT 1 SEC; TURN OFF <SPARK>; WAIT 3000 SEC;`;
    expect(namesOf(await campaign('MAY FAIL <LEAK> TO ON FOR 5 SEC; RUNS 1;', { on, body, sweep: true }))).toEqual([
      'LEAK',
    ]);
  });

  test('where a delay line brings it to a reading', async () => {
    const on = plantOf(`:INIT C RAW /0/; :INIT C MID /0/; :INIT C FAR /0/; :INIT D GO /OFF/;
      :CMOD; CALL PROP(RAW, 50, MID, 2.35); :CMOD; CALL PROP(MID + 1, 50, FAR, 11);`);
    const body = 'ALWAYS <GO> IS OFF; WAIT 777 SEC; IF <FAR> > 5, TURN ON <GO>; WAIT 300 SEC;';
    expect(namesOf(await campaign('MAY FAIL <RAW> TO 9 FOR 0.1 SEC; RUNS 1;', { on, body, sweep: true }))).toEqual([
      'RAW',
    ]);
  });

  test('where a chain of relays brings it to a reading', async () => {
    const on = plantOf(`:INIT D A /OFF/; :INIT D B /OFF/; :INIT D C /OFF/; :INIT D FAR /OFF/; :INIT D GO /OFF/;
      :DMOD; B(0.4, 0.4) = A; C(0.4, 0.4) = B; FAR(0.4, 0.4) = C;`);
    const body = 'ALWAYS <GO> IS OFF; WAIT 777 SEC; IF <FAR> IS ON, TURN ON <GO>; WAIT 300 SEC;';
    expect(namesOf(await campaign('MAY FAIL <A> TO ON FOR 0.5 SEC; RUNS 1;', { on, body, sweep: true }))).toEqual([
      'A',
    ]);
  });
});
