import { groupBy } from '../../../core/collections.ts';
import type { VariableInfo } from '../../live/protocol.ts';

/** More groups than this, made from names alone, would be no help. */
const MAX_PREFIXES = 24;

export const SECTIONS = ['Measurements', 'Switches', 'Indicators', 'True values'] as const;

export function sectionOf({ role, settable, type }: VariableInfo): (typeof SECTIONS)[number] {
  if (role === 'physical') return 'True values';
  return settable ? 'Switches' : type === 'C' ? 'Measurements' : 'Indicators';
}

/** By the databank's consoles or, if it names none, by the copy that each variable belongs to. */
export function groupByConsole(variables: readonly VariableInfo[], plant: string): Map<string, VariableInfo[]> {
  if (variables.some(({ console }) => console))
    return sortedGroups(variables, ({ console }) => console?.toUpperCase() || 'OTHER');
  const byCopy = sortedGroups(variables, ({ name }) => (name.includes(':') ? name.split(':')[0]! : plant));
  return byCopy.size <= MAX_PREFIXES ? byCopy : sortedGroups(variables, () => plant);
}

function sortedGroups(variables: readonly VariableInfo[], keyOf: (variable: VariableInfo) => string) {
  return new Map([...groupBy(variables, keyOf)].sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true })));
}
