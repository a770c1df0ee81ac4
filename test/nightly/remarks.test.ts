// What a night says beside its decision.
import { expect, test } from 'vitest';
import { RECORDING_COMMENT } from '../../harness/goal/check/saved-tests.ts';
import { formatJUnit } from '../../harness/report/junit.ts';
import { escapeMarkup } from '../../harness/report/markup.ts';
import { decide } from '../../harness/analysis/readiness/decide.ts';
import { NO_PAST_NIGHTS } from '../../harness/analysis/readiness/past-nights.ts';
import { formatPage } from '../../harness/report/readiness/page/page.ts';
import { edited, evidenceOf, nextNight, readinessOf, STAND } from './support.ts';

const FAULTS = 'procedures/faults.test.goal';

test('every warning is on the page, in the data and in JUnit', async () => {
  const files = {
    ...edited(STAND, FAULTS, 'RUNS 20;', 'RUNS 20; ACCEPT <GAUGE_B> FOR [FILL-1] TEXT(Never needed);'),
    'procedures/spare.goal': 'APPLY 1 GAL TO <GAUGE_A>;',
    'procedures/watch.goal': `BEGIN PROGRAM (WATCH); CONCURRENTLY WAIT 1 HR AND VERIFY <FILL> IS OFF; END PROGRAM;
      BEGIN PROGRAM (DOUBT); WHENEVER <GAUGE_A> > 90 GAL, WAIT 1 HR AND VERIFY <FILL> IS OFF; WAIT 5 SEC; END PROGRAM;`,
    'procedures/watch.test.goal': `BEGIN PROGRAM (PLAIN); PERFORM PROGRAM (WATCH); VERIFY <FILL> IS OFF; END PROGRAM;
      BEGIN PROGRAM (SEARCH); MAY FAIL <GAUGE_A> TO 99 GAL; RUNS 5; ALWAYS <LEVEL> < 1 GAL; PERFORM PROGRAM (DOUBT); END PROGRAM;`,
  };
  const night = await readinessOf(files);
  expect(night.warnings.map(({ code, at, tests }) => [code, at.file, tests.map((key) => key.split('#')[1])])).toEqual([
    ['accept-unused', FAULTS, ['FILL SURVIVES TWO FAULTS']],
    ['command-computed', 'procedures/spare.goal', []],
    ['check-never-ran', 'procedures/watch.goal', ['PLAIN']],
    ['check-never-ran', 'procedures/watch.goal', ['SEARCH']],
  ]);
  for (const output of [formatPage(night), formatJUnit(night)])
    for (const { message } of night.warnings) expect(output).toContain(escapeMarkup(message));
  expect(formatJUnit(night)).toMatch(
    /name="PLAIN"[^>]*><system-err>procedures\/watch.goal:1: warning\[check-never-ran\]/,
  );
});

test('each test that states an AFTERMATH is listed', async () => {
  const night = await readinessOf(edited(STAND, FAULTS, 'RUNS 20;', 'RUNS 20; AFTERMATH 90 SEC;'));
  expect(night.tests.map(({ aftermath }) => aftermath)).toEqual([90, null]);
  expect(/<section id="aftermaths">.*?<\/section>/.exec(formatPage(night))[0]).toMatch(
    /1 test.*FILL SURVIVES TWO FAULTS.*1:30/,
  );
});

test('so is each that a STOP AFTER ends, unless it is a recording', async () => {
  const text = 'STOP AFTER 2 SEC, VERIFY <FILL> IS OFF; WAIT 1 MIN;';
  const night = await readinessOf({
    'stand.model': STAND['models/stand.model'],
    'brief.test.goal': text,
    'session.test.goal': `$ ${RECORDING_COMMENT} noon. $\nBEGIN PROGRAM (RECORD OF IT); ${text} END PROGRAM;`,
  });
  expect(night.tests.map(({ stop }) => stop?.text)).toEqual(['STOP AFTER 2 SEC', undefined]);
  expect(/<section id="aftermaths">.*?<\/section>/.exec(formatPage(night))[0]).toMatch(
    /1 test.*BRIEF.*STOP AFTER 2 SEC/,
  );
});

test('a GO that came by removing a failing test and its requirement says so', async () => {
  const before = await readinessOf({
    ...edited(STAND, 'procedures/requirements.csv', /$/, 'X-1,SAFETY,More.\n'),
    'procedures/more.test.goal': '[X-1] VERIFY <FILL> IS ON;',
  });
  expect(await nextNight(before, STAND)).toMatchObject({
    decision: 'GO',
    cautions: [
      { code: 'test-removed', message: expect.stringContaining(': MORE.') },
      { code: 'requirement-removed', message: expect.stringContaining(': X-1.') },
    ],
  });
});

test('so does one on fewer runs than a campaign asks for', async () => {
  const evidence = await evidenceOf(STAND);
  const reports = evidence.reports.map((each) =>
    each.campaign ? { ...each, campaign: { ...each.campaign, runs: 4 } } : each,
  );
  expect(decide(evidence, NO_PAST_NIGHTS).cautions).toEqual([]);
  expect(decide({ ...evidence, reports }, NO_PAST_NIGHTS).cautions).toMatchObject([
    { code: 'small-budget', message: expect.stringContaining('4 runs, fewer than the 20') },
  ]);
});
