// A number with no unit is taken as it is, so all the units that it meets must agree, and so must those of its copies.
import * as problem from '../../../core/diagnostics/procedures.ts';
import { describeLocation, type Location } from '../../../core/location.ts';
import { conversionBetween, unitsDiffer } from '../../../core/units/convert.ts';
import type { Unit } from '../../../core/units/unit.ts';
import { report, type Scope } from '../scope.ts';

/**
 * How closely a number is tied to a unit or to another number, closest first: as it stands, after a plain factor, or as
 * one factor of a product. A factor may turn counts into a pressure, so the last two clash only within one dimension.
 */
export const TIE = { exact: 0, scaled: 1, factor: 2 } as const;
export type Tie = (typeof TIE)[keyof typeof TIE];

interface Meeting {
  readonly unit: Unit;
  readonly tie: Tie;
  /** Who met the unit, and where. */
  readonly who: string;
  readonly where: string;
}

/** A variable, a local or a parameter that has no unit. */
export interface Unitless {
  /** Tells it from the same local in another copy of its program. */
  readonly id: number;
  /** As a procedure writes it: `<RAW>` or `(LIMIT)`. */
  readonly name: string;
  readonly meetings: Map<string, Meeting>;
  readonly links: Map<Unitless, Tie>;
  /** A variable gets one warning, and anything gets one error. */
  isWarned: boolean;
  isRefused: boolean;
}

/** One of them, as part of a formula. */
export interface UnitlessPart {
  readonly number: Unitless;
  readonly tie: Tie;
  readonly at: Location;
}

/** `inModel` is the unit that the model copies into a variable, or out of it. */
export function newUnitless({ session }: Scope, name: string, inModel?: Unit): Unitless {
  const meetings = new Map<string, Meeting>();
  if (inModel) meetings.set('', { unit: inModel, tie: TIE.scaled, who: name, where: 'in the model' });
  return {
    id: session.unitlessCount++,
    name,
    meetings,
    links: new Map(),
    isWarned: !name.startsWith('<'),
    isRefused: false,
  };
}

export function loosened(parts: readonly UnitlessPart[], tie: Tie): UnitlessPart[] {
  return parts.map((part) => ({ ...part, tie: looser(part.tie, tie) }));
}

/** They are taken to be in this unit. */
export function meetUnit(scope: Scope, parts: readonly UnitlessPart[], unit: Unit): void {
  for (const { number, tie, at } of parts) {
    const meeting = { unit, tie, who: number.name, where: `at ${describeLocation(at)}` };
    spread(scope, at, number, meeting);
    if (number.isWarned || number.isRefused || tie === TIE.factor || !unit.name) continue;
    number.isWarned = true;
    report(scope, problem.unitlessVariable(at, number.name, unit.name));
  }
}

/** Whatever unit the ones are in, the others are in too. */
export function meetEachOther(scope: Scope, ones: readonly UnitlessPart[], others: readonly UnitlessPart[]): void {
  for (const one of ones)
    for (const other of others) {
      const tie = looser(one.tie, other.tie);
      if (one.number === other.number || (one.number.links.get(other.number) ?? Infinity) <= tie) continue;
      one.number.links.set(other.number, tie);
      other.number.links.set(one.number, tie);
      for (const [from, to] of [
        [one.number, other.number],
        [other.number, one.number],
      ] as const) {
        for (const meeting of [...from.meetings.values()]) spread(scope, one.at, to, across(meeting, tie));
      }
    }
}

function looser(one: Tie, other: Tie): Tie {
  return one > other ? one : other;
}

/** A gain may multiply a pressure here and a temperature there, so what it is a factor of goes no further through a product. */
function across(meeting: Meeting, link: Tie): Meeting | undefined {
  if (meeting.tie === TIE.factor && link === TIE.factor) return undefined;
  return { ...meeting, tie: looser(meeting.tie, link) };
}

function spread(scope: Scope, at: Location, start: Unitless, first: Meeting | undefined): void {
  const pending = [[start, first] as const];
  for (const [number, meeting] of pending) {
    if (!meeting || number.isRefused) continue;
    const key = `${meeting.tie} ${meeting.unit.zero} ${meeting.unit.name}`;
    if (number.meetings.has(key)) continue;
    const earlier = [...number.meetings.values()].find((other) => disagree(other, meeting));
    if (earlier) {
      for (const each of [number, ...number.links.keys()]) each.isRefused = true;
      return report(scope, problem.twoUnits(at, number.name, describe(earlier, number), describe(meeting, number)));
    }
    number.meetings.set(key, meeting);
    for (const [linked, tie] of number.links) pending.push([linked, across(meeting, tie)]);
  }
}

function disagree(one: Meeting, other: Meeting): boolean {
  if ((one.tie === TIE.factor && other.tie === TIE.factor) || !unitsDiffer(one.unit, other.unit)) return false;
  return looser(one.tie, other.tie) === TIE.exact || conversionBetween(one.unit, other.unit) !== undefined;
}

function describe({ unit, who, where }: Meeting, { name }: Unitless): string {
  return `${unit.name || 'a ratio'} ${where}${who === name ? '' : `, by way of ${who}`}`;
}
