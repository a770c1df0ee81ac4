import { describe, expect, test } from 'vitest';
import { check, checked, PAD, places, plantOf, reportsNothing, reportsOnly } from './support.ts';

const JUDGED = 'ALWAYS SEEN <A> IS OFF;';
const DEFAULTS = {
  operator: { steps: [], isScripted: false },
  plant: 'PAD',
  expected: ['go'],
  links: [],
  accepted: [],
  isRecording: false,
  leastAftermath: 0,
};
const id = (name) => PAD.ids.get(name);

describe('headers', () => {
  test('have defaults', () => {
    expect(checked('WAIT 1 SEC;').header).toEqual(DEFAULTS);
  });

  test('are read in seconds', () => {
    const text = 'USE (pad); CYCLE 5 MSEC; TIME LIMIT 2 HRS; EXPECT NOGO OR HAZARD TEXT(Low); ATTACH (drive);';
    expect(checked(text, { links: ['DRIVE'] }).header).toMatchObject({
      cycle: 0.005,
      timeLimit: 7200,
      expected: ['nogo', 'hazard'],
      expectedReason: 'Low',
      links: [{ name: 'DRIVE' }],
    });
  });

  test('count only in the program that is run', () => {
    const files = {
      'a.goal': 'PERFORM PROGRAM (B);',
      'b.goal': 'USE (NONE); EXPECT SCRUB; CYCLE 1 SEC; AFTERMATH 0 SEC;',
    };
    expect(checked(files).header).toEqual(DEFAULTS);
  });

  reportsOnly(
    [
      ['USE (PDA); PRINT <WHATEVER>;', 'unknown-plant', '(PAD)'],
      ['USE (PAD);\nUSE (PAD);', 'repeated-header:2'],
      ['EXPECT GO;\nEXPECT NOGO;', 'repeated-header:2'],
      ['CYCLE 4 MSEC;', 'header-out-of-range', '5 MSEC to 1 SEC'],
      ['CYCLE 2 SEC;', 'header-out-of-range'],
      ['CYCLE 5;', 'needs-time-unit'],
      ['TIME LIMIT -1 SEC;', 'negative-duration'],
      ['CYCLE 5 MSEC; TIME LIMIT 63 DAYS;', 'header-out-of-range', '62 DAYS'],
      ['TIME LIMIT <X> * 1 SEC;', 'header-not-constant', '<X>'],
      ['ATTACH (DRIV);', 'unknown-link', 'driv.link.json', '(DRIVE)'],
      ['ATTACH (DRIVE);\nATTACH (DRIVE);', 'repeated-header:2'],
      ['EXPECT SCRUB; SCRUB;', 'no-always-or-finally'],
    ],
    { links: ['DRIVE'] },
  );
  reportsNothing(['CYCLE 1 SEC;', 'EXPECT SCRUB; FINALLY VERIFY <A> IS OFF; SCRUB;']);

  test('an ALWAYS in a performed program counts', () => {
    expect(check({ 'a.goal': 'EXPECT SCRUB; PERFORM PROGRAM (B);', 'b.goal': JUDGED }).diagnostics).toEqual([]);
  });
});

describe('the plant', () => {
  const plants = [PAD, plantOf('RIG', { R: {} })];
  reportsOnly([['PRINT <R>;', 'which-plant', 'PAD, RIG']], { plants });
  reportsNothing(['USE (RIG); PRINT <R>;'], { plants });
  reportsNothing(['PRINT <R>;'], { plants, plant: 'rig' });

  test('with none, no variable is known', () => {
    const { diagnostics } = check('WAIT 1 SEC;\nPRINT <R>;', { plants: [] });
    expect(places(diagnostics)).toEqual(['no-plant case.goal:1', 'unknown-variable case.goal:2']);
  });

  test('its errors stop the program, and a name that it may have lost is not blamed on the procedure', () => {
    const error = { severity: 'error', code: 'syntax', file: 'pad.model', line: 3, column: 1, message: '', hint: '' };
    expect(check('PRINT <R>;', { plantDiagnostics: [error] })).toEqual({ program: undefined, diagnostics: [error] });
  });
});

