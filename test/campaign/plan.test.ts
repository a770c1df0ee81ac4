// The plan against its two references: a run of every cell, and brute force over every cycle and state.
// GOAL_TEST_EFFORT=20 tries twenty times as many plants.
import { describe, expect, test } from 'vitest';
import { runCampaign } from '../../harness/campaign/run-campaign.ts';
import { Project } from '../../harness/project/project.ts';
import { runProgram } from '../../harness/run/run.ts';
import { prepareGoal } from '../support/project.ts';
import { CYCLE, DISCRETES, randomPlants } from './random-plants.ts';
import { FILE } from './support.ts';

const EFFORT = Number(process.env.GOAL_TEST_EFFORT ?? 1);
const LONG = 3_600_000;
const LIST = DISCRETES.map((name) => `<${name}>`).join(', ');

/** Gives the first `count` random plants whose fault-free run goes. */
async function* soundPlants(header, count, seed, options) {
  let left = count * EFFORT;
  for (const files of randomPlants(header, 5 * left + 5, seed, options)) {
    const project = Project.fromFiles(files);
    const prepared = prepareGoal(project, undefined, { file: FILE }).program;
    const faultFree = await runProgram(prepared);
    if (faultFree.verdict !== 'go') continue;
    yield { files, project, prepared, faultFree };
    if (--left === 0) return;
  }
  throw new Error('Too few of the random plants are sound.');
}

async function sweep({ project, prepared }, pruning) {
  const cells = new Map();
  const onCell = ({ scenario, departure, filedAt }, { verdict, statement, passed, path, time, coverage, margins }) => {
    const ending = { verdict, statement, passed, path, time, departure, filedAt, coverage, margins };
    cells.set(JSON.stringify(scenario), JSON.stringify(ending));
  };
  const result = await runCampaign(project, prepared, { sweep: true, pruning, onCell });
  expect([result.incomplete, result.plan.decided]).toEqual([null, result.plan.cells]);
  return { ...result, cells };
}

describe('pruning gives each cell the ending of its own run', () => {
  test.each([
    ['discretes', 3, `MAY FAIL ${LIST} TO ANY; MAY FAIL ${LIST} TO ANY FOR 0.5 SEC THRU 3 SEC; MAY FAIL <SHUT>;`],
    [
      'gauges',
      2,
      'MAY FAIL <LA>, <LC> TO 0 THRU 20; MAY FAIL <LB> BY -4 THRU 4; MAY FAIL <LA> DRIFTING -1 THRU 1; MAY FAIL <LB>; MAY FAIL <LB> TO 0 THRU 20 FOR 1 SEC;',
    ],
    ['two faults', 2, 'MAY FAIL <MAIN>, <SHUT> TO ANY; MAY FAIL <LA>, <LB> TO 20; TOLERATE 2 FAULTS;'],
    ['a dispersion', 1, 'MAY FAIL <BLOCK> TO ANY; MAY FAIL <LA> BY -4; MAY VARY <LEVEL> FROM 0 THRU 2;'],
    [
      'a slow safing',
      2,
      'MAY FAIL <LA>, <LB>, <LC> DRIFTING -3 THRU 3; MAY FAIL <LB>, <LC> TO 20 FOR 2 SEC; MAY FAIL <SHUT>, <DRAIN> TO ANY;',
      { safesSlowly: true },
    ],
    [
      'a second fault in a slow safing',
      2,
      'MAY FAIL <LA>, <LB>, <LC> TO 20; MAY FAIL <SHUT>, <DRAIN>, <MAIN> TO ON; TOLERATE 2 FAULTS;',
      { safesSlowly: true },
    ],
  ])(
    '%s',
    async (_, count, header, options) => {
      let pruned = 0;
      for await (const plant of soundPlants(header, count, 1, options)) {
        const [quick, plain] = [await sweep(plant, true), await sweep(plant, false)];
        const differing = [...plain.cells].filter(([cell, ending]) => quick.cells.get(cell) !== ending);
        const shown = differing.slice(0, 2).map(([cell, ending]) => [cell, ending, quick.cells.get(cell)]);
        expect(shown, Object.values(plant.files).join('\n')).toEqual([]);
        expect([quick.cells.size, plain.plan.simulated]).toEqual([plain.cells.size, plain.plan.cells]);
        expect([quick.cutSets, quick.passed]).toEqual([plain.cutSets, plain.passed]);
        const closest = ({ coverage }) => coverage.closestCalls.map(({ least, slack }) => [least?.margin, slack]);
        expect(closest(quick)).toEqual(closest(plain));
        pruned += quick.plan.cells - quick.plan.simulated;
      }
      expect(pruned).toBeGreaterThan(0);
    },
    LONG,
  );
});

describe('a sweep names each variable whose single failure brute force shows to break the procedure', () => {
  test.each([
    ['for good', '', undefined],
    ['for one cycle', `FOR ${CYCLE} SEC`, CYCLE],
  ])(
    '%s',
    async (_, words, duration) => {
      let breaking = 0;
      const missed = [];
      for await (const plant of soundPlants(`MAY FAIL ${LIST} TO ANY ${words};`, 4, 2)) {
        const { prepared, faultFree, files } = plant;
        const breaks = async (name) => {
          const variable = prepared.names.ids.get(name);
          for (let onset = 0; onset <= faultFree.time; onset += CYCLE)
            for (const amount of [0, 1]) {
              const failures = [{ variable, failure: 'stuck', amount, onset, duration }];
              const { verdict } = await runProgram(prepared, { failures, isTest: false });
              if (verdict !== 'go' && verdict !== 'scrub') return true;
            }
          return false;
        };
        const named = new Set((await sweep(plant, true)).cutSets.flatMap(({ sets }) => sets.flat()));
        for (const name of DISCRETES) {
          const isBreaking = await breaks(name);
          breaking += Number(isBreaking);
          if (isBreaking !== named.has(name)) missed.push([name, isBreaking, ...Object.values(files)].join('\n'));
        }
      }
      if (EFFORT > 1) console.log(`${breaking - missed.length} of ${breaking} were named.`);
      expect(missed).toEqual([]);
      expect(breaking).toBeGreaterThan(0);
    },
    LONG,
  );
});
