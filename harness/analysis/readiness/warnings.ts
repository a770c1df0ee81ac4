// Collects the warnings of a night.
import type { Diagnostic } from '../../core/diagnostic.ts';
import { placeKey } from '../../core/location.ts';
import { remember } from '../../core/remember.ts';
import { placeOf, type Plan, type JudgedTest } from './evidence.ts';
import type { WarningRow } from './readiness.ts';

/** Lists each warning of the sources and of the runs once, with the tests that had it. */
export function warningsOf(tests: readonly JudgedTest[], plan: Plan): WarningRow[] {
  const rows = new Map<string, Omit<WarningRow, 'tests'> & { tests: Set<string> }>();
  const add = (diagnostics: readonly Diagnostic[], test?: string) => {
    for (const warning of diagnostics.filter(({ severity }) => severity === 'warning')) {
      const { code, message, hint } = warning;
      const key = `${placeKey(warning)} ${code} ${message}`;
      const row = remember(rows, key, () => ({ code, message, hint, at: placeOf(warning), tests: new Set<string>() }));
      if (test !== undefined) row.tests.add(test);
    }
  };
  add(plan.diagnostics);
  for (const { row, summary, campaign, warnings = [] } of tests)
    add([...(summary?.diagnostics ?? []), ...(campaign?.coverage.warnings ?? []), ...warnings], row.key);
  return [...rows.values()]
    .map((row) => ({ ...row, tests: [...row.tests] }))
    .sort((a, b) => (a.at.file === b.at.file ? a.at.line - b.at.line : a.at.file < b.at.file ? -1 : 1));
}
