// Stores what each segment of a section reads and assigns, and joins that of all the sections into one plant.
import type { Diagnostic } from '../../core/diagnostic.ts';
import type { DraftSegment } from './levels.ts';
import type { UsedVariable } from './section-table.ts';
import type { CheckedSegment } from './segments.ts';
import type { Table } from './table.ts';
import type { VariableId } from './variable.ts';

/** All that the rest of a plant needs to know of one section. It is flat, to be read back quickly. */
export interface Wiring {
  /** The names of its variables, one on each line. */
  readonly names: string;
  /** The `USE` bits of each variable. */
  readonly uses: Uint8Array;
  /** For each segment: its inputs, its outputs, and what it assigns at once. Each list starts with its length. */
  readonly links: Int32Array;
  /** The different `T`s that its integrating segments state, with 0 for none. */
  readonly periods: readonly number[];
  readonly hasDelta: boolean;
  readonly diagnostics: readonly Diagnostic[];
}

const USE = { discrete: 1, computed: 2, integrated: 4, selfReading: 8, claimed: 16, read: 32, noisy: 64 } as const;
/** What only one segment of a plant may do. */
const EXCLUSIVE = USE.integrated | USE.claimed;

const useOf = ({ type, computed, integrated, selfReading, claimed, noisy }: UsedVariable) =>
  +(type === 'D') * USE.discrete +
  +computed * USE.computed +
  +integrated * USE.integrated +
  +selfReading * USE.selfReading +
  +claimed * USE.claimed +
  (noisy ? USE.noisy : 0);

/** Makes the flat arrays of a wiring. */
export function flatten(
  variables: readonly UsedVariable[],
  segments: readonly CheckedSegment[],
): Pick<Wiring, 'names' | 'uses' | 'links'> {
  const links: number[] = [];
  const uses = new Uint8Array(variables.map(useOf));
  for (const { segment, immediate, reads } of segments) {
    for (const id of reads) uses[id]! |= USE.read;
    for (const list of [segment.inputs, segment.outputs, immediate]) {
      links.push(list.length);
      for (const id of list) links.push(id);
    }
  }
  return {
    names: variables.map(({ name }) => name).join('\n'),
    uses,
    links: new Int32Array(links),
  };
}

/** Gives the plant's id for each variable of a stored wiring, unless one is no longer declared as it was. */
export function idsIn(table: Table, { names, uses }: Wiring): VariableId[] | undefined {
  const ids = (uses.length > 0 ? names.split('\n') : []).map((name) =>
    table.disputed.has(name) ? -1 : (table.ids.get(name) ?? -1),
  );
  const isAsItWas = (id: VariableId, own: number) =>
    table.variables[id]?.type === (uses[own]! & USE.discrete ? 'D' : 'C');
  return ids.every(isAsItWas) ? ids : undefined;
}

interface Wired {
  readonly wiring: Wiring;
  readonly variables: readonly VariableId[];
}

/**
 * Sets the flags of the plant's variables. It returns false if two sections both assign one unconditionally, or both
 * integrate it.
 */
export function markVariables({ variables }: Table, sections: readonly Wired[]): boolean {
  const uses = new Uint8Array(variables.length);
  let conflicts = 0;
  for (const { wiring, variables: ids } of sections)
    ids.forEach((id, own) => {
      conflicts |= uses[id]! & wiring.uses[own]! & EXCLUSIVE;
      uses[id]! |= wiring.uses[own]!;
    });
  variables.forEach((variable, id) => {
    variable.read = (uses[id]! & USE.read) !== 0;
    variable.computed = (uses[id]! & USE.computed) !== 0;
    variable.integrated = (uses[id]! & USE.integrated) !== 0;
    variable.selfReading = (uses[id]! & USE.selfReading) !== 0;
    if (uses[id]! & USE.noisy) variable.noisy = true;
  });
  return conflicts === 0;
}

/** Gives the segments of all the sections, with the plant's ids. */
export function draftsOf(sections: readonly Wired[]): DraftSegment[] {
  const drafts: DraftSegment[] = [];
  sections.forEach(({ wiring: { links }, variables }, section) => {
    let next = 0;
    const list = () => {
      const ids = new Array<VariableId>(links[next++]!);
      for (let place = 0; place < ids.length; place++) ids[place] = variables[links[next++]!]!;
      return ids;
    };
    for (let index = 0; next < links.length; index++)
      drafts.push({ section, index, inputs: list(), outputs: list(), immediate: list(), level: 0, loop: undefined });
  });
  return drafts;
}
