// Spells an FMU's unit as a databank does. The same letters can mean another unit here: `F` is a farad in an FMU, and a
// degree Fahrenheit in a databank. Where the meaning is in doubt, the result is a unit that matches only itself.
import { conversionBetween } from '../../core/units/convert.ts';
import { unitName } from '../../core/units/spelling.ts';
import { hasNoDimension, RATIO, unitOf, unitSpellings, type Unit } from '../../core/units/unit.ts';

export interface FmuUnit {
  readonly name: string;
  /** The variable is a difference, so the zero of its scale does not count. */
  readonly isRelative: boolean;
  /** The attributes of its `BaseUnit`: the powers of the SI units, a factor and an offset. */
  readonly base: Readonly<Record<string, string | undefined>> | undefined;
}

/** Siemens, farad, coulomb, henry, gauss, megavolt and megaampere. */
const FALSE_FRIENDS = /(?<![\p{L}°º_]|deg )(?:[muµμ]?S|[FCHG]|M[VA])(?![\p{L}_])/gu;

const BASES = {
  kg: 'mass',
  m: 'length',
  s: 'time',
  A: 'current',
  K: 'temperature',
  rad: 'angle',
  mol: 'unit MOL',
  cd: 'unit CD',
};

/** Exporters round their factors, as in 6894.76 for a PSI. */
const TOLERANCE = 1e-4;

/** Gives undefined for a plain number. */
export function databankUnit({ name, isRelative, base }: FmuUnit): string | undefined {
  if (/^\s*[1-]?\s*$/.test(name)) return undefined;
  const spelled = base ? byDefinition(name, definedBy(base)) : respell(name.replace(FALSE_FRIENDS, 'FMU_$&'));
  // A spreadsheet would take it for a formula, so the databank could not hold it as it is.
  if (/^[=+\-@]/.test(spelled)) return opaque(spelled);
  // A variable counts as a reading, so a rise of 10 K would be compared with 10 DEGC as with 283 K.
  return isRelative && unitOf(spelled).zero !== undefined ? `DELTA_${spelled}` : spelled;
}

/** Gives a unit that matches only itself. */
const opaque = (spelled: string) => `FMU_${spelled.replace(/[^\p{L}\d]+/gu, '_')}`;

function byDefinition(name: string, defined: Unit): string {
  const spelled = respell(name);
  const ours = unitOf(spelled);
  if (ours.known) return agrees(ours, defined) ? spelled : opaque(spelled);
  // An exporter writes no powers for a unit that it does not know either.
  const same = hasNoDimension(defined) ? undefined : [...unitSpellings()].find((each) => agrees(unitOf(each), defined));
  return same ?? respell(name.replace(FALSE_FRIENDS, 'FMU_$&'));
}

/** Turns Modelica's `J/(kg.K)` into `J/KG/K`, and its `m.s-2` into `M/S2`. */
function respell(name: string): string {
  const flat = name
    .replace(/(?<=[\p{L}\d])\.(?=\p{L})/gu, '*')
    .replace(/\/\(([^()/]+)\)$/, (_, below: string) => `/${below.replaceAll('*', '/')}`);
  const powers = flat.includes('/') ? [] : flat.split('*').map((part) => /^(.+?)(?:\^?-(\d))?$/.exec(part));
  const below = powers.flatMap((part) => (part?.[2] ? part[1] + part[2].replace('1', '') : []));
  const above = powers.flatMap((part) => (part && !part[2] ? part[0] : []));
  return unitName(below.length > 0 ? [above.join('*') || '1', ...below].join('/') : flat);
}

function definedBy(base: NonNullable<FmuUnit['base']>): Unit {
  const powers = Object.entries(BASES).map(([symbol, dimension]) => [dimension, Number(base[symbol] ?? 0)] as const);
  const dimension = Object.fromEntries(powers.filter(([, power]) => power !== 0));
  return { ...RATIO, dimension, scale: Number(base.factor ?? 1), zero: Number(base.offset ?? 0) };
}

function agrees(ours: Unit, defined: Unit): boolean {
  const isNear = (a: number, b: number) => Math.abs(a - b) <= TOLERANCE * Math.abs(b);
  return isNear(conversionBetween(ours, defined)?.factor ?? NaN, 1) && isNear(ours.zero ?? 0, defined.zero ?? 0);
}
