import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderOf } from '../support/project.ts';
import { enter, eventually, openConsole, startServer, stateOf, textOf, tile, useBrowser } from './console-support.ts';

useBrowser();

const MARKUP = '<script>window.ran = 1</script><img src=x onerror=window.ran=1>';
/** Chromium reports what its policy blocks even in a document that is only parsed, and in its own page of XML errors. */
const PARSING = /inline (style|event handler) violates/;
const TANK = {
  'tank.model': `DATABANK TANK; :SYS TANK;
    :CMOD FILLING(0.05); CALL INTGRL(WATER, LFS(INLET, RATE, 0));
    :BMOD GAUGE; LEVEL = WATER; :SYSEND;`,
  'tank.csv': `name,type,unit,states,initial,low,high,alarm low,alarm high,role,console,description
INLET,D,,OPEN/CLOSED,,,,,,command,FEED,Inlet valve
RATE,C,,,1,0,10,,,command,FEED,Gallons a second
WATER,C,GAL,,0,0,100,,,physical,STORE,
LEVEL,C,GAL,,,0,100,0,80,sensor,STORE,${MARKUP}`,
  'fill.goal': `START COUNTDOWN AT T-9:00;
PRINT TEXT(${MARKUP});
WAIT 10 SEC;
OPEN <INLET>;
WAIT 25 SEC;
CLOSE <INLET>;
WAIT 1 HRS;`,
};
const serveTank = (more = {}) => startServer(folderOf({ ...TANK, ...more }), ['--load', 'fill.goal']);

test('a databank alone gives panels that work from the keyboard, and its text stays text', async () => {
  const server = await serveTank();
  const [instructor, crew] = await Promise.all([openConsole(server, 'instructor'), openConsole(server, 'crew')]);
  const press = async (...keys) => {
    for (const key of keys) await crew.keyboard.press(key);
  };
  await Promise.all([stateOf(instructor).toBe('STOPPED'), stateOf(crew).toBe('STOPPED')]);
  expect(crew.url()).toBe(server.url);
  expect(await crew.getByRole('region', { name: 'Drawing' }).count()).toBe(0);

  await press('h');
  await Promise.all([stateOf(instructor).toBe('HOLDING'), stateOf(crew).toBe('HOLDING')]);
  await press('r');
  await stateOf(instructor).toBe('STOPPED');

  await textOf(tile(crew, 'INLET')).toContain('CLOSED');
  await press('1', 'Tab', 'Space');
  await eventually(() => instructor.getByRole('switch', { name: 'INLET' }).isChecked()).toBe(true);
  await press('ArrowDown', '7', 'Enter', 'Escape');
  await textOf(tile(instructor, 'RATE')).toContain('7.00');

  await enter(instructor, ':', 'FAIL <LEVEL> TO 95 GAL');
  await crew.getByRole('tab', { name: 'STORE, 1 out of limits' }).waitFor();
  await press('a');
  await textOf(tile(crew, 'LEVEL')).toContain('HIGH 95.0 GAL');
  expect(await tile(crew, 'LEVEL').innerText()).not.toContain('Failed');
  await instructor.keyboard.press('2');
  await textOf(tile(instructor, 'LEVEL')).toContain('Failed: truly 0.0 GAL');

  await textOf(tile(crew, 'LEVEL')).toContain(MARKUP);
  await textOf(crew.getByRole('log')).toContain(MARKUP);
  expect(await crew.locator('body :is(script, img)').count()).toBe(0);

  await instructor.getByRole('button', { name: 'Reset LEVEL' }).press('Enter');
  await crew.getByRole('tab', { name: 'STORE, 1 to acknowledge' }).waitFor();
  await press('x');
  await crew.getByRole('tab', { name: 'STORE, in limits' }).waitFor();

  await instructor.getByRole('button', { name: 'Fail LEVEL' }).press('Enter');
  await instructor.getByLabel('Declared failure mode').selectOption('dropout: stuck at 0 GAL for 0.1 to 2 s');
  expect(await instructor.getByLabel('Amount').inputValue()).toBe('0');
  expect(await instructor.getByLabel('How long it lasts').inputValue()).toBe('2');
  await instructor.getByLabel('How long it lasts').fill('5 s');
  await instructor.getByLabel('Kind of failure').selectOption('biased by');
  await instructor.getByLabel('Amount').fill('-3');
  await instructor.keyboard.press('Enter');
  await textOf(tile(crew, 'LEVEL')).toContain('LOW -3.0 GAL');
  await textOf(instructor.getByRole('log')).toContain('FAIL <LEVEL> BY -3 FOR 5 SEC');
  await instructor.keyboard.press('Escape');
  await enter(instructor, ':', 'OPEN <INLAT>');
  await textOf(instructor.locator('#notice')).toMatch(/INLAT.*INLET/);

  await press('?');
  await textOf(crew.getByRole('dialog')).toContain('Hold the count');
  expect(await crew.getByRole('dialog').innerText()).not.toContain('checkpoint');
  await press('Escape');
  await eventually(() => crew.getByRole('dialog').count()).toBe(0);
});

