// Archives, descriptions, units, link files and `goal import`. None of this runs an FMU.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { admit } from '../../harness/campaign/workers/queue/admit.ts';
import { PROTOCOL } from '../../harness/campaign/workers/queue/messages.ts';
import { harnessVersion } from '../../harness/campaign/version.ts';
import { Cone } from '../../harness/campaign/pruning/cone.ts';
import { databankUnit } from '../../harness/formats/fmu/units.ts';
import { nameFrom } from '../../harness/project/links/import-fmu.ts';
import { loadProject } from '../../harness/project/load.ts';
import { goal, goalJson } from '../support/cli.ts';
import { briefly, check, folderOf, projectOf, runGoal } from '../support/project.ts';
import { archiveOf, descriptionOf, tankFiles } from './tank.ts';

const files = (settings = {}, fmu = archiveOf()) => tankFiles(2, settings, fmu);
const edited = (from, to) => archiveOf(descriptionOf().replace(from, to));

/** Rewrites a field of the last record of the archive's directory. */
function withField(archive, offset, value) {
  const bytes = Buffer.from(archive);
  bytes.writeUInt32LE(value, bytes.lastIndexOf('PK\x01\x02') + offset);
  return bytes;
}
const noise = Uint8Array.from({ length: 20_000 }, (_, index) => (index * index) % 251);
const stored = archiveOf(descriptionOf(), { 'resources/table': noise }, 0);
const flipped = Buffer.from(stored).fill(7, 10_000, 10_001);

describe('goal import', () => {
  it('writes a plant that checks, with units, ranges, roles and descriptions', async () => {
    const folder = folderOf({ 'Big Tank.fmu': archiveOf(descriptionOf(3)) });
    const { status, created, notes } = await goalJson(folder, 'import', 'Big Tank.fmu');
    expect([status, created]).toEqual([0, ['big_tank.link.json', 'big_tank.csv', 'big_tank.model']]);
    expect(notes).toEqual([expect.stringContaining('has no binary for this machine')]);
    const project = loadProject(folder);
    expect(project.check()).toEqual([]);
    const { variables, ids } = project.plant('BIG_TANK').names;
    const named = (name) => variables[ids.get(name)];
    expect(named('LEVEL')).toMatchObject({ unit: 'M', low: 0, high: 4, role: 'sensor', computed: true });
    expect(named('LEVEL').description).toBe('Depth of the water');
    expect(named('RATE')).toMatchObject({ unit: 'M/S', initial: 0.1, read: true });
    expect([named('PUMP').type, named('FLOWS_2').role]).toEqual(['D', 'command']);
  });

  it('joins a plant, copies the FMU to where sources are, and overwrites nothing', async () => {
    const fmu = join(folderOf({ 'Tank.fmu': archiveOf() }), 'Tank.fmu');
    const folder = folderOf({
      'models/site.model': 'DATABANK SITE; :SYS S; :INIT C SEEN /0/ M; :BMOD; SEEN = TANK:LEVEL; :SYSEND;',
    });
    const { created } = await goalJson(folder, 'import', fmu, '--plant', 'site');
    expect(created).toEqual(['models/tank.fmu', 'models/tank.link.json']);
    expect(loadProject(folder).check()).toEqual([]);
    const link = readFileSync(join(folder, created[1]), 'utf8');
    for (const [args, says] of [
      [[], 'tank.link.json exists already'],
      [['--name', 'site'], 'add --plant SITE'],
      [['--name', 'b', '--plant', 'sight'], 'no plant SIGHT'],
    ])
      expect(await goal(folder, 'import', fmu, ...args)).toMatchObject({
        status: 2,
        stderr: expect.stringContaining(says),
      });
    expect(readFileSync(join(folder, created[1]), 'utf8')).toBe(link);
  });

  it.each([
    ['not a whole ZIP archive', archiveOf().slice(0, 300)],
    ['not a whole ZIP archive', strToU8('version https://git-lfs.github.com/spec/v1')],
    ['"resources/table" is damaged', flipped],
    ['"resources/table" is damaged', withField(stored, 24, 100)],
    ['more than 1 GB', withField(stored, 24, 2 ** 31)],
    ['leads out of its folder', archiveOf(descriptionOf(), { 'resources/../../out': noise })],
    ['leads out of its folder', archiveOf(descriptionOf(), { '..\\out': noise })],
    ['leads out of its folder', archiveOf(descriptionOf(), { '/out': noise })],
    ['no modelDescription.xml', zipSync({ 'Tank/modelDescription.xml': noise })],
    ['is not XML', edited('</ModelVariables>', '')],
    ['two variables named "full"', edited('"burst"', '"full"')],
    ['for FMI 1.0', edited('fmiVersion="2.0"', 'fmiVersion="1.0"')],
    ['not exported for co-simulation', edited('CoSimulation', 'ModelExchange')],
    [
      'more than 500000 values',
      archiveOf(descriptionOf(3).replace('Dimension start="2"', 'Dimension start="4000000000"')),
    ],
  ])('refuses an archive, since %s', async (cause, fmu) => {
    const folder = folderOf({ 'Tank.fmu': fmu });
    expect(await goal(folder, 'import', 'Tank.fmu')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(cause),
    });
    expect(readdirSync(folder)).toEqual(['Tank.fmu']);
  });

  it('makes names that a model can use', () => {
    const names = ['tank.der(h)', 'x[2,1]', 'on', 'xxl', 'Höhe', '3way', '_a', '温度'].map(nameFrom);
    expect(names).toEqual(['TANK_DER_H', 'X_2_1', 'V_ON', 'V_XXL', 'HOHE', 'TAG_3WAY', 'A', 'V___']);
  });
});

