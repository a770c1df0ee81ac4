// Campaigns over the operator's slips and time.
import { describe, expect, test } from 'vitest';
import { fmeaOf } from '../../harness/analysis/safety/fmea.ts';
import { reviewOf } from '../../harness/analysis/safety/fault-trees.ts';
import { Project } from '../../harness/project/project.ts';
import { faultMaps } from '../../harness/report/readiness/page/fault-map.ts';
import { campaign } from './support.ts';

const cell = Project.fromFiles({
  'cell.csv': `name,type,unit,states,initial,role
CREW_IN,D,,,ON,physical
DOOR,D,,,,sensor
BOTTLE,C,PSIG,,2750,physical
GAUGE,C,PSIG,,,sensor
SETPOINT,C,PSIG,,,command
HV3,D,,OPEN/CLOSED,,physical
FIRE,D,,,,command`,
  'cell.model': `DATABANK CELL; :SYS S; :INIT D LEAVING /ON/;
:DMOD; CREW_IN(0, 8) = -LEAVING; DOOR = CREW_IN;
:BMOD; GAUGE = BOTTLE;
:SYSEND;`,
});

const CLEAR = 'CONFIRM (CLEAR) TEXT(Clear?) THAT <CREW_IN> IS OFF WITHIN 12 SEC ELSE SCRUB;';
const OPEN = 'DIRECT (OPEN HV3) TEXT(Open it) TO OPEN <HV3> WITHIN 12 SEC ELSE SCRUB;';
const READ = 'ENTER (SUPPLY) TEXT(Read it) FROM <GAUGE> WITHIN 12 SEC ELSE SCRUB;';
const SUPPLY = 'DECLARE QUANTITY (SUPPLY) = 0 PSIG;';
const NOBODY_IN = '[HAZ-1] ALWAYS <FIRE> IS OFF OR <CREW_IN> IS OFF;';

const on = (header, body, options = {}) => campaign(header, { on: cell, body, runs: 150, ...options });
const causesOf = ({ findings }) => findings.map(({ statements }) => statements.join(' '));

test('a trusted word is found, its replay names the slip, and a second check mends it', async () => {
  const fire = (check) => ({
    'fire.goal': `BEGIN SUBROUTINE (FIRE); ${CLEAR} ${check} TURN ON <FIRE>; END SUBROUTINE;`,
  });
  const result = await on('MAY FAIL OPERATOR PROBABILITY 0.01;', `${NOBODY_IN} PERFORM PROGRAM (FIRE);`, {
    on: cell.with(fire('')),
  });
  expect(result.findings).toMatchObject([
    {
      verdict: 'hazard',
      statements: ['FAIL OPERATOR (CLEAR) WRONG;'],
      faults: [{ name: 'OPERATOR (CLEAR)', kind: 'wrong' }],
      replayed: true,
      minimal: true,
    },
  ]);
  const [{ replay }] = result.findings;
  expect((await result.replay(replay)).slips).toEqual([{ step: 'CLEAR', words: 'a false yes', time: 0 }]);
  expect((await result.replay(replay, result.project.with(fire('VERIFY <DOOR> IS OFF ELSE SCRUB;')))).passed).toBe(
    true,
  );

  const review = reviewOf(result);
  expect(review.trees.map(({ probability }) => probability.value)).toEqual([expect.closeTo(0.01, 12)]);
  const rows = fmeaOf({ ...result.coverage, review }).map(({ mode, concern, worst }) => [
    mode.text,
    concern,
    worst.verdict,
  ]);
  expect(rows).toEqual([
    ['OPERATOR (CLEAR) WRONG', 'single-point', 'hazard'],
    ['OPERATOR (CLEAR) SLOW', 'other', 'scrub'],
  ]);
});

