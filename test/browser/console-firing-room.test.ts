import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { STAND, started } from '../live/support.ts';
import { enter, eventually, openConsole, stateOf, textOf, tile, useBrowser } from './console-support.ts';

useBrowser();

/** The stand's count, with a page for each of the roles. `give` commands it from outside those pages. */
async function firingRoom(...roles) {
  const { server, instructor: client } = await started(STAND);
  const { id } = await server.load({ file: 'count.goal' });
  const pages = await Promise.all(roles.map((role) => openConsole(server, role)));
  for (const page of pages) await stateOf(page).toBe('STOPPED');
  return { server, pages, give: (text) => client.call('command', { id, text }) };
}

const named = (page, name) => page.getByRole('button', { name, exact: true });
const clockOf = (page) => textOf(page.getByRole('timer'));
const bannerOf = (page) => textOf(page.locator('.banner'));
const noticeOf = (page) => textOf(page.locator('#notice'));

test('Resume and Run ahead in each kind of hold', async () => {
  const { pages, give } = await firingRoom('instructor', 'crew');
  const [instructor, crew] = pages;

  // The crew's hold, called while a menu has the focus.
  await crew.getByLabel('Your name').fill('Ann');
  await crew.keyboard.press('Enter');
  await crew.getByLabel('Time span').press('h');
  await bannerOf(instructor).toContain('Held by Ann (crew).');
  await enter(instructor, 'g', 'T-0:45');
  await noticeOf(instructor).toContain('The count is held: Ann (crew) called the hold.');
  await enter(instructor, 'g', '1:05');
  await bannerOf(crew).toContain('1:05 held');
  await named(crew, 'Resume').click();
  await textOf(instructor.getByRole('log')).toMatch(
    /Ann \(crew\): HOLD COUNTDOWN\s+T-2:00 \+1:05\s+Ann \(crew\): RESUME/,
  );

  // The procedure's built-in hold.
  await enter(instructor, 'g', 'T-1:00');
  for (const page of pages) {
    await bannerOf(page).toContain('Held by the procedure. Built-in hold for the poll. 0:00 held, 10:00 to wait');
    expect(await named(page, 'Resume').isDisabled()).toBe(true);
    await page.keyboard.press('Escape');
    await page.keyboard.press('r');
    await noticeOf(page).toContain("This hold is the procedure's");
  }
  instructor.once('dialog', (question) => question.dismiss());
  await named(instructor, 'Override').click();

  // Its hold for a no-go. Running ahead goes through the first hold, at its full length.
  await give('FAIL <RANGE_GO> TO OFF');
  await enter(instructor, 'g', 'T-0:30');
  await bannerOf(crew).toContain('RANGE is no-go. RNG-1 requires: The range is clear of boats.');
  await textOf(crew.locator('.detail')).toContain('12:35');
  await crew.getByRole('tab', { name: 'RANGE, no-go' }).waitFor();
  expect(await named(crew, 'Resume').isDisabled()).toBe(true);

  // The scrub.
  await enter(instructor, 'g', 'T-0');
  await textOf(crew.getByRole('log')).toMatch(/T-0:30 \+5:00\s+Scrub: The range is no-go/);
  await enter(instructor, 'g', 'T-0');
  await noticeOf(instructor).toContain('The count is held for good');
  // The log is written as it comes, but the buttons only at the next frame.
  await stateOf(crew).toBe('CUTOFF');
  await crew.keyboard.press('r');
  await noticeOf(crew).toBe('The count has been scrubbed.');

  // The instructor can still mean it.
  await instructor.getByRole('button', { name: 'Rewind to T-1:00, Before running to T-0:30' }).click();
  instructor.once('dialog', (question) => question.accept());
  await named(instructor, 'Override').click();
  await textOf(crew.getByRole('log')).toContain('The instructor: Overrode the hold');
  await stateOf(crew).toBe('STOPPED');
});

