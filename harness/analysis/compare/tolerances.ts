// Reads the tolerances of `goal compare`, and gives each measured column its own.
import { idleOption, noTolerance } from '../../core/diagnostics/compare.ts';
import type { Location } from '../../core/location.ts';
import { convert, scalingBetween } from '../../core/units/convert.ts';
import { doubtAboutPrefix } from '../../core/units/prefixes.ts';
import { SECONDS, unitOf } from '../../core/units/unit.ts';
import { unitAsRecorded } from '../../formats/recording/unit-words.ts';
import type { Problems } from '../../core/syntax/text/problems.ts';
import { fits, type Column } from './columns.ts';

/** One value of `--tolerance` or `--allowance`, such as `LEVEL=2 gal`, `T*=1%` or `0.5`. */
export interface Rule {
  readonly text: string;
  readonly pattern: string | undefined;
  readonly amount: number;
  readonly unit: string | undefined;
}

export interface MeasuredColumn extends Column {
  /** It is in the variable's unit or, for a discrete, in seconds. */
  readonly tolerance: number;
}

export function parseRule(text: string): Rule | undefined {
  const [, pattern, digits, unit] =
    /^(?:(.+)=)?\s*((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*([^\d\s.,=][^=]*)?$/i.exec(text.trim()) ?? [];
  const amount = Number(digits);
  return Number.isFinite(amount) ? { text, pattern: pattern?.trim(), amount, unit } : undefined;
}

export function secondsOf({ amount, unit }: Rule): number | undefined {
  const scaling = scalingBetween(unit ? unitOf(unit) : SECONDS, SECONDS);
  return scaling && convert(amount, scaling);
}

/**
 * The last rule that names a column counts. If none names it, the last rule without a name that suits its unit counts.
 */
export function applyRules(
  columns: readonly Column[],
  rules: { readonly tolerance: readonly Rule[]; readonly allowance: readonly Rule[] },
  at: Location,
  problems: Problems,
): MeasuredColumn[] {
  for (const [option, type, what] of [
    ['tolerance', 'C', 'continuous'],
    ['allowance', 'D', 'discrete'],
  ] as const)
    for (const { pattern, text } of rules[option])
      if (pattern !== undefined && !columns.some((column) => column.variable.type === type && fits(pattern, column)))
        problems.add(idleOption(at, `--${option} ${text}`, `measured ${what} column`));

  return columns.map((column) => {
    const { type, name, unit = '' } = column.variable;
    const own = type === 'C' ? rules.tolerance : rules.allowance;
    const named = own.findLast(({ pattern }) => pattern !== undefined && fits(pattern, column));
    const candidates = named ? [named] : own.filter(({ pattern }) => pattern === undefined);
    const amounts = candidates.map((rule) => (type === 'C' ? amountFor(rule, column) : secondsOf(rule)));
    const tolerance = amounts.findLast((amount) => typeof amount === 'number');
    if (tolerance === undefined && type === 'C')
      problems.add(noTolerance(column.heading.at, name, String(amounts.at(-1) ?? ''), unit));
    return { ...column, tolerance: tolerance ?? 0 };
  });
}

/** Gives the rule's amount in the variable's unit, or else the reason why the rule does not suit the variable. */
function amountFor({ amount, unit }: Rule, { variable, recordedUnit }: Column): number | string {
  if (!unit) return amount;
  const { low, high, copiedUnit = recordedUnit, unit: own = copiedUnit } = variable;
  const scaling = own === undefined ? undefined : scalingBetween(unitAsRecorded(unit, unitOf(own)), unitOf(own));
  const doubt = own !== undefined && doubtAboutPrefix(unitOf(unit), unitOf(own));
  if (doubt) return `beside ${doubt.beside}, ${doubt.typed} could be ${doubt.meanings}`;
  if (scaling) return convert(amount, scaling);
  if (unit !== '%') return `${amount} ${unit} does not convert to ${own ?? 'a plain number'}`;
  if (low === undefined || high === undefined)
    return 'a percentage is of the range, and the databank gives it no low and high';
  return convert(amount, { factor: (high - low) / 100, shift: 0 });
}
