import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { describe, expect, it } from 'vitest';
import { PACKAGE_FOLDER } from '../../harness/project/package.ts';
import { check, folderOf, runGoal } from '../support/project.ts';

const FOLDER = join(PACKAGE_FOLDER, 'models/drones');
const FILES = Object.fromEntries(
  [FOLDER, join(PACKAGE_FOLDER, 'procedures/drones')].flatMap((folder) =>
    readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]),
  ),
);

const sortie = (files, failure: string) =>
  runGoal(
    files,
    `USE (DRONES); ATTACH (ALPHA); ATTACH (BRAVO); ${failure} PERFORM SUBROUTINE (DRONE SORTIE IN THE AIRSPACE);`,
    { file: 'case.test.goal' },
  );

describe('the drones', () => {
  it('have no warning', () => expect(check(FILES)).toEqual([]));

  // Node 20 runs no TypeScript, and a loader would slow every run's start. `vitest run drones -u` compiles it again.
  it('run autopilot.ts as it is written', async () => {
    const compilerOptions = { target: ts.ScriptTarget.ES2023, removeComments: true, newLine: ts.NewLineKind.LineFeed };
    const { outputText } = ts.transpileModule(FILES['autopilot.ts'], { compilerOptions });
    const header = '// Compiled from autopilot.ts by `npx vitest run drones.test.ts -u`. Do not edit.\n';
    await expect(header + outputText).toMatchFileSnapshot(join(FOLDER, 'autopilot.mjs'));
  });

  it.each(['FAIL <ALPHA:D1> AT 2 SEC;', 'FAIL <BRAVO:D2> TO 0 AT 12 SEC;', 'FAIL <BRAVO:D1> DRIFTING 600 AT 5 SEC;'])(
    'survive %s only because the autopilot checks its barometer',
    async (failure) => {
      const trusting = FILES['autopilot.mjs'].replace('MAX_DISAGREEMENT = 3', 'MAX_DISAGREEMENT = Infinity');
      const runs = await Promise.all([
        sortie(FILES, failure),
        sortie({ ...FILES, 'autopilot.mjs': trusting }, failure),
      ]);
      expect(runs.map(({ verdict }) => verdict)).toEqual(['scrub', 'hazard']);
    },
  );
});

// `npm test` needs no compiler, so this runs only where CC names one.
it.runIf(process.env.CC)('the autopilot in C flies as the one in TypeScript does', async () => {
  const program = join(folderOf({}), 'autopilot');
  const flags = ['-std=c99', '-O2', '-Wall', '-Wextra', '-Werror', '-pedantic'];
  const built = spawnSync(process.env.CC, [...flags, join(FOLDER, 'autopilot.c'), '-o', program, '-lm']);
  expect([built.status, String(built.stderr)]).toEqual([0, '']);
  const inC = { ...FILES, autopilot: readFileSync(program) };
  for (const vehicle of ['ALPHA', 'BRAVO']) {
    const path = `${vehicle.toLowerCase()}.link.json`;
    inC[path] = JSON.stringify({ ...JSON.parse(FILES[path]), command: ['./autopilot', vehicle], files: ['autopilot'] });
  }
  for (const failure of ['', 'FAIL <BRAVO:D1> DRIFTING 300 AT 5 SEC;', 'FAIL <ALPHA:D2> TO 0 AT 12 SEC;']) {
    const [one, other] = await Promise.all([sortie(FILES, failure), sortie(inC, failure)]);
    expect(one.events.filter(({ kind }) => kind === 'command').length).toBeGreaterThan(300);
    expect(other.events).toEqual(one.events);
    expect(other.values).toEqual(one.values);
  }
});
