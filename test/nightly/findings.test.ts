// What becomes of a finding on later nights.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { readWithdrawals } from '../../harness/apps/nightly/findings/withdrawals.ts';
import { extendHistory, NO_HISTORY, readHistory } from '../../harness/apps/nightly/history.ts';
import { loadProject } from '../../harness/project/load.ts';
import { PACKAGE_FOLDER } from '../../harness/project/package.ts';
import { formatJUnit } from '../../harness/report/junit.ts';
import { sourceOf } from '../../harness/analysis/readiness/origin.ts';
import { formatPage } from '../../harness/report/readiness/page/page.ts';
import { goal } from '../support/cli.ts';
import { folderOf, projectOf } from '../support/project.ts';
import { codesOf, edited, findingsOf, nextNight, ONE_GAUGE, readinessOf, STAND, unlucky } from './support.ts';

const MODEL = STAND['models/stand.model'];
const CHECK = '[HAZ] ALWAYS <LEVEL> < 58 GAL;';
const GUARD = 'WHENEVER <GAUGE_B> > 52 GAL, SCRUB;';

/** With GAUGE_A dead, the tank is filled to 60 gallons before the fill is scrubbed. */
function projectWith({
  name = 'SAFE',
  file = 'safe.test.goal',
  header = 'MAY FAIL <GAUGE_A> TO 0 GAL;',
  body = `${CHECK} PERFORM PROGRAM (FILL);`,
  guard = '',
  safing = 'TURN OFF <FILL>',
  more = '',
  model = '',
  helper = '',
} = {}) {
  return {
    'stand.model': MODEL.replace(':CMOD;', `${model}\n:CMOD;`),
    'fill.goal': `BEGIN PROGRAM (FILL); ON SCRUB ${safing}; ${guard} TURN ON <FILL>;
      VERIFY <GAUGE_A> >= 50 GAL WITHIN 30 SEC ELSE SCRUB; TURN OFF <FILL>; END PROGRAM; ${more}`,
    'plain.test.goal': 'PERFORM PROGRAM (FILL); VERIFY <LEVEL> > 45 GAL;',
    ...(file && { [file]: `BEGIN PROGRAM (${name}); ${header} RUNS 6; ${body} END PROGRAM;` }),
    ...(helper && {
      'helper.test.goal': `BEGIN PROGRAM (IDLE); VERIFY <FILL> IS OFF; END PROGRAM; BEGIN SUBROUTINE (HELPER); ${helper} END SUBROUTINE;`,
    }),
  };
}
const NARROW = 'MAY FAIL <GAUGE_B> TO 0 GAL;';
const ACCEPTING = 'MAY FAIL <GAUGE_A> TO 0 GAL; ACCEPT <GAUGE_A> FOR [HAZ] TEXT(A bund holds it);';

let red;
beforeAll(async () => void (red = await readinessOf(projectWith())));

const summaryOf = (night) => [night.decision, ...findingsOf(night)].join(', ');