it.each([
  ['m/s2', undefined, 'M/S2'],
  ['J/(kg.K)', undefined, 'J/KG/K'],
  ['m.s-2', undefined, 'M/S2'],
  ['s-1', { s: -1 }, '1/S'],
  ['N.m', { kg: 1, m: 2, s: -2 }, 'N*M'],
  ['1', undefined, undefined],
  ['degC', { K: 1, offset: 273.15 }, 'DEGC'],
  ['°F', undefined, '°F'],
  ['Hz', { s: -1 }, 'HZ'],
  ['rpm', { s: -1, rad: 1, factor: 0.10472 }, 'RPM'],
  ['MW', { kg: 1, m: 2, s: -3, factor: 1e6 }, 'MEGAWATT'],
  ['dB', {}, 'DB'],
  ['+/-', undefined, 'FMU__'],
  // Each of these would be taken for another unit.
  ['F', undefined, 'FMU_F'],
  ['mS', undefined, 'FMU_MS'],
  ['MV', undefined, 'FMU_MV'],
  ['W/H', undefined, 'W/FMU_H'],
  ['C', { A: 1, s: 1 }, 'FMU_C'],
  ['gal', { m: 3, factor: 0.00454609 }, 'FMU_GAL'],
  ['bar', { kg: 1, m: -1, s: -2, factor: 1e5, offset: 101325 }, 'FMU_BAR'],
])('the unit %s, defined as %j, is %s', (name, base, expected) => {
  expect(databankUnit({ name, base, isRelative: false })).toBe(expected);
});

it('does not take a difference of temperature for a reading', () => {
  expect(['K', 'm'].map((name) => databankUnit({ name, isRelative: true }))).toEqual(['DELTA_K', 'M']);
});

describe('a link file', () => {
  const model = (text) => ({ 'own.model': `DATABANK TANK; :SYS OWN; ${text} :SYSEND;` });

  const link = JSON.parse(files()['tank.link.json']);
  const changing = (list, ports) => files({ [list]: { ...link[list], ...ports } });

  it.each([
    ['fmu-unknown-plant', files({ plant: 'TANKS' })],
    ['fmu-unreadable', files({ fmu: 'Other.fmu' })],
    ['fmu-unreadable', files({ fmu: '../Tank.fmu' })],
    ['fmu-unknown-variable', files({}, edited('"burst"', '"broken"'))],
    ['fmu-unknown-variable', changing('inputs', { level: 'VALVE' })],
    ['fmu-unlisted', changing('outputs', { burst: undefined })],
    ['fmu-unlisted', changing('inputs', { pump: undefined })],
    ['fmu-unlisted', changing('parameters', { leak: undefined })],
    ['link-unknown-variable', changing('inputs', { pump: 'PUMPS' })],
    ['fmu-wrong-type', changing('inputs', { pump: 'VALVE' })],
    ['fmu-wrong-unit', files({}, edited('unit="m"', 'unit="cm"'))],
    ['fmu-wrong-unit', files({}, edited('unit="m"', 'unit="fathom"'))],
    ['fmu-output-computed', { ...files(), ...model(':BMOD; FULL = PUMP;') }],
    ['fmu-starts-disagree', files({}, edited('start="1e9"', 'start="INF"'))],
    ['fmu-step-misfit', files({ fixedStep: 0.02 })],
    ['link-shape', files({ outputs: { level: 3 } })],
    ['link-shape', files({ output: {} })],
    ['link-syntax', { ...files(), 'tank.link.json': files()['tank.link.json'].slice(0, -1) }],
  ])('with %s stops every program of the plant, attached or not', (code, project) => {
    const { program, diagnostics } = projectOf(project).prepare({ text: 'VERIFY <BURST> IS OFF;' });
    expect(program).toBeUndefined();
    expect(new Set(diagnostics.map((each) => `${each.code} ${each.file}`))).toEqual(
      new Set([`${code} tank.link.json`]),
    );
  });

  it('may leave out an output whose variable a model computes', () => {
    expect(check({ ...changing('outputs', { burst: undefined }), ...model(':BMOD; BURST = FULL;') })).toEqual([]);
  });

  it("may say what one of the FMU's units is", () => {
    expect(check(files({ units: { mtr: 'm' } }, edited('unit="m"', 'unit="mtr"')))).toEqual([]);
  });

  it('cannot be attached to another plant', () => {
    const other = { 'other.model': 'DATABANK OTHER; :SYS O; :SYSEND;', 'a.goal': 'USE (OTHER); ATTACH (TANK);' };
    expect(briefly(check({ ...files(), ...other }))).toEqual(['error fmu-of-other-plant a.goal:1']);
  });
});

