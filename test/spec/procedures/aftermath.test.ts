import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compiledTest } from '../../support/plants.ts';
import { projectOf, runGoal } from '../../support/project.ts';

/** LEVEL rises by RATE a second while PUMP is on, and by WEEP at all times. */
const tank = projectOf({
  'tank.model': `DATABANK TANK; :SYS TANK;
:INIT D PUMP /OFF/; :INIT D FUSE /OFF/; :INIT D BANG /OFF/; :INIT D HIGH /OFF/; :INIT D ALARM /OFF/; :INIT D SLOW /OFF/;
:INIT C RATE /1/; :INIT C WEEP /0/; :INIT C LEVEL /0/; :INIT C GAUGE /0/; :INIT C SPILT /0/; :INIT C P /1/; :INIT C ROOT /0/;
:INIT C HEAT /0/; :INIT C TEMP /20/; :INIT C GAIN /0/; :INIT C X /0/; :INIT C V /0/; :INIT C DEPTH /1E6/;
:CMOD FILL(1); CALL INTGRL(LEVEL, LFS(PUMP, RATE, 0) + WEEP);
:CMOD OVERFLOW(1); CALL INTGRL(SPILT, LFS(HIGH, WEEP, 0));
:CMOD COOL(1); CALL INTGRL(TEMP, (20 + HEAT - TEMP) / 100, DELTA=1E-6);
:CMOD SWING(0.1); CALL INTGRL(X, V); CALL INTGRL(V, -0.01 * X + GAIN * V);
:BMOD SENSE; GAUGE = LEVEL; HIGH = LEVEL .GT. 100; ROOT = SQRT(DEPTH - LEVEL);
:DMOD TIMERS; BANG(540, 0) = FUSE; ALARM(5, 0) = HIGH; SLOW(3000, 0) = FUSE;
:SYSEND;`,
});

const run = (text, options = {}) => runGoal(tank, text, { file: 'case.test.goal', ...options });
const UNDER = 'ALWAYS <LEVEL> < 100;';

async function findsHazard(_, text, time) {
  const outcome = await run(text);
  expect(outcome).toMatchObject({ verdict: 'hazard', passed: false, aftermath: { decided: true } });
  expect(outcome.time).to.be.closeTo(time, 2);
  expect(outcome.reason).toMatch(/after the procedure had ended.*RELEASE.*AFTERMATH/);
}

