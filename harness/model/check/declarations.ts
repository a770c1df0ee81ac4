// Collects a plant's variables from its databank file and its `:INIT` statements, and reports those that disagree.
import {
  badInitialValue,
  badStates,
  declarationsDisagree,
  hiddenRow,
  noSuchMember,
  reservedName,
  typesDisagree,
  unusedMember,
} from '../../core/diagnostics/models.ts';
import type { Location } from '../../core/location.ts';
import { claimMemory } from '../../core/memory.ts';
import { conversionBetween, isOne } from '../../core/units/convert.ts';
import { unitName } from '../../core/units/spelling.ts';
import { unitOf } from '../../core/units/unit.ts';
import { isVariableName } from '../../core/variable-name.ts';
import type { Init } from '../syntax/tree.ts';
import type { DatabankRow } from '../../formats/table/tree.ts';
import { isLocalName } from './blueprint.ts';
import { constantOf, stateNamed } from './constants.ts';
import type { FmuPorts } from './fmus.ts';
import type { Instance } from './instance.ts';
import type { Report } from './report.ts';
import { show } from './show.ts';
import type { ValueType, Variable } from './variable.ts';

/** A variable whose details are still being filled in. */
export type DraftVariable = { -readonly [Key in keyof Variable]: Variable[Key] };

/** What a declaration may say besides the type, and what a message calls it. */
const DETAILS = {
  initial: 'initial value',
  unit: 'unit',
  states: 'states',
  low: 'low',
  high: 'high',
  alarmLow: 'alarm low',
  alarmHigh: 'alarm high',
  role: 'role',
  console: 'console',
  description: 'description',
  hardware: 'hardware',
  modbus: 'Modbus address',
  pcm: 'PCM word',
  bus1553: '1553 word',
  failuresPerHour: 'failures per hour',
} as const;
type Detail = keyof typeof DETAILS;
type Complainer = Pick<Instance, 'complain'>;

/** Merges the rows of the databank file and the `:INIT` statements into variables. */
export class Declarations {
  readonly variables = new Map<string, DraftVariable>();
  /** The names that are declared with both types. No use of one can be called wrong. */
  readonly disputed = new Set<string>();
  /** Where a detail came from, if not from the variable's first declaration. */
  readonly #sources = new Map<string, Location>();
  /** The names that are declared as `COPY:NAME`, from outside the copy. */
  readonly #qualified = new Map<string, Location>();
  readonly #members = new Set<string>();
  readonly #report: Report;
  /** The names in the databank file. */
  readonly #listed: ReadonlySet<string>;
  readonly #copies: ReadonlySet<string>;

