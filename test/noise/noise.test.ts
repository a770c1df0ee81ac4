import { describe, expect, test } from 'vitest';
import { createProject } from '../../harness/apps/api/project.ts';
import { digestOf } from '../../harness/campaign/pruning/rejoin.ts';
import { MAX_SIGMAS, normalAt, placeOf } from '../../harness/core/noise.ts';
import { OPTIMIZATIONS } from '../../harness/model/optimize/optimizations.ts';
import { runProgram } from '../../harness/run/run.ts';
import { follow, plantFactoryOf, tryOut } from '../reference/runs.ts';
import { prepareGoal, projectOf } from '../support/project.ts';

const MODEL = `DATABANK RIG;
:SYS PROBE(OUT); :CMOD; OUT = 100 + NOISE(2); :SYSEND;
:SYS RIG;
:INIT C P /100/ PSI; :INIT C A /0/; :INIT C B /0/; :INIT C WALK /0/; :INIT C PT /0/ PSI; :INIT C SLOW /0/;
:INIT D PUMP /OFF/; :INIT C LEVEL /0/; :INIT C GAUGE /0/;
:SUBSYS PROBE AS ONE(A); :SUBSYS PROBE AS TWO(B);
:CMOD; CALL INTGRL(WALK, NOISE(1));
:CMOD; CALL INTGRL(LEVEL, LFS(PUMP, 1, 0));
:BMOD; PT = P; GAUGE = LEVEL;
:SYSEND;`;
const rig = projectOf({ 'rig.model': MODEL });

/** The values of a variable every 0.1 s. */
function samples(name, count, { text = '', on = rig, ...options } = {}) {
  const prepared = prepareGoal(on, `${text} WAIT 1 HR;`, options).program;
  const simulation = prepared.start();
  const cycles = Math.round(1e5 / prepared.timebase.cycleMicroseconds);
  return Array.from({ length: count }, (_, index) => {
    simulation.run({ toCycle: index * cycles });
    return simulation.read(prepared.names.ids.get(name));
  });
}

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const sigmaOf = (values, centre = mean(values)) => Math.sqrt(mean(values.map((value) => (value - centre) ** 2)));
const errorsOf = (files) =>
  projectOf(files)
    .check()
    .filter(({ severity }) => severity === 'error')
    .map(({ message }) => message);

test('samples are normal, and independent across time, places and seeds', () => {
  const stream = (seed, name) => Array.from({ length: 50_000 }, (_, sample) => normalAt(seed, placeOf(name), sample));
  const [one, next, reseeded] = [stream(1, 'PT1'), stream(1, 'PT2'), stream(2, 'PT1')];
  expect(Math.abs(mean(one))).toBeLessThan(0.02);
  expect(sigmaOf(one)).toBeCloseTo(1, 1.7);
  expect(mean(one.map((x) => Number(Math.abs(x) > 2)))).toBeCloseTo(0.0455, 2.1);
  expect(one.every((x) => Math.abs(x) < MAX_SIGMAS)).toBe(true);
  for (const other of [next, reseeded, [...one.slice(1), 0]])
    expect(Math.abs(mean(one.map((x, index) => x * other[index])))).toBeLessThan(0.02);
});

