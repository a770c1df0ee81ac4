// The diagnostics of `goal compare`.
import { defineError, defineWarning } from '../diagnostic.ts';

export const badRecording = defineError(
  'recording',
  'A recording has no header, no rows or nothing measured, or a cell of it cannot be read.',
  (message: string, hint: string) => [message, hint],
);

export const badTime = defineError(
  'recording-time',
  "A recording's time cannot be read, goes backward, or covers no time or too much.",
  (message: string, hint: string) => [message, hint],
);

export const unmatchedColumn = defineError(
  'unmatched-column',
  'A column of a recording is no variable of the plant.',
  (heading: string, others: readonly string[], plant: string, nearest: string | undefined) => [
    `The column \`${heading}\` matches no variable of ${plant}.${others.length > 0 ? ` Nor ${others.length > 1 ? 'do' : 'does'} ${others.map((other) => `\`${other}\``).join(', ')}.` : ''}`,
    `Name its variable with --map "${heading}=${nearest ?? 'NAME'}", or leave it out with --ignore "${heading}".`,
  ],
);

export const idleOption = defineError(
  'idle-option',
  'An option of `goal compare` applies to no column.',
  (option: string, what: string) => [`${option} applies to no ${what}.`, 'Correct it, or leave it out.'],
);

export const noTolerance = defineError(
  'no-tolerance',
  'A measured column has no tolerance that suits it.',
  (name: string, cause: string, unit: string) => [
    `There is no tolerance to judge ${name} by${cause && `: ${cause}`}.`,
    `Give one, as in --tolerance "${name}=0.5${unit && ` ${unit}`}".`,
  ],
);

export const sensorAsCommand = defineWarning(
  'sensor-as-command',
  'A recorded sensor is fed to the plant and not compared, since no model computes it.',
  (name: string) => [
    `No model computes the sensor ${name}, so its column is fed to the plant and not compared.`,
    `If that is meant, say --command ${name}. To compare it, say --measured ${name}.`,
  ],
);

export const framesMissing = defineWarning(
  'frames-missing',
  'A captured PCM stream lacks frames, so its later times may be wrong.',
  (seconds: number) => [
    `Frames are missing after ${seconds} s. A stream has no clock, so each gap is taken to be less than a major frame.`,
    'If one was longer, cut the stream there, or use a Chapter 10 file.',
  ],
);

export const uncheckedUnit = defineWarning(
  'unchecked-unit',
  'A recording states the unit of a column, and its variable has none to convert to.',
  (unit: string, name: string) => [
    `This column is in ${unit}, but ${name} has no unit, so its numbers are taken as they are.`,
    `Give ${name} its unit, in the databank or in its :INIT.`,
  ],
);
