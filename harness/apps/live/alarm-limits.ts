// Decides whether a value is out of its alarm limits. A browser can load this file.
import type { Alarm, Value, VariableInfo } from './protocol.ts';

type Limits = Pick<VariableInfo, 'alarmLow' | 'alarmHigh'>;

export function hasLimits({ alarmLow, alarmHigh }: Limits): boolean {
  return alarmLow !== undefined || alarmHigh !== undefined;
}

export function alarmOf(
  value: Value | undefined,
  { alarmLow = -Infinity, alarmHigh = Infinity }: Limits,
): Alarm['side'] | undefined {
  if (typeof value !== 'number') return undefined;
  return value < alarmLow ? 'LOW' : value > alarmHigh ? 'HIGH' : undefined;
}

/** Ranks a variable by how much a chart of it is likely to be wanted. */
export function chartWorth(variable: Limits & Pick<VariableInfo, 'type' | 'computed'>): number {
  return 4 * Number(variable.type === 'C') + 2 * Number(hasLimits(variable)) + Number(variable.computed);
}
