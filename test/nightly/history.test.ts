import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { extendHistory, NO_HISTORY, readHistory } from '../../harness/apps/nightly/history.ts';
import { Workspace } from '../../harness/apps/nightly/workspace.ts';
import { standingOf } from '../../harness/analysis/readiness/past-nights.ts';
import { folderOf } from '../support/project.ts';
import { codesOf, edited, findingsOf, nextNight, ONE_GAUGE, readinessOf, STAND } from './support.ts';

let [green, red] = [];
beforeAll(async () => void ([green, red] = [await readinessOf(STAND), await readinessOf(ONE_GAUGE)]));

const FAULTS = 'procedures/faults.test.goal';

test("an earlier night's passes count for nothing", async () => {
  const night = await nextNight(green, STAND, (evidence) => ({ ...evidence, reports: [] }));
  expect(codesOf(night)).toEqual(['no-result', 'no-result', 'requirement-unchecked', 'requirement-unchecked']);
  expect(night.requirements[0].lastTripped).toBe(green.certified.started);
});

test('a margin has a trend, and a removed test is news', async () => {
  const { [FAULTS]: _, ...files } = edited(STAND, 'procedures/fill.goal', /50 GAL/g, '54 GAL');
  const { margins, changes } = await nextNight(green, files);
  const { margin, trend } = margins.find(({ condition, accepted }) => !accepted && condition === '<LEVEL> < 58 GAL');
  expect(trend[0] - margin).toBeCloseTo(4);
  expect(changes.filter(({ tone }) => tone === 'worse').map(({ what }) => what)).toEqual([
    '1 test removed',
    '1 margin thinner',
  ]);
});

describe('the file', () => {
  // Never regenerate this fixture: every later release must open it.
  test('of version 1 is opened', async () => {
    const { history, unusable } = readHistory(join(import.meta.dirname, 'history-v1.json'));
    expect(unusable).toBeUndefined();
    const night = await nextNight(history, ONE_GAUGE);
    expect(night.nights.map(({ decision }) => decision)).toEqual(['GO', 'NO-GO']);
    expect(findingsOf(night)).toContain('GAUGE_A known');
    expect(night.margins.find(({ tags, accepted }) => !accepted && tags.includes('HAZ-1')).trend).toEqual([
      expect.any(Number),
      expect.any(Number),
    ]);
  });

  test.each([
    ['', 'damaged'],
    ['null', 'damaged'],
    ['{"version":1,"nights":[{}]}', 'damaged'],
    ['{"version":2}', 'newer'],
  ])('%j is %s', (text, unusable) => {
    expect(readHistory(join(folderOf({ 'h.json': text }), 'h.json'))).toEqual({ history: NO_HISTORY, unusable });
  });

  test.each([
    [{ nights: 5, bytes: 1e6 }, 5, 5, 1],
    [{ nights: 5, bytes: 30_000 }, 5, 2, 1],
    [{ nights: 5, bytes: 1500 }, 0, 0, 1],
  ])('keeps within %j', (bounds, nights, trends, findings) => {
    let history = NO_HISTORY;
    for (let night = 0; night < 20; night++)
      history = extendHistory(history, { readiness: red, allure: 'x'.repeat(10_000) }, bounds);
    expect(JSON.stringify(history).length).toBeLessThanOrEqual(bounds.bytes);
    expect([
      history.nights.length,
      history.nights.filter(({ allure }) => allure).length,
      history.standing.findings.length,
    ]).toEqual([nights, trends, findings]);
  });
});

test('an open finding is kept, however little room there is', () => {
  const { standing } = extendHistory(NO_HISTORY, { readiness: red, allure: undefined }, { nights: 5, bytes: 10 });
  expect(standing.findings).toHaveLength(1);
});

test.each([
  ['gone', 'the last report', () => ({ 'report.json': JSON.stringify(red) })],
  ['damaged', 'the last report', () => ({ 'report.json': JSON.stringify(red), 'h.json': '{"vers' })],
  ['damaged', 'what is left of it', () => ({ 'h.json': JSON.stringify({ nights: 1, standing: standingOf(red) }) })],
])('a history that is %s takes its open findings from %s', (unusable, _, files) => {
  const folder = folderOf(files());
  const read = readHistory(join(folder, 'h.json'), join(folder, 'report.json'));
  expect([read.unusable, read.history.standing.findings]).toEqual([unusable, standingOf(red).findings]);
});

test('an older history gets the open findings of the last report, and a later one does not', () => {
  const at = (night, day) => ({
    ...night,
    certified: { ...night.certified, started: `2030-01-0${day}T03:00:00.000Z` },
  });
  const read = (...nights) => {
    const history = nights.reduce(
      (before, readiness) => extendHistory(before, { readiness }, { nights: 5, bytes: 1e6 }),
      NO_HISTORY,
    );
    const folder = folderOf({ 'h.json': JSON.stringify(history), 'report.json': JSON.stringify(at(red, 2)) });
    return readHistory(join(folder, 'h.json'), join(folder, 'report.json'));
  };
  const clean = { ...green, findings: [] };
  expect(read(at(clean, 1))).toMatchObject({
    unusable: 'stale',
    history: { standing: { findings: standingOf(red).findings } },
  });
  expect(read(at(red, 2), at(clean, 3)).history.standing.findings).toEqual([]);
});

test('a night that died between its two renames gives the last report back', () => {
  const reports = folderOf({ 'latest/index.html': 'last' });
  const dead = join(reports, `.night-${spawnSync(process.execPath, ['--version']).pid}-x`);
  mkdirSync(dead);
  renameSync(join(reports, 'latest'), join(dead, 'previous'));
  const running = new Workspace(reports);
  new Workspace(reports).close();
  expect(existsSync(running.folder)).toBe(true);
  running.close();
  expect(readdirSync(reports)).toEqual(['latest']);
  expect(readFileSync(join(reports, 'latest/index.html'), 'utf8')).toBe('last');
});