describe('a finding', () => {
  test.each([
    ['its line has moved', { header: 'MAY FAIL <GAUGE_A> TO 0 GAL;\n\n' }],
    ['its campaign has another name, in another file', { name: 'SAFER', file: 'more/b.test.goal' }],
    [
      'its campaign has another name and other statements',
      { name: 'SAFER', body: `WAIT 1 SEC; ${CHECK} PERFORM PROGRAM (FILL);` },
    ],
  ])('that is found again is known, though %s', async (_, change) => {
    const { id, firstSeen } = red.findings[0];
    const night = await nextNight(red, projectWith(change));
    expect(night.findings).toMatchObject([{ status: 'known', id, firstSeen, foundTonight: true }]);
  });

  const { 'safe.test.goal': campaign } = projectWith();
  test.each([
    ['nothing has changed', projectWith()],
    ['its campaign has moved', projectWith({ file: 'more/b.test.goal' })],
    ['its campaign was renamed', projectWith({ name: 'SAFER' })],
    ['its campaign was deleted', projectWith({ file: '' })],
    ['its failure mode was taken out', projectWith({ header: NARROW })],
    ['its campaign is a plain test now', edited(projectWith({ header: '' }), 'safe.test.goal', 'RUNS 6;', '')],
    ['its campaign no longer performs the procedure', projectWith({ body: `${CHECK} WAIT 1 MIN;` })],
    [
      'its campaign performs another procedure',
      projectWith({ body: `${CHECK} PERFORM PROGRAM (IDLE);`, more: 'BEGIN PROGRAM (IDLE); WAIT 1 MIN; END PROGRAM;' }),
    ],
    [
      'its campaign passes the procedure by',
      projectWith({ body: `${CHECK} WAIT 1 MIN; IF <FILL> IS ON, PERFORM PROGRAM (FILL);` }),
    ],
    ['a second campaign has its name', { ...projectWith(), 'twin.test.goal': campaign }],
    [
      'it was renamed, and a harmless campaign took its name',
      { ...projectWith({ body: `${CHECK} WAIT 1 MIN;` }), 'b.test.goal': campaign.replace('SAFE', 'SAFER') },
    ],
    [
      'it was replaced by a like campaign that hides it',
      projectWith({ name: 'SAFER', body: `${GUARD} ${CHECK} PERFORM PROGRAM (FILL);` }),
    ],
    ['the ACCEPT is for other variables', projectWith({ header: `${NARROW} ACCEPT <GAUGE_B> FOR [HAZ] TEXT(No);` })],
    [
      'an accepted violation now comes before it',
      projectWith({
        header: 'MAY FAIL <GAUGE_A> TO 0 GAL; ACCEPT <GAUGE_A> FOR [MINOR] TEXT(Only a batch);',
        body: `[MINOR] ALWAYS <LEVEL> < 55 GAL; ${CHECK} PERFORM PROGRAM (FILL);`,
      }),
    ],
  ])('that the search misses is NO-GO, night after night, if %s', async (_, files) => {
    const second = await nextNight(red, files, unlucky);
    const third = await nextNight(second, files, unlucky);
    for (const night of [second, third]) {
      expect([summaryOf(night), codesOf(night)]).toEqual(['NO-GO, GAUGE_A known', ['finding']]);
      expect(night.reasons[0].details.join()).toMatch(new RegExp(`not pass[^]*goal withdraw ${red.findings[0].id}`));
    }
  });

  test('stays open if WITHOUT SCRUB is dropped', async () => {
    const files = (tolerate) => projectWith({ guard: GUARD, header: `MAY FAIL <GAUGE_A> TO 0 GAL; ${tolerate}` });
    const before = await readinessOf(files('TOLERATE 1 FAULT WITHOUT SCRUB;'));
    expect(summaryOf(await nextNight(before, files('')))).toBe('NO-GO, GAUGE_A known');
  });

  test('stays open if its replay can no longer be run', async () => {
    const files = Object.entries(projectWith({ guard: GUARD })).map(([path, text]) => [
      path,
      text.replaceAll('GAUGE_A', 'GAUGE_C'),
    ]);
    const { findings } = await nextNight(red, Object.fromEntries(files));
    expect(findings).toMatchObject([{ status: 'known', remark: expect.stringMatching(/cannot be run.*GAUGE_A/) }]);
  });

  test('is not fixed by a replay that passes on the sources on which it failed', async () => {
    const flaky = { ...red, findings: [{ ...red.findings[0], statements: ['FAIL <GAUGE_A> TO 99 GAL AT 1 SEC;'] }] };
    expect(summaryOf(await nextNight(flaky, projectWith(), unlucky))).toBe('NO-GO, GAUGE_A known');
  });

  test('is not fixed while the failures of an earlier night still cause it', async () => {
    const header = (amount) => `MAY FAIL <GAUGE_A> TO ${amount} GAL;`;
    const second = await nextNight(red, projectWith({ header: header(7) }));
    const partly = projectWith({
      header: header(7),
      guard: 'WHENEVER <GAUGE_A> = 7 GAL AND <GAUGE_B> > 9 GAL, SCRUB;',
    });
    expect([summaryOf(second), summaryOf(await nextNight(second, partly))]).toEqual(
      Array(2).fill('NO-GO, GAUGE_A known'),
    );
  });

  test('outlives a night on which the sources have errors', async () => {
    expect(findingsOf(await nextNight(red, { ...projectWith(), 'safe.test.goal': 'BEGIN' }))).toEqual([
      'GAUGE_A known',
    ]);
  });

  test.each([
    ['its own campaign', { header: ACCEPTING }],
    ['its renamed campaign', { header: ACCEPTING, name: 'SAFER' }],
  ])('is no bar to GO once %s accepts it', async (_, change) => {
    const night = await nextNight(red, projectWith(change), unlucky);
    expect(night).toMatchObject({
      decision: 'GO',
      findings: [{ status: 'known', accepted: 'A bund holds it' }],
      requirements: [{ status: 'accepted' }],
      acceptedRisks: [{ findings: 1 }],
    });
  });

  test('that is accepted stays one finding, also through a night with an error in the sources', async () => {
    const files = projectWith({ header: ACCEPTING });
    const second = await nextNight(await readinessOf(files), { ...files, 'spare.goal': 'TURN ON <NOTHING>;' });
    expect([codesOf(second), summaryOf(await nextNight(second, files))]).toEqual([
      ['project-error'],
      'GO, GAUGE_A known',
    ]);
  });

  test('that was accepted is no longer so once it fails at another check', async () => {
    const files = edited(STAND, 'procedures/fill.goal', '  TURN ON', '  ALWAYS <LEVEL> < 55 GAL;\n  TURN ON');
    expect(codesOf(await nextNight(await readinessOf(STAND), files, unlucky))).toContain('finding');
  });

  test.each([
    ['nothing else has changed', {}],
    ['its campaign was renamed', { name: 'SAFER' }],
    ['its campaign was deleted', { file: '' }],
    ['its check was widened too', { body: '[HAZ] ALWAYS <LEVEL> < 99 GAL; PERFORM PROGRAM (FILL);' }],
    ['its aftermath was shortened too', { header: 'MAY FAIL <GAUGE_A> TO 0 GAL; AFTERMATH 1 SEC;' }],
  ])('is fixed once the procedure is mended, if %s', async (_, change) => {
    const night = await nextNight(red, projectWith({ ...change, guard: GUARD }));
    expect([summaryOf(night), night.cautions.filter(({ code }) => !code.endsWith('-removed'))]).toEqual([
      'GO, GAUGE_A fixed',
      [],
    ]);
    expect(night.changes.map(({ what }) => what)).toContain('1 finding fixed');
  });

  test('is fixed by a procedure that was mended and renamed', async () => {
    const files = Object.entries(projectWith({ guard: GUARD })).map(([path, text]) => [
      path,
      text.replaceAll('(FILL)', '(LOAD)'),
    ]);
    expect(summaryOf(await nextNight(red, Object.fromEntries(files)))).toBe('GO, GAUGE_A fixed');
  });

  test('that is fixed within its own test says so beside the decision', async () => {
    const night = await nextNight(red, projectWith({ body: `${GUARD} ${CHECK} PERFORM PROGRAM (FILL);` }));
    expect([summaryOf(night), night.cautions]).toMatchObject(['GO, GAUGE_A fixed', [{ code: 'campaign-edited' }]]);
  });
});

