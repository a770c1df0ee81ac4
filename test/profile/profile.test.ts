import { readFileSync, writeFileSync } from 'node:fs';
import { asOneSection } from '../../harness/model/check/wired.ts';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { compilePlant } from '../../harness/model/compile.ts';
import { HEADER } from '../../harness/model/codegen/memory.ts';
import { timebaseOf } from '../../harness/core/time.ts';
import { Instance } from '../../harness/plant/wasm/instance.ts';
import { WasmPlant } from '../../harness/plant/wasm/wasm-plant.ts';
import { compareProfiles } from '../../harness/analysis/profile/compare.ts';
import { riseOfMean, shareOf } from '../../harness/analysis/profile/statistics.ts';
import { goal, goalJson } from '../support/cli.ts';
import { folderOf, projectOf } from '../support/project.ts';

const heavy = Array.from({ length: 60 }, (_, i) => `EXP(SIN(PHASE + ${i}))`).join(' + ');
const files = {
  'rig.model': `DATABANK RIG;
:SYS CLOCKWORK;
:INIT C PHASE /0/; :INIT C LAG /0/; :INIT D PULSE /OFF/;
:CMOD TURN(0.1); CALL INTGRL(PHASE, 1);
:CMOD SETTLE(0.1); CALL INTGRL(LAG, 1, HI=1);
:DMOD BLINK; PULSE(10, 10) = -PULSE;
:SYSEND;
:SYS OPTICS;
:INIT C GLARE /0/; :INIT C HALF /0/;
:BMOD SHINE;
HALF = PHASE / 2;
GLARE = ${heavy};
:SYSEND;`,
  'case.goal': 'BEGIN PROGRAM (A & "B"); WAIT 100 SEC; END PROGRAM;',
};

/** A thread that is stalled outside the hot spot is sampled there all the while, which can spoil so short a profile. */
const SAMPLED = { retry: 2 };

describe('goal profile', () => {
  test('finds a planted hot spot, and counts runs and wake-ups exactly', SAMPLED, async () => {
    const profile = await goalJson(folderOf(files), 'profile', 'case.goal', '--seconds', '0.4');
    expect(profile).toMatchObject({ status: 0, version: 1, verdict: 'go', time: 100 });
    expect(profile.systems[0].name).toBe('OPTICS');
    expect(profile.lines[0]).toMatchObject({ file: 'rig.model', line: 12 });
    expect(profile.lines[0].low).toBeGreaterThan(0.5);
    expect(profile.segments[0]).toMatchObject({
      name: 'BMOD SHINE',
      runs: 1001,
      wakeUps: 1000,
      wokenBy: [{ variable: 'PHASE', changes: 1000 }],
      hint: expect.stringContaining('PHASE'),
    });
    expect(profile.segments.filter(({ neverSleeps }) => neverSleeps)).toMatchObject([
      { name: 'CMOD TURN', runs: 1001, wakeUps: 0, hint: expect.stringMatching(/PHASE.*DELTA.*T longer than 0.1 s/) },
    ]);
  });

  test('prints its tables, writes its files, and compares with a saved profile', SAMPLED, async () => {
    const folder = folderOf(files);
    const outputs = ['--save', 'p.json', '--flame', 'f.svg', '--cpuprofile', 'p.cpuprofile'];
    const { stdout } = await goal(folder, 'profile', 'case.goal', '--seconds', '0.2', ...outputs);
    expect(stdout).toMatch(/% +[\d.]+ to [\d.]+ +█{16} +OPTICS BMOD SHINE +1,001 +1,000 +PHASE ×1,000/);
    const read = (file) => readFileSync(join(folder, file), 'utf8');
    expect(read('f.svg')).toContain('A &amp; &quot;B&quot;');

    const saved = JSON.parse(read('p.json'));
    const { nodes, samples, timeDeltas } = JSON.parse(read('p.cpuprofile'));
    expect([samples.length, timeDeltas.length]).toEqual([saved.samples, saved.samples]);
    const hottest = nodes.toSorted((left, right) => right.hitCount - left.hitCount)[0];
    expect(hottest.callFrame).toMatchObject({ url: 'rig.model', lineNumber: 11 });

    writeFileSync(join(folder, 'p.json'), JSON.stringify({ ...saved, rounds: saved.rounds.map(() => 1000) }));
    const again = await goal(folder, 'profile', 'case.goal', '--seconds', '0.05', '--compare', 'p.json');
    expect(again.stdout).toContain('Significantly faster');
  });

  test('refuses a file that is no profile', async () => {
    const { status, stderr } = await goal(folderOf(files), 'profile', 'case.goal', '--compare', 'rig.model');
    expect([status, stderr]).toEqual([2, expect.stringContaining('rig.model is not a profile')]);
  });

  test('leaves no probe in an ordinary plant', () => {
    const plant = projectOf(files).plant().checked();
    const probeAfterRun = (profiling) => {
      const instance = new Instance(compilePlant(asOneSection(plant), { timebase: timebaseOf(0.05), profiling }));
      new WasmPlant(instance, plant).advance(100);
      return instance.memory.integer(HEADER.probe);
    };
    expect([probeAfterRun(false), probeAfterRun(true)]).toEqual([0, -1]);
  });
});

describe('statistics', () => {
  test("Wilson's interval has its textbook values", () => {
    expect(shareOf(10, 100)).toMatchObject({ low: expect.closeTo(0.0552, 4), high: expect.closeTo(0.1744, 4) });
    expect(shareOf(0, 20)).toMatchObject({ low: expect.closeTo(0, 9), high: expect.closeTo(0.1611, 4) });
  });

  test("Welch's interval takes its width from Student's t", () => {
    // Each mean has a variance of 0.5, so the standard error is 1, on 8 degrees of freedom.
    const { rise, high } = riseOfMean([1, 2, 3, 4, 5], [11, 12, 13, 14, 15]);
    expect([rise, high]).toEqual([10, expect.closeTo(12.306, 3)]);
  });

  test.each([
    ['noise', [1, 1.4, 0.8, 1.2], [1.1, 0.9, 1.5, 1.3], false],
    ['a steady drift of 2%', [1, 1, 1], [1.02, 1.02, 1.02], false],
    ['a real change', [1, 1.05, 0.95], [0.5, 0.55, 0.52], true],
  ])('a comparison tells %s', (_, before, after, significant) => {
    const profileOf = (rounds) => ({ rounds, systems: [{ name: 'S', rounds: rounds.map(() => 0.9) }] });
    const comparison = compareProfiles(profileOf(before), profileOf(after));
    expect([comparison.significant, comparison.systems.length]).toEqual([significant, Number(significant)]);
  });
});
