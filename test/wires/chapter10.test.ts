// The bytes that these tests expect were worked out by hand from the layouts, and not taken from the writer.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SampleTable } from '../../harness/analysis/compare/samples.ts';
import { packetsIn, timeBody, writePacket } from '../../harness/formats/wires/chapter10.ts';
import { goal, goalJson } from '../support/cli.ts';
import { folderOf } from '../support/project.ts';
import { hex, RIG } from './support.ts';

const SMALL = '--pcm-words 7 --pcm-rate 20 --pcm-frames 2'.split(' ');
const FILL = 'WAIT 1 SEC; TURN ON <PUMP>; WAIT 2 SEC; TURN OFF <PUMP>; WAIT 1 SEC;';

async function record(program, ...options) {
  const folder = folderOf({ ...RIG, 'fill.goal': program });
  expect(await goal(folder, 'run', 'fill.goal', '--trace', 'run.ch10', ...options)).toMatchObject({ status: 0 });
  const file = readFileSync(join(folder, 'run.ch10'));
  const packets = [];
  for (let at = 0; at < file.length; at += packets.at(-1).length)
    packets.push(file.subarray(at, at + file.readUInt32LE(at + 4)));
  const save = (name, content) => writeFileSync(join(folder, name), content);
  const compare = (name = 'run.ch10', ...more) =>
    goalJson(folder, 'compare', 'rig.model', name, '--tolerance', '0.006', ...more);
  return { folder, file, packets, save, compare };
}

test('a recording has its setup record, and then time, frames and messages as the standard lays them out', async () => {
  const {
    packets: [setup, time, pcm, bus],
  } = await record('TURN ON <VENT>; WAIT 0.05 SEC;', ...SMALL);
  expect(setup.subarray(0, 4)).toEqual(hex('25eb 0000'));
  expect(setup.subarray(12, 16)).toEqual(hex('03 00 03 01'));
  const attributes = setup.toString('latin1', 28).split(';\r\n');
  expect(attributes).toEqual(
    expect.arrayContaining([
      ...[
        'R-1\\N:3',
        'R-1\\TK1-2:2',
        'R-1\\CDT-2:PCMIN',
        'R-1\\CDT-3:1553IN',
        'P-1\\D2:1120',
        'P-1\\MF1:5',
        'P-1\\MF2:56',
      ],
      ...[
        'P-1\\MF5:111110101111001100100000',
        'D-1\\MN-1-1:GAUGE',
        'D-1\\WP-1-1-1-1:3',
        'D-1\\WP-1-1-1-2:4',
        'C-1\\CO-1:0.01',
        'C-1\\MN3:GAL',
        'C-1\\MN4:PCM',
      ],
      ...['D-1\\MN-1-2:LOW', 'D-1\\WFM-1-2-1-1:10000000', 'D-1\\FP-1-2-1-1:2', 'D-1\\FI-1-2-1-1:2'],
    ]),
  );

  // The header's sum is EB25 + 0001 + 0028 + 000A + 0003 + 1103 = FC5E.
  expect(time).toEqual(
    hex('25eb 0100 28000000 0a000000 03 00 03 11 000000000000 5efc  30000000 0000 0000 0100 0000  31000000'),
  );

  // 12.34 gallons are 1234 = 04D2 counts, and 50 ms are 500,000 = 07A120 ticks. LOW is only in the second frame.
  expect(pcm.subarray(0, -4)).toEqual(
    hex(`25eb 0200 44000000 28000000 03 00 03 09 000000000000 99f4  0000085f
         0000000000000000 00f0  f3fa 0020 0402 00d2
         20a1070000000000 00f0  f3fa 0120 0482 00d2`),
  );

  // Terminal 5 receives 2 words at subaddress 1: 00101 0 00001 00010. It transmits 1 from 2: 00101 1 00010 00001.
  expect(bus.subarray(24, 24 + 46)).toEqual(
    hex(`04000040
         0000000000000000 0000 3c00 0800  2228 0080 8c00 0028
         e803000000000000 0000 3c00 0600  412c 0028 d204`),
  );
});

test('the time is in binary-coded decimal', () => {
  expect(timeBody(11 * 86_400 + 23 * 3600 + 45 * 60 + 19)).toEqual(hex('30000000 0019 4523 1200'));
});

test('a recording matches the model that made it, and not another', async () => {
  const { folder, save, compare } = await record(FILL);
  expect(await compare('run.ch10', '--decoded', 'values.csv')).toMatchObject({ status: 0, passed: true });
  const lines = readFileSync(join(folder, 'values.csv'), 'utf8').split('\n');
  expect(lines[0]).toBe('"time (s)","GAUGE [GAL]","LOW","PUMP","VENT","LIMIT [GAL]"');
  expect([lines[1], lines[41], lines[81]]).toEqual(['0,12.34,1,0,0,14', '2,13.34,1,1,0,14', '4,14.34,0,0,0,14']);

  // The file keeps its own map, so it is still read rightly after the databank's has changed.
  save('rig.csv', RIG['rig.csv'].replaceAll('scale 0.01', 'scale 0.02'));
  expect(await compare()).toMatchObject({ status: 0 });
  save('rig.model', RIG['rig.model'].replace('PUMP, 1,', 'PUMP, 1.02,'));
  expect(await compare()).toMatchObject({ status: 1, passed: false });
});