test('the author sets a breakpoint, steps, and sees what changed', async () => {
  const page = await openConsole(await serveTank(), 'instructor');
  await stateOf(page).toBe('STOPPED');
  await page.keyboard.press('u');
  await textOf(page.locator('.code.occupied')).toContain('WAIT 10 SEC;');
  await textOf(page.getByLabel('Source lines')).toContain(MARKUP);
  for (const key of ['b', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
  await textOf(page.locator('.code.breakpoint')).toContain('OPEN <INLET>;');
  await enter(page, 'g', '1:00');
  await textOf(page.locator('.code.paused')).toContain('OPEN <INLET>;');
  await textOf(page.getByLabel('Running tasks')).toContain('fill.goal:4');

  const changed = () => eventually(() => page.locator('.changed .name').allInnerTexts());
  await page.keyboard.press('n');
  await textOf(page.locator('.code.paused')).toContain('WAIT 25 SEC;');
  await changed().toEqual(['INLET']);
  await page.keyboard.press('.');
  await eventually(() => page.locator('.code.paused').count()).toBe(0);
  await page.keyboard.press('.');
  await changed().toEqual(['LEVEL', 'WATER']);
});

test('the author stops at the first line, reads the locals, and reloads an edit in place', async () => {
  const cure = `BEGIN PROGRAM (CURE); DECLARE STATE (WAS);
    READ <INLET> AND SAVE AS (WAS);
    OPEN <INLET>;
    APPLY 2 TO <RATE>;
    PERFORM PROGRAM (SOAK) WITH 5 SEC;
    END PROGRAM;
    BEGIN SUBROUTINE (SOAK) WITH (TIME); WAIT (TIME); END SUBROUTINE;`;
  const root = folderOf({ ...TANK, 'cure.goal': cure });
  const edit = (text, file = 'cure.goal') => writeFileSync(join(root, file), text);
  const server = await startServer(root, []);
  const page = await openConsole(server, 'instructor');
  await page.getByLabel('Program or plant').selectOption('CURE (cure.goal)');
  await page.getByRole('button', { name: 'Load', exact: true }).dblclick();
  await page.getByRole('button', { name: 'Author' }).click();
  await textOf(page.getByLabel('Callers and locals')).toMatch(/\(TIME\)\s+5 SEC\s+Locals of CURE\s+\(WAS\)\s+CLOSED/i);

  const paused = () => textOf(page.locator('.code.paused'));
  await page.locator('.code', { hasText: 'READ <INLET>' }).click();
  await page.locator('.code.breakpoint').waitFor();
  await page.keyboard.press('p');
  await paused().toContain('READ <INLET>');
  for (const [next, changed] of [
    ['OPEN <INLET>', []],
    ['APPLY 2', ['INLET']],
    ['PERFORM', ['RATE']],
  ]) {
    await page.keyboard.press('n');
    await paused().toContain(next);
    await eventually(() => page.locator('.changed .name').allInnerTexts()).toEqual(changed);
  }

  edit(cure.replace('BEGIN PROGRAM', 'BEGIN PROGRM'));
  await page.keyboard.press('e');
  await textOf(page.locator('.errors')).toMatch(/still the old run.\ncure.goal:1: .*PROGRM/);
  await page.getByRole('button', { name: 'Simulations' }).click();
  await textOf(page.locator('.errors')).toMatch(/^cure.goal:1: .*PROGRM/);
  edit(`$ Mended. $\n${cure}`);
  edit('WAIT 1 SEC;', 'new.goal');
  await eventually(() => page.getByRole('option').allInnerTexts()).toContain('NEW (new.goal)');
  await page.locator('.errors').waitFor({ state: 'hidden' });
  await page.getByLabel('Program or plant').selectOption('CURE (cure.goal)');
  await page.getByRole('button', { name: 'Reload' }).click();
  await textOf(page.locator('.code.paused.breakpoint')).toMatch(/^3\s.*READ <INLET>/s);

  edit(`$ Mended twice. $\n\n${cure}`);
  await page.keyboard.press('e');
  await textOf(page.locator('.code.paused.breakpoint')).toMatch(/^4\s.*READ <INLET>/s);
  await page.getByRole('button', { name: 'Simulations' }).click();
  expect(await page.getByRole('listitem').count()).toBe(1);
});

test("the manual's drawing moves; what is active in a drawing, or physical, is left out", async () => {
  const manual = readFileSync(new URL('../../docs/console.md', import.meta.url), 'utf8');
  // The addresses are the server's own, so a request for one would be a 404 among the page's errors.
  const extras = `<script>window.ran = 1</script><style>body { display: none }</style><image href="/stray.png"/>
    <foreignObject><p xmlns="http://www.w3.org/1999/xhtml">html</p></foreignObject>
    <a href="javascript:window.ran=1"><rect id="page" class="lost" onclick="window.ran=1" fill="url(/stray.svg#a)" style="stroke: red; position: fixed"/></a>
    <use href="/stray.svg#a"/><g id="loop"><use href="#loop"/></g><set attributeName="href" to="/stray"/>
    <text data-var="WATER" data-text=""/><text data-var="LEVLE" data-text=""/></svg>`;
  const server = await serveTank({ 'tank.svg': manual.split('```svg\n')[1].split('</svg>')[0] + extras });
  const [instructor, crew] = await Promise.all(
    ['instructor', 'crew'].map((role) => openConsole(server, role, PARSING)),
  );
  await textOf(instructor.getByRole('region', { name: 'Drawing' })).toContain('does not have: LEVLE');
  await enter(instructor, 'g', '1:00');
  const drawing = crew.getByRole('img', { name: 'The day tank' });
  await eventually(() => drawing.locator('text').allTextContents()).toEqual(['25.0 GAL']);
  await eventually(() => instructor.locator('svg text').allTextContents()).toEqual(['25.0 GAL', '25.0 GAL']);
  const markup = await drawing.innerHTML();
  expect(markup).toMatch(/inset\(75% /);
  expect(markup).toContain('rotate(-45deg)');
  expect(markup).toContain('<g><rect id="drawing-page" stroke="red"></rect></g>');
  expect(markup).not.toMatch(/script|stray|href|foreignObject|<style|<set|WATER/);
  expect(await crew.evaluate('window.ran')).toBeUndefined();
  await textOf(crew.getByRole('region', { name: 'Strip charts' })).toMatch(/LEVEL\s+25.0 GAL/);
});

test('a plant of 30,000 variables with no databank, and a broken drawing, is loaded from the page', async () => {
  const inits = Array.from({ length: 30_000 }, (_, n) => `:INIT C X${n} /${n}/;`).join('\n');
  const model = `DATABANK BIG; :SYS BIG;\n${inits}\n:CMOD RISE(0.05); CALL INTGRL(X29999, 20); :SYSEND;`;
  const page = await openConsole(
    await startServer(folderOf({ 'big.model': model, 'big.svg': '<svg' }), []),
    'instructor',
    PARSING,
  );
  await page.getByLabel('Program or plant').selectOption('The plant BIG alone');
  await page.getByRole('button', { name: 'Load' }).click();
  await textOf(page.getByRole('region', { name: 'Drawing' })).toContain('not well-formed');
  await page.getByText('1–150 of 30000').waitFor();
  await page.getByLabel('Find a variable').fill('x12345');
  await textOf(tile(page, 'X12345')).toMatch(/X12345\s+12345/);

  await page.getByRole('button', { name: 'Author' }).click();
  await page.getByText('0 of 30000 changed').waitFor();
  const rows = page.getByLabel('All variables').getByRole('option');
  expect(await rows.count()).toBeLessThan(60);
  await page.keyboard.press('v');
  await page.keyboard.press('End');
  await eventually(() => rows.last().getAttribute('aria-posinset')).toBe('30000');
  await page.keyboard.press('.');
  await page.getByLabel('Changed only').check();
  await eventually(() => rows.allInnerTexts()).toEqual([expect.stringMatching(/X29999\s+changed\s+30000/)]);
});

test('a wrong token, a lost connection, and a server that is started again', async () => {
  const root = folderOf(TANK);
  const first = await startServer(root, ['--load', 'fill.goal']);
  const page = await openConsole(first, 'wrong', /WebSocket connection/);
  await textOf(page.locator('.problem')).toMatch(/token/i);
  await page.getByLabel('Token').fill(first.tokens.crew);
  await page.keyboard.press('Enter');
  await page.getByRole('tab', { name: 'STORE, in limits' }).waitFor();

  await first.stop();
  await textOf(page.locator('#connection')).toContain('connection is lost');
  await stateOf(page).toBe('NO DATA');
  expect(await page.getByRole('tab', { name: /in limits/ }).count()).toBe(0);

  const again = ['--web-port', new URL(first.url).port, '--plant', 'TANK'];
  const second = await startServer(root, again, { GOAL_CREW_TOKEN: first.tokens.crew });
  await textOf(page.getByRole('heading', { level: 1 })).toBe('TANK');
  await page.getByRole('tab', { name: 'STORE, in limits' }).waitFor();
  expect(await page.locator('#connection').innerText()).toBe('');

  await second.stop();
  await startServer(root, again);
  await textOf(page.locator('.problem')).toContain('no longer takes that token');
});
