// The Modelica Association's Reference FMUs give the same values here as under FMPy, in every cycle.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { loadProject } from '../../harness/project/load.ts';
import { goalJson } from '../support/cli.ts';
import { folderOf, runGoal } from '../support/project.ts';
import { packReferenceFmus, simulateWithFmpy } from './peer.mjs';

/** It is exact in binary, so both sides change an input in the same step. */
const STEP = 0.125;
const INTEGERS = ['Int8', 'UInt8', 'Int16', 'UInt16', 'UInt32', 'Int64', 'UInt64'];

function feedthrough(version) {
  const floats = ['Float64_continuous', 'Float64_discrete', ...(version === 3 ? ['Float32_continuous'] : [])];
  const integers = ['Int32', ...(version === 3 ? INTEGERS : [])];
  // FMPy interpolates continuous inputs, which rounds any number but a power of two.
  const inputsAt = (time, scale) => ({
    time,
    ...Object.fromEntries(floats.map((name, index) => [`${name}_input`, scale && -(2 ** (scale - index - 3))])),
    ...Object.fromEntries(
      integers.map((name, index) => [`${name}_input`, scale * (name[0] === 'U' ? 9 : -7 - index) + 0]),
    ),
    Boolean_input: scale % 2,
    Enumeration_input: 1 + (scale % 2),
  });
  return {
    stop: 8,
    inputs: [inputsAt(0, 0), inputsAt(0.5, 1), inputsAt(4, 2), inputsAt(4.125, 3)],
    outputs: [...floats, ...integers, 'Boolean', 'Enumeration'].map((name) => `${name}_output`),
  };
}

const cases = [2, 3].flatMap((version) =>
  [
    ['BouncingBall', { stop: 3, outputs: ['h', 'v'] }],
    ['BouncingBall', { stop: 6, outputs: ['h', 'v'], parameters: { e: 0.9, g: -3.7, h: 2 } }],
    ['Dahlquist', { stop: 10, outputs: ['x'], parameters: { k: 0.3 } }],
    ['VanDerPol', { stop: 200, outputs: ['x0', 'x1'] }],
    ['Stair', { stop: 8, outputs: ['counter'] }],
    ['Resource', { stop: 1, outputs: ['y'] }],
    ['Feedthrough', feedthrough(version)],
  ].map(([name, job]) => ({ fmu: `${name}${version}.fmu`, step: STEP, ...job })),
);

const folder = mkdtempSync(join(tmpdir(), 'goal-'));
let results;
beforeAll(() => {
  packReferenceFmus(folder);
  results = simulateWithFmpy(folder, cases);
});
afterAll(() => rmSync(folder, { recursive: true }));

async function imported(fmu) {
  const root = folderOf({});
  const { variables } = await goalJson(root, 'import', join(folder, fmu), '--name', 'PART');
  const nameOf = (list, theirs) => variables.find((each) => each.list === list && each.fmu === theirs).name;
  return { project: loadProject(root, { cache: false }), nameOf };
}

test.for(cases)('$fmu, for $stop s', async (job) => {
  const { project, nameOf } = await imported(job.fmu);
  expect(project.check()).toEqual([]);
  const set = (list, [theirs, value]) =>
    theirs.startsWith('Boolean')
      ? `TURN ${value ? 'ON' : 'OFF'} <${nameOf(list, theirs)}>;`
      : `APPLY ${value} TO <${nameOf(list, theirs)}>;`;
  const text = [
    `ATTACH (PART); CYCLE ${STEP} SEC;`,
    ...Object.entries(job.parameters ?? {}).map((entry) => set('parameters', entry)),
    ...(job.inputs ?? []).flatMap(({ time, ...inputs }) => [
      `WAIT UNTIL <ELAPSED> >= ${time} SEC;`,
      ...Object.entries(inputs).map((entry) => set('inputs', entry)),
    ]),
    `WAIT UNTIL <ELAPSED> >= ${job.stop} SEC;`,
  ].join('\n');

  const ours = Object.fromEntries(['time', ...job.outputs].map((name) => [name, []]));
  let view;
  const { verdict, reason } = await runGoal(project, text, {
    onStart: ({ simulation }) => void (view = simulation),
    onCycle(cycle) {
      ours.time[cycle] = view.time;
      for (const name of job.outputs) ours[name][cycle] = view.read(view.names.ids.get(nameOf('outputs', name)));
    },
  });
  expect([verdict, reason]).toEqual(['go', null]);
  expect(ours.time).toHaveLength(job.stop / STEP + 1);
  expect(ours).toEqual(results[cases.indexOf(job)].columns);
});

test('an FMU that asks to stop ends the run with an error', async () => {
  const { verdict, reason } = await runGoal((await imported('Stair2.fmu')).project, 'WAIT 20 SEC;');
  expect([verdict, reason]).toEqual(['error', 'At 8.95 s the FMU PART asked to end the simulation']);
});