describe('a replay that passes only by an edit is not fixed, and the page says so beside the decision:', () => {
  const inBody = (text) => ({ body: `${text} PERFORM PROGRAM (FILL);` });
  const OTHER = 'ALWAYS <LEVEL> >= 0 GAL;';
  const hazards = (text, call = 'PERFORM PROGRAM (HAZARDS);') => ({
    ...inBody(`${OTHER} ${call}`),
    more: `BEGIN SUBROUTINE (HAZARDS)${call.includes('WITH') ? ' WITH (LIMIT)' : ''}; ${text} END SUBROUTINE;`,
  });
  const limit = (gallons) => hazards('ALWAYS <LEVEL> < (LIMIT);', `PERFORM PROGRAM (HAZARDS) WITH ${gallons} GAL;`);
  const declared = (gallons) => inBody(`DECLARE QUANTITY (LIMIT) = ${gallons} GAL; ALWAYS <LEVEL> < (LIMIT);`);
  const final = (text) => inBody(`${OTHER} FINALLY ${text}`);
  const late = (aftermath) => ({
    ...inBody('ALWAYS <LEVEL> < 99 GAL;'),
    safing: 'PRINT TEXT(Scrubbed)',
    header: `MAY FAIL <GAUGE_A> TO 0 GAL; ${aftermath}`,
  });
  const timed = (seconds) => ({ ...inBody(OTHER), header: `MAY FAIL <GAUGE_A> TO 0 GAL; TIME LIMIT ${seconds} SEC;` });
  const limitIn = (model, body = '') => ({ model, ...inBody(`${body} ALWAYS <LEVEL> < <MOST>;`) });
  const initial = (gallons) => limitIn(`:INIT C MOST /${gallons}/ GAL;`);
  const applied = (gallons) => limitIn(':INIT C MOST /0/ GAL;', `APPLY ${gallons} GAL TO <MOST>;`);
  const computed = (gallons) => limitIn(`:INIT C MOST /0/ GAL; :BMOD; MOST = ${gallons};`);
  const stopping = (text) => ({ ...inBody(`${CHECK} PERFORM PROGRAM (HELPER);`), helper: text });
  const STOP = 'STOP AFTER 10 SEC, PRINT TEXT(Enough);';
  const UNDER_LIMIT = /only because the limit <MOST>.*<LEVEL> < 58 GAL it still fails/;
  const UNDER_CHECK = /only because its check was edited.*Under .*<LEVEL> < 58 GAL/;

  test.each([
    ['a wider limit', {}, inBody('[HAZ] ALWAYS <LEVEL> < 65 GAL;'), UNDER_CHECK],
    ['a check that is removed', {}, inBody(OTHER), UNDER_CHECK],
    ['a check that is released', {}, inBody(`${OTHER} STEP 1 ${CHECK} WAIT 1 SEC; RELEASE STEP 1;`), UNDER_CHECK],
    ['a check in a branch', {}, inBody(`${OTHER} IF <FILL> IS ON, ALWAYS <LEVEL> < 58 GAL;`), UNDER_CHECK],
    ['a check that is armed later', {}, { body: `${OTHER} PERFORM PROGRAM (FILL); ${CHECK}` }, UNDER_CHECK],
    [
      'a wider limit in a campaign that has moved',
      {},
      { file: 'b.test.goal', ...inBody('ALWAYS <LEVEL> < 65 GAL;') },
      UNDER_CHECK,
    ],
    ['a wider limit in a procedure', hazards(CHECK), hazards('ALWAYS <LEVEL> < 65 GAL;'), UNDER_CHECK],
    [
      'hazards that are no longer performed',
      hazards('ALWAYS <LEVEL> < 58 GAL;'),
      hazards('ALWAYS <LEVEL> < 58 GAL;', ''),
      UNDER_CHECK,
    ],
    ['a wider FINALLY', final('VERIFY <LEVEL> < 58 GAL;'), final('VERIFY <LEVEL> < 65 GAL;'), UNDER_CHECK],
    ['a wider limit in a local', declared(58), declared(65), /no fix has been shown/],
    ['a wider limit in an argument', limit(58), limit(65), /no fix has been shown/],
    ['an AFTERMATH that is stated', late(''), late('AFTERMATH 5 SEC;'), /only because the header.*the whole aftermath/],
    [
      'an AFTERMATH that is shortened',
      late('AFTERMATH 1 MIN;'),
      late('AFTERMATH 5 SEC;'),
      /only because the header.*AFTERMATH 60 SEC/,
    ],
    ['a wider limit in a variable', initial(58), initial(65), UNDER_LIMIT],
    ['a wider limit that is applied', applied(58), applied(65), UNDER_LIMIT],
    ['a wider limit that the model computes', computed(58), computed(65), UNDER_LIMIT],
    ['a longer time limit', timed(28), timed(60), /only because the header.*TIME LIMIT 28 SEC/],
  ])('%s', async (_, before, after, words) => {
    const night = await nextNight(await readinessOf(projectWith(before)), projectWith(after));
    expect(summaryOf(night)).toBe('GO, GAUGE_A check-edited');
    expect(night.cautions.filter(({ code }) => code === 'check-edited')).toMatchObject([
      { message: expect.stringMatching(words) },
    ]);
    expect(formatPage(night)).toMatch(/<\/header><section id="cautions">.*?Its replay passes/);
    expect(formatPage(night).split('<body>')[1].includes('fixed')).toBe(false);
    expect(formatJUnit(night)).toContain('caution: Finding');
  });

  test.each([
    ['a STOP AFTER', {}, inBody(`${STOP} ${CHECK}`)],
    ['a STOP AFTER in a subroutine', stopping('WAIT 0 SEC;'), stopping(STOP)],
  ])('%s, which also leaves the ALWAYS without evidence', async (_, before, after) => {
    const night = await nextNight(await readinessOf(projectWith(before)), projectWith(after));
    expect(summaryOf(night)).toBe('NO-GO, GAUGE_A check-edited');
    expect(night.reasons).toMatchObject([{ code: 'requirement-unproven' }]);
    expect(night.cautions.filter(({ code }) => code === 'check-edited')).toMatchObject([
      { message: expect.stringMatching(/STOP AFTER 10 SEC now cuts it short/) },
    ]);
  });

  test('and goes on saying so until the procedure is mended', async () => {
    const wider = inBody('[HAZ] ALWAYS <LEVEL> < 65 GAL;');
    const third = await nextNight(await nextNight(red, projectWith(wider)), projectWith(wider));
    const fourth = await nextNight(third, projectWith({ ...wider, guard: GUARD }));
    expect([summaryOf(third), summaryOf(fourth)]).toEqual(['GO, GAUGE_A check-edited', 'GO, GAUGE_A fixed']);
  });

  test('also if the limit is raised over two nights', async () => {
    const second = await nextNight(await readinessOf(projectWith(initial(58))), projectWith(initial(59)));
    const [finding] = (await nextNight(second, projectWith(initial(65)))).findings;
    expect([summaryOf(second), finding.remark]).toEqual(['NO-GO, GAUGE_A known', expect.stringMatching(UNDER_LIMIT)]);
  });

  test('but a wider limit in a variable does not hide a fix', async () => {
    const night = await nextNight(
      await readinessOf(projectWith(initial(58))),
      projectWith({ ...initial(65), guard: GUARD }),
    );
    expect(summaryOf(night)).toBe('GO, GAUGE_A fixed');
  });

  test('but an ELSE that scrubs is a fix', async () => {
    const files = projectWith(inBody('ALWAYS <LEVEL> < 99 GAL;'));
    const before = await readinessOf(edited(files, 'fill.goal', ' ELSE SCRUB', ''));
    expect([summaryOf(before), summaryOf(await nextNight(before, files))]).toEqual([
      'NO-GO, GAUGE_A new',
      'GO, GAUGE_A fixed',
    ]);
  });
});

