import { expect, test } from 'vitest';
import { SHUTTLE_FORMAT } from '../../harness/formats/wires/pcm.ts';
import { Downlink } from '../../harness/links/wires/downlink.ts';
import { loadProject } from '../../harness/project/load.ts';
import { PACKAGE_FOLDER } from '../../harness/project/package.ts';

test("every sensor and command of the pad is on Modbus and in the Shuttle's frames, and every command is on the bus", () => {
  const { variables } = loadProject(PACKAGE_FOLDER).plant('PAD').names;
  const wired = variables.filter(({ role }) => role === 'sensor' || role === 'command');
  expect(wired.length).toBeGreaterThan(300);
  expect(wired.filter(({ modbus, pcm, bus1553, role }) => !modbus || !pcm || (role === 'command' && !bus1553))).toEqual(
    [],
  );

  // A second is 100 frames of 160 bytes, which is 128 kbit.
  const second = [...new Downlink(variables, SHUTTLE_FORMAT).frames(0, 1e7, () => 0)].map(({ bytes }) => bytes);
  expect(Buffer.concat(second)).toHaveLength(16_000);
  expect([second[0], second[99]].map((frame) => frame.toString('hex', 0, 4))).toEqual(['faf32000', 'faf32063']);
});
