// SCRAM is an independent tool for probabilistic risk assessment. It must take our Open-PSA files, and get our figures.
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { SaxesParser } from 'saxes';
import { expect, test } from 'vitest';
import { formatOpenPsa } from '../../harness/report/safety/open-psa.ts';
import { bake, BOTH, randomTrees, reviewed, reviewOfSets, tangledPairs } from '../safety/support.ts';
import { goalJson } from '../support/cli.ts';
import { folderOf } from '../support/project.ts';

const EXACT = ['--bdd'];
/** With its default method, SCRAM would fill the memory with the diagram that we gave up on. */
const BOUND = ['--mocus', '--mcub'];

function scram(xml, ...options) {
  const file = join(folderOf({ 'tree.xml': xml }), 'tree.xml');
  const ran = spawnSync('scram', [...options, file], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    timeout: 30_000,
    killSignal: 'SIGKILL',
  });
  if (ran.error?.code === 'ENOENT')
    throw new Error('These tests need scram on the PATH. On Debian: apt-get install scram');
  if (ran.error) throw ran.error;
  return ran;
}

/** Gives SCRAM's cut sets, probability and importances for each top gate. */
function analyse(xml, ...options) {
  const { status, stdout, stderr } = scram(xml, '--cut-off', '0', ...options);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  const gates = {};
  let gate;
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => {
    if (name === 'sum-of-products') gate = gates[attributes.name] = { ...attributes, sets: [], importance: {} };
    else if (name === 'importance') gate = gates[attributes.name];
    else if (name === 'product') gate.sets.push([]);
    else if (name === 'basic-event' && 'MIF' in attributes) gate.importance[attributes.name] = attributes;
    else if (name === 'basic-event') gate.sets.at(-1).push(attributes.name);
  });
  parser.write(stdout).close();
  return gates;
}

const sorted = (sets) => sets.map((set) => set.toSorted().join(' ')).sort();

/** SCRAM prints six digits. It finds an importance by subtracting, which loses those of a very small one. */
function expectNear(ours, theirs, least = 0) {
  expect(Math.abs(ours - Number(theirs)), `${ours} and ${theirs}`).toBeLessThanOrEqual(1e-5 * ours + least);
}

function expectAgreement({ trees, events }, xml, method = EXACT) {
  const gates = analyse(xml, ...method, '--probability', 'true', '--importance', 'true');
  expect(Object.keys(gates).sort()).toEqual(trees.map(({ id }) => id).sort());
  for (const { id, cutSets, probability, importance } of trees) {
    const gate = gates[id];
    expect(sorted(gate.sets)).toEqual(sorted(cutSets.map((set) => set.events.map((event) => events[event].id))));
    expect(probability.exact).toBe(method === EXACT);
    expectNear(probability.value, gate.probability);
    expect(importance).toHaveLength(Object.keys(gate.importance).length);
    for (const { event, sets, measures } of importance) {
      const { occurrence, MIF, CIF, RAW } = gate.importance[events[event].id];
      expect(sets).toBe(Number(occurrence));
      expectNear(measures.birnbaum, MIF, 1e-14);
      expectNear(measures.fussellVesely, CIF, 1e-10);
      expectNear(measures.achievementWorth, RAW);
    }
  }
}

test('random trees, with names that the format does not allow', () => {
  const names = ['E1:PC:A', 'E1.PC.A', 'e1 pc a', '1ST', '-A--B-', 'ПЕЧЬ', 'ТОПКА', 'É', 'hazard-line', 'A&"B"'];
  const property = fc.property(randomTrees(24, 30), (tree) => {
    const review = reviewOfSets(
      tree,
      tree.chances.map((_, event) => names[event % names.length]),
    );
    expectAgreement(review, formatOpenPsa(review));
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test.each([[[[0]]], [[[0, 1]]], [[[0], [1]]]])('the smallest trees: %j', (sets) => {
  const review = reviewOfSets({ sets, chances: [0.25, 1e-9] });
  expectAgreement(review, formatOpenPsa(review));
});

test('the upper bound of a tree that is too tangled for an exact figure', () => {
  const chances = Array.from({ length: 150 }, (_, event) => 1e-4 * (1 + (event % 9)));
  const review = reviewOfSets({ sets: tangledPairs(chances.length, 500), chances });
  const xml = formatOpenPsa(review);
  expectAgreement(review, xml, BOUND);
});

test('a campaign with a rate and an accepted cut set', async () => {
  const { review } = await reviewed(bake(`${BOTH}\nACCEPT <RELAY> FOR [HAZ-HOT] TEXT(A "fuse" & more);`), {
    sweep: true,
  });
  expect(review.trees[0].cutSets).toHaveLength(2);
  expectAgreement(review, formatOpenPsa(review));
});

test('the file that goal campaign writes for a burner with three top events', { timeout: 600_000 }, async () => {
  const folder = folderOf({});
  cpSync(join(import.meta.dirname, 'burner'), folder, { recursive: true });
  const { review } = await goalJson(folder, 'campaign', 'bms.test.goal', '--sweep', '--fault-tree', 'bms.xml');
  expect(review.trees.map(({ id }) => id)).toEqual(['hazard-HAZ-RAW', 'hazard-HAZ-PURGE', 'nogo-line-5']);
  expectAgreement(review, readFileSync(join(folder, 'bms.xml'), 'utf8'));
});

test('where a mode has no probability, SCRAM finds the cut sets and refuses to give a figure', () => {
  const xml = formatOpenPsa(reviewOfSets({ sets: [[0], [1, 2]], chances: [0.1, 0.1, null] }));
  expect(sorted(analyse(xml)['hazard-line-1'].sets)).toEqual(['V0-stuck', 'V1-stuck V2-stuck']);
  expect(scram(xml, '--probability', 'true')).toMatchObject({ status: 1, stderr: expect.stringContaining('V2-stuck') });
});

test.each([
  ['no finding', 'WAIT 1 SEC;', 0],
  ['a fault-free run that fails', 'WAIT 90 SEC;', 1],
])('the file of a campaign with %s is valid', async (_, wait, trees) => {
  const { review } = await reviewed(bake('MAY FAIL <T:A> TO 20;', wait));
  expect(review.trees).toHaveLength(trees);
  expect(scram(formatOpenPsa(review), '--validate')).toMatchObject({ status: 0, stderr: '' });
});