describe('a finding that the first release stored', () => {
  const { history } = readHistory(join(import.meta.dirname, 'history-v1.json'));
  const { 'procedures/faults.test.goal': campaign, ...rest } = ONE_GAUGE;
  test.each([
    ['known', 'renamed', { ...rest, 'procedures/b.test.goal': campaign.replace('TWO FAULTS', 'ALL') }],
    ['known', 'deleted', rest],
    ['check-edited', 'made easier', edited(ONE_GAUGE, 'procedures/fill.goal', '58 GAL', '65 GAL')],
    ['fixed', 'mended', STAND],
  ])('is %s if its campaign was %s', async (status, _, files) => {
    const { findings } = await nextNight(history, files, unlucky);
    expect(findings.find(({ variables }) => variables.join() === 'GAUGE_A').status).toBe(status);
  });
});

test("a campaign is recorded in words that mean the same: each of the shipped project's programs", () => {
  const withoutPlaces = (data) =>
    JSON.stringify(data, (key, value) =>
      ['at', 'start', 'end', 'fullEnd', 'implicit', 'revision'].includes(key) ? undefined : value,
    );
  const samples = projectOf({ 'all.goal': readFileSync(join(PACKAGE_FOLDER, 'test/syntax/samples/all.goal')) });
  for (const file of [...loadProject(PACKAGE_FOLDER).goalFiles(), ...samples.goalFiles()])
    for (const program of file.programs) {
      const copy = projectOf({ 'a.goal': sourceOf({ file, program }) }).goalFile('a.goal');
      expect([copy.diagnostics, withoutPlaces(copy.programs)]).toEqual([[], withoutPlaces([program])]);
    }
});

