// The table of known units, by quantity.
import type { Dimension } from './dimension.ts';

/** Spellings with blanks between them, the unit's size in SI, and where its scale starts (in SI) if that matters. */
type Row = readonly [spellings: string, scale: number, zero?: number];

export interface Quantity {
  readonly name: string;
  readonly dimension: Dimension;
  readonly units: readonly Row[];
}

const [MINUTE, HOUR, DAY] = [60, 3600, 86400];
const [INCH, FOOT, MILE, NAUTICAL_MILE] = [0.0254, 0.3048, 1609.344, 1852];
const GALLON = 231 * INCH ** 3;
const POUND = 0.45359237;
const POUND_FORCE = POUND * 9.80665;
const PSI = POUND_FORCE / INCH ** 2;
/** The zero of every gauge pressure: 14.696 PSIA. */
const GAUGE_ZERO = 14.696 * PSI;
const RANKINE = 5 / 9;
export const TURN = 2 * Math.PI;

/** Each of these spellings could mean two units, so it is left unknown and not guessed. */
export const AMBIGUOUS_UNITS: ReadonlyMap<string, string> = new Map([
  ['MW', 'MEGAWATT or MILLIWATT'],
  ['NM', 'NMI or N*M'],
  ['MOHM', 'MEGOHM or MILLIOHM'],
  ['MWH', 'MWh or mWh'],
  ['mj', 'MJ or mJ'],
  ['mn', 'MN or mN'],
  ['mpa', 'MPa or mPa'],
  ['mhz', 'MHz or mHz'],
  ['Mv', 'MEGAVOLT or mV'],
  ['Ma', 'MEGAAMP or mA'],
]);

/**
 * `(S)` after a spelling stands for its plural too. A spelling with a small letter matches only if its prefix is typed
 * in the same case.
 */
