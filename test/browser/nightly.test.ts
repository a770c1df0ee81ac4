// The real pages of a green night and of a red one, opened from disk.
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { HOSTILE, STAND } from '../nightly/support.ts';
import { goal } from '../support/cli.ts';
import { launch, watchedPage } from './support.ts';

const folder = mkdtempSync(join(tmpdir(), 'goal night #'));
const CONSOLES = 'name,type,console\nGAUGE_B,C,Backup\nGAUGE_A,C,Propellants\n';
let browser;

async function night(name, files, status) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  expect(await goal(folder, 'nightly', '--runs', '40')).toMatchObject({ status });
  renameSync(join(folder, 'reports/latest'), join(folder, 'reports', name));
}

beforeAll(async () => {
  await night('green', STAND, 0);
  await night('red', { ...HOSTILE.files, 'models/stand.csv': CONSOLES }, 1);
  browser = await launch();
});

afterAll(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true, force: true });
});

/** Whatever the test does, the page must call no host, have no error, and run none of the users' text. */
async function open(name) {
  const { page, requests, errors } = await watchedPage(browser);
  await page.goto(pathToFileURL(join(folder, 'reports', name, 'index.html')).href);
  onTestFinished(async () => {
    expect(requests.filter((url) => !/^(file|data|blob):/.test(url))).toEqual([]);
    expect(errors).toEqual([]);
    expect(await page.title()).not.toMatch(/^ran$/i);
    expect(await page.locator('img[src=x i]').count()).toBe(0);
    await page.close();
  });
  return page;
}

const isOnFirstScreen = (page, selector) =>
  page
    .locator(selector)
    .first()
    .evaluate((each) => each.getBoundingClientRect().bottom < innerHeight);
const fitsItsWidth = (page) =>
  page.evaluate(() =>
    [document.documentElement, ...document.querySelectorAll('.scroll')].every(
      (each) => each.scrollWidth <= each.clientWidth,
    ),
  );

test('a green night says GO, what is accepted, and the poll, on its first screen', async () => {
  const page = await open('green');
  expect(await page.textContent('h1')).toBe('GO');
  expect(await page.textContent('#risks')).toContain('The gauges share no part');
  expect(await page.locator('.tile strong').allTextContents()).toEqual(['GO', 'GO', 'GO']);
  expect(await isOnFirstScreen(page, '#poll')).toBe(true);
  expect(await page.locator('.map .cell.hazard').count()).toBeGreaterThan(0);
  expect(await fitsItsWidth(page)).toBe(true);
});

test('a red night says why and what changed, keeps text as text, and prints', async () => {
  const page = await open('red');
  expect(await page.textContent('h1')).toBe('NO-GO');
  expect([await isOnFirstScreen(page, '.reasons li'), await isOnFirstScreen(page, '.changes li')]).toEqual([
    true,
    true,
  ]);
  expect(await page.textContent('#changes')).toContain('GO has become NO-GO');
  for (const part of ['.kicker', '#reasons', '#risks', '#requirements'])
    expect(await page.textContent(part)).toContain(HOSTILE.text);
  expect(await page.locator('script, b').count()).toBe(0);

  await page.click('.tile.bad');
  expect(await page.textContent(':target')).toBe('HAZ-1');
  await page.emulateMedia({ media: 'print' });
  await page.setViewportSize({ width: 688, height: 1000 });
  expect(await fitsItsWidth(page)).toBe(true);
});

test('the fault trees and the FMEA fit a phone, and their files are there', async () => {
  const page = await open('green');
  await page.setViewportSize({ width: 390, height: 800 });
  expect(await page.textContent('#trees svg')).toContain('Accepted: The gauges share no part');
  const overflowing = await page
    .locator('.review, .review .scroll, .review svg text')
    .evaluateAll((all) =>
      all
        .filter(
          (each) =>
            each.getBoundingClientRect().right > innerWidth ||
            (each.matches('div') && each.scrollWidth > each.clientWidth),
        )
        .map((each) => each.textContent),
    );
  expect(overflowing).toEqual([]);
  await page.click('#trees a:text("drawing")');
  await page.getByText('Fault trees of FILL SURVIVES TWO FAULTS').waitFor();
});

