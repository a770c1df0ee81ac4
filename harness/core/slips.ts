// Describes the slips of an operator: no answer, a wrong one, or a step that is reported done and is not.
import { conversionBetween, convert, unitsDiffer } from './units/convert.ts';
import { unitOf } from './units/unit.ts';

export type StepKind = 'confirm' | 'enter' | 'direct';

export const SLIP_KINDS = ['slow', 'wrong', 'skips'] as const;
export type SlipKind = (typeof SLIP_KINDS)[number];

/** What a person says or types: a word such as `YES` or `OPEN`, or a number. */
export type Entry<Value = number> =
  { readonly word: string } | { readonly value: Value; readonly unit: string | undefined };

export interface Slip<Value = number> {
  readonly kind: SlipKind;
  /** A wrong `ENTER` has at most one of these two. With neither, a number is ten times too high, and a state is reversed. */
  readonly misreading?: Misreading | undefined;
  readonly entry?: Entry<Value> | undefined;
  /** The operator slips the first time that the step is asked, and not again. */
  readonly once: boolean;
}

/** Units that share a dial or a data sheet. A unit's neighbour is the other of the first pair that has it. */
const NEIGHBOURS = (
  'PSIG BARG,PSIA BARA,PSI BAR,KPAG PSIG,KPAA PSIA,KPA PSI,MPA BAR,DEGF DEGC,K DEGC,DEGR K,LB KG,LBF N,KN KLBF,' +
  'GAL L,GPM LPM,LB/SEC KG/SEC,FT M,IN MM,CM IN,KT MPH,FPS MPS,SEC MIN,HR MIN,MSEC SEC,V MV,A MA,KW HP,DEG RAD'
)
  .split(',')
  .map((pair) => pair.split(' '));

export function neighbourOf(unit: string | undefined): string | undefined {
  if (!unit) return undefined;
  const own = unitOf(unit);
  const isSame = (name: string) => !unitsDiffer(own, unitOf(name)) && own.zero === unitOf(name).zero;
  return NEIGHBOURS.find((pair) => pair.some(isSame))?.find((name) => !isSame(name));
}

/** A gauge is read to this many digits. */
const DIGITS_READ = 4;

/** Swaps the first pair of unlike neighbouring digits, after passing over `skipped` such pairs. */
function swapDigits(value: number, skipped: number): number {
  const [mantissa, exponent] = Math.abs(value)
    .toExponential(DIGITS_READ - 1)
    .split('e');
  const digits = [...mantissa!.replace('.', '')];
  const at = [...digits.keys()].slice(1).filter((place) => digits[place] !== digits[place - 1])[skipped];
  if (at === undefined) return value;
  const swapped = digits.with(at, digits[at - 1]!).with(at - 1, digits[at]!);
  return Math.sign(value) * Number(`0.${swapped.join('')}e${Number(exponent) + 1}`);
}

/** The usual misreadings, by the words that name them after `WRONG AS`. Each gives the number that is typed. */
export const MISREADINGS = {
  'ten times too high': (value) => value * 10,
  'ten times too low': (value) => value / 10,
  'two digits swapped': (value) => swapDigits(value, 0),
  'two later digits swapped': (value) => swapDigits(value, 1),
  'the neighbouring unit': (value, unit) => {
    const other = neighbourOf(unit);
    return other && unit ? convert(value, conversionBetween(unitOf(unit), unitOf(other))!) : value;
  },
} satisfies Record<string, (value: number, unit: string | undefined) => number>;

export type Misreading = keyof typeof MISREADINGS;

export const MISREADING_WORDS = Object.keys(MISREADINGS) as readonly Misreading[];

const SLIP_WORDS: Readonly<Record<StepKind, Readonly<Record<SlipKind, string>>>> = {
  confirm: { slow: 'no answer', wrong: 'a false yes', skips: 'a yes without looking' },
  enter: { slow: 'no answer', wrong: 'a wrong value', skips: 'reported done, nothing entered' },
  direct: { slow: 'no answer', wrong: 'reported done, not done', skips: 'reported done, not done' },
};

/** What reports call a slip. */
export function slipWords(step: StepKind, { kind, misreading }: Pick<Slip, 'kind' | 'misreading'>): string {
  return misreading ? `misread: ${misreading}` : SLIP_WORDS[step][kind];
}

/** A step goes by this name wherever it is listed among failed variables. No variable's name has a blank. */
export const stepName = (step: string) => `OPERATOR (${step})`;

/** Writes the name of a failed variable or step as GOAL does. */
export const targetText = (name: string) => (name.startsWith('OPERATOR (') ? name : `<${name}>`);
