// Sorts a plant's variables into consoles, and into the sections of a console's panel.
import { groupBy } from '../../../core/collections.ts';
import type { VariableInfo } from '../../live/protocol.ts';

/** If the names of copies would give more groups than this, the plant gets a single group. */
const MAX_PREFIXES = 24;

export const SECTIONS = ['Measurements', 'Switches', 'Indicators', 'True values'] as const;

export function sectionOf({ role, settable, type }: VariableInfo): (typeof SECTIONS)[number] {
  if (role === 'physical') return 'True values';
  return settable ? 'Switches' : type === 'C' ? 'Measurements' : 'Indicators';
}

/** Groups by the databank's consoles or, if it names none, by the copy that each variable belongs to. */
export function groupByConsole(variables: readonly VariableInfo[], plant: string): Map<string, VariableInfo[]> {
  if (variables.some(({ console }) => console))
    return sortedGroups(variables, ({ console }) => console?.toUpperCase() || 'OTHER');
  const byCopy = sortedGroups(variables, ({ name }) => (name.includes(':') ? name.split(':')[0]! : plant));
  return byCopy.size <= MAX_PREFIXES ? byCopy : sortedGroups(variables, () => plant);
}

function sortedGroups(variables: readonly VariableInfo[], keyOf: (variable: VariableInfo) => string) {
  return new Map([...groupBy(variables, keyOf)].sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true })));
}