test('at 390 and 768 px nothing overflows, and the map has whole names and times', async () => {
  const page = await open('red');
  for (const width of [390, 768]) {
    await page.setViewportSize({ width, height: 800 });
    expect(await fitsItsWidth(page)).toBe(true);
    const cut = await page
      .locator('.map td:first-child, .axis span')
      .evaluateAll((all) => all.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.textContent));
    expect(cut).toEqual([]);
  }
  expect(await page.locator('.group > summary strong').allTextContents()).toEqual(['PROPELLANTS', 'BACKUP']);
});

test('a printed GO lists its tests and hashes, and has lines to sign, which a NO-GO has not', async () => {
  const page = await open('green');
  const { certified } = JSON.parse(readFileSync(join(folder, 'reports/green/readiness.json'), 'utf8'));
  expect(await page.innerText('body')).not.toContain('Test director');
  await page.emulateMedia({ media: 'print' });
  expect(await page.innerText('#tests')).toMatch(/passed\s+IT FILLS/);
  const printed = await page.innerText('#certified');
  for (const [file, hash] of Object.entries(certified.sources)) expect(printed).toContain(`${hash} ${file}`);
  expect(await page.innerText('#signatures')).toMatch(/SAFETY\s+PROPELLANTS\s+Test director/);
  expect(await (await open('red')).locator('#signatures').count()).toBe(0);
});

test("a finding's page in Allure has its own steps, plot, cause and replay, and a history", async () => {
  const page = await open('red');
  await page.click('#reasons a:text("FILL SURVIVES TWO FAULTS")');
  const stepOf = (text) => page.getByTestId('test-result-step').filter({ hasText: text });
  const finding = stepOf(/Finding 1: HAZARD at [\d.]+ s, with FAIL <GAUGE_A>/).first();
  await finding.getByText('ALWAYS <LEVEL> < 58 GAL').first().waitFor();
  expect(await page.textContent('body')).toContain('The fault-free run: GO at 25 s');
  expect(await finding.textContent()).not.toContain('to spare');

  await page.getByText('Finding 1: Why?').click();
  await page
    .getByText(/LEVEL rose to 58/)
    .last()
    .waitFor();
  await page.getByText('Finding 1: What decided it').click();
  const plot = finding.locator('img[src^="blob:"], img[src^="data:"]').last();
  await expect.poll(() => plot.evaluate((image) => image.naturalWidth), { timeout: 20_000 }).toBeGreaterThan(500);

  const replay = page.getByTestId('test-result-attachment-header').filter({ hasText: '.test.goal' }).first();
  const [download] = await Promise.all([page.waitForEvent('download'), replay.locator('button').last().click()]);
  expect(download.suggestedFilename()).toBe('fill-survives-two-faults-with-gauge-a-failed.test.goal');
  expect(readFileSync(await download.path(), 'utf8')).toContain('FAIL <GAUGE_A>');

  await page.getByTestId('test-result-tab-history').click();
  await page.getByTestId('test-result-history-item').first().waitFor();
});

test('a replay is saved from the readiness page as a test file', async () => {
  const page = await open('red');
  await page.click('#findings summary');
  const [download] = await Promise.all([page.waitForEvent('download'), page.click('#findings a[download]')]);
  expect(download.suggestedFilename()).toMatch(/-failed\.test\.goal$/);
  expect(readFileSync(await download.path(), 'utf8')).toBe(await page.textContent('#findings pre'));
});

test.each([
  ['green', 'Wall time of the tests'],
  ['red', 'Status by night'],
])("no graph of the %s night's Allure is empty", async (name, title) => {
  const page = await open(name);
  await page.goto(`${new URL('allure/index.html', page.url())}#/charts`);
  await page.getByText(title).waitFor();
  expect(await page.innerText('body')).not.toMatch(/No results|No history/);
});

test("users' text stays text in Allure", async () => {
  const page = await open('red');
  await page.click('#reasons a:has-text("=1+1")');
  await page.getByText(`PRINT TEXT(${HOSTILE.text})`).first().waitFor();
  expect(await page.textContent('body')).toContain(HOSTILE.name);
  expect(await page.textContent('body')).toContain(HOSTILE.text);
});
