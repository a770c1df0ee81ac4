// Parses units, and multiplies and divides them.
import { combine, sameDimension, type Dimension } from './dimension.ts';
import { unitName } from './spelling.ts';
import { QUANTITIES, spellingsOf } from './table.ts';

interface Measure {
  readonly dimension: Dimension;
  /** The size of one unit in SI. */
  readonly scale: number;
  /** Where the scale starts, in SI. Undefined for a unit that only scales, such as `PSI`. */
  readonly zero: number | undefined;
  /** False if any part of it is not in the table. Such a part matches only itself. */
  readonly known: boolean;
  /** The power of each spelling that it is made of: `FT/SEC2` has `FT` to the 1 and `SEC` to the -2. */
  readonly factors: Dimension;
}

export interface Unit extends Measure {
  /** See `unitName`. */
  readonly name: string;
  /** It was typed with no small letter. */
  readonly inCapitals: boolean;
}

const MEASURES = new Map<string, Measure>(
  QUANTITIES.flatMap(({ dimension, units }) =>
    units.flatMap((row) =>
      spellingsOf(row).map((spelling) => {
        return [spelling, { dimension, scale: row[1], zero: row[2], known: true, factors: { [spelling]: 1 } }] as const;
      }),
    ),
  ),
);

/** The unit of a ratio, such as a pressure over a pressure. Unlike a plain number, it is not taken to be in another unit. */
export const RATIO: Unit = {
  name: '',
  inCapitals: false,
  dimension: {},
  scale: 1,
  zero: undefined,
  known: true,
  factors: {},
};

/** Any text is a unit: `gpm`, `°C`, `deg F`, `LB/SEC`, `FT/SEC2`, `N*M`, or one of a databank's own. */
export function unitOf(text: string): Unit {
  const name = unitName(text);
  const spelling = normalize(name);
  return { ...(MEASURES.get(spelling) ?? compound(spelling)), name, inCapitals: text === text.toUpperCase() };
}

export const SECONDS = unitOf('SEC');

export function unitSpellings(): Iterable<string> {
  return MEASURES.keys();
}

/** The unit of a rate of change of `unit`, per second. */
export function perSecond(unit: Unit): Unit {
  return { ...unit, ...times(unit, SECONDS, -1), name: `${unit.name}/SEC` };
}

/** The unit of `left` times `right` to the given power. */
export function multiplied(left: Unit, right: Unit, power: number): Unit {
  const measure = times(left, right, power);
  const inCapitals = [left, right].some((unit) => unit.inCapitals);
  return { ...measure, name: nameOf(measure.factors), inCapitals };
}

/** A unit that matches only itself. */
export function unknownUnit(name: string): Unit {
  return { ...unknown(name), name, inCapitals: false };
}

/** Lists the simple units that a unit is made of, each with its power. */
export function factorsOf({ factors }: Unit): [Unit, number][] {
  return Object.entries(factors).map(([name, power]) => [{ ...factor(name), name, inCapitals: false }, power]);
}

export function hasNoDimension({ dimension }: Unit): boolean {
  return Object.keys(dimension).length === 0;
}

/** Tells whether the unit is `PCT`, `PPM` or the like, or a product of those. */
export function isFraction(unit: Unit): boolean {
  return unit.scale !== 1 && factorsOf(unit).every(([factor]) => hasNoDimension(factor));
}

/** Names the quantity, such as `pressure`, `mass flow` or `pressure per time`. Returns undefined if it has no name. */
export function quantityOf({ dimension }: Unit): string | undefined {
  const named = (sought: Dimension) => QUANTITIES.find((quantity) => sameDimension(quantity.dimension, sought))?.name;
  const rateOf = named(combine(dimension, SECONDS.dimension, 1));
  return named(dimension) ?? (rateOf && `${rateOf} per time`);
}

function nameOf(factors: Dimension): string {
  const shown = (sign: number) =>
    Object.entries(factors)
      .filter(([, power]) => power * sign > 0)
      .map(([name, power]) => (power === sign ? name : `${name}^${Number((power * sign).toPrecision(6))}`));
  const [above, below] = [shown(1).join('*'), shown(-1)];
  return below.length > 0 ? [above || '1', ...below].join('/') : above;
}

function normalize(name: string): string {
  return name
    .replaceAll('º', '°')
    .normalize('NFKC') // `℃` to `°C`, `²` to `2`
    .replace(/[\u03bc\u039c]/g, 'U') // µ and its capital
    .replace(/\s+PER\s+/g, '/')
    .replace(/(?:\bDEG(?:REES?)?|°)[\s._]*([FCKR])\b/g, 'DEG$1')
    .replaceAll('**', '^')
    .replace(/\s+/g, '');
}

function compound(spelling: string): Measure {
  return spelling.split('/').reduce<Measure>((quotient, part, index) => {
    const factors = part.split(/[*·]/).map(factor);
    return factors.reduce((product, next) => times(product, next, index === 0 ? 1 : -1), quotient);
  }, RATIO);
}

function factor(spelling: string): Measure {
  if (spelling === '1') return RATIO;
  const plain = MEASURES.get(spelling);
  if (plain) return plain;
  const [, base = '', power] = /^(.+?)\^?([234])$/.exec(spelling) ?? [];
  const raised = MEASURES.get(base);
  return raised ? times(RATIO, raised, Number(power)) : unknown(spelling);
}

function unknown(spelling: string): Measure {
  return {
    dimension: { [`unit ${spelling}`]: 1 },
    scale: 1,
    zero: undefined,
    known: false,
    factors: { [spelling]: 1 },
  };
}

function times(left: Measure, right: Measure, power: number): Measure {
  const dimension = combine(left.dimension, right.dimension, power);
  return {
    dimension,
    scale: left.scale * right.scale ** power,
    zero: undefined,
    known: !Object.keys(dimension).some((base) => base.startsWith('unit ')),
    factors: combine(left.factors, right.factors, power),
  };
}
