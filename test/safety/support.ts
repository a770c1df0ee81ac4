import fc from 'fast-check';
import { reviewOf } from '../../harness/analysis/safety/fault-trees.ts';
import { runCampaign } from '../../harness/campaign/run-campaign.ts';
import { prepareGoal, projectOf } from '../support/project.ts';

/** The oven overheats if its relay welds, or if both thermocouples read low. The fault-free run takes 90 s. */
export const OVEN = `DATABANK OVEN;
:SYS OVEN;
:INIT D HEAT /OFF/; :INIT D RELAY /OFF/; :INIT C POWER /2/;
:INIT C TEMP /20/; :INIT C T:A /20/; :INIT C T:B /20/;
:FAIL RELAY "welded" TO ON RATE 0.002 PER HOUR;
:DMOD SWITCH;
  RELAY = HEAT;
:CMOD WARMING(0.1);
  CALL INTGRL(TEMP, LFS(RELAY, POWER, 0));
:BMOD PROBES;
  T:A = TEMP; T:B = TEMP;
:SYSEND;
`;

export const BOTH = `MAY FAIL <RELAY> AS TEXT(welded);
MAY FAIL <T:A>, <T:B> TO 20 PROBABILITY 0.01;
TOLERATE 2 FAULTS;`;

export const bake = (header, wait = 'VERIFY <T:A> >= 120 OR <T:B> >= 120 WITHIN 90 SEC ELSE SCRUB TEXT(Slow);') =>
  `BEGIN PROGRAM (BAKE);
${header}
RUNS 60;
[HAZ-HOT] ALWAYS <TEMP> < 150;
ON SCRUB TURN OFF <HEAT>;
TURN ON <HEAT>;
${wait}
TURN OFF <HEAT>;
WAIT 40 SEC;
END PROGRAM;
`;

const oven = projectOf({ 'oven.model': OVEN });

/** Runs a campaign on the oven, and gives its result with its review. */
export async function reviewed(text, options = {}) {
  const project = oven.with({ 'bake.test.goal': text });
  const { program } = prepareGoal(project, undefined, { file: 'bake.test.goal' });
  const result = await runCampaign(project, program, options);
  return { result, ...result.coverage, review: reviewOf(result) };
}

const isWithin = (part, set) => part.every((event) => set.includes(event));

/** The minimal cut sets of a tree, and a chance for each event. */
export const randomTrees = (events, maxSets) =>
  fc.record({
    sets: fc
      .uniqueArray(
        fc
          .uniqueArray(fc.nat(events - 1), { minLength: 1, maxLength: 4, size: 'max' })
          .map((set) => set.sort((a, b) => a - b)),
        { minLength: 1, maxLength: maxSets, size: 'max', selector: String },
      )
      .map((sets) => sets.filter((set) => !sets.some((part) => part !== set && isWithin(part, set)))),
    chances: fc.array(
      fc.nat(40).map((step) => 0.9 * 10 ** (-step / 10)),
      { minLength: events, maxLength: events },
    ),
  });

/** Distinct pairs of events at random, which have no small decision diagram. */
export function tangledPairs(events, count) {
  const pair = fc.uniqueArray(fc.noBias(fc.nat(events - 1)), { minLength: 2, maxLength: 2 });
  const pairs = fc.sample(pair, { seed: 1, numRuns: count }).map((set) => set.sort((a, b) => a - b));
  return [...new Map(pairs.map((set) => [String(set), set])).values()];
}

/** The review of a campaign that found these sets at one line. `names` are those of the failing variables. */
export function reviewOfSets({ sets, chances }, names = chances.map((_, index) => `V${index}`)) {
  const at = { file: 'a.test.goal', line: 1, column: 1 };
  const modes = chances.map((probability, index) => ({
    name: names[index],
    kind: 'stuck',
    text: `<${names[index]}> TO ANY`,
    words: null,
    likelihood: probability === null ? null : { probability },
    runs: 1,
    effects: [],
  }));
  return reviewOf({
    program: 'A',
    plan: null,
    tolerate: 4,
    verdicts: {},
    findings: [],
    counted: [],
    diagnostics: [],
    cutSets: [{ verdict: 'hazard', at, text: 'ALWAYS <X> < 1', tags: [], modeSets: sets, variedSets: [] }],
    coverage: { modes, stretches: [], pairs: null },
  });
}