describe('NOISE', () => {
  test('has the stated sigma, and each copy has its own', () => {
    const [a, b] = [samples('A', 2000), samples('B', 2000)];
    expect(mean(a)).toBeCloseTo(100, 0.6);
    expect(sigmaOf(a)).toBeCloseTo(2, 0.6);
    expect(sigmaOf(a.map((x, index) => x - b[index]))).toBeCloseTo(2 * Math.SQRT2, 0.5);
  });

  test('depends on the seed, and not on other systems, optimisations or the length of the steps', () => {
    const usual = samples('A', 20);
    const edited = projectOf({ 'rig.model': `${MODEL} :SYS AAA; :INIT C AA /0/; :CMOD; AA = NOISE(1); :SYSEND;` });
    expect(samples('A', 20, { text: 'NOISE SEED 2;' })).not.toEqual(usual);
    for (const options of [{ text: 'NOISE SEED 1;' }, { on: edited }, { without: OPTIMIZATIONS }, { refinement: 4 }])
      expect(samples('A', 20, options)).toEqual(usual);
  });

  test.each([{ refinement: 4 }, { refinement: 4, keepsCycle: true }, { without: OPTIMIZATIONS }])(
    'integrates to the same value with %j',
    (options) => expect(samples('WALK', 50, options).at(-1)).toBeCloseTo(samples('WALK', 50).at(-1), 9),
  );

  test('is the same in one long advance, in short ones, and from a checkpoint', () => {
    const prepared = prepareGoal(rig, 'NOISE SEED 9; FAIL <PT> NOISY 3 PSI; WAIT 1 HR;').program;
    const [long, short, restored] = [prepared.start(), prepared.start(), prepared.start()];
    long.run({ toCycle: 9000 });
    for (let cycle = 0; cycle <= 9000; cycle += 3) {
      short.run({ toCycle: cycle });
      if (cycle === 33) restored.restore(short.checkpoint());
    }
    restored.run({ toCycle: 9000 });
    expect([short.values(), restored.values()]).toEqual([long.values(), long.values()]);
  });

  test('is the same in the reference interpreter, also when a CMOD runs between its samples', () => {
    const model = `DATABANK RANDOM; :SYS S; :INIT C A /0/; :INIT C B /0/; :INIT C WALK /0/; :INIT C FAST /0/;
      :CMOD(0.05); FAST = NOISE(1); :CMOD(0.25); A = FAST + NOISE(2) - NOISE(2);
      :CMOD(0.5); CALL INTGRL(WALK, NOISE(1)); B = NOISE(ABS(WALK)); :SYSEND;`;
    tryOut([model], [{ wait: 60, changes: [] }], (trial) => {
      expect(trial.expected.afterStep.at(-1).seen).not.toContain(0);
      expect(follow(plantFactoryOf(trial.plant)(), trial, { eachChange: true })).toBe(true);
    });
  });

  test.each([
    [':BMOD; X = NOISE(1);', 'A BMOD cannot hold NOISE'],
    [':CMOD; X = NOISE(-1);', 'must be 0 or more'],
    [':CMOD; X = NOISE(1, 2);', 'takes 1 argument'],
  ])('%s is refused', (segment, message) =>
    expect(errorsOf({ 'a.model': `DATABANK A; :SYS A; :INIT C X /0/; ${segment} :SYSEND;` })).toEqual([
      expect.stringContaining(message),
    ]),
  );

  test.each([
    ['NOISY_SENSOR AS S(P, X, 0, 200, 0.2, 3)', 'X', 3],
    ['NOISY_TRIPLEX AS S(P, 0, 200, 3)', 'S:B', 3],
    // The median of three has 0.67 of their sigma.
    ['NOISY_TRIPLEX AS S(P, 0, 200, 3)', 'S:VOTED', 2.01],
  ])('%s gives %s a sigma of %s', (copy, name, sigma) => {
    const on = projectOf({ 'a.model': `DATABANK A; :SYS A; :INIT C P /50/; :INIT C X /0/; :SUBSYS ${copy}; :SYSEND;` });
    expect(sigmaOf(samples(name, 2000, { on }), 50)).toBeCloseTo(sigma, 0.5);
  });
});

test('two runs that differ only in the noise to come have different fingerprints', () => {
  const quiet = projectOf({
    'a.model': 'DATABANK A; :SYS A; :INIT C X /0/; :INIT D GO /OFF/; :CMOD; X = LFS(GO, NOISE(1), 0); :SYSEND;',
  });
  const { program } = prepareGoal(quiet, 'WAIT 1 HR;');
  const [one, again, other] = [1, 1, 2].map((noiseSeed) => {
    const simulation = program.start({ noiseSeed });
    simulation.run({ toCycle: 5 });
    return digestOf(simulation.fingerprint(new Set()));
  });
  expect([again === one, other === one]).toEqual([true, false]);
});