describe('goal withdraw', () => {
  const afterRed = () =>
    folderOf({
      'reports/history.json': JSON.stringify(extendHistory(NO_HISTORY, { readiness: red }, { nights: 5, bytes: 1e6 })),
    });

  test('lists the findings, and closes one with who and why', async () => {
    const [folder, { id }] = [afterRed(), red.findings[0]];
    expect((await goal(folder, 'withdraw')).stdout).toMatch(new RegExp(`^${id}  SAFE: HAZARD: .*FAIL <GAUGE_A>`));
    expect((await goal(folder, 'withdraw', id, '--why', 'The gauge is gone', '--by', 'Test lead')).status).toBe(0);
    expect(await goal(folder, 'withdraw', id, '--why', 'Again')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('already'),
    });

    const withdrawing = (evidence) => ({ ...evidence, withdrawals: readWithdrawals(folder) });
    const night = await nextNight(red, projectWith({ file: '' }), withdrawing);
    expect(summaryOf(night)).toBe('GO, GAUGE_A withdrawn');
    expect(night.cautions[0].message).toMatch(/Test lead withdrew it on [\d-]+: The gauge is gone/);

    // What a campaign still finds is a new finding, which the withdrawal does not reach on a later night either.
    const again = await nextNight(red, projectWith(), withdrawing);
    expect(summaryOf(again)).toBe('NO-GO, GAUGE_A new, GAUGE_A withdrawn');
    expect(summaryOf(await nextNight(again, projectWith(), (each) => unlucky(withdrawing(each))))).toBe(
      'NO-GO, GAUGE_A known',
    );
  });

  test('takes the history of another machine', async () => {
    const args = [red.findings[0].id, '--why', 'Gone', '--history', join(afterRed(), 'reports/history.json')];
    const folder = folderOf({});
    expect((await goal(folder, 'withdraw', ...args)).status).toBe(0);
    expect(readWithdrawals(folder)).toMatchObject([{ why: 'Gone', by: expect.stringMatching(/./) }]);
  });

  test.each([
    [['ID'], 'needs its reason'],
    [['ID', '--why', ' '], 'needs its reason'],
    [['--why', 'Gone'], 'No finding is named'],
    [['ID', '1234', '--why', 'Gone'], 'No open finding has the id 1234'],
    [['--history', 'none.json'], 'is not a history'],
  ])('refuses %j, and writes nothing', async (args, words) => {
    const folder = afterRed();
    const { status, stderr } = await goal(
      folder,
      'withdraw',
      ...args.map((each) => each.replace('ID', red.findings[0].id)),
    );
    expect([status, stderr, readWithdrawals(folder)]).toEqual([2, expect.stringContaining(words), []]);
  });

  test('a withdrawal without its reason stops the night', async () => {
    const folder = afterRed();
    const withdrawals = [{ id: red.findings[0].id, finding: '', by: 'Me', at: '2030-01-01T00:00:00Z', why: '' }];
    writeFileSync(join(folder, 'withdrawn-findings.json'), JSON.stringify({ version: 1, withdrawals }));
    expect(await goal(folder, 'nightly')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('withdrawals: 0: why'),
    });
  });
});