  constructor(
    rows: readonly DatabankRow[],
    instances: readonly Instance[],
    report: Report,
    fmus: readonly FmuPorts[] = [],
  ) {
    this.#report = report;
    this.#listed = new Set(rows.map(({ name }) => name));
    this.#copies = new Set(instances.map(({ prefix }) => prefix.split(':')[0]!));
    for (const row of rows) this.#addRow(row);
    // A state's word can be an initial value, whichever declaration gives the states.
    const byWord: (() => void)[] = [];
    for (const instance of instances) {
      for (const init of instance.blueprint.system.inits) {
        const variable = this.#addInit(init, instance);
        if (!variable) continue;
        const isWord = init.value.kind === 'name' && !constantOf(init.value, instance);
        if (isWord) byWord.push(() => this.#initialize(variable, init, instance));
        else this.#initialize(variable, init, instance);
      }
    }
    for (const initialize of byWord) initialize();
    for (const fmu of fmus) this.#addFmu(fmu);
  }

  /**
   * A slip in `COPY:NAME` would leave the copy's own variable without its unit, limits or initial value. If no segment
   * uses the name either, it also makes a variable that never moves, on which any check would pass.
   */
  reportStrays(mayBeLost: (name: string) => boolean, usedNames: () => ReadonlySet<string>): void {
    const strays = [...this.#qualified].filter(([name]) => !this.#members.has(name) && !mayBeLost(name));
    if (strays.length === 0) return;
    const used = usedNames();
    const endings = new Set([...this.#members].map((member) => member.split(':').at(-1)));
    for (const [name, at] of strays) {
      const parts = name.split(':');
      const nearest = this.#report.nearest(name, this.#members);
      // A channel list's own tags may have colons, as in `LOX:PT1`. Such a tag is like nothing of any copy.
      if (this.#listed.has(name) && !nearest && !this.#copies.has(parts[0]!) && !endings.has(parts.at(-1))) continue;
      this.#report.add((used.has(name) ? noSuchMember : unusedMember)(at, name, nearest));
    }
  }

  #addRow(row: DatabankRow): void {
    const { name, at } = row;
    claimMemory(at);
    const complainer = { complain: this.#report.add.bind(this.#report) };
    if (isLocalName(name) || stateNamed(name)) this.#report.add(hiddenRow(at, name));
    if (name.includes(':')) this.#qualified.set(name, at);
    const variable = this.#declare(name, row.type, at, complainer);
    if (!variable) return;
    for (const detail of Object.keys(DETAILS) as Detail[]) {
      const value = row[detail];
      if (value !== undefined) this.#set(variable, detail, value, at, complainer);
    }
  }

  /** An FMU declares its variables that are named `FMU:NAME`, as a copy does. */
  #addFmu({ name: fmu, at, inputs, outputs }: FmuPorts): void {
    const complainer = { complain: this.#report.add.bind(this.#report) };
    for (const { variable: name, type } of [...inputs, ...outputs]) {
      if (!name.startsWith(`${fmu}:`) || !isVariableName(name)) continue;
      this.#members.add(name);
      if (!this.variables.has(name)) this.#declare(name, type, at, complainer);
    }
  }

  #addInit({ name, at, type, words }: Init, instance: Instance): DraftVariable | undefined {
    claimMemory(at);
    if (instance.binding(name)) return undefined;
    if (isLocalName(name) || stateNamed(name)) return void instance.complain(reservedName(at, name));
    const fullName = instance.prefix + name;
    if (name.includes(':')) this.#qualified.set(fullName, at);
    else if (instance.copy) this.#members.add(fullName);

    const variable = this.#declare(fullName, type, at, instance);
    if (!variable || !words) return variable;
    const states = type === 'D' ? statesOf(words.name.toUpperCase()) : undefined;
    if (type === 'C') this.#set(variable, 'unit', unitName(words.name), at, instance);
    else if (states) this.#set(variable, 'states', states, at, instance);
    else instance.complain(badStates(words.at, name, words.name));
    return variable;
  }

  #initialize(variable: DraftVariable, { name, at, type, value }: Init, instance: Instance): void {
    const constant = constantOf(value, instance);
    if (constant?.kind === 'unknown') return;
    let initial: number | undefined;
    if (constant?.kind === 'number' && type === 'C') initial = constant.value;
    else if (constant?.kind === 'number') initial = [0, 1].find((bit) => Object.is(bit, constant.value));
    else if (constant && type === 'D') initial = Number(constant.on);
    else if (value.kind === 'name' && !instance.binding(value.name) && variable.states?.includes(value.name)) {
      initial = Number(value.name === variable.states[0]);
    }

    if (initial !== undefined) return this.#set(variable, 'initial', initial, at, instance);
    const needed = type === 'C' ? 'a constant number' : 'ON or OFF';
    if (value.kind === 'name' && instance.blameArgument(value, needed, constant ? 'not that' : 'a variable')) return;
    instance.complain(badInitialValue(value.at, name, type, show(value), variable.states));
  }

  #declare(name: string, type: ValueType, at: Location, complainer: Complainer): DraftVariable | undefined {
    let variable = this.variables.get(name);
    if (!variable) {
      variable = {
        name,
        type,
        initial: 0,
        initialized: false,
        declaredAt: at,
        computed: false,
        integrated: false,
        selfReading: false,
        read: false,
      };
      this.variables.set(name, variable);
    }
    if (variable.type === type) return variable;
    complainer.complain(typesDisagree(at, name, type, variable.type, variable.declaredAt));
    this.disputed.add(name);
    return undefined;
  }

  #set<Key extends Detail>(
    variable: DraftVariable,
    detail: Key,
    value: DraftVariable[Key],
    at: Location,
    complainer: Complainer,
  ): void {
    if (detail === 'initial' ? !variable.initialized : variable[detail] === undefined) {
      variable[detail] = value;
      variable.initialized ||= detail === 'initial';
      if (at !== variable.declaredAt) this.#sources.set(`${detail} ${variable.name}`, at);
      return;
    }
    const [given, known] = [value, variable[detail]].map((said) => {
      if (detail === 'initial' && variable.type === 'D') return said ? 'ON' : 'OFF';
      return Array.isArray(said) ? said.join('/') : String(said);
    }) as [string, string];
    if (given === known || (detail === 'unit' && sameUnit(given, known))) return;
    const knownAt = this.#sources.get(`${detail} ${variable.name}`) ?? variable.declaredAt;
    complainer.complain(declarationsDisagree(at, variable.name, DETAILS[detail], given, known, knownAt));
  }
}

function statesOf(text: string): readonly [on: string, off: string] | undefined {
  const [on, off, more] = text.split('/').map((word) => word.trim());
  return on && off && more === undefined && on !== off && on !== 'OFF' && off !== 'ON' ? [on, off] : undefined;
}

/** `V` and `VOLTS` are one unit. */
function sameUnit(a: string, b: string): boolean {
  const conversion = conversionBetween(unitOf(a), unitOf(b));
  return conversion !== undefined && isOne(conversion.factor) && conversion.shift === 0;
}
