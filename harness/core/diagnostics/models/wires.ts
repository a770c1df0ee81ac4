// The diagnostics of the databank's columns that put variables on a wire.
import { defineError, defineWarning } from '../../diagnostic.ts';

export const wireOverlap = defineError(
  'wire-overlap',
  'Two variables have the same place in the column `modbus`, `pcm` or `bus1553`.',
  (wire: string, name: string, cell: string, other: string, otherCell: string) => [
    `In the column \`${wire}\`, ${name} (${cell}) overlaps ${other} (${otherCell}).`,
    'Move one of them. A number may take several words, as a float32 takes two registers.',
  ],
);

export const wireRange = defineError(
  'wire-range',
  "A variable's range or alarm limit does not fit its place on a wire.",
  (name: string, value: number, cell: string, low: number, high: number) => [
    `${name} may be ${value}, and \`${cell}\` carries only ${low} to ${high}.`,
    'Give it a wider type, or another scale or offset.',
  ],
);

export const physicalOnWire = defineWarning(
  'physical-on-wire',
  'A physical variable has a place on a wire, and is left off it.',
  (name: string, wire: string) => [
    `${name} is physical, so no real device could send it, and its cell in the column \`${wire}\` is not used.`,
    'Give the place to a sensor that measures it.',
  ],
);
