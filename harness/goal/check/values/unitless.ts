// Checks that a number with no unit is used in only one unit. It is never converted, so all the units that it meets
// must agree, and so must those of its copies.
import * as problem from '../../../core/diagnostics/procedures.ts';
import { describeLocation, type Location } from '../../../core/location.ts';
import { conversionBetween, unitsDiffer } from '../../../core/units/convert.ts';
import type { Unit } from '../../../core/units/unit.ts';
import { report, type Scope } from '../scope.ts';
import { COUPLING, type UnitUse, type Coupling, type Unitless, type UnitlessPart } from './unitless-number.ts';

/** `inModel` is the unit that the model copies into a variable, or out of it. */
export function newUnitless({ session }: Scope, name: string, inModel?: Unit): Unitless {
  const uses = new Map<string, UnitUse>();
  if (inModel) uses.set('', { unit: inModel, coupling: COUPLING.scaled, who: name, where: 'in the model' });
  return {
    id: session.unitlessCount++,
    name,
    uses,
    links: new Map(),
    isWarned: !name.startsWith('<'),
    isRefused: false,
  };
}

export function loosened(parts: readonly UnitlessPart[], coupling: Coupling): UnitlessPart[] {
  return parts.map((part) => ({ ...part, coupling: looser(part.coupling, coupling) }));
}

/** Records that these numbers are used in this unit, and reports a conflict with an earlier use. */
export function meetUnit(scope: Scope, parts: readonly UnitlessPart[], unit: Unit): void {
  for (const { number, coupling, at } of parts) {
    const use = { unit, coupling, who: number.name, where: `at ${describeLocation(at)}` };
    spread(scope, at, number, use);
    if (number.isWarned || number.isRefused || coupling === COUPLING.factor || !unit.name) continue;
    number.isWarned = true;
    report(scope, problem.unitlessVariable(at, number.name, unit.name));
  }
}

/** Links two sets of numbers, so that a unit in which one is used counts for the others too. */
export function meetEachOther(scope: Scope, ones: readonly UnitlessPart[], others: readonly UnitlessPart[]): void {
  for (const one of ones)
    for (const other of others) {
      const coupling = looser(one.coupling, other.coupling);
      if (one.number === other.number || (one.number.links.get(other.number) ?? Infinity) <= coupling) continue;
      one.number.links.set(other.number, coupling);
      other.number.links.set(one.number, coupling);
      for (const [from, to] of [
        [one.number, other.number],
        [other.number, one.number],
      ] as const) {
        for (const use of [...from.uses.values()]) spread(scope, one.at, to, across(use, coupling));
      }
    }
}

function looser(one: Coupling, other: Coupling): Coupling {
  return one > other ? one : other;
}

/**
 * Carries a use across a link. A gain may multiply a pressure here and a temperature there, so a use as a factor does
 * not cross a second product.
 */
function across(use: UnitUse, link: Coupling): UnitUse | undefined {
  if (use.coupling === COUPLING.factor && link === COUPLING.factor) return undefined;
  return { ...use, coupling: looser(use.coupling, link) };
}

function spread(scope: Scope, at: Location, start: Unitless, first: UnitUse | undefined): void {
  const pending = [[start, first] as const];
  for (const [number, use] of pending) {
    if (!use || number.isRefused) continue;
    const key = `${use.coupling} ${use.unit.zero} ${use.unit.name}`;
    if (number.uses.has(key)) continue;
    const earlier = [...number.uses.values()].find((other) => disagree(other, use));
    if (earlier) {
      for (const each of [number, ...number.links.keys()]) each.isRefused = true;
      return report(scope, problem.twoUnits(at, number.name, describe(earlier, number), describe(use, number)));
    }
    number.uses.set(key, use);
    for (const [linked, coupling] of number.links) pending.push([linked, across(use, coupling)]);
  }
}

function disagree(one: UnitUse, other: UnitUse): boolean {
  if ((one.coupling === COUPLING.factor && other.coupling === COUPLING.factor) || !unitsDiffer(one.unit, other.unit))
    return false;
  return (
    looser(one.coupling, other.coupling) === COUPLING.exact || conversionBetween(one.unit, other.unit) !== undefined
  );
}

function describe({ unit, who, where }: UnitUse, { name }: Unitless): string {
  return `${unit.name || 'a ratio'} ${where}${who === name ? '' : `, by way of ${who}`}`;
}
