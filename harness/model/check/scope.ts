// Resolves the names in one system or copy.
import { undeclaredArray, undeclaredName } from '../../core/diagnostics/models.ts';
import type { Name } from '../syntax/tree.ts';
import { isLocalName } from './blueprint.ts';
import { stateNamed } from './constants.ts';
import { UNKNOWN, type Constant, type Instance, type Unknown } from './instance.ts';
import type { Scalar } from './plant.ts';
import type { SectionTable } from './section-table.ts';
import type { DeclaredArray } from './table.ts';

/** What a name can stand for. */
export type Meaning = Scalar | Constant | Unknown;

const NO_ARRAYS = new Map<string, DeclaredArray>();

/** What the names in one system or copy mean, `XX` locals aside. */
export class Scope {
  readonly instance: Instance;
  readonly table: SectionTable;
  readonly arrays: ReadonlyMap<string, DeclaredArray>;
  /** The undeclared names that have been reported in the present segment. */
  readonly #missed = new Set<string>();
  /** How many calls of `NOISE` have been met so far. */
  noises = 0;

  constructor(instance: Instance, table: SectionTable, arrays: Scope['arrays'] = NO_ARRAYS) {
    this.instance = instance;
    this.table = table;
    this.arrays = arrays;
    for (const { copy } of instance.blueprint.copies.values()) {
      for (const argument of copy.args) if (argument.kind === 'name') this.resolve(argument);
    }
  }

  startSegment(): void {
    if (this.#missed.size) this.#missed.clear();
  }

  /** Gives undefined for a name that is not declared, and reports nothing. */
  peek(name: string): Meaning | undefined {
    const value = this.instance.binding(name)?.value ?? stateNamed(name);
    if (!value) return this.#variable(this.instance.fullName(name));
    // An undeclared argument is reported where the copy is made.
    return value.kind === 'name' ? (this.#variable(value.name) ?? UNKNOWN) : value;
  }

  resolve({ name, at }: Name): Meaning {
    const meaning = this.peek(name);
    if (meaning) return meaning;
    if (this.#isNewMiss(name) && !isLocalName(name) && !this.table.plant.mayBeLost(this.instance.fullName(name))) {
      this.instance.complain(undeclaredName(at, name, this.#nearest(name)));
    }
    return UNKNOWN;
  }

  array({ name, at }: Name): DeclaredArray | undefined {
    const array = this.arrays.get(name);
    const { instance } = this;
    if (!array && this.#isNewMiss(name) && !instance.blueprint.system.broken) {
      instance.complain(undeclaredArray(at, name, instance.report.nearest(name, this.arrays)));
    }
    return array;
  }

  #variable(fullName: string): Meaning | undefined {
    return this.table.find(fullName) ?? (this.table.plant.disputed.has(fullName) ? UNKNOWN : undefined);
  }

  #isNewMiss(name: string): boolean {
    return !this.#missed.has(name) && this.#missed.add(name).size > 0;
  }

  /** Finds the declared name that is most like it, as this system or copy would write it. */
  #nearest(name: string): string | undefined {
    if (name === 'TRUE' || name === 'FALSE') return name === 'TRUE' ? 'ON' : 'OFF';
    const { report, blueprint, prefix } = this.instance;
    const fullName = this.instance.fullName(name);
    const found = report.nearest(fullName, this.table.plant.ids);
    const inPlant = fullName !== name && found?.startsWith(prefix) ? found.slice(prefix.length) : found;
    const candidates = new Set([...blueprint.parameters.keys(), ...(blueprint.declared ?? [])]);
    if (inPlant !== undefined) candidates.add(inPlant);
    return report.nearest(name, candidates);
  }
}