describe('the aftermath finds', () => {
  test.each([
    ['what a go leaves running', `${UNDER} TURN ON <PUMP>; WAIT 10 SEC;`, 100],
    ['what a scrub leaves running', `EXPECT SCRUB; ${UNDER} TURN ON <PUMP>; SCRUB;`, 100],
    ['a delay that runs out within 10 minutes', 'ALWAYS <BANG> IS OFF; TURN ON <FUSE>;', 540],
    ['one that runs out within the length of the run', 'ALWAYS <SLOW> IS OFF; WAIT 1 HR; TURN ON <FUSE>;', 6600],
    ['a drift', 'ALWAYS SEEN <GAUGE> < 100; FAIL <GAUGE> DRIFTING 0.1;', 1000],
    ['the end of a failure', `${UNDER} FAIL <PUMP> TO OFF FOR 1 MIN; TURN ON <PUMP>;`, 160],
    ['the end of a pulse', `${UNDER} TURN OFF <PUMP> FOR 1 MIN;`, 160],
    [
      'a WITHIN that runs out after the stated length',
      'AFTERMATH 2 MIN; ALWAYS <LEVEL> < 100 WITHIN 1 HR; TURN ON <PUMP>;',
      3700,
    ],
    ['what a redline would have stopped', `${UNDER} WHENEVER <LEVEL> > 50, TURN OFF <PUMP>; TURN ON <PUMP>;`, 100],
    ['a hazard, whatever the time limit', `TIME LIMIT 1 SEC; ${UNDER} TURN ON <PUMP>;`, 100],
    [
      'a hazard that waits for the count',
      'START COUNTDOWN AT T-0; ALWAYS NOT <CDT> IS T-0 OR <LEVEL> < 100; TURN ON <PUMP>;',
      100,
    ],
  ])('%s', findsHazard);

  compiledTest.each([
    ['a creep of many hours', `${UNDER} APPLY 0.002 TO <WEEP>;`, 50_000],
    ['a creep behind a thinner margin', 'ALWAYS <P> < 1.5 AND <LEVEL> < 100; APPLY 0.01 TO <WEEP>;', 10_000],
    ['a creep toward the far end of a range', 'ALWAYS <LEVEL> IS BETWEEN -1 AND 100; APPLY 0.01 TO <WEEP>;', 10_001],
    ['a creep through a band', 'ALWAYS <LEVEL> IS NOT BETWEEN 100 AND 101; APPLY 0.01 TO <WEEP>;', 10_000],
    ['a creep through the middle of an ABS', 'ALWAYS ABS(<LEVEL> - 50) < 51; APPLY 0.01 TO <WEEP>;', 10_100],
    ['a creep behind a switch with a delay', 'ALWAYS <ALARM> IS OFF; APPLY 0.01 TO <WEEP>;', 10_005],
    ['a creep that will start another', 'ALWAYS <SPILT> < 10; APPLY 0.01 TO <WEEP>;', 11_000],
  ])('%s', findsHazard);

  test('an oscillation that grows', async () => {
    const outcome = await run('ALWAYS <X> IS BETWEEN -30 AND 30; APPLY 1 TO <X>;');
    expect([outcome.verdict, outcome.time > 6000]).toEqual(['hazard', true]);
  });

  test('a rule that the model breaks', async () => {
    const outcome = await run('ALWAYS <ROOT> < 1E6; APPLY 50 TO <DEPTH>; TURN ON <PUMP>;');
    expect([outcome.verdict, outcome.reason]).toEqual(['error', expect.stringContaining('51 SEC after the procedure')]);
  });
});

describe('the aftermath lets pass', () => {
  test.each([
    ['a plant at rest', UNDER, 600],
    ['a stated length, which is never extended', `AFTERMATH 30 SEC; ${UNDER} TURN ON <PUMP>;`, 30],
    [
      'deadlines on both clocks',
      'START COUNTDOWN AT T-0:10; ALWAYS <ELAPSED> < 5 SEC AND NOT <CDT> IS T-0; TURN ON <PUMP>;',
      600,
    ],
    [
      'a failure that was still to come',
      `EXPECT GO OR SCRUB; ${UNDER} FAIL <P> AT 0 SEC; FAIL <PUMP> TO ON AT 1 MIN;`,
      600,
    ],
    ['an ALWAYS that was released', `S 1 ${UNDER} TURN ON <PUMP>; WAIT 1 SEC; RELEASE STEP 1;`, undefined],
    ['a run with no ALWAYS', 'TURN ON <PUMP>; VERIFY <LEVEL> < 1;', undefined],
  ])('%s', async (_, text, length) => {
    const { passed, aftermath } = await run(text);
    expect([passed, aftermath?.length]).toEqual([true, length]);
  });

  compiledTest.each([
    ['a creep that takes more than a day', `${UNDER} APPLY 0.001 TO <WEEP>;`, 86_400],
    ['a rise that levels off', 'ALWAYS <TEMP> < 100; APPLY 70 TO <HEAT>;', 2400],
    ['a creep that no ALWAYS depends on', 'ALWAYS <TEMP> < 100; APPLY 0.001 TO <WEEP>;', 600],
  ])('%s', async (_, text, length) => {
    const { passed, aftermath } = await run(text);
    expect([passed, aftermath.length]).toEqual([true, length]);
  });
});

test("a run that passes reports the procedure's end, and the least margin of the aftermath", async () => {
  const outcome = await run(`${UNDER} FAIL <P> TO 7 FOR 1 MIN; TURN ON <PUMP> FOR 90 SEC; WAIT 10 SEC;`);
  expect(outcome).toMatchObject({ passed: true, time: 10, values: { LEVEL: 10, PUMP: true, P: 7, ELAPSED: 10 } });
  expect(outcome.failures).toMatchObject([{ name: 'P' }]);
  expect(outcome.margins).toMatchObject([{ least: { margin: 10, time: 90 } }]);
  expect(Math.max(...outcome.events.map(({ time }) => time))).toBe(10);
});

