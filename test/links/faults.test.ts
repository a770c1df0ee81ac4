import { describe, expect, it, vi } from 'vitest';
import { loadProject } from '../../harness/project/load.ts';
import { folderOf, runGoal } from '../support/project.ts';
import { expectAllGone, GRANDCHILD, LINK, pidsIn, program, rover, script, TRIP } from './rig.ts';

const onDisk = (files) => loadProject(folderOf(files), { cache: false });
const SPIN = 'for (;;);';
const forever = (text: string, stream = 1) =>
  `for (;;) try { require('node:fs').writeSync(${stream}, ${JSON.stringify(text)}.repeat(500)); } catch {}`;

describe('a controller ends the run with `error`, and leaves no process, if it', () => {
  it.each([
    ['crashes', `if (time > 0.3) throw new Error('gear stripped')`, /^At 0.35 s .* status 1.*gear stripped/],
    ['exits', `say('note bye'); process.exit(0)`, /exited with status 0.*"note bye"/],
    ['is killed', `process.kill(process.pid, 'SIGKILL')`, /ended by SIGKILL/],
    ['exits when asked to report', `if (word === 'report') process.exit(3)`, /^At 1 s .* status 3/],
    ['prints endless lines', forever('chatter\n'), /flooded .* 10000 lines.*"chatter"/],
    ['prints one endless line', forever('xxxxxxxx'), /flooded .* a line of more than/],
    ['prints endless prompts', forever('GetInput:\n'), /had been asked nothing/],
    ['sets what it may not', `say('rfast LAMP=1')`, /rfast "LAMP=1", but rfast may set only PWM/],
  ])('%s', async (_, body, reason) => {
    const project = onDisk(rover(body, {}, GRANDCHILD));
    const run = await runGoal(project, program('WAIT 1 SEC;'));
    expect(run).toMatchObject({ verdict: 'error', passed: false, location: { line: 2 } });
    expect(run.reason).toContain('the controller DRIVE (drive.link.json)');
    expect(run.reason).toMatch(reason);
    expect(run.reason.length).toBeLessThan(1500);
    await expectAllGone(project.root, 2);
  });

  it.each([
    ['hangs, deaf to SIGTERM', `process.on('SIGTERM', () => {}); say('thinking'); ${SPIN}`, '"thinking"'],
    ['floods its error output', forever('oops\n', 2), '"oops"'],
  ])('%s', async (_, body, words) => {
    const project = onDisk(rover(body, { timeout: 2 }, GRANDCHILD));
    const { verdict, reason } = await runGoal(project, program(TRIP));
    expect([verdict, reason]).toEqual(['error', expect.stringMatching(`timed out.* 2 s.*${words}`)]);
    await expectAllGone(project.root, 2);
  });

  it.each([
    [['no-such-controller'], 'the program no-such-controller was not found'],
    [['./drive.cjs'], 'the program ./drive.cjs may not be executed'],
    [[process.execPath, 'absent.cjs'], 'absent.cjs'],
  ])('is missing: %j', async (command, words) => {
    const { verdict, reason } = await runGoal(onDisk(rover('', { command })), program(TRIP));
    expect([verdict, reason]).toEqual(['error', expect.stringContaining(words)]);
  });

  it('is one of two, and the other is well', async () => {
    const other = { 'b.link.json': JSON.stringify({ command: [process.execPath, 'b.cjs'] }), 'b.cjs': script('') };
    const project = onDisk({ ...rover('process.exit(1)'), ...other });
    expect((await runGoal(project, program(TRIP, 'ATTACH (B);'))).reason).toContain('DRIVE');
    await expectAllGone(project.root, 2);
  });
});

it('a controller that outstays a good run is killed, with what it started', async () => {
  const project = onDisk(rover('', {}, `${GRANDCHILD}; setInterval(() => {}, 1000)`));
  expect((await runGoal(project, program('WAIT 0.1 SEC;'))).verdict).toBe('go');
  await expectAllGone(project.root, 2);
});

it('a signal stops a run that waits for an answer', async () => {
  const project = onDisk(rover(SPIN, { ...LINK, timeout: 600 }, GRANDCHILD));
  const stopper = new AbortController();
  const running = runGoal(project, program(TRIP), { signal: stopper.signal });
  await vi.waitFor(() => expect(pidsIn(project.root)).toHaveLength(2), { timeout: 20_000 });
  stopper.abort(new Error('enough'));
  await expect(running).rejects.toThrow('enough');
  await expectAllGone(project.root, 2);
});
