// Checks a plant in sections, and keeps what is worked out for each. An edit then costs only the sections that it
// touches.
import { hasErrors } from '../../core/diagnostic.ts';
import { remember } from '../../core/remember.ts';
import { splitStably } from '../../core/split.ts';
import type { ModelFile } from '../syntax/tree.ts';
import type { Blueprint } from './blueprint.ts';
import type { Instance } from './instance.ts';
import { checkOwnIntegrals } from './integrals.ts';
import type { Report } from './report.ts';
import { SectionTable } from './section-table.ts';
import { checkSegments } from './segments.ts';
import type { DeclaredArray, Table } from './table.ts';
import type { VariableId } from './variable.ts';
import type { Section, SectionBody } from './wired.ts';
import { flatten, idsIn, type Wiring } from './wiring.ts';

/** Keeps plain data from one check to another. A key is plain JSON. */
export interface SectionStore {
  /** Changes with the file's path and with its text. */
  versionOf(file: ModelFile): string;
  /** A short text that is the same only for the same plain JSON. */
  digest(data: unknown): string;
  recall(key: unknown): unknown;
  keep(key: unknown, value: unknown): void;
}

/** How one section is checked. */
export interface SectionOptions {
  readonly store?: SectionStore | undefined;
  /** The section is the whole plant, and numbers the variables as the plant does. */
  readonly isWhole?: boolean;
}

/** Cuts the systems and copies into runs of about `size` statements. */
export function splitIntoSections(instances: readonly Instance[], size: number): Instance[][] {
  return splitStably(instances, ({ path, blueprint }) => [path, (1 + blueprint.system.bodySize) / size]);
}

/**
 * Gives a key for all that the check of these systems and copies depends on, apart from the types of the variables that
 * they name. A copy's arguments follow from its path and the texts of the systems around it.
 */
function keyOf(instances: readonly Instance[], store: SectionStore): string {
  const numbers = new Map<Blueprint, number>();
  const lineages = instances.map((instance) => {
    let lineage = instance.path;
    for (let each: Instance | undefined = instance; each; each = each.outer)
      lineage += ` ${remember(numbers, each.blueprint, () => numbers.size)}`;
    return lineage;
  });
  return store.digest([[...numbers.keys()].map(({ file, system }) => [store.versionOf(file), system.at]), lineages]);
}

/** One section. Its segments are checked only if the store does not have what is asked for. */
export class CheckedSection implements Section {
  readonly wiring: Wiring;
  readonly variables: readonly VariableId[];
  readonly firstArray: number;
  readonly #instances: readonly Instance[];
  readonly #arrays = new Map<Instance, ReadonlyMap<string, DeclaredArray>>();
  readonly #endOfArrays: number;
  readonly #table: Table;
  readonly #report: Report;
  readonly #isWhole: boolean;
  readonly #key: string | undefined;
  #keyWithTypes: string | undefined;
  #store: SectionStore | undefined;
  #body: SectionBody | undefined;

  constructor(
    instances: readonly Instance[],
    table: Table,
    report: Report,
    { store, isWhole = false }: SectionOptions,
  ) {
    this.#instances = instances;
    this.#table = table;
    this.#report = report;
    this.#isWhole = isWhole;
    this.#store = store;
    this.#key = store && keyOf(instances, store);
    this.firstArray = table.arrays.length;
    for (const instance of instances)
      if (instance.blueprint.system.arrays.length > 0)
        this.#arrays.set(instance, table.addArrays(instance, this.firstArray));
    this.#endOfArrays = table.arrays.length;
    ({ wiring: this.wiring, variables: this.variables } = this.#recall() ?? this.#checkAndKeep());
  }

  /**
   * If the wiring came from the store, this checks the section after all. The report ignores diagnostics that it has
   * already.
   */
  get body(): SectionBody {
    return (this.#body ??= this.#check().body);
  }

  derive<Result>(what: unknown, make: (body: SectionBody) => Result): Result {
    if (!this.#store) return make(this.body);
    this.#keyWithTypes ??= this.#store.digest([this.#key, this.wiring.names, this.wiring.uses.join()]);
    const key = [what, this.#keyWithTypes];
    const known = this.#store.recall(key) as Result | undefined;
    if (known !== undefined) return known;
    const result = make(this.body);
    this.#store.keep(key, result);
    return result;
  }

  #recall() {
    const wiring = this.#store?.recall(['wiring', this.#key]) as Wiring | undefined;
    const variables = wiring && idsIn(this.#table, wiring);
    if (!variables) return undefined;
    for (const diagnostic of wiring.diagnostics) this.#report.add(diagnostic);
    return { wiring, variables };
  }

  #checkAndKeep() {
    const { body, table, wiring } = this.#check();
    this.#body = body;
    // The message for a mistake depends on the whole plant, so a section with one is not kept.
    if (table.missed || hasErrors(wiring.diagnostics)) this.#store = undefined;
    this.#store?.keep(['wiring', this.#key], wiring);
    return { wiring, variables: table.ids };
  }

  #check(): { body: SectionBody; table: SectionTable; wiring: Wiring } {
    const table = new SectionTable(this.#table);
    if (this.#isWhole) this.#table.variables.forEach((_, id) => table.add(id));
    const arrays = this.#table.arrays.slice(this.firstArray, this.#endOfArrays);
    const [{ checked, body, integrals }, diagnostics] = this.#report.during(() => {
      const checked = checkSegments(this.#instances, table, this.#arrays);
      const body = { variables: table.variables, arrays, segments: checked.map(({ segment }) => segment) };
      return { checked, body, integrals: checkOwnIntegrals(body, this.#report) };
    });
    return { body, table, wiring: { ...flatten(table.variables, checked), ...integrals, diagnostics } };
  }
}