export const QUANTITIES: readonly Quantity[] = [
  {
    name: 'time',
    dimension: { time: 1 },
    units: [
      ['SEC(S) S SECOND(S)', 1],
      ['USEC(S) US MICROSECOND(S)', 1e-6],
      ['MSEC(S) MS MILLISEC(S) MILLISECOND(S)', 1e-3],
      ['MIN(S) MINUTE(S)', MINUTE],
      ['HR(S) H HOUR(S)', HOUR],
      ['DAY(S)', DAY],
      ['Ms', 1e6],
    ],
  },
  {
    name: 'voltage',
    dimension: { mass: 1, length: 2, time: -3, current: -1 },
    units: [
      ['V VOLT(S) VDC VAC', 1],
      ['UV MICROVOLT(S)', 1e-6],
      ['MV mV MILLIVOLT(S)', 1e-3],
      ['KV KILOVOLT(S)', 1e3],
      ['MEGAVOLT(S)', 1e6],
    ],
  },
  {
    name: 'current',
    dimension: { current: 1 },
    units: [
      ['A AMP(S) AMPERE(S)', 1],
      ['pA PICOAMP(S)', 1e-12],
      ['UA MICROAMP(S)', 1e-6],
      ['MA MILLIAMP(S) MILLIAMPERE(S)', 1e-3],
      ['KA KILOAMP(S)', 1e3],
      ['MEGAAMP(S)', 1e6],
    ],
  },
  {
    name: 'resistance',
    dimension: { mass: 1, length: 2, time: -3, current: -2 },
    units: [
      ['OHM(S) Ω', 1],
      ['MILLIOHM(S) mΩ mOhm mOhms', 1e-3],
      ['KOHM(S) KΩ', 1e3],
      ['MEGOHM(S) MΩ MOhm MOhms', 1e6],
    ],
  },
  {
    name: 'power',
    dimension: { mass: 1, length: 2, time: -3 },
    units: [
      ['W WATT(S)', 1],
      ['MILLIWATT(S) mW', 1e-3],
      ['KW KILOWATT(S)', 1e3],
      ['MEGAWATT(S)', 1e6],
      ['HP HORSEPOWER', 550 * FOOT * POUND_FORCE],
    ],
  },
  {
    name: 'energy',
    dimension: { mass: 1, length: 2, time: -2 },
    units: [
      ['J JOULE(S)', 1],
      ['mJ MILLIJOULE(S)', 1e-3],
      ['KJ KILOJOULE(S)', 1e3],
      ['MJ MEGAJOULE(S)', 1e6],
      ['WH', HOUR],
      ['mWh', 1e-3 * HOUR],
      ['KWH', 1e3 * HOUR],
      ['MWh', 1e6 * HOUR],
      ['BTU(S)', 1055.05585262],
    ],
  },
  {
    name: 'pressure',
    dimension: { mass: 1, length: -1, time: -2 },
    units: [
      ['PSI PSID', PSI],
      ['PSIA', PSI, 0],
      ['PSIG', PSI, GAUGE_ZERO],
      ['KSI', 1e3 * PSI],
      ['PSF', PSI / 144],
      ['PA PASCAL(S)', 1],
      ['mPa MILLIPASCAL(S)', 1e-3],
      ['HPA', 100],
      ['KPA KILOPASCAL(S)', 1e3],
      ['KPAA', 1e3, 0],
      ['KPAG', 1e3, GAUGE_ZERO],
      ['MPA MEGAPASCAL(S)', 1e6],
      ['BAR(S)', 1e5],
      ['BARA', 1e5, 0],
      ['BARG', 1e5, GAUGE_ZERO],
      ['MBAR MILLIBAR(S)', 100],
      ['Mbar', 1e11],
      ['ATM ATMOSPHERE(S)', 101325],
      ['TORR', 101325 / 760],
      ['MMHG', 133.322387415],
      ['INHG', 3386.389],
      ['INH2O INWC', 249.08891],
    ],
  },
  {
    name: 'temperature',
    dimension: { temperature: 1 },
    units: [
      ['DEGF °F F FAHRENHEIT', RANKINE, 459.67 * RANKINE],
      ['DEGC °C C CELSIUS', 1, 273.15],
      ['K DEGK °K KELVIN(S)', 1, 0],
      ['DEGR °R R RANKINE', RANKINE, 0],
    ],
  },
  {
    name: 'length',
    dimension: { length: 1 },
    units: [
      ['FT FOOT FEET', FOOT],
      ['IN INCH INCHES', INCH],
      ['YD(S) YARD(S)', 3 * FOOT],
      ['KFT', 1e3 * FOOT],
      ['MI MILE(S)', MILE],
      ['NMI', NAUTICAL_MILE],
      ['M METER(S) METRE(S)', 1],
      ['UM MICRON(S)', 1e-6],
      ['MM MILLIMETER(S) MILLIMETRE(S)', 1e-3],
      ['CM CENTIMETER(S) CENTIMETRE(S)', 1e-2],
      ['KM KILOMETER(S) KILOMETRE(S)', 1e3],
      ['Mm', 1e6],
    ],
  },
  {
    name: 'area',
    dimension: { length: 2 },
    units: [
      ['SQFT', FOOT ** 2],
      ['SQIN', INCH ** 2],
    ],
  },
  {
    name: 'volume',
    dimension: { length: 3 },
    units: [
      ['GAL(S) GALLON(S)', GALLON],
      ['KGAL', 1e3 * GALLON],
      ['QT QUART(S)', GALLON / 4],
      ['CUFT CF', FOOT ** 3],
      ['CUIN', INCH ** 3],
      ['L LITER(S) LITRE(S)', 1e-3],
      ['ML CC MILLILITER(S) MILLILITRE(S)', 1e-6],
      ['Ml', 1e3],
    ],
  },
  {
    name: 'volume flow',
    dimension: { length: 3, time: -1 },
    units: [
      ['GPM', GALLON / MINUTE],
      ['GPH', GALLON / HOUR],
      ['LPM', 1e-3 / MINUTE],
      ['LPS', 1e-3],
      ['CFM', FOOT ** 3 / MINUTE],
      ['CFS', FOOT ** 3],
    ],
  },
  {
    name: 'mass',
    dimension: { mass: 1 },
    units: [
      ['LB(S) LBM POUND(S)', POUND],
      ['OZ OUNCE(S)', POUND / 16],
      ['KLB KLBM', 1e3 * POUND],
      ['SLUG(S)', POUND_FORCE / FOOT],
      ['KG(S) KILOGRAM(S)', 1],
      ['G GRAM(S)', 1e-3],
      ['MG MILLIGRAM(S)', 1e-6],
      ['TONNE(S) Mg', 1e3],
    ],
  },
  {
    name: 'mass flow',
    dimension: { mass: 1, time: -1 },
    units: [['PPH', POUND / HOUR]],
  },
  {
    name: 'force',
    dimension: { mass: 1, length: 1, time: -2 },
    units: [
      ['LBF', POUND_FORCE],
      ['KLBF KIP(S)', 1e3 * POUND_FORCE],
      ['N NEWTON(S)', 1],
      ['mN MILLINEWTON(S)', 1e-3],
      ['KN KILONEWTON(S)', 1e3],
      ['MN MEGANEWTON(S)', 1e6],
      ['KGF', 9.80665],
    ],
  },
  {
    name: 'angle',
    dimension: { angle: 1 },
    units: [
      ['DEG(S) ° DEGREE(S)', TURN / 360],
      ['RAD(S) RADIAN(S)', 1],
      ['MRAD', 1e-3],
      ['Mrad', 1e6],
      ['REV(S) REVOLUTION(S)', TURN],
    ],
  },
  {
    name: 'speed',
    dimension: { length: 1, time: -1 },
    units: [
      ['KT(S) KNOT(S)', NAUTICAL_MILE / HOUR],
      ['FPS', FOOT],
      ['FPM', FOOT / MINUTE],
      ['MPH', MILE / HOUR],
      ['MPS', 1],
      ['KPH KMH', 1e3 / HOUR],
    ],
  },
  {
    // A cycle counts as one turn, so 60 RPM is 1 HZ and 360 DEG/SEC.
    name: 'frequency',
    dimension: { angle: 1, time: -1 },
    units: [
      ['HZ HERTZ', TURN],
      ['mHz MILLIHERTZ', 1e-3 * TURN],
      ['KHZ KILOHERTZ', 1e3 * TURN],
      ['MHZ MEGAHERTZ', 1e6 * TURN],
      ['RPM(S)', TURN / MINUTE],
      ['KRPM', (1e3 * TURN) / MINUTE],
    ],
  },
  {
    name: 'fraction',
    dimension: {},
    units: [
      ['PCT % PERCENT', 1e-2],
      ['PPM', 1e-6],
      ['PPB', 1e-9],
    ],
  },
];

export function spellingsOf([spellings]: Row): string[] {
  return spellings.split(' ').flatMap((word) => {
    const singular = word.replace('(S)', '');
    return singular === word ? [word] : [singular, `${singular}S`];
  });
}