describe('campaigns', () => {
  const campaignOf = (text) => checked(`${text} ${JUDGED}`).header.campaign;

  test('have defaults, and a mode for each variable', () => {
    expect(campaignOf('MAY FAIL <P>, <A>;')).toMatchObject({
      modes: ['P', 'A'].map((name) => ({ variable: id(name), failure: 'frozen', amount: undefined, onset: undefined })),
      tolerate: 1,
      withoutScrub: false,
    });
  });

  test.each([
    ['<TF> TO 0 DEGC THRU 100 DEGC', 'stuck', 32, 212],
    ['<TF> BY -5 DEGC THRU 5 DEGC', 'bias', -9, 9],
    ['<P> DRIFTING 60 PSI/MIN THRU 2', 'drift', 1, 2],
    ['<P> TO 5 THRU 5', 'stuck', 5, 5],
    ['<P> TO ANY', 'stuck', 0, 50],
    ['<A> TO ANY', 'stuck', 0, 1],
    ['<BREAKER> TO OPEN', 'stuck', 0, 0],
  ])('MAY FAIL %s', (text, failure, low, high) => {
    expect(campaignOf(`MAY FAIL ${text};`).modes).toMatchObject([{ failure, amount: { low, high } }]);
  });

  test('have times, dispersions, a budget and accepted risks', () => {
    const campaign = campaignOf(`MAY FAIL <P> AT 0 SEC THRU 4 MIN FOR 1 SEC; MAY VARY <PK> FROM 1 BAR THRU 2 BAR;
      TOLERATE 2 FAULTS WITHOUT SCRUB; RUNS 500; ACCEPT <P> FOR [haz-1] TEXT(Known);`);
    expect(campaign).toMatchObject({
      modes: [{ onset: { low: 0, high: 240 }, duration: { low: 1, high: 1 } }],
      dispersions: [{ variable: id('PK'), range: { low: 100, high: 200 } }],
      tolerate: 2,
      withoutScrub: true,
      runs: 500,
      accepted: [{ variables: [id('P')], tag: 'HAZ-1', reason: 'Known' }],
    });
  });

  reportsOnly(
    [
      ['MAY FAIL <ULAGE> TO 0;', 'unknown-variable', '<ULLAGE>'],
      ['MAY FAIL <P>, <PK> TO 9 THRU 1;', 'backward-range', '1 THRU 9'],
      ['MAY FAIL <P> AT 1 MIN THRU 30 SEC;', 'backward-range'],
      ['MAY FAIL <P> FOR 2 SEC THRU 1 SEC;', 'backward-range'],
      ['MAY FAIL <P> FOR -1 SEC THRU 1 SEC;', 'negative-duration'],
      ['MAY FAIL <P> AT 0 THRU 4 MIN;', 'needs-time-unit'],
      ['MAY FAIL <P> AT T-0:05;', 'fail-at-countdown'],
      ['MAY FAIL <P> TO 0 THRU 5 GAL;', 'wrong-unit'],
      ['MAY FAIL <P> TO <PK>;', 'header-not-constant'],
      ['MAY FAIL <X> TO ANY;', 'any-without-range', 'low and high'],
      ['MAY FAIL <LEVEL> BY 1 THRU 2;', 'impossible-failure'],
      ['MAY FAIL <CDT>;', 'read-only'],
      ['MAY VARY <P> FROM 2 THRU 1;', 'backward-range'],
      ['MAY VARY <P> FROM 1 V THRU 2;', 'wrong-unit'],
      ['MAY VARY <A> FROM 0 THRU 1;', 'not-a-number'],
      ['MAY VARY <GAUGE> FROM 0 THRU 1;', 'varies-computed'],
      ['MAY VARY <P> FROM 0 THRU 1;\nMAY VARY <P> FROM 0 THRU 2;', 'repeated-header:2'],
      ['MAY FAIL <P>;\nTOLERATE 0 FAULTS;', 'header-out-of-range:2'],
      ['MAY FAIL <P>;\nRUNS 0;', 'header-out-of-range:2'],
      ['MAY FAIL <P>;\nACCEPT <NOPE> FOR [HAZ-1] TEXT(x);', 'unknown-variable:2'],
      ['MAY FAIL <P>;\nACCEPT <P> FOR [HAZ-2] TEXT(x);', 'unknown-requirement:2'],
      ['TOLERATE 2 FAULTS;', 'not-a-campaign', 'TOLERATE'],
    ].map(([text, ...rest]) => [`${text} ${JUDGED}`, ...rest]),
    { requirements: ['HAZ-1'] },
  );
  reportsOnly([['MAY FAIL <P>; WAIT 1 SEC;', 'no-always-or-finally', 'campaign']]);
  reportsNothing([`MAY VARY <LEVEL> FROM 0 THRU 1; TOLERATE 0 FAULTS; ${JUDGED}`]);
});
