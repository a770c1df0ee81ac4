import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderOf } from '../support/project.ts';
import {
  enter,
  eventually,
  GOAL,
  openConsole,
  startServer,
  stateOf,
  textOf,
  tile,
  useBrowser,
} from './console-support.ts';

useBrowser();

test('the first lesson: STS-68 aborts, safing runs to its end, the saved test repeats it, and a rewind launches', async () => {
  const root = folderOf({});
  for (const folder of ['models', 'procedures'])
    cpSync(new URL(`../../${folder}`, import.meta.url), join(root, folder), { recursive: true });
  const server = await startServer(root, ['--load', 'procedures/countdown.test.goal']);
  const [instructor, crew] = await Promise.all([openConsole(server, 'instructor'), openConsole(server, 'crew')]);
  const clock = crew.getByRole('timer');
  await textOf(clock).toBe('T−06:00:00.0');

  await instructor.getByLabel('Failure to inject').selectOption('STS-68 OXIDIZER TURBINE TEMPERATURE');
  await instructor.getByRole('button', { name: 'Inject' }).click();
  await textOf(instructor.getByLabel('Failures in force')).toContain('E3:EFFICIENCY');
  await enter(instructor, 'g', 'T-0:03');
  const step = crew.getByRole('region', { name: 'Operator steps' });
  await textOf(step).toMatch(/Weather, are you go for launch\?[^]*1:00 left/);
  await step.getByRole('button', { name: 'YES' }).click();
  await textOf(instructor.getByRole('log')).toContain('The crew: (WEATHER) “Weather, are you go for launch?” YES');
  await textOf(step).toContain('Range, are you go');
  await instructor.getByRole('button', { name: 'Simulated operator' }).click();
  await eventually(() => step.isVisible()).toBe(false);
  await enter(instructor, 'g', 'T-0:03');
  for (const page of [instructor, crew]) await textOf(page.getByRole('timer')).toBe('T−00:00:03.0');
  const flame = crew.locator('[data-var="E3:PC:VOTED"][data-fade]');
  await eventually(() => flame.evaluate(({ style }) => style.opacity)).toBe('1');

  await instructor.getByRole('button', { name: 'Run', exact: true }).click();
  await stateOf(crew).toBe('CUTOFF');
  await textOf(crew.locator('.outcome')).toMatch(/^CUTOFF at T-0:01\.\d+: .*turbine temperature/);
  await textOf(crew.getByRole('log')).toContain('Engine 3 shutdown');
  await eventually(() => flame.isVisible()).toBe(false);

  // The cause is physical, so only the instructor can find it.
  for (const page of [instructor, crew]) await page.getByLabel('Find a variable').fill('E3:EFFICIENCY');
  await textOf(tile(instructor, 'E3:EFFICIENCY')).toContain('0.85');
  await textOf(crew.getByRole('tabpanel')).toBe('None.');
  expect(await crew.content()).not.toContain('EFFICIENCY');
  expect(await crew.getByRole('button', { name: /Inject|Save|Author|Rewind/ }).count()).toBe(0);

  await instructor.keyboard.press('Escape');
  await enter(instructor, 'g', '24:00:00');
  await textOf(crew.locator('.outcome')).toMatch(/^SCRUB at T-0:01.*The run has ended/);
  await textOf(crew.getByRole('log')).toMatch(/T-0:01\.\d+ \+[\d:]+\s+Both tanks are drained/);
  await instructor.getByRole('button', { name: 'Save as test' }).click();
  const saved = 'procedures/recordings/countdown.test.goal';
  await textOf(instructor.locator('#notice')).toBe(`Saved as ${saved}`);
  const replay = JSON.parse(
    spawnSync(process.execPath, [GOAL, 'run', saved, '--json'], { cwd: root }).stdout.toString(),
  );
  expect(replay).toMatchObject({
    verdict: 'scrub',
    passed: true,
    reason: expect.stringContaining('turbine temperature'),
  });

  await instructor.getByRole('button', { name: /Rewind to .* Before STS-68/ }).click();
  await textOf(clock).toBe('T−06:00:00.0');
  await textOf(crew.getByRole('log')).not.toContain('shutdown');
  await instructor.getByRole('button', { name: 'Simulated operator' }).click();
  await eventually(() => instructor.getByRole('button', { name: 'Simulated operator', pressed: true }).count()).toBe(1);
  await enter(instructor, 'g', 'T+1');
  await textOf(crew.locator('.outcome')).toBe('GO at T-0. The run has ended.');
  expect(await crew.getByRole('button', { name: 'Hold' }).isDisabled()).toBe(true);
});
