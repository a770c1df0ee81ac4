// FMUs that misbehave, and a night on one. These use the built harness, whose processes start sooner.
import { readdirSync, readlinkSync } from 'node:fs';
import { describe, expect, it, vi } from 'vitest';
import { archiveOf, canBuild, descriptionOf, QUIRKS, tankFiles } from '../fmus/tank.ts';
import { goal } from '../support/cli.ts';
import { BUILT_GOAL, execute } from '../support/process.ts';
import { folderOf } from '../support/project.ts';

const fill = (quirk, level) => `APPLY ${QUIRKS.indexOf(quirk)} TO <QUIRK>; TURN ON <PUMP>;
  WAIT UNTIL <LEVEL> > ${level} M; TURN OFF <PUMP>; WAIT 1 MIN;`;

/** An FMU's process works in a scratch folder, which tells it from those of other tests. */
const processesIn = (folder) =>
  readdirSync('/proc').filter((pid) => {
    try {
      return readlinkSync(`/proc/${pid}/cwd`).startsWith(folder);
    } catch {
      return false;
    }
  });

async function run(files, text) {
  const scratch = folderOf({});
  const command = [process.execPath, BUILT_GOAL, 'run', 'case.goal', '--json'];
  const { stdout } = await execute(folderOf({ ...files, 'case.goal': text }), command, { env: { TMPDIR: scratch } });
  await vi.waitFor(() => expect([...processesIn(scratch), ...readdirSync(scratch)]).toEqual([]), 30_000);
  return JSON.parse(stdout);
}

describe.skipIf(!canBuild)('an FMU', () => {
  it.each([
    ['crashes', 2, 'crashed: it was ended by SIGSEGV'],
    ['exits', 2, 'exited with status 0. Its last output: "giving up"'],
    ['hangs', 2, 'hung: it gave no answer in the wall time that its link file allows'],
    ['discards', 2, 'discarded a step'],
    ['errs', 2, 'reported an error in fmi2DoStep. Its last messages: "line 7: the tank is over its brim"'],
    ['errs', 3, 'reported an error in fmi3DoStep. Its last messages: "the tank is over its brim"'],
    ['ends', 3, 'asked to end the simulation'],
    ['overflows', 2, 'gave NaN for level'],
  ])('that %s, under FMI %i, gives an error in that cycle and leaves nothing', async (quirk, version, says) => {
    const { verdict, reason } = await run(tankFiles(version, quirk === 'hangs' ? { timeout: 2 } : {}), fill(quirk, 9));
    expect([verdict, reason]).toEqual(['error', expect.stringContaining(`At 50 s the FMU TANK ${says}`)]);
  });

  it('whose binary does not load gives an error', async () => {
    const fmu = archiveOf(descriptionOf(), { 'binaries/linux64/Tank.so': new Uint8Array(100) });
    expect((await run(tankFiles(2, {}, fmu), 'WAIT 1 SEC;')).reason).toContain('this machine cannot load');
  });

  it.each(['crashes', 'errs', 'restores badly', 'forgets'])(
    'that %s only while it runs ahead gives the right values',
    async (quirk) => {
      const { verdict, values } = await run(tankFiles(), fill(quirk, 4.899));
      expect([verdict, values.LEVEL]).toEqual(['go', expect.closeTo(4.9, 9)]);
    },
  );

  it('that does not repeat itself gives an error', async () => {
    expect((await run(tankFiles(), fill('wanders', 4))).reason).toContain('gave another value of level');
  });

  it('serves many simulations at once from a few processes', async () => {
    const scratch = folderOf({});
    const script = `import { readdirSync } from 'node:fs';
      import { loadProject } from ${JSON.stringify(BUILT_GOAL.replace('cli/main.js', 'project/load.js'))};
      const project = loadProject('.');
      const { program } = project.prepare({ text: 'TURN ON <PUMP>; WAIT 1 HR;' });
      const [rate, level] = ['RATE', 'LEVEL'].map((name) => program.names.ids.get(name));
      const all = [1, 2, 3, 4, 5, 6].map((value) => program.start({ values: [{ variable: rate, value }] }));
      for (const toCycle of [10, 20]) for (const simulation of all) simulation.run({ toCycle });
      const levels = all.map((simulation) => simulation.read(level).toFixed(6));
      console.log(JSON.stringify([levels.map(Number), readdirSync(process.env.TMPDIR).length]));`;
    const command = [process.execPath, '--input-type=module', '-e', script];
    const { output } = await execute(folderOf(tankFiles()), command, { env: { TMPDIR: scratch } });
    expect(output).toBe('[[1,2,3,4,5,6],4]\n');
  });

  it('is judged by a night', async () => {
    const folder = folderOf({
      ...tankFiles(),
      'fill.test.goal': `BEGIN PROGRAM (FILL); ATTACH (TANK); AFTERMATH 10 SEC; RUNS 10; MAY FAIL <FULL> TO OFF;
        ALWAYS ACTUAL <LEVEL> < 3 M; TURN ON <PUMP>; WAIT UNTIL <FULL> IS ON; TURN OFF <PUMP>; END PROGRAM;`,
    });
    const { status, stdout } = await goal(folder, 'nightly');
    expect([status, stdout]).toEqual([1, expect.stringMatching(/HAZARD[^]*FAIL <FULL> TO OFF[^]*NO-GO +1 finding/)]);
  });
});