test('listeners hear what led to a hazard in the aftermath', async () => {
  const { events } = await run(`${UNDER} TURN OFF <PUMP> FOR 1 MIN;`);
  expect(events.slice(-4).map(({ kind, time }) => `${kind} ${time}`)).toEqual([
    'pulseEnded 60',
    'monitorTripped 160',
    'check 160',
    'verdict 160',
  ]);
});

compiledTest('an aftermath that stops early gives the verdict of one that does not', async () => {
  const tests = fc.constantFrom(
    ...['<LEVEL> < 100', '<LEVEL> < 500', 'SEEN <GAUGE> < 80', '<TEMP> < 60', '<SPILT> < 1', '<X> < 2', '<P> < 2'],
    ...['<BANG> IS OFF', '<ALARM> IS OFF', '<HIGH> IS OFF', '<FUSE> IS OFF', '<PUMP> IS OFF', '<FUSE> IS ON'],
  );
  const conditions = fc.oneof(
    tests,
    fc.tuple(tests, fc.constantFrom('AND', 'OR', 'OR NOT'), tests).map((parts) => parts.join(' ')),
    fc.tuple(tests, tests, tests).map((parts) => `AT LEAST 2 OF (${parts.join(', ')})`),
  );
  const invariants = fc
    .tuple(conditions, fc.constantFrom('', ' WITHIN 30 SEC'))
    .map((parts) => `ALWAYS ${parts.join('')};`);
  const commands = fc.constantFrom(
    ...[
      'TURN ON <PUMP>;',
      'TURN ON <PUMP> FOR 90 SEC;',
      'TURN OFF <PUMP> FOR 5 MIN;',
      'TURN ON <FUSE>;',
      'WAIT 20 SEC;',
    ],
    ...[
      'APPLY 0.1 TO <WEEP>;',
      'APPLY 35 TO <HEAT>;',
      'APPLY 50 TO <HEAT>;',
      'APPLY 1 TO <X>;',
      'APPLY 101 TO <LEVEL>;',
    ],
    ...[
      'FAIL <GAUGE> DRIFTING 0.2;',
      'FAIL <LEVEL> FOR 4 MIN;',
      'FAIL <PUMP> TO OFF;',
      'FAIL <HIGH> TO OFF FOR 8 MIN;',
    ],
  );
  const seen = { stoppedEarly: 0, hazards: 0 };
  await fc.assert(
    fc.asyncProperty(
      fc.array(commands, { maxLength: 4 }),
      fc.array(invariants, { minLength: 1, maxLength: 2 }),
      fc.boolean(),
      async (given, armed, isStated) => {
        const text = [isStated ? 'AFTERMATH 15 MIN;' : '', ...given, ...armed].join('\n');
        const [early, whole] = await Promise.all(
          [true, false].map(async (stopsAftermathEarly) => {
            let lastCycle = 0;
            const onCycle = (cycle) => (lastCycle = Math.max(lastCycle, cycle));
            // Listening to each cycle of a whole day would take too long.
            const options = {
              stopsAftermathEarly,
              onEvent: undefined,
              ...(isStated && { showsAftermath: true, onCycle }),
            };
            const { verdict, time, reason, aftermath } = await run(text, options);
            return { ending: { verdict, time, reason }, lastCycle, aftermath };
          }),
        );
        expect(early.ending).toEqual(whole.ending);
        seen.stoppedEarly += Number(early.lastCycle < whole.lastCycle);
        seen.hazards += Number(whole.aftermath?.decided ?? false);
      },
    ),
    { seed: 12, numRuns: 200 },
  );
  expect(seen.stoppedEarly).toBeGreaterThan(20);
  expect(seen.hazards).toBeGreaterThan(20);
});
