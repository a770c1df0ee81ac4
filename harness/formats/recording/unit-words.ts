// Finds units among the words of a heading or a note, and reads them as loggers spell them.
import { memoize, remember } from '../../core/remember.ts';
import { conversionBetween } from '../../core/units/convert.ts';
import { unitName } from '../../core/units/spelling.ts';
import { AMBIGUOUS_UNITS } from '../../core/units/table.ts';
import { quantityOf, SECONDS, unitOf, type Unit } from '../../core/units/unit.ts';

/** These are no units of the table, but a number in one of them is in no other. */
const OTHER_UNITS = [
  /^(?:counts?|cnts?|raw|adc|lsb|x10+|sccm|slpm|scfm)$/i,
  /^(?:(?:mm|cm|m|ft)(?:h2o|wc|hg)|[gmuμ](?:torr|pa|bar|psi)|kpsi|[mh]pa[ag]|mbar[ag])$/i,
  /^(?:(?:h+:)?m+:ss\S*|h+:mm)$/i,
];
const FINE_TIMES: readonly (readonly [RegExp, number])[] = [
  [/^(?:ms|millis)$/i, 1e-3],
  [/^micros$/i, 1e-6],
  [/^(?:ns|nsecs?|nanos|nanoseconds?)$/i, 1e-9],
];
/** These spell a unit, and are as often a letter of a series, a gas, an instrument or a plain word. */
const COMMON_WORD =
  /^(?:[^V%°]|[A-Z]+\d|in|min|us|hp|sec|rev|rad|days?|cc|cf|mi|kt|pa|ft|um|amp|meters?|second|seconds?)$/i;
const JOINED_UNIT =
  /^(.{2,}?)(psi[ag]?|[km]pa|m?(?<!bus|cross)bar[ag]?|deg[cf]|lbf|gpm|rpm|°[cf]|%|x10+|(?<=time)[mun]s)$/i;
const MAX_WORDS_IN_A_UNIT = 4;
const MAX_WORD = 100;

/** Writes `bar(g)`, `psi abs`, `℃` and `oC` as the one word that the table has for each, and makes brackets plain. */
export function plainUnits(text: string): string {
  return text
    .replace(/(?:º|\ufffd|Â°|(?<![A-Za-z])[o*?])([CF])(?![A-Za-z\d])/g, '°$1')
    .replace(/celcius|centigrade/gi, 'celsius')
    .normalize('NFKC')
    .replace(/(psi|bar|kpa)[ _]?(?:\((g|a)(?:auge|bs|bsolute)?\.?\)|(g)auge|(a)bs(?:olute)?(?![a-z]))/gi, '$1$2$3$4')
    .replace(/(psi|bar|k[Pp]a)[ _]([ga])(?![A-Za-z\d])/g, '$1$2');
}

/**
 * Reads a unit that is meant for a variable in `target`. Beside a force, pounds and kilograms are the weights that a
 * load cell shows. `Ns` is an impulse unless a time is wanted.
 */
export function unitAsRecorded(text: string, target: Unit): Unit {
  const scale = quantityOf(target) === 'time' ? FINE_TIMES.find(([pattern]) => pattern.test(text))?.[1] : undefined;
  if (scale) return { ...SECONDS, scale, name: text };
  const product = text.replace(/(?<=\p{L})[-. ](?=\p{L})/gu, '*');
  const weight = product.replace(/\b(k?)(?:lbs?|pounds?)\b/gi, '$1LBF').replace(/\bkgs?\b/gi, 'KGF');
  return [text, product, weight].map(unitOf).find((unit) => conversionBetween(unit, target)) ?? unitOf(text);
}

/** A long note asks about the same few words many times. */
const fitsOf = memoize<Unit, Map<string, boolean>>(() => new Map());

export function fitsUnit(text: string, target: Unit): boolean {
  return remember(fitsOf(target), text, () => conversionBetween(unitAsRecorded(text, target), target) !== undefined);
}

export function isUnit(text: string): boolean {
  if (!/[\p{L}%°\u2103\u2109]/u.test(text)) return false;
  const isFineTime = FINE_TIMES.some(([pattern]) => pattern.test(text));
  return (
    unitOf(text).known ||
    isFineTime ||
    AMBIGUOUS_UNITS.has(unitName(text)) ||
    OTHER_UNITS.some((pattern) => pattern.test(text))
  );
}

export function isCommonWord(text: string): boolean {
  return COMMON_WORD.test(text);
}

/** Splits `tank_bar`, `Tank/bar`, `tankBar` and `Tank, bar` alike. `kg/s` and `kPa` stay whole. */
export function wordsOf(text: string): string[] {
  return plainUnits(text)
    .replace(/ ?\/ ?|[ _]per[ _]/gi, '/')
    .replace(/(?<![a-z])(deg(?:rees?)?|°)[ _.]([CFKR])(?![a-z])/gi, '$1$2')
    .split(/[^\p{L}\d°%/^*·.+±-]+|-(?!\d)|\.(?!\d)/u)
    .filter(Boolean)
    .flatMap(splitWord);
}

function splitWord(word: string): string[] {
  if (word.length > MAX_WORD || isUnit(word)) return [word];
  const slash = word.search(/[/*]/);
  if (slash >= 0) return [word.slice(0, slash), word.slice(slash + 1)].filter(Boolean).flatMap(splitWord);
  for (const { index } of word.matchAll(/(?<=[\p{Ll}\d]{2})\p{Lu}/gu)) {
    // The capital of `depthMm` only starts a word, and makes no mega of it.
    const unit = word.slice(index).replace(/^\p{Lu}(?=\p{Ll}+$)/u, (capital) => capital.toLowerCase());
    if (isUnit(unit)) return [word.slice(0, index), unit];
  }
  const [, stem, unit] = JOINED_UNIT.exec(word) ?? [];
  return stem && unit ? [...splitWord(stem), unit] : [word];
}

/** A unit that takes the words from `from` up to, but not including, `to`. */
export interface UnitPhrase {
  readonly text: string;
  readonly from: number;
  readonly to: number;
}

/** `kg s` is `kg/s` beside a flow, and `ft lbs` is a product beside a torque. The `in` of `in bar` is no inch. */
export function unitPhrases(words: readonly string[], target: Unit): UnitPhrase[] {
  const phrases: UnitPhrase[] = [];
  for (let from = 0; from < words.length; from++) {
    const [word, next = ''] = [words[from]!, words[from + 1]];
    if (!isUnit(word)) continue;
    const runs = Array.from({ length: MAX_WORDS_IN_A_UNIT - 1 }, (_, less) =>
      words.slice(from, from + MAX_WORDS_IN_A_UNIT - less),
    );
    const compound = runs
      .filter((run) => run.length > 1)
      .flatMap((run) => ['/', '*', ''].map((mark) => ({ text: run.join(mark), from, to: from + run.length })))
      .find(({ text }) => fitsUnit(text, target));
    if (!compound && /^in$/i.test(word) && isUnit(next)) continue;
    // In `FT 101` the letters are an instrument's.
    if (!compound && from === 0 && /^\d/.test(next)) continue;
    phrases.push(compound ?? { text: word, from, to: from + 1 });
    from = phrases.at(-1)!.to - 1;
  }
  return phrases;
}
