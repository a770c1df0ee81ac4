// Each of these is a way in which a safety review could look better than the campaign behind it.
import { expect, test } from 'vitest';
import { reviewOf } from '../../harness/analysis/safety/fault-trees.ts';
import { fmeaOf } from '../../harness/analysis/safety/fmea.ts';
import { drawReview } from '../../harness/report/safety/drawing.ts';
import { formatOpenPsa } from '../../harness/report/safety/open-psa.ts';
import { fmeaSheet, reviewSheets } from '../../harness/report/safety/sheets.ts';
import { PLAIN } from '../../harness/report/terminal/colors.ts';
import { formatReview } from '../../harness/report/terminal/safety.ts';
import { bake, BOTH, reviewed, reviewOfSets } from './support.ts';

const WELDED = 1 - Math.exp((-0.002 * 90) / 3600);

const setsOf = ({ trees, events }) =>
  trees.map(({ cutSets }) => cutSets.map((set) => set.events.map((event) => events[event].id).join(' ')));

function rowsOf(campaign) {
  const { columns, rows } = fmeaSheet(campaign);
  return rows.map((row) => Object.fromEntries(columns.map(({ title }, index) => [title, row[index]])));
}

/** The terminal, the Open-PSA file, the drawing and the workbook must each say it. */
function expectEverywhere(campaign, ...texts) {
  const { review } = campaign;
  const drawn = drawReview(review).replace(/(<[^>]*>)+/g, ' ');
  const forms = [
    formatReview(review, false, PLAIN),
    formatOpenPsa(review),
    drawn,
    JSON.stringify(reviewSheets(campaign)),
  ];
  for (const form of forms) for (const text of texts) expect(form).toContain(text);
}

test('a tree has the cut sets, a rate acts over the run, and the assumptions stand beside the figure', async () => {
  const campaign = await reviewed(bake(BOTH), { sweep: true });
  const { review } = campaign;
  expect(setsOf(review)).toEqual([['T-A-stuck T-B-stuck', 'RELAY-welded']]);
  expect(review.trees[0].probability).toEqual({
    value: expect.closeTo(1e-4 + WELDED - 1e-4 * WELDED, 14),
    exact: true,
  });
  expect(review.gaps.beyondPlan).toBeCloseTo(1e-4 * WELDED, 18);
  expect(fmeaOf(campaign).map(({ concern }) => concern)).toEqual(['single-point', 'in-cut-set', 'in-cut-set']);
  expectEverywhere(campaign, '100% of the plan decided', 'independent', 'no proof', 'A rate acts for 90 s');
});

test('a mode with no probability never counts as zero', async () => {
  const campaign = await reviewed(bake(BOTH.replace(' PROBABILITY 0.01', '')), { sweep: true });
  const { trees, overall, gaps } = campaign.review;
  const estimate = { probability: null, unknown: [1, 2], knownPart: { value: expect.closeTo(WELDED, 14) } };
  expect([trees[0], overall]).toMatchObject([estimate, estimate]);
  expect(trees[0].importance.map(({ measures }) => measures)).toEqual([null, null, null]);
  expect(gaps.beyondPlan).toBe(null);
  expect(rowsOf(campaign).at(-1)).toMatchObject({ Variable: 'T:B', 'Probability in a run': 'not known' });
  expectEverywhere(campaign, 'not known', 'and the whole is more');
});

test('the FMEA says what detected a failure and how soon, and a campaign with no finding claims no zero', async () => {
  const wait = 'WAIT 10 SEC; [WARM] VERIFY <T:A> > 30 WITHIN 5 SEC ELSE SCRUB TEXT(Cold);';
  const campaign = await reviewed(bake('MAY FAIL <T:B>, <T:A> TO 20 PROBABILITY 0.01;', wait), { sweep: true });
  expect(rowsOf(campaign).slice(0, 3)).toMatchObject([
    {
      Variable: 'T:A',
      Phase: '0 s to 10 s',
      'Worst effect alone': 'scrub',
      Requirements: 'WARM',
      'Detected by': 'bake.test.goal:7: VERIFY <T:A> > 30 WITHIN 5 SEC',
      'Detected after (s)': 15,
    },
    { Variable: 'T:A', Phase: '10 s to 50 s', 'May stay latent': 'yes' },
    { Variable: 'T:B', 'Worst effect alone': 'go', 'Detected by': 'nothing', 'May stay latent': 'yes' },
  ]);
  expect(campaign.review).toMatchObject({ trees: [], overall: null });
  expectEverywhere(campaign, 'no probability of zero', 'more than 1 failure were not tried');
});

test('the safing that follows a scrub is not taken for what detected the failure', async () => {
  const text = bake('MAY FAIL <T:A> TO 20;', 'WAIT 10 SEC; VERIFY <T:A> > 30 ELSE SCRUB TEXT(Cold);').replace(
    'ON SCRUB TURN OFF <HEAT>;',
    'ON SCRUB IF <TEMP> > 140, TURN OFF <HEAT>;',
  );
  const [first] = rowsOf(await reviewed(text, { sweep: true }));
  expect(first['Detected by']).toBe('bake.test.goal:7: VERIFY <T:A> > 30');
});

