// A model converts nothing, so variables that meet as they are must be in one unit. One with no unit passes on those it
// meets.
import { argumentUnit, unitsMixed, type Measured } from '../../core/diagnostics/models.ts';
import type { Location } from '../../core/location.ts';
import { remember } from '../../core/remember.ts';
import { conversionBetween, isOne, scalingBetween, unitsDiffer, type Conversion } from '../../core/units/convert.ts';
import { unitName } from '../../core/units/spelling.ts';
import { perSecond, unitOf, type Unit } from '../../core/units/unit.ts';
import type { DraftVariable } from './declarations.ts';
import type { Instance } from './instance.ts';
import { idOf, meetingsOf, type Meeting } from './meetings.ts';
import type { Report } from './report.ts';
import type { Table } from './table.ts';
import type { VariableId } from './variable.ts';
import type { Section } from './wired.ts';

/** Scales must agree wherever variables meet, and zeros where nothing has been added to them. */
type Aspect = 'scale' | 'zero';

/** Reports every meeting of two units, and gives each variable with no unit its `copiedUnit`. */
export function checkUnits(
  table: Table,
  sections: readonly Section[],
  instances: readonly Instance[],
  report: Report,
): void {
  const { variables } = table;
  const passed = instances.flatMap((instance) => argumentsOf(instance, table));
  if (passed.length === 0 && !variables.some(({ unit }) => unit)) return;
  const known = new Map<string, Unit>();
  const unitNamed = (name: string) => remember(known, name, () => unitOf(name));
  const [scales, zeros] = [new Pass('scale', variables, unitNamed), new Pass('zero', variables, unitNamed)];
  let copies: ReadonlyMap<string, Instance> | undefined;

  const complain = ({ verb, at, system }: Meeting, mismatch: Mismatch, subtracted?: string) => {
    const { from, to } = mismatch;
    copies ??= new Map(instances.map((instance) => [instance.path, instance]));
    // The copy's user can change its arguments, but perhaps not its template.
    const isInside = ({ prefix }: Instance) => [from, to].every(({ name }) => name.startsWith(prefix));
    let blamed: Instance | undefined;
    for (let each = copies.get(system); each?.copy && !isInside(each); each = each.outer) blamed = each;
    report.add(unitsMixed(blamed?.copy?.at ?? at, verb, from, to, rewritten(mismatch, subtracted), blamed && at));
  };

  const integrals: [Meeting, VariableId[]][] = [];
  const refused = new Set<string>();
  const checkArgument = ({ id, parameter, at, copy }: Argument) => {
    const { name, unit } = variables[id]!;
    if (unit && !unitsDiffer(unitNamed(unit), unitNamed(parameter.unit))) return;
    const mismatch = scales.meet([id], parameter) ?? zeros.meet([id], parameter);
    const from = mismatch?.from ?? (unit && { name, unit });
    if (!from) return;
    refused.add(copy);
    report.add(argumentUnit(at, from, parameter, mismatch && rewritten({ ...mismatch, from: { ...from, name } })));
  };
  passed.filter(({ id }) => variables[id]!.unit).forEach(checkArgument);

  for (const section of sections)
    for (const meeting of section.derive(['meetings'], meetingsOf)) {
      // A wrong argument has been reported once already.
      if (refused.has(meeting.system)) continue;
      const inPlant = (member: VariableId) => section.variables[idOf(member)]!;
      const all = meeting.members.map(inPlant);
      if (meeting.verb === 'integrates') {
        integrals.push([meeting, all]);
        continue;
      }
      // Nearly all meetings are within one unit.
      const { unit } = variables[all[0]!]!;
      if (unit && all.every((id) => variables[id]!.unit === unit)) continue;
      const mismatch = scales.meet(all) ?? zeros.meet(meeting.members.filter((member) => member >= 0).map(inPlant));
      if (!mismatch) continue;
      const terms = meeting.members.filter((member) => member < 0).map((member) => variables[inPlant(member)]!);
      const { from } = mismatch;
      complain(meeting, mismatch, terms.find(({ name, unit }) => unit === from.unit && name !== from.name)?.name);
    }

  // These come last, when each variable with no unit has met all that it will.
  passed.filter(({ id }) => !variables[id]!.unit).forEach(checkArgument);
  for (const [meeting, ids] of integrals) {
    const mismatch = checkRates(ids, scales, unitNamed);
    if (mismatch) complain(meeting, mismatch);
  }
  zeros.noteCopiedUnits();
}

/** A variable that is passed for a parameter which declares a unit. */
interface Argument {
  readonly id: VariableId;
  readonly parameter: Measured;
  readonly at: Location;
  /** The path of the copy. */
  readonly copy: string;
}

function argumentsOf({ blueprint: { system }, bindings, path }: Instance, { ids, variables }: Table): Argument[] {
  return bindings.flatMap(({ value, at }, index) => {
    const { name, unit } = system.parameters![index]!;
    const id = unit && value.kind === 'name' ? ids.get(value.name) : undefined;
    if (!unit || id === undefined || variables[id]!.type !== 'C') return [];
    return [{ id, parameter: { name: `${name} of ${system.name}`, unit: unitName(unit) }, at, copy: path }];
  });
}