test('a slip is planned and filed only where its step is asked', async () => {
  const body = `ALWAYS SEEN <SETPOINT> = 0 PSIG; WAIT 20 SEC; TURN ON <FIRE>; WAIT 20 SEC; TURN OFF <FIRE>;
    CONFIRM (LATE) TEXT(Off?) THAT <FIRE> IS OFF WITHIN 9 SEC ELSE SCRUB; TURN ON <FIRE>; WAIT 20 SEC;`;
  const result = await on('MAY FAIL OPERATOR SLOW; RUNS 40;', body);
  const { plan, coverage } = result;
  const [{ effects, unasked }] = coverage.modes;
  expect(plan.cells).toBe(1);
  expect(effects.filter((_, phase) => !unasked.includes(phase))).toMatchObject([
    { verdict: 'scrub', detectedAfter: 9 },
  ]);
  expect(unasked.map((phase) => effects[phase])).toEqual([null, null, null]);
  const map = JSON.stringify(faultMaps({ campaigns: [{ ...result, ...coverage }] }, () => ''));
  expect(map.match(/: (untried|scrub|the step is not asked)/g).sort()).toEqual([
    ': scrub',
    ...Array(3).fill(': the step is not asked'),
  ]);
});

test("a slip's detection is timed from its step, however long the steps before it took", async () => {
  const header = 'MAY FAIL OPERATOR (CLEAR) SLOW; OPERATOR TAKES 1 SEC THRU 11 SEC;';
  const { coverage } = await on(header, `${NOBODY_IN} ${OPEN} ${CLEAR} TURN ON <FIRE>;`, { runs: 60 });
  expect(coverage.modes[0].effects.filter(Boolean)).toMatchObject([{ verdict: 'scrub', detectedAfter: 12 }]);
});

test('a misreading that passes a range check is found, and so is a range of values', async () => {
  const body = `ALWAYS SEEN <SETPOINT> = 0 PSIG OR SEEN <SETPOINT> > 2600 PSIG; ${SUPPLY} ${READ}
    VERIFY (SUPPLY) IS BETWEEN 2000 PSIG AND 3000 PSIG ELSE SCRUB; APPLY (SUPPLY) TO <SETPOINT>;`;
  expect(causesOf(await on('MAY FAIL OPERATOR;', body))).toEqual([
    'FAIL OPERATOR (SUPPLY) WRONG AS TEXT(two later digits swapped);',
  ]);
  const ranged = await on('MAY FAIL OPERATOR (SUPPLY) TO 0 THRU 9000 PSIG;', body);
  expect(ranged.findings).toMatchObject([
    { statements: [expect.stringMatching(/^FAIL OPERATOR \(SUPPLY\) TO 2[0-6]00 PSIG;$/)], replayed: true },
  ]);
});

test('a step that is asked twice may slip only the first time', async () => {
  const body = `FINALLY VERIFY SEEN <SETPOINT> < 3000 PSIG; ${SUPPLY} DECLARE QUANTITY (FIRST) = 0 PSIG;
    ${READ} LET (FIRST) = (SUPPLY); ${READ} VERIFY (SUPPLY) < 3000 PSIG ELSE SCRUB; APPLY (FIRST) TO <SETPOINT>;`;
  expect(causesOf(await on('MAY FAIL OPERATOR WRONG;', body))).toEqual([
    'FAIL OPERATOR (SUPPLY) WRONG AS TEXT(ten times too high) ONCE;',
  ]);
});

test("a range of the operator's time is a dispersion, and the replay states the time", async () => {
  const result = await on('OPERATOR TAKES 1 SEC THRU 11 SEC;', `${NOBODY_IN} ${OPEN} WAIT 4 SEC; TURN ON <FIRE>;`);
  expect(result.findings).toMatchObject([{ statements: ['OPERATOR (OPEN HV3) TAKES 1 SEC;'], replayed: true }]);
});