describe('FAIL', () => {
  test('NOISY adds noise in the unit that it names, which shorter steps leave as it is', () => {
    const text = 'FAIL <PT> NOISY 1 BAR;';
    const values = samples('PT', 2000, { text });
    expect(sigmaOf(values, 100)).toBeCloseTo(14.5, -0.2);
    expect(samples('PT', 20, { text, refinement: 4 })).toEqual(values.slice(0, 20));
  });

  test.each([
    ['TO 9 INTERMITTENT 0.4 SEC', [9, 9, 0.2, 0.3, 9, 9, 0.6, 0.7]],
    ['INTERMITTENT 0.4 SEC AT 0.1 SEC', [0, 0, 0, 0.3, 0.4, 0.4, 0.4, 0.7]],
    ['BY 1 INTERMITTENT 0.2 SEC FOR 0.45 SEC', [1, 0.1, 1.2, 0.3, 1.4, 0.5, 0.6, 0.7]],
  ])('%s', (how, expected) =>
    expect(samples('GAUGE', 8, { text: `TURN ON <PUMP>; FAIL <GAUGE> ${how};` })).toEqual(
      expected.map((value) => expect.closeTo(value, 9)),
    ),
  );

  test('a RESET in the sound half ends an intermittent failure', () => {
    const text = 'FAIL <GAUGE> TO 9 INTERMITTENT 0.4 SEC; WAIT 0.3 SEC; RESET ALL;';
    expect(samples('GAUGE', 6, { text })).toEqual([9, 9, 0, 0, 0, 0]);
  });

  test('the API has both', () => {
    const plant = createProject({ 'rig.model': MODEL }).simulate();
    plant.fail('PT', { noisy: 2 });
    plant.fail('PUMP', { to: true, intermittent: 2 });
    plant.advance(10);
    expect(plant.read('PT')).not.toBe(100);
    expect(plant.read('LEVEL')).toBeCloseTo(5, 6);
  });

  test.each([
    ['FAIL <PUMP> NOISY 1;', 'cannot have noise: it is discrete'],
    ['FAIL <PT> NOISY -1 PSI;', 'cannot be negative'],
    ['FAIL <PT> INTERMITTENT 0 SEC;', 'must be above 0'],
    ['FAIL <PT> INTERMITTENT 2;', 'unit'],
  ])('%s is refused', (text, message) =>
    expect(errorsOf({ 'rig.model': MODEL, 'a.goal': text })).toEqual([expect.stringContaining(message)]),
  );
});

describe('the aftermath', () => {
  const verdictOf = async (segments, text) => {
    const on = projectOf({
      'a.model': `DATABANK A; :SYS A; :INIT C X /0/; :INIT C Y /0/; :INIT D GO /OFF/; ${segments} :SYSEND;`,
    });
    return runProgram(prepareGoal(on, text).program);
  };

  test.each([1, 2, 3, 4])('follows a drift that noise hides, with the seed %i', async (seed) => {
    const segments = ':CMOD(1); CALL INTGRL(X, 0.002 + NOISE(0.02)); :BMOD; Y = LFS(X .GT. 30, 1, 0);';
    expect(await verdictOf(segments, `NOISE SEED ${seed}; ALWAYS <Y> < 1;`)).toMatchObject({ verdict: 'hazard' });
  });

  test('is not drawn out by steady noise', async () => {
    const { verdict, aftermath } = await verdictOf(':CMOD; X = NOISE(1);', 'ALWAYS <X> < 1000;');
    expect([verdict, aftermath.length]).toEqual(['go', 600]);
  });

  test('waits for an intermittent failure to come back', async () => {
    const text = 'FAIL <GO> TO ON INTERMITTENT 1 HR; WAIT 31 MIN; ALWAYS <Y> < 1;';
    expect(await verdictOf(':BMOD; Y = LFS(GO, 1, 0);', text)).toMatchObject({ verdict: 'hazard', time: 3600 });
  });
});