test('a failed sensor is recorded as it is seen', async () => {
  const { compare } = await record(`FAIL <GAUGE> BY 1 GAL AT 2 SEC FOR 0.05 SEC; ${FILL}`);
  expect(await compare()).toMatchObject({ status: 1, passed: false });
});

test('a dropout leaves out frames, and a silent or a busy terminal gives no data', async () => {
  const failures = [
    'DROP> TO ON AT 0.1 SEC FOR 0.2',
    'MUTE> TO ON AT 0.1 SEC FOR 0.1',
    'BUSY> TO ON AT 0.2 SEC FOR 0.1',
  ];
  const { folder, file, compare } = await record(
    failures.map((each) => `FAIL <${each} SEC;`).join('') + FILL,
    ...SMALL,
  );
  const packets = [...packetsIn(file)];
  expect(
    packets
      .filter(({ type }) => type === 0x09)
      .map(({ ticks }) => ticks / 1e7)
      .slice(0, 3),
  ).toEqual([0, 0.3, 0.4]);
  const [, silent, busy] = packets.filter(({ type }) => type === 0x19).map(({ body }) => body.toString('hex'));
  expect(silent).toContain(hex('0012 0000 0200 412c').toString('hex'));
  expect(busy).toContain(hex('0000 3c00 0400 412c 0828').toString('hex'));
  await compare('run.ch10', '--decoded', 'values.csv');
  expect(readFileSync(join(folder, 'values.csv'), 'utf8')).toContain(
    '\n0.1,,,,,\n0.15,,,,,\n0.2,,,,,\n0.25,,,,,\n0.3,12.34',
  );
});

test("a file from another recorder is read by the databank's map", async () => {
  const { file, save, compare } = await record(FILL, ...SMALL);
  const others = [...packetsIn(file)].slice(1).map((packet, index) => writePacket(packet, index));
  save('other.c10', Buffer.concat(others));
  expect(await compare('other.c10', ...SMALL)).toMatchObject({ status: 0, passed: true });
  expect((await compare('other.c10')).diagnostics[0].message).toContain('minor frames do not have 160 words');
});

test('a damaged file is refused, with the place of the damage', async () => {
  const { file, packets, save, compare } = await record(FILL, ...SMALL);
  const at = packets[0].length;
  const flipped = (index) => file.map((byte, each) => (each === index ? byte ^ 1 : byte));
  for (const [content, cause] of [
    [file.subarray(0, -1), 'is cut short'],
    [flipped(at + 17), `byte ${at} has a damaged header`],
    [flipped(at + 30), `byte ${at} has damaged data`],
    [Buffer.from('time,GAUGE\n0,1\n1,2\n2,3\n3,4\n'), 'byte 0 does not start with EB25'],
    [packets[0], 'no PCM or 1553 data'],
  ]) {
    save('bad.ch10', content);
    expect(await compare('bad.ch10')).toMatchObject({
      status: 2,
      diagnostics: [{ message: expect.stringContaining(cause) }],
    });
  }
});

test('a captured stream is read from its first whole frame, and a gap in it is reported', async () => {
  const folder = folderOf(RIG);
  const read = async (stream) => {
    writeFileSync(join(folder, 'a.pcm'), hex(stream));
    const { diagnostics } = await goalJson(
      folder,
      'compare',
      'rig.model',
      'a.pcm',
      '--tolerance',
      '1',
      ...SMALL,
      '--decoded',
      'a.csv',
    );
    return {
      codes: diagnostics.map(({ code }) => code),
      rows: readFileSync(join(folder, 'a.csv'), 'utf8').trim().split('\n').slice(1),
    };
  };
  expect(await read('faf320 00 01  faf320 00 01 04d2  faf320 01 81 04d7  faf320 00 00 04dc  faf3')).toEqual({
    codes: [],
    rows: ['0,12.34,,1,0', '0.05,12.39,1,1,0', '0.1,12.44,,0,0'],
  });
  expect(await read('faf320 01 81 04d2  faf320 01 81 04dc')).toEqual({
    codes: ['frames-missing'],
    rows: ['0.05,12.34,1,1,0', '0.15,12.44,1,1,0'],
  });
});

test('a spike within one cycle is kept', () => {
  const table = new SampleTable(['P'], { cycleMicroseconds: 50_000 });
  [1, 1, 9, 1].forEach((value, index) => table.add(index * 100_000, 0, value));
  expect(table.toCsv()).toBe('"time (s)","P"\n0,1\n0,9\n0,1\n');
});

test.each([
  [
    ['--pcm-words', '6'],
    'rig.csv:6: GAUGE cannot be at `word 5 uint16 scale 0.01`: the last word of a minor frame is 5.',
  ],
  [['--pcm-sync', 'FE6B2840'], 'the sync pattern and the count take the words 0 to 4'],
  [['--pcm-frames', '5'], '2 does not divide a major frame of 5'],
])('%s does not fit the map, so nothing is run', async (options, message) => {
  const folder = folderOf({ ...RIG, 'fill.goal': FILL });
  const { status, stderr } = await goal(folder, 'run', 'fill.goal', '--trace', 'run.ch10', ...options);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});
