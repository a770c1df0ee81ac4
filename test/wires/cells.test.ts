import { expect, test } from 'vitest';
import { readCell } from '../../harness/formats/wires/cell.ts';
import { readField, writeField } from '../../harness/formats/wires/field.ts';
import { check, projectOf } from '../support/project.ts';

const rig = (table) => ({ 'rig.model': 'DATABANK RIG; :SYS RIG; :SYSEND;', 'rig.csv': table });
const said = (table) => check(rig(table)).map(({ code, line, message, hint }) => `${code} ${line} ${message} ${hint}`);

// 100 is 1.5625 x 2^6, so as a float32 it has the exponent 133 and the fraction 0x480000.
test.each([
  ['input 0 float32', 100, '42c80000'],
  ['input 0 float32', 0.1, '3dcccccd'],
  ['input 0 float32 low word first', 100, '000042c8'],
  ['input 0 float64', -2, 'c000000000000000'],
  ['input 0 float64 low word first', 1, '0000000000003ff0'],
  ['input 0 int16 scale 0.1', -12.3, 'ff85'],
  ['input 0 uint16 scale 0.5 offset -40', 10, '0064'],
  ['input 0 uint16 scale 100/4000', 50, '07d0'],
  ['input 0 int32', -2, 'fffffffe'],
  ['input 0 uint32 low word first', 0x12345678, '56781234'],
])('%s writes %d as %s, and reads it back', (cell, value, hex) => {
  const { field } = readCell('modbus', cell, 'C').meaning;
  const bytes = Buffer.alloc(hex.length / 2);
  writeField(field, value, bytes, 0);
  expect(bytes.toString('hex')).toBe(hex);
  expect(readField(field, Buffer.from(hex, 'hex'), 0)).toBe(value);
});

test('a value that does not fit saturates, and never wraps', () => {
  const { field } = readCell('modbus', 'input 0 int16', 'C').meaning;
  const bytes = Buffer.alloc(4);
  writeField(field, 40_000, bytes, 0);
  writeField(field, -1e9, bytes, 2);
  expect(bytes.toString('hex')).toBe('7fff8000');
});

test('a cell as people type it means the same', () => {
  const project = projectOf(
    rig('Name;Type;Modbus;Bus 1553\nP;C;Holding Register 0x10,  INT16, scale 0,1 offset −4;N/A'),
  );
  expect(project.check()).toEqual([]);
  expect(project.plant('RIG').names.variables[0].modbus).toBe('holding 16 int16 scale 0.1 offset -4');
});

test.each([
  ['modbus', 'C', '40001', 'Addresses count from 0'],
  ['modbus', 'C', 'coil 1', 'needs an `input` or a `holding`'],
  ['modbus', 'C', 'holding 1', 'Say how the number is written: uint16'],
  ['modbus', 'C', 'holding 65535 float32', 'from 0 to 65534'],
  ['modbus', 'C', 'holding 1 int16 scale 0', 'cannot be 0'],
  ['modbus', 'C', 'holding 1 int16 scale', '`scale` needs a number'],
  ['modbus', 'C', 'holding 1 int16 scael 2', '`scael` has no meaning'],
  ['modbus', 'C', 'holding 1 int16 float32', '`float32` has no meaning'],
  ['modbus', 'C', 'holding 1 int16 low word first', '`low word first` has no meaning'],
  ['modbus', 'D', 'coil 1 coil 2', '`coil` twice'],
  ['modbus', 'D', 'coil 1 bit 2', 'Only a register'],
  ['modbus', 'D', 'discrete 1 watchdog', 'A watchdog is a coil'],
  ['pcm', 'D', 'word 4 bit 8', 'from 0 to 7'],
  ['pcm', 'C', 'word 4 uint8 every 10 frame 10', 'from 0 to 9'],
  ['pcm', 'C', 'dropout', 'Only a discrete'],
  ['bus1553', 'D', 'rt 31 sa 1 word 0', 'from 0 to 30'],
  ['bus1553', 'D', 'rt 1 sa 0 word 0', 'from 1 to 30'],
  ['bus1553', 'D', 'silent', 'Write `rt 5'],
])('%s refuses a %s at `%s`', (wire, type, cell, hint) => {
  expect(said(`name,type,${wire}\nV,${type},${cell}`)).toEqual([expect.stringMatching(/^table-cell 2/)]);
  expect(readCell(wire, cell, type)).toContain(hint);
});

test.each([
  ['modbus', 'C,input 10 float32', 'C,input 11 int16', true],
  ['modbus', 'C,input 10 float32', 'C,holding 10 int16', false],
  ['modbus', 'D,input 1 bit 3', 'D,input 1 bit 4', false],
  ['modbus', 'D,input 1 bit 3', 'D,input 1', true],
  ['pcm', 'C,word 4 uint16 every 4 frame 1', 'D,word 5 bit 0 every 10 frame 3', true],
  ['pcm', 'C,word 4 uint16 every 4 frame 1', 'D,word 5 bit 0 every 10 frame 2', false],
  ['bus1553', 'D,rt 1 sa 1 word 0 bit 0', 'D,rt 1 sa 1 word 0 bit 0', true],
  ['bus1553', 'D,rt 1 sa 1 word 0 bit 0', 'D,rt 1 sa 2 word 0 bit 0', false],
])('on %s, whether %s overlaps %s is %s', (wire, first, second, overlaps) => {
  const found = said(`name,type,${wire}\nZ,${first}\nA,${second}`);
  expect(found).toEqual(overlaps ? [expect.stringMatching(/^wire-overlap 3 .* A \(.*overlaps Z/)] : []);
});

test('a range that the wire would cut off is an error, and a physical variable is left off the wire', () => {
  expect(said('name,type,low,high,role,modbus\nP,C,0,5000,,input 0 int16 scale 0.1\nQ,D,,,physical,coil 0')).toEqual([
    expect.stringContaining('wire-range 2 P may be 5000, and `input 0 int16 scale 0.1` carries only -3276.8 to 3276.7'),
    expect.stringContaining('physical-on-wire 3'),
  ]);
});

test('two rows of one variable cannot give it two places', () => {
  expect(said('name,type,modbus\nV,D,coil 0\nV,D,coil 1')).toEqual([expect.stringContaining('coil 1')]);
});
