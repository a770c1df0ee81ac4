// Sets the cases of one program against the margins of its checks.
import { placeKey, type Location } from '../core/location.ts';
import { remember } from '../core/remember.ts';
import type { TestCase } from '../goal/check/check.ts';
import type { CheckMargin } from './summary.ts';

/** A table has room for the margins of this many checks. */
const MAX_CHECKS = 5;

export type CaseMargin = Pick<CheckMargin, 'at' | 'test' | 'tags' | 'of' | 'margin' | 'unit' | 'share'>;

export interface CaseResult {
  readonly case: TestCase;
  readonly passed: boolean;
  /** Such as `go`, `hazard` or `2 findings`. */
  readonly result: string;
  readonly margins: readonly CaseMargin[];
}

export interface CaseTable {
  readonly program: string;
  /** The headings of the values. */
  readonly names: readonly string[];
  /** The checks that came closest in any case, in the order of the sources. */
  readonly checks: readonly (Pick<CaseMargin, 'test' | 'tags'> & { readonly at: Pick<Location, 'file' | 'line'> })[];
  readonly rows: readonly {
    readonly values: readonly string[];
    readonly passed: boolean;
    readonly result: string;
    /** One for each check, or null if it had no margin in this case. `isLeast` marks the one case that was closest. */
    readonly margins: readonly ((Pick<CaseMargin, 'of' | 'margin' | 'unit'> & { readonly isLeast: boolean }) | null)[];
  }[];
}

/** There must be at least one result. */
export function tableOfCases(results: readonly CaseResult[]): CaseTable {
  // A subroutine's check has a margin for each variable that it is given, and the thinnest stands for them all.
  const byCase = results.map(({ margins }) => {
    const thinnestLast = margins.toSorted((a, b) => b.share - a.share);
    return new Map(thinnestLast.map((margin) => [placeKey(margin.at), margin]));
  });
  const byCheck = new Map<string, CaseMargin[]>();
  for (const [key, margin] of byCase.flatMap((margins) => [...margins])) remember(byCheck, key, () => []).push(margin);
  const all = [...byCheck.values()].map((margins) => {
    const least = margins.reduce((one, other) => (other.share < one.share ? other : one));
    return { least, varies: margins.some(({ margin }) => margin !== least.margin) };
  });
  // A margin that is the same in every case says nothing about the cases, unless it is why they fail.
  const telling = all.filter(({ least, varies }) => varies || least.margin <= 0);
  const checks = (telling.length > 0 ? telling : all)
    .sort((a, b) => a.least.share - b.least.share)
    .slice(0, MAX_CHECKS)
    .sort(({ least: a }, { least: b }) =>
      a.at.file === b.at.file ? a.at.line - b.at.line : a.at.file < b.at.file ? -1 : 1,
    );
  const names = [...new Set(results.flatMap((each) => Object.keys(each.case.values)))];
  return {
    program: results[0]!.case.of,
    names,
    checks: checks.map(({ least: { test, tags, at } }) => ({ test, tags, at: { file: at.file, line: at.line } })),
    rows: results.map(({ case: { values }, passed, result }, index) => ({
      values: names.map((name) => values[name] ?? ''),
      passed,
      result,
      margins: checks.map(({ least, varies }) => {
        const own = byCase[index]!.get(placeKey(least.at));
        return own ? { of: own.of, margin: own.margin, unit: own.unit, isLeast: varies && own === least } : null;
      }),
    })),
  };
}