test('a finding that needed its own noise is fixed by a wider limit, and not by a change of timing', async () => {
  const rig = (wait, limit) => ({
    'rig.model': 'DATABANK RIG; :SYS S; :INIT C SHAKE /0/; :CMOD(0.1); SHAKE = NOISE(1); :SYSEND;',
    'spin.goal': `BEGIN PROGRAM (SPIN); WAIT ${wait} SEC; WHENEVER <SHAKE> > ${limit}, SCRUB; WAIT 1 SEC; END PROGRAM;`,
    'spin.test.goal': `BEGIN PROGRAM (QUIET); MAY VARY NOISE; TOLERATE 0 FAULTS WITHOUT SCRUB; RUNS 200;
      PERFORM PROGRAM (SPIN); VERIFY <SHAKE> < 99; END PROGRAM;`,
  });
  const first = await readinessOf(rig(2, 2.8));
  expect(first.findings).toMatchObject([{ statements: [expect.stringMatching(/^NOISE SEED/)] }]);
  expect((await nextNight(first, rig(5, 2.8), unlucky)).findings).toMatchObject([
    { status: 'known', remark: expect.stringMatching(/with its own noise, but not with NOISE SEED \d+/) },
  ]);
  expect((await nextNight(first, rig(2, 9))).findings).toMatchObject([{ status: 'fixed', remark: null }]);
});