test('a half-open connection turns the page grey, takes no command, and recovers', async () => {
  const { server, give } = await firingRoom();
  const sockets = [];
  const relay = createServer((near) => {
    const far = connect(Number(new URL(server.url).port), '127.0.0.1');
    for (const [from, to] of [
      [near, far],
      [far, near],
    ])
      sockets.push(from.on('error', () => {}).on('data', (chunk) => to.write(chunk)));
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void (sockets.forEach((socket) => socket.destroy()), relay.close()));
  const page = await openConsole({ ...server, url: `http://127.0.0.1:${relay.address().port}/` }, 'crew');
  await give('resume 0.2');
  await stateOf(page).toBe('COUNTING');
  await page.getByRole('tab', { name: 'STORE, in limits' }).waitFor();

  for (const socket of sockets) socket.pause();
  await stateOf(page).toBe('NO DATA');
  await textOf(page.locator('#connection')).toContain('not answering');
  expect(await page.locator('#page').evaluate((all) => getComputedStyle(all).filter)).toContain('grayscale(1)');
  await page.keyboard.press('h');
  await noticeOf(page).toContain('no connection');

  for (const socket of sockets) socket.resume();
  await stateOf(page).toBe('COUNTING');
  expect(await page.getByRole('log').innerText()).toBe('');
});

test('entries that are typed before the last is answered are all carried out, and none is wiped', async () => {
  const { server, pages } = await firingRoom('instructor');
  const [page] = pages;
  const held = [];
  let isHolding = true;
  await page.routeWebSocket(/./, (near) => {
    const far = near.connectToServer();
    const send = (message) =>
      isHolding && /"method":"command"/.test(message) ? held.push(() => far.send(message)) : far.send(message);
    near.onMessage(send);
  });
  await page.goto('about:blank');
  await page.goto(`${server.url}#token=${server.tokens.instructor}`);
  await stateOf(page).toBe('STOPPED');
  const field = page.getByLabel('Command', { exact: true });

  for (const command of ['OPEN <INLAT>', 'OPEN <INLET>', 'HOLD COUNTDOWN']) await enter(page, ':', command);
  await field.fill('RESUME COUNTDOWN');
  await eventually(async () => held.length).toBe(3);
  isHolding = false;
  for (const send of held) send();
  await noticeOf(page).toContain('INLAT');
  await textOf(page.getByRole('log')).toMatch(/OPEN <INLET>[^]*HOLD COUNTDOWN/);
  expect(await field.inputValue()).toBe('RESUME COUNTDOWN');

  // With nothing typed since, what was refused comes back.
  await field.fill('OPEN <OUTLET>');
  await page.keyboard.press('Enter');
  await noticeOf(page).toContain('OUTLET');
  await eventually(() => field.inputValue()).toBe('OPEN <OUTLET>');
});

test('a unit that is typed after a number holds nothing, and Reload asks before it drops a run', async () => {
  const [page] = (await firingRoom('instructor')).pages;
  await page.keyboard.press('g');
  await page.keyboard.type('2h');
  expect(await page.getByLabel('Run ahead to').inputValue()).toBe('2h');
  await page.keyboard.press('Escape');
  await enter(page, 'g', 'T-1:30');
  await clockOf(page).toBe('T−00:01:30.0');

  const asked = page.waitForEvent('dialog');
  await page.keyboard.press('e');
  expect((await asked).message()).toContain('checkpoints will be lost');
  await (await asked).dismiss();
  await page.keyboard.press('g');
  await page.keyboard.press('h');
  await bannerOf(page).toContain('Held by');
  await clockOf(page).toBe('T−00:01:30.0');
});

test('a simulation whose controller hangs is stalled, and not counting', async () => {
  const fast = { every: 0.05, send: ['ELAPSED'], receive: ['INLET'] };
  const { server, instructor } = await started({
    ...STAND,
    'mute.link.json': JSON.stringify({ command: [process.execPath, 'mute.mjs'], timeout: 100, fast }),
    'mute.mjs': `console.log('GetInput:');
      process.stdin.once('data', () => console.log('rfast INLET=0\\nGetInput:')).resume();`,
    'mute.goal': 'ATTACH (MUTE); START COUNTDOWN AT T-1:00; WAIT 1 HR;',
  });
  const { id } = await server.load({ file: 'mute.goal' });
  const page = await openConsole(server, 'crew');
  await stateOf(page).toBe('STOPPED');
  await instructor.call('command', { id, text: 'resume 1' });
  await stateOf(page).toBe('STALLED');
});

test('one who joins late sees a glitch of one cycle, and it stays until someone acknowledges it', async () => {
  const { server, pages } = await firingRoom('instructor');
  const [instructor] = pages;
  await instructor.getByLabel('Failure to inject').selectOption('A GLITCH');
  await named(instructor, 'Inject').dblclick();
  await enter(instructor, 'g', 'T-1:35');
  await clockOf(instructor).toBe('T−00:01:35.0');
  expect((await instructor.getByRole('log').innerText()).match(/Injected/g)).toHaveLength(1);

  const crew = await openConsole(server, 'crew');
  await crew.getByRole('tab', { name: 'STORE, 1 to acknowledge' }).click();
  await textOf(tile(crew, 'LEVEL')).toContain('First out at T-1:50, worst 99.0 GAL');
  const chart = crew.getByRole('img', { name: 'Chart of LEVEL' });
  await eventually(() => chart.getAttribute('aria-description')).toMatch(/0.0 GAL to 99.0 GAL, at T-2:00, .*T-1:50/);
  await crew.keyboard.press('x');
  await textOf(instructor.getByRole('log')).toContain('The crew: Acknowledged LEVEL');
  await crew.getByRole('tab', { name: 'STORE, in limits' }).waitFor();
});

test('a late injection offers a rewind, after which the rate is 1', async () => {
  const [page] = (await firingRoom('instructor')).pages;
  await page.keyboard.press('g');
  await page.keyboard.insertText('T-0:25');
  await page.keyboard.press('Enter');
  await clockOf(page).toBe('T−00:00:25.0');
  // The field has let go of the keys.
  await page.keyboard.press('p');
  await stateOf(page).toBe('COUNTING');
  await named(page, '×0.2').click();
  await named(page, 'Stop').click();
  await textOf(page.locator('.detail')).toContain('stopped · ×0.2');

  await page.getByLabel('Failure to inject').selectOption('A BOAT');
  await named(page, 'Inject').click();
  await textOf(page.getByLabel('What it does')).toContain('too late for A BOAT. It begins at T-1:30');
  await page.getByRole('button', { name: /^Rewind to .* and inject$/ }).click();
  await textOf(page.getByRole('log')).toContain('Injected A BOAT');
  await textOf(page.locator('.detail')).toContain('stopped · ×1');
  expect(await named(page, '×1').getAttribute('aria-pressed')).toBe('true');

  await page.getByRole('button', { name: /Rewind to .* Before A BOAT/ }).waitFor();
  for (const key of ['w', 'Enter']) await page.keyboard.press(key);
  await noticeOf(page).toMatch(/^Rewound to .* Before A BOAT/);
  await textOf(page.getByRole('log')).toBe('');
});

test('the crew cause a hazard, and the instructor shows them the debrief', async () => {
  const { pages, give } = await firingRoom('instructor', 'crew');
  const [instructor, crew] = pages;
  const inlet = crew.getByRole('switch', { name: 'INLET' });
  await inlet.dblclick();
  await eventually(() => inlet.isChecked()).toBe(true);
  await give('FAIL <INLET> TO OPEN');
  await inlet.click();
  await noticeOf(crew).toBe('INLET did not follow, and reads OPEN.');
  await enter(instructor, 'g', 'T-0');
  await bannerOf(crew).toMatch(/^HAZARD at T-1:\d+(\.\d+)?\. The run has ended.$/);

  await named(instructor, 'Debrief').click();
  await named(instructor, 'Show the crew').click();
  const debrief = crew.getByRole('dialog', { name: 'Debrief' });
  await textOf(debrief).toContain('HAZ-1 requires: The tank never overflows.');
  await textOf(debrief.getByLabel('What was injected')).toContain('FAIL <INLET> TO OPEN');
  expect((await debrief.getByLabel('What the crew did').innerText()).match(/SET .*/g)).toEqual([
    'SET <INLET> TO OPEN',
    'SET <INLET> TO CLOSED',
  ]);
  await instructor.getByRole('button', { name: 'Show the crew', pressed: true }).click();
  await debrief.waitFor({ state: 'detached' });
});

test('on a small screen the clock, Hold and the banner stay, a finger fits each button, and nothing overlaps', async () => {
  const { pages, give } = await firingRoom('instructor');
  const [page] = pages;
  await give('HOLD COUNTDOWN');
  await bannerOf(page).toContain('Held by');
  await page.locator('.keys').first().waitFor({ state: 'attached' });
  const boxes = (selector) =>
    page.locator(selector).evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
  for (const [width, height] of [
    [1366, 768],
    [1180, 820],
    [1024, 768],
    [768, 1024],
    [390, 844],
  ]) {
    await page.setViewportSize({ width, height });
    await eventually(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
    const outside = ({ top, bottom, left, right }) => top < 0 || bottom > height || left < 0 || right > width;
    expect((await boxes('.digits, .hold, .banner')).map(outside)).toEqual([false, false, false]);
    const spills = await page
      .locator('.keys')
      .evaluateAll((all) => all.map((one) => one.scrollWidth > one.clientWidth));
    expect([...new Set(spills)]).toEqual([false]);
    if (width > 1024) continue;
    expect(await page.evaluate('scrollY')).toBeGreaterThan(500);
    expect(Math.min(...(await boxes('button:visible')).flatMap((box) => [box.width, box.height]))).toBe(44);
  }
});