it('a new export changes the hashes, and brings its own start values', () => {
  const [before, after] = [archiveOf(), edited('start="0.1"', 'start="0.3"')].map((fmu) =>
    loadProject(folderOf(files({}, fmu))),
  );
  expect(after.hash).not.toBe(before.hash);
  expect(after.plant().hash).not.toBe(before.plant().hash);
  const { variables, ids } = before.with({ 'Tank.fmu': edited('start="0.1"', 'start="0.3"') }).plant().names;
  expect(variables[ids.get('RATE')].initial).toBe(0.3);
});

it('an FMU with no binary for this machine ends the run with an error', async () => {
  const fmu = archiveOf(descriptionOf(), { 'binaries/sparc/Tank.so': noise });
  const { verdict, reason, location } = await runGoal(files({}, fmu), 'VERIFY <BURST> IS OFF;');
  expect([verdict, location.file]).toEqual(['error', 'tank.link.json']);
  expect(reason).toMatch(
    /^At 0 s the FMU TANK has no binary for this machine: it needs .*, and has only binaries\/sparc/,
  );
});

it("a queue's worker needs leave to run an FMU", async () => {
  const campaign = 'BEGIN PROGRAM (C); MAY FAIL <PUMP>; ALWAYS <BURST> IS OFF; WAIT 1 SEC; END PROGRAM;';
  const snapshot = projectOf({ ...files(), 'c.test.goal': campaign }).snapshot();
  const settings = { file: 'c.test.goal', program: 'C' };
  const announcement = JSON.stringify({
    protocol: PROTOCOL,
    harness: harnessVersion(),
    sources: snapshot.hash,
    settings,
  });
  const ask = (leave) => admit(announcement, async () => JSON.stringify(snapshot), leave);
  await expect(ask(false)).rejects.toThrow('runs the FMU TANK, and the worker was started without --allow-controllers');
  expect((await ask(true)).project.plant().names.fmus).toHaveLength(1);
});

it('pruning knows that an FMU reads its inputs', () => {
  const own = 'DATABANK TANK; :SYS OWN; :INIT D RELAY /OFF/; :BMOD; PUMP = RELAY; :SYSEND;';
  const plant = projectOf({ ...files(), 'own.model': own })
    .plant()
    .checked();
  expect(new Cone(plant, plant.ids.get('RELAY'), new Set()).outlets).toEqual([plant.ids.get('PUMP')]);
});

it('a test may not judge a failed output as if it were the truth, even if a model reads it', () => {
  const own = 'DATABANK TANK; :SYS OWN; :INIT D LAMP /OFF/; :BMOD; LAMP = TANK:FULL; :SYSEND;';
  const test = 'FAIL <TANK:FULL> TO OFF; ALWAYS <TANK:FULL> IS OFF; WAIT 1 SEC;';
  const found = check({ ...files({ outputs: { full: 'TANK:FULL' } }), 'own.model': own, 'a.test.goal': test });
  expect(briefly(found)).toContain('error actual-or-seen a.test.goal:1');
});
