// Defines the options of `goal run` that put the run on a real stand.
import { InvalidArgumentError, Option, type Command } from 'commander';
import { UsageError } from '../../../core/usage-error.ts';
import { MODBUS_PORT } from '../../../formats/wires/modbus.ts';
import type { TestEntry } from '../../../goal/check/check.ts';
import type { DeviceAddress } from '../../../links/stand/client.ts';
import type { Project } from '../../../project/project.ts';
import { numberBetween } from '../arguments.ts';

export interface StandOptions {
  readonly on?: DeviceAddress;
  readonly uncertified?: boolean;
  readonly readiness?: string;
  readonly stale?: number;
  readonly operator?: string;
}

export const DEFAULT_STALE = 0.5;

export function defineStandOptions(command: Command): void {
  const on = new Option(
    '--on <modbus://host:port/unit>',
    'run in real time on a real device; this is no safety system',
  );
  command
    .addOption(on.argParser(deviceAddress).conflicts(['converge', 'refinement', 'tolerance']))
    .option('--uncertified', 'run on the device even if the last night did not call these sources GO')
    .option('--readiness <file>', "that night's readiness.json (default: reports/latest/readiness.json)")
    .option(
      '--stale <seconds>',
      `safe the stand if the device is this late (default: ${DEFAULT_STALE})`,
      numberBetween(0.01, 60),
    )
    .option('--operator <name>', 'who answers the prompts (default: your login)');
}

/** Someone who has left out `--on` must not take a simulation for the stand. */
export function requireDevice(options: StandOptions): void {
  const idle = (['uncertified', 'readiness', 'stale', 'operator'] as const).find((name) => options[name] !== undefined);
  if (idle && !options.on)
    throw new UsageError(`--${idle} is for a run on a device.`, 'Add --on modbus://HOST:PORT, or leave it out.');
}

/** What is run on hardware is never left to a default. */
export function requireOneRun(
  project: Project,
  file: string,
  cases: readonly TestEntry[],
  program: string | undefined,
): void {
  const programs = [...new Set(project.programs(file).map((test) => test.case?.of ?? test.name))];
  if (program === undefined && programs.length > 1)
    throw new UsageError(
      `${file} has ${programs.length} programs.`,
      `Pick the one for the stand, as with --program "${programs[0]}".`,
    );
  if (cases.length > 1)
    throw new UsageError(`A stand runs one case, and there are ${cases.length}.`, 'Pick one with --case.');
}

export function describeAddress({ host, port, unit }: DeviceAddress): string {
  return `modbus://${host.includes(':') ? `[${host}]` : host}:${port}/${unit}`;
}

function deviceAddress(text: string): DeviceAddress {
  const [, bracketed, named, port = MODBUS_PORT, unit = 1] =
    /^modbus:\/\/(?:\[([\da-f:.]+)\]|([\w.-]+))(?::(\d+))?(?:\/(\d+)?)?$/i.exec(text) ?? [];
  const host = bracketed ?? named;
  if (host && Number(port) >= 1 && Number(port) <= 65535 && Number(unit) <= 255)
    return { host, port: Number(port), unit: Number(unit) };
  throw new InvalidArgumentError('Write it as modbus://HOST:PORT, with /UNIT after it if the unit is not 1.');
}