test('a note that the count is held is not taken for what detected the failure', async () => {
  const hold =
    'WAIT 10 SEC; STEP 5 CONCURRENTLY WAIT 1 SEC AND PRINT TEXT(Holding); VERIFY <T:A> > 30 WITHIN 5 SEC ELSE SCRUB TEXT(Cold); RELEASE STEP 5;';
  const [first] = rowsOf(await reviewed(bake('MAY FAIL <T:A> TO 20;', hold), { sweep: true }));
  expect(first['Detected by']).toBe('bake.test.goal:7: VERIFY <T:A> > 30 WITHIN 5 SEC');
});

test('an accepted cut set counts, and is marked', async () => {
  const campaign = await reviewed(bake(`${BOTH}\nACCEPT <RELAY> FOR [HAZ-HOT] TEXT(A fuse backs it up);`), {
    sweep: true,
  });
  const [{ cutSets, probability }] = campaign.review.trees;
  expect(cutSets.map(({ accepted }) => accepted)).toEqual([null, 'A fuse backs it up']);
  expect(probability.value).toBeGreaterThan(1.4e-4);
  expect(rowsOf(campaign)[0]).toMatchObject({
    'Worst effect alone': 'hazard',
    Remarks: 'Accepted: A fuse backs it up',
  });
  expectEverywhere(campaign, 'It includes 1 cut set under an ACCEPT');
});

test('a cut set that needs MAY VARY values is marked, and one that does not is not', async () => {
  const header =
    'MAY FAIL <RELAY> AS TEXT(welded);\nMAY FAIL <T:A> TO 20 PROBABILITY 0.01;\nMAY VARY <POWER> FROM 2 THRU 3;';
  const wait = 'VERIFY <T:A> >= 120 WITHIN 55 SEC ELSE SCRUB TEXT(Slow);';
  const campaign = await reviewed(bake(header, wait), { sweep: true });
  expect(campaign.review.trees[0].cutSets).toMatchObject([
    { events: [1], varied: true },
    { events: [0], varied: false },
  ]);
  expect(rowsOf(campaign)[0]).toMatchObject({ Variable: 'T:A', Remarks: 'Seen only with MAY VARY values' });
  expectEverywhere(campaign, 'seen only with MAY VARY values');
});

test.each([
  ['MAY VARY values alone', 'MAY VARY <POWER> FROM 2 THRU 9;', 'WAIT 30 SEC;', 'dispersion', null],
  ['the fault-free run', '', 'WAIT 90 SEC;', 'fault-free', { value: 1, exact: true }],
])('a hazard of %s has a tree, though it has no failure', async (_, header, wait, id, probability) => {
  const { review } = await reviewed(bake(`MAY FAIL <T:A> TO 20 PROBABILITY 0.01;\n${header}`, wait));
  expect(setsOf(review)).toEqual([[id]]);
  expect(review.trees[0].probability).toEqual(probability);
});

test('a plan that is not complete shows, with the modes and phases that were not tried', async () => {
  const campaign = await reviewed(bake(BOTH), { runs: 2 });
  const { plan, gaps } = campaign.review;
  expect(plan.decided).toBeLessThan(plan.cells);
  expect(gaps.modes.length).toBeGreaterThan(0);
  expect(rowsOf(campaign).filter((row) => row['Worst effect alone'] === 'not tried')).toHaveLength(gaps.phases.untried);
  expect(rowsOf(campaign)[0].Campaign).toMatch(
    /^BAKE: \d\d?(\.\d)?% of the plan decided, and the campaign fell short$/,
  );
  expectEverywhere(campaign, 'The plan is not complete', 'began in no run', 'Not tried alone', 'Not tried together');
});

test('failing runs that were never reduced to a cut set leave the probability unknown', async () => {
  const { result } = await reviewed(bake(BOTH), { sweep: true });
  const [{ verdict, at: location }] = result.cutSets;
  const incomplete = { cause: 'interrupted', message: 'It was stopped.' };
  const stopped = [
    { ...result, incomplete, counted: [{ verdict, location, runs: 1 }] },
    { ...result, incomplete, findings: [], cutSets: [] },
    { ...result, incomplete, findings: [], cutSets: [], coverage: { ...result.coverage, modes: [] } },
    { ...result, cutSets: [{ ...result.cutSets[0], modeSets: [[0]] }] },
  ];
  for (const review of stopped.map(reviewOf)) {
    expect(setsOf(review)[0]).toContain('undeveloped');
    expect(review.trees[0].probability).toBe(null);
  }
});

test('a mode that only shrinking showed to be a single point of failure is not listed as harmless', async () => {
  const { result } = await reviewed(bake(BOTH), { sweep: true });
  const review = reviewOf({ ...result, cutSets: [{ ...result.cutSets[0], modeSets: [[0], [2]] }] });
  const campaign = { ...result.coverage, review };
  expect(rowsOf(campaign).filter((row) => row.Variable === 'T:B')).toMatchObject([
    { Phase: 'not recorded', 'Worst effect alone': 'hazard', Requirements: 'HAZ-HOT' },
    { 'Worst effect alone': 'go' },
    { 'Worst effect alone': 'go' },
  ]);
  expect(fmeaOf(campaign).map(({ concern }) => concern)).toEqual(['single-point', 'single-point', 'other']);
});

test('the drawing says how many cut sets it leaves out, and the Open-PSA file has them all', () => {
  const sets = Array.from({ length: 500 }, (_, index) => [2 * index, 2 * index + 1]);
  const review = reviewOfSets({ sets, chances: sets.flat().map(() => 0.01) });
  expect(drawReview(review)).toContain('460 more cut sets');
  expect(formatOpenPsa(review).match(/<and>/g)).toHaveLength(500);
});