describe("the operator's time", () => {
  const BRIEF_FIRE = 'ALWAYS SEEN <FIRE> IS OFF WITHIN 100 SEC;';
  const STOP = 'DIRECT (STOP) TEXT(Stop it) TO TURN OFF <FIRE> WITHIN 5 MIN ELSE SCRUB;';
  const planOnly = { sweep: true, runs: undefined };

  test('is varied for each step, so that a slow first step does not hide a slow second', async () => {
    const body = `${BRIEF_FIRE} ${OPEN} TURN ON <FIRE>; ${STOP}`;
    const { findings } = await on('OPERATOR TAKES 2 SEC THRU 2 MIN; RUNS 1;', body, planOnly);
    expect(findings).toMatchObject([
      { statements: [expect.stringMatching(/^OPERATOR \(STOP\) TAKES/)], replayed: true },
    ]);
  });

  test('is long at every step in one run of the plan, since delays add up', async () => {
    const wait = (name) => `CONFIRM (${name}) TEXT(Well?) THAT <FIRE> IS ON WITHIN 1 MIN;`;
    const body = `${BRIEF_FIRE} TURN ON <FIRE>; ${['A', 'B', 'C'].map(wait).join(' ')} TURN OFF <FIRE>;`;
    const { findings } = await on('OPERATOR TAKES 2 SEC THRU 34 SEC; RUNS 1;', body, planOnly);
    expect(findings.map(({ values, replayed }) => [values.length, replayed])).toEqual([[3, true]]);
  });

  test("in one program's range leaves the steps of another their own", async () => {
    const files = {
      'fire.goal': `BEGIN SUBROUTINE (PREPARE); OPERATOR TAKES 2 SEC THRU 10 SEC; ${OPEN} END SUBROUTINE;
        BEGIN SUBROUTINE (WALK); OPERATOR TAKES 3 MIN; ${STOP} END SUBROUTINE;`,
    };
    const body = `${BRIEF_FIRE} PERFORM SUBROUTINE (PREPARE); TURN ON <FIRE>; PERFORM SUBROUTINE (WALK);`;
    const { findings } = await on('', body, { on: cell.with(files) });
    expect(findings).toMatchObject([{ verdict: 'hazard', statements: [] }]);
  });

  test('may be a range for one step, or in a subroutine that has no steps', async () => {
    const shared = cell.with({
      'slow.goal': 'BEGIN SUBROUTINE (SLOW); OPERATOR TAKES 2 SEC THRU 2 MIN; END SUBROUTINE;',
    });
    const body = `${BRIEF_FIRE} TURN ON <FIRE>; ${STOP}`;
    for (const { findings } of [
      await on('OPERATOR (STOP) TAKES 2 SEC THRU 2 MIN;', body),
      await on('', `PERFORM SUBROUTINE (SLOW); ${body}`, { on: shared }),
    ])
      expect(findings).toMatchObject([{ values: [{ name: 'OPERATOR (STOP) TAKES' }], replayed: true }]);
  });
});

test.each(['MAY FAIL OPERATOR (SUPPLY) TO 0 THRU 9000 PSIG;', 'MAY FAIL <GAUGE> TO 0 THRU 9000 PSIG;'])(
  'the limits of an entered value make bands in the plan of %s',
  async (header) => {
    const body = `ALWAYS SEEN <SETPOINT> < 2755 PSIG; ${SUPPLY} ${READ}
      VERIFY (SUPPLY) IS BETWEEN 2749 PSIG AND 2770 PSIG ELSE SCRUB; APPLY (SUPPLY) TO <SETPOINT>;`;
    const { findings } = await on(`${header} RUNS 1;`, body, { sweep: true, runs: undefined });
    expect(findings).toMatchObject([{ verdict: 'hazard' }]);
  },
);

test.each([
  [
    'step-never-asked',
    'MAY FAIL OPERATOR (OPEN HV3) SKIPS;',
    `${NOBODY_IN} ON SCRUB ${OPEN.replace(' ELSE SCRUB', '')} ${CLEAR}`,
  ],
  ['go-not-judged', 'MAY FAIL OPERATOR SLOW;', `${OPEN.replace('SCRUB', 'TERMINATE')} VERIFY <HV3> IS OPEN;`],
  ['nothing-to-try', 'OPERATOR TAKES 1 SEC THRU 9 SEC;', `${NOBODY_IN} WAIT 1 SEC;`],
  [
    'varied-overwritten',
    'MAY VARY <SETPOINT> FROM 0 PSIG THRU 900 PSIG;',
    `${NOBODY_IN} DIRECT (SET) TEXT(Set it) TO APPLY 500 PSIG TO <SETPOINT> WITHIN 1 MIN;`,
  ],
])('a campaign with no finding fails as %s', async (code, header, body) => {
  const { passed, findings, diagnostics } = await on(header, body, { runs: 20 });
  expect([passed, findings, diagnostics.map((each) => each.code)]).toEqual([false, [], [code]]);
});

test('a slip in the safing is tried once another failure leads to it', async () => {
  const header = 'MAY FAIL OPERATOR (OPEN HV3) SKIPS; MAY FAIL OPERATOR (CLEAR) SLOW; TOLERATE 2 FAULTS;';
  const { passed, coverage } = await on(header, `${NOBODY_IN} ON SCRUB ${OPEN.replace(' ELSE SCRUB', '')} ${CLEAR}`);
  expect([passed, coverage.modes[0].alone.filter(Boolean), coverage.pairs.tried]).toEqual([true, [], 1]);
});

