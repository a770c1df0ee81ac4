// Builds the FMU of tank.c, and projects that hold it.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { strToU8, zipSync } from 'fflate';
import { remember } from '../../harness/core/remember.ts';
import { readDescription } from '../../harness/formats/fmu/description.ts';
import { importFmu } from '../../harness/project/links/import-fmu.ts';

export const canBuild = process.platform === 'linux' && !spawnSync('cc', ['--version']).error;

// prettier-ignore
export const QUIRKS = ['none', 'crashes', 'exits', 'hangs', 'discards', 'errs', 'ends', 'overflows', 'restores badly', 'forgets', 'wanders'];

/** In the order of their value references: the name, the type, the variable's attributes and those of its type. */
const VARIABLES = [
  [
    'level',
    'Real',
    'causality="output" initial="exact" description="Depth of the water"',
    'unit="m" start="0" min="0" max="4"',
  ],
  ['rate', 'Real', 'causality="parameter" variability="fixed"', 'unit="m/s" start="0.1"'],
  ['leak', 'Real', 'causality="parameter" variability="tunable"', 'unit="1/s" start="0"'],
  ['quirk', 'Integer', 'causality="parameter" variability="fixed"', 'start="0"'],
  ['fatigue', 'Real', '', ''],
  ['life', 'Real', 'causality="parameter" variability="fixed"', 'unit="s" start="1e9"'],
  ['valve', 'Real', 'causality="input"', 'start="0" min="0" max="1"'],
  ['step', 'Real', 'causality="output"', 'unit="s"'],
  ['pump', 'Boolean', 'causality="input" variability="discrete"', 'start="false"'],
  ['full', 'Boolean', 'causality="output" variability="discrete"', ''],
  ['burst', 'Boolean', 'causality="output" variability="discrete"', ''],
  ['gear', 'Integer', 'causality="input" variability="discrete"', 'start="0"'],
];

export function descriptionOf(version = 2) {
  const variables = VARIABLES.map(([name, type, own, typed], reference) => {
    const attributes = `name="${name}" valueReference="${reference}" ${own}`;
    return version === 2
      ? `<ScalarVariable ${attributes}><${type} ${typed}/></ScalarVariable>`
      : `<${{ Real: 'Float64', Integer: 'Int32' }[type] ?? type} ${attributes} ${typed}/>`;
  });
  if (version === 3)
    variables.push(
      '<Float64 name="flows" valueReference="12" causality="input" start="0"><Dimension start="2"/></Float64>',
    );
  return `<?xml version="1.0" encoding="UTF-8"?>
<fmiModelDescription fmiVersion="${version}.0" modelName="Tank" ${version === 2 ? 'guid' : 'instantiationToken'}="tank">
  <CoSimulation modelIdentifier="Tank" canGetAndSetFMU${version === 2 ? 's' : 'S'}tate="true"/>
  <LogCategories><Category name="logStatusError"/></LogCategories>
  <ModelVariables>${variables.join('\n')}</ModelVariables>
</fmiModelDescription>`;
}

const binaries = new Map();

function binaryOf(version) {
  return remember(binaries, version, () => {
    const folder = mkdtempSync(join(tmpdir(), 'goal-'));
    const [source, binary] = [fileURLToPath(new URL('tank.c', import.meta.url)), join(folder, 'Tank.so')];
    execFileSync('cc', ['-shared', '-fPIC', `-DFMI=${version}`, '-o', binary, source]);
    const bytes = readFileSync(binary);
    rmSync(folder, { recursive: true });
    return bytes;
  });
}

/** An archive with no binary, which needs no compiler. */
export const archiveOf = (description = descriptionOf(), files = {}, level = 6) =>
  zipSync({ 'modelDescription.xml': strToU8(description), ...files }, { level });

export function tankFmu(version = 2, description = descriptionOf(version)) {
  const folder = version === 2 ? 'linux64' : `${process.arch === 'x64' ? 'x86_64' : 'aarch64'}-linux`;
  return archiveOf(description, { [`binaries/${folder}/Tank.so`]: binaryOf(version) }, 0);
}

/** What `goal import` writes for the tank, with `settings` added to the link file. */
export function tankFiles(version = 2, settings = {}, fmu = tankFmu(version)) {
  const { files } = importFmu('TANK', 'Tank.fmu', readDescription(strToU8(descriptionOf(version))));
  return {
    'Tank.fmu': fmu,
    'tank.csv': files['.csv'],
    'tank.model': files['.model'],
    'tank.link.json': JSON.stringify({ ...JSON.parse(files['.link.json']), ...settings }, null, 2),
  };
}
