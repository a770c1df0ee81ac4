// A model converts nothing, so variables that meet as they are must be in one unit. One with no unit passes on those it meets.
import { unitsMixed, type Measured } from '../../core/diagnostics/models.ts';
import { remember } from '../../core/remember.ts';
import { conversionBetween, isOne, scalingBetween, type Conversion } from '../../core/units/convert.ts';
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

/** Also gives each variable with no unit its `copiedUnit`. */
export function checkUnits(
  { variables }: Table,
  sections: readonly Section[],
  instances: readonly Instance[],
  report: Report,
): void {
  if (!variables.some(({ unit }) => unit)) return;
  const known = new Map<string, Unit>();
  const unitNamed = (name: string) => remember(known, name, () => unitOf(name));
  const passes = (['scale', 'zero'] as const).map((aspect) => new Pass(aspect, variables, unitNamed));
  let copies: ReadonlyMap<string, Instance> | undefined;

  const complain = ({ verb, at, system }: Meeting, { from, to, conversion }: Mismatch) => {
    copies ??= new Map(instances.map((instance) => [instance.path, instance]));
    // The copy's user can change its arguments, but perhaps not its template.
    const isInside = ({ prefix }: Instance) => [from, to].every(({ name }) => name.startsWith(prefix));
    let blamed: Instance | undefined;
    for (let each = copies.get(system); each?.copy && !isInside(each); each = each.outer) blamed = each;
    report.add(unitsMixed(blamed?.copy?.at ?? at, verb, from, to, rewritten(from.name, conversion), blamed && at));
  };

  for (const section of sections)
    for (const meeting of section.derive(['meetings'], meetingsOf)) {
      const inPlant = (member: VariableId) => section.variables[idOf(member)]!;
      const all = meeting.members.map(inPlant);
      // Nearly all meetings are within one unit.
      const { unit } = variables[all[0]!]!;
      if (unit && meeting.verb !== 'integrates' && all.every((id) => variables[id]!.unit === unit)) continue;
      const mismatch =
        meeting.verb === 'integrates'
          ? checkRates(
              all.map((id) => variables[id]!),
              unitNamed,
            )
          : (passes[0]!.meet(all) ?? passes[1]!.meet(meeting.members.filter((member) => member >= 0).map(inPlant)));
      if (mismatch) complain(meeting, mismatch);
    }
  passes[1]!.noteCopiedUnits();
}

interface Mismatch {
  readonly from: Measured;
  readonly to: Measured;
  readonly conversion: Conversion;
}

/** A model's time is in seconds, so a flow in GAL/MIN fills a volume in GAL sixty times too fast. */
function checkRates(
  [integral, ...rates]: readonly DraftVariable[],
  unitNamed: (name: string) => Unit,
): Mismatch | undefined {
  if (!integral?.unit) return undefined;
  const wanted = perSecond(unitNamed(integral.unit));
  for (const { name, unit } of rates) {
    const conversion = unit === undefined ? undefined : scalingBetween(unitNamed(unit), wanted);
    if (unit !== undefined && conversion && !isOne(conversion.factor))
      return { from: { name, unit }, to: { name: `the rate of ${integral.name}`, unit: wanted.name }, conversion };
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
  meet(ids: readonly VariableId[]): Mismatch | undefined {
    const met = new Map<string, Measured>();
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

function rewritten(name: string, { factor, shift }: Conversion): string {
  const short = (number: number) => Number(number.toPrecision(7));
  const divisor = short(1 / factor);
  const scaled = isOne(factor) ? '' : factor < 1 && Number.isInteger(divisor) ? ` / ${divisor}` : ` * ${short(factor)}`;
  return `${name}${scaled}${shift === 0 ? '' : ` ${shift < 0 ? '-' : '+'} ${short(Math.abs(shift))}`}`;
}