test('a slip and a failed sensor are found together, and can be accepted', async () => {
  const header = 'MAY FAIL OPERATOR; MAY FAIL <DOOR> TO ANY; TOLERATE 2 FAULTS;';
  const body = `${NOBODY_IN} ${CLEAR} VERIFY <DOOR> IS OFF ELSE SCRUB; TURN ON <FIRE>;`;
  const found = await on(header, body);
  expect(found.cutSets.map(({ sets }) => sets)).toEqual([[['DOOR', 'OPERATOR (CLEAR)']]]);
  const accepted = await on(`${header} ACCEPT OPERATOR (CLEAR), <DOOR> FOR [HAZ-1] TEXT(Two faults);`, body);
  expect([accepted.passed, accepted.findings.map((each) => each.accepted)]).toEqual([true, ['Two faults']]);
});

test.each([
  ['a CONFIRM', CLEAR.replace(' ELSE SCRUB', ''), 'MAY FAIL OPERATOR WRONG;'],
  ['a VERIFY of what was entered', `${SUPPLY} ${READ} VERIFY (SUPPLY) > 0 PSIG;`, 'MAY FAIL OPERATOR WRONG;'],
])('%s does not judge a campaign', async (_, body, header) => {
  const { passed, diagnostics } = await on(header, body);
  expect([passed, diagnostics.map(({ code }) => code)]).toEqual([false, ['nothing-judged']]);
});

test.each([
  'MAY FAIL OPERATOR; MAY FAIL <DOOR> TO ANY; MAY FAIL <DOOR> TO ANY FOR 1 SEC; MAY FAIL <GAUGE> TO 0 THRU 4000 FOR 2 SEC; MAY FAIL <GAUGE> DRIFTING -90 THRU 90;',
  'MAY FAIL OPERATOR SLOW OR SKIPS; MAY FAIL <DOOR> TO ON; MAY FAIL <GAUGE> TO 1000 FOR 1 SEC; TOLERATE 2 FAULTS;',
])(
  'pruning gives each cell the ending of its own run: %s',
  async (header) => {
    const body = `ALWAYS SEEN <FIRE> IS OFF OR (<CREW_IN> IS OFF AND <HV3> IS OPEN); ${SUPPLY} WAIT 1 SEC;
    CONFIRM (SHUT) TEXT(Shut?) THAT <DOOR> IS OFF AND <GAUGE> > 2500 PSIG WITHIN 12 SEC ELSE SCRUB; ${OPEN} ${READ}
    IF (SUPPLY) < 2000 PSIG, ${READ} VERIFY (SUPPLY) > 2000 PSIG ELSE SCRUB; WAIT 1 SEC; TURN ON <FIRE>;`;
    const sweep = async (pruning) => {
      const cells = new Map();
      const onCell = ({ scenario, departure }, { verdict, statement, path, time }) =>
        cells.set(JSON.stringify(scenario), { verdict, statement, path, time, departure });
      const { plan, cutSets } = await on(`${header} RUNS 1;`, body, { sweep: true, pruning, onCell, runs: undefined });
      return { cells, plan, cutSets };
    };
    const [quick, plain] = [await sweep(true), await sweep(false)];
    expect([quick.cells, quick.cutSets]).toEqual([plain.cells, plain.cutSets]);
    expect(plain.plan.simulated).toBe(plain.plan.cells);
    expect(quick.plan.simulated).toBeLessThan(plain.plan.cells * 0.8);
  },
  60_000,
);

test.each([
  ['0 SEC', ['impossible-slip']],
  ['1 SEC', []],
])('a campaign passes only if it can try each asking of a step, with an operator who takes %s', async (time, codes) => {
  const body = `${NOBODY_IN} WAIT 10 SEC; ${CLEAR} ${CLEAR}`;
  const { passed, diagnostics } = await on(`MAY FAIL OPERATOR; OPERATOR TAKES ${time};`, body, { runs: 30 });
  expect([passed, diagnostics.map(({ code }) => code)]).toEqual([codes.length === 0, codes]);
});
