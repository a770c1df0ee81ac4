import { expect, it, vi } from 'vitest';
import { refusedAs, started } from '../live/support.ts';
import { folderOf } from '../support/project.ts';
import { DRIVE, expectAllGone, GRANDCHILD, pidsIn, rover } from './rig.ts';

const TRIP = { file: 'trip.test.goal' };

it('a live run flies with its controller, reports on request, and cannot rewind', async () => {
  const root = folderOf(rover(DRIVE, {}, GRANDCHILD));
  const { instructor } = await started({}, { root });
  const { id } = await instructor.call('load', TRIP);
  await instructor.call('command', { id, text: 'step;' });
  expect((await instructor.call('get', { id, names: ['POSITION'] })).values.POSITION.value).toBeCloseTo(0.1);
  expect(JSON.stringify((await instructor.call('report', { id })).lines)).toContain('note parked');
  await refusedAs('refused', instructor.call('checkpoint', { id }));
  await instructor.call('command', { id, text: 'resume 100;' });
  await vi.waitFor(async () => expect((await instructor.call('list', {}))[0].health).toBe('go'), { timeout: 20_000 });
  await expectAllGone(root, 2);
});

it('killing a live run ends its controller, even one that hangs', async () => {
  const root = folderOf(rover('if (time > 0) { remember(process.pid); for (;;); }', { timeout: 600 }, GRANDCHILD));
  const { instructor } = await started({}, { root });
  const { id } = await instructor.call('load', TRIP);
  instructor.call('command', { id, text: 'resume 1;' }).catch(() => {});
  await vi.waitFor(() => expect(pidsIn(root)).toHaveLength(3), { timeout: 20_000 });
  await instructor.call('kill', { id });
  await expectAllGone(root, 3);
});
