// Validates a simulation's options, and fills in their defaults.
import type { PlantNames } from '../../model/check/variable.ts';
import type { CheckedProgram } from '../../goal/check/program.ts';
import { isTestPath } from '../../core/location.ts';
import { NEVER, toCycles } from '../../core/time.ts';
import { PlantDriver } from '../../plant/driver.ts';
import { requireSeconds, requireVariable, validateScheduled, validateSetting } from '../changes/validate.ts';
import type { SimulationOptions, SimulationParts } from '../controls.ts';
import type { Setup, StandHooks } from './run.ts';

const DEFAULT_TIME_LIMIT = 100 * 3600;

/** @throws RangeError if the program or an option does not fit the plant. */
export function setupOf(
  { program: given, names, plant }: SimulationParts,
  options: SimulationOptions,
  stand?: StandHooks,
): Setup {
  const program = given ?? idleProgram(names);
  const { header } = program;
  if (header.plant !== names.name)
    throw new RangeError(`${program.name} is for the plant ${header.plant}, not ${names.name}`);
  validateOptions(names, options);
  const cycles = (seconds: number) => toCycles(seconds, plant.timebase);
  return {
    program,
    names,
    plant: new PlantDriver(plant, names, options.everyCycle),
    lastCycle: Math.min(NEVER - 1, cycles(options.timeLimit ?? header.timeLimit ?? DEFAULT_TIME_LIMIT)),
    expected: options.expected ?? header.expected,
    expectedReason: options.expected ? undefined : header.expectedReason,
    isTest: options.isTest ?? isTestPath(program.at.file),
    needsCheck: options.needsCheck ?? true,
    showsAftermath: options.showsAftermath ?? false,
    stopsAftermathEarly: options.stopsAftermathEarly ?? true,
    exchangePeriods: options.exchanges?.periods.map((period) => Math.max(1, cycles(period))) ?? [],
    onEvent: options.onEvent,
    onCycle: options.onCycle,
    readListener: options.readListener,
    stand,
    wantsCheck: options.wantsCheck,
  };
}

function validateOptions(
  names: PlantNames,
  { values = [], failures = [], timeLimit, exchanges }: SimulationOptions,
): void {
  for (const setting of values) validateSetting(names, setting);
  for (const failure of failures) validateScheduled(names, failure);
  if (timeLimit !== Infinity) requireSeconds('The time limit', timeLimit);
  for (const period of exchanges?.periods ?? []) requireSeconds('The period of an exchange', period);
  for (const variable of exchanges?.interrupts ?? []) requireVariable(names, variable);
}

/** Makes the program of a run that has no procedure. Its main task waits for ever. */
function idleProgram({ name }: PlantNames): CheckedProgram {
  const at = { file: name, line: 1, column: 1 };
  const wait = {
    kind: 'wait',
    duration: undefined,
    until: undefined,
    at,
    text: 'a command',
    label: undefined,
    tags: [],
  } as const;
  return {
    name,
    at,
    header: {
      plant: name,
      cycle: undefined,
      timeLimit: Number.MAX_VALUE,
      aftermath: undefined,
      leastAftermath: 0,
      expected: ['go'],
      expectedReason: undefined,
      links: [],
      accepted: [],
      isRecording: false,
      operator: { steps: [], takes: undefined, isScripted: false },
      campaign: undefined,
    },
    routines: [{ name, at, belongsToTest: false, isTest: false, locals: [], body: [wait] }],
  };
}
