import { expect, it } from 'vitest';
import { readAnswer } from '../../harness/links/controller/protocol.ts';
import { prepareGoal } from '../support/project.ts';
import { program, rover } from './rig.ts';

const { links, names } = prepareGoal(rover(), program('')).program;
const read = (line: string) => readAnswer([line], links[0], names);

it.each(['NaN', 'nan', 'inf', 'Infinity', '1e999', '', '0x10', '1,5', '1=2', 'ON'])('PWM=%s is refused', (value) => {
  expect(() => read(`rfast PWM=${value}`)).toThrow('not a finite number');
});

it.each([
  ['rslow LAMP=2', '1 or 0'],
  ['rslow LAMP=ON', '1 or 0'],
  ['rfast PWM 3', 'NAME=VALUE'],
  ['rfast PWM=1 POSITION=1', 'only PWM'],
])('%s is refused', (line, words) => expect(() => read(line)).toThrow(words));

it('numbers may be written as C, Python and Fortran print them', () => {
  const { sets } = read('rfast\tPWM=-0.500000 pwm=1e-05  PWM=.5 PWM=2.E+00');
  expect(sets.map(({ value }) => value)).toEqual([-0.5, 1e-5, 0.5, 2]);
});

it('any other line goes into the log as it is', () => {
  expect(read('  rfaster than ever ')).toMatchObject({ sets: [], notes: ['  rfaster than ever '] });
});