interface Mismatch {
  readonly from: Measured;
  readonly to: Measured;
  readonly conversion: Conversion;
}

/** A model's time is in seconds, so a flow in GAL/MIN fills a volume in GAL sixty times too fast. */
function checkRates(
  [integral, ...rates]: readonly VariableId[],
  scales: Pass,
  unitNamed: (name: string) => Unit,
): Mismatch | undefined {
  for (const { name, unit } of scales.unitsOf(integral!)) {
    const wanted = perSecond(unitNamed(unit));
    for (const from of rates.flatMap((rate) => scales.unitsOf(rate))) {
      const conversion = scalingBetween(unitNamed(from.unit), wanted);
      if (conversion && !isOne(conversion.factor))
        return { from, to: { name: `the rate of ${name}`, unit: wanted.name }, conversion };
    }
  }
  return undefined;
}

/** Variables with no unit that have met each other, and one variable for each unit that they have met. */
interface Group {
  readonly members: VariableId[];
  readonly met: Map<string, Measured>;
}

class Pass {
  readonly #aspect: Aspect;
  readonly #variables: readonly DraftVariable[];
  readonly #unitNamed: (name: string) => Unit;
  readonly #groups = new Map<VariableId, Group>();

  constructor(aspect: Aspect, variables: readonly DraftVariable[], unitNamed: (name: string) => Unit) {
    this.#aspect = aspect;
    this.#variables = variables;
    this.#unitNamed = unitNamed;
  }

  /** A meeting that is wrong joins nothing, so that one mistake is reported once. */
  meet(ids: readonly VariableId[], parameter?: Measured): Mismatch | undefined {
    const met = new Map<string, Measured>(parameter && [[parameter.unit, parameter]]);
    const groups = new Set<Group>();
    for (const id of ids) {
      const { name, unit } = this.#variables[id]!;
      const group = unit
        ? undefined
        : remember(this.#groups, id, () => ({ members: [id], met: new Map<string, Measured>() }));
      if (group) groups.add(group);
      for (const from of group ? group.met.values() : [{ name, unit: unit! }]) {
        if (met.has(from.unit)) continue;
        const measured = group ? { ...from, through: name } : from;
        for (const to of met.values()) {
          const conversion = this.#differenceBetween(from.unit, to.unit);
          if (conversion) return { from: measured, to, conversion };
        }
        met.set(from.unit, measured);
      }
    }
    if (groups.size > 0) this.#join([...groups], met);
    return undefined;
  }

  /** Its own unit, or those that it has met. */
  unitsOf(id: VariableId): Measured[] {
    const { name, unit } = this.#variables[id]!;
    if (unit) return [{ name, unit }];
    return [...(this.#groups.get(id)?.met.values() ?? [])].map((measured) => ({ ...measured, through: name }));
  }

  noteCopiedUnits(): void {
    for (const [id, { met }] of this.#groups) {
      const units = [...met.keys()].sort();
      // Of PSI and PSIG, the one with a zero says more.
      const unit = units.find((name) => this.#unitNamed(name).zero !== undefined) ?? units[0];
      if (unit !== undefined) this.#variables[id]!.copiedUnit = unit;
    }
  }

  /** Between two dimensions there is a gain, which may well be 1: a gallon may be a percent of its tank. */
  #differenceBetween(from: string, to: string): Conversion | undefined {
    const conversion = conversionBetween(this.#unitNamed(from), this.#unitNamed(to));
    const differs = conversion && (this.#aspect === 'scale' ? !isOne(conversion.factor) : conversion.shift !== 0);
    return differs ? conversion : undefined;
  }

  #join(groups: readonly Group[], met: ReadonlyMap<string, Measured>): void {
    const largest = groups.reduce((most, group) => (group.members.length > most.members.length ? group : most));
    for (const [unit, measured] of met) largest.met.set(unit, measured);
    for (const group of groups)
      for (const id of group === largest ? [] : group.members) {
        largest.members.push(id);
        this.#groups.set(id, largest);
      }
  }
}

/** The formula that a hint offers. `subtracted` is a second term in the same unit, if the statement has one. */
function rewritten({ from: { name }, conversion: { factor, shift } }: Mismatch, subtracted?: string): string {
  const short = (number: number) => Number(number.toPrecision(7));
  const divisor = short(1 / factor);
  const scaled = isOne(factor) ? '' : factor < 1 && Number.isInteger(divisor) ? ` / ${divisor}` : ` * ${short(factor)}`;
  if (shift === 0) return `${name}${scaled}`;
  const reading = `${name}${scaled} ${shift < 0 ? '-' : '+'} ${short(Math.abs(shift))}`;
  if (!scaled) return reading;
  return `${reading} for a reading, or ${subtracted ? `(${name} - ${subtracted})` : name}${scaled} for a difference`;
}
